"""Local search: a good chain at any time, for every kind of graph and question, but no proof."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from kaladont.arrays import Ints
from kaladont.budget import Budget
from kaladont.errors import check_number
from kaladont.flow.chains import ChainNetwork
from kaladont.flow.core import Core
from kaladont.flow.network import Network
from kaladont.graph.multigraph import Graph
from kaladont.strategies.interface import EVERYTHING, SIDE_CONSTRAINTS, Outcome
from kaladont.strategies.local_search.annealing import Annealer
from kaladont.strategies.local_search.engine import ENGINE, prepare
from kaladont.strategies.local_search.inner.methods import ANNEAL, KICK
from kaladont.strategies.local_search.landscape import Landscape, Rank
from kaladont.strategies.local_search.starts import even_start, flow_start, random_chain

__all__ = ["LocalSearch", "good_chain", "prepare"]

_LEAST_WORK, _MOST_WORK = 150, 10_000_000  # for an effort of 1, whatever the size of the network
_FIRST_WORK = 100  # of the first runs, for each arc
_MOST_FIRST_WORK = 2_000_000
_MOST_NODES_IN_PYTHON = 100_000  # beyond these, one move in Python could overrun the time limit
RESTART = -1
OPERATORS = ANNEAL, KICK, RESTART  # docs/strategies.md has the ablation that each has passed
_ANNEALING_LENGTH = 3  # its runs are so many times longer, as each must also join its subtours
_GROWTH = 4  # a run is as long as this part of all the operator's earlier runs
PRIORITY = 10  # the operator that gains fastest gets so many times the work of one that does not
_ROUNDS = 4  # of a race between restarts, each twice as long as the last
_CUTOFF = 0.95  # a restart goes on to the next round if it has this share of the round's record


@dataclass(frozen=True)
class LocalSearch:
    """Simulated annealing on alternating cycles, with kicks and restarts.

    It stops when it has gained nothing for a while; `effort` says for how long. The same `seed`
    gives the same chain, unless the time limit ends the search.

    >>> from kaladont import solve
    >>> solve(["kalodont", "kasa", "saka", "kaka", "lomi", "milo"], LocalSearch()).value
    4
    """

    seed: int = 0
    effort: int = 100

    honours: ClassVar = (*EVERYTHING, *SIDE_CONSTRAINTS)

    def __post_init__(self) -> None:
        check_number("seed", self.seed, 0, 2**32 - 1)
        check_number("effort", self.effort, 0, 10**9)

    def prepare(self) -> None:
        """Load the compiled loops. A study calls this before it starts a run's clock."""
        prepare()

    def __call__(self, graph: Graph, budget: Budget) -> Outcome:
        chains = ChainNetwork(graph)
        core = Core(chains.network)
        flow = good_chain(core.network, budget, self.seed, effort=self.effort, report=budget.report)
        if flow is None:
            return Outcome([])
        if len(trail := chains.trail(core.unfold(flow))):
            return Outcome(trail)
        # Nothing weighs more than the empty chain, but the core may have folded away an equal one.
        flow = good_chain(chains.network, budget, self.seed, effort=0)
        return Outcome([] if flow is None else chains.trail(flow))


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
    starts. None does not show that there is no chain, unless the network has no required arcs,
    groups or side constraints. Each better value is passed to `report`. The result depends only on
    the arguments, unless the budget runs out.

    >>> from kaladont import build_graph, load_words
    >>> from kaladont.flow.chains import ChainNetwork
    >>> network = ChainNetwork(build_graph(load_words(["kava", "lomi", "milo"]))).network
    >>> int(network.weight @ good_chain(network, Budget()))
    2
    """
    if not network.upper.any():
        return None
    landscape, rng = Landscape(network), np.random.default_rng(seed)
    best, arcs = _Best(landscape, report), int(np.count_nonzero(network.upper))
    best.offer(start)
    ENGINE.expect(arcs, budget)
    best.offer(random_chain(landscape, budget, rng))
    if best.is_optimal:
        return best.chain

    if network.undirected and not network.simple and best.flow is not None:
        best.offer(even_start(network, best.flow, budget))
    elif (relaxed := flow_start(network, budget, rng)) is not None:
        best.bound = min(best.bound, relaxed.bound)
        best.offer(relaxed.chain)
    if best.flow is None or best.is_optimal or budget.expired or not effort:
        return best.chain

    stop = patience = effort * _unit_of_work(arcs)
    ENGINE.expect(patience, budget)
    if ENGINE.is_compiled or network.size <= _MOST_NODES_IN_PYTHON:
        annealer = Annealer(landscape, budget, rng)
        portfolio = Portfolio(annealer, rng)
        while annealer.work < stop and not best.is_optimal and not budget.expired:
            if best.offer(portfolio.improve(best.flow)):
                stop = annealer.work + patience
    return best.chain


class _Best:
    """The best `flow` without subtours so far. Unlike an incumbent, it may break other limits."""

    def __init__(self, landscape: Landscape, report: Callable[[int], None]) -> None:
        self._landscape, self._report = landscape, report
        self.flow: Ints | None = None
        self.bound = landscape.ceiling()
        self._rank: Rank | None = None

    @property
    def chain(self) -> Ints | None:
        return self.flow if self._rank and self._rank.feasibility == 0 else None

    @property
    def is_optimal(self) -> bool:
        return self._rank is not None and self._rank >= Rank(0, self.bound, is_long=True)

    def offer(self, flow: Ints | None) -> bool:
        """Keep a flow if it is no worse than the best, and say whether it is better."""
        if flow is None:
            return False
        rank, before = self._landscape.rank(flow), self._rank
        if before is None or rank >= before:
            self.flow, self._rank = flow, rank
            if rank.feasibility == 0 and (before is None or rank > before._replace(is_long=True)):
                self._report(rank.value)
        return self._rank != before


def _unit_of_work(arcs: int) -> int:
    """The work for an effort of 1: quadratic in the size of a small network, and then linear."""
    return int(np.clip(arcs * min(arcs, 1000) // 2, _LEAST_WORK, _MOST_WORK))


@dataclass
class _Operator:
    """A kind of run, and its record."""

    method: int
    work: int = 0
    gain_rate: float = 0  # for each unit of work, in its last run
    virtual_time: float = 0  # its work, each run's divided by its priority


class Portfolio:
    """Adaptive operator selection: the operator with the least virtual time runs next."""

    def __init__(self, annealer: Annealer, rng: np.random.Generator) -> None:
        self._landscape, self._annealer = annealer.landscape, annealer
        self._rng, arcs = rng, int(np.count_nonzero(annealer.landscape.network.upper))
        self._first_work = min(_FIRST_WORK * arcs, 2 * _unit_of_work(arcs), _MOST_FIRST_WORK)
        self._operators = [_Operator(method) for method in OPERATORS]
        self._records: list[Rank] = []  # the best of the restarts after each round

    def improve(self, chain: Ints) -> Ints:
        """Make the next run, and return the best chain after it."""
        operator = min(self._operators, key=lambda each: each.virtual_time)
        before = self._annealer.work
        if operator.method == RESTART:
            found = self._restart(chain)
        else:
            work = max(self._first_work, operator.work // _GROWTH)
            work *= _ANNEALING_LENGTH if operator.method == ANNEAL else 1
            found = self._annealer.improve(chain, operator.method, work)

        work = max(1, self._annealer.work - before)
        old, new = self._landscape.rank(chain), self._landscape.rank(found)
        operator.work += work
        operator.gain_rate = max(1, new.value - old.value) / work if new > old else 0
        fastest = max(each.gain_rate for each in self._operators) or 1
        operator.virtual_time += work / (1 + (PRIORITY - 1) * operator.gain_rate / fastest)
        return found

    def _restart(self, chain: Ints) -> Ints:
        """Race a new chain against earlier ones, and return its crossover with `chain`."""
        landscape, network = self._landscape, self._landscape.network
        self._annealer.work += 100 + 4 * len(network.tail)
        fresh = random_chain(landscape, self._annealer.budget, self._rng)
        if fresh is None:
            return chain
        method = ANNEAL if network.undirected else KICK
        for round_ in range(_ROUNDS):
            fresh = self._annealer.improve(fresh, method, self._first_work // 2 << round_)
            rank = landscape.rank(fresh)
            if round_ == len(self._records):
                self._records.append(rank)
                break
            record = self._records[round_]
            self._records[round_] = max(record, rank)
            if rank < record._replace(value=int(record.value - (1 - _CUTOFF) * abs(record.value))):
                break
        worse, better = sorted([fresh, chain], key=landscape.rank)
        return landscape.crossover(better, worse)
