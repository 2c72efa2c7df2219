"""What a strategy is given, and what it gives back."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from threading import Event
from time import monotonic
from typing import Any, Protocol

from kaladont.arrays import Ints
from kaladont.graph.multigraph import Graph
from kaladont.graph.question import Question
from kaladont.graph.steps import Walk

Progress = Callable[[int, int | None], None]  # called with the best value so far, and the bound


class Budget:
    """The time that a strategy has left, and its line to whoever is waiting.

    `warm_start` is a valid chain that the caller has already. A strategy may build on it, and
    `solve` returns it if the strategy finds none as good.
    """

    def __init__(self, seconds: float = math.inf, progress: Progress | None = None) -> None:
        self.warm_start: Walk | None = None
        self._deadline = monotonic() + seconds
        self._progress = progress
        self._interruption = Event()

    @property
    def interrupted(self) -> bool:
        """Whether Ctrl-C has ended this budget."""
        return self._interruption.is_set()

    @interrupted.setter
    def interrupted(self, value: bool) -> None:
        if value:
            self._interruption.set()
        else:
            self._interruption.clear()

    def silent(self, seconds: float = math.inf) -> "Budget":
        """Return a budget for a part of the work: it reports nothing, and ends no later."""
        part = Budget(min(seconds, self.remaining))
        part._interruption = self._interruption
        return part

    @property
    def remaining(self) -> float:
        """Seconds left; none after Ctrl-C."""
        return 0.0 if self.interrupted else max(0.0, self._deadline - monotonic())

    @property
    def expired(self) -> bool:
        return self.remaining == 0

    def report(self, value: int, bound: int | None = None) -> None:
        """Tell of the best value so far (0 without a chain), and a bound, as sums of `weight`."""
        if self._progress:
            self._progress(value, bound)


@dataclass(frozen=True)
class Outcome:
    """A strategy's answer. Nothing in it is believed until `solve` has checked it.

    `trail` is the graph's arcs in playing order, empty if no chain was found. `bound` is a sum of
    `Graph.weight` that no chain exceeds; with no chain, 0 says that there is none, or none that
    weighs anything. `proof` is the steps of a certificate for
    that bound. `details` holds figures, or lists of rows of figures, that JSON can carry.
    """

    trail: Ints | Sequence[int]
    bound: int | None = None
    proof: Sequence[str] | None = None
    details: Mapping[str, Any] = field(default_factory=dict)


class Strategy(Protocol):
    """Any function or callable object of this shape.

    It is asked only the default question, unless it has an attribute `honours` that names the
    fields of `Question` which it can handle, and "weight" and "group" if it can handle those.
    """

    def __call__(self, graph: Graph, budget: Budget, /) -> Outcome: ...


EVERYTHING = (*vars(Question()), "weight", "group")  # the `honours` of an exact strategy


def unhonoured(strategy: Strategy, graph: Graph) -> list[str]:
    """Return the features of a graph and its question that a strategy cannot handle."""
    honours = getattr(strategy, "honours", ())
    return [feature for feature in graph.features() if feature not in honours]
