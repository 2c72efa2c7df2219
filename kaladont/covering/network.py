"""A covering problem as arrays, and its shortest paths."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from kaladont.arrays import Ints, Mask
from kaladont.flow.paths import FAR, Distances


@dataclass(frozen=True, eq=False)
class Network:
    """Arc a leads from `tail[a]` to `head[a]`, and a route must take it at least `needed[a]` times.

    Any arc may be taken more often, at `cost[a]` each time. Without a `start` the route may begin
    anywhere, and unless it is `closed` it may end anywhere.
    """

    size: int
    tail: Ints
    head: Ints
    cost: Ints
    needed: Ints
    undirected: bool = False
    start: int | None = None
    closed: bool = True

    def price(self, times: Ints) -> int:
        """Return the cost of taking each arc so often, in Python's integers."""
        taken = np.flatnonzero(times)
        return sum(map(int.__mul__, self.cost[taken].tolist(), times[taken].tolist()))

    def touched_by(self, times: Ints) -> Mask:
        """Mark the nodes at which some arc that is taken begins or ends."""
        touched = np.zeros(self.size, dtype=bool)
        touched[self.tail[times > 0]] = touched[self.head[times > 0]] = True
        return touched

    def only(self, arcs: Ints) -> "Network":
        """Return the network with some of its arcs."""
        columns = {name: getattr(self, name)[arcs] for name in ("tail", "head", "cost", "needed")}
        return replace(self, **columns)

    def with_resets(self, cost: int) -> "Network":
        """Add an optional arc from every other node to the start."""
        others = np.flatnonzero(np.arange(self.size) != self.start)
        return replace(
            self,
            tail=np.concatenate([self.tail, others]),
            head=np.concatenate([self.head, np.full_like(others, self.start)]),
            cost=np.concatenate([self.cost, np.full_like(others, cost)]),
            needed=np.concatenate([self.needed, np.zeros_like(others)]),
        )

    def reversed(self) -> "Network":
        return replace(self, tail=self.head, head=self.tail)

    @cached_property
    def moves(self) -> tuple[Ints, Ints, Ints]:
        """The tail, head and arc of each way to take an arc: an undirected one has two."""
        arcs = np.arange(len(self.tail))
        if not self.undirected:
            return self.tail, self.head, arcs
        return np.r_[self.tail, self.head], np.r_[self.head, self.tail], np.r_[arcs, arcs]


class ShortestPaths:
    """The shortest path to each node from the nearest of some roots, in exact integers.

    >>> arcs = np.array([[0, 0, 1], [2, 1, 2], [5, 1, 1], [0, 0, 0]])
    >>> paths = ShortestPaths(Network(3, *arcs), 0)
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

    def roots(self) -> Ints:
        """Return the root at which each node's path begins."""
        root = self._tree[0]
        while ((higher := root[root]) != root).any():
            root = higher
        return root
