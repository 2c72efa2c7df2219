"""A search tree: cases with ever tighter limits, each with a dual that bounds its trails."""

import heapq
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import count
from typing import NamedTuple

import numpy as np

from kaladont.arrays import Ints
from kaladont.flow.network import SINK, SOURCE, Network
from kaladont.flow.relaxation import Limits, Relaxation, in_time, relax
from kaladont.strategies.exact.cuts import Cut, loop_cuts
from kaladont.strategies.exact.dual import Dual, unsplit
from kaladont.strategies.exact.incumbent import ExactIncumbent


@dataclass(eq=False)
class SearchNode:
    """The trails within some limits. `dual` proves that none beats both `bound` and the incumbent.

    A node that is branched has two children: `arc` taken at most `most` times, and more often.
    """

    bound: int
    dual: Dual
    parent: "SearchNode | None" = None
    arc: int = -1
    most: int = 0
    children: list["SearchNode"] = field(default_factory=list)

    def branch(self, arc: int, most: int) -> None:
        self.arc, self.most = arc, most
        self.children = [SearchNode(self.bound, self.dual, self) for _ in range(2)]

    def within(self, limits: Limits) -> Limits:
        """Return the root's limits, tightened by the branchings that lead here."""
        lower, upper = limits.lower.copy(), limits.upper.copy()
        node = self
        while parent := node.parent:
            if node is parent.children[0]:
                upper[parent.arc] = min(upper[parent.arc], parent.most)
            else:
                lower[parent.arc] = max(lower[parent.arc], parent.most + 1)
            node = parent
        return Limits(lower, upper)


class TableBound(NamedTuple):
    """No chain beats `bound`, as tables along an `order` show with the prices of a `dual`."""

    bound: int
    dual: Dual
    order: list[int]


class Tree:
    """The search in one case of the network. At first it is a root, bounded without any LP.

    A directed root is bounded by a min-cost flow, which is also offered as a chain.
    """

    def __init__(self, case: Network, incumbent: ExactIncumbent) -> None:
        self.subproblem, self.incumbent = case, incumbent
        self.limits = Limits(case.lower, case.upper)
        self.relaxation: Relaxation | None = None
        self.cuts: list[Cut] = []
        self.first_cuts: list[Cut] = []  # those worth having in the first linear program
        self.is_narrowed = False  # whether the root's dual tightens the limits of its children
        self.table: TableBound | None = None
        if not case.undirected:
            self.cuts = loop_cuts(case)
            self.relaxation = in_time(partial(relax, case), case, incumbent.budget)
        if self.relaxation is None:
            dual = _degree_dual(case)
        else:
            split, flow, potential = self.relaxation
            dual = unsplit(split, 0 if flow is None else 1, potential)
        priced = dual.priced(case, self.cuts)
        if priced.bound(self.limits) is None:  # a ring of loops alone is a chain, but not a flow
            dual = _degree_dual(case)
            priced = dual.priced(case, self.cuts)
        self.root = SearchNode(priced.bound(self.limits) or 0, dual)
        self._order = count()
        self._leaves = [self._entry(self.root)]  # a heap by bound, which `bound` brings up to date
        self.price = priced.per_unit()
        if self.flow is not None and self.root.bound > incumbent.value:
            incumbent.offer_flow(self.flow, self.price)

    @property
    def flow(self) -> Ints | None:
        """The min-cost flow of a directed case, if it has one."""
        if self.relaxation is None or self.relaxation.flow is None:
            return None
        return self.relaxation.flow[: len(self.subproblem.weight)]

    @property
    def overspends(self) -> bool:
        """Whether the flow breaks a side constraint, which then explains a loose bound."""
        return self.flow is not None and bool((self.subproblem.side.slack(self.flow) < 0).any())

    @property
    def is_open(self) -> bool:
        return self.bound() > self.incumbent.value

    def tighten(self, node: SearchNode, dual: Dual, limits: Limits) -> int | None:
        """Give a node a new dual, unless it proves less than the old one. Return what it proves."""
        bound = dual.priced(self.subproblem, self.cuts).bound(limits)
        if bound is not None and bound <= node.bound:
            node.bound, node.dual = bound, dual
        return bound

    def bound(self) -> int:
        bound = self.leaf_bound()
        return max(self.incumbent.value, min(bound, self.table.bound) if self.table else bound)

    def leaf_bound(self) -> int:
        """Return the highest bound of a leaf. Bounds only fall, so only the top can mislead."""
        while True:
            key, _, top = self._leaves[0]
            if not top.children and key == -top.bound:
                return top.bound
            heapq.heappop(self._leaves)
            for leaf in top.children or [top]:
                heapq.heappush(self._leaves, self._entry(leaf))

    def _entry(self, node: SearchNode) -> tuple[int, int, SearchNode]:
        return -node.bound, next(self._order), node

    def narrowed(self, cutoff: int) -> Limits:
        """Return the limits of the root's children, for trails that weigh more than `cutoff`."""
        if not self.is_narrowed:
            return self.limits
        return self.root.dual.priced(self.subproblem, self.cuts).narrow(self.limits, cutoff)

    def nodes(self, cutoff: int) -> Iterator[SearchNode]:
        """Yield nodes in proof order, without the children of any that cannot exceed `cutoff`."""
        stack = [self.root]
        while stack:
            node = stack.pop()
            yield node
            if node.bound > cutoff:
                stack += reversed(node.children)


def _degree_dual(network: Network) -> Dual:
    """Bound a chain by all its edges or, if undirected and simple, by each node's heaviest one."""
    potential = np.zeros(network.size, dtype=np.int64)
    if not network.undirected:  # of the arcs at the source, or at the sink, a chain takes one
        opening = network.tail == SOURCE
        potential[SOURCE] = 2 * network.weight[opening].max(initial=0)
        potential[SINK] = -2 * network.weight[network.is_end & ~opening].max(initial=0)
    elif network.simple:
        live = network.upper > 0
        for ends in (network.tail, network.head):
            np.maximum.at(potential, ends[live], network.weight[live])
        potential[: SINK + 1] = 0
        if not network.ring:  # a path's two ends lack an edge each
            potential[: SINK + 1] = -potential[potential > 0].min(initial=potential.max())
    return Dual(2, potential)
