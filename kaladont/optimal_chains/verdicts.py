"""Which edges are in every optimal chain, in some, or in none.

Reduced costs decide most of them. The rest are tried by ties, and then by exact solves.
"""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from kaladont.arrays import Ints, Mask
from kaladont.budget import Budget
from kaladont.errors import check_choice
from kaladont.flow.relaxation import heaviest_flow
from kaladont.graph.multigraph import Graph, allowed_copies
from kaladont.graph.weights import MAX_TOTAL, MAX_WEIGHT
from kaladont.optimal_chains.flows import Flows
from kaladont.optimal_chains.narrowing import (
    Narrowed,
    best_tie,
    connected_ties,
    narrow,
    ties_around,
)
from kaladont.result import Result
from kaladont.strategies import make_strategy
from kaladont.strategies.interface import Outcome

if TYPE_CHECKING:
    import pandas as pd

VERDICTS = ("always", "sometimes", "never", "undecided")
ALWAYS, SOMETIMES, NEVER, UNDECIDED = range(len(VERDICTS))
_SHARE = 0.5  # of the time left, for one solve


@dataclass(frozen=True, eq=False, repr=False)
class Membership:
    """For each of `result.graph.edges`, the position in `VERDICTS` of its `verdict`.

    An edge with copies is in a chain if at least one of them is.
    """

    result: Result
    verdict: Ints

    def __repr__(self) -> str:
        return f"<Membership: {', '.join(f'{n:,} {name}' for name, n in self.tally().items())}>"

    def tally(self) -> dict[str, int]:
        """Return the number of different edges with each verdict."""
        numbers = np.bincount(self.verdict, minlength=len(VERDICTS)).tolist()
        return dict(zip(VERDICTS, numbers, strict=True))

    def mask(self, verdict: str) -> Mask:
        """Mark the edges that have one of the `VERDICTS`."""
        check_choice("verdict", verdict, VERDICTS)
        return np.equal(self.verdict, VERDICTS.index(verdict))

    def labels(self, verdict: str) -> list[str]:
        """Return the words that have a verdict, or the rows of CSV that stand for such edges."""
        return self.result.graph.edges.labels(self.mask(verdict))

    def to_frame(self) -> "pd.DataFrame":
        """Return a row for each different edge: its label, its two ends, `copies` and `verdict`."""
        import pandas as pd

        edges = self.result.graph.edges
        keys = np.array(edges.keys, dtype=object)
        tail, head = ("prefix", "suffix") if edges.noun == "word" else ("source", "target")
        columns: dict[str, Any] = {
            edges.noun: edges.labels(slice(None)),
            tail: keys[edges.prefix],
            head: keys[edges.suffix],
            "copies": edges.copies,
            "verdict": pd.Categorical.from_codes(self.verdict, VERDICTS),
        }
        return pd.DataFrame(columns)


class Evidence:
    """Two ranges for each of the graph's arcs, not counting a pinned first or last edge.

    Optimal chains have been seen to take it `seen_low` and `seen_high` times, and none takes it
    fewer than `low` or more than `high` times. The edges of an arc are interchangeable. So an edge
    can be played if its arc has room beyond the required edges, and left out if the arc's other
    edges are enough.
    """

    def __init__(self, result: Result) -> None:
        self.flows = flows = Flows(result.graph, int(result.graph.weight[result.trail].sum()))
        self.known = flows.of_trail(result.trail)  # the flow of the result's own chain
        self.low, self.high = flows.arc_least.copy(), flows.arc_most.copy()
        self.seen_low, self.seen_high = self.high + 1, np.full_like(self.low, -1)

        self._arc = flows.graph.arc_of_edge
        self._named = flows.least > 0
        self._named[flows.first + flows.last] = True
        self._optional = ~self._named & (flows.most > 0)
        self.required = flows.arc_least[self._arc]  # for each edge, of its arc's edges
        self.others = flows.arc_most[self._arc] - flows.most  # copies of its arc's other edges
        self.stationary = flows.stationary_extremes()
        self.narrowed: Narrowed | None = None  # holds all other optimal flows, if there are any
        self.narrow()

    def see(self, flow: Ints) -> bool:
        """Take in the flow of some optimal chains, and say whether it showed anything new."""
        flows = self.flows
        fewest, most = flows.fewest_times(flow), flows.most_times(flow)
        if flows.is_only_loops(flow) and np.count_nonzero(flows.most * most[self._arc]) == 1:
            fewest = np.maximum(fewest, most > 0)  # a chain cannot leave out its only edge
        news = (fewest < self.seen_low).any() or (most > self.seen_high).any()
        self.seen_low = np.minimum(self.seen_low, fewest)
        self.seen_high = np.maximum(self.seen_high, most)
        return bool(news)

    def narrow(self) -> None:
        """Draw the consequences of `low` and `high`, and bring `narrowed` up to date."""
        flows, network = self.flows, self.flows.network
        plain = flows.chains.plain
        lower, upper = network.lower.copy(), network.upper.copy()
        lower[: len(plain)] = np.maximum(lower[: len(plain)], self.low[plain])
        upper[: len(plain)] = np.minimum(upper[: len(plain)], self.high[plain])
        loops = flows.is_merged_loop & (flows.arc_most > 0)
        lower[flows.carrier[loops & (self.low > 0)]] = 1
        upper[flows.carrier[loops & (self.high == 0)]] = 0

        self.narrowed = narrow(flows, replace(network, lower=lower, upper=upper))
        lows, highs = list(self.stationary), list(self.stationary)
        if self.narrowed:
            lows.append(self.narrowed.network.lower)
            highs.append(self.narrowed.network.upper)
        self.low = np.maximum(self.low, flows.fewest_times(np.min(lows, axis=0)))
        self.high = np.minimum(self.high, flows.most_times(np.max(highs, axis=0)))

    @property
    def always(self) -> Mask:
        return self._named | (self._optional & (self.low[self._arc] > self.others))

    @property
    def never(self) -> Mask:
        return ~self._named & (~self._optional | (self.high[self._arc] <= self.required))

    @property
    def may_play(self) -> Mask:
        """The edges that no chain has been seen to play, though one might."""
        return self._optional & ~self.never & (self.seen_high[self._arc] <= self.required)

    @property
    def may_omit(self) -> Mask:
        """The edges that no chain has been seen to leave out, though one might."""
        return self._optional & ~self.always & (self.seen_low[self._arc] > self.others)

    @property
    def undecided(self) -> Mask:
        return (self.may_play | self.may_omit) & ~self.always & ~self.never

    def wanted_direction(self) -> Ints:
        """Return 1 for each arc that should be seen taken more, -1 for less, and otherwise 0."""
        direction = np.zeros_like(self.low)
        direction[self._arc[self.may_omit]] = -1
        direction[self._arc[self.may_play]] = 1
        return direction


def gather(result: Result, budget: Budget) -> Evidence | None:
    """Return what can be learnt in the time about the optimal chains, if any chain is known."""
    if not result.chain:
        return None
    evidence = Evidence(result)
    if result.status == "optimal":
        _Classifier(evidence, budget).run()
    return evidence


def verdicts(result: Result, evidence: Evidence | None) -> Membership:
    graph = result.graph
    if evidence is None:
        never = (allowed_copies(graph.edges, graph.question) == 0) | (result.status == "infeasible")
        return Membership(result, np.where(never, NEVER, UNDECIDED))
    cases = [evidence.always, evidence.never, evidence.undecided]
    return Membership(result, np.select(cases, [ALWAYS, NEVER, UNDECIDED], SOMETIMES))


class _Classifier:
    """Adds to the evidence, by ever dearer methods, until all edges are decided or time is up."""

    def __init__(self, evidence: Evidence, budget: Budget) -> None:
        self._evidence, self._flows, self._budget = evidence, evidence.flows, budget

    def run(self) -> None:
        evidence = self._evidence
        for flow in (evidence.known, *evidence.stationary):
            evidence.see(flow)
        self.explore_ties(evidence.known)
        self.minimise_copies()
        for direction in (1, -1):
            while self.open and self.solve_for_any(direction):
                pass
        for edge in np.flatnonzero(evidence.undecided).tolist():
            if not self.open:
                return
            if evidence.may_play[edge]:
                self.solve_with(edge)
            if self.open and evidence.may_omit[edge]:
                self.solve_without(edge)

    @property
    def open(self) -> bool:
        return not self._budget.expired and bool(self._evidence.undecided.any())

    def explore_ties(self, known: Ints) -> None:
        """See the ties of an optimal flow that move most arcs as wanted, until none moves one."""
        evidence, flows = self._evidence, self._flows
        ties = ties_around(flows, evidence.narrowed, known, self._budget) if self.open else None
        if ties is None:
            return
        if connected := connected_ties(flows, ties, known):
            # An arc that is free and at a limit lies on a residual cycle, so it can move by one.
            flow, lower, upper = connected.flow, connected.network.lower, connected.network.upper
            plain, free = flows.chains.plain, lower < upper
            less, more = flow - (free & (flow == upper)), flow + (free & (flow == lower))
            np.minimum.at(evidence.seen_low, plain, less[: len(plain)])
            np.maximum.at(evidence.seen_high, plain, more[: len(plain)])
        carried = flows.carrier >= 0
        for sign in (1, -1):
            while self.open:
                secondary_weight = np.zeros_like(known)
                wanted = carried & (evidence.wanted_direction() == sign)
                secondary_weight[flows.carrier[wanted]] = sign
                tie = best_tie(flows, ties, known, secondary_weight)
                if tie is None or not evidence.see(tie):
                    break

    def minimise_copies(self) -> None:
        """For each edge with copies, find the flow within the limits that takes it least.

        Such an edge is left out only if all its copies are, which no single step to a tie shows.
        That flow bounds every optimal chain, and it is often one itself.
        """
        evidence, flows = self._evidence, self._flows
        for edge in np.flatnonzero(evidence.may_omit & (flows.most > 1)).tolist():
            arc = flows.graph.arc_of_edge[edge]
            if evidence.narrowed is None or self._budget.expired:
                return
            split, carrier = evidence.narrowed.split, int(flows.carrier[arc])
            if carrier < 0 or evidence.seen_low[arc] <= evidence.others[edge]:
                continue
            penalty = np.where(np.arange(len(split.tail)) == carrier, -1, 0)
            flow = heaviest_flow(replace(split, weight=penalty))
            assert flow is not None  # the limits were narrowed around one
            flow = flow[: len(evidence.known)]
            lower = np.where(np.arange(len(flow)) == carrier, flow, 0)
            fewest = flows.fewest_times(np.min([lower, *evidence.stationary], axis=0))
            evidence.low = np.maximum(evidence.low, fewest)
            if (tie := flows.completed(flow)) is not None:
                evidence.see(tie)

    def solve_for_any(self, direction: int) -> bool:
        """Find an optimal chain that moves any open arc in a direction, or prove that none does.

        Each such arc gets a bonus, too small to outweigh one unit of the true weight. That needs
        all known chains to stand alike on those arcs. Say whether a chain was found.
        """
        evidence, flows, graph = self._evidence, self._flows, self._flows.graph
        asked = (evidence.wanted_direction() == direction) & (flows.pinned == 0)
        asked &= evidence.seen_low == evidence.seen_high
        if direction > 0:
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

        bonus, times = direction * asked, flows.most_times(evidence.known)
        baseline = scale * flows.value + int(bonus @ times)
        perturbed = replace(self._within(evidence.high), weight=scale * graph.weight + bonus)
        outcome = self._solve(perturbed, enough=baseline + 1)
        if self._take(outcome):
            return True
        if outcome.bound is not None and outcome.bound <= baseline:
            evidence.low[asked] = evidence.high[asked] = times[asked]
            evidence.narrow()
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
        return replace(graph, count=np.minimum(graph.count, high + self._flows.pinned))

    def _solve(self, graph: Graph, enough: int) -> Outcome:
        budget = self._budget.until(enough, _SHARE * self._budget.remaining)
        return make_strategy("exact")(graph, budget)

    def _take(self, outcome: Outcome) -> bool:
        """See a solve's chain and its ties, if it is optimal. Say whether it was news."""
        flows, trail = self._flows, np.asarray(outcome.trail, dtype=np.int64)
        if not len(trail) or flows.graph.weight[trail].sum() != flows.value:
            return False
        flow = flows.of_trail(trail)
        news = self._evidence.see(flow)
        if news:
            self.explore_ties(flow)
        return news
