"""How the keys hang together: components, bridges, and the list in a few numbers."""

import numpy as np
import pandas as pd
from scipy.sparse import csgraph, csr_array, triu

from kaladont.analysis.keys import dead_endings, key_table
from kaladont.arrays import Ints, Mask, sum_by
from kaladont.flow.components import strong_components
from kaladont.flow.paths import weak_components
from kaladont.graph.multigraph import Graph


def summary(graph: Graph) -> pd.DataFrame:
    """Return the list's figures, one a row, in the column `value`."""
    parts, dead, cuts = components(graph), dead_endings(graph), bridges(graph)
    figures = {
        "words": graph.count.sum(),
        "keys": len(graph.keys),
        "key_pairs": word_counts(graph).nnz,
        "loop_words": key_table(graph).loops.sum(),
        "weak_components": parts.weak_component.nunique(),
        "strong_components": parts.strong_component.nunique(),
        "bridges": len(cuts),
        "bridges_in_largest_component": (parts.weak_component[cuts.key] == 0).sum(),
        "dead_endings": len(dead),
        "game_ending_words": dead.words.sum(),
    }
    return pd.Series(figures).rename_axis("figure").to_frame("value")


def components(graph: Graph) -> pd.DataFrame:
    """Return each key's weak and strong component, numbered from 0 for the one with most words."""
    table = pd.DataFrame(index=pd.Index(graph.keys, name="key"))
    adjacency = _adjacency(graph)
    for kind in ("weak", "strong"):
        size, label = csgraph.connected_components(adjacency, connection=kind)
        inside = label[graph.prefix] == label[graph.suffix]
        words = sum_by(label[graph.prefix], graph.count * inside, size)
        first_key = np.unique(label, return_index=True)[1]
        table[f"{kind}_component"] = np.argsort(np.lexsort((first_key, -words)))[label]
    return table


def bridges(graph: Graph) -> pd.DataFrame:
    """Return the bridges of the undirected simple graph on the keys, with the words across each.

    >>> from kaladont import build_graph, load_words
    >>> bridges(build_graph(load_words(["kava", "vaza", "zaka", "kalodont"]))).to_numpy().tolist()
    [['ka', 'nt', 1]]
    """
    adjacency = _adjacency(graph)
    low, high = triu(adjacency + adjacency.T, k=1).nonzero()
    cut = _is_bridge(len(graph.keys), low, high)
    counts, keys = word_counts(graph), pd.Index(graph.keys)
    words = (counts + counts.T)[low[cut], high[cut]] if cut.any() else low[:0]
    table = pd.DataFrame({"key": keys[low[cut]], "other_key": keys[high[cut]], "words": words})
    return table.sort_values(["key", "other_key"], ignore_index=True)


def word_counts(graph: Graph) -> csr_array:
    """Return the number of words from each key to each."""
    counts = csr_array((graph.count, (graph.prefix, graph.suffix)), shape=(len(graph.keys),) * 2)
    counts.eliminate_zeros()
    return counts


def _adjacency(graph: Graph) -> csr_array:
    """Mark the pairs of keys joined by a word, or by a one-way link that some word can take."""
    suffix, prefix = graph.links.T
    usable = (graph.in_degree[suffix] > 0) & (graph.out_degree[prefix] > 0)
    counts = word_counts(graph)
    return (counts > 0) + csr_array((usable, (suffix, prefix)), shape=counts.shape)


def _is_bridge(size: int, a: Ints, b: Ints) -> Mask:
    """Mark the bridges among the edges of a simple graph.

    Point the edges of a depth-first tree down and all others up. By Robbins's theorem, only the
    bridges then join different strong components.
    """

    roots = np.unique(weak_components(size, a, b))  # strung together, so one search reaches all
    tail, head = np.append(a, roots[:-1]), np.append(b, roots[1:])
    joined = csr_array((np.ones(len(tail)), (tail, head)), shape=(size, size))
    order, parent = csgraph.depth_first_order(joined, 0, directed=False)
    rank = np.argsort(order)
    forward = ((parent[b] == a) | (parent[a] == b)) == (rank[a] < rank[b])
    strong = strong_components(size, np.where(forward, a, b), np.where(forward, b, a))
    return np.asarray(strong[a] != strong[b], dtype=bool)
