"""Separating parity cuts: finding borders that a fractional flow crosses an odd number of times.

Round each edge to its nearer limit, and call its distance from that limit its *deviation*. A border
gives a violated cut if the rounded edges cross it an odd number of times and their deviations add
up to less than 1. If they cross it an even number of times, one edge may be rounded the other way.

*Colour* cuts are about the parity of the weight. On a grid, a linear program happily takes an odd
number of edges between two black squares, and no branching on single edges stops it.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product

import numpy as np
from ortools.graph.python.max_flow import SimpleMaxFlow

from kaladont.arrays import Floats, Ints, Mask, members, sum_by
from kaladont.budget import Budget
from kaladont.flow.network import SINK, SOURCE, Network
from kaladont.graph.reach import weak_components
from kaladont.strategies.exact.cuts import Borders, Cut
from kaladont.strategies.exact.program import EPSILON

_UNIT = 1 << 20  # a deviation of one, in the integers that the max-flow solver takes
_VIOLATION = 0.02  # cuts that are violated by less cost more time than they save
_TWO_WAY = 0.1  # the share of arcs in opposite pairs from which a directed network needs these
_LEVELS = (np.inf, EPSILON, 0.1, 0.2, 0.3, 0.4)  # the first leaves every node by itself


def opposite_arcs(network: Network) -> Ints:
    """Return for each arc the opposite one, if the two are a group (a two-way street), or -1."""
    row, arc, _ = network.groups
    a, b = arc[np.bincount(row)[row] == 2].reshape(-1, 2).T
    tail, head, lower = network.tail, network.head, network.lower
    is_pair = (tail[a] == head[b]) & (head[a] == tail[b]) & (lower[a] + lower[b] == 0)
    groups_of = np.bincount(arc, minlength=len(tail))
    is_pair &= (groups_of[a] == 1) & (groups_of[b] == 1) & (not network.undirected)
    opposite = np.full(len(tail), -1)
    opposite[a[is_pair]], opposite[b[is_pair]] = b[is_pair], a[is_pair]
    return opposite


def needs_parity_cuts(network: Network) -> bool:
    """A directed flow is even by itself, unless it can go half each way along many streets."""
    return network.undirected or (opposite_arcs(network) >= 0).mean() >= _TWO_WAY


class ParitySeparator:
    """Finds violated parity cuts: the blossom inequalities of matching, or odd cuts of T-joins.

    Direction plays no part. Of two opposite arcs in a group, the first stands for both.
    """

    def __init__(self, network: Network) -> None:
        self._opposite = opposite = opposite_arcs(network)
        self._second = np.flatnonzero((opposite >= 0) & (opposite < np.arange(len(opposite))))
        upper = network.upper.copy()
        upper[self._second] = 0
        self._network = replace(network, upper=upper)
        self._borders = Borders(replace(network, undirected=True))
        self._edges = np.flatnonzero((network.tail != network.head) & ~network.is_mark)

    def violated_cuts(self, flow: Floats, budget: Budget) -> list[Cut]:
        """Try the components of the fractional edges, and only if that fails the exact method."""
        flow = flow.copy()
        flow[self._opposite[self._second]] += flow[self._second]
        flow[self._second] = 0
        rounding = _Rounding(self._network, self._edges, flow)
        cuts = self._cuts(rounding, rounding.odd_components())
        return cuts or self._cuts(rounding, rounding.gomory_hu_sets(budget))

    def _cut(self, inside: Ints, full: Ints, others: Ints) -> Cut:
        """A trail cannot have the `full` arcs at capacity and the `others` at their least."""
        network, partners = self._network, self._opposite[full]
        constant = int(network.upper[full].sum() - network.lower[others].sum()) - 1
        arcs = np.concatenate([full, others])
        factors = np.repeat([-1, 1], [len(full), len(others)])
        if len(self._second):
            factors[np.isin(arcs, partners)] = -1
        return Cut(constant, arcs, factors, "parity", full, inside=inside, partners=partners)

    def _cuts(self, rounding: "_Rounding", sets: Iterator[Ints]) -> list[Cut]:
        cuts = {}
        for inside in sets:
            border = self._borders.of(inside)
            border = np.sort(border[~self._network.is_mark[border]])
            full = rounding.is_full[border]
            lack = rounding.deviation[border].sum()
            if rounding.is_odd[inside].sum() % 2 == 0 and len(border):
                turned = rounding.turning[border].argmin()
                full[turned] = not full[turned]
                lack += rounding.turning[border[turned]]
            if len(border) and lack < 1 - _VIOLATION:
                cuts[border.tobytes()] = self._cut(inside, border[full], border[~full])
        return list(cuts.values())


class _Rounding:
    """A flow with each edge rounded to its nearer limit."""

    def __init__(self, network: Network, edges: Ints, flow: Floats) -> None:
        above, below = flow - network.lower, network.upper - flow
        self.is_full = below < above
        self.deviation = np.minimum(above, below).clip(0)
        # What rounding the other way would add. It changes the parity only if the limits' does.
        self.turning = np.where((network.upper - network.lower) % 2, abs(above - below), np.inf)

        self._size, self._edges = network.size, edges
        self._tail, self._head = network.tail[edges], network.head[edges]
        limit = np.where(self.is_full, network.upper, network.lower)[edges]
        degree = sum_by(self._tail, limit, network.size) + sum_by(self._head, limit, network.size)
        self.is_odd = (degree + (0 if network.ring else network.supply)) % 2 == 1

    def odd_components(self) -> Iterator[Ints]:
        """Yield the promising components of the edges that deviate by more than some levels."""
        deviation, turning = self.deviation[self._edges], self.turning[self._edges]
        for level in _LEVELS:
            joined = deviation > level
            label = weak_components(self._size, self._tail[joined], self._head[joined])
            across = label[self._tail] != label[self._head]
            sides = np.append(label[self._tail[across]], label[self._head[across]])
            lack = np.bincount(sides, np.tile(deviation[across], 2), self._size)
            turn = np.full(self._size, np.inf)
            np.minimum.at(turn, sides, np.tile(turning[across], 2))
            is_odd = np.bincount(label[self.is_odd], minlength=self._size) % 2 == 1
            promising = np.flatnonzero(lack + np.where(is_odd, 0, turn) < 1 - _VIOLATION)
            yield from members(label, promising)

    def gomory_hu_sets(self, budget: Budget) -> Iterator[Ints]:
        """Yield the small minimum cuts of Gusfield's method, in each component of fractional edges.

        Letchford, Reinelt and Theis show that a Gomory-Hu tree holds a most violated cut.
        """
        fractional = self.deviation[self._edges] > EPSILON
        tail, head = self._tail[fractional], self._head[fractional]
        capacity = np.rint(self.deviation[self._edges[fractional]] * _UNIT).astype(np.int64)
        label = weak_components(self._size, tail, head)
        parts = np.flatnonzero(np.bincount(label) > 3)  # smaller ones are cut at single nodes
        for nodes, edges in zip(members(label, parts), members(label[tail], parts), strict=True):
            a, b = np.searchsorted(nodes, [tail[edges], head[edges]])
            solver = SimpleMaxFlow()
            solver.add_arcs_with_capacity(
                np.append(a, b), np.append(b, a), np.tile(capacity[edges], 2)
            )
            parent = np.zeros(len(nodes), dtype=np.int64)
            for node in range(1, len(nodes)):
                if budget.expired:
                    return
                other = int(parent[node])
                solver.solve(node, other)
                side = np.array(solver.get_source_side_min_cut())
                parent[side[(side > node) & (parent[side] == other)]] = node
                if solver.optimal_flow() < (1 - _VIOLATION) * _UNIT:
                    yield np.sort(nodes[side])


def two_colouring(network: Network) -> Mask | None:
    """Colour the nodes so that just the edges of odd weight join the two colours, if they can.

    >>> from kaladont import build_graph, load
    >>> from kaladont.flow.chains import ChainNetwork
    >>> square = ChainNetwork(build_graph(load([(0, 1), (1, 2), (2, 3), (3, 0)]))).network
    >>> two_colouring(square)[2:].tolist()
    [False, True, False, True]
    """
    size, edges = network.size, ~network.is_end & (network.tail != network.head)
    tail, head, other = network.tail[edges], network.head[edges], size * (network.weight[edges] % 2)
    # Node v + size stands for v in the other colour.
    label = weak_components(
        2 * size, np.append(tail, tail + size), np.append(head + other, head + size - other)
    )
    return None if (label[:size] == label[size:]).any() else label[:size] > label[size:]


def colour_cuts(network: Network, colour: Mask, least: int) -> list[Cut]:
    """Return cuts for the trails that weigh at least `least`.

    Count the weight, and once more each arc that is *odd*: whose weight and number of coloured
    ends add up to an odd number. That sum has the parity of the coloured nodes' supply, so if
    `least` has the other parity, the sum is at least `least + 1`.
    """
    cuts = []
    for ends in product([False, True], repeat=2):
        coloured = colour.copy()
        coloured[[SOURCE, SINK]] = ends
        if (least + network.supply[coloured].sum()) % 2:
            is_odd = (network.weight + coloured[network.tail] + coloured[network.balance_head]) % 2
            factors = network.weight + is_odd
            arcs, inside = np.flatnonzero(factors), np.flatnonzero(coloured)
            cuts.append(Cut(-least - 1, arcs, factors[arcs], "colour", arcs[:0], inside=inside))
    return cuts
