"""Separating parity cuts: finding borders that a fractional flow crosses an odd number of times.

Round each edge to its nearer limit, and call its distance from that limit its *doubt*. A border
gives a violated cut if the rounded edges cross it an odd number of times and their doubts add up to
less than 1. If they cross it an even number of times, one edge may be rounded the other way.
"""

from collections.abc import Iterator

import numpy as np
from ortools.graph.python.max_flow import SimpleMaxFlow

from kaladont.arrays import Floats, Ints, members, sum_by
from kaladont.budget import Budget
from kaladont.flow.network import Network
from kaladont.graph.reach import weak_components
from kaladont.strategies.exact.cuts import Borders, Cut, parity_cut
from kaladont.strategies.exact.highs import EPSILON

_UNIT = 1 << 20  # a doubt of one, in the integers that the max-flow solver takes
_VIOLATION = 0.02  # cuts that are violated by less cost more time than they save
_LEVELS = (np.inf, EPSILON, 0.1, 0.2, 0.3, 0.4)  # of doubt; the first leaves every node by itself


class ParitySeparator:
    """Finds violated parity cuts in an undirected network."""

    def __init__(self, whole: Network) -> None:
        self._whole, self._borders = whole, Borders(whole)
        self._edges = np.flatnonzero((whole.tail != whole.head) & ~whole.is_mark)

    def violated_cuts(self, flow: Floats, budget: Budget) -> list[Cut]:
        """Try the components of the doubtful edges, and only if that fails the exact method."""
        rounding = _Rounding(self._whole, self._edges, flow)
        cuts = self._cuts(rounding, rounding.odd_components())
        return cuts or self._cuts(rounding, rounding.gomory_hu_sets(budget))

    def _cuts(self, rounding: "_Rounding", sets: Iterator[Ints]) -> list[Cut]:
        cuts = {}
        for inside in sets:
            border = self._borders.of(inside)
            border = np.sort(border[~self._whole.is_mark[border]])
            full = rounding.is_full[border]
            lack = rounding.doubt[border].sum()
            if rounding.is_odd[inside].sum() % 2 == 0 and len(border):
                turned = rounding.turning[border].argmin()
                full[turned] = not full[turned]
                lack += rounding.turning[border[turned]]
            if len(border) and lack < 1 - _VIOLATION:
                cuts[border.tobytes()] = parity_cut(
                    self._whole, inside, border[full], border[~full]
                )
        return list(cuts.values())


class _Rounding:
    """A flow with each edge rounded to its nearer limit."""

    def __init__(self, whole: Network, edges: Ints, flow: Floats) -> None:
        above, below = flow - whole.lower, whole.upper - flow
        self.is_full = below < above
        self.doubt = np.minimum(above, below).clip(0)
        # What rounding the other way would add. It changes the parity only if the limits' does.
        self.turning = np.where((whole.upper - whole.lower) % 2, abs(above - below), np.inf)

        self._size, self._edges = whole.size, edges
        self._tail, self._head = whole.tail[edges], whole.head[edges]
        limit = np.where(self.is_full, whole.upper, whole.lower)[edges]
        degree = sum_by(self._tail, limit, whole.size) + sum_by(self._head, limit, whole.size)
        self.is_odd = (degree + (0 if whole.ring else whole.supply)) % 2 == 1

    def odd_components(self) -> Iterator[Ints]:
        """Yield the promising components of the edges whose doubt passes each of some levels."""
        doubt, turning = self.doubt[self._edges], self.turning[self._edges]
        for level in _LEVELS:
            joined = doubt > level
            label = weak_components(self._size, self._tail[joined], self._head[joined])
            across = label[self._tail] != label[self._head]
            sides = np.append(label[self._tail[across]], label[self._head[across]])
            lack = np.bincount(sides, np.tile(doubt[across], 2), self._size)
            turn = np.full(self._size, np.inf)
            np.minimum.at(turn, sides, np.tile(turning[across], 2))
            is_odd = np.bincount(label[self.is_odd], minlength=self._size) % 2 == 1
            promising = np.flatnonzero(lack + np.where(is_odd, 0, turn) < 1 - _VIOLATION)
            yield from members(label, promising)

    def gomory_hu_sets(self, budget: Budget) -> Iterator[Ints]:
        """Yield the small minimum cuts of Gusfield's method, in each component of doubtful edges.

        Letchford, Reinelt and Theis show that a Gomory-Hu tree holds a most violated cut.
        """
        doubtful = self.doubt[self._edges] > EPSILON
        tail, head = self._tail[doubtful], self._head[doubtful]
        capacity = np.rint(self.doubt[self._edges[doubtful]] * _UNIT).astype(np.int64)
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
