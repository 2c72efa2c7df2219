"""The arcs that hold a strong component together."""

from itertools import chain

import numpy as np

from kaladont.arrays import Ints, Mask
from kaladont.budget import Budget
from kaladont.graph.reach import strong_components

_ROOT = -1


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
