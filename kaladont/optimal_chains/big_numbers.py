"""Whole numbers of up to millions of digits, in FLINT's type. Python's own divide too slowly."""

from collections.abc import Sequence
from random import Random

from flint import fmpz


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
