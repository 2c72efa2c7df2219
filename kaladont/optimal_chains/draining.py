"""How seldom a flow within some limits can take one arc."""

import numpy as np
from ortools.graph.python.max_flow import SimpleMaxFlow

from kaladont.arrays import Ints
from kaladont.flow.network import Network


def drained(network: Network, flow: Ints, arc: int) -> Ints:
    """Return a flow with the same supplies that takes an arc as few times as the limits allow.

    Whatever leaves the arc must go from its tail to its head another way, so this is a maximum
    flow in the residual graph. An extra node feeds the tail with what the arc can give up.
    """
    lower, upper = network.lower, network.upper
    free = np.flatnonzero(lower < upper)
    free = free[free != arc]
    tail, head = network.tail[free], network.balance_head[free]
    solver, feeder = SimpleMaxFlow(), network.size
    more = solver.add_arcs_with_capacity(tail, head, upper[free] - flow[free])
    less = solver.add_arcs_with_capacity(head, tail, flow[free] - lower[free])
    solver.add_arc_with_capacity(feeder, network.tail[arc], flow[arc] - lower[arc])
    if solver.solve(feeder, network.balance_head[arc]) != solver.OPTIMAL:
        raise RuntimeError("OR-Tools could not solve a maximum flow.")
    flow = flow.copy()
    flow[free] += solver.flows(more) - solver.flows(less)
    flow[arc] -= solver.optimal_flow()
    return flow
