"""Array types, and the few array idioms that numpy lacks."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]


class Terms(NamedTuple):
    """The terms of a sparse matrix with a column for each arc."""

    row: Ints
    arc: Ints
    factor: Ints

    @classmethod
    def none(cls) -> "Terms":
        return cls(*np.zeros((3, 0), dtype=np.int64))

    def on(self, arcs: Ints) -> "Terms":
        """Keep the columns of some arcs, and number them in the order given."""
        place = np.full(1 + max(self.arc.max(initial=0), arcs.max(initial=0)), -1)
        place[arcs] = np.arange(len(arcs))
        kept = place[self.arc] >= 0
        return Terms(self.row[kept], place[self.arc[kept]], self.factor[kept])


def ranges(start: Ints, length: Ints) -> Ints:
    """Concatenate `range(s, s + n)` for each start s and length n.

    >>> ranges(np.array([10, 3]), np.array([2, 3])).tolist()
    [10, 11, 3, 4, 5]
    """
    joined = np.repeat(start - np.cumsum(length) + length, length)
    joined += np.arange(len(joined))
    return joined


def run_starts(values: NDArray[Any]) -> Mask:
    """Mark the first of each run of equal values."""
    fresh = np.ones(len(values), dtype=bool)
    fresh[1:] = values[1:] != values[:-1]
    return fresh


def distinct(values: Ints) -> Ints:
    """Return the distinct values in order. `np.unique` would spend 10 ms importing numpy.ma."""
    values = np.sort(values)
    return values[run_starts(values)]


def sum_by(group: Ints, values: Ints, size: int) -> Ints:
    """Add up the values of each group 0 .. size - 1, in exact integers of any size."""
    total = np.zeros(size, dtype=np.result_type(values, np.int64))
    np.add.at(total, group, values)
    return total


def stable_order(values: Ints) -> Ints:
    """Return the stable argsort of non-negative integers.

    Where a value and its position fit in one machine word, a plain sort of those words does the
    job several times faster than numpy's argsort.
    """
    bits = len(values).bit_length()
    if int(values.max(initial=0)).bit_length() + bits > 63:
        return np.argsort(values, kind="stable")
    tagged = values << bits
    tagged |= np.arange(len(values))
    tagged.sort()
    tagged &= (1 << bits) - 1
    return tagged


class Buckets:
    """Positions grouped by their label, as adjacency lists group arcs by their tail.

    Label v has the `count[v]` positions that begin at `first[v]` in `order`.

    >>> Buckets(np.array([1, 0, 1, 2]), size=3).of(np.array([2, 1])).tolist()
    [3, 0, 2]
    """

    def __init__(self, label: Ints, size: int) -> None:
        self.order = stable_order(label)
        self.count = np.bincount(label, minlength=size)
        self.first = np.cumsum(self.count) - self.count

    def of(self, labels: Ints) -> Ints:
        """Return the positions that have some labels, label by label."""
        return self.order[ranges(self.first[labels], self.count[labels])]


def members(label: Ints, chosen: Ints) -> Iterator[Ints]:
    """Yield, for each chosen label, the positions that have it.

    >>> [part.tolist() for part in members(np.array([5, 2, 5]), np.array([5, 7]))]
    [[0, 2], []]
    """
    order = stable_order(label)
    begin, end = np.searchsorted(label[order], [chosen, chosen + 1]).tolist()
    return (order[a:b] for a, b in zip(begin, end, strict=True))
