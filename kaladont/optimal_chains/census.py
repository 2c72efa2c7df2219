"""The number of optimal chains, or a lower bound on it."""

from time import monotonic
from typing import NamedTuple

import numpy as np
from flint import fmpz

from kaladont.arrays import Ints
from kaladont.budget import Budget
from kaladont.optimal_chains.arborescences import count_arborescences, some_arborescences
from kaladont.optimal_chains.chains import Choices, FlowChains
from kaladont.optimal_chains.evidence import Evidence
from kaladont.optimal_chains.search import search

_TRIAL = 1.5  # seconds of search before its size is judged, and of counting for a mere bound
_HOPELESS = 100  # a search is given up if it looks this many times longer than the time left
_ENDLESS = 2.0**-40  # and if it gets this deep before its first flow, whatever the time


class _Change(NamedTuple):
    """A flow, stored as its difference from the first one."""

    arcs: tuple[int, ...]
    times: tuple[int, ...]


class Census:
    """The optimal flows found so far, from a known one on, and the chains of each.

    `complete` says that there are no other flows, and `exact` that `total` is the number of optimal
    chains. Otherwise it is a lower bound.
    """

    def __init__(self, evidence: Evidence, known: Ints) -> None:
        self._evidence, self._known = evidence, known
        self.choices = Choices(evidence.flows)
        self._changes = [_Change((), ())]
        self._seen = set(self._changes)
        self.counts: list[fmpz] = []  # of the first flows
        self.complete = self.exact = False

    def __len__(self) -> int:
        return len(self._changes)

    def __contains__(self, flow: Ints) -> bool:
        return self._change(flow) in self._seen

    @property
    def total(self) -> fmpz:
        return sum(self.counts, fmpz(0)) + len(self) - len(self.counts)

    def chains(self, at: int) -> FlowChains:
        """Return the chains of one of the flows."""
        flow, change = self._known.copy(), self._changes[at]
        flow[list(change.arcs)] = change.times
        return FlowChains(self.choices, flow)

    def list_flows(self, budget: Budget) -> None:
        """Find all flows, unless the time runs out or plainly will."""
        evidence, began = self._evidence, monotonic()
        if budget.expired:
            return
        evidence.narrow()
        for flow, progress in search(evidence.flows, evidence.narrowed):
            if flow is not None:
                self._add(flow)
            spent = monotonic() - began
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
            chains = self.chains(at)
            trees = count_arborescences(chains.inner, chains.root, budget)
            if trees is None:
                trees, exact = some_arborescences(chains.inner, chains.root), False
            self.counts.append(chains.count(trees))
        self.exact = exact

    def _add(self, flow: Ints) -> None:
        if (change := self._change(flow)) not in self._seen:
            self._evidence.see(flow)
            self._changes.append(change)
            self._seen.add(change)

    def _change(self, flow: Ints) -> _Change:
        arcs = np.flatnonzero(flow != self._known)
        return _Change(tuple(arcs.tolist()), tuple(flow[arcs].tolist()))
