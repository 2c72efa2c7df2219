"""Dynamic programming along an elimination order, which settles simple chains in narrow graphs.

Its cost is exponential only in the *width*: the most neighbours that a node has left when its turn
comes. The checker's `Tables` does the filling. This module chooses the order and the cutoff.
"""

import heapq
import math
from bisect import insort
from collections import defaultdict, deque
from collections.abc import Generator, Iterator
from itertools import compress
from random import Random
from typing import Any, NamedTuple

import numpy as np

from kaladont.arrays import Ints, Mask
from kaladont.budget import Budget
from kaladont.flow.network import SINK, SOURCE, Network
from kaladont.graph.euler import euler_trail
from kaladont.proof.checker import MAX_WORK, Link, Tables
from kaladont.strategies.exact.dual import Dual
from kaladont.strategies.exact.tree import TableBound, Tree

_WIDEST = 22  # an order that is any wider is given up
_FREE_ENDS = 40  # times the work, if a path may end anywhere
_SMALL, _NARROW = 40, 1500  # states an edge, for tables that need no pruning, or no linear program
_FEWEST_EDGES = 2000  # a smaller graph is as cheap as a `_SMALL` one of this size
_STATES_PER_ORDER, _MOST_ORDERS = 200, 16  # another order is drawn for so many states an edge
_ORDER_WORK = 8  # of drawing one, for each edge
_PATIENCE, _GROWTH = 200_000, 1.4  # work after which the next order is tried, so much longer
_TURN = 1000  # work between two looks at the clock
_FEWER = 0.8  # this share of the edges is worth new orders, and this share of the slack a new start
_MARGIN = 2  # to the checker's limits, since it may join the same tables in another sequence


class _Order(NamedTuple):
    states: int  # a guess at the entries of all its tables, if none is dropped
    nodes: list[int]


def fill_tables(tree: Tree) -> Iterator[int | None]:
    """Lower a tree's bound until a chain meets it. Yield the work done, or None while waiting.

    A narrow graph is settled at once. Any other waits for the prices of a linear program, which
    drop more entries, and may close enough arcs to make it narrow.
    """
    network, dual = tree.subproblem, tree.root.dual
    every_edge = _edges(network, network.upper > 0)
    small = _SMALL * max(len(every_edge), _FEWEST_EDGES)
    if orders := (yield from _orders(tree, every_edge, max(small, _NARROW * len(every_edge)))):
        step = tree.bound() - tree.incumbent.value if orders[0].states <= small else 1
        yield from _descend(tree, orders, step, MAX_WORK)

    ordered = math.inf  # edges
    while True:
        while tree.root.dual is dual:
            yield None
        dual = tree.root.dual
        narrowed = dual.priced(network, tree.cuts).narrow(tree.limits, tree.incumbent.value)
        edges = _edges(network, narrowed.upper > 0)
        if len(edges) < _FEWER * ordered:
            edges = edges if len(edges) < _FEWER * len(every_edge) else every_edge
            orders, ordered = (yield from _orders(tree, edges)), len(edges)
        yield from _descend(tree, orders, 1, _PATIENCE)


def _descend(tree: Tree, orders: deque[_Order], step: int, patience: float) -> Iterator[int]:
    """Fill tables at ever lower cutoffs. The nearer one is to the bound, the less it costs.

    Orders that look alike can differ tenfold in work, so one that takes long gives way.
    """
    while orders and patience <= MAX_WORK:
        dual, cutoff = tree.root.dual, max(tree.incumbent.value, tree.bound() - step)
        tables, reported = _tables(tree, cutoff), 0
        yield len(tree.subproblem.tail)
        for _ in tables.fill(orders[0].nodes):
            if tables.work > patience or not tables.fit(_MARGIN):
                orders.rotate(-1)
                patience *= _GROWTH
                break
            if tables.work > reported + _TURN:
                latest = tree.root.dual
                yield tables.work - reported
                reported = tables.work
                if tree.root.dual is not latest and _is_stale(tree, dual, cutoff):
                    break
        else:
            if tables.heaviest:
                weight, _, links = tables.heaviest
                tree.incumbent.offer(_as_flow(tree.subproblem, _unpacked(links)))
                cutoff = max(cutoff, weight)
                assert weight <= tree.incumbent.value, "every cycle in the tables is a chain"
            if cutoff < (tree.table.bound if tree.table else math.inf):
                tree.table = TableBound(cutoff, dual, orders[0].nodes)
            step = max(1, (tree.root.bound - cutoff) // 2, tree.subproblem.typical_weight // 4)
            yield tables.work - reported


def _tables(tree: Tree, cutoff: int) -> Tables:
    """Return empty tables for the chains above a cutoff, with the prices of the root."""
    network = tree.subproblem
    priced = tree.root.dual.priced(network, tree.cuts)
    columns = network.tail, network.head, network.weight, network.tag
    arcs = zip(*(column.tolist() for column in columns), strict=True)
    rows = zip(arcs, *(column.tolist() for column in (*tree.limits, priced.price)), strict=True)
    slack = priced.total(tree.limits) - priced.scale * (cutoff + 1)
    is_open = (network.upper > 0).tolist()
    return Tables(
        list(compress(rows, is_open)),
        slack,
        cutoff,
        ring=network.ring,
        undirected=network.undirected,
    )


def _is_stale(tree: Tree, dual: Dual, cutoff: int) -> bool:
    """Say whether the root's prices leave much less slack than those of an earlier dual."""
    priced = (one.priced(tree.subproblem, tree.cuts) for one in (dual, tree.root.dual))
    before, now = (p.total(tree.limits) / p.scale - cutoff - 1 for p in priced)
    return now < _FEWER * before - 0.01


def _keys(network: Network) -> Ints:
    """Return, for each node, the one that stands for it and its twin."""
    key = np.arange(network.size)
    passage = (network.tail > network.head) & (network.head > SINK)
    key[network.tail[passage]] = network.head[passage]
    return key


def _edges(network: Network, is_open: Mask) -> Ints:
    """Return the two keys of each open arc between keys."""
    ends = _keys(network)[np.stack([network.tail, network.head], axis=1)]
    return np.asarray(ends[is_open & ~network.is_end & (ends[:, 0] != ends[:, 1])])


def _orders(
    tree: Tree, edges: Ints, most_states: float = math.inf
) -> Generator[int, None, deque[_Order]]:
    """Return orders with few enough states, the best first. Dearer tables are worth more draws."""
    network = tree.subproblem
    if len(edges) > _WIDEST * network.size:  # no narrow graph has so many
        return deque()
    has_free_ends = not network.ring and np.count_nonzero(network.is_end) > 2
    factor = _FREE_ENDS if has_free_ends else 1

    orders: list[_Order] = []
    for draws in range(1, _MOST_ORDERS + 1):
        if order := _least_fill(edges.tolist(), Random(draws), tree.incumbent.budget):
            insort(orders, order._replace(states=factor * order.states))
        yield _ORDER_WORK * len(edges)
        if not orders or orders[0].states > _MOST_ORDERS * most_states:
            break
        if orders[0].states <= _STATES_PER_ORDER * draws * max(len(edges), _FEWEST_EDGES):
            break
    return deque(order for order in orders if order.states <= most_states)


def _least_fill(edges: list[list[int]], rng: Random, budget: Budget) -> _Order | None:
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
    return _Order(states, nodes)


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
    tails, heads = np.array([link[:2] for link in links]).T
    here = links[0].tail if network.ring else SOURCE
    for at in euler_trail(tails, heads, np.ones_like(tails), here, undirected=True).tolist():
        one, other, weight = links[at][:3]
        there = one + other - here
        flow[arc_of.get((here, there, weight), arc_of.get((there, here, weight)))] += 1
        here, visited[there] = there, True
    flow[is_visit] = visited[head[is_visit]]
    flow[np.flatnonzero(network.is_mark & visited[head] & (network.upper > 0))[:1]] = 1
    return flow
