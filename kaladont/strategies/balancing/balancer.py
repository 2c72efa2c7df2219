"""Removing the least weight, so that a chain can run between two given keys."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain
from typing import NamedTuple

import numpy as np

from kaladont.arrays import Ints, Mask, sum_by
from kaladont.budget import Budget
from kaladont.flow.chains import ChainNetwork
from kaladont.flow.min_cost import min_cost_flow
from kaladont.flow.network import FIRST_KEY, SINK, SOURCE
from kaladont.flow.relaxation import in_time
from kaladont.flow.subtours import Pieces
from kaladont.graph.multigraph import Graph
from kaladont.graph.reach import reachable, strong_components, weak_components

_ROOT = -1  # a node that leads into every strong component


def _network_simplex(
    tail: Ints, head: Ints, capacity: Ints, cost: Ints, supply: Ints
) -> Ints | None:
    """Do as `min_cost_flow` does, by networkx."""
    import networkx as nx

    arcs = list(zip(tail.tolist(), head.tolist(), range(len(tail)), strict=True))
    network = nx.MultiDiGraph()  # edges of different weights may join the same two nodes
    for arc, most, weight in zip(arcs, capacity.tolist(), cost.tolist(), strict=True):
        network.add_edge(*arc, capacity=most, weight=weight)
    network.add_nodes_from((node, {"demand": -s}) for node, s in enumerate(supply.tolist()))
    try:
        _, flow = nx.network_simplex(network)
    except nx.NetworkXUnfeasible:
        return None
    return np.array([flow[u][v][arc] for u, v, arc in arcs], dtype=np.int64)


BACKENDS = {"ortools": min_cost_flow, "networkx": _network_simplex}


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

    def pairs(self, candidates: int) -> Iterator[tuple[int, int, bool]]:
        """Yield each start and end, and whether a path joins them, which makes a flow feasible."""
        keys, imbalance = self.keys, self.graph.imbalance
        sources, sinks = keys[imbalance[keys] > 0], keys[imbalance[keys] < 0]
        if not len(sources):  # balanced already: a circuit may start at any key with a word
            busiest = int(keys[self.graph.out_degree[keys].argmax()])
            yield busiest, busiest, True
            return

        sources = sources[np.argsort(-imbalance[sources], kind="stable")]
        sinks = sinks[np.argsort(imbalance[sinks], kind="stable")]
        top_sinks, feasible = sinks[:candidates], False
        for source in sources[:candidates]:
            joined = self._reaches(source)[top_sinks]
            feasible |= bool(joined.any())
            for sink, path in zip(top_sinks, joined, strict=True):
                yield source, sink, path
        if not feasible:  # but a walk from a source can only get stuck at a sink
            yield sources[0], sinks[self._reaches(sources[0])[sinks]][0], True

    def _reaches(self, start: int) -> Mask:
        """Mark the keys at which a chain from `start` can end."""
        net = self._net
        reached = reachable(net.size, self.tail, self.head, [net.head[self._starts[start]]])
        return reached[net.tail[self._ends]]

    def priced(
        self, surcharge: Ints | int = 0, budget: Budget | None = None
    ) -> Callable[[int, int], Balanced | None]:
        """Return a function of start and end, that removes words at weight plus `surcharge`.

        A path must join the two keys. The function gives None if the budget ends a large flow.
        """
        net, arcs = self._net, self._arcs
        capacity, cost = net.upper[arcs], net.weight[arcs] + surcharge
        imbalance = sum_by(self.tail, capacity, net.size) - sum_by(self.head, capacity, net.size)

        def balance(start: int, end: int) -> Balanced | None:
            first, last = self._starts[start], self._ends[end]
            supply = imbalance.copy()
            supply[net.head[first]] -= 1
            supply[net.tail[last]] += 1
            removed: Ints | None = np.zeros_like(capacity)
            if supply.any():  # a circuit needs no removal, not even of the cycles that cost nothing
                find = partial(self._backend, self.tail, self.head, capacity, cost, supply)
                removed = in_time(find, net, budget) if budget else find()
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


def strong_bridges(tail: Ints, head: Ints, budget: Budget) -> Mask | None:
    """Mark the arcs whose removal splits a strong component, or return None if time runs out.

    Bridges of the undirected graph would not do: the start and the end fix the net flow across
    one, so no surcharge can change what is removed there.

    An arc is a strong bridge when every path to its head from a root of its component takes it,
    in the graph or in its reverse. With a node set in the middle of each arc, that node is then
    the head's immediate dominator.

    >>> strong_bridges(np.array([0, 1, 2, 0, 2]), np.array([1, 2, 0, 2, 3]), Budget()).tolist()
    [True, True, True, False, False]
    """
    import networkx as nx

    size = 1 + int(max(tail.max(initial=0), head.max(initial=0)))
    label = strong_components(size, tail, head)
    roots = np.unique(label, return_index=True)[1]
    arcs = np.flatnonzero(label[tail] == label[head])
    middles = (size + arcs).tolist()

    bridges = np.zeros(len(tail), dtype=bool)
    for leaves, enters in ((tail, head), (head, tail)):
        steps = chain(
            ((_ROOT, root) for root in roots.tolist()),
            zip(leaves[arcs].tolist(), middles, strict=True),
            zip(middles, enters[arcs].tolist(), strict=True),
        )
        # Leave half the time for the dominators, which take about as long and cannot be stopped.
        building, paths = budget.silent(budget.remaining / 2), nx.DiGraph()
        for step in steps:
            if building.expired:
                return None
            paths.add_edge(*step)
        dominators = nx.immediate_dominators(paths, _ROOT).values()
        bridges[[node - size for node in dominators if node >= size]] = True
    return bridges
