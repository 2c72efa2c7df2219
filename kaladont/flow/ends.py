"""Where a question lets a chain start and end."""

import numpy as np

from kaladont.arrays import Ints
from kaladont.graph.multigraph import Graph, allowed_copies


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
