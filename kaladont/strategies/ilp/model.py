"""The integer program. docs/strategies.md gives it in symbols."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
import pulp

from kaladont.arrays import Floats, Ints, Mask, stable_order, sum_by
from kaladont.flow.components import strong_components
from kaladont.flow.network import SINK, SOURCE, Network


class Model:
    """A unit flow from source to sink, with `x[a]` the number of times that it takes arc a.

    As built, it is connected only so far as loops go. `add_cut` and `add_commodity` do the rest.
    """

    def __init__(self, network: Network) -> None:
        self.network = net = network
        self.problem = pulp.LpProblem("longest_chain", pulp.LpMaximize)
        self.cuts = 0
        self._visits: dict[int, Any] = {}
        self._into = _grouped(net.head, ~net.is_loop, net.size)
        self._out_of = _grouped(net.tail, net.head != SINK, net.size)

        tail, head = net.tail, net.balance_head
        moves = tail != head
        # No arc is taken more often than its ends can be entered and left: a smaller "big M".
        entries = sum_by(net.head, net.upper * ~net.is_loop, net.size)
        exits = sum_by(net.tail, net.upper * ~net.is_loop, net.size)
        entries[SOURCE] = exits[SINK] = 1
        passable = np.minimum(entries[net.tail], exits[net.head])
        passable = np.where(moves, passable, net.is_loop)  # a ring needs no arc to the sink
        self.upper = np.maximum(net.lower, np.minimum(net.upper, passable))

        arcs = np.stack([net.tail, net.head, net.lower, self.upper], axis=1).tolist()
        self.x = [
            self.problem.add_variable(f"x{arc}_{u}_{v}", lower, upper, pulp.LpInteger)
            for arc, (u, v, lower, upper) in enumerate(arcs)
        ]
        self.problem += pulp.LpAffineExpression(zip(self.x, net.weight.tolist(), strict=True))

        leaving, entering = _grouped(tail, moves, net.size), _grouped(head, moves, net.size)
        for node, (out, into) in enumerate(zip(leaving, entering, strict=True)):
            if len(out) or len(into):
                supply = (node == SOURCE) - (node == SINK)
                self.problem += self._total(out) - self._total(into) == supply, f"balance_{node}"
        for arc in np.flatnonzero(net.is_loop):
            node = net.tail[arc]
            self.problem += self.x[arc] <= self._total(self._into[node]), f"loops_{node}"
        if net.ring:
            self._anchor_ring(np.minimum(entries, exits))

    def values(self) -> Floats:
        """Return x as the solver last left it."""
        return np.array([x.varValue or 0 for x in self.x], dtype=np.float64)

    @contextmanager
    def without(self, arcs: Mask) -> Iterator[None]:
        """Close some arcs for a while."""
        closed = np.flatnonzero(arcs).tolist()
        for arc in closed:
            self.x[arc].upBound = 0
        yield
        for arc in closed:
            self.x[arc].upBound = int(self.upper[arc])

    def add_cut(self, nodes: Ints) -> None:
        """Let the chain visit one of these nodes only if it enters the set."""
        arcs = np.concatenate([self._into[node] for node in nodes])
        entering = arcs[~np.isin(self.network.tail[arcs], nodes)]
        self.cuts += 1
        entered = self.problem.add_variable(f"enter_{self.cuts}", 0, 1)
        self.problem += entered <= self._total(entering), f"cut_{self.cuts}"
        for node in nodes.tolist():
            self.problem += self._visit(node) <= entered, f"cut_{self.cuts}_{node}"

    def add_commodity(self) -> None:
        """Deliver one unit of a commodity to each visited node, along arcs that the chain takes.

        A chain enters each strong component once, so the commodity need only spread from there,
        and no arc carries more of it than its component has nodes.
        """
        net = self.network
        label = strong_components(net.size, net.tail, net.head)
        sizes = np.bincount(label)[label].tolist()
        inner = (label[net.tail] == label[net.head]) & ~net.is_loop
        carried = {}
        for arc in np.flatnonzero(inner).tolist():
            most = sizes[net.tail[arc]] - 1
            carried[arc] = self.problem.add_variable(f"carry_{arc}", 0, most)
            self.problem += carried[arc] <= most * self.x[arc], f"carrier_{arc}"
        for node, size in enumerate(sizes):
            if size > 1:
                into, out = self._into[node], self._out_of[node]
                kept = size * self._total(into[~inner[into]])
                kept += pulp.lpSum(carried[arc] for arc in into[inner[into]])
                kept -= pulp.lpSum(carried[arc] for arc in out[inner[out]])
                self.problem += kept >= self._visit(node), f"delivery_{node}"

    def _anchor_ring(self, passes: Ints) -> None:
        """Mark a ring at a key that its words enter, unless the chain is one key's loops alone.

        Cuts would say as much, but only after the mark had tried every key that has a loop.
        """
        net, problem = self.network, self.problem
        only_loops = problem.add_variable("only_loops", 0, 1, pulp.LpInteger)
        alone = {}
        for mark in np.flatnonzero(net.tail == SOURCE):
            node = net.head[mark]
            entered = self._total(arc for arc in self._into[node] if arc != mark)
            alone[node] = problem.add_variable(f"alone_{node}", 0, 1)
            problem += self.x[mark] <= entered + alone[node], f"mark_{node}"
            problem += entered <= int(passes[node]) * (1 - only_loops), f"ring_{node}"
            for arc in self._out_of[node][net.head[self._out_of[node]] == node]:
                problem += self.x[arc] <= entered + alone[node], f"ring_loops_{node}"
        problem += pulp.lpSum(alone.values()) == only_loops, "alone"

    def _visit(self, node: int) -> Any:
        """Return a binary variable that is 1 if the chain plays anything out of a node."""
        if node not in self._visits:
            visit = self.problem.add_variable(f"visit_{node}", 0, 1, pulp.LpInteger)
            self._visits[node] = visit
            for arc in self._out_of[node]:
                self.problem += self.x[arc] <= int(self.upper[arc]) * visit, f"visitor_{arc}"
        return self._visits[node]

    def _total(self, arcs: Iterable[int]) -> Any:
        return pulp.LpAffineExpression((self.x[arc], 1) for arc in arcs)


def _grouped(node: Ints, chosen: Mask, size: int) -> list[Ints]:
    """Return, for each node, the chosen arcs that have it in the array `node`."""
    arcs = np.flatnonzero(chosen)
    arcs = arcs[stable_order(node[arcs])]
    return np.split(arcs, np.searchsorted(node[arcs], np.arange(1, size)))
