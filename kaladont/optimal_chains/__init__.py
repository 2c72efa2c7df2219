"""All the optimal chains of a directed question, not just one. docs/optima.md has the method.

The package is not called `optima`, because importing it would then replace `kaladont.optima`.
"""

from typing import Any

from kaladont.errors import InputError
from kaladont.graph.edges import Column
from kaladont.graph.question import Question
from kaladont.inputs import load
from kaladont.optimal_chains.summary import Optima
from kaladont.optimal_chains.verdicts import VERDICTS, Membership, check_directed, membership
from kaladont.result import Result
from kaladont.solving import solve

__all__ = ["VERDICTS", "Membership", "Optima", "membership", "optima"]


def optima(
    source: Any,
    question: Question | None = None,
    *,
    weight: Column | None = None,
    group: Column | None = None,
    time_limit: float = 60.0,
) -> Optima:
    """Describe the optimal chains of anything that `solve` takes, or of a `Result`.

    Args:
        source: Anything that `solve` takes, or a `Result`.
        question: Which chains count. It must be a directed question.
        weight: A column, a mapping or a function that weighs each edge, as for `load`.
        group: A column, a mapping or a function that gives each edge's group, as for `load`.
        time_limit: Seconds for the solve, the table of edges and the count together.

    >>> best = optima(["kava", "kakva", "vaza", "lomi"])
    >>> best.count, best.membership.labels("always"), sorted(best.chains())
    (2, ['vaza'], [('kakva', 'vaza'), ('kava', 'vaza')])
    """
    if isinstance(source, Result):
        if (question, weight, group) != (None, None, None):
            raise InputError("A result has its question, weights and groups. Give it alone.")
        return Optima(source, time_limit)
    edges = load(source, weight=weight, group=group)
    check_directed(edges.undirected or (question is not None and question.undirected))
    result = solve(edges, question=question, time_limit=time_limit)
    return Optima(result, max(0.0, time_limit - result.seconds))
