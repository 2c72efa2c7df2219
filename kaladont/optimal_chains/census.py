"""Listing the optimal flows, and counting their chains: exactly, or as a lower bound."""

from collections.abc import Iterator
from dataclasses import replace
from random import Random

import numpy as np
from flint import fmpz

from kaladont.arrays import Ints, Mask
from kaladont.budget import Budget
from kaladont.optimal_chains.chains import Choices, FlowChains
from kaladont.optimal_chains.euler_trails import arborescences_lower_bound, count_arborescences
from kaladont.optimal_chains.evidence import Evidence
from kaladont.optimal_chains.flows import Flows
from kaladont.optimal_chains.narrowing import Narrowed, narrow
from kaladont.optimal_chains.selections import at_random
from kaladont.optimal_chains.ties import random_ties

_TRIAL = 1.5  # seconds of search before its size is judged, and of counting for a mere bound
_HOPELESS = 100  # a search is given up if it looks this many times longer than the time left
_ENDLESS = 2.0**-40  # and if it gets this deep before its first flow, whatever the time

_Change = tuple[tuple[int, ...], tuple[int, ...]]  # arcs on which a flow differs, and its times


class Census:
    """The optimal flows found so far, from a known one on, and the chains of each.

    `complete` says that there are no other flows, and `exact` that `total` is the number of optimal
    chains. Otherwise it is a lower bound.
    """

    def __init__(self, evidence: Evidence, known: Ints) -> None:
        self._evidence, self._known = evidence, known
        self._choices = Choices(evidence.flows)
        self._changes = [self._change(known)]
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

    def all_chains(self, budget: Budget) -> Iterator[Ints]:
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

    def random_chains(self, random: Random) -> Iterator[Ints]:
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
        evidence.see_no_more()

    def count_chains(self, budget: Budget) -> None:
        """Count the chains of the first flow, and of as many more as the time allows."""
        if not self.complete:
            budget = budget.silent(_TRIAL)
        exact = self.complete
        for at in range(len(self)):
            if at and budget.expired:
                return
            chains = self._chains(at)
            trees = count_arborescences(chains.inner, chains.root, budget)
            if trees is None:
                trees, exact = arborescences_lower_bound(chains.inner, chains.root), False
            self._counts.append(chains.count(trees))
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
