"""What an analysis is given, and what it must refuse."""

from collections.abc import Collection
from typing import Any

from kaladont.budget import Budget
from kaladont.errors import InputError
from kaladont.graph.multigraph import Graph, build_graph
from kaladont.inputs import load
from kaladont.result import Result
from kaladont.solving import solve
from kaladont.wording import option
from kaladont.words.wordlist import WordList

Subject = Any  # a `Result`, a `Graph`, or any source that `kaladont.load` takes

# What a graph's features are called in a refusal. The others go by their option.
_FEATURES = {
    "weight": "weights",
    "negative": "negative weights",
    "group": "groups",
    "undirected": "undirected edges",
    "simple": "simple paths",
}


class NotApplicable(InputError):
    """An analysis has no meaning, or no true bound, for this kind of graph or question."""


def loaded(subject: Subject) -> Graph | Result:
    """Read a source, so that it is read only once. A graph or a result is returned as it is."""
    return subject if isinstance(subject, Graph | Result) else build_graph(load(subject))


def as_graph(subject: Subject) -> Graph:
    """Return the graph of a source, a graph or a result."""
    subject = loaded(subject)
    return subject.graph if isinstance(subject, Result) else subject


def as_result(subject: Subject, budget: Budget | None = None, share: float = 1) -> Result:
    """Return a result as it is, and solve anything else in a share of the time that is left."""
    if isinstance(subject, Result):
        return subject
    graph, budget = as_graph(subject), budget or Budget(60)
    result = solve(graph.edges, question=graph.question, time_limit=share * budget.remaining)
    budget.interrupted |= result.interrupted
    return result


def directed(subject: Subject, analysis: str) -> Graph:
    """Like `as_graph`, but refuse an undirected one, which has no sources, sinks or dead ends."""
    graph = as_graph(subject)
    if graph.question.undirected:
        raise NotApplicable(
            f"{analysis} cannot handle undirected edges. "
            "For their degrees, see the table or the figure named usage."
        )
    return graph


def require_edges(graph: Graph) -> None:
    """Refuse a question that leaves out every edge."""
    if not graph.count.any():
        raise InputError(f"Every {graph.edges.noun} is excluded, so there is nothing to show.")


def plain(subject: Subject, analysis: str, but: Collection[str] = ()) -> Graph:
    """Like `as_graph`, but refuse every weight, group and option that is not in `but`."""
    graph = as_graph(subject)
    refused = [name for name in graph.features() if name not in but]
    if refused:
        feature = _FEATURES.get(refused[0]) or option(refused[0])
        raise NotApplicable(f"{analysis} cannot handle {feature}.")
    return graph


def best_result(subject: Subject, analysis: str, budget: Budget) -> Result:
    """Solve a `plain` graph, or improve a chain that is not optimal, in up to half of the time.

    >>> toy = ["ruka", "kava", "vaza", "zamka", "kapa", "papa", "kasa", "kalodont"]
    >>> best_result(solve(toy, "balance"), "An example", Budget()).status
    'optimal'
    """
    graph, given = plain(subject, analysis), subject if isinstance(subject, Result) else None
    if given and (given.status == "optimal" or budget.expired):
        return given
    found = as_result(graph, budget, share=0.5)
    return given if given and given.value > found.value else found


def spelled_words(graph: Graph) -> WordList | None:
    """Return the word list behind a graph, unless there is none or it is a count table."""
    words = graph.edges
    return words if isinstance(words, WordList) and not words.is_table else None
