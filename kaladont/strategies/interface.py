"""What a strategy is given, and what it gives back."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol

from kaladont.arrays import Ints
from kaladont.budget import Budget
from kaladont.graph.multigraph import Graph

__all__ = ["EVERYTHING", "SIDE_CONSTRAINTS", "Budget", "Outcome", "Strategy", "unhonoured"]


@dataclass(frozen=True)
class Outcome:
    """A strategy's answer. Nothing in it is believed until `solve` has checked it.

    `trail` is the graph's arcs in playing order, empty if no chain was found. `bound` is a sum of
    `Graph.weight` that no chain exceeds. With no chain, a bound of `Graph.floor`, which is usually
    0, says that there is none, or none that weighs anything. `proof` is the steps of a certificate
    for the bound. `details` holds figures, or lists of rows of figures, that JSON can carry.
    """

    trail: Ints | Sequence[int]
    bound: int | None = None
    proof: Sequence[str] | None = None
    details: Mapping[str, Any] = field(default_factory=dict)


class Strategy(Protocol):
    """Any function or callable object of this shape.

    It is asked only the default question, unless it has an attribute `honours` that names the
    fields of `Question` which it can handle, and those of "weight", "negative" (weights) and
    "group".
    """

    def __call__(self, graph: Graph, budget: Budget, /) -> Outcome: ...


# What a strategy honours if it keeps a network's limits, balance and groups.
EVERYTHING = (
    *("objective", "start", "end", "closed", "first", "last", "require", "exclude"),
    *("undirected", "simple", "weight", "group"),
)
# And what it honours besides if it keeps `Graph.side`, and takes `Graph.floor` for no chain.
SIDE_CONSTRAINTS = ("at_most", "at_least", "per_group", "via", "avoid", "negative")


def unhonoured(strategy: Strategy, graph: Graph) -> list[str]:
    """Return the features of a graph and its question that a strategy cannot handle."""
    honours = getattr(strategy, "honours", ())
    return [feature for feature in graph.features() if feature not in honours]
