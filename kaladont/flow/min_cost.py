"""Min-cost flow on arrays, by OR-Tools, and the potentials that prove its answer."""

import numpy as np
from ortools.graph.python.min_cost_flow import SimpleMinCostFlow

from kaladont.arrays import Ints
from kaladont.flow.paths import Distances

_LARGEST_PRODUCT = 1 << 56  # of cost and nodes; OR-Tools multiplies the two in 64 bits


def min_cost_flow(tail: Ints, head: Ints, capacity: Ints, cost: Ints, supply: Ints) -> Ints | None:
    """Return the cheapest flow that meets the supplies, or None if none does.

    >>> tail, head, capacity = np.array([0, 0, 1]), np.array([2, 1, 2]), np.array([5, 1, 1])
    >>> min_cost_flow(tail, head, capacity, np.array([3, 1, 1]), np.array([2, 0, -2])).tolist()
    [1, 1, 1]
    """
    solver = SimpleMinCostFlow()
    live = np.flatnonzero(capacity)
    if len(live) and int(abs(cost[live]).max()) * len(supply) > _LARGEST_PRODUCT:
        return _by_halves(tail, head, capacity, cost, supply)
    columns = (column[live] for column in (tail, head, capacity, cost))
    arcs = solver.add_arcs_with_capacity_and_unit_cost(*columns)
    solver.set_nodes_supplies(np.arange(len(supply)), supply)
    status = solver.solve()
    if status == solver.INFEASIBLE:
        return None
    if status == solver.BAD_COST_RANGE:
        return _by_halves(tail, head, capacity, cost, supply)
    if status != solver.OPTIMAL:
        raise RuntimeError(f"OR-Tools could not solve a flow: {status}")
    flow = np.zeros(len(capacity), dtype=np.int64)
    flow[live] = solver.flows(arcs)
    return flow


def _by_halves(tail: Ints, head: Ints, capacity: Ints, cost: Ints, supply: Ints) -> Ints | None:
    """Solve a flow whose costs are too large for OR-Tools: their high digits, then the rest.

    The first flow is within `unit` of optimal on every arc. By a lemma of Tardos, an arc whose
    reduced cost then exceeds `size * unit` has the same flow in every optimum, so reduced costs
    can be clipped there.
    """
    size, largest = len(supply), int(abs(cost[capacity > 0]).max())
    unit = 1 << max(1, (largest // size).bit_length() // 2)
    if 4 * size * unit > largest:
        raise RuntimeError("OR-Tools could not solve a flow: its costs are too large.")
    rough = min_cost_flow(tail, head, capacity, cost // unit, supply)
    if rough is None:
        return None
    distances = residual_distances(size, tail, head, capacity, cost // unit, rough)
    potential = unit * distances.relax(np.zeros(size, dtype=np.int64))
    reduced = (cost + potential[tail] - potential[head]).clip(-2 * size * unit, 2 * size * unit)
    return min_cost_flow(tail, head, capacity, reduced, supply)


def residual_distances(
    size: int, tail: Ints, head: Ints, capacity: Ints, cost: Ints, flow: Ints
) -> Distances:
    """Return the shortest paths along which a cheapest flow could be changed."""
    more, less = flow < capacity, flow > 0
    return Distances(
        size,
        np.concatenate([tail[more], head[less]]),
        np.concatenate([head[more], tail[less]]),
        np.concatenate([cost[more], -cost[less]]),
    )
