"""Questions about every pair of keys: the best start and end, and the best word to add.

One circulation bounds all the pairs at once. The most promising of them are then solved.
"""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from kaladont.analysis.keys import find_key
from kaladont.analysis.structure import components, counted_edges, word_counts
from kaladont.analysis.subjects import Subject, as_result, best_result, plain, spelled_words
from kaladont.analysis.terms import terms_of
from kaladont.arrays import Ints, Mask, sum_by
from kaladont.budget import Budget
from kaladont.errors import check_number
from kaladont.flow.chains import ChainNetwork
from kaladont.flow.network import SINK, SOURCE, Network
from kaladont.flow.paths import FAR
from kaladont.flow.relaxation import heaviest_flow, residual_paths, split_loops
from kaladont.graph.multigraph import Graph, build_graph
from kaladont.graph.question import Question
from kaladont.graph.reach import weak_components
from kaladont.result import Result, status_of

ENDPOINTS = "The search for the best starts and ends"

_WHOLE_TABLE = 1500  # the most starts, or ends, for which every pair is tabulated
_SOME = 100  # how many are kept of a larger number
_TRIES_PER_ROW = 4  # bounds can be loose, so more pairs may be solved than are reported


def endpoint_bounds(
    graph: Subject, starts: Sequence[Any] | None = None, ends: Sequence[Any] | None = None
) -> pd.DataFrame:
    """Return an upper bound on the chain from each start (row) to each end (column).

    0 means that there is no such chain. The default is every prefix and every suffix, or, of more
    than 1,500, the 100 with the highest bounds; `attrs["left_out"]` counts the pairs omitted so.

    Args:
        graph: A word list or a graph in any form that `load` takes, a `Graph`, or a `Result`.
        starts: The keys to have rows.
        ends: The keys to have columns.

    >>> endpoint_bounds(["kava", "vaza"]).to_numpy().tolist()
    [[1, 2], [0, 1]]
    """
    graph = plain(graph, ENDPOINTS)
    bounds, keys = _Bounds(graph), pd.Index(graph.keys)

    def nodes(named: Sequence[Any] | None, degree: Ints) -> Ints:
        if named is None:
            return np.flatnonzero(degree)
        return np.array([graph.node(find_key(graph, key)) for key in named], dtype=np.int64)

    rows, columns = nodes(starts, graph.out_degree), nodes(ends, graph.in_degree)
    pairs = len(rows) * len(columns)
    if starts is None and len(rows) > _WHOLE_TABLE:
        rows = rows[_highest(bounds.ceiling[rows])]
    table = np.array([bounds.row(start)[columns] for start in rows], dtype=np.int64)
    table = table.reshape(len(rows), len(columns))
    if ends is None and len(columns) > _WHOLE_TABLE:
        kept = _highest(table.max(axis=0, initial=0))
        table, columns = table[:, kept], columns[kept]
    frame = pd.DataFrame(table, keys[rows].rename("start"), keys[columns].rename("end"))
    frame.attrs["left_out"] = pairs - table.size
    return frame


def best_endpoints(result: Subject, top: int = 5, time_limit: float = 60.0) -> pd.DataFrame:
    """Return the starts and ends of the longest chains, found by their bounds and then solved.

    A row's `length` is that of a validated chain, and is the best for its pair if its `status` is
    "optimal". No pair that is left out has a chain longer than `attrs["others_at_most"]`.
    A result that is not optimal is improved first.

    Args:
        result: A `Result`. A source or a `Graph` is solved first.
        top: The number of rows.
        time_limit: Seconds for all the solves together.

    >>> best_endpoints(["kava", "vaza"], top=1).to_numpy().tolist()
    [['ka', 'za', 2, 2, 'optimal']]
    """
    check_number("top", top, 1)
    budget = Budget(time_limit)
    result = best_result(result, ENDPOINTS, budget)
    graph = result.graph
    most = len(graph.edges) if result.bound is None else int(result.bound)
    bounds = _Bounds(graph)
    pairs, others = _most_promising(graph, bounds, top)
    pairs = [pair._replace(bound=min(pair.bound, most)) for pair in pairs]
    if result.chain:  # its own pair is solved already
        start, end = graph.prefix[result.trail[0]], graph.suffix[result.trail[-1]]
        own = _solved(Row(graph.keys[start], graph.keys[end], int(bounds.row(start)[end])), result)
        pairs = [own, *(pair for pair in pairs if pair[:2] != own[:2])]

    def with_ends(pair: Row) -> Graph:
        return build_graph(graph.edges, Question(start=pair.start, end=pair.end))

    table = _confirm(pairs, min(others, most), with_ends, top, budget)
    order = ["length", "bound", "start", "end"]
    return table.sort_values(order, ascending=[False, False, True, True], ignore_index=True)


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
    budget = Budget(time_limit)
    result = best_result(result, "The search for the best addition", budget)
    graph = result.graph

    def with_word(pair: Row) -> Graph:
        prefix, suffix = graph.node(pair.end), graph.node(pair.start)
        ends = np.append(graph.prefix, prefix), np.append(graph.suffix, suffix)
        return build_graph(counted_edges(*ends, np.append(graph.count, 1), graph.links))

    pairs, others = _most_promising(graph, _Bounds(graph, longest=result), top)
    table = _confirm(pairs, others, with_word, top, budget)
    table = table.rename(columns={"end": "prefix", "start": "suffix"})
    table["length"] = table.length.clip(lower=result.length)  # the old chain is still valid
    table["gain"] = table.length - result.length
    if result.status != "optimal":
        table["gain"] = pd.array([None] * len(table), dtype="Int64")
    return terms_of(graph).headed(table[["prefix", "suffix", "gain", "length", "bound", "status"]])


# Bounding.


class _Bounds:
    """An upper bound for each pair of keys: a table too large to compute whole, so row by row.

    A flow that takes one unit from node u to node v is the heaviest circulation, changed along
    residual arcs. So it has at most that circulation's words, less the residual distance from u to
    v. Flows may hold subtours: for chains that is only a bound. The question must be the plain one.

    The unit is a whole chain, from its start to its end. Or, given the `longest` chain, the bounds
    are for one more word. The unit then leads from that word's suffix round to its prefix, and may
    return from the end of a chain to its start on the way.

    >>> from kaladont import build_graph, load
    >>> bounds = _Bounds(build_graph(load(["kava", "vaka", "vaza"])))
    >>> bounds.row(1).tolist(), bounds.ceiling.tolist()  # the keys are "ka", "va" and "za"
    ([1, 2, 3], [2, 3, 0])
    """

    def __init__(self, graph: Graph, longest: Result | None = None) -> None:
        chains = ChainNetwork(graph).network
        split = split_loops(chains)
        network = _circular(split.network, open_ends=longest is not None)
        flow = heaviest_flow(network, np.zeros(network.size, dtype=np.int64))
        assert flow is not None  # nothing at all is a circulation
        self._paths = residual_paths(network, flow)
        # A chain stays within one weak component, so the words of the others do not count.
        is_open = network.upper > 0
        part = weak_components(network.size, network.tail[is_open], network.head[is_open])
        words = sum_by(part[network.tail], network.weight * flow, network.size)[part]

        # The plain question has an arc from the source to each key, and one from each to the sink.
        # A key with one-way links is crossed from its arrival to its departure, between two words.
        # A chain starts after that crossing and ends before it, and a new word does the opposite.
        departure, arrival = chains.head[chains.tail == SOURCE], chains.tail[chains.head == SINK]
        if longest is None:
            self._from, self._to = departure, split.exit_of[arrival]
            self._has_row, self._has_column = graph.out_degree > 0, graph.in_degree > 0
            self._words, self._floor = words[self._from], 0
            self._diagonal = np.where(_is_on_cycle(graph), FAR, 0)  # a chain is never empty
        else:
            self._from, self._to = arrival, split.exit_of[departure]
            self._has_column, self._has_row = _possible(graph)
            self._words = words[self._from] + 1
            self._floor = int(longest.bound or network.weight @ flow)  # a chain may skip the word
            self._diagonal = np.full(len(graph.keys), self._floor + 1)  # a loop adds only itself

        distance = np.full(network.size, FAR)
        distance[self._to[self._has_column]] = 0
        nearest = residual_paths(network, flow, reverse=True).relax(distance)[self._from]
        self.ceiling: Ints = (self._words - nearest).clip(self._floor) * self._has_row  # of a row

    def row(self, key: int) -> Ints:
        """Return the bounds from one key to each key, with 0 where there is no such pair."""
        distance = self._paths.from_node(int(self._from[key]))[self._to]
        bound: Ints = (self._words[key] - distance).clip(self._floor)
        bound[key] = min(bound[key], self._diagonal[key])
        return np.where(self._has_row[key] & self._has_column, bound, 0)


def _circular(network: Network, *, open_ends: bool) -> Network:
    """Close the arcs at the source and the sink, or keep them and lead the sink back round."""
    upper = network.upper + (network.weight == 0)  # a new word may cross a link once more
    upper[network.is_end] = 1 if open_ends else 0
    tail, head = np.append(network.tail, SINK), np.append(network.head, SOURCE)
    weight, zeros = np.append(network.weight, 0), np.zeros_like(tail)
    return Network(network.size, tail, head, weight, zeros, lower=zeros, upper=np.append(upper, 1))


def _is_on_cycle(graph: Graph) -> Mask:
    strong = components(graph).strong_component.to_numpy()
    return np.asarray((np.bincount(strong)[strong] > 1) | (word_counts(graph).diagonal() > 0))


def _possible(graph: Graph) -> tuple[Mask, Mask]:
    """Mark the possible prefixes and suffixes of a word: none begins with ん in shiritori."""
    begins, ends = graph.out_degree > 0, graph.in_degree > 0
    words = spelled_words(graph)
    if words is None or not words.language.overlap:  # no rule to ask, or only a user's own
        return np.ones_like(begins), np.ones_like(ends)
    for node, key in enumerate(graph.keys):
        prefix, suffix = words.language.keys(key) or (None, None)
        begins[node] |= prefix == key
        ends[node] |= suffix == key
    return begins, ends


def _highest(bounds: Ints) -> Ints:
    return np.sort(np.argsort(-bounds, kind="stable")[:_SOME])


# From bounds to solved rows.


class Row(NamedTuple):
    """The keys between which a flow runs. Until it is solved, the pair has only a bound."""

    start: str
    end: str
    bound: int
    length: int | None = None
    status: str = "unsolved"


def _most_promising(graph: Graph, bounds: _Bounds, top: int) -> tuple[list[Row], int]:
    """Return the pairs with the highest bounds, and a bound on all the others.

    No bound is above its row's ceiling, so only the highest rows need be computed. Between equal
    bounds, pairs from a large source to a large sink come first.
    """
    imbalance, ceiling, most = graph.imbalance, bounds.ceiling, _TRIES_PER_ROW * top
    firsts = np.lexsort((-imbalance, -ceiling))
    table = np.array([bounds.row(first) for first in firsts[:most]])
    row, second = np.nonzero(table > 0)
    first, bound = firsts[row], table[row, second]
    order = np.lexsort((imbalance[second] - imbalance[first], -bound))
    pairs = [Row(graph.keys[first[i]], graph.keys[second[i]], int(bound[i])) for i in order[:most]]
    others = np.concatenate([bound[order[most:]], ceiling[firsts[most:]]])
    return pairs, int(others.max(initial=0))


def _confirm(
    pairs: list[Row], others: int, problem: Callable[[Row], Graph], top: int, budget: Budget
) -> pd.DataFrame:
    """Solve pairs in order, until none of the rest can enter the `top` rows, and return those.

    `attrs["others_at_most"]` bounds every pair that is not returned, and `attrs["interrupted"]`
    says whether a Ctrl-C ended the solves.
    """
    rows = list(pairs)
    for at, pair in enumerate(pairs):
        as_good = sum(row.length is not None and row.length >= pair.bound for row in rows)
        if as_good >= top or budget.expired:
            break
        if pair.length is None:
            # One hard pair must not take the time of all the rest.
            rows[at] = _solved(pair, as_result(problem(pair), budget, 1 / max(2, top - at)))

    rows.sort(key=lambda row: (-(row.length or 0), -row.bound))
    table = pd.DataFrame([row for row in rows[:top] if row.bound], columns=Row._fields)
    table = table.astype({"bound": int, "length": "Int64"})
    table.attrs["others_at_most"] = max([others, *(row.bound for row in rows[top:])])
    table.attrs["interrupted"] = budget.interrupted
    return table[["start", "end", "length", "bound", "status"]]


def _solved(pair: Row, result: Result) -> Row:
    """Return a pair's row, given the result of solving it."""
    bound = pair.bound if result.bound is None else min(pair.bound, int(result.bound))
    length = result.length or None
    return pair._replace(bound=bound, length=length, status=status_of(length, bound))
