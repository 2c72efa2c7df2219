"""What can be reached from where, in a graph given as arrays of tails and heads.

The first two need only numpy, because importing scipy would double the time of an easy solve.
"""

from collections.abc import Iterable

import numpy as np

from kaladont.arrays import Ints, Mask, stable_order


def reachable(size: int, tail: Ints, head: Ints, starts: Iterable[int]) -> Mask:
    """Mark the starts, and every node to which arcs lead from one.

    >>> reachable(4, np.array([0, 1, 3]), np.array([1, 2, 1]), [1]).tolist()
    [False, True, True, False]
    """
    order = stable_order(tail)
    first, heads = np.searchsorted(tail[order], np.arange(size + 1)).tolist(), head[order].tolist()
    seen, waiting = [False] * size, list(starts)
    while waiting:
        node = waiting.pop()
        if not seen[node]:
            seen[node] = True
            waiting += heads[first[node] : first[node + 1]]
    return np.array(seen, dtype=bool)


def weak_components(size: int, tail: Ints, head: Ints) -> Ints:
    """Label each node with the lowest node that it is joined to, ignoring direction.

    >>> weak_components(5, np.array([3, 4]), np.array([1, 3])).tolist()
    [0, 1, 2, 1, 1]
    """
    label = np.arange(size)
    while (apart := label[tail] != label[head]).any():
        tail, head = label[tail[apart]], label[head[apart]]
        np.minimum.at(label, np.maximum(tail, head), np.minimum(tail, head))
        while ((higher := label[label]) != label).any():
            label = higher
    return label


def strong_components(size: int, tail: Ints, head: Ints) -> Ints:
    """Give two nodes the same label when each can be reached from the other."""
    from scipy.sparse import coo_array, csgraph

    arcs = coo_array((np.ones(len(tail)), (tail, head)), shape=(size, size))
    return np.asarray(csgraph.connected_components(arcs, connection="strong")[1], dtype=np.int64)
