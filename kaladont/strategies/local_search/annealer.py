"""Runs of the inner loops: from a chain, through falling temperatures, to the best chain met."""

import math
from typing import NamedTuple

import numpy as np

from kaladont.arrays import Ints
from kaladont.budget import Budget
from kaladont.flow.network import SOURCE
from kaladont.strategies.local_search.crossover import crossover
from kaladont.strategies.local_search.inner import methods, state
from kaladont.strategies.local_search.inner.state import STOP, VISITED, WORK, Search
from kaladont.strategies.local_search.landscape import Landscape
from kaladont.strategies.local_search.layout import Layout
from kaladont.strategies.local_search.running import ENGINE

_STAGES = 8  # temperatures in one run
_PYTHON_SLICE, _COMPILED_SLICE = 20_000, 1_000_000  # work between two looks at the clock
_LARGE = 100_000  # nodes, from which on one step in Python could overrun the time limit
_FEWEST_FOR_TOLLS = 1000  # nodes; in smaller networks the other runs move the ends well enough
_JOINING_SHARE = 0.25  # of the time left: a loose flow is worth nothing until it is joined
# Sweeps that join subtours: the work of each try, and the loss that a join may cost.
_SWEEPS = (
    (32, 0),
    (256, 0),
    (2048, 0),
    (1 << 16, 0),
    (256, 1),
    (1 << 16, 1),
    (2048, 3),
    (1 << 20, 8),
)


class Style(NamedTuple):
    """The settings of a run. Temperatures are in units of a typical weight."""

    method: int  # ANNEAL, LOOSEN or KICK
    hot: float
    cold: float
    ends_percent: int = 6  # of the searches for a cycle move an end of the chain
    longer_percent: int = 55  # the chance that a search is made twice as long, again and again
    deep_percent: int = 50  # of the searches go depth first
    small_subtour: int = 64  # LOOSEN allows the subtours that a flood of so many nodes misses
    shuns_pockets: bool = False  # the ends of a long, simple, undirected path pay `tolls`


_SETTLE_ENDS = Style(methods.ANNEAL, 0.3, 0.2, ends_percent=60)


class Annealer:
    """Improves flows without subtours, in one of three ways.

    ANNEAL flips cycles that keep the chain in one piece. KICK sends the chain other ways, and
    repairs it after each. LOOSEN flips cycles that may cut off large subtours, and joins those up
    again at the end: to find that a cycle has cut off half the chain takes time in proportion to
    the chain, and a large subtour has so many neighbours that it can mostly be joined at no loss.
    """

    def __init__(self, landscape: Landscape, budget: Budget, rng: np.random.Generator) -> None:
        self._landscape, self._budget, self._rng = landscape, budget, rng
        self._layout = Layout(landscape)
        self.work = 0  # in all runs so far

    def improve(self, chain: Ints, style: Style, work: int) -> Ints:
        """Return the best chain of one run, with whatever is better in the run's last chain."""
        network = self._landscape.network
        has_traps = network.undirected and network.simple and not network.ring
        if not (style.shuns_pockets and has_traps and network.size > _FEWEST_FOR_TOLLS):
            return self._improve(chain, style, work)
        found = self._improve(chain, style, work, pays_tolls=True)
        found = self._improve(found, _SETTLE_ENDS, work // 8)
        return max(found, chain, key=self._landscape.rank)

    def _improve(self, chain: Ints, style: Style, work: int, *, pays_tolls: bool = False) -> Ints:
        network, budget, root = self._landscape.network, self._budget, self._root(chain)
        ENGINE.expect(work, budget, wait=network.size > _LARGE)
        if budget.expired:
            return chain
        search = self._layout.load(chain, root)
        self.work += 300 + 8 * len(search.flow)
        if pays_tolls:
            search.weight[:] -= self._landscape.tolls[self._landscape.arcs]
        counters = search.counters
        counters[state.RANDOM] = self._rng.integers(1, 1 << 32)
        counters[state.ENDS_PERCENT] = style.ends_percent
        counters[state.LONGER_PERCENT] = style.longer_percent
        counters[state.DEEP_PERCENT] = style.deep_percent
        counters[state.SMALL_SUBTOUR] = style.small_subtour

        if style.method == methods.LOOSEN:
            budget = budget.silent((1 - _JOINING_SHARE) * budget.remaining)
        for stage, temperature in enumerate(np.geomspace(style.hot, style.cold, _STAGES), start=1):
            self._run(search, style.method, temperature, work * stage // _STAGES, budget)
        if style.method == methods.LOOSEN:
            self._join(search, max(work // 50, _PYTHON_SLICE))
        best, last = (self._layout.chain(flow, root) for flow in (search.saved, search.flow))
        return crossover(network, best, last)

    def _join(self, search: Search, stretch: int) -> None:
        """Join subtours, the cheapest ways first, and drop those that are left."""
        counters = search.counters
        apart = math.inf  # nodes in subtours
        for steps, loss in _SWEEPS:
            counters[state.SWEPT], counters[state.STEPS] = 0, steps
            while apart:  # a sweep goes on for as long as each stretch of it joins something
                self._run(search, methods.JOIN, loss, counters[WORK] + stretch, self._budget)
                stamps = search.attached[search.visited[: counters[VISITED]]]
                before, apart = apart, int(np.count_nonzero(stamps != stamps.max()))
                if apart >= before:
                    break
        counters[state.METHOD] = methods.DROP
        ENGINE.run(methods.run, search, counters[VISITED])

    def _run(self, search: Search, method: int, heat: float, stop: int, budget: Budget) -> None:
        counters = search.counters
        counters[state.METHOD], search.values[state.TEMPERATURE] = method, heat
        while counters[WORK] < stop and not budget.expired:
            ENGINE.expect(0, budget)
            before = int(counters[WORK])
            length = min(stop - before, _COMPILED_SLICE if ENGINE.compiled else _PYTHON_SLICE)
            counters[STOP] = before + length
            ENGINE.run(methods.run, search, length)
            self.work += int(counters[WORK]) - before
            if method == methods.JOIN and counters[state.SWEPT] >= 2 * counters[VISITED]:
                break

    def _root(self, chain: Ints) -> int:
        """Return the node that the chain must keep: SOURCE, or any at which a ring may start."""
        network = self._landscape.network
        if not network.ring:
            return SOURCE
        starts = network.head[self._landscape.marks]
        return int(self._rng.choice(starts[np.isin(starts, network.head[chain > 0], kind="table")]))
