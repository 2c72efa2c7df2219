"""One run of the inner loops: from a chain, through falling temperatures, to the best chain met."""

import math
from typing import Any

import numpy as np

from kaladont.arrays import Ints, stable_order, sum_by
from kaladont.budget import Budget
from kaladont.flow.network import SOURCE
from kaladont.strategies.local_search.engine import ENGINE
from kaladont.strategies.local_search.inner.methods import ANNEAL, DROP, JOIN, KICK, Task, run
from kaladont.strategies.local_search.inner.state import QUANTILES, STEPS_PER_NODE, Search
from kaladont.strategies.local_search.landscape import Landscape

_TEMPERATURES = {ANNEAL: (0.4, 0.12), KICK: (3, 0.3)}  # first and last, in typical weights
_STAGES = 8  # temperatures in one run
_PYTHON_SLICE, _COMPILED_SLICE = 20_000, 1_000_000  # work between two looks at the clock
_JOINING_SHARE = 0.25  # of the time left: a flow with subtours is worth little until it is joined
# Sweeps that join subtours: the work of each try, and the loss that a join may cost.
_FREE_SWEEPS = (32, 0), (256, 0), (2048, 0), (1 << 16, 0)
_SWEEPS = *_FREE_SWEEPS, (256, 1), (1 << 16, 1), (2048, 3), (1 << 20, 8)
_EXPONENTIAL = -np.log((np.arange(QUANTILES) + 0.5) / QUANTILES)


class Annealer:
    """Improves flows without subtours.

    ANNEAL flips cycles that may cut off large subtours, and joins those up again at the end. To
    find that a cycle has cut off half the chain would take time in proportion to the chain, and a
    large subtour has so many neighbours that it can mostly be joined at no loss. KICK is iterated
    local search: it takes a detour, repairs the chain around it, and only then judges the change.
    """

    def __init__(self, landscape: Landscape, budget: Budget, rng: np.random.Generator) -> None:
        self.landscape, self.budget, self._rng = landscape, budget, rng
        self._layout = Layout(landscape)
        self.work = 0  # in all runs so far

    def improve(self, chain: Ints, method: int, work: int) -> Ints:
        """Return the best chain of one run, with whatever is better in the run's last chain."""
        budget, root = self.budget, self._root(chain)
        ENGINE.expect(work, budget)
        if budget.expired:
            return chain
        search = self._layout.load(chain, root, seed=int(self._rng.integers(1, 1 << 32)))
        if method == ANNEAL:
            budget = budget.silent((1 - _JOINING_SHARE) * budget.remaining)
        temperatures = np.geomspace(*_TEMPERATURES[method], _STAGES).tolist()
        for stage, temperature in enumerate(temperatures, start=1):
            _run(search, Task(method, work * stage // _STAGES, temperature), budget)
        if method == ANNEAL:
            self._join(search, stretch=max(work // 50, _PYTHON_SLICE))

        self.work += int(search.work[0]) + 300 + 8 * search.arcs  # with the work of setting up
        best, last = (self._layout.chain(flow, root) for flow in (search.saved, search.flow))
        return self.landscape.crossover(best, last)

    def _join(self, search: Search, stretch: int) -> None:
        """Join subtours, the cheapest ways first, and drop those that are left."""
        apart = math.inf  # nodes in subtours
        for steps, loss in _SWEEPS:
            search.swept[0] = 0
            while apart:  # a sweep goes on for as long as each stretch of it joins something
                _run(search, Task(JOIN, int(search.work[0]) + stretch, loss, steps), self.budget)
                stamps = search.attached[search.visited[: search.visited_count[0]]]
                before, apart = apart, int(np.count_nonzero(stamps != stamps.max()))
                if apart >= before:
                    break
        ENGINE.run(run, search, Task(DROP), work=int(search.visited_count[0]))

    def _root(self, chain: Ints) -> int:
        """Return the node that the chain must keep: SOURCE, or any at which a ring may start."""
        network = self.landscape.network
        if not network.ring:
            return SOURCE
        starts = network.head[self.landscape.marks]
        return int(self._rng.choice(starts[np.isin(starts, network.head[chain > 0], kind="table")]))


def _run(search: Search, task: Task, budget: Budget) -> None:
    """Do a task in slices, with a look at the clock between them."""
    while (done := int(search.work[0])) < task.stop and not budget.expired:
        work = min(task.stop - done, _COMPILED_SLICE if ENGINE.is_compiled else _PYTHON_SLICE)
        ENGINE.run(run, search, task._replace(stop=done + work), work=work)
        if task.method == JOIN and search.swept[0] >= 2 * search.visited_count[0]:
            break


class Layout:
    """Turns a chain into the arrays of a `Search`, and back. inner/state.py numbers the moves."""

    def __init__(self, landscape: Landscape) -> None:
        self._landscape = landscape
        network, arcs = landscape.network, landscape.arcs

        # A row for each arc, with its four moves. One that raises a balance leaves an even state.
        ends = np.stack([network.tail[arcs], network.head[arcs]] * 2, axis=1)
        factors = np.stack([factor[arcs] for factor in network.end_factors], axis=1)
        change = np.concatenate([factors, -factors], axis=1)
        origin = 2 * ends + (change < 0)
        self._list_of = (2 * origin + np.array([0, 0, 1, 1])).ravel()
        self._target = (2 * ends + (change > 0))[:, [1, 0, 3, 2]].ravel()

        row, arc, amount = landscape.rows.amounts.on(arcs)
        by_arc = stable_order(arc)
        self._row, self._amount = row[by_arc], amount[by_arc]
        self._first_term = np.append(0, np.bincount(arc, minlength=len(arcs)).cumsum())

    def load(self, chain: Ints, root: int, seed: int) -> Search:
        """Return the arrays for a search from a chain. Values count from that chain's, as 0."""
        landscape, network, arcs = self._landscape, self._landscape.network, self._landscape.arcs
        size, upper, flow = network.size, network.upper[arcs], chain.copy()
        flow[landscape.loops] = 0
        flow = network.with_visits(flow)[arcs]

        degree = sum_by(network.tail[arcs], flow, size) + sum_by(network.head[arcs], flow, size)
        degree[root] += 1
        visited = np.argsort(degree == 0, kind="stable")
        is_open = np.stack([flow < upper, flow < upper, flow > 0, flow > 0], axis=1).ravel()
        lists = stable_order(2 * self._list_of + ~is_open)
        lengths = np.bincount(self._list_of, minlength=4 * size)

        fields: dict[str, Any] = {
            "size": size,
            "arcs": len(arcs),
            "root": root,
            "penalty": landscape.penalty,
            "random": np.array([seed]),
            "visited_count": np.array([np.count_nonzero(degree)]),
            "exponential": _EXPONENTIAL,
            "weight": landscape.weight[arcs],
            "lower": network.lower[arcs],
            "upper": upper,
            "flow": flow,
            "first_term": self._first_term,
            "row": self._row,
            "amount": self._amount,
            "slack": landscape.rows.slack(chain),
            "row_unit": landscape.row_unit,
            "saved": np.tile(flow, 2),
            "target": self._target,
            "list_of": self._list_of,
            "place": _inverse(lists),
            "lists": lists,
            "list_start": np.cumsum(lengths) - lengths,
            "open_count": np.bincount(self._list_of[is_open], minlength=4 * size),
            "bonus": landscape.bonus,
            "degree": degree,
            "visited": visited,
            "visited_place": _inverse(visited),
        }
        # The rest is working space, of which only the part that is used costs memory.
        longest = max(2 * len(arcs), STEPS_PER_NODE * size + 1)
        for name, hint in Search.__annotations__.items():
            if name not in fields:
                fields[name] = np.zeros(longest, dtype=np.int64 if hint == Ints else np.float64)
        return Search(**fields)

    def chain(self, taken: Ints, root: int) -> Ints:
        """Return the network's flow for the `flow` of a search, or for its best, `saved`."""
        landscape, network = self._landscape, self._landscape.network
        flow = np.zeros_like(network.weight)
        flow[landscape.arcs] = taken[: len(landscape.arcs)]
        flow[landscape.marks] = network.head[landscape.marks] == root
        return landscape.completed(flow)


def _inverse(order: Ints) -> Ints:
    inverse = np.empty_like(order)
    inverse[order] = np.arange(len(order))
    return inverse
