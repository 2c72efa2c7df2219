"""Teskeredzic's method and its variations: fix the two ends, balance the rest, walk the trail."""

from dataclasses import dataclass
from typing import Any, ClassVar

from kaladont.arrays import Ints
from kaladont.budget import Budget
from kaladont.errors import check_choice, check_number
from kaladont.graph.multigraph import Graph
from kaladont.graph.weights import MAX_TOTAL, as_json
from kaladont.strategies.balancing.balancer import BACKENDS, Balanced, Balancer, strong_bridges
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
        sweep = _Sweep(Balancer(graph, self.backend), self.candidates, budget)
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
        sweep = _Sweep(balancer, self.candidates, budget)
        plain = sweep.run()
        bridges = None if budget.expired else strong_bridges(balancer.tail, balancer.head, budget)
        if bridges is None:
            return sweep.outcome()
        bridges &= balancer.single
        count = int(bridges.sum())
        charge = self.surcharge * int(graph.weight @ graph.count) // int(graph.count.sum())
        charge = min(charge, MAX_TOTAL // max(1, count))  # to stay within 64 bits
        surcharged = sweep.run(self.surcharge, charge * bridges)
        return sweep.outcome(bridges=count, plain=plain, surcharged=surcharged)


class _Sweep:
    """The rows of the pairs tried so far, and the best of them."""

    def __init__(self, balancer: Balancer, candidates: int, budget: Budget) -> None:
        self._balancer, self._candidates, self._budget = balancer, candidates, budget
        self._rows: list[dict[str, Any]] = []
        self._best: Balanced | None = None

    def run(self, surcharge: int = 0, charges: Ints | int = 0) -> float | None:
        """Balance each pair while time lasts, and return the greatest value.

        The first pair is balanced in any case, unless the graph is very large.
        """
        balance = self._balancer.priced(charges, self._budget)
        keys, greatest = self._balancer.graph.keys, None
        for start, end, joined in self._balancer.pairs(self._candidates):
            found = balance(start, end) if joined else None
            if joined and not found:
                break
            row = {"start": keys[start], "end": keys[end], "surcharge": surcharge}
            self._rows.append(row | self._figures(found))
            if found:
                greatest = max(greatest or 0, found.value)
                if not self._best or found.value > self._best.value:
                    self._best = found
                    self._budget.report(found.value)
                if self._budget.expired:
                    break
        return None if greatest is None else self._in_units(greatest)

    def outcome(self, **extra: float | None) -> Outcome:
        if not self._best:
            return Outcome([])
        best, balancer = self._best, self._balancer
        words = {"balanced": best.words, "stranded": best.words - best.length}
        details = {"outside": balancer.outside, **words, **extra, "pairs": self._rows}
        return Outcome(balancer.chains.trail(best.flow), details=details)

    def _figures(self, found: Balanced | None) -> dict[str, Any]:
        figures = {
            "feasible": found is not None,
            "cost": found and self._in_units(found.cost),
            "balanced": found and found.words,
            "stranded": found and found.words - found.length,
            "length": found and found.length,
        }
        if self._balancer.graph.edges.weights:
            figures["value"] = found and self._in_units(found.value)
        return figures

    def _in_units(self, weight: int) -> float | None:
        """Return a sum of weights in their own units, as a number that JSON can carry."""
        return as_json(self._balancer.graph.amount(weight))
