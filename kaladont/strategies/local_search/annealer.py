"""Runs of the inner loops on one network: from a flow, through a schedule, to the best chain met."""

from time import monotonic

import numpy as np

from kaladont.arrays import Ints, stable_order, sum_by
from kaladont.flow.network import SOURCE
from kaladont.strategies.interface import Budget
from kaladont.strategies.local_search.inner import methods, state
from kaladont.strategies.local_search.inner.state import METHOD, STOP, VISITED, WORK, Search
from kaladont.strategies.local_search.landscape import Landscape
from kaladont.strategies.local_search.running import ENGINE

TUNE = dict(
    hub=0.06,
    strict=0.3,
    flood=64,
    grow=0.55,
    RT=0.2,
    rep=40,
    hope=3,
    kgrow=0.6,
    deep=0.5,
    T0=0.4,
    T1=0.12,
    K0=3,
    K1=0.3,
)
_STAGES = 8  # temperatures in one run
_PYTHON_SLICE, _COMPILED_SLICE = 20_000, 1_000_000  # work between two looks at the clock
_LARGE = 100_000  # nodes, from which on one step in Python could overrun the time limit
# Sweeps that join subtours: the work of each try, and the loss that a join may cost.
_SWEEPS = (32, 0), (128, 0), (512, 0), (512, 1), (2048, 1), (2048, 3), (2048, 8)


class Annealer:
    """Improves flows without subtours. Temperatures are in units of a typical weight."""

    def __init__(self, landscape: Landscape, budget: Budget, rng: np.random.Generator) -> None:
        self._landscape, self._budget, self._rng = landscape, budget, rng
        self.work = 0  # in all runs so far
        network, arcs = landscape.network, landscape.arcs

        # A row for each arc, with its four moves. One that raises a balance leaves an even state.
        ends = np.stack([network.tail[arcs], network.head[arcs]] * 2, axis=1)
        factors = np.stack([factor[arcs] for factor in network.end_factors], axis=1)
        change = np.concatenate([factors, -factors], axis=1)
        self._list_of = (2 * (2 * ends + (change < 0)) + np.array([0, 0, 1, 1])).ravel()
        self._target = (2 * ends + (change > 0))[:, [1, 0, 3, 2]].ravel()

        position = np.full(len(network.tail), -1)
        position[arcs] = np.arange(len(arcs))
        member = position[network.groups.arc]
        self._member, self._group = member[member >= 0], network.groups.row[member >= 0]

    def anneal(self, flow: Ints, work: int) -> Ints:
        """Flip cycles that keep the chain in one piece."""
        search = self._load(flow)
        self._cool(search, methods.ANNEAL, work, TUNE["T0"], TUNE["T1"])
        return self._best(search)

    def loosen(self, flow: Ints, work: int) -> Ints:
        """Flip cycles that may cut off large subtours, and join those up again afterwards.

        To find that a cycle has cut off half the chain takes time in proportion to the chain, and
        a large subtour has so many neighbours that it can nearly always be joined at no loss.
        """
        search = self._load(flow)
        self._cool(search, methods.LOOSEN, work, TUNE["T0"], TUNE["T1"])
        counters = search.counters
        for steps, slack in _SWEEPS:
            counters[state.SWEPT], counters[state.STEPS] = 0, steps
            self._run(search, methods.JOIN, slack, counters[WORK] + work, self._budget)
            attached = search.attached[search.visited[: counters[VISITED]]]
            if attached.min() == attached.max():
                break
        counters[METHOD] = methods.DROP
        ENGINE.run(methods.run, search, counters[VISITED])
        return self._best(search)

    def kick(self, flow: Ints, work: int) -> Ints:
        """Send the chain other ways, and repair it after each kick."""
        search = self._load(flow)
        self._cool(search, methods.KICK, work, TUNE["K0"], TUNE["K1"])
        return self._best(search)

    def _cool(self, search: Search, method: int, work: int, hot: float, cold: float) -> None:
        # A loose flow is worth nothing until it is joined, so some time is kept back for that.
        budget = self._budget.silent(
            self._budget.remaining * (0.85 if method == methods.LOOSEN else 1)
        )
        ENGINE.expect(work, budget, wait=self._landscape.network.size > _LARGE)
        for stage in range(_STAGES):
            temperature = hot * (cold / hot) ** (stage / (_STAGES - 1))
            self._run(search, method, temperature, work * (stage + 1) // _STAGES, budget)

    def _run(
        self, search: Search, method: int, temperature: float, stop: int, budget: Budget
    ) -> None:
        counters = search.counters
        counters[METHOD], search.values[state.TEMPERATURE] = method, temperature
        while counters[WORK] < stop and not budget.expired:
            ENGINE.expect(0, budget)
            before = int(counters[WORK])
            counters[STOP] = min(
                stop, before + (_COMPILED_SLICE if ENGINE.compiled else _PYTHON_SLICE)
            )
            ENGINE.run(methods.run, search, counters[STOP] - before)
            self.work += int(counters[WORK]) - before
            if counters[WORK] < counters[STOP]:  # a sweep has come to its end
                break

    def _best(self, search: Search) -> Ints:
        landscape, network = self._landscape, self._landscape.network
        flow = np.zeros_like(network.weight)
        flow[landscape.arcs] = search.saved[: len(landscape.arcs)]
        flow[landscape.marks] = network.head[landscape.marks] == search.counters[state.ROOT]
        return landscape.completed(flow)

    def _root(self, flow: Ints) -> int:
        """Return the node that the chain must keep: SOURCE, or any at which a ring may start."""
        network = self._landscape.network
        if not network.ring:
            return SOURCE
        starts = network.head[self._landscape.marks]
        return int(self._rng.choice(starts[np.isin(starts, network.head[flow > 0], kind="table")]))

    def _load(self, chain: Ints) -> Search:
        landscape, network, arcs = self._landscape, self._landscape.network, self._landscape.arcs
        size, weight, root = network.size, landscape.weight[arcs], self._root(chain)
        lower, upper, flow = network.lower[arcs], network.upper[arcs], chain.copy()
        flow[landscape.loops] = 0
        flow = network.with_visits(flow)[arcs]
        self.work += 300 + 8 * len(arcs)

        degree = sum_by(network.tail[arcs], flow, size) + sum_by(network.head[arcs], flow, size)
        degree[root] += 1
        visited = np.argsort(degree == 0, kind="stable")
        is_open = np.stack([flow < upper, flow < upper, flow > 0, flow > 0], axis=1).ravel()
        lists = stable_order(2 * self._list_of + ~is_open)
        lengths = np.bincount(self._list_of, minlength=4 * size)
        taken = sum_by(self._group, flow[self._member], int(self._group.max(initial=0)) + 1)

        counters = np.zeros(state.COUNTERS, dtype=np.int64)
        counters[[state.SIZE, state.ARCS, state.ROOT]] = size, len(arcs), root
        counters[state.RANDOM] = self._rng.integers(1, 1 << 32)
        counters[VISITED] = np.count_nonzero(degree)
        arrays = {
            "tune": np.array([*TUNE.values()], dtype=float),
            "counters": counters,
            "values": np.array([0, 0, 0, landscape.penalty]),  # values count from that of `chain`
            "exponential": _EXPONENTIAL,
            "weight": weight,
            "lower": lower,
            "upper": upper,
            "flow": flow,
            "first_group": np.append(0, np.bincount(self._member, minlength=len(arcs)).cumsum()),
            "groups": self._group[stable_order(self._member)],
            "taken": taken,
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
        longest = max(2 * len(arcs), 4 * size + 1)
        for name, hint in Search.__annotations__.items():
            dtype = hint.__metadata__[0]
            given = arrays.get(name)
            arrays[name] = (
                np.zeros(longest, dtype) if given is None else np.ascontiguousarray(given, dtype)
            )
        return Search(**arrays)


_EXPONENTIAL = -np.log((np.arange(state.QUANTILES) + 0.5) / state.QUANTILES)


def _inverse(order: Ints) -> Ints:
    inverse = np.empty_like(order)
    inverse[order] = np.arange(len(order))
    return inverse
