"""Words and keys, or edges and nodes: what the analysis calls things."""

from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal
from pathlib import PurePath

import pandas as pd

from kaladont.graph.multigraph import Graph
from kaladont.result import Result
from kaladont.wording import counted
from kaladont.words.wordlist import WordList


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
        "loop_words": "loops",
        "dead_endings": "dead_ends",
        "game_ending_words": "edges_into_dead_ends",
        "blocked_at_prefix": "blocked_at_source",
        "blocked_at_suffix": "blocked_at_target",
    },
)


def terms_of(graph: Graph) -> Terms:
    return WORDS if isinstance(graph.edges, WordList) else EDGES


def name_of(graph: Graph) -> str:
    """Return the name of a graph's source, without the folders of a path."""
    return PurePath(graph.edges.origin.name).name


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
        part += f", of weight {Decimal(result.value):,f}"
    return f"{chain_name(result)} {terms.plays} {part}"


def sentence(text: str) -> str:
    """Return text with a capital first letter, and the rest as it is."""
    return text[:1].upper() + text[1:]
