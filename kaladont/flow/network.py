"""Every question as one problem: the most gainful trail from a source to a sink.

docs/proof.md defines this network. The checker builds it again, on its own, from the words.
"""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from kaladont.arrays import Ints, Mask, distinct, ranges, sum_by
from kaladont.graph.euler import euler_trail
from kaladont.graph.multigraph import Graph

SOURCE, SINK = 0, 1
FIRST_KEY = 2  # key k of the graph is node FIRST_KEY + k

_Arcs = tuple[Ints | Mask | int, ...]  # tail, head, gain, lower and upper, to be broadcast


@dataclass(frozen=True, eq=False)
class Network:
    """Arcs that a trail must take between `lower` and `upper` times, earning `gain` each time.

    A chain is a unit flow from SOURCE to SINK whose arcs can all be reached from SOURCE. One worth
    nothing has no words, and is no chain. All loop words on a key are one arc, taken at most once,
    since a chain that visits a key may as well play them all.

    In a `ring`, a closed chain that may start anywhere, the words must balance by themselves: the
    arc out of SOURCE only marks a key to be reached from, and the arc into SINK is a formality.
    """

    size: int
    tail: Ints
    head: Ints
    gain: Ints
    lower: Ints
    upper: Ints
    ring: bool

    @cached_property
    def is_loop(self) -> Mask:
        return np.equal(self.tail, self.head)

    def balance_ends(self) -> tuple[Ints, Ints]:
        """Return the nodes in whose balance each arc counts as leaving and as entering."""
        if not self.ring:
            return self.tail, self.head
        starts = self.tail == SOURCE
        tail = np.where((self.head == SINK) & ~starts, SINK, self.tail)
        return tail, np.where(starts, SINK, self.head)


class ChainNetwork:
    """The network of a graph's question, and the way back from its flows to the graph's arcs."""

    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        question = graph.question
        keys = np.arange(len(graph.keys))

        # A word leaves `before[prefix]` and enters `after[suffix]`. These are one node, except on
        # keys with one-way links, which must be crossed exactly once between two words.
        linked = distinct(graph.links.ravel())
        before, after = keys + FIRST_KEY, keys + FIRST_KEY
        after[linked] = FIRST_KEY + len(keys) + np.arange(len(linked))
        size = FIRST_KEY + len(keys) + len(linked)
        links = np.concatenate([graph.links, np.stack([linked, linked], axis=1)])

        # The first and last words move onto the arcs at the source and the sink.
        self._first = None if question.first is None else graph.arc(question.first)
        self._last = None if question.last is None else graph.arc(question.last)
        self._count = count = graph.count.copy()
        for word, times in Counter(filter(None, (question.first, question.last))).items():
            count[graph.arc(word)] -= min(times, graph.words.copies[graph.words.position(word)])
        lower = np.zeros_like(count)
        for word in set(question.require) - {question.first, question.last}:
            lower[graph.arc(word)] += 1

        tail, head = before[graph.prefix], after[graph.suffix]
        self._words = words = np.flatnonzero((tail != head) & (count > 0))
        self._loops = loops = np.flatnonzero((tail == head) & (count > 0))
        loop_gain = sum_by(tail[loops], (graph.worth * count)[loops], size)
        loop_needed = sum_by(tail[loops], lower[loops], size) > 0
        looped = np.flatnonzero(loop_gain)

        blocks: list[_Arcs] = [
            (tail[words], head[words], graph.worth[words], lower[words], count[words]),
            (looped, looped, loop_gain[looped], loop_needed[looped], 1),
            (after[links[:, 0]], before[links[:, 1]], 0, 0, len(graph.words)),
            *self._end_arcs(before, after),
        ]
        columns = zip(*(np.broadcast_arrays(*block) for block in blocks), strict=True)
        tail, head, gain, lower, upper = (np.concatenate(c, dtype=np.int64) for c in columns)
        pinned = (question.start, question.end, question.first, question.last)
        ring = question.closed and all(end is None for end in pinned)
        self.network = Network(size, tail, head, gain, lower, upper, ring)

    def trail(self, flow: Ints) -> Ints:
        """Return the graph's arcs, in playing order, for a flow that is a chain."""
        network = self.network
        tail, head = network.balance_ends()
        times = np.where(tail == head, 0, flow)
        times[network.is_loop] = flow[network.is_loop]
        start = network.head[(network.tail == SOURCE) & (flow > 0)][0] if network.ring else SOURCE
        steps = euler_trail(tail, head, times, int(start))

        # Each network arc plays a run of `plays`: one word, all of a key's loops, or nothing.
        loops = np.repeat(self._loops, self._count[self._loops])
        plays = np.concatenate([self._words, loops])
        looped = network.tail[network.is_loop] - FIRST_KEY
        run = np.zeros_like(flow)
        run[: len(self._words)] = 1
        run[network.is_loop] = np.bincount(self._graph.prefix[loops])[looped]
        middle = plays[ranges((np.cumsum(run) - run)[steps], run[steps])]

        first = [] if self._first is None else [self._first]
        last = [] if self._last is None or len(steps) == 1 else [self._last]
        return np.concatenate([first, middle, last]).astype(np.int64)

    def _end_arcs(self, before: Ints, after: Ints) -> list[_Arcs]:
        """Return the arcs out of the source and into the sink that the question allows."""
        graph, question, first, last = self._graph, self._graph.question, self._first, self._last
        if question.named_words() & set(question.exclude):
            return []

        keys = np.arange(len(graph.keys))
        starts = keys if first is None else graph.prefix[[first]]
        ends = keys if last is None else graph.suffix[[last]]
        if question.start is not None:
            starts = starts[starts == graph.node(question.start)]
        if question.end is not None:
            ends = ends[ends == graph.node(question.end)]
        if question.closed:
            suffix, prefix = np.concatenate([graph.links, np.stack([keys, keys], axis=1)]).T
            meet = np.isin(suffix, ends) & np.isin(prefix, starts)
            starts, ends = np.unique(prefix[meet]), np.unique(suffix[meet])
        if not len(starts) or not len(ends):
            return []

        arcs: list[_Arcs] = []
        if first is not None and question.first is not None and question.first == question.last:
            arcs.append((SOURCE, SINK, graph.worth[[first]], 0, 1))  # the word by itself
            if graph.words.copies[graph.words.position(question.first)] < 2:
                return arcs
        if first is None:
            arcs.append((SOURCE, before[starts], 0, 0, 1))
        else:
            arcs.append((SOURCE, after[graph.suffix[[first]]], graph.worth[[first]], 0, 1))
        if last is None:
            arcs.append((after[ends], SINK, 0, 0, 1))
        else:
            arcs.append((before[graph.prefix[[last]]], SINK, graph.worth[[last]], 0, 1))
        return arcs
