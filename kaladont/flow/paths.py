"""Shortest distances in numpy alone, because scipy is slow to import."""

import numpy as np

from kaladont.arrays import Buckets, Ints, ranges

FAR = 1 << 60  # the distance to a node that cannot be reached
NARROW = 12  # arcs in a wave; on fewer, a plain loop is faster than numpy's calls


class Distances:
    """Bellman-Ford, relaxing all arcs out of the nodes that have just improved at once.

    Costs may be negative, but no cycle's.

    >>> paths = Distances(4, np.array([0, 0, 2]), np.array([1, 2, 1]), np.array([1, 3, -4]))
    >>> paths.from_node(0).tolist() == [0, -1, 3, FAR]
    True
    """

    def __init__(self, size: int, tail: Ints, head: Ints, cost: Ints) -> None:
        leaving = Buckets(tail, size)
        self._first, self._degree = leaving.first, leaving.count
        self._order = order = leaving.order
        self._tail, self._head, self._cost = tail[order], head[order], cost[order]

    def from_node(self, node: int) -> Ints:
        """Return the distance from one node to each, or FAR."""
        return self.relax(np.where(np.arange(len(self._degree)) == node, 0, FAR))

    def relax(self, distance: Ints) -> Ints:
        """Return the greatest labels, at most the given ones, that no arc can lower."""
        distance = distance.copy()
        improved = np.flatnonzero(distance < FAR)
        seen_at = np.zeros_like(distance)
        while len(improved):
            if len(improved) <= NARROW:
                improved = self._trickle(distance, improved)
            degree = self._degree[improved]
            arcs = ranges(self._first[improved], degree)
            offer = np.repeat(distance[improved], degree) + self._cost[arcs]
            head = self._head[arcs]
            better = offer < distance[head]
            head = head[better]
            np.minimum.at(distance, head, offer[better])
            seen_at[head] = places = np.arange(len(head))
            improved = head[seen_at[head] == places]  # each node once
        return distance

    def _trickle(self, distance: Ints, improved: Ints) -> Ints:
        """Relax arcs one by one for as long as the wave stays narrow, and return the next wave."""
        label, first, degree = distance.data, self._first.data, self._degree.data
        head, cost = self._head.data, self._cost.data
        wave = improved.tolist()
        while wave and sum(degree[node] for node in wave) <= NARROW:
            reached = {}
            for node in wave:
                for arc in range(first[node], first[node] + degree[node]):
                    if (offer := label[node] + cost[arc]) < label[head[arc]]:
                        label[head[arc]] = reached[head[arc]] = offer
            wave = list(reached)
        return np.array(wave, dtype=np.int64)

    def path_to(self, node: int, distance: Ints) -> list[int]:
        """Return the arcs of a shortest path to a node that is reached, from a node at distance 0.

        All costs must be positive.

        >>> paths = Distances(3, np.array([1, 0, 0]), np.array([2, 2, 1]), np.array([1, 5, 1]))
        >>> paths.path_to(2, paths.from_node(0))
        [2, 0]
        """
        tight = np.flatnonzero(distance[self._tail] + self._cost == distance[self._head])
        arriving = np.full(len(distance), -1)
        arriving[self._head[tight]] = tight
        arcs = []
        while distance[node] > 0:
            arcs.append(int(self._order[arriving[node]]))
            node = int(self._tail[arriving[node]])
        return arcs[::-1]
