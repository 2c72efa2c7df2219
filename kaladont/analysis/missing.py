"""Which one new word would lengthen the chain most."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from kaladont.analysis.circulation import Circulation
from kaladont.analysis.confirming import Row, confirm, may_bound, most_promising
from kaladont.analysis.structure import word_counts
from kaladont.analysis.subjects import Subject, as_graph, best_result, require_plain
from kaladont.analysis.terms import terms_of
from kaladont.arrays import Ints, Mask
from kaladont.budget import Budget
from kaladont.errors import check_number
from kaladont.graph.multigraph import Graph
from kaladont.inputs.edge_list import EdgeList, edge_list
from kaladont.inputs.table import Table
from kaladont.result import Result
from kaladont.solving import solve
from kaladont.words.wordlist import WordList


def missing_words(result: Subject, top: int = 5, time_limit: float = 60.0) -> pd.DataFrame:
    """Return the prefixes and suffixes, among the list's keys, of the most useful word to add.

    A chain through a new word is that word, and a flow from its suffix round to its prefix, so
    residual distances bound it. The pairs with the highest bounds are solved again with the word
    added. `gain` is the `length` found less that of the longest chain without the word, so a result
    that is not optimal is improved first. If time ends before that chain is proved optimal, `gain`
    is empty. The rest is as in `best_endpoints`.

    Args:
        result: A `Result`. A source or a `Graph` is solved first.
        top: The number of rows.
        time_limit: Seconds for all the solves together.

    >>> missing_words(["kava", "kakva", "kapa"], top=1).to_numpy().tolist()
    [['va', 'ka', 2, 3, 3, 'optimal']]
    """
    check_number("top", top, 1)
    budget, graph = Budget(time_limit), as_graph(result)
    terms = terms_of(graph)
    require_plain(graph, f"The search for a missing {terms.edge}")
    result = best_result(result if isinstance(result, Result) else graph, budget)
    if may_bound(graph, budget):
        pairs, others = _promising(result, top, budget)
    else:  # a new word joins two chains at most
        pairs, others = [], 1 + min(len(graph.edges), 2 * int(result.bound or len(graph.edges)))

    def solve_pair(pair: Row, seconds: float) -> Result:
        return solve(_with_edge(graph, pair.second, pair.first), time_limit=seconds)

    table = confirm(pairs, others, solve_pair, top, budget)
    keys = pd.Index(graph.keys)
    table = table.assign(prefix=keys[table["second"]], suffix=keys[table["first"]])
    table["length"] = table.length.clip(lower=result.length)  # the old chain is still valid
    table["gain"] = table.length - result.length
    if result.status != "optimal":
        table["gain"] = pd.array([None] * len(table), dtype="Int64")
    return terms.headed(table[["prefix", "suffix", "gain", "length", "bound", "status"]])


def _promising(result: Result, top: int, budget: Budget) -> tuple[list[Row], int]:
    """Return pairs of a suffix and a prefix with their bounds, and a bound on all others."""
    graph = result.graph
    circulation = Circulation(graph, open_ends=True)
    prefixes, suffixes = _possible(graph, 0, graph.out_degree), _possible(graph, 1, graph.in_degree)
    unchanged = int(result.bound or circulation.value)  # bounds the chains that skip the new word

    def bounds_from(suffix: int) -> Ints:
        bound = np.maximum(circulation.bounds_from(suffix) + 1, unchanged)
        bound[suffix] = min(bound[suffix], unchanged + 1)  # without a loop, a chain is still one
        return np.where(prefixes & suffixes[suffix], bound, 0)

    ceiling = np.maximum(circulation.bounds_to(prefixes) + 1, unchanged) * suffixes
    return most_promising(graph, ceiling, bounds_from, top, budget)


def _possible(graph: Graph, side: int, degree: Ints) -> Mask:
    """Mark the keys that a word could have on one side: none begins with ん in shiritori."""
    words = graph.edges
    if not isinstance(words, WordList) or words.is_table or not words.language.overlap:
        return np.ones(len(degree), dtype=bool)  # there is no rule to ask, or only a user's own
    cuts = map(words.language.keys, graph.keys)
    fits = [cut is not None and cut[side] == key for key, cut in zip(graph.keys, cuts, strict=True)]
    return np.logical_or(fits, degree)


@dataclass(frozen=True, eq=False, repr=False)
class _LinkedEdges(EdgeList):
    """An edge list with the one-way links of a word list's rules."""

    links: Mapping[str, Sequence[str]]

    def also_leads_to(self, key: str) -> Sequence[str]:
        return self.links.get(key, ())


def _with_edge(graph: Graph, tail: int, head: int) -> EdgeList:
    """Return the graph with one more edge, as an edge list on the numbers of its nodes."""
    counts = word_counts(graph)
    counts = (counts + csr_array(([1], ([tail], [head])), shape=counts.shape)).tocoo()
    pairs = edge_list(Table("the graph", "one more edge", counts.row.tolist(), counts.col.tolist()))
    copies = counts.data[pairs.rows]  # a row for each copy would take far longer to label

    links: dict[str, list[str]] = {}
    for suffix, prefix in graph.links.tolist():
        links.setdefault(pairs.key(suffix), []).append(pairs.key(prefix))
    parts = {field.name: getattr(pairs, field.name) for field in fields(pairs)}
    parts |= {"copies": copies, "rows": np.repeat(pairs.rows, copies)}
    return _LinkedEdges(**parts, links=links)
