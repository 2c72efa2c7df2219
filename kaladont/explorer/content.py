"""What the page knows. The sources share one list of keys, and a key is its position in it."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from kaladont import __version__
from kaladont.analysis.keys import distinct_names, key_letters, key_table, letter_table
from kaladont.analysis.subjects import WORDS, name_of, terms_of
from kaladont.analysis.usage import edge_fates, key_usage
from kaladont.arrays import Ints, sum_by
from kaladont.explorer import wording
from kaladont.explorer.stories import has_words, key_stories
from kaladont.figures import CHAIN_COLOUR, GREY, INK, PALE, PALETTE, SINK_COLOUR, SOURCE_COLOUR
from kaladont.graph.multigraph import Graph
from kaladont.result import Result
from kaladont.wording import counted

# These limits hold a page to a size that a phone can open.
MOST_KEYS = 120_000  # with their numbers
MOST_STORIES = 3_000  # with their neighbours and some words too
MOST_LETTERS = 36  # on each side of the heatmap

_COLOURS = {
    "source": SOURCE_COLOUR,
    "sink": SINK_COLOUR,
    "chain": CHAIN_COLOUR,
    "group": PALETTE[3],
    "ink": INK,
    "grey": GREY,
    "pale": PALE,
}
_COLUMNS = ["out_degree", "in_degree", "playable_out", "playable_in", "used_out", "used_in"]


def page_content(results: Sequence[Result]) -> dict[str, Any]:
    """Return the template's variables for one result or two. `data` is what its scripts read."""
    graphs, terms = [result.graph for result in results], terms_of(results[0].graph)
    ranked = _busiest_keys(graphs)
    keys = ranked[:MOST_KEYS]
    heatmap = _Heatmap(graphs)

    left_out = []
    if len(ranked) > len(keys):
        left_out.append(
            f"Of {len(ranked):,} {terms.node}s, the {len(ranked) - len(keys):,} least busy cannot "
            "be searched for and have no dot. They still count in the heatmap and the flow diagram."
        )
    if len(keys) > MOST_STORIES:
        left_out.append(
            f"Only the {MOST_STORIES:,} busiest {terms.node}s list their neighbours and "
            f"{terms.edge}s. The other {len(keys) - MOST_STORIES:,} give their numbers alone."
        )
    if heatmap.is_cut:
        left_out.append(f"The heatmap has only the {MOST_LETTERS} busiest letters on each side.")

    sides = [
        {"name": name, "heat": heatmap.cells(result.graph), **_side(result, keys)}
        for name, result in zip(distinct_names(*graphs), results, strict=True)
    ]
    return {
        "finding": wording.finding(results),
        "explanation": wording.explanation(results),
        "caveats": wording.caveats(results),
        "left_out": left_out,
        "read": list(map(_how_read, graphs)),
        "version": __version__,
        "terms": terms,
        "of_words": terms is WORDS,
        "size": counted(len(ranked), terms.node),
        "data": {
            "terms": {"edge": terms.edge, "node": terms.node, "played": terms.played},
            "colours": _COLOURS,
            "keys": keys.tolist(),
            "rows": heatmap.rows.tolist(),
            "columns": heatmap.columns.tolist(),
            "summed": heatmap.is_summed,
            "cell": heatmap.cell_of(keys).tolist(),
            "sides": sides,
        },
    }


def _how_read(graph: Graph) -> str:
    """Describe a source without the folders of its path, since a page is passed on."""
    return graph.edges.describe().replace(graph.edges.origin.name, name_of(graph))


def _busiest_keys(graphs: Sequence[Graph]) -> pd.Index:
    """Return all keys, by the share of a source's words that begin or end with them."""
    shares = [
        key_table(graph).eval("out_degree + in_degree") / max(1, graph.count.sum())
        for graph in graphs
    ]
    share = pd.concat(shares).groupby(level=0).sum()
    return share.sort_values(ascending=False, kind="stable").index


def _side(result: Result, keys: pd.Index) -> dict[str, Any]:
    """Return one source's numbers, as lists with an element for each of the page's keys."""
    graph, each = result.graph, edge_fates(result)
    usage = key_usage(result)[_COLUMNS].reindex(keys, fill_value=0)
    kind_of_prefix = np.sign(graph.imbalance)[graph.edges.prefix]
    fates = []
    for code, name in enumerate(each.names):
        copies = each.used if name == "used" else each.unused * (each.fate == code)
        by_prefix = pd.Series(sum_by(graph.edges.prefix, copies, len(graph.keys)), graph.keys)
        fates.append(
            {
                "name": name,
                "by_key": by_prefix.reindex(keys, fill_value=0).tolist(),
                "sources": int(copies[kind_of_prefix > 0].sum()),
                "balanced": int(copies[kind_of_prefix == 0].sum()),
                "sinks": int(copies[kind_of_prefix < 0].sum()),
            }
        )
    return {
        "total": int(graph.count.sum()),
        **usage.to_dict("list"),
        "fates": fates,
        "has_words": has_words(graph),
        "stories": key_stories(result, keys, MOST_STORIES),
    }


class _Heatmap:
    """The busiest first and second letters of all the sources, so that their grids match."""

    def __init__(self, graphs: Sequence[Graph]) -> None:
        self._letters = {
            key: letters
            for graph in graphs
            for key, letters in zip(graph.keys, key_letters(graph), strict=True)
        }
        self._tables = {graph: letter_table(graph) for graph in graphs}
        share = pd.concat(
            (table.out_degree + table.in_degree) / max(1, graph.count.sum())
            for graph, table in self._tables.items()
        )
        firsts, seconds = (share.groupby(level=level).sum() for level in (0, 1))
        self.rows: pd.Index = firsts.nlargest(MOST_LETTERS).sort_index().index
        self.columns: pd.Index = seconds.nlargest(MOST_LETTERS).sort_index().index
        self.is_cut = max(len(firsts), len(seconds)) > MOST_LETTERS
        self.is_summed = max(map(len, self._letters.values())) > 2

    def cells(self, graph: Graph) -> list[int | None]:
        """Return the imbalance in each cell, row by row, or None where a source has no key."""
        grid = pd.MultiIndex.from_product([self.rows, self.columns])
        cells = self._tables[graph].imbalance.astype("Int64").reindex(grid)
        return [None if cell is pd.NA else int(cell) for cell in cells]

    def cell_of(self, keys: pd.Index) -> Ints:
        """Return the cell of each key, or -1."""
        first, second = zip(*((*self._letters[key][:2], "", "")[:2] for key in keys), strict=True)
        row, column = self.rows.get_indexer(first), self.columns.get_indexer(second)
        return np.where((row < 0) | (column < 0), -1, row * len(self.columns) + column)
