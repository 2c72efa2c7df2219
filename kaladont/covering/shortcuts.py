"""A network on the terminals alone, in which shortest paths stand for the optional arcs.

A route goes from one needed arc to the next by a shortest path, so the cheapest one is kept. The
linear program is much tighter, since a path is taken whole or not at all.
"""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from kaladont.arrays import Floats, Ints
from kaladont.covering.network import Network

_MOST_DISTANCES, _MOST_PATHS = 10_000_000, 20_000
_EXACT = 1 << 53  # below this, floats add whole numbers exactly


def with_shortcuts(whole: Network) -> tuple[Network, Callable[[Ints, int], Ints]] | None:
    """Return the smaller network, and a function that follows its trails in the whole one.

    Return None if nothing is optional, or there are too many terminals or paths.
    """
    nodes, size = np.flatnonzero(whole.terminals), whole.size
    if whole.needed.all() or len(nodes) * size > _MOST_DISTANCES or whole.cost.sum() >= _EXACT:
        return None
    tail, head, arc = (column[whole.cheapest_moves()] for column in whole.moves)
    distance, before = _dijkstra(tail, head, whole.cost[arc], nodes, size)
    distance = distance[:, nodes]

    # A path through a terminal is two paths. So here a terminal is left only from a copy of it.
    copy = np.where(whole.terminals[tail], size + tail, tail)
    free = whole.needed[arc] == 0
    direct, _ = _dijkstra(copy[free], head[free], whole.cost[arc[free]], size + nodes, 2 * size)
    is_path = (direct[:, nodes] == distance) & np.isfinite(distance) & (nodes != nodes[:, None])
    first, second = np.nonzero(np.triu(is_path) if whole.undirected else is_path)
    if len(first) > _MOST_PATHS:
        return None
    kept, cost = np.flatnonzero(whole.needed), distance[first, second].astype(np.int64)
    small = whole.only(kept).with_arcs(nodes[first], nodes[second], cost)
    small = replace(small, two_way=np.r_[whole.two_way[kept], np.full(len(cost), whole.undirected)])
    arc_between = dict(
        zip(zip(tail.tolist(), head.tolist(), strict=True), arc.tolist(), strict=True)
    )

    def followed(trail: Ints, here: int) -> Ints:
        arcs = []
        for step in trail.tolist():
            there = node = int(small.tail[step] + small.head[step] - here)
            path = [kept[step]] if step < len(kept) else []
            while step >= len(kept) and node != here:
                node, onward = int(before[np.searchsorted(nodes, here), node]), node
                path.append(arc_between[node, onward])
            arcs += reversed(path)
            here = there
        return np.array(arcs, dtype=np.int64)

    return small, followed


def _dijkstra(tail: Ints, head: Ints, cost: Ints, roots: Ints, size: int) -> tuple[Floats, Ints]:
    """Return the distance from each root to each node, and the node before that on the way."""
    from scipy.sparse import csgraph, csr_array

    ends = tail.astype(np.int32), head.astype(np.int32)
    matrix = csr_array((cost.astype(float), ends), shape=(size, size))
    distance, before = csgraph.dijkstra(matrix, indices=roots, return_predecessors=True)
    return distance, before
