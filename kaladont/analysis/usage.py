"""Where the words go: which ones a chain plays, and what keeps out the others."""

from collections import Counter
from typing import Any

import numpy as np
import pandas as pd

from kaladont.analysis.keys import (
    find_key,
    following,
    in_units,
    key_limit,
    key_table,
    leading_to,
    word_table,
)
from kaladont.analysis.subjects import Subject, as_result
from kaladont.analysis.terms import WORDS, terms_of
from kaladont.arrays import Ints, Mask
from kaladont.graph.multigraph import Graph, allowed_copies
from kaladont.result import Result


def chain_table(result: Subject) -> pd.DataFrame:
    """Return the chain, one row a step, as `Result.to_frame` does.

    Args:
        result: A `Result`. A source or a `Graph` is solved first.

    >>> chain_table(["vaza", "kava"]).to_numpy().tolist()
    [['kava', 'ka', 'va'], ['vaza', 'va', 'za']]
    """
    return as_result(result).to_frame()


def key_usage(result: Subject) -> pd.DataFrame:
    """Return `key_table`, with the chain's words that begin and that end with each key.

    An undirected graph has one such column, `used`: the key's degree in the chain.

    Args:
        result: A `Result`. A source or a `Graph` is solved first.

    >>> key_usage(["kava", "kasa", "vaza"]).used_out.to_dict()
    {'ka': 1, 'sa': 0, 'va': 1, 'za': 0}
    """
    result = as_result(result)
    used_out, used_in = _used_at_keys(result)
    if result.graph.question.undirected:
        return key_table(result).assign(used=used_out + used_in)
    return key_table(result).assign(used_out=used_out, used_in=used_in)


def fates(result: Subject) -> pd.DataFrame:
    """Return how many words meet each fate. The numbers add up to the whole list.

    An unused word is unreachable if the chain comes to neither of its keys. Otherwise it is blocked
    at the more oversubscribed of the two: the one where more words are left over. The table is of
    the chain that it is given, optimal or not, and `attrs["status"]` is that chain's.

    Args:
        result: A `Result`. A source or a `Graph` is solved first.

    >>> fates(["kava", "kakva", "kasa", "vaza", "kg"]).words.to_dict()
    {'used': 2, 'blocked_at_prefix': 2, 'blocked_at_suffix': 0, 'unreachable': 1}
    """
    result = as_result(result)
    graph, terms, copies = result.graph, terms_of(result.graph), edge_fates(result)
    table = pd.DataFrame({"words": copies.sum(), "share": copies.sum() / max(1, graph.count.sum())})
    if weights := graph.edges.weights:
        table["weight"] = in_units(graph, weights.scaled @ copies.to_numpy())
    table = terms.headed(table).rename(terms.name).rename_axis("fate")
    table.attrs["status"] = result.status
    return table


def word_fates(result: Subject, key: Any = None) -> pd.DataFrame:
    """Return each distinct word, or those that begin or end with a key, and what became of it.

    `used` counts the copies played. The fate is "used" if they all are, and else that of the rest.

    Args:
        result: A `Result`. A source or a `Graph` is solved first.
        key: The key or node whose words are wanted. By default all words are.

    >>> word_fates(["kava", "kasa", "vaza"], "ka").fate.tolist()
    ['blocked_at_prefix', 'used']
    """
    result = as_result(result)
    graph, edges, terms = result.graph, result.graph.edges, terms_of(result.graph)
    which = np.ones(len(edges.copies), dtype=bool)
    if key is not None:
        node = graph.node(find_key(graph, key))
        which = (edges.prefix == node) | (edges.suffix == node)
    table = word_table(graph, which)
    copies = edge_fates(result).loc[table.index]
    codes = (copies.to_numpy() > 0) * np.arange(len(copies.columns))
    fate = pd.Categorical.from_codes(codes.max(axis=1), list(map(terms.name, copies)))
    table = terms.headed(table.assign(used=copies.used, fate=fate)).reset_index(drop=True)
    table.attrs["status"] = result.status
    return table


def key_story(result: Subject, key: Any) -> str:
    """Tell what limits the words at one key.

    Args:
        result: A `Result`. A source or a `Graph` is solved first.
        key: The key or node.

    >>> print(key_story(["kava", "kasa", "kapa", "ruka"], "ka"))
    "ka" begins 3 words and ends 1, so at most 2 of the 3 can be played.
    The chain plays 1 beginning with "ka" and 1 ending with it.
    """
    result = as_result(result)
    graph = result.graph
    key = find_key(graph, key)
    row = key_usage(result).loc[key]
    if graph.question.undirected:
        part = f'gives "{key}" degree {row.used:,}'
    elif terms_of(graph) is WORDS:
        part = f'plays {row.used_out:,} beginning with "{key}" and {row.used_in:,} ending with it'
    else:
        part = f'takes {row.used_out:,} out of "{key}" and {row.used_in:,} into it'
    chain = "The chain" if result.status == "optimal" else "The chain, which is not proved optimal,"
    return f"{key_limit(graph, key)}.\n{chain} {part}."


def edge_fates(result: Result) -> pd.DataFrame:
    """Return how many copies of each edge (row) meet each fate that the graph has (column)."""
    graph, edges = result.graph, result.graph.edges
    used = np.bincount(result.steps.edge, minlength=len(edges.copies))
    used_out, used_in = _used_at_keys(result)
    visits_prefix = (used_out + leading_to(graph, used_in) > 0)[edges.prefix]
    visits_suffix = (used_in + following(graph, used_out) > 0)[edges.suffix]
    if graph.question.simple:  # what blocks an edge is a visit, however busy the key is
        at_prefix = (used_out[edges.prefix] > 0) | ~visits_suffix
    else:
        left_out, left_in = graph.out_degree - used_out, graph.in_degree - used_in
        at_prefix = left_out[edges.prefix] >= left_in[edges.suffix]

    fits = {"blocked_at_prefix": at_prefix, "blocked_at_suffix": ~at_prefix}
    if graph.question.undirected:
        fits = {"blocked": np.ones_like(at_prefix)}
    fits["unreachable"] = ~(visits_prefix | visits_suffix)
    if graph.question.at_most or graph.question.at_least:
        row, arc, amount = graph.side.amounts
        slack = graph.side.slack(np.bincount(result.trail, minlength=len(graph.count)))
        fits["blocked_by_limit"] = np.isin(graph.arc_of_edge, arc[amount > slack[row]])
    if edges.groups:
        fits["blocked_by_group"] = _group_is_full(graph, used)

    copies, left = {}, allowed_copies(edges, graph.question) - used
    for fate in reversed(fits):  # of the fates that fit an edge, it meets the last
        copies[fate], left = left * fits[fate], left * ~fits[fate]
    return pd.DataFrame({"used": used, **copies}, columns=["used", *fits])


def _group_is_full(graph: Graph, used: Ints) -> Mask:
    assert graph.edges.groups
    groups = graph.edges.groups.of_edge
    taken = Counter(name for edge in np.repeat(np.arange(len(used)), used) for name in groups[edge])
    full = {name for name, times in taken.items() if times >= graph.question.per_group}
    return np.array([not full.isdisjoint(names) for names in groups], dtype=bool)


def _used_at_keys(result: Result) -> tuple[Ints, Ints]:
    graph, size = result.graph, len(result.graph.keys)
    return (
        np.bincount(graph.prefix[result.trail], minlength=size),
        np.bincount(graph.suffix[result.trail], minlength=size),
    )
