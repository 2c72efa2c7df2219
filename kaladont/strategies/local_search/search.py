"""The outer loop of local search: where to start, and when to stop."""

from collections.abc import Callable

import numpy as np

from kaladont.arrays import Ints
from kaladont.budget import Budget
from kaladont.flow.network import Network
from kaladont.strategies.local_search.crossover import crossover
from kaladont.strategies.local_search.first_chains import first_chain
from kaladont.strategies.local_search.flow_start import flow_start
from kaladont.strategies.local_search.landscape import Landscape, Rank
from kaladont.strategies.local_search.portfolio import Portfolio
from kaladont.strategies.local_search.running import ENGINE
from kaladont.strategies.local_search.unsplit import Unsplit

_LEAST_WORK, _MOST_WORK = 150, 10_000_000  # for an effort of 1, whatever the size of the network
_FIRST_WORK = 100  # of the first runs, for each arc
_MOST_FIRST_WORK = 2_000_000
_STALL = 20  # first runs' worth of work without a gain
_POLISH = 0.05  # the share of work and time for a directed network, after its undirected one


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


class _Search:
    """The best flow without subtours so far, which may still lack required arcs."""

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
        self._best: Ints | None = None
        self._rank: Rank | None = None
        self._reported = -1

    @property
    def chain(self) -> Ints | None:
        return self._best if self._rank and self._rank.feasibility == 0 else None

    def offer(self, flow: Ints | None) -> bool:
        """Keep a flow if it is no worse than the best, and say whether it is better."""
        if flow is None:
            return False
        rank, before = self._landscape.rank(flow), self._rank
        if before is None or rank >= before:
            self._best, self._rank = flow, rank
            if rank.feasibility == 0:
                self._announce(rank.value)
        return self._rank != before

    def run(self, effort: float) -> None:
        network, budget, rng = self._network, self._budget, self._rng
        arcs = int(np.count_nonzero(network.upper))
        ENGINE.expect(arcs, budget)
        self.offer(first_chain(self._landscape, rng))
        if self._is_unbeatable():
            return

        # The work grows with the square of a small network's size, and then in proportion.
        unit = int(np.clip(arcs * min(arcs, 1000) // 2, _LEAST_WORK, _MOST_WORK))
        patience = effort * unit
        if (unsplit := Unsplit(network)).network is not None:
            time = budget.silent((1 - _POLISH) * budget.remaining)
            undirected = _Search(unsplit.network, time, rng, self._announce)
            undirected.run(effort)
            if undirected.chain is not None:
                self.offer(unsplit.split(undirected.chain))
                patience = effort * max(_POLISH * unit, _LEAST_WORK)
        elif network.undirected and not network.simple and self._best is not None:
            from kaladont.strategies.local_search.even_start import even_start  # imports scipy

            self.offer(even_start(network, self._best))
        elif (start := flow_start(network, budget, rng)) is not None:
            self._ceiling = min(self._ceiling, start.bound)
            self.offer(start.chain)
        self._improve(patience, first_work=min(_FIRST_WORK * arcs, 2 * unit, _MOST_FIRST_WORK))

    def _improve(self, patience: float, first_work: int) -> None:
        """Make runs until they have gained nothing for so much work.

        A directed chain settles into a route that no run can change much. So once it has stalled
        the search begins anew, and each new line of chains is crossed with the best.
        """
        network, landscape, budget = self._network, self._landscape, self._budget
        if self._best is None or self._is_unbeatable() or budget.expired or not patience:
            return
        ENGINE.expect(patience, budget)
        portfolio, chain = Portfolio(landscape, budget, self._rng, first_work), self._best
        idle = line_idle = 0  # the work since the best has gained, and since `chain` has
        while idle < patience and not self._is_unbeatable() and not budget.expired:
            if not network.undirected and line_idle > _STALL * first_work:
                portfolio, line_idle = Portfolio(landscape, budget, self._rng, first_work), 0
                fresh = first_chain(landscape, self._rng)
                chain = chain if fresh is None else fresh
            before, earlier = portfolio.work, chain
            chain = portfolio.improve(chain)
            work = portfolio.work - before
            line_idle = 0 if landscape.rank(chain) > landscape.rank(earlier) else line_idle + work
            worse, better = sorted([self._best, chain], key=landscape.rank)
            idle = 0 if self.offer(crossover(network, better, worse)) else idle + work

    def _is_unbeatable(self) -> bool:
        return self._rank is not None and self._rank >= Rank(0, self._ceiling, is_long=True)

    def _announce(self, value: int) -> None:
        if value > self._reported:
            self._reported = value
            self._report(value)
