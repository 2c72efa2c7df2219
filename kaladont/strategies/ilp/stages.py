"""Weights too long for floating point, settled a few digits at a time.

A solver cannot tell 10^12 from 10^12 + 1, so it is never shown either. The first stage maximises
the weights rounded to their leading digits. That confines the best chain's rounded weight to a
narrow window, and a whole variable then holds its place in the window. The next stage maximises
that variable, moved up a few digits, plus the weights' next digits. No coefficient is ever large,
and all bounds are worked out here in whole numbers.
"""

import math
from typing import Any

import numpy as np
import pulp

from kaladont.arrays import Ints
from kaladont.strategies.ilp.model import LARGEST_FACTOR, Model

_LARGEST_COST = 10**5  # solvers are reliable up to here in an objective


class Stage:
    """One stage, which puts its objective into the model.

    `weight` is the network's, rounded to multiples of `unit`. A chain's true weight is at most
    `rounding` more than its rounded one. Short weights need only one stage, which `is_last`.

    Earlier stages have `settled` a part of the weights. A chain has `base + step * place` of that
    part, where `place` is a variable or 0.
    """

    def __init__(
        self, model: Model, settled: Ints | int = 0, base: int = 0, step: int = 0, place: Any = 0
    ) -> None:
        self._model, self._base = model, base
        rest = np.where(model.upper > 0, model.network.weight - settled, 0)
        self.unit = _unit(rest, step)
        digits = (rest + self.unit // 2) // self.unit
        self.weight = settled + self.unit * digits
        lost = rest - self.unit * digits
        self.is_last = not lost.any()
        self.rounding = int(np.maximum(lost, 0) @ model.upper)

        self._objective = model.total(np.arange(len(digits)), digits) + step // self.unit * place
        model.problem.setObjective(self._objective)

    def rounded_weight(self, objective: int) -> int:
        """Return the rounded weight for which a value of the objective stands."""
        return self._base + self.unit * objective

    def next(self, value: int, ceiling: int) -> "Stage":
        """Go on with the chains that may weigh `value` or more, and at most `ceiling` rounded."""
        problem = self._model.problem
        least = -((self._base + self.rounding - value) // self.unit)  # rounded up
        width = (ceiling - self._base) // self.unit - least
        step, place = 0, 0
        if width > 0:
            step = self.unit
            place = problem.add_variable(f"place_{step}", 0, width, pulp.LpInteger)
        problem += self._objective >= least + place, f"window_{self.unit}"
        return Stage(self._model, self.weight, self.rounded_weight(least), step, place)


def _unit(rest: Ints, step: int) -> int:
    """Return a unit in which what is left of the weights is short: exactly so, if there is one."""
    largest = max(int(abs(rest).max(initial=1)), step)
    divisor = math.gcd(int(np.gcd.reduce(rest)), step) or 1
    if largest <= divisor * _LARGEST_COST:
        return divisor
    unit = 1
    while largest > unit * LARGEST_FACTOR:
        unit *= 10
    return unit
