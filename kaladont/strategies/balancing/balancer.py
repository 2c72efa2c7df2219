"""Removing the least weight, so that a chain can run between two given keys."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from kaladont.arrays import Ints, Mask, sum_by
from kaladont.flow.chains import ChainNetwork
from kaladont.flow.min_cost import min_cost_flow
from kaladont.flow.network import FIRST_KEY, SINK, SOURCE
from kaladont.flow.subtours import Pieces
from kaladont.graph.multigraph import Graph
from kaladont.graph.reach import reachable, weak_components

Flow = Callable[[Ints], Ints | None]  # from supplies to the cheapest flow, if there is one


def _ortools(tail: Ints, head: Ints, capacity: Ints, cost: Ints) -> Flow:
    return partial(min_cost_flow, tail, head, capacity, cost)


def _networkx(tail: Ints, head: Ints, capacity: Ints, cost: Ints) -> Flow:
    import networkx as nx

    arcs = list(zip(tail.tolist(), head.tolist(), range(len(tail)), strict=True))
    network = nx.MultiDiGraph()  # edges of different weights may join the same two nodes
    for arc, most, weight in zip(arcs, capacity.tolist(), cost.tolist(), strict=True):
        network.add_edge(*arc, capacity=most, weight=weight)

    def solve(supply: Ints) -> Ints | None:
        network.add_nodes_from((node, {"demand": -s}) for node, s in enumerate(supply.tolist()))
        try:
            _, flow = nx.network_simplex(network)
        except nx.NetworkXUnfeasible:
            return None
        return np.array([flow[u][v][arc] for u, v, arc in arcs], dtype=np.int64)

    return solve


BACKENDS = {"ortools": _ortools, "networkx": _networkx}


class Balanced(NamedTuple):
    flow: Ints  # on the arcs of the chain network
    cost: int  # of the removal
    words: int  # left after it
    length: int  # those of them that the trail reaches
    value: int  # and their weight


class Balancer:
    """The component with the most weight, ready to be balanced for any start and end.

    Removing r[a] words from each arc a leaves a trail's degrees when r is a flow in which each key
    supplies its imbalance, less 1 at the start and plus 1 at the end. Loops never need removing.
    """

    def __init__(self, graph: Graph, backend: str) -> None:
        self.graph, self._backend = graph, BACKENDS[backend]
        self.chains = ChainNetwork(graph)
        self._net = net = self.chains.network
        self._starts = np.flatnonzero(net.tail == SOURCE)  # one arc a key, in the keys' order
        self._ends = np.flatnonzero(net.head == SINK)
        self._words = _words_per_use(graph, self.chains)

        inner = ~net.is_end
        label = weak_components(net.size, net.tail[inner], net.head[inner])
        words = sum_by(label[net.tail], self._words * net.upper, net.size)
        weight = sum_by(label[net.tail], net.weight * net.upper, net.size)
        heaviest = np.where(weight == weight.max(), words, -1).argmax()
        inside = label == heaviest
        self.outside = int(words.sum() - words[heaviest])
        self.keys = np.flatnonzero(inside[net.head[self._starts]])

        self._loops = net.is_loop & inside[net.tail]
        self._arcs = arcs = np.flatnonzero(inner & ~net.is_loop & inside[net.tail])
        self.tail, self.head = net.tail[arcs], net.head[arcs]
        self.single = (self._words * net.upper)[arcs] == 1  # the arcs that are one word

    def reaches(self, start: int) -> Mask:
        """Mark the keys at which a chain from `start` can end."""
        net = self._net
        reached = reachable(net.size, self.tail, self.head, [net.head[self._starts[start]]])
        return reached[net.tail[self._ends]]

    def priced(self, surcharge: Ints | int = 0) -> Callable[[int, int], Balanced | None]:
        """Return a function of start and end, that removes words at weight plus `surcharge`."""
        net, arcs = self._net, self._arcs
        capacity, cost = net.upper[arcs], net.weight[arcs] + surcharge
        imbalance = sum_by(self.tail, capacity, net.size) - sum_by(self.head, capacity, net.size)
        cheapest = self._backend(self.tail, self.head, capacity, cost)

        def balance(start: int, end: int) -> Balanced | None:
            first, last = self._starts[start], self._ends[end]
            supply = imbalance.copy()
            supply[net.head[first]] -= 1
            supply[net.tail[last]] += 1
            # A circuit needs no removal, not even of the cycles that cost nothing.
            removed = cheapest(supply) if supply.any() else np.zeros_like(capacity)
            if removed is None:
                return None
            flow = self._loops.astype(np.int64)
            flow[arcs] = capacity - removed
            flow[[first, last]] = 1
            pieces = Pieces(net, flow)
            words, length = int(self._words @ flow), int(self._words @ pieces.trail())
            return Balanced(flow, int(cost @ removed), words, length, pieces.value)

        return balance


def _words_per_use(graph: Graph, chains: ChainNetwork) -> Ints:
    """Return how many words each arc of the network stands for: one, a key's loops, or none."""
    network = chains.network
    loops = np.where(graph.prefix == graph.suffix, graph.count, 0)
    loops_at = sum_by(graph.prefix + FIRST_KEY, loops, network.size)
    words = np.where(network.is_loop, loops_at[network.tail], 0)
    words[: len(chains.plain)] = 1
    return words
