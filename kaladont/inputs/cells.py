"""The text of a cell, in a label and in a file. The stand-alone checker spells it the same way."""

import re
from collections.abc import Iterable, Sequence
from decimal import Decimal
from numbers import Integral, Rational, Real
from typing import Any

import numpy as np

from kaladont.inputs.headings import COMMENT_MARKS
from kaladont.words.formats.quoting import FORMULA, guarded, in_quotes

NUMBER = re.compile(r"[-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]{1,3})?")

_NEEDS_QUOTES = re.compile(r'[,"\r\n]')
_PLAIN_NUMBER = re.compile(r"-?[0-9]+(?:\.[0-9]+)?")
_MAX_EXPONENT = 400  # beyond any float; such a number is not spelt out


def cell_text(value: object) -> str:
    """Return trimmed text for text, a number or a boolean, and nothing for anything else.

    >>> [cell_text(value) for value in (" a ", 2, 1e-7, True, float("nan"), [1])]
    ['a', '2', '0.0000001', 'True', '', '']
    """
    if isinstance(value, str):
        text = value.strip()
        if not text.isprintable():  # as a file would give it back
            text = re.sub(r"\r\n?", "\n", text).encode(errors="backslashreplace").decode()
        return text
    if isinstance(value, bool | np.bool_ | Integral):
        return str(value)
    if isinstance(value, Rational):
        value = Decimal(int(value.numerator)) / int(value.denominator)
    if not isinstance(value, Real | Decimal):
        return ""
    number = Decimal(str(value))
    if number.is_nan():
        return ""
    return format(number, "f") if abs(number.adjusted()) < _MAX_EXPONENT else str(number)


def quoted(cell: str) -> str:
    """Return a cell as a label holds it."""
    return in_quotes(cell) if _NEEDS_QUOTES.search(cell) else cell


def label_of(cells: Iterable[str]) -> str:
    """Return the label of an edge, from its two keys and its other cells.

    >>> print(label_of(["a", "Rijeka, port", '5" nail']))
    a,"Rijeka, port","5"" nail"
    """
    return ",".join(map(quoted, cells))


def labels_of(columns: Iterable[Sequence[str]]) -> list[str]:
    """Return `label_of` each row of some columns."""
    safe = (map(quoted, c) if _NEEDS_QUOTES.search("".join(c)) else c for c in columns)
    return list(map(",".join, zip(*safe, strict=True)))


def format_rows(rows: Iterable[Iterable[str]]) -> str:
    """Return CSV in which a spreadsheet finds no formula, and our reader no comment.

    >>> print(format_rows([["=x", "-3", "#1"]]), end="")
    "'=x",-3,"#1"
    """
    return "".join(",".join(map(_in_file, row)) + "\n" for row in rows)


def number_from(text: str) -> Any:
    """Return a number as an int or a float, or as a Decimal if a float would lose digits."""
    if text.lstrip("+-").isdecimal() and len(text) < _MAX_EXPONENT:
        return int(text)
    exact = Decimal(text)
    return float(text) if Decimal(repr(float(text))) == exact else exact


def _in_file(cell: str) -> str:
    if FORMULA.match(cell) and not _PLAIN_NUMBER.fullmatch(cell):
        return guarded(cell)
    if cell.startswith(COMMENT_MARKS) or " # " in cell:
        return in_quotes(cell)
    return quoted(cell)
