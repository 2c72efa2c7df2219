"""The outer loop of local search: where to start, what to try next, and when to stop."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from kaladont.arrays import Ints
from kaladont.flow.network import Network
from kaladont.strategies.interface import Budget
from kaladont.strategies.local_search.annealer import Annealer
from kaladont.strategies.local_search.first_chains import first_chain
from kaladont.strategies.local_search.flow_start import flow_start
from kaladont.strategies.local_search.landscape import Landscape, Rank
from kaladont.strategies.local_search.running import ENGINE
from kaladont.strategies.local_search.unsplit import Unsplit

_MOST_WORK = 10_000_000  # for an effort of 1, however large the network
LOG = []
P = dict(w0=100, fav=6, promote=0.95, grow=4, nar=1, fs=1)


def good_chain(
    network: Network,
    budget: Budget,
    seed: int = 0,
    start: Ints | None = None,
    effort: float = 1,
    report: Callable[[int], None] = lambda value: None,
) -> Ints | None:
    """Return the flow of a heavy chain, which is at least as heavy as the chain `start`.

    The search ends when it has gained nothing for an amount of work in proportion to `effort`, and
    to the size of the network. An effort of 0, like a budget with no time, gives the best of the
    starts. None does not show that there is no chain, unless the network has no required arcs and
    no groups. Each better value is passed to `report`. The result depends only on the arguments,
    unless the budget runs out.

    >>> from kaladont import build_graph, load_words
    >>> from kaladont.flow.chains import ChainNetwork
    >>> network = ChainNetwork(build_graph(load_words(["kava", "lomi", "milo"]))).network
    >>> int(network.weight @ good_chain(network, Budget()))
    2
    """
    if not network.upper.any():
        return None
    search = _Search(network, budget, np.random.default_rng(seed), report)
    search.offer(start)
    search.run(effort)
    return search.chain


@dataclass
class _Method:
    """A way to look for a better chain, and its share of the work."""

    run: Callable[[int], None]  # takes the work that the method has done so far
    work: int = 0
    debt: float = 0  # its work, counted for less after it has found something


class _Search:
    def __init__(
        self,
        network: Network,
        budget: Budget,
        rng: np.random.Generator,
        report: Callable[[int], None],
    ) -> None:
        self._network, self._budget, self._rng, self._report = network, budget, rng, report
        self._landscape = Landscape(network)
        self._ceiling = self._landscape.ceiling()
        self._best: Ints | None = None  # it may lack required arcs
        self._rank: Rank | None = None
        self._records: list[Rank] = []  # the best that a fresh start has had after each run

    @property
    def chain(self) -> Ints | None:
        return self._best if self._rank and self._rank.feasibility == 0 else None

    @property
    def _is_over(self) -> bool:
        return self._rank is not None and self._rank >= Rank(0, self._ceiling, True)

    def offer(self, flow: Ints | None) -> None:
        """Keep a flow without subtours if it is no worse than the best so far."""
        if flow is None:
            return
        rank, before = self._landscape.rank(flow), self._rank
        if before is None or rank >= before:
            self._best, self._rank = flow, rank
            if rank.feasibility == 0 and rank != before:
                self._report(rank.value)

    def run(self, effort: float) -> None:
        network, budget = self._network, self._budget
        arcs = int(np.count_nonzero(network.upper))
        unit_work = min(arcs * min(arcs, 1000) // 2, _MOST_WORK)
        self._first_work = max(400, min(P["w0"] * arcs, unit_work))
        ENGINE.expect(arcs, budget)
        self.offer(first_chain(self._landscape, self._rng))
        if self._is_over:
            return

        unsplit = Unsplit(network)
        if unsplit.network is not None:
            inside = _Search(
                unsplit.network,
                budget.silent(0.95 * budget.remaining),
                self._rng,
                self._report_if_better,
            )
            inside.run(effort)
            if inside.chain is not None:
                self.offer(unsplit.split(inside.chain))
                effort = min(effort, max(effort / 20, 0.1)) if arcs > 100 else effort
        elif (start := flow_start(network, budget, self._rng)) is not None:
            self._ceiling = min(self._ceiling, start.bound)
            self.offer(start.chain)
        if self._best is not None and not self._is_over and not budget.expired and effort:
            self._improve(effort * unit_work)

    def _report_if_better(self, value: int) -> None:
        if self._rank is None or value > self._rank.value:
            self._report(value)

    def _improve(self, patience: float) -> None:
        """Take turns among the methods, until they have gained nothing for so much work."""
        ENGINE.expect(patience, self._budget)
        self._annealer = annealer = Annealer(self._landscape, self._budget, self._rng)
        methods = [
            _Method(self._anneal),
            _Method(self._loosen),
            _Method(self._kick),
            _Method(self._start_afresh),
        ]
        last_gain = 0
        while annealer.work - last_gain < patience and not (self._is_over or self._budget.expired):
            method = min(methods, key=lambda method: method.debt)
            work, rank = annealer.work, self._rank
            method.run(method.work)
            work = annealer.work - work
            method.work += work
            if self._rank == rank:
                method.debt += work / (P["fs"] if method is methods[3] else 1)
            else:
                method.debt += work / P["fav"]
                last_gain = annealer.work
                LOG.append((method.run.__name__[1], annealer.work // 100000, self._rank.value))

    def _longer(self, done: int) -> int:
        return max(self._first_work, done // P["grow"])

    def _anneal(self, done: int) -> None:
        self.offer(self._annealer.anneal(self._best, self._longer(done)))

    def _loosen(self, done: int) -> None:
        self.offer(self._annealer.loosen(self._best, 2 * self._longer(done)))

    def _kick(self, done: int) -> None:
        self.offer(self._annealer.kick(self._best, self._longer(done)))

    def _start_afresh(self, done: int) -> None:
        """Race a new chain against the earlier ones: it gets longer runs while it keeps up."""
        annealer = self._annealer
        annealer.work += self._first_work // 10
        flow = first_chain(
            self._landscape,
            self._rng,
            min(1, self._network.size ** -self._rng.uniform(-P["nar"], 1)),
        )
        improve = annealer.loosen if self._network.undirected else annealer.kick
        for run in range(4):
            if flow is None or self._budget.expired:
                return
            flow = improve(flow, self._first_work << run >> 1)
            self.offer(flow)
            rank = self._landscape.rank(flow)
            if run == len(self._records):
                self._records.append(rank)
                return
            record = self._records[run]
            self._records[run] = max(record, rank)
            if rank < record._replace(value=int(record.value * P["promote"])):
                return
