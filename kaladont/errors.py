"""The one error that bad input raises, the checks that many options share, and wording."""

import re
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from numbers import Integral

_on_command_line = False

# Quoted text is the user's own, or a whole command, and is passed over.
_QUOTED = r"""`[^`]*`|(?<!\w)'(?:[^'\\]|\\.)*'|(?<!\w)"(?:[^"\\]|\\.)*\""""
# The values that messages put after a flag: quoted text, a number, a placeholder or a known name.
_VALUE = (
    r"'[^']*'|\d+|[A-Z]+|lines|numbered|csv|json|hunspell|edges|tab|space|comma|semicolon|all"
    r"|annotated|exact|ilp|highs|utf-8|cp\d+|gbk|euc-jp|koi8-r|iso-8859-2|mac-roman"
)
_FLAG = rf"(?<![\w-])--(?P<name>[a-z][a-z-]*[a-z])(?: (?P<value>{_VALUE})(?![\w-]))?"


class InputError(ValueError):
    """Bad input or usage. The message says what is wrong and how to fix it.

    Messages are written with the command line's flags. In Python they name arguments instead.
    """

    def __str__(self) -> str:
        return phrased(super().__str__())


def phrased(message: str) -> str:
    """Return a message with its flags written as arguments, unless a command is running.

    >>> phrased("Give --format lines, --no-header or --keep-case, not '--top'.")
    "Give format='lines', header=False or keep_case, not '--top'."
    """
    if _on_command_line or "--" not in message:
        return message
    return re.sub(f"{_QUOTED}|{_FLAG}", _as_argument, message)


def _as_argument(found: re.Match[str]) -> str:
    if found["name"] is None:
        return found[0]
    name, value = found["name"].replace("-", "_"), found["value"]
    if name.startswith("no_"):
        return f"{name.removeprefix('no_')}=False"
    if value is None:
        return name
    return f"{name}={value!r}" if value[0].islower() else f"{name}={value}"


@contextmanager
def on_command_line() -> Iterator[None]:
    """Let messages keep their flags while a command runs."""
    global _on_command_line
    before, _on_command_line = _on_command_line, True
    try:
        yield
    finally:
        _on_command_line = before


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


def counted(number: int, noun: str) -> str:
    """Return a number with its noun.

    >>> counted(1, "step"), counted(1200, "word")
    ('1 step', '1,200 words')
    """
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def did_you_mean(typed: str, known: Iterable[str]) -> str:
    """Return a sentence that offers near matches, or nothing if there are none.

    >>> did_you_mean("exakt", ["exact", "greedy"])
    " Did you mean 'exact'?"
    """
    from difflib import get_close_matches

    # One slip leaves the first or the last letter in place, which spares most of a long list.
    first, last = typed[:1], typed[-1:]
    alike = [
        name
        for name in known
        if (name[:1] == first or name[-1:] == last) and abs(len(name) - len(typed)) <= 3
    ]
    swapped = [name for name in alike if len(name) == len(typed) and set(name) == set(typed)]
    matches = list(dict.fromkeys(swapped[:1] + get_close_matches(typed, alike, cutoff=0.5)))[:3]
    return f" Did you mean {' or '.join(map(repr, matches))}?" if matches else ""
