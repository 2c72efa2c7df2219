"""Side constraints: limits on sums over a chain's edges, each as a row `amounts @ x <= most`."""

import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Any

import numpy as np

from kaladont.arrays import Floats, Ints, Mask, Terms, sum_by
from kaladont.graph.edges import Edges
from kaladont.graph.question import Question
from kaladont.graph.weights import MAX_TOTAL, Weights


@dataclass(frozen=True, eq=False)
class SideConstraints:
    """Rows in the order that docs/proof.md gives, with a column for each edge or each arc."""

    amounts: Terms = field(default_factory=Terms.none)
    most: Ints = field(default_factory=lambda: np.zeros(0, dtype=np.int64))
    names: tuple[str, ...] = ()  # such as "at most 10 km"

    def __len__(self) -> int:
        return len(self.most)

    def on(self, arcs: Ints) -> "SideConstraints":
        """Keep the columns of some arcs, and number them in the order given."""
        return replace(self, amounts=self.amounts.on(arcs)) if self else self

    def slack(self, times: Ints | Floats) -> Ints:
        """Return what is left in each row when each arc is taken so many times."""
        row, arc, amount = self.amounts
        spent: Any = amount * times[arc]  # exact, unless the flow is fractional
        return np.asarray(self.most - sum_by(row, spent, len(self)))


def side_constraints(edges: Edges, question: Question) -> SideConstraints:
    """Return a question's side constraints, with a column for each edge.

    >>> from kaladont import load
    >>> side = side_constraints(load(["kava", "kakva"]), Question(at_least={"letters": 6}))
    >>> side.names, side.amounts.factor.tolist(), side.most.tolist()
    (('at least 6 letters',), [-5, -4], [-6])
    """
    rows = list(_rows(edges, question))
    if not rows:
        return SideConstraints()
    names, members, amounts, most = zip(*rows, strict=True)
    row = np.repeat(np.arange(len(rows)), list(map(len, members)))
    # No sum reaches the cap, so it changes no answer, and every slack fits in 64 bits.
    capped = [max(-2 * MAX_TOTAL, min(limit, 2 * MAX_TOTAL)) for limit in most]
    terms = Terms(row, np.concatenate(members), np.concatenate(amounts))
    return SideConstraints(terms, np.array(capped), names)


def summed_columns(edges: Edges, question: Question) -> dict[str, Weights]:
    """Return the columns whose sums are limited: all but `words`, `edges` and `letters`."""
    columns = {}
    for name in sorted({*question.at_most, *question.at_least}):
        is_letters = name == "letters" and edges.claimed_rules() is not None
        if edges.weights and name == edges.weights.name:
            columns[name] = edges.weights
        elif name not in ("words", "edges") and not is_letters:
            columns[name] = edges.numbers(name)
    return columns


def has_negative_weights(edges: Edges) -> bool:
    return edges.weights is not None and bool((edges.weights.scaled < 0).any())


def touching(edges: Edges, keys: list[str]) -> Mask:
    """Mark the edges that begin or end at one of some keys."""
    nodes = [edges.keys.index(key) for key in keys]
    return np.isin(edges.prefix, nodes) | np.isin(edges.suffix, nodes)


def _rows(edges: Edges, question: Question) -> Iterator[tuple[str, Ints, Ints, int]]:
    """Yield each row's name, its edges, their amounts, and the most that those may add up to."""
    columns = summed_columns(edges, question)
    for sign, side, limits in (1, "most", question.at_most), (-1, "least", question.at_least):
        for name, limit in limits.items():
            if name in columns:
                values, unit = columns[name].scaled, 10 ** columns[name].decimals
            else:
                values = edges.lengths() if name == "letters" else np.ones_like(edges.copies)
                unit = 1
            members, most = np.flatnonzero(values), math.floor(sign * Fraction(limit) * unit)
            yield f"at {side} {limit} {name}", members, sign * values[members], most
    for key in question.via:
        members = np.flatnonzero(touching(edges, [key]))
        yield f"via {key}", members, np.full_like(members, -1), -1
    if has_negative_weights(edges):  # or the trail of no edges, which weighs 0, could be the best
        yield "not empty", np.arange(len(edges.copies)), np.full_like(edges.copies, -1), -1
    if edges.groups and question.per_group > 1:
        edges_of = defaultdict(list)
        for edge, names in enumerate(edges.groups.of_edge):
            for name in names:
                edges_of[name].append(edge)
        for name, its in sorted(edges_of.items()):
            if edges.copies[its].sum() > question.per_group:
                members = np.array(its)
                yield f"group {name}", members, np.ones_like(members), question.per_group
