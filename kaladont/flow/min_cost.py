"""Min-cost flow on arrays, by OR-Tools, and the residual network of its answer."""

import numpy as np
from ortools.graph.python.min_cost_flow import SimpleMinCostFlow

from kaladont.arrays import Ints
from kaladont.flow.paths import Distances


def min_cost_flow(tail: Ints, head: Ints, room: Ints, cost: Ints, supply: Ints) -> Ints | None:
    """Return the cheapest flow that meets the supplies, or None if none does."""
    solver = SimpleMinCostFlow()
    live = np.flatnonzero(room)
    arcs = solver.add_arcs_with_capacity_and_unit_cost(*(a[live] for a in (tail, head, room, cost)))
    solver.set_nodes_supplies(np.arange(len(supply)), supply)
    status = solver.solve()
    if status == solver.INFEASIBLE:
        return None
    if status != solver.OPTIMAL:
        raise RuntimeError(f"OR-Tools could not solve a flow: {status}")
    flow = np.zeros(len(room), dtype=np.int64)
    flow[live] = solver.flows(arcs)
    return flow


def residual_distances(
    size: int, tail: Ints, head: Ints, room: Ints, cost: Ints, flow: Ints
) -> Distances:
    """Return the shortest paths along which a cheapest flow could be changed."""
    more, less = flow < room, flow > 0
    return Distances(
        size,
        np.concatenate([tail[more], head[less]]),
        np.concatenate([head[more], tail[less]]),
        np.concatenate([cost[more], -cost[less]]),
    )
