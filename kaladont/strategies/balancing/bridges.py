"""The arcs that hold a strong component together."""

import networkx as nx
import numpy as np

from kaladont.arrays import Ints, Mask
from kaladont.flow.components import strong_components

_ROOT = -1


def strong_bridges(tail: Ints, head: Ints) -> Mask:
    """Mark the arcs whose removal splits a strong component.

    Bridges of the undirected graph would not do: the start and the end fix the net flow across
    one, so no surcharge can change what is removed there.

    An arc is a strong bridge when every path to its head from a root of its component takes it,
    in the graph or in its reverse. With a node set in the middle of each arc, that node is then
    the head's immediate dominator.

    >>> strong_bridges(np.array([0, 1, 2, 0, 2]), np.array([1, 2, 0, 2, 3])).tolist()
    [True, True, True, False, False]
    """
    size = 1 + int(max(tail.max(initial=0), head.max(initial=0)))
    label = strong_components(size, tail, head)
    roots = np.unique(label, return_index=True)[1]
    arcs = np.flatnonzero(label[tail] == label[head])
    middles = (size + arcs).tolist()

    bridges = np.zeros(len(tail), dtype=bool)
    for leaves, enters in ((tail, head), (head, tail)):
        paths = nx.DiGraph([(_ROOT, root) for root in roots.tolist()])
        paths.add_edges_from(zip(leaves[arcs].tolist(), middles, strict=True))
        paths.add_edges_from(zip(middles, enters[arcs].tolist(), strict=True))
        dominators = nx.immediate_dominators(paths, _ROOT).values()
        bridges[[node - size for node in dominators if node >= size]] = True
    return bridges
