"""Hierholzer's algorithm on counts."""

import numpy as np

from kaladont.arrays import Ints, stable_order


def euler_trail(
    tail: Ints, head: Ints, times: Ints, start: int, *, undirected: bool = False
) -> Ints:
    """Return the arcs, in order, of a trail from `start` that takes arc a `times[a]` times.

    Every node must be balanced, except that `start` may be left once more than it is entered and
    one other node entered once more than it is left. If `undirected`, arcs may be walked either
    way, and every degree must be even but for those two. Subtours, the arcs that the trail cannot
    reach, are left out.

    >>> tail, head = np.array([0, 0, 1, 3]), np.array([2, 1, 0, 3])
    >>> euler_trail(tail, head, np.array([1, 2, 2, 1]), start=0).tolist()
    [1, 2, 1, 2, 0]
    >>> euler_trail(tail, head, np.array([1, 1, 0, 0]), start=2, undirected=True).tolist()
    [0, 1]
    """
    steps = np.repeat(np.arange(len(times)), times)
    tail, head = tail[steps], head[steps]
    size = 1 + max(start, int(tail.max(initial=0)), int(head.max(initial=0)))
    if undirected:
        tail, head = _oriented(size, tail, head, start)
    order = stable_order(tail)
    bounds = np.searchsorted(tail[order], np.arange(size + 1)).tolist()
    unused, exhausted = bounds[:-1], bounds[1:]
    leads_to = [*head[order].tolist(), start]  # step -1 is the arrival at the start

    path, trail = [-1], []
    while path:
        node = leads_to[path[-1]]
        while (step := unused[node]) < exhausted[node]:
            unused[node] = step + 1
            path.append(step)
            node = leads_to[step]
        trail.append(path.pop())
    return steps[order[np.array(trail[-2::-1], dtype=np.int64)]]


def _oriented(size: int, tail: Ints, head: Ints, start: int) -> tuple[Ints, Ints]:
    """Point edges the way that walks take them, from `start` and then from each node in turn.

    Each walk goes on until it is stuck, so all but the first are closed, and keep the balance.
    """
    ends = np.stack([tail, head], axis=1).ravel()  # ends 2e and 2e + 1 belong to edge e
    order = stable_order(ends)
    bounds = np.searchsorted(ends[order], np.arange(size + 1)).tolist()
    unused, exhausted = bounds[:-1], bounds[1:]
    end_at, node_of = order.tolist(), ends.tolist()

    left_by = [-1] * len(tail)  # the end from which each edge is walked
    for node in [start, *range(size)]:
        while (at := unused[node]) < exhausted[node]:
            unused[node] = at + 1
            end = end_at[at]
            if left_by[end // 2] < 0:
                left_by[end // 2] = end
                node = node_of[end ^ 1]
    chosen = np.array(left_by, dtype=np.int64)
    return ends[chosen], ends[chosen ^ 1]
