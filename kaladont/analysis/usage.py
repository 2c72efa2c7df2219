"""Where the words go: which ones a chain plays, and what keeps out the others."""

from collections import Counter
from typing import Any, NamedTuple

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
from kaladont.analysis.subjects import WORDS, Subject, as_result, terms_of
from kaladont.arrays import Ints, Mask, sum_by
from kaladont.graph.multigraph import Graph, allowed_copies
from kaladont.result import Result

FATES = ("used", "blocked_at_prefix", "blocked_at_suffix", "unreachable")
_UNDIRECTED_FATES = ("used", "blocked", "unreachable")


class Fates(NamedTuple):
    """What became of each distinct edge."""

    names: tuple[str, ...]  # the fates that this graph's edges can meet; the first is "used"
    used: Ints  # how many of its copies the chain takes
    unused: Ints
    fate: Ints  # of the unused copies, as a position in `names`

    def totals(self, factor: Ints | int = 1) -> Ints:
        """Add up the copies that meet each fate, each multiplied by its edge's factor."""
        totals = sum_by(self.fate, self.unused * factor, len(self.names))
        totals[0] = (self.used * factor).sum()
        return totals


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
    graph, terms, each = result.graph, terms_of(result.graph), edge_fates(result)
    words = each.totals()
    columns = {terms.name("words"): words, "share": words / max(1, words.sum())}
    if weights := graph.edges.weights:
        columns["weight"] = in_units(graph, each.totals(weights.scaled))
    table = pd.DataFrame(columns, index=pd.Index(map(terms.name, each.names), name="fate"))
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
    table, each = word_table(graph, which), edge_fates(result)
    at = table.index.to_numpy()
    codes = np.where(each.unused[at] > 0, each.fate[at], 0)
    fate = pd.Categorical.from_codes(codes, list(map(terms.name, each.names)))
    table = terms.headed(table.assign(used=each.used[at], fate=fate)).reset_index(drop=True)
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


def edge_fates(result: Result) -> Fates:
    """Return the fate of every edge, as arrays."""
    graph, edges = result.graph, result.graph.edges
    used = np.bincount(result.steps.edge, minlength=len(edges.copies))
    used_out, used_in = _used_at_keys(result)
    visits_prefix = (used_out + leading_to(graph, used_in) > 0)[edges.prefix]
    visits_suffix = (used_in + following(graph, used_out) > 0)[edges.suffix]

    names: tuple[str, ...] = _UNDIRECTED_FATES if graph.question.undirected else FATES
    if graph.question.undirected:
        fate = np.full_like(used, names.index("blocked"))
    else:
        if graph.question.simple:  # what blocks an edge is a visit, however busy the key is
            at_prefix = (used_out[edges.prefix] > 0) | ~visits_suffix
        else:
            left_out, left_in = graph.out_degree - used_out, graph.in_degree - used_in
            at_prefix = left_out[edges.prefix] >= left_in[edges.suffix]
        fate = np.where(at_prefix, *map(names.index, ("blocked_at_prefix", "blocked_at_suffix")))
    fate[~(visits_prefix | visits_suffix)] = names.index("unreachable")
    if graph.question.at_most or graph.question.at_least:
        names += ("blocked_by_limit",)
        row, arc, amount = graph.side.amounts
        slack = graph.side.slack(np.bincount(result.trail, minlength=len(graph.count)))
        fate[np.isin(graph.arc_of_edge, arc[amount > slack[row]])] = names.index("blocked_by_limit")
    if edges.groups:
        names += ("blocked_by_group",)
        fate[_group_is_full(graph, used)] = names.index("blocked_by_group")
    return Fates(names, used, allowed_copies(edges, graph.question) - used, fate)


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
