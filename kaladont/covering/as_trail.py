"""The postman's hard cases as a question for `exact`: the heaviest trail, with negative weights.

Each pass that a route may make is an edge that weighs minus its cost, and the needed passes are
required. In a mixed network a two-way arc has no one edge to require. Its needed pass is a group of
two opposite edges instead, with a prize that exceeds the cost of going there and back.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from kaladont.arrays import Ints, Mask, ranges, sum_by
from kaladont.budget import Budget
from kaladont.covering.network import Network, exact_dot
from kaladont.covering.repeats import CHECKED, Plan
from kaladont.graph.euler import euler_trail
from kaladont.graph.multigraph import Graph, Walk, build_graph
from kaladont.graph.question import Question
from kaladont.graph.weights import MAX_TOTAL, Weights
from kaladont.inputs.edge_list import EdgeList
from kaladont.inputs.table import text_table
from kaladont.proof.verification import check_bound
from kaladont.strategies.exact import Exact


class _Passes(NamedTuple):
    """Edges of the trail's graph."""

    tail: Ints
    head: Ints
    move: Ints  # of the network that each makes, or -1
    weight: Ints
    copies: Ints
    taken: Ints  # by the plan that is known
    is_required: Mask
    group: Ints  # or -1


def solve_as_trail(network: Network, plan: Plan, budget: Budget) -> Plan:
    """Improve on a plan and on its bound, for as long as the budget lasts."""
    if budget.expired:
        return plan
    passes = _passes(network, plan.times)
    if exact_dot(abs(passes.weight), passes.copies) > MAX_TOTAL:
        return plan
    graph, passes = _graph(network, passes)
    known = sum_by(graph.arc_of_edge, passes.taken, len(graph.count))
    offset = network.price(plan.times) + int(graph.weight @ known)  # a route's cost plus its weight

    def report(weight: int, most: int | None) -> None:
        budget.report(offset - weight, max(plan.bound, 0 if most is None else offset - most))

    start, search = graph.node(str(network.start_of(plan.times))), budget.silent(progress=report)
    trail = euler_trail(graph.prefix, graph.suffix, known, start, undirected=network.undirected)
    search.warm_start = Walk(trail, start)

    outcome = Exact(local_search=False)(graph, search)  # the plan has had its own local search
    assert outcome.bound is not None
    check_bound(graph, outcome.proof or (), outcome.bound)
    if offset - outcome.bound >= plan.bound:
        plan = plan._replace(bound=offset - outcome.bound, basis=CHECKED)
    found = np.bincount(outcome.trail, minlength=len(known))
    if graph.weight @ found <= graph.weight @ known:
        return plan
    return plan._replace(times=_moves_made(network, graph, passes, found)[: len(plan.times)])


def _passes(network: Network, known: Ints) -> _Passes:
    """List the needed passes, the repeats, and a free loop that ties each piece to the trail."""
    tail, head, arc = (column[: len(known)] for column in network.moves)
    cost, needed = network.cost[arc], network.needed[arc]
    is_forward, is_loop = np.arange(len(arc)) == arc, tail == head

    # Each needed pass, once for each way to make it. The known plan makes the first ones forwards.
    ways = np.where(is_forward | ~is_loop, needed, 0)
    move, nth = np.repeat(np.arange(len(arc)), ways), ranges(0 * ways, ways)
    has_twin = network.two_way[arc[move]] & ~is_loop[move] & network.mixed
    taken = ~has_twin | ((nth < known[arc[move]]) == is_forward[move])
    weight = np.where(has_twin, cost[move] + 1, -cost[move])
    group = np.where(has_twin, (np.cumsum(network.needed) - network.needed)[arc[move]] + nth, -1)
    first = tail[move], head[move], move, weight, 1, taken, ~has_twin, group

    # The plan's own repeats stay possible, so that it can serve as the warm start.
    repeated = (known - np.bincount(move[taken], minlength=len(arc))).clip(0)
    copies = np.maximum(_most_repeats(network, known) * ~is_loop, repeated)
    move = np.flatnonzero(copies)
    repeats = tail[move], head[move], move, -cost[move], copies[move], repeated[move], False, -1

    nodes = np.unique(network.pieces(network.needed)[network.tail[network.needed > 0]])
    nodes = nodes if network.mixed else nodes[:0]
    loops = nodes, nodes, -1, 0, 1, 1, True, -1
    blocks = (np.broadcast_arrays(*block) for block in (first, repeats, loops))
    return _Passes(*map(np.concatenate, zip(*blocks, strict=True)))


def _most_repeats(network: Network, known: Ints) -> Ints:
    """Limit how often each move is made beyond need, such that some cheapest route is left.

    Undirected, two of three passes can be dropped. Two passes of an optional edge between terminals
    serve only to join two parts, which a path of the minimum spanning tree does as cheaply (Ghiani
    and Laporte, 2000). Directed, a route goes from each needed pass to the next by a path, and has
    no more to spend on a move than the known route spends on all its repeats.
    """
    if network.undirected:
        between_terminals = network.terminals[network.tail] & network.terminals[network.head]
        may_double = ~between_terminals | (network.connectors(network.cost) > 0)
        return np.where(may_double & (network.needed == 0), 2, 1)
    paths, cost = int(network.needed.sum()) + 1, network.cost[network.moves.arc]
    to_spend = network.price(known) - network.price(network.needed)
    return np.array([min(paths, to_spend // price) if price else paths for price in cost.tolist()])


def _graph(network: Network, passes: _Passes) -> tuple[Graph, _Passes]:
    """Return the trail's graph, and the passes in the order of its edges."""
    groups = ["" if group < 0 else str(group) for group in passes.group.tolist()]
    numbers = passes.tail.tolist(), passes.head.tolist(), range(len(groups))
    rows = list(zip(*(map(str, column) for column in numbers), groups, strict=True))
    table = text_table("the route's passes", "", rows, ["pass", "street"])
    edges = EdgeList.of(table, group="street" if any(groups) else None)
    passes = _Passes._make(column[edges.rows] for column in passes)
    edges = replace(edges, copies=passes.copies, weights=Weights("weight", passes.weight))
    start, end = (None if node is None else str(node) for node in (network.start, network.end))
    required = edges.labels(passes.is_required)
    question = Question(start=start, end=end, require=required, undirected=network.undirected)
    return build_graph(edges, question), passes


def _moves_made(network: Network, graph: Graph, passes: _Passes, found: Ints) -> Ints:
    """Return the moves of a trail that takes each of the graph's arcs so often.

    A two-way arc whose prize it left is added there and back. That joins it to the trail, which
    visits every piece, and costs less than the prize.
    """
    times = passes.is_required.astype(np.int64)
    times[graph.members[graph.first_member]] += found - sum_by(graph.arc_of_edge, times, len(found))
    in_group = passes.group >= 0
    times[in_group & ~np.isin(passes.group, passes.group[times > 0])] = 1
    is_move = passes.move >= 0
    return sum_by(passes.move[is_move], times[is_move], len(network.moves.arc))
