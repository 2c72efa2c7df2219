"""The sequences that some interchangeable edges can form, counted and numbered.

Counts have up to millions of digits, so they are FLINT's integers. Python's own divide too slowly.
"""

from collections.abc import Sequence
from functools import cached_property
from random import Random
from typing import NamedTuple

from flint import fmpq, fmpq_poly, fmpz


class Item(NamedTuple):
    """An edge, which a sequence holds from `least` to `most` times."""

    edge: int
    least: int
    most: int


class Arrangements:
    """All sequences of some items. Those of one length have the ranks 0 to `count(length) - 1`.

    >>> both = Arrangements([Item(7, 0, 2), Item(8, 1, 1)])
    >>> [both.sequence(2, fmpz(rank)) for rank in range(both.count(2))]
    [[7, 8], [8, 7]]
    """

    def __init__(self, items: Sequence[Item]) -> None:
        self._items = items
        self.lengths = range(sum(i.least for i in items), sum(i.most for i in items) + 1)
        self._singles = [i for i in items if (i.least, i.most) == (0, 1)]

    def count(self, length: int) -> fmpz:
        """Return the number of sequences of a length."""
        items, lengths = self._items, self.lengths
        if length not in lengths:
            return fmpz(0)
        if len(items) <= 1:
            return fmpz(1)
        if len(self._singles) == len(items):
            return fmpz(len(items) - length + 1).rising(length)
        if length in (lengths[0], lengths[-1]):  # the times of each item are known
            number = factorial(length)
            for item in items:
                if (times := item.least if length == lengths[0] else item.most) > 1:
                    number //= factorial(times)
            return number
        return (self._series[length] * factorial(length)).numer()

    def sequence(self, length: int, rank: fmpz) -> list[int]:
        """Return the edges of the sequence that has a length and a rank."""
        if len(self._items) <= 1:
            return [item.edge for item in self._items] * length
        if len(self._singles) == len(self._items):
            unused, chosen = [item.edge for item in self._items], []
            for _ in range(length):
                rank, at = divmod(rank, fmpz(len(unused)))
                chosen.append(unused.pop(int(at)))
            return chosen

        left, right = self._halves
        fewest = max(left.lengths[0], length - right.lengths[-1])
        for share in range(fewest, left.lengths[-1] + 1):
            lefts, rights = left.count(share), right.count(length - share)
            if rank < (ways := fmpz.bin_uiui(length, share) * lefts * rights):
                break
            rank -= ways
        rank, left_rank = divmod(rank, lefts)
        rank, right_rank = divmod(rank, rights)
        return interleaved(
            left.sequence(share, left_rank), right.sequence(length - share, right_rank), rank
        )

    @cached_property
    def _halves(self) -> tuple["Arrangements", "Arrangements"]:
        """Two parts: the optional single items, which are easy, and the rest, or else halves."""
        rest = [i for i in self._items if (i.least, i.most) != (0, 1)]
        if self._singles:
            return Arrangements(self._singles), Arrangements(rest)
        return Arrangements(rest[: len(rest) // 2]), Arrangements(rest[len(rest) // 2 :])

    @cached_property
    def _series(self) -> fmpq_poly:
        """The exponential generating function: the counts, each over its length's factorial."""
        if len(self._singles) == len(self._items):
            return fmpq_poly([1, 1]) ** len(self._items)
        if len(self._items) == 1:
            lengths = range(self.lengths[-1] + 1)
            return fmpq_poly([fmpq(self.count(n), factorial(n)) for n in lengths])
        left, right = self._halves
        return left._series * right._series


def interleaved(left: list[int], right: list[int], rank: fmpz) -> list[int]:
    """Return one of the binomially many merges of two sequences that keep the order of each.

    >>> [interleaved([1, 2], [9], fmpz(rank)) for rank in range(3)]
    [[1, 2, 9], [1, 9, 2], [9, 1, 2]]
    """
    merged: list[int] = []
    lefts, rights = len(left), len(right)  # not yet merged
    ways = fmpz.bin_uiui(lefts + rights, lefts)
    while lefts and rights:
        left_first = ways * lefts // (lefts + rights)
        if rank < left_first:
            merged.append(left[-lefts])
            ways, lefts = left_first, lefts - 1
        else:
            merged.append(right[-rights])
            ways, rank, rights = ways - left_first, rank - left_first, rights - 1
    return merged + left[len(left) - lefts :] + right[len(right) - rights :]


def factorial(number: int) -> fmpz:
    return fmpz(1).rising(number)


def product(numbers: Sequence[fmpz]) -> fmpz:
    """Multiply by halves, which keeps huge products fast."""
    if len(numbers) <= 1:
        return numbers[0] if numbers else fmpz(1)
    return product(numbers[: len(numbers) // 2]) * product(numbers[len(numbers) // 2 :])


def digits(number: int, bases: Sequence[fmpz]) -> list[fmpz]:
    """Return a number's digits in a mixed radix, the lowest first.

    >>> digits(7, [fmpz(2), fmpz(1), fmpz(5)])
    [1, 0, 3]
    """
    found, rest = [], fmpz(number)
    for base in bases:
        rest, digit = divmod(rest, base)
        found.append(digit)
    return found


def draw_in_proportion(numbers: Sequence[fmpz], random: Random) -> int:
    """Return a position at random, with a chance in exact proportion to its number."""
    rank, at = fmpz(random.randrange(int(sum(numbers, fmpz(0))))), 0
    while rank >= numbers[at]:
        rank, at = rank - numbers[at], at + 1
    return at
