"""Teskeredzic's method and its variations: fix the two ends, balance the rest, walk the trail."""

from dataclasses import dataclass
from typing import ClassVar

from kaladont.budget import Budget
from kaladont.errors import check_choice, check_number
from kaladont.graph.multigraph import Graph
from kaladont.strategies.balancing.balancer import BACKENDS, Balancer
from kaladont.strategies.balancing.bridges import strong_bridges
from kaladont.strategies.balancing.sweep import Sweep
from kaladont.strategies.interface import Outcome

__all__ = ["Balance", "BridgeAware", "MultiPair"]


@dataclass(frozen=True)
class Balance:
    """Balance the largest component from its largest source to its largest sink.

    >>> from kaladont import solve
    >>> details = solve(["kasa", "kosa", "sat", "koko", "www"], Balance()).details
    >>> details["outside"], details["balanced"], details["stranded"]
    (1, 3, 1)
    """

    backend: str = "ortools"

    honours: ClassVar = ("weight",)

    def __post_init__(self) -> None:
        check_choice("backend", self.backend, BACKENDS)

    def __call__(self, graph: Graph, budget: Budget) -> Outcome:
        return MultiPair(1, self.backend)(graph, budget)


@dataclass(frozen=True)
class MultiPair:
    """Balance from each of the `candidates` largest sources to each of as many sinks."""

    candidates: int = 3
    backend: str = "ortools"

    honours: ClassVar = ("weight",)

    def __post_init__(self) -> None:
        check_number("candidates", self.candidates, 1)
        check_choice("backend", self.backend, BACKENDS)

    def __call__(self, graph: Graph, budget: Budget) -> Outcome:
        sweep = Sweep(Balancer(graph, self.backend), self.candidates, budget)
        sweep.run()
        return sweep.outcome()


@dataclass(frozen=True)
class BridgeAware(MultiPair):
    """Sweep the pairs again, with `surcharge` added to the cost of removing a bridge.

    Sparing a bridge can cost more words than it saves, so the better of the two sweeps is kept.
    With weights, the surcharge is counted in edges of the mean weight.
    """

    surcharge: int = 1000

    def __post_init__(self) -> None:
        super().__post_init__()
        check_number("surcharge", self.surcharge, 0, 10**9)

    def __call__(self, graph: Graph, budget: Budget) -> Outcome:
        balancer = Balancer(graph, self.backend)
        sweep = Sweep(balancer, self.candidates, budget)
        plain = sweep.run()
        bridges = None if budget.expired else strong_bridges(balancer.tail, balancer.head, budget)
        if bridges is None:
            return sweep.outcome()
        bridges &= balancer.single
        surcharged = sweep.run(self.surcharge, bridges)
        return sweep.outcome(bridges=int(bridges.sum()), plain=plain, surcharged=surcharged)
