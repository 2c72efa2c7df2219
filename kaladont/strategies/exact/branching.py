"""Choosing the arc to branch on, by reliability branching.

An arc's *pseudo-costs* are what rounding it down and up has cost the bound, for each unit of
change. The arc whose two losses have the largest product is chosen. Arcs that have no pseudo-costs
yet get them by *strong branching*: both children are tried.

An undirected simple path is branched on its nodes and ends first. There are mostly many equally
good ways through the same nodes, so to forbid one edge seldom lowers the bound.
"""

import math
from typing import NamedTuple

import numpy as np

from kaladont.arrays import Floats
from kaladont.flow.relaxation import Limits
from kaladont.strategies.exact.program import EPSILON, Program

_PROBES = 6  # untried arcs to try for each branching
_LEAST_LOSS = 0.01  # keeps a child that loses nothing from hiding what the other loses


class Choice(NamedTuple):
    arc: int
    most: int  # one child takes the arc at most so often, the other more often
    up_first: bool  # whether the second loses less


class Branching:
    """Keeps the pseudo-costs of one program's arcs."""

    def __init__(self, program: Program, *, strong: bool) -> None:
        self._program, self._probes = program, _PROBES if strong else 0
        self._down = np.full(len(program.network.weight), np.nan)
        self._up = self._down.copy()
        network = program.network
        is_path = network.undirected and network.simple
        self._goes_first = is_path & (network.is_visit | network.is_end)

    def choose(
        self, flow: Floats, value: float, importance: Floats, limits: Limits, cutoff: int
    ) -> Choice:
        """Choose an arc of fractional flow. Untried ones are probed in order of `importance`."""
        arcs = np.flatnonzero(abs(flow - np.rint(flow)) >= EPSILON)
        if self._goes_first[arcs].any():
            arcs = arcs[self._goes_first[arcs]]
        fraction = flow[arcs] % 1
        order = np.argsort(
            -np.minimum(fraction, 1 - fraction) * (1 + importance[arcs]), kind="stable"
        )
        arcs, fraction = arcs[order], fraction[order]

        for at in np.flatnonzero(np.isnan(self._down[arcs]))[: self._probes]:
            arc, most = arcs[at], math.floor(flow[arcs[at]])
            upper, lower = limits.upper.copy(), limits.lower.copy()
            upper[arc], lower[arc] = most, most + 1
            down = self._program.estimate(Limits(limits.lower, upper))
            up = self._program.estimate(Limits(lower, limits.upper))
            self._down[arc] = (value - max(down, cutoff)) / fraction[at]
            self._up[arc] = (value - max(up, cutoff)) / (1 - fraction[at])

        loss_down = np.nan_to_num(self._down[arcs]) * fraction
        loss_up = np.nan_to_num(self._up[arcs]) * (1 - fraction)
        at = (loss_down.clip(_LEAST_LOSS) * loss_up.clip(_LEAST_LOSS)).argmax()
        return Choice(int(arcs[at]), math.floor(flow[arcs[at]]), bool(loss_up[at] <= loss_down[at]))
