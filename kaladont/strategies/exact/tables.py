"""Dynamic programming along an elimination order, which settles simple chains in narrow graphs.

Its cost is exponential only in the *width*: the most neighbours that a node has left when its turn
comes. The checker's `Tables` does the filling. This module chooses the order and the cutoff.
"""

import heapq
import math
from collections import defaultdict
from collections.abc import Generator, Iterator
from random import Random
from typing import Any, NamedTuple

import numpy as np

from kaladont.arrays import Ints
from kaladont.budget import Budget
from kaladont.flow.network import SINK, SOURCE, Network
from kaladont.graph.euler import euler_trail
from kaladont.proof.checker import Link, Tables
from kaladont.strategies.exact.tree import TableBound, Tree

_WIDEST = 22  # an order that is any wider is given up
_SMALL = 40  # states for each edge, at which tables need no pruning
_NARROW = 1500  # states for each edge, at which they need no prices from a linear program
_FREE_ENDS = 9  # by how much a path with free ends has more states
_FEWEST_EDGES = 2000  # a smaller graph is allowed the states of one so large
_ORDER_WORK = 8  # of finding one order, for each edge
_STATES_PER_TRY, _MOST_TRIES = 200, 16  # another order is tried for so many states an edge
_MARGIN = 2  # to the checker's limits, since it may join the same tables in another sequence


class _Order(NamedTuple):
    nodes: list[int]
    states: int  # a guess at the entries of all its tables, if none is dropped


def fill_tables(tree: Tree) -> Iterator[int | None]:
    """Lower a tree's bound until a chain meets it. Yield the work done, or None while waiting.

    The nearer the cutoff is to the bound, the more entries the root's prices drop. So unless the
    tables are small anyway, the cutoff comes down from the bound in growing steps.
    """
    network, incumbent = tree.subproblem, tree.incumbent
    edges = int(np.count_nonzero(~network.is_end & ~network.is_visit))
    dual = tree.root.dual
    order = yield from _good_order(tree, incumbent.value, _NARROW * edges)
    if order:
        is_small = order.states <= _SMALL * max(edges, _FEWEST_EDGES)
        yield from _descend(tree, tree.bound() - incumbent.value if is_small else 1, order)
    while True:
        while tree.root.dual is dual:
            yield None
        dual = tree.root.dual
        yield from _descend(tree, 1)


def _descend(tree: Tree, step: int, order: _Order | None = None) -> Iterator[int]:
    """Fill tables at ever lower cutoffs, for as long as that lowers the bound."""
    while True:
        before, cutoff = tree.table, max(tree.incumbent.value, tree.bound() - step)
        if chosen := order or (yield from _good_order(tree, cutoff, math.inf)):
            yield from _fill(tree, cutoff, chosen.nodes)
        yield 0
        if tree.table is before:
            return
        step = max(step, (tree.root.bound - cutoff) // 2, tree.subproblem.typical_weight // 4)


def _fill(tree: Tree, cutoff: int, order: list[int]) -> Iterator[int]:
    """Find the best chain above a cutoff, unless the tables grow too large or the prices stale."""
    network, dual, root_bound = tree.subproblem, tree.root.dual, tree.root.bound
    priced = dual.priced(network, tree.cuts)
    columns = network.tail, network.head, network.weight, network.tag
    arcs = zip(*(column.tolist() for column in columns), strict=True)
    rows = zip(arcs, *(c.tolist() for c in (*tree.limits, priced.price)), strict=True)
    slack = priced.total(tree.limits) - priced.scale * (cutoff + 1)
    kind = {"ring": network.ring, "undirected": network.undirected}
    tables = Tables([row for row in rows if row[2]], slack, cutoff, **kind)
    yield len(network.tail)

    reported = 0
    for _ in tables.fill(order):
        if not tables.fit(_MARGIN):
            return
        if tables.work > reported + 1000:
            yield tables.work - reported
            reported = tables.work
            if tree.root.bound < root_bound:
                return
    if tables.heaviest:
        weight, _, links = tables.heaviest
        tree.incumbent.offer(_as_flow(network, _unpacked(links)))
        cutoff = max(cutoff, weight)
    if cutoff < tree.bound() or not tree.is_open:
        tree.table = TableBound(cutoff, dual, order)


def _keys(network: Network) -> Ints:
    """Return, for each node, the one that stands for it and its twin."""
    key = np.arange(network.size)
    passage = (network.tail > network.head) & (network.head > SINK)
    key[network.tail[passage]] = network.head[passage]
    return key


def _good_order(tree: Tree, cutoff: int, most_states: float) -> Generator[int, None, _Order | None]:
    """Return an order for the edges that a chain above the cutoff may take, if one is narrow.

    Ties are broken at random, and the dearer the tables look, the more orders are tried.
    """
    network = tree.subproblem
    is_open = tree.root.dual.priced(network, tree.cuts).narrow(tree.limits, cutoff).upper > 0
    key = _keys(network)
    tail, head = key[network.tail], key[network.head]
    is_edge = is_open & ~network.is_end & (tail != head)
    if np.count_nonzero(is_edge) > _WIDEST * network.size:  # no narrow graph has so many
        return None
    edges = list(zip(tail[is_edge].tolist(), head[is_edge].tolist(), strict=True))
    has_free_ends = not network.ring and np.count_nonzero(is_open & network.is_end) > 2
    factor = _FREE_ENDS if has_free_ends else 1

    best = None
    for tries in range(1, _MOST_TRIES + 1):
        order = _least_fill(edges, Random(tries), tree.incumbent.budget)
        yield _ORDER_WORK * len(edges)
        if order and (best is None or factor * order.states < best.states):
            best = _Order(order.nodes, factor * order.states)
        if best is None or best.states > _MOST_TRIES * most_states:
            return None
        if best.states <= _STATES_PER_TRY * tries * max(len(edges), _FEWEST_EDGES):
            break
    return best if best and best.states <= most_states else None


def _least_fill(edges: list[tuple[int, int]], rng: Random, budget: Budget) -> _Order | None:
    """Eliminate, each time, a node that adds the fewest edges for each of its neighbours.

    To eliminate a node is to remove it, and join its neighbours to each other.
    """
    neighbours: dict[int, set[int]] = defaultdict(set)
    for one, other in edges:
        neighbours[one].add(other)
        neighbours[other].add(one)

    def rank(node: int) -> tuple[float, float, int]:
        near = neighbours[node]
        if len(near) > _WIDEST:
            return math.inf, 0, node
        lacking = sum([len(near - neighbours[other]) - 1 for other in near])
        return lacking / max(1, len(near)), rng.random(), node

    ranks = {node: rank(node) for node in neighbours}
    heap, nodes, states = sorted(ranks.values()), [], 0
    while ranks:
        *_, node = entry = heapq.heappop(heap)
        if ranks.get(node) is not entry:
            continue
        del ranks[node]
        near = neighbours.pop(node)
        if len(near) > _WIDEST or budget.expired:
            return None
        nodes.append(node)
        states += 3 ** len(near)
        for other in near:
            neighbours[other] |= near
            neighbours[other] -= {node, other}
        for other in near:
            ranks[other] = rank(other)
            heapq.heappush(heap, ranks[other])
    return _Order(nodes, states)


def _unpacked(pairs: Any) -> list[Link]:
    """Return the links among nested pairs, but not the one from SINK back to SOURCE."""
    links, waiting = [], [pairs]
    while waiting:
        part = waiting.pop()
        if not isinstance(part, Link):
            waiting += part
        elif part.tail != SINK:
            links.append(part)
    return links


def _as_flow(network: Network, links: list[Link]) -> Ints:
    """Walk along the links, and take the arc of each that points the way of the walk."""
    key = _keys(network)
    tail, head = key[network.tail], key[network.head]
    is_visit = network.is_visit | (tail != network.tail)
    names = zip(tail.tolist(), head.tolist(), network.weight.tolist(), strict=True)
    arc_of = {name: arc for arc, name in enumerate(names) if not is_visit[arc]}

    flow, visited = np.zeros_like(tail), np.zeros(network.size, dtype=bool)
    ends = np.array([link[:2] for link in links]).T
    here = links[0].tail if network.ring else SOURCE
    for at in euler_trail(*ends, np.ones_like(ends[0]), here, undirected=True).tolist():
        one, other, weight = links[at][:3]
        there = one + other - here
        flow[arc_of.get((here, there, weight), arc_of.get((there, here, weight)))] += 1
        here, visited[there] = there, True
    flow[is_visit] = visited[head[is_visit]]
    flow[np.flatnonzero(network.is_mark & visited[head] & (network.upper > 0))[:1]] = 1
    return flow
