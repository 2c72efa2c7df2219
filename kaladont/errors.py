"""The one error that bad input raises, and the checks that many options share."""

from collections.abc import Collection
from numbers import Integral

from kaladont.wording import did_you_mean


class InputError(ValueError):
    """Bad input or usage. The message says what is wrong and how to fix it."""


def check_number(name: str, value: object, least: int, most: int | None = None) -> None:
    """Refuse an option that is not a whole number within its range."""
    number = int(value) if isinstance(value, Integral) and not isinstance(value, bool) else None
    if number is None or number < least or (most is not None and number > most):
        span = f"from {least} up" if most is None else f"from {least} to {most:,}"
        raise InputError(f"The option {name} must be a whole number {span}, not {value!r}.")


def check_choice(name: str, value: object, choices: Collection[str]) -> None:
    """Refuse an option that is not one of its choices."""
    if not isinstance(value, str) or value not in choices:
        *others, last = map(repr, choices)
        hint = did_you_mean(str(value), choices)
        raise InputError(f"The {name} is {', '.join(others)} or {last}, not {value!r}.{hint}")
