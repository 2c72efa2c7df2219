"""Cut nodes of an undirected graph, and the parts that lie behind them."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy.sparse import csgraph, csr_array

from kaladont.arrays import Ints
from kaladont.graph.reach import weak_components


class Pocket(NamedTuple):
    """Nodes that have no edge to the rest of the graph except at one `gate`."""

    gate: int
    nodes: Ints


def pockets(size: int, a: Ints, b: Ints) -> Iterator[Pocket]:
    """Yield the parts that one node cuts off, if they are less than half of their component.

    This is Hopcroft and Tarjan's method: a depth-first subtree is cut off by its parent if no edge
    leads from it to an earlier node. The search starts at each component's busiest node, and a
    part that holds that node is missed.

    >>> a, b = np.array([0, 1, 2, 2, 3]), np.array([1, 2, 0, 3, 4])
    >>> sorted((gate, nodes.tolist()) for gate, nodes in pockets(5, a, b))
    [(2, [0, 1]), (2, [3, 4]), (3, [4])]
    """
    label = weak_components(size, a, b)
    degree = np.bincount(np.append(a, b), minlength=size)
    busiest = np.lexsort((-degree, label))
    roots = busiest[np.flatnonzero(np.diff(label[busiest], prepend=-1))]
    roots = roots[degree[roots] > 0]
    # One more node joins the components, so that one search reaches them all.
    a, b = np.append(a, np.full_like(roots, size)), np.append(b, roots)
    graph = csr_array((np.ones(len(a)), (a, b)), shape=(size + 1, size + 1))
    order, parent = csgraph.depth_first_order(graph, size, directed=False)

    place = np.zeros(size + 1, dtype=np.int64)
    place[order] = np.arange(len(order))
    earliest = place.copy()
    np.minimum.at(earliest, np.append(a, b), place[np.append(b, a)])
    low, above = earliest[order].tolist(), place[parent[order].clip(0)].tolist()
    below = [1] * len(order)  # these three are by place in the search
    for at in range(len(order) - 1, 0, -1):
        low[above[at]] = min(low[above[at]], low[at])
        below[above[at]] += below[at]

    component_size = np.bincount(label)
    for at in np.flatnonzero(np.array(low) >= above).tolist():
        gate = int(order[above[at]])
        if at and gate != size and 2 * below[at] < component_size[label[gate]]:
            yield Pocket(gate, order[at : at + below[at]].astype(np.int64))
