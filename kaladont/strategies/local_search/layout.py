"""The way between a network's flows and the arrays on which the inner loops work."""

from typing import Any

import numpy as np

from kaladont.arrays import Ints, stable_order, sum_by
from kaladont.strategies.local_search.inner import state
from kaladont.strategies.local_search.inner.state import Search
from kaladont.strategies.local_search.landscape import Landscape

_EXPONENTIAL = -np.log((np.arange(state.QUANTILES) + 0.5) / state.QUANTILES)


class Layout:
    """The moves of a landscape's arcs, numbered as inner/state.py says."""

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

        position = np.full(len(network.tail), -1)
        position[arcs] = np.arange(len(arcs))
        member = position[network.groups.arc]
        self._member, self._group = member[member >= 0], network.groups.row[member >= 0]

    def load(self, chain: Ints, root: int) -> Search:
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

        counters, values = np.zeros(state.COUNTERS, dtype=np.int64), np.zeros(state.VALUES)
        counters[[state.SIZE, state.ARCS, state.ROOT]] = size, len(arcs), root
        counters[state.VISITED] = np.count_nonzero(degree)
        values[state.PENALTY] = landscape.penalty
        arrays: dict[str, Any] = {
            "counters": counters,
            "values": values,
            "exponential": _EXPONENTIAL,
            "weight": landscape.weight[arcs],
            "lower": network.lower[arcs],
            "upper": upper,
            "flow": flow,
            "first_group": np.append(0, np.bincount(self._member, minlength=len(arcs)).cumsum()),
            "groups": self._group[stable_order(self._member)],
            "taken": sum_by(self._group, flow[self._member], int(self._group.max(initial=0)) + 1),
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
        longest = max(2 * len(arcs), state.STEPS_PER_NODE * size + 1)
        for name, hint in Search.__annotations__.items():
            if name not in arrays:
                arrays[name] = np.zeros(longest, dtype=hint.__metadata__[0])
        return Search(**arrays)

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
