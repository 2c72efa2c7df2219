"""Where the longest chains start and end."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from kaladont.analysis.circulation import Circulation
from kaladont.analysis.confirming import Row, confirm, may_bound, most_promising, solved
from kaladont.analysis.keys import find_key
from kaladont.analysis.structure import components, word_counts
from kaladont.analysis.subjects import Subject, as_graph, best_result, require_plain
from kaladont.arrays import Ints
from kaladont.budget import Budget
from kaladont.errors import check_number
from kaladont.graph.multigraph import Graph
from kaladont.graph.question import Question
from kaladont.result import Result
from kaladont.solving import solve

ANALYSIS = "The search for the best starts and ends"

_WHOLE_TABLE = 1500  # the most starts, or ends, for which every pair is tabulated
_SOME = 100  # how many are kept of a larger number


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
    graph = as_graph(graph)
    require_plain(graph, ANALYSIS)
    bounds, keys = _Bounds(graph), pd.Index(graph.keys)

    def nodes(named: Sequence[Any] | None, degree: Ints) -> Ints:
        if named is None:
            return np.flatnonzero(degree)
        return np.array([graph.node(find_key(graph, key)) for key in named], dtype=np.int64)

    rows, columns = nodes(starts, graph.out_degree), nodes(ends, graph.in_degree)
    pairs = len(rows) * len(columns)
    if starts is None and len(rows) > _WHOLE_TABLE:
        rows = rows[_highest(bounds.ceiling()[rows])]
    table = np.array([bounds.of_start(start)[columns] for start in rows], dtype=np.int64)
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
    budget, graph = Budget(time_limit), as_graph(result)
    require_plain(graph, ANALYSIS)
    result = best_result(result if isinstance(result, Result) else graph, budget)
    most = len(graph.edges) if result.bound is None else int(result.bound)
    bounds = _Bounds(graph) if may_bound(graph, budget) else None
    pairs, others = list[Row](), most
    if bounds:
        pairs, others = most_promising(graph, bounds.ceiling(), bounds.of_start, top, budget)
        pairs = [pair._replace(bound=min(pair.bound, most)) for pair in pairs]
    if result.chain:  # its own pair is solved already
        start, end = int(graph.prefix[result.trail[0]]), int(graph.suffix[result.trail[-1]])
        own = solved(Row(start, end, int(bounds.of_start(start)[end]) if bounds else most), result)
        pairs = [own, *(pair for pair in pairs if pair[:2] != own[:2])]

    def solve_pair(pair: Row, seconds: float) -> Result:
        question = Question(start=graph.keys[pair.first], end=graph.keys[pair.second])
        return solve(graph.edges, question=question, time_limit=seconds)

    table = confirm(pairs, min(others, most), solve_pair, top, budget)
    keys = pd.Index(graph.keys)
    table = table.assign(start=keys[table["first"]], end=keys[table["second"]])
    table = table.sort_values(["length", "bound", "start", "end"], ascending=[0, 0, 1, 1])
    return table[["start", "end", "length", "bound", "status"]].reset_index(drop=True)


class _Bounds:
    """The circulation's bounds, less those that only a chain of no words would meet."""

    def __init__(self, graph: Graph) -> None:
        self._circulation = Circulation(graph, open_ends=False)
        self._starts, self._ends = graph.out_degree > 0, graph.in_degree > 0
        strong = components(graph).strong_component.to_numpy()
        self._on_cycle = (np.bincount(strong)[strong] > 1) | (word_counts(graph).diagonal() > 0)

    def of_start(self, start: int) -> Ints:
        bound = self._circulation.bounds_from(start).clip(0) * self._ends * self._starts[start]
        bound[start] *= self._on_cycle[start]
        return np.asarray(bound, dtype=np.int64)

    def ceiling(self) -> Ints:
        """Return, for each start, a bound whatever the end."""
        return np.where(self._starts, self._circulation.bounds_to(self._ends), 0)


def _highest(bounds: Ints) -> Ints:
    return np.sort(np.argsort(-bounds, kind="stable")[:_SOME])
