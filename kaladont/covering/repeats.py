"""The cheapest arcs to repeat, so that an Euler trail exists wherever they are connected.

The network given here has two more nodes at its end, with optional arcs from the first to wherever
the route may begin, and to the second from wherever it may end. The repeats hold one of each,
or in an undirected network an odd number.
"""

from typing import NamedTuple

import numpy as np

from kaladont.arrays import Ints, sum_by
from kaladont.covering.network import Network
from kaladont.flow.min_cost import min_cost_flow, residual_distances

CHECKED = "proof checked"


class Repeats(NamedTuple):
    times: Ints  # for each arc, beyond what is needed
    bound: int  # no repeats that balance the network cost less
    basis: str  # what that bound rests on


def directed_repeats(network: Network) -> Repeats:
    """Send a min-cost flow from the nodes that needed arcs enter too often to those they leave.

    The bound comes from potentials p with p[head] - p[tail] <= cost on every arc. Each unit of any
    such flow then costs at least the rise of p along its path, so all cost at least -p · supply.
    """
    size, tail, head, cost = network.size, network.tail, network.head, network.cost
    supply = sum_by(head, network.needed, size) - sum_by(tail, network.needed, size)
    supply[-2:] = 1, -1
    capacity = np.full_like(cost, supply.clip(0).sum() + 1)  # more than any arc carries
    flow = min_cost_flow(tail, head, capacity, cost, supply)
    if flow is None:
        raise RuntimeError("A network that has a route has no flow.")
    potential = residual_distances(size, tail, head, capacity, cost, flow).relax(0 * supply)
    if (potential[head] - potential[tail] > cost).any():
        raise RuntimeError("The potentials of a min-cost flow prove nothing.")
    return Repeats(flow, -sum(map(int.__mul__, potential.tolist(), supply.tolist())), CHECKED)
