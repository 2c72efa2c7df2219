"""The cheapest arcs to repeat, so that an Euler trail exists wherever they are connected.

Every route holds such repeats, so their cost is a bound. In a directed network they are a min-cost
flow, and in an undirected one a minimum T-join (Edmonds and Johnson, 1973).
"""

from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from kaladont.arrays import Ints, Mask
from kaladont.budget import Budget
from kaladont.covering.network import Network, ShortestPaths, exact_dot
from kaladont.flow.min_cost import min_cost_flow, residual_distances
from kaladont.flow.paths import FAR
from kaladont.processes import call_in_child

CHECKED, MATCHED = "proof checked", "on PyMatching's word"

# PyMatching takes whole weights below 2^24 as they are. Distances are held far within 32 bits.
_HEAVIEST, _FARTHEST = (1 << 24) - 2, 1 << 28
_FEW_ODD = 1_500  # nodes, which PyMatching matches in a second or two whatever the graph


class Plan(NamedTuple):
    """How often a route makes each move, and a cost below which there is no plan."""

    times: Ints
    bound: int
    basis: str = CHECKED  # what the bound rests on


def balanced(network: Network, budget: Budget) -> Plan:
    """Add the cheapest repeats to the needed arcs of a network that is not mixed.

    A new node leads to wherever the route may take its first needed arc, and another follows
    wherever it may leave the last one. The repeats hold an arc at each.
    """
    size, arcs = network.size, len(network.tail)
    first, way_out = _ways_in(network, network.start)
    last, way_home = _ways_in(replace(network, tail=network.head, head=network.tail), network.end)
    # An end that is free may have to follow the other.
    if network.start is None:
        first[last < FAR] = 0
    if network.end is None:
        last[first < FAR] = 0
    begins, ends = np.flatnonzero(first < FAR), np.flatnonzero(last < FAR)
    whole = network.with_arcs(size, begins, first[begins]).with_arcs(ends, size + 1, last[ends])
    repeats = _join(whole, budget) if network.undirected else _flow(whole)

    taken = repeats.times > 0
    begins, ends = whole.head[taken & (whole.tail == size)], whole.tail[taken & (whole.head > size)]
    times = network.needed + repeats.times[:arcs]
    for paths, nodes in (way_out, begins), (way_home, ends):
        if paths:
            for node in nodes.tolist():
                times[paths.arcs_to(node)] += 1
    return Plan(times, network.price(network.needed) + repeats.bound, repeats.basis)


def _ways_in(network: Network, node: int | None) -> tuple[Ints, ShortestPaths | None]:
    """Return what it costs to meet the needed arcs at each node, or FAR, coming from one node.

    A route that may begin anywhere had best begin where the needed arcs are not balanced.
    """
    touched = network.touched_by(network.needed)
    if node is None:
        is_free = network.surplus(network.needed) != 0
        is_free[network.terminals.argmax()] = True  # in case all are
        return np.where(is_free, 0, FAR), None
    if touched[node] or not touched.any():
        return np.where(np.arange(network.size) == node, 0, FAR), None
    paths = ShortestPaths(network, node)
    border = touched & network.touched_by(touched[network.tail] != touched[network.head])
    return np.where(border, paths.distance, FAR), paths


def _flow(network: Network) -> Plan:
    """Send a min-cost flow from the nodes that needed arcs enter too often to those they leave.

    The bound comes from potentials p with p[head] - p[tail] <= cost on every arc. Each unit of any
    such flow then costs at least the rise of p along its path, so all cost at least -p · supply.
    """
    size, tail, head, cost = network.size, network.tail, network.head, network.cost
    supply = -network.surplus(network.needed)
    supply[-2:] = 1, -1
    capacity = np.full_like(cost, supply.clip(0).sum() + 1)  # more than any arc carries
    flow = min_cost_flow(tail, head, capacity, cost, supply)
    if flow is None:
        raise RuntimeError("A network that has a route has no flow.")
    potential = residual_distances(size, tail, head, capacity, cost, flow).relax(0 * supply)
    if (potential[head] - potential[tail] > cost).any():
        raise RuntimeError("The potentials of a min-cost flow prove nothing.")
    return Plan(flow, -exact_dot(potential, supply))


def _join(network: Network, budget: Budget) -> Plan:
    """Find the cheapest edges that give every node an even degree, but for the two new ones."""
    size, tail, head = network.size, network.tail, network.head
    odd = network.surplus(network.needed) == 1
    odd[-2:] = True
    is_new = np.maximum(tail, head) >= size - 2
    inner = network.only(np.flatnonzero(~is_new))
    distance = ShortestPaths(inner, int(network.terminals.argmax())).distance
    diameter = 2 * int(distance[distance < FAR].max())  # or less

    # Keep the cheapest edge between each two nodes, unless any path is cheaper.
    ascending = replace(network, tail=np.minimum(tail, head), head=np.maximum(tail, head))
    useful = replace(ascending, two_way=~network.two_way).cheapest_moves()
    useful = useful[(is_new | (network.cost <= diameter))[useful]]
    part = network.only(useful)

    # A toll keeps the join from passing through a new node for nothing. Where that node's edges
    # have costs, they stand for paths through the start, which the join is welcome to take.
    at_new_node = part.tail == size - 2, part.head == size - 1
    tolled = [edges for edges in at_new_node if edges.sum() > 1 and not part.cost[edges].any()]
    common = max(int(np.gcd.reduce(part.cost)), 1)
    heaviest = max(int(part.cost.max()), diameter + common if tolled else common)
    load = max(heaviest / _HEAVIEST, (diameter + 2 * heaviest) / _FARTHEST)
    unit = common * int(np.ceil(load / common))
    toll = unit * (diameter // unit + 1)
    part = replace(part, cost=part.cost + toll * sum(tolled))

    room = max(int(unit / load / 2), 1)
    join = _matched_join(part, odd, unit, room, budget) or _greedy_join(part, odd)
    times = np.zeros_like(network.cost)
    times[useful] = join.times
    bound = max(join.bound - toll * len(tolled), 0)
    return Plan(times, bound, join.basis if bound else CHECKED)


def _matched_join(network: Network, odd: Mask, unit: int, room: int, budget: Budget) -> Plan | None:
    """Match the odd nodes, with costs in a `unit` that PyMatching could take `room` times finer.

    Equal costs slow it down a thousandfold. So the room is used to break ties, by amounts that add
    up to less than a unit on any forest.
    """
    levels = room // network.size
    scale = room if levels > 1 else 1
    noise = np.random.RandomState(0).randint(max(levels, 1), size=len(network.cost))

    def cheapest(cost: Ints) -> Ints | None:
        match = partial(_pymatching_join, network.tail, network.head, cost * scale + noise, odd)
        return match() if odd.sum() <= _FEW_ODD else call_in_child(match, budget)

    down, up = network.cost // unit, -(-network.cost // unit)
    times = cheapest(down)
    if times is None:
        return None
    bound, cost = unit * int(down @ times), network.price(times)
    if bound < cost:
        # Round against this join: its own edges up, and the others down. No other join gains more
        # on it with the true costs than with these.
        against = np.where(times > 0, up, down)
        if (rival := cheapest(against)) is not None:
            bound = max(bound, cost - unit * int(against @ (times - rival)))
            times = min(times, rival, key=network.price)
    return Plan(times, bound, MATCHED)


def _pymatching_join(tail: Ints, head: Ints, cost: Ints, odd: Mask) -> Ints:
    """Mark the cheapest edges that meet the `odd` nodes, and no others, an odd number of times.

    To PyMatching this is the decoding of a syndrome, which needs no matrix of distances.
    """
    from pymatching import Matching
    from scipy.sparse import csc_matrix

    ends = np.sort([tail, head], axis=0).T.ravel()
    columns = np.ones_like(ends, np.uint8), ends, 2 * np.arange(len(cost) + 1)
    incidence = csc_matrix(columns, shape=(len(odd), len(cost)))
    matching = Matching.from_check_matrix(incidence, weights=cost.astype(float))
    return np.asarray(matching.decode(odd.astype(np.uint8)), dtype=np.int64)


def _greedy_join(network: Network, odd: Mask) -> Plan:
    """Pair the nearest odd nodes first. Each is at least as far from its mate as from the next."""
    times, single, bound = np.zeros_like(network.cost), odd.copy(), None
    while single.any():
        paths = ShortestPaths(network, single)
        links = paths.links()
        if bound is None:
            nearest = np.where(odd, FAR, 0)
            np.minimum.at(nearest, np.r_[links.first, links.second], np.tile(links.length, 2))
            bound = sum(nearest.tolist()) // 2
        for link, first, second, _ in zip(*(column.tolist() for column in links), strict=True):
            if single[first] and single[second]:
                single[first] = single[second] = False
                times[paths.arcs_through(link)] ^= 1
    return Plan(times, bound or 0)
