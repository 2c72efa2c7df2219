"""From bounds on pairs of keys to solved rows: try the most promising pairs first."""

from collections.abc import Callable
from itertools import takewhile
from typing import NamedTuple

import numpy as np
import pandas as pd

from kaladont.arrays import Ints
from kaladont.budget import Budget
from kaladont.graph.multigraph import Graph
from kaladont.result import Result, status_of

_TRIES_PER_ROW = 4  # bounds can be loose, so more pairs may be solved than are reported
_FEW_KEYS = 20_000  # up to here, bounding takes too little time to be worth leaving out


class Row(NamedTuple):
    """A pair of keys. Until it is solved, it has only a bound."""

    first: int
    second: int
    bound: int
    length: int | None = None
    status: str = "unsolved"


def may_bound(graph: Graph, budget: Budget) -> bool:
    """Say whether there is time to compute bounds."""
    return len(graph.keys) <= _FEW_KEYS or not budget.expired


def most_promising(
    graph: Graph, ceiling: Ints, bounds_from: Callable[[int], Ints], top: int, budget: Budget
) -> tuple[list[Row], int]:
    """Return the pairs with the highest bounds, and a bound on all the others.

    `ceiling[a]` is at least every one of `bounds_from(a)`, so only the highest rows of the table
    need be computed. Between equal bounds, pairs from a large source to a large sink come first.
    """
    imbalance, most = graph.imbalance, _TRIES_PER_ROW * top
    firsts = np.lexsort((-imbalance, -ceiling))
    later = takewhile(lambda _: may_bound(graph, budget), firsts[1:most])
    table = np.array([bounds_from(firsts[0]), *map(bounds_from, later)])
    row, second = np.nonzero(table > 0)
    first, bound = firsts[row], table[row, second]
    order = np.lexsort((imbalance[second] - imbalance[first], -bound))
    pairs = [Row(int(first[at]), int(second[at]), int(bound[at])) for at in order[:most]]
    others = np.concatenate([bound[order[most:]], ceiling[firsts[len(table) :]]])
    return pairs, int(others.max(initial=0))


def confirm(
    pairs: list[Row], others: int, solve: Callable[[Row, float], Result], top: int, budget: Budget
) -> pd.DataFrame:
    """Solve pairs in order, until none of the rest can enter the `top` rows, and return those.

    `attrs["others_at_most"]` bounds every pair that is not returned, and
    `attrs["interrupted"]` says whether a Ctrl-C ended the solves.
    """
    rows = list(pairs)
    for at, pair in enumerate(pairs):
        as_good = sum(row.length is not None and row.length >= pair.bound for row in rows)
        if as_good >= top or budget.expired:
            break
        if pair.length is None:
            # One hard pair must not take the time of all the rest.
            result = solve(pair, budget.remaining / max(2, top - at))
            budget.interrupted = result.interrupted
            rows[at] = solved(pair, result)

    rows.sort(key=lambda row: (-(row.length or 0), -row.bound))
    table = pd.DataFrame([row for row in rows[:top] if row.bound], columns=Row._fields)
    table = table.astype({"first": int, "second": int, "bound": int, "length": "Int64"})
    table.attrs["others_at_most"] = max([others, *(row.bound for row in rows[top:])])
    table.attrs["interrupted"] = budget.interrupted
    return table


def solved(pair: Row, result: Result) -> Row:
    """Return a pair's row, given the result of solving it."""
    bound = pair.bound if result.bound is None else min(pair.bound, int(result.bound))
    length = result.length or None
    return pair._replace(bound=bound, length=length, status=status_of(length, bound))
