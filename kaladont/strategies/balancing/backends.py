"""Min-cost flow by either library, on one network whose supplies change from pair to pair."""

from collections.abc import Callable
from functools import partial

import numpy as np

from kaladont.arrays import Ints
from kaladont.flow.min_cost import min_cost_flow

Flow = Callable[[Ints], Ints | None]  # from supplies to the cheapest flow, if there is one


def _ortools(tail: Ints, head: Ints, capacity: Ints, cost: Ints) -> Flow:
    return partial(min_cost_flow, tail, head, capacity, cost)


def _networkx(tail: Ints, head: Ints, capacity: Ints, cost: Ints) -> Flow:
    import networkx as nx

    arcs = list(zip(tail.tolist(), head.tolist(), range(len(tail)), strict=True))
    network = nx.MultiDiGraph()  # edges of different weights may join the same two nodes
    for arc, most, weight in zip(arcs, capacity.tolist(), cost.tolist(), strict=True):
        network.add_edge(*arc, capacity=most, weight=weight)

    def solve(supply: Ints) -> Ints | None:
        network.add_nodes_from((node, {"demand": -s}) for node, s in enumerate(supply.tolist()))
        try:
            _, flow = nx.network_simplex(network)
        except nx.NetworkXUnfeasible:
            return None
        return np.array([flow[u][v][arc] for u, v, arc in arcs], dtype=np.int64)

    return solve


BACKENDS = {"ortools": _ortools, "networkx": _networkx}
