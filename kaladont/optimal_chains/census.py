"""The optimal flows, and the chains of each: counted, listed and drawn at random.

A chain of a flow is a start, a selection of edges for each arc and each node's merged loops, and an
Euler trail of those edges.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from math import lcm
from random import Random

import numpy as np
from flint import fmpq, fmpz

from kaladont.arrays import Ints, Mask, sum_by
from kaladont.budget import Budget
from kaladont.flow.network import FIRST_KEY, SINK
from kaladont.graph.edges import Steps
from kaladont.optimal_chains.euler_trails import Arcs, all_trails, count_trails, random_trail
from kaladont.optimal_chains.flows import Flows
from kaladont.optimal_chains.narrowing import Narrowed, narrow, random_ties
from kaladont.optimal_chains.selections import (
    Choose,
    Item,
    Selections,
    at_random,
    every_outcome,
    product,
)
from kaladont.optimal_chains.verdicts import Evidence

_TRIAL = 1.5  # seconds of search before its size is judged, and of counting for a mere bound
_HOPELESS = 100  # a search is given up if it looks this many times longer than the time left
_ENDLESS = 2.0**-40  # and if it gets this deep before its first flow, whatever the time

_Change = tuple[tuple[int, ...], tuple[int, ...]]  # arcs on which a flow differs, and its times
_LINK = -1  # in place of an edge


class Choices:
    """The selections of each inner arc's edges, and of each node's merged loops."""

    def __init__(self, flows: Flows) -> None:
        self.flows, graph = flows, flows.graph
        self._first_member = np.append(graph.first_member, len(graph.members))
        self._loops_at: dict[int, list[int]] = defaultdict(list)
        for arc in np.flatnonzero(flows.is_merged_loop).tolist():
            self._loops_at[FIRST_KEY + int(graph.prefix[arc])].append(arc)
        sizes = np.diff(self._first_member)[flows.chains.plain]
        self.has_choice = np.pad(sizes > 1, (0, len(flows.network.tail) - len(sizes)))
        self.of_arc, self.of_loops = cache(self._of_arc), cache(self._of_loops)

    def _of_arc(self, arc: int) -> Selections:
        plain, most = self.flows.chains.plain, int(self.flows.network.upper[arc])
        return Selections(self._items(plain[arc]) if arc < len(plain) else [Item(_LINK, 0, most)])

    def _of_loops(self, node: int, visits: int) -> tuple[Selections, dict[int, fmpz]]:
        """Also return, for each number of loops, the ways to spread so many over the visits.

        An optimal chain that visits a node takes all its loops, but for weightless ones.
        """
        items = []
        for arc in self._loops_at[node]:
            optional = self.flows.graph.weight[arc] == 0
            items += [i if optional else i._replace(least=i.most) for i in self._items(arc)]
        loops = Selections(items)
        return loops, {n: loops.count(n) * fmpz.bin_uiui(n + visits - 1, n) for n in loops.lengths}

    def _items(self, arc: int) -> list[Item]:
        least, most = self.flows.least, self.flows.most
        edges = self.flows.graph.members[self._first_member[arc] : self._first_member[arc + 1]]
        return [Item(e, int(least[e]), int(most[e])) for e in edges.tolist() if most[e]]


class FlowChains:
    """The chains of one flow."""

    def __init__(self, choices: Choices, flow: Ints) -> None:
        self._choices, self._flow = choices, flow
        flows, network = choices.flows, choices.flows.network
        self._used = used = np.flatnonzero(flow * flows.is_inner)
        self._inner = Arcs(network.tail[used], network.head[used], flow[used])
        self._starts, self._ends = (nodes.tolist() for nodes in flows.ends(flow))
        self._exits = sum_by(self._inner.tail, self._inner.times, network.size).tolist()
        self._looped: list[int] = network.tail[flows.is_merged & (flow > 0)].tolist()
        self._fewest_loops = int(flows.is_only_loops(flow))  # a chain is never empty

    def count(self, budget: Budget) -> tuple[fmpz, bool]:
        """Return the number of chains, or else a lower bound, and whether it is the number."""
        choices, shares, root = self._choices, self._shares(), self._ends[0]
        trails, is_exact = count_trails(self._inner, root, budget)
        arcs = self._used[choices.has_choice[self._used]].tolist()
        ways = [choices.of_arc(arc).count(int(self._flow[arc])) for arc in arcs]
        ways += [self._loop_ways(node, is_end=node == root) for node in self._looped]
        return trails * product(ways) * sum(shares) // shares[0], is_exact

    def __iter__(self) -> Iterator[Steps]:
        for edges, arcs, start, _ in every_outcome(self._select):
            for trail in all_trails(arcs, start):
                yield self._chain(edges[trail], start)

    def draw(self, random: Random) -> Steps:
        """Return a chain drawn uniformly from all."""
        edges, arcs, start, end = self._select(at_random(random))
        return self._chain(edges[random_trail(arcs, start, end, random)], start)

    def _select(self, choose: Choose) -> tuple[Ints, Arcs, int, int]:
        """Return the edges of a chain, the arcs that they form, and its start and end."""
        at = choose(self._shares())
        start, end, rows = self._starts[at], self._ends[at], []
        for arc, (tail, head, times) in zip(self._used.tolist(), self._inner.rows(), strict=True):
            selected = self._choices.of_arc(arc).select(times, choose)
            rows += [(edge, tail, head, n) for edge, n in selected.items() if n]
        for node in self._looped:
            loops, ways = self._loops(node, is_end=node == end)
            selected = loops.select(list(ways)[choose(list(ways.values()))], choose)
            rows += [(edge, node, node, n) for edge, n in selected.items() if n]
        edges, *arcs = np.array(rows, dtype=np.int64).reshape(-1, 4).T
        return edges, Arcs(*arcs), start, end

    def _chain(self, edges: Ints, start: int) -> Steps:
        flows = self._choices.flows
        last = [] if start == SINK else flows.last  # the first edge may be the last as well
        chain = np.concatenate([flows.first, edges[edges != _LINK], last]).astype(np.int64)
        return Steps(chain, np.zeros(len(chain), dtype=bool))

    def _shares(self) -> list[fmpz]:
        """Return numbers in proportion to the chains from each start.

        A closed trail can be cut open at each of a node's exits, and then visits it once more.
        """
        if len(self._starts) == 1:
            return [fmpz(1)]
        shares = {node: fmpq(self._exits[node]) for node in self._starts}
        for node in shares.keys() & self._looped:
            shares[node] *= fmpq(self._loop_ways(node, is_end=True), self._loop_ways(node))
        unit = lcm(*(int(share.denom()) for share in shares.values()))
        return [(share * unit).numer() for share in shares.values()]

    def _loops(self, node: int, *, is_end: bool) -> tuple[Selections, dict[int, fmpz]]:
        loops, ways = self._choices.of_loops(node, self._exits[node] + is_end)
        return loops, {n: ways[n] for n in ways if n >= self._fewest_loops}

    def _loop_ways(self, node: int, *, is_end: bool = False) -> fmpz:
        return sum(self._loops(node, is_end=is_end)[1].values(), fmpz(0))


class Census:
    """The optimal flows found so far, from a known one on, and the chains of each.

    `complete` says that there are no other flows, and `exact` that `total` is the number of optimal
    chains. Otherwise it is a lower bound.
    """

    def __init__(self, evidence: Evidence) -> None:
        self._evidence, self._known = evidence, evidence.known
        self._choices = Choices(evidence.flows)
        self._changes = [self._change(self._known)]
        self._counts: list[fmpz] = []  # of the first flows
        self.complete = self.exact = False

    def __len__(self) -> int:
        return len(self._changes)

    @property
    def total(self) -> fmpz:
        return sum(self._counts, fmpz(0)) + len(self) - len(self._counts)

    @property
    def uniform(self) -> bool:
        """Whether `random_chains` gives every optimal chain the same chance."""
        return self.exact or (self.complete and len(self) == 1)

    def all_chains(self, budget: Budget) -> Iterator[Steps]:
        """Yield each optimal chain once. If flows are missing, search for them within a budget."""
        for at in range(len(self)):
            yield from self._chains(at)
        if not self.complete:
            seen = set(self._changes)
            for flow, _ in optimal_flows(self._evidence.flows, self._evidence.narrowed):
                if flow is not None and self._change(flow) not in seen:
                    yield from FlowChains(self._choices, flow)
                if budget.expired:
                    raise TimeoutError("The time ran out before all optimal chains were listed.")

    def random_chains(self, random: Random) -> Iterator[Steps]:
        """Draw optimal chains without end."""
        while self.uniform:
            yield self._chains(at_random(random)(self._counts)).draw(random)
        for flow in random_ties(self._evidence.flows, self._known, random):
            yield FlowChains(self._choices, flow).draw(random)

    def list_flows(self, budget: Budget) -> None:
        """Find all flows, unless the time runs out or plainly will."""
        evidence = self._evidence
        if budget.expired:
            return
        evidence.narrow()
        for flow, progress in optimal_flows(evidence.flows, evidence.narrowed):
            if flow is not None and (change := self._change(flow)) != self._changes[0]:
                evidence.see(flow)
                self._changes.append(change)
            spent = budget.elapsed
            hopeless = spent > _TRIAL and spent > _HOPELESS * progress * budget.remaining
            if progress < _ENDLESS or budget.expired or hopeless:
                return
        self._changes.sort()  # so that a seed's sample does not depend on the order of the search
        self.complete = True
        evidence.low, evidence.high = evidence.seen_low, evidence.seen_high  # all have been seen

    def count_chains(self, budget: Budget) -> None:
        """Count the chains of the first flow, and of as many more as the time allows."""
        if not self.complete:
            budget = budget.silent(_TRIAL)
        exact = self.complete
        for at in range(len(self)):
            if at and budget.expired:
                return
            count, is_exact = self._chains(at).count(budget)
            self._counts.append(count)
            exact &= is_exact
        self.exact = exact

    def _chains(self, at: int) -> FlowChains:
        flow, (arcs, times) = self._known.copy(), self._changes[at]
        flow[list(arcs)] = times
        return FlowChains(self._choices, flow)

    def _change(self, flow: Ints) -> _Change:
        arcs = np.flatnonzero(flow != self._known)
        return tuple(arcs.tolist()), tuple(flow[arcs].tolist())


def optimal_flows(flows: Flows, root: Narrowed | None) -> Iterator[tuple[Ints | None, float]]:
    """Find each optimal flow once: the stationary ones, then those within some limits.

    Each node of the search yields its flow, if it has one, and a guess at the share of work done.
    The search is depth first, and takes the two halves of a split in random order. Each half is
    given half of its parent's share of the work, which makes Knuth's estimate of the tree's size.
    """
    for flow in flows.stationary():
        yield flow, 1.0  # these need no search, so nothing speaks against going on
    waiting, done, random = [(root, 1.0)] if root else [], 0.0, Random(0)
    while waiting:
        node, share = waiting.pop()
        free = flows.is_inner & (node.network.lower < node.network.upper)
        halves = _branch(flows, node, free, random) if free.any() else []
        waiting += [(half, share / len(halves)) for half in halves]
        yield None if free.any() else flows.completed(node.flow), done + share
        if not halves:
            done += share


def _branch(flows: Flows, node: Narrowed, free: Mask, random: Random) -> list[Narrowed]:
    """Split the range of one free arc, and return the halves that may hold a chain."""
    network, flow = node.network, node.flow
    # An arc between its limits may be fixed although it looks free; one at a limit seldom is.
    at_limit = free & ((flow == network.lower) | (flow == network.upper))
    choices = np.flatnonzero(at_limit if at_limit.any() else free)
    arc = choices[random.randrange(len(choices))]
    lower, upper = network.lower.copy(), network.upper.copy()
    upper[arc] = min(flow[arc], upper[arc] - 1)
    lower[arc] = upper[arc] + 1
    halves = [replace(network, lower=lower), replace(network, upper=upper)]
    random.shuffle(halves)
    return [narrowed for half in halves if (narrowed := narrow(flows, half))]
