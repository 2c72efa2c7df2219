"""One best circulation, whose residual distances bound many changes to the question at once."""

import numpy as np

from kaladont.arrays import Ints, Mask, sum_by
from kaladont.flow.min_cost import min_cost_flow, residual_distances
from kaladont.flow.paths import FAR, weak_components
from kaladont.graph.multigraph import Graph


class Circulation:
    """The circulation with the most words, on a network that splits each key in two.

    Words arrive at a key's entry and leave from its exit. One arc of capacity 1 between the two
    earns all of the key's loops, and a second is free. Any flow that also takes one unit from node
    u to node v is this circulation changed along residual arcs, so it has at most
    `value - distance(u, v)` words. Flows may hold stray cycles: for chains that is only a bound.

    With `open_ends`, one unit may return from the end of a chain to its start by way of a hub.
    """

    def __init__(self, graph: Graph, *, open_ends: bool) -> None:
        keys = len(graph.keys)
        entry, exit_ = np.arange(keys), keys + np.arange(keys)
        into_hub, from_hub, size = 2 * keys, 2 * keys + 1, 2 * keys + 2

        # Between two words, a key with one-way links is crossed once, by a link or by itself. So a
        # chain starts after that crossing and ends before it, and loops there are ordinary words.
        linked = np.isin(entry, graph.links)
        self._start, self._end = np.where(linked, exit_, entry), np.where(linked, entry, exit_)
        loop = (graph.prefix == graph.suffix) & ~linked[graph.prefix]
        loops = sum_by(graph.prefix[loop], graph.count[loop], keys)
        plenty = int(graph.count.sum()) + 2
        blocks: list[tuple[Ints | int, ...]] = [  # tail, head, room and cost
            (exit_[graph.prefix[~loop]], entry[graph.suffix[~loop]], graph.count[~loop], -1),
            (entry[loops > 0], exit_[loops > 0], 1, -loops[loops > 0]),
            (entry, exit_, plenty, 0),
            (entry[graph.links[:, 0]], exit_[graph.links[:, 1]], plenty, 0),
        ]
        if open_ends:
            blocks += [(self._end, into_hub, 1, 0), (from_hub, self._start, 1, 0)]
            blocks += [(np.array([into_hub]), from_hub, 1, 0)]
        columns = zip(*(np.broadcast_arrays(*block) for block in blocks), strict=True)
        tail, head, room, cost = (np.concatenate(column, dtype=np.int64) for column in columns)
        flow = min_cost_flow(tail, head, room, cost, np.zeros(size, dtype=np.int64))
        assert flow is not None  # nothing at all is a circulation

        self.value = int(-cost @ flow)
        # A chain stays within one weak component, so the words of the others do not count.
        part = weak_components(size, tail, head)
        self._part_value = sum_by(part[tail], -cost * flow, size)[part]
        self._forward = residual_distances(size, tail, head, room, cost, flow)
        self._backward = residual_distances(size, head, tail, room, cost, flow)
        if open_ends:  # a further word brings the unit to an entry, and takes it from an exit
            self._start, self._end = entry, exit_

    def bounds_from(self, key: int) -> Ints:
        """Return the most words in a flow from one key to each key; at most 0 if there is none."""
        node = int(self._start[key])
        return int(self._part_value[node]) - self._forward.from_node(node)[self._end]

    def bounds_to(self, keys: Mask) -> Ints:
        """Return the most words in a flow from each key to any of the marked keys."""
        distance = np.full(len(self._part_value), FAR)
        distance[self._end[keys]] = 0
        return np.subtract(self._part_value, self._backward.relax(distance))[self._start]
