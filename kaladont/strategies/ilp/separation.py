"""Finding the connectivity cuts that a solution, whole or fractional, violates."""

from collections.abc import Iterator

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import breadth_first_order, maximum_flow

from kaladont.arrays import Floats, Ints
from kaladont.flow.network import SINK, SOURCE, Network

_UNIT = 10_000  # scipy's maximum flow takes integers
_SLACK = _UNIT // 50  # a cut violated by less is not worth a round


def violated_sets(network: Network, upper: Ints, x: Floats) -> Iterator[Ints]:
    """Yield sets of nodes that x enters less than it visits one of them.

    A node is visited to the extent of the fullest arc out of it. If less than that can flow to it
    from the source, the nodes on its side of a minimum cut are such a set.
    """
    size = network.size
    used = (x * _UNIT >= 1) & (network.head != SINK)
    tail, head = network.tail[used], network.head[used]
    visited = np.zeros(size)
    np.maximum.at(visited, tail, _UNIT * x[used] / upper[used])
    room = np.rint(_UNIT * np.minimum(x[used], 1)).astype(np.int32)
    ends = tail.astype(np.int32), head.astype(np.int32)
    capacity = csr_array((room, ends), shape=(size, size))

    visited[_reached(capacity >= _UNIT, SOURCE)] = 0
    for node in np.argsort(-visited, kind="stable").tolist():
        if visited[node] > _SLACK:
            most = maximum_flow(capacity, SOURCE, node)
            if most.flow_value < visited[node] - _SLACK:
                nodes = np.sort(_reached((capacity - most.flow > 0).T, node))
                visited[nodes] = 0
                yield nodes


def _reached(arcs: csr_array, start: int) -> Ints:
    return np.asarray(breadth_first_order(arcs, start, return_predecessors=False), dtype=np.int64)
