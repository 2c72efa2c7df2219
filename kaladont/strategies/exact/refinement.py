"""Iterative refinement, for weights with more digits than floating point can settle.

HiGHS sees about eleven digits of the weights. But under its duals, priced exactly, most arcs have
a price so large that they stay at a limit in every optimum. The others are a smaller program whose
costs are what the first one got wrong, and its duals add further digits. The idea is that of
Gleixner, Steffy and Wolter.
"""

from collections.abc import Sequence

import numpy as np

from kaladont.arrays import Floats, Ints, Terms
from kaladont.budget import Budget
from kaladont.flow.network import Network
from kaladont.flow.relaxation import Limits
from kaladont.strategies.exact.cuts import Cut, cut_rows
from kaladont.strategies.exact.dual import Dual, rounded
from kaladont.strategies.exact.program import LARGEST_COST, Status, add_rows, new_highs, row_unit

_GAIN = 1 << 18  # by how much a round shrinks the unit: HiGHS's error is well under 1 / 8 of one
_SCALE = 720_720 << 10


def noise(unit: int) -> int:
    """Return how far a bound may be off, when HiGHS counts weights in this unit."""
    return unit // 8


def refine(
    network: Network,
    cuts: Sequence[Cut],
    rows: Ints,
    limits: Limits,
    dual: Dual,
    unit: int,
    budget: Budget,
) -> tuple[Floats, Dual] | None:
    """Return the optimal flow and its dual to the last digit, from a dual that is good to `unit`.

    `rows` are the cuts in force. None is returned if HiGHS fails or time runs out.
    """
    numbers = sorted({*rows.tolist(), *dual.multipliers})
    if any(row_unit(cuts[at]) > 1 for at in numbers):  # its own digits are too many for HiGHS
        return None
    arcs, slacks = len(network.weight), np.arange(len(numbers))
    row, arc, factor = cut_rows([cuts[at] for at in numbers])
    # With a column for its slack a cut is an equation, and its multiplier is that column's cost.
    equations = Terms(
        np.append(row, slacks),
        np.append(arc, arcs + slacks),
        np.append(factor, -np.ones_like(slacks)),
    )
    constants = np.array([-cuts[at].constant for at in numbers], dtype=np.int64)
    lower = np.pad(limits.lower.astype(float), (0, len(numbers)))
    upper = np.pad(limits.upper.astype(float), (0, len(numbers)), constant_values=np.inf)

    scale = dual.scale * _SCALE
    potential = dual.potential.astype(object) * _SCALE
    multiplier = np.array([dual.multipliers.get(at, 0) * _SCALE for at in numbers], dtype=object)
    while True:
        unit = max(1, unit // _GAIN)
        price = dual.priced(network, cuts).price / float(dual.scale * unit)
        price = np.append(price, -multiplier / (scale * unit)).astype(float)
        free = abs(price) <= LARGEST_COST
        at_limit = np.where(price > 0, upper, lower)
        highs = new_highs(
            np.where(free, lower, at_limit), np.where(free, upper, at_limit), -price * free, budget
        )
        add_rows(highs, network.balance(), network.supply, network.supply)
        add_rows(highs, equations, constants, constants)
        highs.run()
        if highs.getModelStatus() != Status.kOptimal:
            return None

        solution = highs.getSolution()
        correction = rounded(np.array(solution.row_dual) * float(scale * unit)).astype(object)
        potential = potential - correction[: network.size]
        multiplier = np.maximum(multiplier + correction[network.size :], 0)
        dual = Dual(
            scale, potential, {at: m for at, m in zip(numbers, multiplier, strict=True) if m}
        )
        if unit == 1:
            return np.array(solution.col_value)[:arcs], dual
