"""The data of the explorer. The sources share one list of keys, and a key is its position in it."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from functools import partial
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

from kaladont.analysis.keys import is_dead, key_letters, key_table, letter_grids
from kaladont.analysis.structure import word_counts
from kaladont.analysis.subjects import spelled_words
from kaladont.analysis.terms import WORDS, distinct_names, terms_of
from kaladont.analysis.usage import edge_fates, key_usage
from kaladont.arrays import Ints, members
from kaladont.graph.multigraph import Graph
from kaladont.result import Result

# These limits hold a page to a size that a phone can open.
MOST_KEYS = 120_000  # with their numbers
MOST_STORIES = 3_000  # with their neighbours and some words too
MOST_IRREGULAR = 60_000  # words whose keys cannot be seen in their spelling
MOST_LETTERS = 36  # on each side of the heatmap

_NEIGHBOURS = 5  # on each side of a key
_WORDS = 3  # on each side, of those played and of those left out
_STRETCH = 5  # words of the chain in a row
_LONGEST = 60  # characters of a word, or of an edge's row
_COLUMNS = ["out_degree", "in_degree", "playable_out", "playable_in", "used_out", "used_in"]


def page_data(results: Sequence[Result]) -> tuple[dict[str, Any], list[str]]:
    """Return what the page's scripts read, and a sentence for each thing that had no room."""
    graphs, terms = [result.graph for result in results], terms_of(results[0].graph)
    shares = [key_table(g).eval("out_degree + in_degree") / g.count.sum() for g in graphs]
    ranked = pd.concat(shares).groupby(level=0).sum().sort_values(ascending=False, kind="stable")
    keys = ranked.index[:MOST_KEYS]
    sides = [
        {"name": name, **_side(result, keys)}
        for name, result in zip(distinct_names(*graphs), results, strict=True)
    ]
    letters = _letter_heatmap(graphs, ranked.head(MOST_KEYS)) if terms is WORDS else None

    left_out = []
    if len(ranked) > len(keys):
        left_out.append(
            f"Of {len(ranked):,} {terms.node}s, the {len(ranked) - len(keys):,} least busy cannot "
            "be searched for and have no dot. They still count in the flow diagram."
        )
    if len(keys) > MOST_STORIES:
        left_out.append(
            f"Only the {MOST_STORIES:,} busiest {terms.node}s list their neighbours and "
            f"{terms.edge}s. The other {len(keys) - MOST_STORIES:,} give their numbers alone."
        )
    if any(len(side["irregular"]) == MOST_IRREGULAR for side in sides):
        left_out.append(f"The search knows the keys of only {MOST_IRREGULAR:,} whole words.")
    if letters and -1 in letters["cell"]:
        left_out.append(f"The heatmap has only the {MOST_LETTERS} busiest letters on each side.")
    return {
        "terms": {"edge": terms.edge, "node": terms.node, "played": terms.played},
        "keys": keys.tolist(),
        "key_count": len(ranked),
        "letters": letters,
        "sides": sides,
    }, left_out


def _letter_heatmap(graphs: Sequence[Graph], share: pd.Series) -> dict[str, Any] | None:
    """Return the grid of first and second letters, or None if there would be little to see in it.

    That is so for keys of one letter, and for a script with thousands of them, such as Korean.
    """
    grids = letter_grids(graphs, MOST_LETTERS)
    letters = pd.concat(map(key_letters, graphs)).groupby(level=0).last().loc[share.index]
    cells = pd.MultiIndex.from_product(grids[0].axes)
    cell = cells.get_indexer(pd.MultiIndex.from_frame(letters[["first", "second"]]))
    is_sparse = 4 * len(set(cell)) < len(cells) or 2 * share[cell >= 0].sum() < share.sum()
    if is_sparse or len(grids[0].columns) == 1:
        return None
    return {
        "rows": grids[0].index.tolist(),
        "columns": grids[0].columns.tolist(),
        "cell": cell.tolist(),
        "heat": [[None if np.isnan(n) else int(n) for n in g.to_numpy(float).flat] for g in grids],
        "summed": bool(letters.more.any()),
    }


def _side(result: Result, keys: pd.Index) -> dict[str, Any]:
    """Return one source's numbers, most of them as lists with an element for each of the keys."""
    graph, copies = result.graph, edge_fates(result)
    place = keys.get_indexer(graph.keys)  # -1 for a key that the page lacks
    by_key = copies.groupby(place[graph.edges.prefix]).sum().reindex(range(len(keys)), fill_value=0)
    by_kind = copies.groupby(np.sign(graph.imbalance)[graph.edges.prefix]).sum()
    by_kind = by_kind.reindex([1, 0, -1], fill_value=0).set_axis(["source", "balanced", "sink"])
    fates = [{"name": n, "by_key": by_key[n].tolist(), **by_kind[n].to_dict()} for n in copies]
    key_length = Counter(map(len, graph.keys)).most_common(1)[0][0]
    return {
        "total": int(graph.count.sum()),
        **key_usage(result)[_COLUMNS].reindex(keys, fill_value=0).to_dict("list"),
        "dead": place[is_dead(graph)].tolist(),
        "fates": fates,
        "length": result.length,
        "opening": _stretch(result, 0),
        "closing": _stretch(result, max(_STRETCH, result.length - _STRETCH)),
        "stories": _stories(result, copies, place),
        "key_length": key_length,
        "irregular": _irregular_words(graph, key_length),
    }


def _stories(result: Result, copies: pd.DataFrame, place: Ints) -> dict[int, dict[str, Any]]:
    """Return what else is told of the busiest keys. A list has `some` items, and counts `all`.

    `next` and `previous` hold pairs of a neighbour and the number of words that join the two.
    `played_out`, `unplayed_out`, `played_in` and `unplayed_in` hold words. Empty lists are omitted.
    """
    graph, edges = result.graph, result.graph.edges
    stories: dict[int, dict[str, Any]] = defaultdict(dict)

    def tell(part: str, nodes: Ints, items: Ints, most: int, show: Callable[[Ints], Any]) -> None:
        """Count the items at each node, and show the first few. They are slow to show singly."""
        by_key = list(members(place[nodes] + 1, np.arange(MOST_STORIES) + 1))
        shown = iter(show(items[np.concatenate([at[:most] for at in by_key])]))
        for key, at in enumerate(by_key):
            if len(at):
                stories[key][part] = {"some": [next(shown) for _ in at[:most]], "all": len(at)}

    pairs = word_counts(graph).tocoo()
    for part, near, far in (("next", pairs.row, pairs.col), ("previous", pairs.col, pairs.row)):
        order = np.lexsort((place[far], -pairs.data))
        neighbours = np.stack([place[far], pairs.data], axis=1)
        tell(part, near[order], neighbours[order], _NEIGHBOURS, np.ndarray.tolist)

    visited, first_visit = np.unique(place[edges.prefix[result.steps.edge]], return_index=True)
    for key, step in zip(visited.tolist(), first_visit.tolist(), strict=True):
        if 0 <= key < MOST_STORIES:
            stories[key]["stretch"] = _stretch(result, max(0, step - _STRETCH // 2))
    if terms_of(graph) is WORDS and spelled_words(graph) is None:  # a count table has none to show
        return stories

    # In the list's own order, a key's examples would all be forms of its first word.
    shuffled, is_played = np.random.default_rng(0).permutation(len(copies)), copies.used > 0
    for fate, meets in (("played", is_played), ("unplayed", ~is_played & copies.any(axis=1))):
        which = shuffled[meets.to_numpy()[shuffled]]
        for side, node in (("out", edges.prefix), ("in", edges.suffix)):
            tell(f"{fate}_{side}", node[which], which, _WORDS, partial(_labels, graph))
    return stories


def _stretch(result: Result, step: int) -> dict[str, Any]:
    """Return some steps of the chain: their words, or else their two ends."""
    graph, edges = result.graph, result.steps.edge[step:][:_STRETCH]
    if spelled_words(graph) is not None:
        return {"after": step, "words": _labels(graph, edges)}
    ends = zip(graph.edges.prefix[edges], graph.edges.suffix[edges], strict=True)
    return {"after": step, "words": [f"{graph.keys[a]}–{graph.keys[b]}" for a, b in ends]}


def _labels(graph: Graph, edges: Ints) -> list[str]:
    labels = graph.edges.labels(edges) if len(edges) else []
    return [text if len(text) <= _LONGEST else f"{text[: _LONGEST - 1]}…" for text in labels]


def _irregular_words(graph: Graph, length: int) -> list[tuple[str, str, str]]:
    """Return the words whose keys are not their first and last characters, with those keys.

    The page cannot run a game's rules, so this is how its search finds the keys of any word.
    """
    words, keys = spelled_words(graph), np.array(graph.keys, dtype=object)
    if words is None:
        return []
    rows = zip(words.spellings, keys[words.prefix], keys[words.suffix], strict=True)
    irregular = (row for row in rows if row[1:] != (row[0][:length], row[0][-length:]))
    return list(islice(irregular, MOST_IRREGULAR))
