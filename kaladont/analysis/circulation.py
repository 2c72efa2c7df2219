"""One best circulation, whose residual distances bound many changes to the question at once."""

from dataclasses import replace

import numpy as np

from kaladont.arrays import Ints, Mask, sum_by
from kaladont.flow.chains import ChainNetwork
from kaladont.flow.network import SINK, SOURCE, Network
from kaladont.flow.paths import FAR
from kaladont.flow.relaxation import heaviest_flow, residual_paths, split_loops
from kaladont.graph.multigraph import Graph
from kaladont.graph.reach import weak_components


class Circulation:
    """The circulation with the most words, on the solver's network with its loops split.

    Any flow that also takes one unit from node u to node v is this circulation changed along
    residual arcs, so it has at most `value - distance(u, v)` words. Flows may hold subtours: for
    chains that is only a bound. The graph's question must be the plain one.

    Without `open_ends`, the unit is a whole chain. With it, the unit leads from the suffix of a new
    word round to its prefix, and may return from the end of a chain to its start on the way.

    >>> from kaladont import build_graph, load
    >>> circulation = Circulation(build_graph(load(["kava", "vaka", "vaza"])), open_ends=False)
    >>> circulation.value, circulation.bounds_from(1).tolist()  # from "va" to "ka", "va" and "za"
    (2, [1, 2, 3])
    """

    def __init__(self, graph: Graph, *, open_ends: bool) -> None:
        chains = ChainNetwork(graph).network
        split = split_loops(chains)
        # The plain question has an arc from the source to each key, and one from each to the sink.
        departure, arrival = chains.head[chains.tail == SOURCE], chains.tail[chains.head == SINK]
        # A key with one-way links is crossed from its arrival to its departure, between two words.
        # A chain starts after that crossing and ends before it, and a new word does the opposite.
        start, end = (arrival, departure) if open_ends else (departure, arrival)
        self._start: Ints = start
        self._end: Ints = split.exit_of[end]

        network = _circular(split.network, open_ends=open_ends)
        flow = heaviest_flow(network, np.zeros(network.size, dtype=np.int64))
        assert flow is not None  # nothing at all is a circulation
        self.value = int(network.weight @ flow)
        # A chain stays within one weak component, so the words of the others do not count.
        is_open = network.upper > 0
        part = weak_components(network.size, network.tail[is_open], network.head[is_open])
        self._part_value = sum_by(part[network.tail], network.weight * flow, network.size)[part]
        self._forward = residual_paths(network, flow)
        self._backward = residual_paths(network, flow, reverse=True)

    def bounds_from(self, key: int) -> Ints:
        """Return the most words in a flow from one key to each key; at most 0 if there is none."""
        node = int(self._start[key])
        return int(self._part_value[node]) - self._forward.from_node(node)[self._end]

    def bounds_to(self, keys: Mask) -> Ints:
        """Return the most words in a flow from each key to any of the marked keys."""
        distance = np.full(len(self._part_value), FAR)
        distance[self._end[keys]] = 0
        return np.subtract(self._part_value, self._backward.relax(distance))[self._start]


def _circular(network: Network, *, open_ends: bool) -> Network:
    """Close the arcs at the source and the sink, or keep them and lead the sink back round."""
    upper = network.upper + (network.weight == 0)  # a new word may cross a link once more
    upper[network.is_end] = 1 if open_ends else 0
    return replace(
        network,
        tail=np.append(network.tail, SINK),
        head=np.append(network.head, SOURCE),
        weight=np.append(network.weight, 0),
        tag=np.append(network.tag, 0),
        lower=np.append(network.lower, 0),
        upper=np.append(upper, 1),
    )
