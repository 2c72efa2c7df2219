"""What the flows of a question's network say about its edges."""

from collections import Counter
from collections.abc import Iterator
from itertools import islice

import numpy as np

from kaladont.arrays import Ints, Mask, sum_by
from kaladont.flow.chains import ChainNetwork
from kaladont.flow.network import FIRST_KEY, SINK, SOURCE
from kaladont.flow.relaxation import merged_loops
from kaladont.graph.multigraph import Graph, allowed_copies
from kaladont.graph.reach import weak_components


class Flows:
    """The chains of one `value` in a directed graph, grouped by their flow in its `network`.

    The *inner* arcs are all but the merged loops and the arcs at the source and the sink. They
    decide the rest, except for where a closed trail starts. So chains that take the same inner
    arcs share one flow, the one that `completed` returns. The few flows with no inner arc are
    `stationary`.

    The network holds a pinned first or last edge on its end arcs. Apart from those, edge e is
    taken from `least[e]` to `most[e]` times.
    """

    def __init__(self, graph: Graph, value: int) -> None:
        self.graph, self.value = graph, value
        self.chains = ChainNetwork(graph)
        self.network = network = self.chains.network
        self.is_merged = merged_loops(network) & (not network.simple)
        self.is_inner = ~network.is_end & ~self.is_merged

        edges, question = graph.edges, graph.question
        pins = (None, None) if question.simple else (question.first, question.last)
        self.first, self.last = ([] if pin is None else [edges.position(pin)] for pin in pins)
        self.most, self.least = allowed_copies(edges, question), np.zeros_like(edges.copies)
        self.least[[edges.position(label) for label in question.named_words() - set(pins)]] = 1
        for edge, times in Counter(self.first + self.last).items():
            self.most[edge] = max(0, self.most[edge] - times)
        self.arc_least = sum_by(graph.arc_of_edge, self.least, len(graph.count))
        self.arc_most = sum_by(graph.arc_of_edge, self.most, len(graph.count))

        loop_at = self._arc_at(self.is_merged, network.tail)
        merged_at = loop_at[graph.prefix + FIRST_KEY]
        self.is_merged_loop = (graph.prefix == graph.suffix) & (graph.tag == 0) & (merged_at >= 0)
        self.carrier = np.where(self.is_merged_loop, merged_at, -1)  # each graph arc's network arc
        self.carrier[self.chains.plain] = np.arange(len(self.chains.plain))

        self._opening = self._arc_at(network.tail == SOURCE, network.head)
        self._closing = self._arc_at(network.head == SINK, network.tail)
        self._may_start_and_end = (self._opening >= 0) & ((self._closing >= 0) | network.ring)
        # The nodes at which a chain can stay, and still have the value and all required edges.
        pinned = graph.arc_of_edge[self.first + self.last]
        has_value = np.append(network.weight, 0)[loop_at] + graph.weight[pinned].sum() >= value
        has_required = np.append(network.lower, 0)[loop_at] == network.lower.sum()
        has_edge = (loop_at >= 0) | (len(pinned) > 0)
        self._can_stay = self._may_start_and_end & has_value & has_required & has_edge
        self.pinned = np.bincount(pinned, minlength=len(graph.count))  # of each graph arc

    def fewest_times(self, flow: Ints) -> Ints:
        """Return how often the chains of a flow take each of the graph's arcs, at the least."""
        optional = self.is_merged_loop & (self.graph.weight == 0)
        return np.where(optional, self.arc_least, self.most_times(flow))

    def most_times(self, flow: Ints) -> Ints:
        """Return how often the chains of a flow take each of the graph's arcs, at the most."""
        carried = np.append(flow, 0)[self.carrier]
        return np.where(self.is_merged_loop, carried * self.arc_most, carried)

    def is_only_loops(self, flow: Ints) -> bool:
        """Say whether the chains of a flow are nothing but merged loops."""
        return not self.first + self.last and not flow[self.is_inner].any()

    def completed(self, flow: Ints) -> Ints | None:
        """Return the flow of the chains that take these inner arcs, if any has the `value`."""
        network = self.network
        flow = np.where(self.is_inner, flow, 0)
        used = np.flatnonzero(flow)
        if not (flow[: len(self.chains.plain)].any() or (len(used) and self.first + self.last)):
            return None
        piece = weak_components(network.size, network.tail[used], network.head[used])
        starts, ends = self.ends(flow)
        if np.ptp(piece[network.tail[used]]) or not len(starts):
            return None
        return self._with_ends(flow, piece == piece[starts[0]], starts[0], ends[0])

    def ends(self, flow: Ints) -> tuple[Ints, Ints]:
        """Return the nodes at which the chains of a flow may start, and where each then ends."""
        network = self.network
        inner = np.where(self.is_inner, flow, 0)
        if not inner.any():
            node = network.head[(network.tail == SOURCE) & (flow > 0)]
            return node, node
        leaving = sum_by(network.tail, inner, network.size)
        surplus = leaving - sum_by(network.head, inner, network.size)
        if not surplus.any():
            nodes = np.flatnonzero((leaving > 0) & self._may_start_and_end)
            return nodes, nodes
        start, end = np.flatnonzero(surplus > 0), np.flatnonzero(surplus < 0)
        if abs(surplus).sum() > 2 or self._opening[start[0]] < 0 or self._closing[end[0]] < 0:
            return start[:0], end[:0]
        return start, end

    def stationary(self) -> Iterator[Ints]:
        """Yield the flows of the `value` or more whose chains are only loops and pinned edges."""
        network = self.network
        for arc in np.flatnonzero((network.tail == SOURCE) & (network.head == SINK)):
            flow = (np.arange(len(network.tail)) == arc).astype(np.int64)
            if network.weight[arc] >= self.value and network.admits(flow):
                yield flow

        for node in np.flatnonzero(self._can_stay).tolist():
            visited = np.arange(network.size) == node
            found = self._with_ends(np.zeros_like(network.weight), visited, node, node)
            assert found is not None
            yield found

    def stationary_extremes(self) -> list[Ints]:
        """Return a few vectors that take each loop as seldom and as often as `stationary` flows.

        There may be as many of those as nodes, which is too many to keep.
        """
        two = list(islice(self.stationary(), 2))
        all_loops = self.is_merged & self._can_stay[self.network.tail]
        return [*two, all_loops.astype(np.int64)] if len(two) == 2 else two

    def of_trail(self, trail: Ints) -> Ints:
        """Return the flow of a valid chain of the `value`, given as the graph's arcs."""
        flow = self.chains.flow(trail)
        found = self.completed(flow) if flow[self.is_inner].any() else flow
        assert found is not None
        assert self.network.admits(found)
        return found

    def _with_ends(self, inner: Ints, visited: Mask, start: int, end: int) -> Ints | None:
        network = self.network
        flow = np.where(self.is_merged, visited[network.tail], inner)
        flow[self._opening[start]] = 1
        if not network.ring:
            flow[self._closing[end]] = 1
        return flow if network.weight @ flow >= self.value and network.admits(flow) else None

    def _arc_at(self, arcs: Mask, node: Ints) -> Ints:
        """Return, for each node, the one of some arcs that has it, or -1."""
        at = np.full(self.network.size, -1)
        at[node[arcs]] = np.flatnonzero(arcs)
        return at
