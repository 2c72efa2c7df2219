"""What an analysis calls things, and the sentences that its reports and figures share."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import PurePath

import pandas as pd

from kaladont.graph.multigraph import Graph
from kaladont.result import Result
from kaladont.wording import counted, exact, option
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

    @property
    def balanced(self) -> str:
        return f"every {self.node} begins as many {self.edge}s as it ends"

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


def name_of(graph: Graph) -> str:
    """Return the name of a graph's source, without the folders of a path."""
    return PurePath(graph.edges.origin.name).name


def distinct_names(*graphs: Graph) -> list[str]:
    """Return the name of each source, numbered if two are the same."""
    names = list(map(name_of, graphs))
    if len(set(names)) == len(names):
        return names
    return [f"{name} ({number})" for number, name in enumerate(names, 1)]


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


def doubt(result: Result) -> str:
    """Say so if a chain is not proved optimal."""
    if result.status in ("optimal", "infeasible"):
        return ""
    bound = "" if result.bound is None else f" (bound {exact(result.bound)})"
    return f"The chain is not proved optimal{bound}."


def other_limits(graph: Graph) -> str:
    """Say what limits a chain besides the shape of its graph, if anything does."""
    limits = [option(n) for n in graph.question.options() if n not in ("undirected", "objective")]
    if graph.edges.groups:
        limits.append(f"the groups in {graph.edges.groups.name!r}")
    return f"The chain is also limited by {' and '.join(limits)}." if limits else ""


def percent(share: float) -> str:
    """Return a signed percentage.

    >>> percent(8.398), percent(-0.0123), percent(100), percent(0)
    ('+8.4%', '−0.012%', '+100%', '0%')
    """
    short = round(share, 1) if abs(share) >= 1 else float(f"{share:.2g}")
    return f"{short:+g}%".replace("-", "−") if share else "0%"
