"""Setting up HiGHS, and handing it rows."""

from typing import Any

import highspy
import numpy as np
from scipy.sparse import coo_array

from kaladont.arrays import Floats, Ints
from kaladont.budget import Budget
from kaladont.flow.network import Terms

EPSILON = 1e-6  # differences below this are floating-point noise
LARGEST_COST = 1 << 15  # from about a million, HiGHS fails on these programs
Status = highspy.HighsModelStatus


def new_highs(lower: Ints, upper: Ints, cost: Floats, budget: Budget) -> Any:
    """Return a silent solver that minimises over these columns, and stops with the budget."""
    highs: Any = highspy.Highs()  # type: ignore[no-untyped-call]
    highs.setOptionValue("output_flag", False)
    highs.cbSimplexInterrupt.subscribe(lambda event: event.interrupt(budget.expired))
    highs.addVars(len(cost), lower, upper)
    highs.changeColsCost(len(cost), np.arange(len(cost)), cost)
    return highs


def add_rows(highs: Any, terms: Terms, lower: Ints, upper: Ints | None = None) -> None:
    """Add rows between two limits. Without `upper`, they have none."""
    shape = len(lower), highs.getNumCol()
    rows = coo_array((terms.factor, (terms.row, terms.arc)), shape=shape).tocsr()
    rows.eliminate_zeros()
    most = np.full(len(lower), np.inf) if upper is None else upper
    status = highs.addRows(len(lower), lower, most, rows.nnz, rows.indptr, rows.indices, rows.data)
    assert status != highspy.HighsStatus.kError


def cost_unit(largest: int) -> int:
    """Return the power of two by which costs must be divided to suit HiGHS.

    >>> cost_unit(99), cost_unit(10**6)
    (1, 32)
    """
    return 1 << (largest // LARGEST_COST).bit_length()
