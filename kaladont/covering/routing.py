"""The cheapest route through a network that has one.

Repeats that balance the needed arcs give a lower bound, since every route holds such repeats. If
the needed arcs are connected, the Euler trail through both is a route that meets the bound. If not,
the problem is the rural postman's, which is NP-hard: the pieces are then joined by shortest paths.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from kaladont.arrays import Ints, sum_by
from kaladont.covering.network import Network, ShortestPaths
from kaladont.covering.reach import Reach
from kaladont.covering.repeats import directed_repeats
from kaladont.covering.t_join import undirected_repeats
from kaladont.flow.paths import FAR
from kaladont.graph.reach import weak_components


class Plan(NamedTuple):
    """How often a route takes each arc, and where it begins."""

    times: Ints
    start: int
    bound: int  # on the cost of any route
    basis: str


def plan_route(network: Network, reach: Reach) -> Plan:
    """Return a plan whose arcs form one Euler trail."""
    relaxed = _balanced(network)
    if len(np.unique(_pieces(network, relaxed.times)[network.touched_by(relaxed.times)])) == 1:
        return relaxed
    usable = np.flatnonzero(reach.usable)
    plans = []
    # Joining the pieces before they are balanced is sometimes cheaper, and sometimes after.
    for taken in (network.needed, relaxed.times):
        needed = np.where(reach.usable, taken, 0)
        needed[reach.bridges] = 1
        part = replace(network, needed=needed).only(usable)
        plan = _balanced(replace(part, needed=np.maximum(part.needed, _connectors(part))))
        times = np.zeros_like(needed)
        times[usable] = plan.times
        plans.append(relaxed._replace(times=times, start=plan.start))
    return min(plans, key=lambda plan: network.price(plan.times))


def _balanced(network: Network) -> Plan:
    """Add the cheapest repeats, and the paths from the start and back, if it lies off the arcs."""
    touched = network.touched_by(network.needed)
    start = network.start
    if start is None and network.closed:
        start = int(touched.argmax())
    ways_out = ways_home = None
    if start is not None and not touched[start]:
        ways_out = ShortestPaths(network, start)
        ways_home = ShortestPaths(network.reversed(), start) if network.closed else None

    # What it costs to take the first needed arc at each node, and to leave the last one there.
    if ways_out is None:
        only_start = np.where(np.arange(network.size) == start, 0, FAR)
        first = _free_ends(network) if start is None else only_start
        last = only_start if network.closed else np.minimum(_free_ends(network), only_start)
    else:
        # A path from outside first meets the needed arcs at their border.
        crosses = touched[network.tail] != touched[network.head]
        border = touched & network.touched_by(crosses.astype(np.int64))
        first = np.where(border, ways_out.distance, FAR)
        if ways_home is None:
            last = np.where(border, 0, _free_ends(network))
        else:
            last = np.where(border, ways_home.distance, FAR)
    extended = _with_ends(network, first, last)
    repeats = (undirected_repeats if network.undirected else directed_repeats)(extended)

    arcs, taken = len(network.tail), repeats.times > 0
    begins = extended.head[taken & (extended.tail == network.size)].tolist()
    ends = extended.tail[taken & (extended.head == network.size + 1)].tolist()
    times = network.needed + repeats.times[:arcs]
    for paths, nodes in (ways_out, begins), (ways_home, ends):
        if paths is not None:
            for node in nodes:
                times[paths.arcs_to(node)] += 1
    bound = network.price(network.needed) + repeats.bound
    return Plan(times, begins[0] if start is None else start, bound, repeats.basis)


def _free_ends(network: Network) -> Ints:
    """Return 0 where a route had best begin or end, and FAR elsewhere.

    Those are the nodes at which the needed arcs are not balanced, and one more in case all are.
    """
    out = sum_by(network.tail, network.needed, network.size)
    into = sum_by(network.head, network.needed, network.size)
    is_end = (out + into) % 2 == 1 if network.undirected else out != into
    is_end[(out + into > 0).argmax()] = True
    return np.where(is_end, 0, FAR)


def _with_ends(network: Network, first: Ints, last: Ints) -> Network:
    begins, ends = np.flatnonzero(first < FAR), np.flatnonzero(last < FAR)
    return replace(
        network,
        size=network.size + 2,
        tail=np.concatenate([network.tail, np.full_like(begins, network.size), ends]),
        head=np.concatenate([network.head, begins, np.full_like(ends, network.size + 1)]),
        cost=np.concatenate([network.cost, first[begins], last[ends]]),
        needed=np.concatenate([network.needed, 0 * begins, 0 * ends]),
    )


def _pieces(network: Network, times: Ints) -> Ints:
    return weak_components(network.size, network.tail[times > 0], network.head[times > 0])


def _connectors(network: Network) -> Ints:
    """Mark the arcs of a spanning tree of shortest paths between the pieces of the needed arcs.

    Each node belongs to its nearest piece, and an arc between two such regions stands for a path
    (Mehlhorn's construction). Direction is ignored, since balancing will add the way back.
    """
    from networkx.utils import UnionFind

    paths = ShortestPaths(replace(network, undirected=True), network.touched_by(network.needed))
    region = _pieces(network, network.needed)[paths.roots()]
    tail, head = network.tail, network.head
    crossing = np.flatnonzero((region[tail] != region[head]) & (paths.distance[tail] < FAR))
    length = (paths.distance[tail] + network.cost + paths.distance[head])[crossing]
    joined, marked = UnionFind(), np.zeros_like(network.needed)
    for arc in crossing[np.argsort(length, kind="stable")].tolist():
        if joined[region[tail[arc]]] != joined[region[head[arc]]]:
            joined.union(region[tail[arc]], region[head[arc]])
            marked[[arc, *paths.arcs_to(tail[arc]), *paths.arcs_to(head[arc])]] = 1
    return marked
