"""Deciding the edges that reduced costs leave open: by ties first, and then by exact solves."""

from dataclasses import replace

import numpy as np

from kaladont.arrays import Ints, Mask
from kaladont.budget import Budget
from kaladont.flow.relaxation import heaviest_flow
from kaladont.graph.multigraph import Graph
from kaladont.graph.weights import MAX_TOTAL, MAX_WEIGHT
from kaladont.optimal_chains.draining import drained
from kaladont.optimal_chains.evidence import Evidence
from kaladont.optimal_chains.ties import best_tie, safe_ties, ties_around
from kaladont.strategies import make_strategy
from kaladont.strategies.interface import Outcome

_SHARE = 0.5  # of the time left, for one solve


def settle(evidence: Evidence, known: Ints, budget: Budget) -> None:
    """Add to the evidence until every edge is decided or the time is up."""
    settler = _Settler(evidence, known, budget)
    settler.look_around(known)
    settler.drain_copies()
    for wish in (1, -1):
        while settler.open and settler.solve_for_any(wish):
            pass
    for edge in np.flatnonzero(evidence.undecided).tolist():
        if not settler.open:
            return
        if evidence.to_play[edge]:
            settler.solve_with(edge)
        if settler.open and evidence.to_spare[edge]:
            settler.solve_without(edge)


class _Settler:
    def __init__(self, evidence: Evidence, known: Ints, budget: Budget) -> None:
        self._evidence, self._flows, self._budget = evidence, evidence.flows, budget
        self._times = self._flows.utmost(known)
        graph = self._flows.graph
        pinned = graph.arc_of_edge[self._flows.first + self._flows.last]
        self._pinned = np.bincount(pinned, minlength=len(graph.count))

    @property
    def open(self) -> bool:
        return not self._budget.expired and bool(self._evidence.undecided.any())

    def look_around(self, known: Ints) -> None:
        """See the ties of an optimal flow that grant the most wishes, until none grants one."""
        evidence, flows = self._evidence, self._flows
        if evidence.narrowed is None or not self.open:
            return
        ties = ties_around(flows, evidence.narrowed, known, self._budget)
        if ties is None:
            return
        if safe := safe_ties(flows, ties, known):
            evidence.see_steps(safe)
        carried = flows.carrier >= 0
        for sign in (1, -1):
            while self.open:
                liking = np.zeros_like(known)
                liking[flows.carrier[carried & (evidence.wishes() == sign)]] = sign
                tie = best_tie(flows, ties, known, liking)
                if tie is None or not evidence.see(tie):
                    break

    def drain_copies(self) -> None:
        """For each edge with copies, find the flow within the limits that takes it least.

        Such an edge is left out only if all its copies are, which no single step to a tie shows.
        That flow bounds every optimal chain, and it is often one itself.
        """
        evidence, flows = self._evidence, self._flows
        edges = np.flatnonzero(evidence.to_spare & (flows.most > 1)).tolist()
        if evidence.narrowed is None or not edges:
            return
        split, arc_of = evidence.narrowed.split, flows.graph.arc_of_edge
        heaviest = heaviest_flow(split)
        assert heaviest is not None  # the limits were narrowed around one
        for edge in edges:
            if self._budget.expired:
                return
            arc = arc_of[edge]
            carrier = int(flows.carrier[arc])
            if carrier < 0 or evidence.seen_low[arc] <= evidence.others[edge]:
                continue
            flow = drained(split, heaviest, carrier)
            evidence.see_limit(carrier, int(flow[carrier]))
            if flow[carrier] <= evidence.others[edge]:
                tie = flows.completed(flow[: len(flows.network.tail)])
                if tie is not None:
                    evidence.see(tie)

    def solve_for_any(self, wish: int) -> bool:
        """Find an optimal chain that grants one of many wishes, or prove that none does.

        Each wish becomes a bonus, too small to outweigh one unit of the true weight. That needs
        all known chains to stand alike on those arcs. Say whether a chain was found.
        """
        evidence, flows, graph = self._evidence, self._flows, self._flows.graph
        asked = (evidence.wishes() == wish) & (evidence.seen_low == evidence.seen_high)
        asked &= self._pinned == 0
        if wish > 0:
            asked &= evidence.seen_low == evidence.low
        else:
            asked &= (evidence.seen_high == evidence.high) & (graph.weight > 0)
        scale = 1 + int(evidence.high[asked].sum())
        too_heavy = (
            scale * int(graph.weight.max()) >= MAX_WEIGHT
            or scale * (1 + int(graph.weight @ graph.count)) > MAX_TOTAL
        )
        if not asked.any() or too_heavy:
            return False

        bonus = wish * asked
        usual = scale * flows.value + int(bonus @ self._times)
        tempted = replace(self._within(evidence.high), weight=scale * graph.weight + bonus)
        outcome = self._solve(tempted, enough=usual + 1)
        if self._take(outcome):
            return True
        if outcome.bound is not None and outcome.bound <= usual:
            self._fix(asked)
        return False

    def solve_with(self, edge: int) -> None:
        """Ask for an optimal chain that plays an edge."""
        evidence, graph = self._evidence, self._within(self._evidence.high)
        require = (*graph.question.require, *graph.edges.labels(np.array([edge])))
        if self._has_none(replace(graph, question=replace(graph.question, require=require))):
            evidence.high[graph.arc_of_edge[edge]] = evidence.required[edge]

    def solve_without(self, edge: int) -> None:
        """Ask for an optimal chain that leaves an edge out."""
        evidence, arc = self._evidence, self._flows.graph.arc_of_edge[edge]
        high = evidence.high.copy()
        high[arc] = evidence.others[edge]
        if self._has_none(self._within(high)):
            evidence.low[arc] = evidence.others[edge] + 1

    def _has_none(self, graph: Graph) -> bool:
        """Say whether a narrower question is proved to have no chain of the optimal value."""
        value = self._flows.value
        if value == 0:  # then any chain will do, and a bound of 0 must mean that there is none
            graph, value = replace(graph, weight=np.ones_like(graph.weight)), 1
        outcome = self._solve(graph, enough=value)
        self._take(outcome)
        return outcome.bound is not None and outcome.bound < value

    def _within(self, high: Ints) -> Graph:
        graph = self._flows.graph
        return replace(graph, count=np.minimum(graph.count, high + self._pinned))

    def _solve(self, graph: Graph, enough: int) -> Outcome:
        def stop_early(value: int, _: int | None) -> None:
            budget.interrupted = value >= enough or self._budget.interrupted

        budget = Budget(_SHARE * self._budget.remaining, stop_early)
        return make_strategy("exact")(graph, budget)

    def _take(self, outcome: Outcome) -> bool:
        """See a solve's chain and its ties, if it is optimal. Say whether it was news."""
        flows, trail = self._flows, np.asarray(outcome.trail, dtype=np.int64)
        if not len(trail) or flows.graph.weight[trail].sum() != flows.value:
            return False
        flow = flows.of_trail(trail)
        news = self._evidence.see(flow)
        if news:
            self.look_around(flow)
        return news

    def _fix(self, arcs: Mask) -> None:
        evidence = self._evidence
        evidence.low[arcs] = evidence.high[arcs] = self._times[arcs]
        evidence.narrow()
