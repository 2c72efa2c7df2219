"""Separating connectivity cuts: finding the parts that a fractional flow uses more than it enters.

A node is *needed* to the extent of the fullest arc at it. If a maximum flow from the source brings
less than that, the nodes on its side of the minimum cut give a violated cut.

Those cuts let half a visit go into a pocket and come out by the same node. An undirected simple
chain cannot do that, which is what a *bypass* cut says.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from ortools.graph.python.max_flow import SimpleMaxFlow
from scipy.sparse import csgraph, csr_array

from kaladont.arrays import Buckets, Floats, Ints
from kaladont.budget import Budget
from kaladont.flow.network import SINK, SOURCE, Network
from kaladont.graph.reach import strong_components, weak_components
from kaladont.strategies.exact.cuts import (
    Borders,
    Cut,
    bypass_cut,
    connectivity_cut,
    entering_cut,
    shares_from,
)
from kaladont.strategies.exact.program import EPSILON

_UNIT = 1 << 20  # a flow of one, in the integers that the max-flow solver takes
_VIOLATION = 0.02  # cuts that are violated by less cost more time than they save
_CUTS_PER_SET = 8
_TERMS_PER_SET = 2000  # in all the cuts for one set, unless a single cut has more
_RETURNS = 2  # how often a subtour may come back before it gets a dense cut


class ConnectivitySeparator:
    """Finds violated connectivity cuts in one case of a network, remembering past subtours."""

    def __init__(self, network: Network, case: Network, price: Floats) -> None:
        """Take the network, the case, and the prices that the first dual puts on the arcs."""
        self._network, self._subproblem, self._borders = network, case, Borders(network)
        self._shares = shares_from(np.where(case.upper > 0, price, 0))
        live = (case.upper > 0) & ~case.is_end
        tail, head = case.tail[live], case.head[live]
        if case.undirected:
            tail, head = np.append(tail, head), np.append(head, tail)
        self._component = strong_components(case.size, tail, head)
        # A required arc at each node, or -1. Only version 3 of the certificate has a cut for them.
        self._required_at = np.full(network.size, -1)
        if network.side:
            required = np.flatnonzero(network.lower)
            self._required_at[network.tail[required]] = required
            self._required_at[network.head[required]] = required
        self._times_cut_off = np.zeros(case.size, dtype=np.int64)

    def violated_cuts(self, flow: Floats, budget: Budget) -> list[Cut]:
        """Return cuts that the flow violates; for a whole flow with subtours, at least one."""
        network = self._subproblem
        used = np.flatnonzero((flow > EPSILON) & ~network.is_end)
        leaving = Buckets(network.tail[used], network.size)

        cuts: list[Cut] = []
        enlarged: set[bytes] = set()
        for inside in self._cut_off_sets(flow, used, budget):
            self._times_cut_off[inside] += 1
            cuts += self._cuts_for(inside, flow, used[leaving.of(inside)])
            # The strong components around the set give a cut that no new cycle can satisfy.
            components = np.unique(self._component[inside])
            if components.tobytes() not in enlarged:
                enlarged.add(components.tobytes())
                around = np.flatnonzero(np.isin(self._component, components))
                if len(around) > len(inside):
                    cuts += self._cuts_for(around, flow, used[leaving.of(around)])
        return cuts

    def _cut_off_sets(self, flow: Floats, used: Ints, budget: Budget) -> list[Ints]:
        network = self._subproblem
        tail, head, amount = self._support(flow)

        # A violated cut is seldom crossed by an arc that carries a whole unit, and in a directed
        # network never entered by one. So each strong component of such arcs is shrunk to one
        # node. With a way back to the source from everywhere, all that they reach from it is too.
        whole = amount > 1 - EPSILON
        back = np.unique(head[whole])
        shrunk = strong_components(
            network.size,
            np.concatenate([tail[whole], back]),
            np.concatenate([head[whole], np.full_like(back, SOURCE)]),
        )
        root = int(shrunk[SOURCE])
        need = np.zeros(network.size)
        np.maximum.at(need, shrunk[network.tail[used]], flow[used] / self._network.upper[used])
        need[shrunk[self._required_at >= 0]] = 1
        need *= 2 if network.undirected else 1
        need[root] = 0

        across = shrunk[tail] != shrunk[head]
        solver = SimpleMaxFlow()
        capacity = np.rint(amount[across] * _UNIT).astype(np.int64)
        solver.add_arcs_with_capacity(shrunk[tail[across]], shrunk[head[across]], capacity)
        solver.add_arc_with_capacity(root, network.size, 0)  # so that it knows of every node
        is_entered = np.bincount(shrunk[head[across]], minlength=network.size) > 0
        members = Buckets(shrunk, network.size)

        sets, seen = [], set[int]()
        for target in np.argsort(-need, kind="stable")[: np.count_nonzero(need)].tolist():
            if target in seen or budget.expired:
                continue
            side = [target]
            if is_entered[target]:
                solver.solve(root, target)
                if solver.optimal_flow() >= need[target] * (1 - _VIOLATION) * _UNIT:
                    continue
                side = solver.get_sink_side_min_cut()
            seen.update(side)
            sets.append(np.sort(members.of(np.array(side))))
        return sets

    def _support(self, flow: Floats) -> tuple[Ints, Ints, Floats]:
        """Return the arcs along which a flow reaches out from the source, and their amounts."""
        network = self._subproblem
        arcs = np.flatnonzero((flow > EPSILON) & (network.tail != network.head))
        tail, head, amount = network.tail[arcs], network.head[arcs], flow[arcs]
        if not network.undirected:
            onward = head != SINK
            return tail[onward], head[onward], amount[onward]
        head = np.where(head == SINK, SOURCE, head)
        amount = np.where(network.is_mark[arcs], 2 * amount, amount)
        return np.append(tail, head), np.append(head, tail), np.tile(amount, 2)

    def _cuts_for(self, inside: Ints, flow: Floats, arcs: Ints) -> list[Cut]:
        network, border = self._network, self._borders.of(inside)
        if (required := self._required_at[inside].max()) >= 0:
            cut = entering_cut(network, inside, border, np.array([required]))
            return [cut] if cut.slack(flow) < -EPSILON else []

        # A cut for one arc is as strong as can be; among equals, a small capacity is best.
        fullness = (flow[arcs] / network.upper[arcs]).round(6)
        number = min(_CUTS_PER_SET, 1 + _TERMS_PER_SET // (len(border) + 1))
        if network.undirected and network.simple:  # an edge is never fuller than a visit to its end
            number = 1
        singles = arcs[
            np.lexsort((~network.is_visit[arcs], network.upper[arcs], -fullness))[:number]
        ]
        choices = [(arc, np.ones_like(arc)) for arc in singles[:, None]]

        # But a large subtour may just give up a few arcs. Its weight lies in those with a positive
        # price, so one cut that weighs them by price takes it all. That row is dense, so it waits.
        if np.median(self._times_cut_off[network.tail[arcs]]) > _RETURNS:
            paid = np.flatnonzero(np.isin(network.tail, inside) & (self._shares > 0))
            if len(paid) > number:
                choices.append((paid, self._shares[paid]))

        cuts = [connectivity_cut(network, inside, border, *choice) for choice in choices]
        return [cut for cut in cuts if cut.slack(flow) < -EPSILON * cut.shares.sum()]


class Pocket(NamedTuple):
    """Nodes that have no edge to the rest of the graph except at one `gate`."""

    gate: int
    nodes: Ints


def pockets(size: int, a: Ints, b: Ints) -> Iterator[Pocket]:
    """Yield the parts that one node cuts off, if they are less than half of their component.

    This is Hopcroft and Tarjan's method: a depth-first subtree is cut off by its parent if no edge
    leads from it to an earlier node. The search starts at each component's busiest node, and a
    part that holds that node is missed.

    >>> a, b = np.array([0, 1, 2, 2, 3]), np.array([1, 2, 0, 3, 4])
    >>> sorted((gate, nodes.tolist()) for gate, nodes in pockets(5, a, b))
    [(2, [0, 1]), (2, [3, 4]), (3, [4])]
    """
    label = weak_components(size, a, b)
    degree = np.bincount(np.append(a, b), minlength=size)
    busiest = np.lexsort((-degree, label))
    roots = busiest[np.flatnonzero(np.diff(label[busiest], prepend=-1))]
    roots = roots[degree[roots] > 0]
    # One more node joins the components, so that one search reaches them all.
    a, b = np.append(a, np.full_like(roots, size)), np.append(b, roots)
    graph = csr_array((np.ones(len(a)), (a, b)), shape=(size + 1, size + 1))
    order, parent = csgraph.depth_first_order(graph, size, directed=False)

    place = np.zeros(size + 1, dtype=np.int64)
    place[order] = np.arange(len(order))
    earliest = place.copy()
    np.minimum.at(earliest, np.append(a, b), place[np.append(b, a)])
    low, above = earliest[order].tolist(), place[parent[order].clip(0)].tolist()
    below = [1] * len(order)  # these three are by place in the search
    for at in range(len(order) - 1, 0, -1):
        low[above[at]] = min(low[above[at]], low[at])
        below[above[at]] += below[at]

    component_size = np.bincount(label)
    for at in np.flatnonzero(np.array(low) >= above).tolist():
        gate = int(order[above[at]])
        if at and gate != size and 2 * below[at] < component_size[label[gate]]:
            yield Pocket(gate, order[at : at + below[at]].astype(np.int64))


class BypassSeparator:
    """Finds violated bypass cuts among the pockets of a flow's support."""

    def __init__(self, network: Network) -> None:
        self._network, self._borders = network, Borders(network)
        self._edges = np.flatnonzero((network.tail != network.head) & ~network.is_end)
        self._visit_at = np.zeros(network.size, dtype=np.int64)
        self._visit_at[network.tail[network.is_visit]] = np.flatnonzero(network.is_visit)

    def violated_cuts(self, flow: Floats) -> list[Cut]:
        network, visits = self._network, flow[self._visit_at]
        ends = np.flatnonzero(network.is_end)
        at_end = np.bincount(np.maximum(network.tail, network.head)[ends], flow[ends], network.size)
        edges = self._edges[flow[self._edges] > EPSILON]
        violated = {}  # pockets lie within each other, so keep the innermost for each node
        for pocket in pockets(network.size, network.tail[edges], network.head[edges]):
            fullest = pocket.nodes[visits[pocket.nodes].argmax()]
            if visits[fullest] > at_end[pocket.nodes].sum() + _VIOLATION:
                violated[fullest] = pocket
        cuts = (
            bypass_cut(network, gate, inside, self._borders.of(inside), self._visit_at[fullest])
            for fullest, (gate, inside) in violated.items()
        )
        return [cut for cut in cuts if cut.slack(flow) < -_VIOLATION]
