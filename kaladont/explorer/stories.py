"""The main neighbours of each key, and some of its words."""

from typing import Any

import numpy as np
import pandas as pd

from kaladont.analysis.structure import word_counts
from kaladont.analysis.usage import edge_fates
from kaladont.graph.multigraph import Graph
from kaladont.result import Result
from kaladont.words.wordlist import WordList

_NEIGHBOURS = 5  # on each side
_WORDS = 3  # on each side, of those played and of those left out
_LONGEST = 60  # characters of a word, or of an edge's row


def has_words(graph: Graph) -> bool:
    """Say whether the edges have labels worth showing, as those of a count table have not."""
    return not (isinstance(graph.edges, WordList) and graph.edges.is_table)


def key_stories(result: Result, keys: pd.Index, most: int) -> dict[int, dict[str, list[Any]]]:
    """Return what else is told of the first `most` of `keys`, by position in `keys`.

    `next` and `previous` hold pairs of a neighbour and the number of words that join the two.
    `played_out`, `unplayed_out`, `played_in` and `unplayed_in` hold words. Empty lists are omitted.
    """
    graph, edges = result.graph, result.graph.edges
    place = keys.get_indexer(graph.keys)  # -1 for a key that the page lacks
    stories: dict[int, dict[str, list[Any]]] = {}

    def tell(part: str, table: pd.DataFrame, items: list[Any]) -> None:
        for key, item in zip(table.key.tolist(), items, strict=True):
            stories.setdefault(key, {}).setdefault(part, []).append(item)

    pairs = word_counts(graph).tocoo()
    for part, near, far in (("next", pairs.row, pairs.col), ("previous", pairs.col, pairs.row)):
        table = pd.DataFrame({"key": place[near], "neighbour": place[far], "words": pairs.data})
        table = table[table.key.between(0, most - 1) & (table.neighbour >= 0)]
        table = table.sort_values(["words", "neighbour"], ascending=[False, True])
        table = table.groupby("key").head(_NEIGHBOURS)
        tell(part, table, table[["neighbour", "words"]].to_numpy().tolist())
    if not has_words(graph):
        return stories

    # In the list's own order, a key's examples would all be forms of its first word.
    shuffled = np.random.default_rng(0).permutation(len(edges.copies))
    each = edge_fates(result)
    for fate, meets in (
        ("played", each.used > 0),
        ("unplayed", (each.used == 0) & (each.unused > 0)),
    ):
        which = shuffled[meets[shuffled]]
        for side, node in (("out", edges.prefix), ("in", edges.suffix)):
            table = pd.DataFrame({"key": place[node[which]], "edge": which})
            table = table[table.key.between(0, most - 1)].groupby("key").head(_WORDS)
            table = table.sort_values("edge")
            labels = edges.labels(table.edge.to_numpy())
            tell(f"{fate}_{side}", table, list(map(_shortened, labels)))
    return stories


def _shortened(label: str) -> str:
    return label if len(label) <= _LONGEST else f"{label[: _LONGEST - 1]}…"
