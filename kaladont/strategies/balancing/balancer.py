"""Removing the fewest words so that a chain can run between two given keys."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from kaladont.arrays import Ints, Mask, sum_by
from kaladont.flow.chains import ChainNetwork
from kaladont.flow.network import SINK, SOURCE
from kaladont.flow.paths import FAR, Distances, weak_components
from kaladont.graph.multigraph import Graph
from kaladont.strategies.balancing.backends import BACKENDS


class Balanced(NamedTuple):
    flow: Ints  # on the arcs of the chain network
    cost: int  # of the removal
    words: int  # left after it
    length: int  # those of them that the trail reaches


class Balancer:
    """The component with the most words, ready to be balanced for any start and end.

    Removing r[a] words from each arc a leaves a trail's degrees when r is a flow in which each key
    supplies its imbalance, less 1 at the start and plus 1 at the end. Loops never need removing.
    """

    def __init__(self, graph: Graph, backend: str) -> None:
        self.graph, self._backend = graph, BACKENDS[backend]
        self.chains = ChainNetwork(graph)
        self._net = net = self.chains.network
        self._starts = np.flatnonzero(net.tail == SOURCE)  # one arc a key, in the keys' order
        self._ends = np.flatnonzero(net.head == SINK)

        inner = (net.tail != SOURCE) & (net.head != SINK)
        label = weak_components(net.size, net.tail[inner], net.head[inner])
        words = sum_by(label[net.tail], net.weight * net.upper, net.size)
        inside = label == words.argmax()
        self.outside = int(words.sum() - words.max())
        self.keys = np.flatnonzero(inside[net.head[self._starts]])

        self._loops = net.is_loop & inside[net.tail]
        self._arcs = arcs = np.flatnonzero(inner & ~net.is_loop & inside[net.tail])
        self.tail, self.head = net.tail[arcs], net.head[arcs]
        self.single = (net.weight * net.upper)[arcs] == 1  # the arcs that are one word

    def reaches(self, start: int) -> Mask:
        """Mark the keys at which a chain from `start` can end."""
        net = self._net
        paths = Distances(net.size, self.tail, self.head, np.ones_like(self.tail))
        return paths.from_node(net.head[self._starts[start]])[net.tail[self._ends]] < FAR

    def priced(self, surcharge: Ints | int = 0) -> Callable[[int, int], Balanced | None]:
        """Return a function of start and end, that removes at `surcharge` more than 1 a word."""
        net, arcs = self._net, self._arcs
        room, cost = net.upper[arcs], net.weight[arcs] + surcharge
        imbalance = sum_by(self.tail, room, net.size) - sum_by(self.head, room, net.size)
        cheapest = self._backend(self.tail, self.head, room, cost)

        def balance(start: int, end: int) -> Balanced | None:
            first, last = self._starts[start], self._ends[end]
            supply = imbalance.copy()
            supply[net.head[first]] -= 1
            supply[net.tail[last]] += 1
            if (removed := cheapest(supply)) is None:
                return None
            flow = self._loops.astype(np.int64)
            flow[arcs] = room - removed
            flow[[first, last]] = 1
            label = weak_components(net.size, net.tail[flow > 0], net.head[flow > 0])
            kept = net.weight * flow
            reached = kept[label[net.tail] == SOURCE]
            return Balanced(flow, int(cost @ removed), int(kept.sum()), int(reached.sum()))

        return balance
