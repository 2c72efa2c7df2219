"""What an analysis is given, and what it must refuse."""

from typing import Any

from kaladont.budget import Budget
from kaladont.errors import InputError
from kaladont.graph.multigraph import Graph, build_graph
from kaladont.inputs import load
from kaladont.result import Result
from kaladont.solving import solve

Subject = Any  # a `Result`, a `Graph`, or any source that `kaladont.load` takes

# What each feature is called in a refusal. All others are options of a question.
_FEATURES = {
    "weight": "weights",
    "group": "groups",
    "undirected": "undirected edges",
    "simple": "simple paths",
}


class NotApplicable(InputError):
    """An analysis has no meaning, or no true bound, for this kind of graph or question."""


def as_graph(subject: Subject) -> Graph:
    """Return the graph of a source, a graph or a result.

    >>> as_graph(["kava", "vaza"])
    <Graph: 3 keys, 2 arcs>
    """
    if isinstance(subject, Result):
        return subject.graph
    return subject if isinstance(subject, Graph) else build_graph(load(subject))


def as_result(subject: Subject, time_limit: float = 60.0) -> Result:
    """Return a result as it is, and solve anything else.

    >>> as_result(["kava", "vaza"]).length
    2
    """
    if isinstance(subject, Result):
        return subject
    if isinstance(subject, Graph):
        return solve(subject.edges, question=subject.question, time_limit=time_limit)
    return solve(subject, time_limit=time_limit)


def best_result(subject: Subject, budget: Budget) -> Result:
    """Like `as_result`, but spend up to half of the time on improving a chain that is not optimal.

    >>> toy = ["ruka", "kava", "vaza", "zamka", "kapa", "papa", "kasa", "kalodont"]
    >>> best_result(solve(toy, "balance"), Budget()).status
    'optimal'
    """
    given = subject if isinstance(subject, Result) else None
    if given and (given.status == "optimal" or budget.expired):
        return given
    found = as_result(as_graph(subject), budget.remaining / 2)
    budget.interrupted |= found.interrupted
    return given if given and given.value > found.value else found


def require_directed(graph: Graph, analysis: str) -> None:
    """Refuse an undirected graph, which has no sources, sinks or dead endings."""
    if graph.question.undirected:
        raise NotApplicable(
            f"{analysis} cannot handle undirected edges. "
            "For their degrees, see the table or the figure named usage."
        )


def require_plain(graph: Graph, analysis: str) -> None:
    """Refuse all but the plain question: the most edges, each taken in its own direction."""
    features = graph.features()
    if named := [_FEATURES[feature] for feature in features if feature in _FEATURES]:
        raise NotApplicable(f"{analysis} cannot handle {' or '.join(named)}.")
    if features:
        raise NotApplicable(f"{analysis} is of the longest chain. Solve without a question.")
