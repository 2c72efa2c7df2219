"""What the rounds need of a solver.

PuLP's own status will not do: it reads "Optimal" for a HiGHS run that merely had a solution when
time ran out, and it carries no bound.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

import pulp

from kaladont.budget import Budget

POLL = 0.05  # seconds between two looks at the budget, while a solver runs on its own


class Goal(NamedTuple):
    """What a round asks for. The objective of an integer solution is a whole number."""

    linear: bool  # whether to drop integrality
    enough: float  # a chain has this value, so a solver may stop once its bound has come down to it


class Answer(NamedTuple):
    """Whether the variables now hold a solution, and a value that no solution exceeds."""

    has_solution: bool
    bound: float


NOTHING = Answer(False, math.inf)
INFEASIBLE = Answer(False, -math.inf)


class Solver(NamedTuple):
    """`solve(problem, goal, budget)` maximises with no gap."""

    name: str
    solve: Callable[[pulp.LpProblem, Goal, Budget], Answer]
    version: Callable[[], str | None]
    only_integers: bool = False


def objective(problem: pulp.LpProblem) -> float:
    """Return the value of the solution that the variables hold."""
    return float(sum(cost * (x.varValue or 0) for x, cost in problem.objective.items()))
