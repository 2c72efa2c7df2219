"""Choosing among interchangeable edges: the number of ways, one way at random, or each in turn.

Counts have up to millions of digits, so they are FLINT's integers. Python's own divide too slowly.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from random import Random
from typing import NamedTuple, TypeVar

from flint import fmpq, fmpq_poly, fmpz

T = TypeVar("T")
# Given the number of outcomes to which each option leads, return the position of one that has any.
Choose = Callable[[Sequence[fmpz | int]], int]


class Item(NamedTuple):
    """An edge, which a sequence holds from `least` to `most` times."""

    edge: int
    least: int
    most: int


class Selections:
    """The sequences of some items, and how often each item is in one.

    >>> both = Selections([Item(7, 0, 2), Item(8, 0, 1)])
    >>> both.count(2), list(every_outcome(lambda choose: both.select(2, choose)))
    (3, [{8: 0, 7: 2}, {8: 1, 7: 1}])
    """

    def __init__(self, items: Sequence[Item]) -> None:
        self._items = items
        self.lengths = range(sum(i.least for i in items), sum(i.most for i in items) + 1)
        self._singles = [i for i in items if (i.least, i.most) == (0, 1)]

    def count(self, length: int) -> fmpz:
        """Return the number of sequences that have one of the `lengths`."""
        if len(self._items) == 1:
            return fmpz(1)
        if len(self._singles) == len(self._items):
            return fmpz(len(self._items) - length + 1).rising(length)
        if times := self._only_selection(length):
            return factorial(length) // product([factorial(n) for n in times.values()])
        return (self._series[length] * factorial(length)).numer()

    def select(self, length: int, choose: Choose) -> dict[int, int]:
        """Return how often a chosen sequence of one of the `lengths` holds each edge."""
        if times := self._only_selection(length):
            return times
        if len(self._singles) == len(self._items):
            for at, item in enumerate(self._items):
                times[item.edge] = choose([len(self._items) - at - length, length])
                length -= times[item.edge]
            return times
        left, right = self._halves
        shares = [n for n in left.lengths if length - n in right.lengths]
        ways = [fmpz.bin_uiui(length, n) * left.count(n) * right.count(length - n) for n in shares]
        share = shares[choose(ways)]
        return left.select(share, choose) | right.select(length - share, choose)

    def _only_selection(self, length: int) -> dict[int, int]:
        """Return how often each edge is held, if the length leaves no choice."""
        if length == self.lengths[0]:
            return {item.edge: item.least for item in self._items}
        if length == self.lengths[-1]:
            return {item.edge: item.most for item in self._items}
        return {self._items[0].edge: length} if len(self._items) == 1 else {}

    @cached_property
    def _halves(self) -> tuple["Selections", "Selections"]:
        """Two parts: the optional single items, which are easy, and the rest, or else halves."""
        rest = [i for i in self._items if (i.least, i.most) != (0, 1)]
        if self._singles:
            return Selections(self._singles), Selections(rest)
        return Selections(rest[: len(rest) // 2]), Selections(rest[len(rest) // 2 :])

    @cached_property
    def _series(self) -> fmpq_poly:
        """The exponential generating function: the counts, each over its length's factorial."""
        if len(self._singles) == len(self._items):
            return fmpq_poly([1, 1]) ** len(self._items)
        if len(self._items) == 1:
            terms = [fmpq(1, factorial(n)) for n in self.lengths]
            return fmpq_poly(terms).left_shift(self.lengths[0])
        left, right = self._halves
        return left._series * right._series


def at_random(random: Random) -> Choose:
    """Choose each option with a chance in exact proportion to its outcomes."""

    def choose(ways: Sequence[fmpz | int]) -> int:
        rank, at = random.randrange(int(sum(ways))), 0
        while rank >= ways[at]:
            rank, at = rank - int(ways[at]), at + 1
        return at

    return choose


def every_outcome(build: Callable[[Choose], T]) -> Iterator[T]:
    """Call a function once for each series of choices that it can make, as an odometer counts."""
    untried: list[list[int]] = []  # for each choice: its options, with the current one last
    made = 0

    def choose(ways: Sequence[fmpz | int]) -> int:
        nonlocal made
        if made == len(untried):
            untried.append([at for at in reversed(range(len(ways))) if ways[at]])
        made += 1
        return untried[made - 1][-1]

    while True:
        made = 0
        yield build(choose)
        while untried and len(untried[-1]) == 1:
            untried.pop()
        if not untried:
            return
        untried[-1].pop()


def factorial(number: int) -> fmpz:
    return fmpz(1).rising(number)


def product(numbers: Sequence[fmpz]) -> fmpz:
    """Multiply by halves, which keeps huge products fast."""
    if len(numbers) <= 1:
        return numbers[0] if numbers else fmpz(1)
    return product(numbers[: len(numbers) // 2]) * product(numbers[len(numbers) // 2 :])
