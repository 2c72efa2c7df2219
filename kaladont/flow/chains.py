"""A graph's question as a `Network`, and the way between its flows and the graph's trails."""

from collections import Counter
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from kaladont.arrays import Ints, Mask, Terms, distinct, ranges, sum_by
from kaladont.flow.network import FIRST_KEY, SINK, SOURCE, VISITS, Network
from kaladont.graph.euler import euler_trail
from kaladont.graph.multigraph import Graph, allowed_copies
from kaladont.graph.side import SideConstraints


class _Block(NamedTuple):
    """Some arcs of a network. A single number stands for all of them."""

    tail: Ints | int
    head: Ints | int
    weight: Ints | int = 0
    tag: Ints | int = 0
    lower: Ints | Mask | int = 0
    upper: Ints | int = 1


class Ends:
    """The nodes at which a chain may start and end, and the arcs of its `first` and `last` edges.

    `alone` says that the first edge is also the last, and may be the whole chain. `starts` and
    `ends` are empty if no other chain can meet the question.
    """

    def __init__(self, graph: Graph) -> None:
        self._graph, question = graph, graph.question
        self.first = None if question.first is None else graph.arc(question.first)
        self.last = None if question.last is None else graph.arc(question.last)
        pins = question.start, question.end, question.first, question.last
        free = all(pin is None for pin in pins)
        # A simple cycle passes its start only once, so it is the same chain from any allowed start.
        self.ring = question.closed and (free or question.simple)
        self.symmetric = question.undirected and free and not question.closed

        starts = self._allowed(self.first, graph.prefix, question.start)
        ends = self._allowed(self.last, graph.suffix, question.end)
        if question.closed:
            keys = np.arange(len(graph.keys))
            arrival, departure = np.concatenate([graph.links, np.stack([keys, keys], axis=1)]).T
            meet = np.isin(arrival, ends) & np.isin(departure, starts)
            starts, ends = np.unique(departure[meet]), np.unique(arrival[meet])
        named = [graph.edges.position(label) for label in question.named_words()]
        is_barred = named and not allowed_copies(graph.edges, question)[named].all()
        if not len(starts) or not len(ends) or is_barred:
            starts = ends = starts[:0]

        self.alone = False
        if self.first is not None and self.last is not None and not question.simple:
            self.alone = question.first == question.last and self._fits_alone(starts, ends)
            if not self._can_take_both(self.first, self.last):
                starts = ends = starts[:0]
        self.starts, self.ends = starts, ends

    @property
    def possible(self) -> bool:
        return self.alone or len(self.starts) > 0

    def other_end(self, arc: int, nodes: Ints) -> Ints:
        """Return, for each given end of an arc, its other end."""
        return int(self._graph.prefix[arc] + self._graph.suffix[arc]) - nodes

    def _allowed(self, arc: int | None, side: Ints, key: str | None) -> Ints:
        graph = self._graph
        if arc is None:
            nodes = np.arange(len(graph.keys))
        elif graph.question.undirected:
            nodes = np.unique([graph.prefix[arc], graph.suffix[arc]])
        else:
            nodes = side[[arc]]
        return nodes if key is None else nodes[nodes == graph.node(key)]

    def _fits_alone(self, starts: Ints, ends: Ints) -> bool:
        graph, arc = self._graph, self.first
        assert arc is not None
        if graph.question.undirected and graph.question.closed:
            return len(starts) > 0 and bool(graph.prefix[arc] == graph.suffix[arc])
        return bool(np.isin(self.other_end(arc, starts), ends).any())

    def _can_take_both(self, first: int, last: int) -> bool:
        graph, question = self._graph, self._graph.question
        if not set(graph.groups_of(first)).isdisjoint(graph.groups_of(last)):
            return False
        copies = graph.edges.copies[graph.edges.position(question.first)]
        return question.first != question.last or int(copies) > 1


class ChainNetwork:
    """The `network` of a graph's question, numbered as docs/proof.md says.

    Its arcs come in this order: those that stand for one arc of the graph (`plain`), each node's
    merged loops, links, the arcs at the source and the sink, and visits. If the question plainly
    has no answer, there are no arcs at all.

    >>> from kaladont import build_graph, load_words
    >>> chains = ChainNetwork(build_graph(load_words(["kava", "vaza", "zaza"])))
    >>> flow = chains.flow(np.array([0, 1]))
    >>> chains.network.admits(flow), chains.trail(flow).tolist()
    (True, [0, 1, 2])
    """

    def __init__(self, graph: Graph) -> None:
        self._graph, question = graph, graph.question
        self._ends = ends = Ends(graph)
        self._number_nodes()
        self._count, lower = self._limits()
        tail, head = self._departure[graph.prefix], self._arrival[graph.suffix]
        merged = (tail == head) & (graph.tag == 0) & (not question.simple)
        self.plain = plain = np.flatnonzero(~merged & (self._count > 0))
        self._loops = np.flatnonzero(merged & (self._count > 0))

        blocks = [
            _Block(
                tail[plain],
                head[plain],
                graph.weight[plain],
                graph.tag[plain],
                lower[plain],
                self._count[plain],
            ),
            self._merged_loops(lower),
            self._link_arcs(),
            *self._end_arcs(),
        ]
        network = self._network(blocks)
        if not ends.possible or (lower > self._count).any():
            self.network = self._network([_Block(plain[:0], plain[:0])])
            return
        if question.undirected:
            network = self._network([*blocks, _visits(network)])
        self.network = replace(network, groups=self._groups(network), side=self._side(network))

    def trail(self, flow: Ints) -> Ints:
        """Return the graph's arcs, in playing order, for a flow. Subtours are left out."""
        network, ends = self.network, self._ends
        start = int(network.head[network.is_mark & (flow > 0)][0]) if network.ring else SOURCE
        times = np.where(network.is_mark | network.is_visit, 0, flow)
        steps = euler_trail(network.tail, network.head, times, start, undirected=network.undirected)

        # Each network arc plays a run of `plays`: one arc, all of a node's loops, or nothing.
        loops = np.repeat(self._loops, self._count[self._loops])
        plays = np.concatenate([self.plain, loops])
        loops_at = np.bincount(self._graph.prefix[loops])
        runs = np.concatenate([np.ones_like(self.plain), loops_at[loops_at > 0]])
        runs = np.pad(runs, (0, len(flow) - len(runs)))
        middle = plays[ranges((np.cumsum(runs) - runs)[steps], runs[steps])]

        if network.simple:  # an undirected cycle may have been walked the wrong way round
            wrong_first = ends.first is not None and middle[0] != ends.first
            wrong_last = ends.last is not None and middle[-1] != ends.last
            return middle[::-1] if wrong_first or wrong_last else middle
        first = [] if ends.first is None else [ends.first]
        last = [] if ends.last is None or len(steps) == 1 else [ends.last]
        return np.concatenate([first, middle, last]).astype(np.int64)

    def flow(self, trail: Ints, start: int | None = None) -> Ints:
        """Return the flow of a valid chain, with all the merged loops on its way.

        In an undirected graph, `start` is the node from which the trail is walked.
        """
        graph, network, ends = self._graph, self.network, self._ends
        leaves, enters = graph.prefix[trail], graph.suffix[trail]
        if network.undirected:
            enters = (start or 0) ^ np.bitwise_xor.accumulate(leaves ^ enters)
            leaves = np.append(start or 0, enters[:-1])

        # The arcs that stand for no edge, by their two nodes.
        departures, arrivals = self._departure[leaves].tolist(), self._arrival[enters].tolist()
        passes = Counter(zip(arrivals, departures[1:], strict=False))
        first, last = ends.first is not None, ends.last is not None
        if network.ring:
            passes.update([(SOURCE, departures[0]), (arrivals[-1], departures[0])])
        elif network.simple:
            opening, closing = int(self._arrival[leaves[0]]), int(self._departure[enters[-1]])
            passes.update([(SOURCE, opening), (opening, departures[0]), (arrivals[-1], closing)])
            passes[(SOURCE, closing) if ends.symmetric else (closing, SINK)] += 1
        elif first and last and len(trail) == 1:
            passes[SOURCE, SINK] += 1
        else:
            closing = departures[-1] if last else arrivals[-1]
            passes[SOURCE, arrivals[0] if first else departures[0]] += 1
            passes[(SOURCE, closing) if ends.symmetric else (closing, SINK)] += 1
        if not network.simple:
            trail = trail[int(first) : len(trail) - int(last)]

        flow = np.zeros_like(network.weight)
        flow[: len(self.plain)] = np.bincount(trail, minlength=len(graph.count))[self.plain]
        others = np.arange(len(self.plain), len(flow))
        pairs = zip(network.tail[others].tolist(), network.head[others].tolist(), strict=True)
        flow[others] = [passes[u, v] if u != v else 0 for u, v in pairs]
        loops = others[network.is_loop[others]]
        visited = np.concatenate([network.tail[flow > 0], network.head[flow > 0]])
        flow[loops] = np.isin(network.tail[loops], visited)
        return network.with_visits(flow)

    def _network(self, blocks: list[_Block]) -> Network:
        columns = zip(*(np.broadcast_arrays(*block) for block in blocks), strict=True)
        tail, head, weight, tag, lower, upper = (np.concatenate(c, dtype=np.int64) for c in columns)
        question = self._graph.question
        kind = self._ends.ring, question.undirected, question.simple
        return Network(
            self._size, tail, head, weight, tag, lower, upper, *kind, floor=self._graph.floor
        )

    def _number_nodes(self) -> None:
        """Give each key a node that edges leave, and one at which they arrive.

        The two differ where each passage must be counted: on every key of a directed simple chain,
        and on keys with one-way links, which are crossed exactly once between two edges.
        """
        graph = self._graph
        keys = np.arange(len(graph.keys))
        splits_all = graph.question.simple and not graph.question.undirected
        self._split = keys if splits_all else distinct(graph.links.ravel())
        self._departure, self._arrival = keys + FIRST_KEY, keys + FIRST_KEY
        self._arrival[self._split] = FIRST_KEY + len(keys) + np.arange(len(self._split))
        self._size = FIRST_KEY + len(keys) + len(self._split)

    def _limits(self) -> tuple[Ints, Ints]:
        """Return how often each of the graph's arcs may be taken inside the network, and must."""
        graph, question = self._graph, self._graph.question
        count, lower = graph.count.copy(), np.zeros_like(graph.count)
        pinned = [label for label in (question.first, question.last) if label is not None]
        if question.simple:
            # Only one edge leaves the start of a simple chain, so to require it is to put it first.
            for label in question.named_words():
                lower[graph.arc(label)] += 1
            is_loop = graph.prefix == graph.suffix
            if question.closed and len(set(pinned)) < len(pinned):
                lower[self._ends.first] += not is_loop[self._ends.first]  # there and back
            if question.closed:
                count = np.minimum(count, np.where(is_loop | (not question.undirected), 1, 2))
            else:
                count = np.minimum(count, ~is_loop)
        else:
            # The first and last edges move onto the arcs at the source and the sink.
            for label in set(question.require) - set(pinned):
                lower[graph.arc(label)] += 1
            for label, times in Counter(pinned).items():
                copies = graph.edges.copies[graph.edges.position(label)]
                count[graph.arc(label)] -= min(times, copies)
            if used_up := {name for label in pinned for name in graph.groups_of(graph.arc(label))}:
                for arc in np.flatnonzero(graph.is_grouped).tolist():
                    count[arc] *= used_up.isdisjoint(graph.groups_of(arc))
        return np.where(graph.is_grouped, np.minimum(count, 1), count), lower

    def _merged_loops(self, lower: Ints) -> _Block:
        graph, loops = self._graph, self._loops
        node = self._departure[graph.prefix[loops]]
        weight = sum_by(node, graph.weight[loops] * self._count[loops], self._size)
        required = sum_by(node, lower[loops], self._size) > 0
        looped = distinct(node)
        return _Block(looped, looped, weight[looped], lower=required[looped])

    def _link_arcs(self) -> _Block:
        graph = self._graph
        links = np.concatenate([graph.links, np.stack([self._split, self._split], axis=1)])
        upper = 1 if graph.question.simple else len(graph.edges)
        return _Block(self._arrival[links[:, 0]], self._departure[links[:, 1]], upper=upper)

    def _end_arcs(self) -> list[_Block]:
        graph, ends, simple = self._graph, self._ends, self._graph.question.simple
        if ends.ring:
            return [_Block(SOURCE, self._departure[ends.starts])]
        if ends.symmetric:
            return [_Block(SOURCE, self._departure[ends.starts], upper=1 if simple else 2)]
        if simple:  # its two ends are visits too
            opening = _Block(SOURCE, self._arrival[ends.starts])
            return [opening, _Block(self._departure[ends.ends], SINK)]

        blocks = []
        if ends.alone and ends.first is not None:
            blocks.append(_Block(SOURCE, SINK, graph.weight[[ends.first]]))
        if ends.first is None:
            blocks.append(_Block(SOURCE, self._departure[ends.starts]))
        else:
            onward = self._arrival[ends.other_end(ends.first, ends.starts)]
            blocks.append(_Block(SOURCE, onward, graph.weight[[ends.first]]))
        if ends.last is None:
            blocks.append(_Block(self._arrival[ends.ends], SINK))
        else:
            before = self._departure[ends.other_end(ends.last, ends.ends)]
            blocks.append(_Block(before, SINK, graph.weight[[ends.last]]))
        return blocks

    def _groups(self, network: Network) -> Terms:
        members: dict[str, list[int]] = {}
        for arc in np.flatnonzero(network.tag > 0).tolist():
            for name in self._graph.groups_of(self.plain[arc]):
                members.setdefault(name, []).append(arc)
        rows = [arcs for arcs in members.values() if len(arcs) > 1]

        # A closed chain whose first edge may be turned must end where it chose to start.
        if network.undirected and self._graph.question.closed and len(self._ends.starts) == 2:
            openings = np.flatnonzero((network.tail == SOURCE) & (network.head != SINK)).tolist()
            closings = np.flatnonzero((network.tail != SOURCE) & (network.head == SINK)).tolist()
            rows += map(list, zip(openings, reversed(closings), strict=False))

        row = np.repeat(np.arange(len(rows)), [len(arcs) for arcs in rows])
        arcs = np.array([arc for arcs in rows for arc in arcs], dtype=np.int64)
        return Terms(row.astype(np.int64), arcs, np.ones_like(arcs))

    def _side(self, network: Network) -> SideConstraints:
        """Return the side constraints, less what the edges on the end arcs take of them."""
        graph, ends = self._graph, self._ends
        side = graph.side.on(self.plain)
        pinned = [arc for arc in (ends.first, ends.last) if arc is not None]
        if not side or not pinned or network.simple:
            return side
        side = replace(side, most=graph.side.slack(np.bincount(pinned, minlength=len(graph.count))))
        if not ends.alone:
            return side
        # The edge that is the whole chain is paid for as the first and as the last, but taken once.
        row, _, amount = graph.side.amounts.on(np.array(pinned[:1]))
        (alone,) = np.flatnonzero((network.tail == SOURCE) & (network.head == SINK))
        refund = Terms(row, np.full_like(row, alone), -amount)
        amounts = Terms(*map(np.append, side.amounts, refund))
        return replace(side, amounts=amounts)


def _visits(network: Network) -> _Block:
    """Return the arcs that count the visits to each node of an undirected network."""
    nodes = np.arange(FIRST_KEY, network.size)
    if network.simple:
        return _Block(nodes, nodes, tag=VISITS)
    row, arc, _ = network.balance()
    degree = sum_by(row, network.upper[arc], network.size)
    return _Block(nodes, nodes, tag=VISITS, upper=degree[nodes] // 2)
