"""A min-cost flow as a simplex basis, so that the linear program starts at its optimum.

A basis of a network is a spanning forest. The flow's is made of arcs of price 0, and must hold
every arc that is strictly between its limits.
"""

import highspy
import numpy as np
from scipy.sparse import coo_array, csgraph

from kaladont.arrays import Ints, sum_by
from kaladont.flow.min_cost import min_cost_flow
from kaladont.flow.network import Network

_LOWER, _BASIC, _UPPER = range(3)  # as HiGHS numbers them
_RANDOM_COSTS = 1 << 16  # enough different ones that a tie between two cycles is unlikely


def flow_basis(network: Network, flow: Ints, price: Ints) -> highspy.HighsBasis:
    """Return a spanning forest of arcs priced at zero, with every other arc at a limit."""
    flow, size = _vertex(network, flow), network.size
    between = (network.lower < flow) & (flow < network.upper)
    tight = np.flatnonzero((price == 0) & ~network.is_loop & (network.lower < network.upper))
    tight = tight[np.argsort(~between[tight], kind="stable")]  # arcs off their limits go first
    ends = np.sort([network.tail[tight], network.head[tight]], axis=0)
    rank = np.unique(ends[0] * size + ends[1], return_index=True)[1]
    graph = coo_array((rank + 1.0, ends[:, rank].astype(np.int32)), shape=(size, size))
    forest = csgraph.minimum_spanning_tree(graph)

    arcs = np.where(flow > network.lower, _UPPER, _LOWER)
    arcs[tight[forest.data.astype(np.int64) - 1]] = _BASIC
    nodes = np.full(size, _LOWER)
    tree = csgraph.connected_components(forest, directed=False)[1]
    nodes[np.unique(tree, return_index=True)[1]] = _BASIC  # a root for each tree

    status = np.array([highspy.HighsBasisStatus(code) for code in range(3)], dtype=object)
    basis = highspy.HighsBasis()
    basis.col_status, basis.row_status = status[arcs].tolist(), status[nodes].tolist()
    return basis


def _vertex(network: Network, flow: Ints) -> Ints:
    """Return an equally good flow in which the arcs that are off their limits form no cycle.

    Those arcs are all priced at zero, so they may be rearranged at will, and under random costs
    the best arrangement is almost surely a vertex.
    """
    loose = np.flatnonzero((network.lower < flow) & (flow < network.upper))
    tail, head, lower = network.tail[loose], network.head[loose], network.lower[loose]
    above = flow[loose] - lower
    supply = sum_by(tail, above, network.size) - sum_by(head, above, network.size)
    cost = np.random.RandomState(0).randint(1, _RANDOM_COSTS, len(loose))
    moved = min_cost_flow(tail, head, network.upper[loose] - lower, cost, supply)
    assert moved is not None
    flow = flow.copy()
    flow[loose] = lower + moved
    return flow
