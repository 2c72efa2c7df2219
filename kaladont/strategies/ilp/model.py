"""The integer program. docs/strategies.md gives it in symbols."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple, TypeVar

import numpy as np
import pulp

from kaladont.arrays import Ints, Terms, members, sum_by
from kaladont.budget import Budget
from kaladont.flow.network import SINK, SOURCE, Network
from kaladont.graph.reach import strong_components

_Item = TypeVar("_Item")

LARGEST_FACTOR = 10**3  # solvers are reliable up to here in a constraint


class OutOfTime(Exception):
    """The budget ended before the model was built."""


class Cut(NamedTuple):
    """A set of `nodes` that the chain must enter if it visits one of the `witnesses` in it."""

    nodes: Ints
    witnesses: Ints


class Model:
    """A flow of the network, with `x[a]` the number of times that it takes arc a.

    As built, it is connected only so far as loops go. `add_cut` or the `commodity` does the rest.
    """

    def __init__(self, network: Network, budget: Budget, *, commodity: bool) -> None:
        self.network, self.commodity, self._budget = network, commodity, budget
        self.problem = pulp.LpProblem("longest_chain", pulp.LpMaximize)
        self.upper = _tight_upper(network)
        self.entries = entries = _entries(network)
        self.component = strong_components(network.size, entries.tail, entries.head)
        self._entries_at = _positions(entries.head, network.size)
        self._leaving = _positions(network.tail, network.size)
        self.cuts: list[Cut] = []
        self._entered: dict[bytes, Any] = {}  # the variable of each cut's set of nodes
        self._witnessed: set[tuple[str, int]] = set()
        self._visits: dict[int, Any] = {}
        self.user_rows: list[Any] | None = None  # unless a user has changed the model

        columns = network.tail, network.head, network.lower, self.upper
        arcs = zip(*(column.tolist() for column in columns), strict=True)
        self.x = [
            self.problem.add_variable(f"x{arc}_{u}_{v}", lower, upper, pulp.LpInteger)
            for arc, (u, v, lower, upper) in self._in_time(enumerate(arcs))
        ]
        self.problem.setObjective(self.total(np.arange(len(self.x)), network.weight))
        self._add_balance()
        self._add_groups()
        self._add_side_constraints()
        self._add_loops()
        if network.ring:
            self._anchor_ring()
        if network.undirected and network.simple:  # or else half visits would take whole edges
            for node in self._in_time(network.tail[network.is_visit].tolist()):
                self.visit(node)
        if commodity:
            self._add_commodity()

    def total(self, arcs: Ints, factors: Ints) -> Any:
        """Return the sum of some arcs' variables, each times its factor. Arcs may repeat."""
        terms: dict[int, int] = {}
        for arc, factor in zip(arcs.tolist(), factors.tolist(), strict=True):
            terms[arc] = terms.get(arc, 0) + factor
        return pulp.LpAffineExpression((self.x[arc], factor) for arc, factor in terms.items())

    def add_cut(self, cut: Cut) -> None:
        """Add whatever is new in a cut."""
        nodes = cut.nodes
        if (entered := self._entered.get(nodes.tobytes())) is None:
            entered = self.problem.add_variable(f"enter_{len(self._entered)}", 0, 1)
            into = np.concatenate([self._entries_at[node] for node in nodes.tolist()])
            steps = self._steps(into[~np.isin(self.entries.tail[into], nodes)])
            self.problem += self.entries.per_visit * entered <= steps, f"cut_{entered.name}"
            self._entered[nodes.tobytes()] = entered
        fresh = [v for v in cut.witnesses.tolist() if (entered.name, v) not in self._witnessed]
        for node in fresh:
            self.problem += self.visit(node) <= entered, f"cut_{entered.name}_{node}"
            self._witnessed.add((entered.name, node))
        if fresh:
            self.cuts.append(cut)

    def visit(self, node: int) -> Any:
        """Return a binary variable for a visit to a node, without which no arc is taken there."""
        if node not in self._visits:
            arcs = self._leaving[node]
            if self.network.undirected:
                into = self.entries.arc[self._entries_at[node]]
                arcs = np.append(arcs, into[self.network.head[into] == node])
            counter = arcs[self.network.is_visit[arcs]]
            if self.network.simple and len(counter):  # the network has that variable already
                visit, arcs = self.x[counter[0]], arcs[arcs != counter[0]]
            else:
                visit = self.problem.add_variable(f"visit_{node}", 0, 1, pulp.LpInteger)
            for arc in arcs.tolist():
                self.problem += self.x[arc] <= int(self.upper[arc]) * visit, f"use_{arc}_{node}"
            self._visits[node] = visit
        return self._visits[node]

    def _add_balance(self) -> None:
        supply = self.network.supply.tolist()
        for node, arcs, factors in self._rows(self.network.balance(), len(supply)):
            if len(arcs) or supply[node]:
                self.problem += self.total(arcs, factors) == supply[node], f"balance_{node}"

    def _add_groups(self) -> None:
        groups = self.network.groups
        for row, arcs, factors in self._rows(groups, groups.row.max(initial=-1) + 1):
            self.problem += self.total(arcs, factors) <= 1, f"group_{row}"

    def _add_side_constraints(self) -> None:
        """Add each row. One with long amounts is added three digits at a time, with carries."""
        side, problem = self.network.side, self.problem
        for row, arcs, amounts in self._rows(side.amounts, len(side)):
            reach = int(abs(amounts) @ self.upper[arcs])
            most, carry, place = min(max(int(side.most[row]), -reach - 1), reach), 0, 0
            while abs(amounts).max(initial=0) > LARGEST_FACTOR:
                amounts, digits = np.divmod(amounts, LARGEST_FACTOR)
                most, most_digits = divmod(most, LARGEST_FACTOR)
                low, name = self.total(arcs, digits) + carry, f"side_{row}_{place}"
                highest = int(self.upper[arcs].sum())
                carry = problem.add_variable(f"carry_{name}", 0, highest, pulp.LpInteger)
                problem += low <= most_digits + LARGEST_FACTOR * carry, name
                place += 1
            problem += self.total(arcs, amounts) + carry <= most, f"side_{row}"

    def _add_loops(self) -> None:
        """Let the chain take a loop only at a node that it enters."""
        for arc in self._in_time(np.flatnonzero(self.network.is_loop).tolist()):
            steps = self._steps(self._entries_at[self.network.tail[arc]])
            loops, most = self.entries.per_visit * self.x[arc], int(self.upper[arc])
            self.problem += loops <= most * steps, f"loops_{arc}"

    def _anchor_ring(self) -> None:
        """Mark a ring at a node that its edges enter, unless the chain is one node's loops alone.

        Cuts would say as much, but only after the mark had tried every node that has a loop.
        """
        network, entries, problem = self.network, self.entries, self.problem
        only_loops = problem.add_variable("only_loops", 0, 1, pulp.LpInteger)
        alone = []
        for mark in self._in_time(np.flatnonzero(network.is_mark).tolist()):
            node = int(network.head[mark])
            into = self._entries_at[node]
            into = into[entries.arc[into] != mark]
            steps, most = self._steps(into), int(self.upper[entries.arc[into]].sum())
            arcs = self._leaving[node]
            loops = arcs[network.is_loop[arcs]].tolist()
            alone.append(problem.add_variable(f"alone_{node}", 0, int(bool(loops))))
            for arc in [mark, *loops]:
                reached = int(self.upper[arc]) * (steps + entries.per_visit * alone[-1])
                problem += entries.per_visit * self.x[arc] <= reached, f"mark_{arc}"
            problem += steps <= most * (1 - only_loops), f"ring_{node}"
        problem += pulp.lpSum(alone) == only_loops, "alone"

    def _add_commodity(self) -> None:
        """Deliver one unit of a commodity to each visited node, along arcs that the chain takes.

        A chain enters each strong component once, so the commodity need only spread from there,
        and no arc carries more of it than its component has nodes.
        """
        entries, size, label = self.entries, self.network.size, self.component
        sizes = np.bincount(label)[label]
        inner = label[entries.tail] == label[entries.head]
        pairs, pair_of = np.unique(entries.tail * size + entries.head, return_inverse=True)
        entries_of_pair, received = _positions(pair_of, len(pairs)), defaultdict(list)
        for pair in self._in_time(np.unique(pair_of[inner]).tolist()):
            tail, head = divmod(int(pairs[pair]), size)
            most, name = int(sizes[tail]) - 1, f"{tail}_{head}"
            carried = self.problem.add_variable(f"carry_{name}", 0, most)
            self.problem += carried <= most * self._steps(entries_of_pair[pair]), f"carrier_{name}"
            received[head].append(carried)
            received[tail].append(-carried)
        for node in self._in_time(np.flatnonzero(sizes > 1).tolist()):
            into = self._entries_at[node]
            kept = int(sizes[node]) * self._steps(into[~inner[into]]) + pulp.lpSum(received[node])
            self.problem += kept >= self.visit(node), f"delivery_{node}"

    def _steps(self, entries: Ints) -> Any:
        return self.total(self.entries.arc[entries], self.entries.factor[entries])

    def _rows(self, terms: Terms, count: int) -> Iterator[tuple[int, Ints, Ints]]:
        """Yield the number, the arcs and the factors of each row of a matrix."""
        for row, at in self._in_time(enumerate(_positions(terms.row, count))):
            yield row, terms.arc[at], terms.factor[at]

    def _in_time(self, items: Iterable[_Item]) -> Iterator[_Item]:
        for item in items:
            if self._budget.expired:
                raise OutOfTime
            yield item


def _tight_upper(network: Network) -> Ints:
    """Let no arc be taken more often than its ends can be entered and left: a smaller "big M"."""
    if network.undirected:
        return network.upper
    moves = np.where(network.is_loop, 0, network.upper)
    entries = sum_by(network.head, moves, network.size)
    exits = sum_by(network.tail, moves, network.size)
    entries[SOURCE] = exits[SINK] = 1
    passable = np.minimum(entries[network.tail], exits[network.head])
    passable = np.where(network.is_loop | network.is_mark, network.upper, passable)
    return np.maximum(network.lower, np.minimum(network.upper, passable))


def _positions(values: Ints, size: int) -> list[Ints]:
    """Return, for each number below `size`, the positions at which an array holds it."""
    return list(members(values, np.arange(size)))


class Entries(NamedTuple):
    """The ways into nodes. Each use of `arc` counts `factor` times as a step from tail to head.

    A chain that visits a set of nodes without the source makes at least `per_visit` steps into it.
    Directed, that is 1, and the entries are the arcs. Undirected, it is 2, because the chain also
    leaves: each edge is an entry to both its ends, and the sink is taken as part of the source.
    """

    arc: Ints
    tail: Ints
    head: Ints
    factor: Ints
    per_visit: int


def _entries(network: Network) -> Entries:
    tail, head = network.tail, network.head
    forward = np.flatnonzero((tail != head) & (head != SINK))
    if not network.undirected:
        return Entries(forward, tail[forward], head[forward], np.ones_like(forward), 1)
    backward = np.flatnonzero((tail != head) & (tail != SOURCE))
    arcs = np.concatenate([forward, backward])
    return Entries(
        arc=arcs,
        tail=np.concatenate([tail[forward], np.where(head == SINK, SOURCE, head)[backward]]),
        head=np.concatenate([head[forward], tail[backward]]),
        factor=np.where(network.is_mark[arcs], 2, 1),  # a mark stands for both ends of a ring
        per_visit=2,
    )
