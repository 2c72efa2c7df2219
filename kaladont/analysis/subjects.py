"""What an analysis is given, what it must refuse, and what it calls things."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pathlib import PurePath
from typing import Any

import pandas as pd

from kaladont.budget import Budget
from kaladont.errors import InputError
from kaladont.graph.multigraph import Graph, build_graph
from kaladont.inputs import load
from kaladont.result import Result
from kaladont.solving import solve
from kaladont.wording import counted, exact, option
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


def best_result(subject: Subject, budget: Budget) -> Result:
    """Like `as_result`, but spend up to half of the time on improving a chain that is not optimal.

    >>> toy = ["ruka", "kava", "vaza", "zamka", "kapa", "papa", "kasa", "kalodont"]
    >>> best_result(solve(toy, "balance"), Budget()).status
    'optimal'
    """
    given = subject if isinstance(subject, Result) else None
    if given and (given.status == "optimal" or budget.expired):
        return given
    found = as_result(as_graph(subject), budget, share=0.5)
    return given if given and given.value > found.value else found


def require_directed(graph: Graph, analysis: str) -> None:
    """Refuse an undirected graph, which has no sources, sinks or dead endings."""
    if graph.question.undirected:
        raise NotApplicable(
            f"{analysis} cannot handle undirected edges. "
            "For their degrees, see the table or the figure named usage."
        )


def require_edges(graph: Graph) -> None:
    """Refuse a question that leaves out every edge."""
    if not graph.count.any():
        raise InputError(f"Every {graph.edges.noun} is excluded, so there is nothing to show.")


def require_plain(graph: Graph, analysis: str, but: Collection[str] = ()) -> None:
    """Refuse all but the plain question, the most edges in their own direction, and `but`."""
    refused = [_FEATURES.get(name) or option(name) for name in graph.features() if name not in but]
    if refused:
        raise NotApplicable(f"{analysis} cannot handle {' or '.join(refused)}.")


@dataclass(frozen=True)
class Terms:
    """The vocabulary for one kind of source."""

    edge: str
    node: str
    whole: str
    leaving: str  # the edges that out-degree counts
    entering: str
    plays: str
    played: str
    names: Mapping[str, str]  # of columns and rows, where they differ from those for words

    def name(self, for_words: str) -> str:
        """Return the name of a column or a row, given its name for a word list."""
        return self.names.get(for_words, for_words)

    def headed(self, table: pd.DataFrame) -> pd.DataFrame:
        """Return a table with its headings in these terms."""
        return table.rename(columns=self.names).rename_axis(index=self.names)


WORDS = Terms(
    edge="word",
    node="key",
    whole="list",
    leaving="words that begin with the key",
    entering="words that end with the key",
    plays="plays",
    played="played",
    names={},
)
EDGES = Terms(
    edge="edge",
    node="node",
    whole="graph",
    leaving="edges that leave the node",
    entering="edges that enter the node",
    plays="takes",
    played="taken",
    names={
        "word": "edge",
        "words": "edges",
        "key": "node",
        "keys": "nodes",
        "other_key": "other_node",
        "odd_keys": "odd_nodes",
        "key_pairs": "node_pairs",
        "prefix": "source",
        "suffix": "target",
        "suffixes": "targets",
        "loop_words": "loops",
        "dead_endings": "dead_ends",
        "game_ending_words": "edges_into_dead_ends",
        "blocked_at_prefix": "blocked_at_source",
        "blocked_at_suffix": "blocked_at_target",
    },
)


def terms_of(graph: Graph) -> Terms:
    return WORDS if isinstance(graph.edges, WordList) else EDGES


def spelled_words(graph: Graph) -> WordList | None:
    """Return the word list behind a graph, unless there is none or it is a count table."""
    words = graph.edges
    return words if isinstance(words, WordList) and not words.is_table else None


def name_of(graph: Graph) -> str:
    """Return the name of a graph's source, without the folders of a path."""
    return PurePath(graph.edges.origin.name).name


def how_read(graph: Graph) -> str:
    """Describe a source without the folders of its path, for a page that may be passed on."""
    return graph.edges.describe().replace(graph.edges.origin.name, name_of(graph))


def chain_name(result: Result) -> str:
    """Return the most that may be said of a chain: "the longest" only if that is proved."""
    graph = result.graph
    if result.status != "optimal":
        return "the best chain found"
    if set(graph.question.options()) - {"undirected", "simple"}:
        return "the best chain for the question"
    kind = "simple chain" if graph.question.simple else "chain"
    return f"the heaviest {kind}" if graph.edges.weights else f"the longest {kind}"


def plays(result: Result) -> str:
    """Say how much of the graph a chain takes.

    >>> from kaladont import solve
    >>> plays(solve(["kava", "kasa", "vaza"]))
    'the longest chain plays 2 of 3 words (66.7%)'
    """
    if result.status == "infeasible":
        return "no chain answers the question"
    terms, edges = terms_of(result.graph), int(result.graph.count.sum())
    share = f"{100 * result.length / max(1, edges):.3g}%"
    part = f"{result.length:,} of {counted(edges, terms.edge)} ({share})"
    if result.graph.edges.weights:
        part += f", of weight {exact(result.value)}"
    return f"{chain_name(result)} {terms.plays} {part}"


def sentence(text: str) -> str:
    """Return text with a capital first letter, and the rest as it is."""
    return text[:1].upper() + text[1:]
