"""A covering problem as arrays, and its shortest paths."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from kaladont.arrays import Ints, Mask, run_starts, sum_by
from kaladont.flow.paths import FAR, Distances
from kaladont.graph.euler import euler_trail
from kaladont.graph.reach import strong_components, weak_components


def exact_dot(first: Ints, second: Ints) -> int:
    """Return a dot product in Python's integers, which cannot overflow."""
    return int(first.astype(object) @ second.astype(object))


class Moves(NamedTuple):
    """The ways to take the arcs: each arc forwards, in order, and then the two-way ones back."""

    tail: Ints
    head: Ints
    arc: Ints


@dataclass(frozen=True, eq=False)
class Network:
    """Arc a leads from `tail[a]` to `head[a]`, and a route must take it at least `needed[a]` times.

    Any arc may be taken more often, at `cost[a]` each time, and a `two_way` one in either
    direction. A route's `start` or `end` is free if it is None.

    A route is given as `times`: how often it makes each of the `moves`. In an undirected network,
    where directions can be chosen afterwards, that is how often it takes each arc.
    """

    size: int
    tail: Ints
    head: Ints
    cost: Ints
    needed: Ints
    two_way: Mask
    start: int | None = None
    end: int | None = None

    @cached_property
    def undirected(self) -> bool:
        return bool(self.two_way.all())

    @property
    def mixed(self) -> bool:
        return bool(self.two_way.any()) and not self.undirected

    @cached_property
    def moves(self) -> Moves:
        back = np.flatnonzero(self.two_way)
        arcs = np.r_[np.arange(len(self.tail)), back]
        return Moves(np.r_[self.tail, self.head[back]], np.r_[self.head, self.tail[back]], arcs)

    def cheapest_moves(self) -> Ints:
        """Return the cheapest move from each node to each other that has one."""
        tail, head, arc = self.moves
        pair = tail * self.size + head
        order = np.lexsort([self.cost[arc], pair])
        return np.compress(run_starts(pair[order]) & (tail != head)[order], order)

    def price(self, times: Ints) -> int:
        """Return the cost of making each move so often."""
        taken = np.flatnonzero(times)
        return exact_dot(self.cost[self.moves.arc[taken]], times[taken])

    def trail(self, times: Ints, start: int) -> Ints:
        """Return the arcs in the order of an Euler trail that makes each move so often."""
        tail, head, arc = (column[: len(times)] for column in self.moves)
        return arc[euler_trail(tail, head, times, start, undirected=self.undirected)]

    def surplus(self, times: Ints) -> Ints:
        """Return how much more often each node is left than entered; if undirected, modulo 2."""
        tail, head, _ = (column[: len(times)] for column in self.moves)
        surplus = sum_by(tail, times, self.size) - sum_by(head, times, self.size)
        return surplus % 2 if self.undirected else surplus

    def start_of(self, times: Ints) -> int:
        """Return a node at which a route that makes each move so often can begin."""
        uneven = [node for node in np.flatnonzero(self.surplus(times) > 0) if node != self.end]
        choices = self.start, *uneven, self.end, self.terminals.argmax()
        return next(int(node) for node in choices if node is not None)

    def touched_by(self, times: Ints | Mask) -> Mask:
        """Mark the nodes at which some arc that is taken begins or ends."""
        touched = np.zeros(self.size, dtype=bool)
        touched[self.tail[times > 0]] = touched[self.head[times > 0]] = True
        return touched

    @cached_property
    def terminals(self) -> Mask:
        """The nodes that every route visits: the ends of the needed arcs, and its own."""
        terminals = self.touched_by(self.needed)
        terminals[[node for node in (self.start, self.end) if node is not None]] = True
        return terminals

    @cached_property
    def component(self) -> Ints:
        """Each node's strong component."""
        if self.undirected:
            return weak_components(self.size, self.tail, self.head)
        return strong_components(self.size, self.moves.tail, self.moves.head)

    @cached_property
    def needed_within(self) -> Ints:
        """How many needed passes lie within each strong component."""
        inside = self.component[self.tail] == self.component[self.head]
        return sum_by(self.component[self.tail[inside]], self.needed[inside], self.size)

    def pieces(self, times: Ints) -> Ints:
        """Label the nodes by the components of the arcs that are taken."""
        return weak_components(self.size, self.tail[times > 0], self.head[times > 0])

    def is_connected(self, times: Ints) -> bool:
        """Say whether the arcs that are taken hang together, and hold all terminals."""
        return not np.ptp(self.pieces(times)[self.touched_by(times) | self.terminals])

    def connectors(self, cost: Ints) -> Ints:
        """Mark the arcs of a minimum spanning tree of paths between the pieces of the terminals.

        Direction is ignored, since balancing will add the way back.
        """
        from networkx.utils import UnionFind

        paths = ShortestPaths(replace(self.without_directions(), cost=cost), self.terminals)
        links, piece = paths.links(), self.pieces(self.needed)
        columns = links.arc, piece[links.first], piece[links.second]
        joined, marked = UnionFind(), np.zeros_like(self.needed)
        for link, first, second in zip(*(column.tolist() for column in columns), strict=True):
            if joined[first] != joined[second]:
                joined.union(first, second)
                marked[paths.arcs_through(link)] = 1
        return marked

    def only(self, arcs: Ints) -> "Network":
        """Return the network with some of its arcs."""
        names = "tail", "head", "cost", "needed", "two_way"
        return replace(self, **{name: getattr(self, name)[arcs] for name in names})

    def with_arcs(self, tail: Ints | int, head: Ints | int, cost: Ints | int) -> "Network":
        """Add optional arcs, which are two-way only if all others are. Their nodes may be new."""
        tail, head, cost = np.broadcast_arrays(tail, head, cost)
        return replace(
            self,
            size=int(np.r_[self.size - 1, tail, head].max()) + 1,
            tail=np.r_[self.tail, tail],
            head=np.r_[self.head, head],
            cost=np.r_[self.cost, cost],
            needed=np.r_[self.needed, np.zeros_like(tail)],
            two_way=np.r_[self.two_way, np.full(len(tail), self.undirected)],
        )

    def with_resets(self, home: int, cost: int) -> "Network":
        """Add an optional arc to a node from every other."""
        return self.with_arcs(np.delete(np.arange(self.size), home), home, cost)

    def without_directions(self) -> "Network":
        return replace(self, two_way=np.ones_like(self.two_way))


class ShortestPaths:
    """The shortest path to each node from the nearest of some roots, in exact integers.

    >>> arcs = np.array([[0, 0, 1], [2, 1, 2], [5, 1, 1], [0, 0, 0]])
    >>> paths = ShortestPaths(Network(3, *arcs, np.zeros(3, dtype=bool)), 0)
    >>> paths.distance.tolist(), paths.arcs_to(2)
    ([0, 1, 2], [2, 1])
    """

    def __init__(self, network: Network, roots: int | Mask) -> None:
        self._network = network
        self._at_roots = np.full(network.size, FAR)
        self._at_roots[roots] = 0
        tail, head, arc = network.moves
        self.distance = Distances(network.size, tail, head, network.cost[arc]).relax(self._at_roots)

    @cached_property
    def _tree(self) -> tuple[Ints, Ints]:
        """Each node's parent and the arc from it, or itself and -1 at a root."""
        size, (tail, head, arc) = self._network.size, self._network.moves
        tight = self.distance[tail] + self._network.cost[arc] == self.distance[head]
        tail, head, arc = tail[tight], head[tight], arc[tight]
        # Arcs that cost nothing may form cycles, so a parent must also be one step nearer.
        steps = Distances(size, tail, head, np.ones_like(arc)).relax(self._at_roots)
        nearer = steps[tail] + 1 == steps[head]
        parent, via = np.arange(size), np.full(size, -1)
        children, first = np.unique(head[nearer], return_index=True)
        parent[children], via[children] = tail[nearer][first], arc[nearer][first]
        return parent, via

    def arcs_to(self, node: int) -> list[int]:
        """Return the arcs of the path to a node, last first."""
        (parent, via), arcs = self._tree, []
        while via[node] >= 0:
            arcs.append(int(via[node]))
            node = parent[node]
        return arcs

    def links(self) -> "Links":
        """Return the paths between neighbouring roots of an undirected network, shortest first.

        Each node belongs to its nearest root, and an arc between two such regions stands for a
        path. These paths hold a minimum spanning tree of the roots (Mehlhorn, 1988).
        """
        tail, head, root = self._network.tail, self._network.head, self._tree[0]
        while ((higher := root[root]) != root).any():
            root = higher
        arc = np.flatnonzero((root[tail] != root[head]) & (self.distance[tail] < FAR))
        length = self.distance[tail[arc]] + self._network.cost[arc] + self.distance[head[arc]]
        order = np.argsort(length, kind="stable")
        return Links(arc[order], root[tail[arc[order]]], root[head[arc[order]]], length[order])

    def arcs_through(self, link: int) -> list[int]:
        """Return the arcs of the path that an arc of `links` stands for."""
        tail, head = self._network.tail[link], self._network.head[link]
        return [link, *self.arcs_to(tail), *self.arcs_to(head)]


class Links(NamedTuple):
    """Paths between roots: an arc on each, its two roots, and its length."""

    arc: Ints
    first: Ints
    second: Ints
    length: Ints
