"""Exact weights: whole numbers or decimals, held as whole numbers of their smallest unit."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal, localcontext
from numbers import Integral, Rational, Real

import numpy as np

from kaladont.arrays import Ints, Mask
from kaladont.errors import InputError

Amount = int | Decimal  # a value or a bound in the weights' own units

MAX_WEIGHT = 10**12
MAX_TOTAL = 10**18  # of all weights, in their smallest unit, so that sums fit in 64 bits
MAX_DECIMALS = 30
_SHORT = 9  # up to this many decimals were surely typed; more are probably a float's
_ROUNDED_DECIMALS, _ROUNDED_DIGITS = 6, 9  # a long float keeps whichever is finer
_PRECISION = 200  # digits in decimal arithmetic, far more than a weight can keep


@dataclass(frozen=True, eq=False)
class Weights:
    """Edge e weighs `scaled[e] / 10**decimals`. Make one with `exact_weights`."""

    name: str  # of the column, or "weight" for a mapping or a function
    scaled: Ints
    decimals: int = 0
    rounded: bool = False  # whether some weight had more decimals than are kept

    def take(self, which: Ints | Mask) -> "Weights":
        return replace(self, scaled=self.scaled[which])

    def describe(self) -> str:
        """Say what the weights are, for a summary."""
        if self.rounded:
            return f"weights from {self.name!r}, rounded to {self.decimals} decimals"
        return f"weights from {self.name!r}"


def amount(scaled: int, decimals: int) -> Amount:
    """Return a whole number of the smallest unit in the weights' own units.

    >>> amount(2610, 2), amount(7, 0)
    (Decimal('26.10'), 7)
    """
    return Decimal(f"{scaled}e-{decimals}") if decimals else scaled


def as_json(number: Amount | None) -> float | None:
    """Return a value or a bound as JSON carries it. A float holds 15 digits of a decimal."""
    return float(number) if isinstance(number, Decimal) else number


def exact_weights(
    values: Sequence[object], name: str, place: Callable[[int], str], copies: Ints | None = None
) -> Weights:
    """Read weights from numbers, or from text with a decimal point. `place` names a value's line.

    Weights are kept exactly, with two exceptions that set `rounded`. Long floats keep six decimals
    or nine digits of the largest weight, whichever is finer. And decimals are given up for as long
    as the total of all edges, with their `copies`, would exceed `MAX_TOTAL`.

    >>> weights = exact_weights([2, "0.25", 0.1], "km", lambda at: f"line {at + 2}")
    >>> weights.scaled.tolist(), weights.decimals
    ([200, 25, 10], 2)
    >>> exact_weights([2, "far"], "km", lambda at: f"line {at + 2}")
    Traceback (most recent call last):
    kaladont.errors.InputError: line 3: the weight 'far' is not a number (column 'km').
    """
    numbers = [exact_number(value) for value in values]
    for at, number in enumerate(numbers):
        if number is None or not -MAX_WEIGHT <= number <= MAX_WEIGHT:
            raise InputError(f"{place(at)}: {_fault(values[at], number)} (column {name!r}).")
    known = [number for number in numbers if number is not None]
    times = [1] * len(known) if copies is None else copies.tolist()

    with localcontext(prec=_PRECISION):
        sizes = [-number if number < 0 else number for number in known]
        total = sum(size * n for size, n in zip(sizes, times, strict=True))
        if total > MAX_TOTAL:
            raise InputError("The weights add up to more than 10^18. Give them in a larger unit.")
        needed = max(map(_decimals, set(known)), default=0)
        decimals = _kept_decimals(needed, max(sizes, default=0), total)
        unit = 10**decimals
        scaled = np.array([round(number * unit) for number in known], dtype=np.int64)
    return Weights(name, scaled, decimals, rounded=decimals < needed)


def _kept_decimals(needed: int, largest: Amount, total: Amount) -> int:
    decimals = min(needed, MAX_DECIMALS)
    if decimals > _SHORT and largest * 10**decimals > MAX_WEIGHT:
        digits_before_point = Decimal(largest).adjusted() + 1
        decimals = min(decimals, max(_ROUNDED_DECIMALS, _ROUNDED_DIGITS - digits_before_point))
    while total * 10**decimals > MAX_TOTAL:
        decimals -= 1
    return decimals


def _decimals(number: Amount) -> int:
    if isinstance(number, int):
        return 0
    return max(0, -int(number.normalize().as_tuple().exponent))


def exact_number(value: object) -> Amount | None:
    """Return the number that a value shows, so 0.1 is a tenth, or None if it shows none."""
    if type(value) is int:
        return value
    if not isinstance(value, str | float | Decimal):  # the tests below are slow
        if isinstance(value, bool) or not isinstance(value, Real):
            return None
        if isinstance(value, Integral):
            return int(value)
        if isinstance(value, Rational):
            return Decimal(int(value.numerator)) / int(value.denominator)
    try:
        number = Decimal(str(value))
    except ArithmeticError:
        return None
    return number if number.is_finite() else None


def _fault(value: object, number: Amount | None) -> str:
    text = str(value).strip()
    if text.lower() in ("", "none", "nan", "<na>"):
        return "the weight is missing"
    if number is None:
        return f"the weight {text[:40]!r} is not a number"
    return f"the weight {text[:40]} is too large, being beyond ±10^12"
