"""How the keys hang together: components, bridges, and the list in a few numbers."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields, replace

import numpy as np
import pandas as pd
from scipy.sparse import csgraph, csr_array, triu

from kaladont.analysis.keys import dead_endings, key_index, key_table
from kaladont.analysis.subjects import Subject, as_graph
from kaladont.analysis.terms import terms_of
from kaladont.arrays import Ints, Mask, sum_by
from kaladont.graph.multigraph import Graph
from kaladont.graph.reach import strong_components, weak_components
from kaladont.graph.weights import Weights
from kaladont.inputs import load
from kaladont.inputs.edge_list import EdgeList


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


def counted_edges(
    tail: Ints, head: Ints, copies: Ints, links: Ints, weights: Weights | None = None
) -> EdgeList:
    """Return a changed graph in a form that `solve` takes: some copies of each of these edges.

    Nodes are numbers, `links` are as in `Graph`, and `weights` has one for each edge.

    >>> len(counted_edges(np.array([0, 1]), np.array([1, 0]), np.array([3, 4]), np.empty((0, 2))))
    7
    """
    scaled = np.ones_like(tail) if weights is None else weights.scaled
    rows, copies = np.stack([tail, head, scaled], axis=1)[copies > 0], copies[copies > 0]
    distinct, row = np.unique(rows, axis=0, return_inverse=True)
    edges = load(list(map(tuple, distinct.tolist())))
    assert isinstance(edges, EdgeList)
    # A row for each copy would take far longer to label.
    copies = sum_by(row.ravel(), copies, len(distinct))[edges.rows]
    parts = {field.name: getattr(edges, field.name) for field in fields(edges)}
    parts |= {"copies": copies, "rows": np.repeat(edges.rows, copies)}
    if weights:
        parts["weights"] = replace(weights, name="weight", scaled=distinct[edges.rows, 2])

    onward: dict[str, list[str]] = {}
    for suffix, prefix in links.tolist():
        onward.setdefault(str(suffix), []).append(str(prefix))
    return _LinkedEdges(**parts, links=onward)


@dataclass(frozen=True, eq=False, repr=False)
class _LinkedEdges(EdgeList):
    """An edge list with the one-way links of a word list's rules."""

    links: Mapping[str, Sequence[str]]

    def also_leads_to(self, key: str) -> Sequence[str]:
        return self.links.get(key, ())


def _adjacency(graph: Graph) -> csr_array:
    """Mark the pairs of keys joined by a word, or by a one-way link that some word can take."""
    suffix, prefix = graph.links.T
    usable = (graph.in_degree[suffix] > 0) & (graph.out_degree[prefix] > 0)
    counts = word_counts(graph)
    return (counts > 0) + csr_array((usable, (suffix, prefix)), shape=counts.shape)


def _is_bridge(size: int, a: Ints, b: Ints) -> Mask:
    """Mark the bridges among the edges of a simple graph, by Pritchard and Thurimella's method.

    Each edge outside a spanning tree sends a random number round the cycle that it closes, added
    by exclusive or. A bridge gets none of them. Any other edge gets 0 with a chance of 2^-63.
    """
    roots = np.unique(weak_components(size, a, b))  # strung together, so one search reaches all
    tail, head = np.append(a, roots[:-1]), np.append(b, roots[1:])
    joined = csr_array((np.ones(len(tail)), (tail, head)), shape=(size, size))
    order, parent = csgraph.breadth_first_order(joined, 0, directed=False)
    in_tree = (parent[a] == b) | (parent[b] == a)

    numbers = np.random.default_rng(0).integers(2**63, size=len(a)) * ~in_tree
    upward = np.zeros(size, dtype=np.int64)  # what goes from each node to its parent
    np.bitwise_xor.at(upward, np.append(a, b), np.tile(numbers, 2))
    for node in order[:0:-1].tolist():
        upward[parent[node]] ^= upward[node]
    return np.asarray(in_tree & (upward[np.where(parent[a] == b, a, b)] == 0))
