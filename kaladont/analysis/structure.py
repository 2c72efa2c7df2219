"""How the keys hang together: components, bridges, and the list in a few numbers."""

import numpy as np
import pandas as pd
from scipy.sparse import csgraph, csr_array, triu

from kaladont.analysis.keys import dead_endings, key_index, key_table
from kaladont.analysis.subjects import Subject, as_graph
from kaladont.analysis.terms import terms_of
from kaladont.arrays import Ints, Mask, sum_by
from kaladont.graph.multigraph import Graph
from kaladont.graph.reach import strong_components, weak_components


def summary(graph: Subject) -> pd.DataFrame:
    """Return the list's figures, one a row, in the column `value`.

    Args:
        graph: A word list or a graph in any form that `load` takes, a `Graph`, or a `Result`.

    >>> summary(["kava", "kakva", "vaza"]).value[["words", "keys", "key_pairs"]].tolist()
    [3, 3, 2]
    """
    graph = as_graph(graph)
    numbers = pd.Series(summary_numbers(graph)).rename(terms_of(graph).name)
    return numbers.rename_axis("figure").to_frame("value")


def summary_numbers(graph: Graph) -> dict[str, int]:
    """Return the rows of `summary` that mean something for a graph, by their names for words."""
    parts, cuts, keys = components(graph), bridges(graph), key_table(graph)
    numbers = {
        "words": graph.count.sum(),
        "keys": len(graph.keys),
        "key_pairs": word_counts(graph).nnz,
        "loop_words": keys.loops.sum(),
        **{f"{column}s": parts[column].nunique() for column in parts},
        "bridges": len(cuts),
        "bridges_in_largest_component": (parts.weak_component[cuts.iloc[:, 0]] == 0).sum(),
    }
    if graph.question.undirected:
        numbers["odd_keys"] = keys.odd.sum()
    else:
        dead = dead_endings(graph).squeeze(axis=1)
        numbers["dead_endings"], numbers["game_ending_words"] = len(dead), dead.sum()
    return {name: int(number) for name, number in numbers.items()}


def components(graph: Subject) -> pd.DataFrame:
    """Return each key's weak and strong component, numbered from 0 for the one with most words.

    An undirected graph has only weak ones.

    Args:
        graph: A word list or a graph in any form that `load` takes, a `Graph`, or a `Result`.

    >>> components(["kava", "vaza", "kg"]).weak_component.to_dict()
    {'ka': 0, 'kg': 1, 'va': 0, 'za': 0}
    """
    graph = as_graph(graph)
    table = pd.DataFrame(index=key_index(graph))
    size, (tail, head) = len(graph.keys), _adjacency(graph).nonzero()
    labels = {"weak": weak_components(size, tail, head)}
    if not graph.question.undirected:
        labels["strong"] = strong_components(size, tail, head)
    for kind, found in labels.items():
        first_key, label = np.unique(found, return_index=True, return_inverse=True)[1:]
        inside = label[graph.prefix] == label[graph.suffix]
        words = sum_by(label[graph.prefix], graph.count * inside, len(first_key))
        table[f"{kind}_component"] = np.argsort(np.lexsort((first_key, -words)))[label]
    return table


def bridges(graph: Subject) -> pd.DataFrame:
    """Return the bridges of the undirected simple graph on the keys, with the words across each.

    Args:
        graph: A word list or a graph in any form that `load` takes, a `Graph`, or a `Result`.

    >>> bridges(["kava", "vaza", "zaka", "kalodont"]).to_numpy().tolist()
    [['ka', 'nt', 1]]
    """
    graph = as_graph(graph)
    adjacency = _adjacency(graph)
    low, high = triu(adjacency + adjacency.T, k=1).nonzero()
    cut = _is_bridge(len(graph.keys), low, high)
    counts, keys = word_counts(graph), pd.Index(graph.keys)
    words = (counts + counts.T)[low[cut], high[cut]] if cut.any() else low[:0]
    table = pd.DataFrame({"key": keys[low[cut]], "other_key": keys[high[cut]], "words": words})
    return terms_of(graph).headed(table.sort_values(["key", "other_key"], ignore_index=True))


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
