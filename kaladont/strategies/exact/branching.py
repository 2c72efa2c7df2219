"""Choosing the arc to split a case on: reliability branching."""

import math

import numpy as np

from kaladont.flow.network import Network
from kaladont.strategies.exact.dual import Limits
from kaladont.strategies.exact.program import EPSILON, Program, Solution

_PROBES = 6  # untried arcs to try for each split
_FLOOR = 0.01  # keeps a side that loses nothing from hiding what the other side loses


class Branching:
    """Remembers what rounding each arc down and up has cost the bound, for each unit of change.

    The arc whose two costs have the largest product is chosen. Untried arcs are probed first,
    starting with those that the cuts lean on, since they decide which parts are reached at all.
    """

    def __init__(self, network: Network, program: Program) -> None:
        self._network, self._program = network, program
        self._cost = np.full((2, len(network.gain)), np.nan)

    def choose(self, solution: Solution, limits: Limits, beaten: int) -> tuple[int, bool]:
        """Return an arc with fractional flow, and whether to look first at rounding it up."""
        assert solution.flow is not None
        arcs = np.flatnonzero(abs(solution.flow - np.rint(solution.flow)) >= EPSILON)
        down = solution.flow[arcs] % 1
        change = np.stack([down, 1 - down])

        dual = solution.dual
        leaned_on = dual.cut_prices(self._network, self._program.cuts)[arcs].clip(0) / dual.scale
        promise = change.min(axis=0) * (1 + leaned_on)
        order = np.argsort(-promise, kind="stable")
        for at in order[np.isnan(self._cost[0, arcs[order]])][:_PROBES]:
            arc, most = arcs[at], math.floor(solution.flow[arcs[at]])
            for side in (0, 1):
                lower, upper = limits.lower.copy(), limits.upper.copy()
                (upper, lower)[side][arc] = most + side
                value = self._program.estimate(Limits(lower, upper))
                self._cost[side, arc] = (solution.value - max(value, beaten)) / change[side, at]

        loss = np.nan_to_num(self._cost[:, arcs]) * change
        at = order[np.maximum(loss, _FLOOR).prod(axis=0)[order].argmax()]
        return int(arcs[at]), bool(loss[1, at] <= loss[0, at])
