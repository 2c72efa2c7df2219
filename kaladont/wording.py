"""The wording that all messages share: options, numbers, lists, summaries, near matches."""

import math
import shlex
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from decimal import Decimal

SHOWN = 3  # stops at each end of a long walk, in a summary

_FEATURES = {"negative": "negative weights"}  # of a graph, where they are no option
_on_command_line = False


def option(name: str, value: object = None, *, placeholder: str | None = None) -> str:
    """Write an option as its reader would type it: a flag in a command, else an argument.

    >>> option("format", "lines"), option("header", False), option("weight", placeholder="COLUMN")
    ("format='lines'", 'header=False', 'weight=COLUMN')
    >>> with on_command_line():
    ...     option("column", "my words"), option("header", False), option("keep_case", True)
    ("--column 'my words'", '--no-header', '--keep-case')
    """
    if not _on_command_line:
        if placeholder:
            return f"{name}={placeholder}"
        return name if value is None else f"{name}={value!r}"
    flag = name.replace("_", "-")
    if placeholder:
        return f"--{flag} {placeholder}"
    if value is False:
        return f"--no-{flag}"
    if value is None or value is True:
        return f"--{flag}"
    return f"--{flag} {shlex.quote(str(value))}"


def feature(name: str) -> str:
    """Write one of `Graph.features()`, for a message that refuses it."""
    return _FEATURES.get(name) or option(name)


@contextmanager
def on_command_line() -> Iterator[None]:
    """Write options as flags while a command runs."""
    global _on_command_line
    before, _on_command_line = _on_command_line, True
    try:
        yield
    finally:
        _on_command_line = before


def exact(number: int | Decimal) -> str:
    """Write a count or a weight in full.

    >>> exact(26552), exact(Decimal("1e-7"))
    ('26,552', '0.0000001')
    """
    return f"{Decimal(number):,f}"


def rounded(number: float) -> str:
    """Write a measurement: in full if whole, or else to three figures or to one decimal.

    >>> [rounded(number) for number in (26552.0, 26547.25, 0.012345)]
    ['26,552', '26,547.2', '0.0123']
    """
    if not math.isfinite(number):
        return str(number)
    decimals = max(1, 2 - math.floor(math.log10(abs(number) or 1)))
    return f"{number:,.{decimals}f}".rstrip("0").rstrip(".")


def counted(number: int, noun: str) -> str:
    """Return a number with its noun.

    >>> counted(1, "step"), counted(1200, "word")
    ('1 step', '1,200 words')
    """
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def listed(names: Sequence[str], most: int = 3) -> str:
    """Join a few names, and count the rest.

    >>> listed("ab"), listed("abcde")
    ('a and b', 'a, b and 3 more')
    """
    if len(names) > most:
        names = [*names[: most - 1], f"{len(names) - most + 1:,} more"]
    comma = "; " if any(", " in name for name in names) else ", "
    return " and ".join(filter(None, [comma.join(names[:-1]), names[-1]]))


def sentence(text: str) -> str:
    """Return text with a capital first letter, and the rest as it is."""
    return text[:1].upper() + text[1:]


def outline(stops: Sequence[object]) -> str:
    """Join the stops of a walk, leaving out the middle of a long one.

    >>> outline("abcdefgh")
    'a → b → c → … → f → g → h'
    """
    if len(stops) > 2 * SHOWN + 1:
        stops = [*stops[:SHOWN], "…", *stops[-SHOWN:]]
    return " → ".join(map(str, stops))


def aligned(rows: Mapping[str, str]) -> str:
    """Write a summary as two columns: names, and texts that may run over several lines."""
    width = max(map(len, rows)) + 2
    lines = (name.ljust(width) + text for name, text in rows.items())
    return "\n".join(line.replace("\n", "\n" + " " * width) for line in lines)


def did_you_mean(typed: str, known: Iterable[str]) -> str:
    """Return a sentence that offers near matches, or nothing if there are none.

    >>> did_you_mean("exakt", ["exact", "greedy"])
    " Did you mean 'exact'?"
    """
    from difflib import get_close_matches  # slow to import, and needed only after a mistake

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
