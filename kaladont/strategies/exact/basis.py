"""A min-cost flow as a simplex basis, so that the linear program starts at its optimum."""

import highspy
import numpy as np
from scipy.sparse import coo_array, csgraph

from kaladont.arrays import Ints, sum_by
from kaladont.flow.min_cost import min_cost_flow
from kaladont.strategies.exact.relaxation import Split

_LOWER, _BASIC, _UPPER = range(3)  # as HiGHS numbers them


def flow_basis(split: Split, flow: Ints, price: Ints) -> highspy.HighsBasis:
    """Return a spanning forest of arcs priced at zero, with every other arc at a limit."""
    flow = _vertex(split, flow)
    between = (split.lower < flow) & (flow < split.upper)
    tight = np.flatnonzero((price == 0) & (split.tail != split.head) & (split.lower < split.upper))
    tight = tight[np.argsort(~between[tight], kind="stable")]  # arcs off their limits go first
    ends = np.sort([split.tail[tight], split.head[tight]], axis=0)
    rank = np.unique(ends[0] * split.size + ends[1], return_index=True)[1]
    graph = coo_array((rank + 1.0, ends[:, rank].astype(np.int32)), shape=(split.size,) * 2)
    forest = csgraph.minimum_spanning_tree(graph)

    arcs = np.where(flow > split.lower, _UPPER, _LOWER)
    arcs[tight[forest.data.astype(np.int64) - 1]] = _BASIC
    nodes = np.full(split.size, _LOWER)
    tree = csgraph.connected_components(forest, directed=False)[1]
    nodes[np.unique(tree, return_index=True)[1]] = _BASIC  # a root for each tree

    status = np.array([highspy.HighsBasisStatus(code) for code in range(3)], dtype=object)
    basis = highspy.HighsBasis()
    basis.col_status, basis.row_status = status[arcs].tolist(), status[nodes].tolist()
    return basis


def _vertex(split: Split, flow: Ints) -> Ints:
    """Return an equally good flow in which the arcs that are off their limits form no cycle.

    Those arcs are all priced at zero, so they may be rearranged at will, and under random costs
    the best arrangement is almost surely a vertex.
    """
    loose = np.flatnonzero((split.lower < flow) & (flow < split.upper))
    tail, head, lower = split.tail[loose], split.head[loose], split.lower[loose]
    above = flow[loose] - lower
    supply = sum_by(tail, above, split.size) - sum_by(head, above, split.size)
    cost = np.random.RandomState(0).randint(1, 1 << 16, len(loose))
    moved = min_cost_flow(tail, head, split.upper[loose] - lower, cost, supply)
    assert moved is not None
    flow = flow.copy()
    flow[loose] = lower + moved
    return flow
