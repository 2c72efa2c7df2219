"""Local search: a good chain at any time, for every kind of graph and question, but no proof."""

from dataclasses import dataclass
from typing import ClassVar

from kaladont.budget import Budget
from kaladont.errors import check_number
from kaladont.flow.chains import ChainNetwork
from kaladont.flow.core import Core
from kaladont.graph.multigraph import Graph
from kaladont.strategies.interface import EVERYTHING, SIDE_CONSTRAINTS, Outcome
from kaladont.strategies.local_search.engine import prepare
from kaladont.strategies.local_search.search import good_chain

__all__ = ["LocalSearch", "good_chain", "prepare"]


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
