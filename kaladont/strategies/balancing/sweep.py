"""Trying pairs of a source and a sink, and keeping a table of what each gave."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from kaladont.arrays import Ints, Mask
from kaladont.budget import Budget
from kaladont.graph.weights import MAX_TOTAL, as_json
from kaladont.strategies.balancing.balancer import Balanced, Balancer
from kaladont.strategies.interface import Outcome


class Sweep:
    """The rows of the pairs tried so far, and the best of them."""

    def __init__(self, balancer: Balancer, candidates: int, budget: Budget) -> None:
        self._balancer, self._candidates, self._budget = balancer, candidates, budget
        self._rows: list[dict[str, Any]] = []
        self._best: Balanced | None = None

    def run(self, surcharge: int = 0, bridges: Mask | None = None) -> float | None:
        """Balance each pair while time lasts, but at least one, and return the greatest value."""
        balancer, keys, greatest = self._balancer, self._balancer.graph.keys, 0
        balance = balancer.priced(0 if bridges is None else self._charges(surcharge, bridges))
        for start, end, joined in self._pairs():
            found = balance(start, end) if joined else None
            row = {"start": keys[start], "end": keys[end], "surcharge": surcharge}
            self._rows.append(row | self._figures(found))
            if found:
                greatest = max(greatest, found.value)
                if not self._best or found.value > self._best.value:
                    self._best = found
                    self._budget.report(found.value)
                if self._budget.expired:
                    break
        return self._in_units(greatest)

    def outcome(self, **extra: float | None) -> Outcome:
        assert self._best
        figures = self._figures(self._best)
        details = {
            "outside": self._balancer.outside,
            "balanced": figures["balanced"],
            "stranded": figures["stranded"],
            **extra,
            "pairs": self._rows,
        }
        return Outcome(self._balancer.chains.trail(self._best.flow), details=details)

    def _charges(self, surcharge: int, bridges: Mask) -> Ints:
        """Charge each bridge as much as `surcharge` words of the mean weight, within 64 bits."""
        graph = self._balancer.graph
        charge = surcharge * int(graph.weight @ graph.count) // int(graph.count.sum())
        return min(charge, MAX_TOTAL // max(1, int(bridges.sum()))) * bridges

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

    def _pairs(self) -> Iterator[tuple[int, int, bool]]:
        """Yield each start and end, and whether a path joins them, which makes a flow feasible."""
        balancer = self._balancer
        graph, keys = balancer.graph, balancer.keys
        imbalance = graph.imbalance
        sources, sinks = keys[imbalance[keys] > 0], keys[imbalance[keys] < 0]
        if not len(sources):  # balanced already: a circuit may start at any key with a word
            busiest = int(keys[graph.out_degree[keys].argmax()])
            yield busiest, busiest, True
            return

        sources = sources[np.argsort(-imbalance[sources], kind="stable")]
        sinks = sinks[np.argsort(imbalance[sinks], kind="stable")]
        top_sinks, feasible = sinks[: self._candidates], False
        for source in sources[: self._candidates]:
            joined = balancer.reaches(source)[top_sinks]
            feasible |= bool(joined.any())
            for sink, path in zip(top_sinks, joined, strict=True):
                yield source, sink, path
        if not feasible:  # but a walk from a source can only get stuck at a sink
            yield sources[0], sinks[balancer.reaches(sources[0])[sinks]][0], True
