"""The cheapest route through a network that has one.

If the needed arcs are connected, and all one-way or all two-way, their cheapest repeats make the
cheapest route. The other cases are NP-hard: needed arcs in several pieces (the rural postman), and
one-way arcs among two-way ones (the mixed postman). They get a good route here, and then `exact`.
"""

from collections.abc import Callable
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from kaladont.arrays import Floats, Ints, sum_by
from kaladont.budget import Budget
from kaladont.covering.as_trail import solve_as_trail
from kaladont.covering.network import Network
from kaladont.covering.reach import reach
from kaladont.covering.repeats import CHECKED, Plan, balanced
from kaladont.flow.min_cost import min_cost_flow

# A rural route that a matching has settled gets a checked proof too, where that is quick.
_FEW_ARCS, _PROOF_SECONDS = 5_000, 10
_PATIENCE = 40  # rounds without a gain, after which the search ends
_WORK = 1_500_000  # the most rounds times arcs
_LEAST = 0.2  # the least share of its cost that an arc off the route has, when a tree is chosen
_LEFT_OUT = 0.15  # the share of a tree that is left out, since the repeats may do its job
_MOST_DISTANCES, _MOST_PATHS = 10_000_000, 20_000  # for shortcuts
_EXACT = 1 << 53  # below this, floats add whole numbers exactly


class Route(NamedTuple):
    trail: Ints  # the arcs in order
    start: int
    bound: int  # on the cost of any route
    basis: str


def cheapest_route(whole: Network, budget: Budget) -> Route:
    """Return the best route that the budget allows."""
    network, followed = whole, None
    plan = None if whole.mixed else balanced(whole, budget)
    wants_proof = whole.undirected and not whole.needed.all() and len(whole.cost) <= _FEW_ARCS
    if plan is None or wants_proof or not whole.is_connected(plan.times):
        network, followed = _with_shortcuts(whole) or (whole, None)
        if network.mixed:
            plan = _mixed_plan(network, budget)
        else:
            plan = _joined_plan(network, budget, None if followed else plan)
    if (cost := network.price(plan.times)) > plan.bound:
        budget.report(cost, plan.bound)
        plan = solve_as_trail(network, plan, budget)
    elif wants_proof and plan.basis != CHECKED:
        plan = solve_as_trail(network, plan, budget.silent(_PROOF_SECONDS))
    start = network.start_of(plan.times)
    trail = network.trail(plan.times, start)
    return Route(followed(trail, start) if followed else trail, start, plan.bound, plan.basis)


def _joined_plan(network: Network, budget: Budget, relaxed: Plan | None = None) -> Plan:
    """Balance the needed arcs. If they stay in pieces, join those by a spanning tree first."""
    relaxed = relaxed or balanced(network, budget)
    if network.is_connected(relaxed.times):
        return relaxed
    usable, needed = reach(network), network.needed.copy()
    needed[usable.bridges] = 1
    arcs = np.flatnonzero(usable.arcs)
    part = replace(network, needed=needed).only(arcs)
    plan = balanced(replace(part, needed=part.needed + part.connectors(part.cost)), budget)
    times = np.zeros_like(needed)
    times[arcs] = _improved(part, plan.times, budget.silent(budget.remaining / 2))
    return relaxed._replace(times=times)


def _improved(network: Network, times: Ints, budget: Budget) -> Ints:
    """Try other spanning trees, near the route so far, and keep the changes that make it cheaper.

    Two routes with the same ends differ by closed walks, and each of those can be taken alone.
    """
    start, surplus = network.start_of(times), network.surplus(times)
    end = next((node for node in np.flatnonzero(surplus).tolist() if node != start), start)
    network, random = replace(network, start=start, end=end), np.random.RandomState(0)
    last_gain, patience = 0, min(_PATIENCE, len(times) // 5)
    for attempt in range(_WORK // len(times)):
        if budget.expired or attempt >= last_gain + patience:
            break
        on_route, anywhere, lot = random.rand(3, len(times))
        discount = np.where(times > 0, on_route, 1) * (_LEAST + (1 - _LEAST) * anywhere)
        tree = network.connectors((network.cost * discount).astype(np.int64))
        other = replace(network, needed=network.needed + tree * (lot > _LEFT_OUT))
        change = balanced(other, budget).times - times
        walk = network.pieces(abs(change))[network.tail]
        added_cost = sum_by(walk, change * network.cost, network.size)
        for label in np.unique(walk[change != 0]).tolist():
            trial = times + np.where(walk == label, change, 0)
            if added_cost[label] <= 0 and network.is_connected(trial):
                times, last_gain = trial, attempt if added_cost[label] else last_gain
    return times


def _mixed_plan(network: Network, budget: Budget) -> Plan:
    """Solve with no directions, which gives the bound; then direct each needed arc, and solve."""
    relaxed = _joined_plan(network.without_directions(), budget)
    backward = np.minimum(_turned(network, relaxed.times), network.needed)
    tail, head, arc = network.moves
    needed = np.r_[network.needed - backward, backward[network.two_way]]
    directed = replace(network.only(arc), tail=tail, head=head, needed=needed, two_way=arc < 0)
    plan = _joined_plan(directed, budget)
    return plan._replace(bound=relaxed.bound, basis=relaxed.basis)


def _turned(network: Network, times: Ints) -> Ints:
    """Return how many passes of each two-way arc to make backwards, where the degrees are even.

    A unit of flow either turns a pass round, for nothing, or adds two passes (Win, 1989). A spare
    node, at a high cost, takes whatever the route's ends leave over.
    """
    size, (tail, head, arc), two_way = network.size, network.moves, network.two_way
    supply = -network.surplus(times) // 2
    nodes, spare, many = np.arange(size), np.full(size, size), np.abs(supply).sum()
    tail = np.r_[network.head[two_way], tail, nodes, spare]
    head = np.r_[network.tail[two_way], head, spare, nodes]
    capacity = np.r_[times[two_way], np.full(len(arc) + 2 * size, many)]
    cost = np.r_[0 * times[two_way], network.cost[arc], np.full(2 * size, network.cost.sum())]
    flow = min_cost_flow(tail, head, capacity, cost, np.r_[supply, -supply.sum()])
    assert flow is not None
    turned = np.zeros_like(times)
    turned[two_way] = flow[: two_way.sum()]
    return turned


def _with_shortcuts(whole: Network) -> tuple[Network, Callable[[Ints, int], Ints]] | None:
    """Return a network on the terminals alone, and a function from its trails to the whole one's.

    A route goes from one needed arc to the next by a shortest path, so those stand for the optional
    arcs. The linear program is much tighter, since a path is taken whole or not at all.

    Return None if nothing is optional, or there are too many terminals or paths.
    """
    nodes, size = np.flatnonzero(whole.terminals), whole.size
    if whole.needed.all() or len(nodes) * size > _MOST_DISTANCES or whole.cost.sum() >= _EXACT:
        return None
    tail, head, arc = (column[whole.cheapest_moves()] for column in whole.moves)
    distance, before = _dijkstra(tail, head, whole.cost[arc], nodes, size)
    distance = distance[:, nodes]

    # A path through a terminal is two paths. So here a terminal is left only from a copy of it.
    copy = np.where(whole.terminals[tail], size + tail, tail)
    free = whole.needed[arc] == 0
    direct, _ = _dijkstra(copy[free], head[free], whole.cost[arc[free]], size + nodes, 2 * size)
    is_path = (direct[:, nodes] == distance) & np.isfinite(distance) & (nodes != nodes[:, None])
    first, second = np.nonzero(np.triu(is_path) if whole.undirected else is_path)
    if len(first) > _MOST_PATHS:
        return None
    kept, cost = np.flatnonzero(whole.needed), distance[first, second].astype(np.int64)
    small = whole.only(kept).with_arcs(nodes[first], nodes[second], cost)
    small = replace(small, two_way=np.r_[whole.two_way[kept], np.full(len(cost), whole.undirected)])
    arc_between = {(u, v): a for u, v, a in np.transpose([tail, head, arc]).tolist()}

    def followed(trail: Ints, here: int) -> Ints:
        arcs = []
        for step in trail.tolist():
            there = int(small.tail[step] + small.head[step] - here)
            if step < len(kept):
                arcs.append(kept[step])
            else:
                path, parent = [there], before[np.searchsorted(nodes, here)]
                while path[-1] != here:
                    path.append(int(parent[path[-1]]))
                arcs += [arc_between[pair] for pair in pairwise(reversed(path))]
            here = there
        return np.array(arcs, dtype=np.int64)

    return small, followed


def _dijkstra(tail: Ints, head: Ints, cost: Ints, roots: Ints, size: int) -> tuple[Floats, Ints]:
    """Return the distance from each root to each node, and the node before that on the way."""
    from scipy.sparse import csgraph, csr_array

    ends = tail.astype(np.int32), head.astype(np.int32)
    matrix = csr_array((cost.astype(float), ends), shape=(size, size))
    distance, before = csgraph.dijkstra(matrix, indices=roots, return_predecessors=True)
    return distance, before
