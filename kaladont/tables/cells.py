"""The text of cells: cleaning it, and reading numbers as people and spreadsheets write them."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence, Set
from contextlib import suppress
from decimal import Decimal
from itertools import islice
from numbers import Integral, Rational, Real
from typing import Any

import numpy as np

from kaladont.errors import InputError
from kaladont.tables import files
from kaladont.tables.files import CONTROLS, characters, excerpt

NUMBER = re.compile(r"[-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]{1,3})?")
# Digits among signs: a number in any notation, an amount or a date.
FIGURE = re.compile(r"(?:[^\w\n]|_)*\d(?:[^\w\n]|[_\d])*(?:[eET][-+]?\d(?:[^\w\n]|[_\d])*Z?)?")

_NO_VALUE = frozenset(["n/a", "#n/a", "na", "nan", "null", "none", "true", "false"])
_MAX_EXPONENT = 400  # beyond any float; such a number is not spelt out
# Types whose text tells their values apart. They go by name, which spares their imports.
_SPELT_OUT = {"tuple", "date", "time", "timedelta", "datetime64", "Enum", "UUID"}

JOINERS = frozenset("\u200c\u200d")
# The soft hyphen, zero-width spaces, marks of direction and the byte-order mark.
_INVISIBLE = frozenset(
    map(chr, [0xAD, 0x61C, 0x200B, 0x200E, 0x200F, *range(0x202A, 0x202F), *range(0x2060, 0x2070)])
) | {"\ufeff"}
# Where joiners are spelling: the blocks of Arabic, the Indic scripts, their neighbours, and emoji.
_JOINING = (0x590, 0x1100), (0x1780, 0x1D00), (0x2190, 0x2C00), (0xFB1D, 0xFF00), (0x10000, 0x20000)
_VIRAMA = 9  # its combining class


def cell_text(value: object) -> str:
    """Return trimmed text for text, a number, a tuple or a date, and nothing for anything else.

    >>> [cell_text(value) for value in (" a ", 1e-7, True, ("A", 1), float("nan"), [1])]
    ['a', '0.0000001', 'True', "('A', 1)", '', '']
    """
    if isinstance(value, str):
        text = value.strip()
        if not text.isprintable():  # as a file would give it back
            text = re.sub(r"\r\n?", "\n", text).encode(errors="backslashreplace").decode()
        return text
    if value is None:
        return ""
    if isinstance(value, int | np.bool_ | Integral):
        return str(value)
    if isinstance(value, Rational):
        value = Decimal(int(value.numerator)) / int(value.denominator)
    if isinstance(value, frozenset):  # whose own order changes from run to run
        return "{" + ", ".join(sorted(map(repr, value))) + "}"
    if not isinstance(value, Real | Decimal):
        is_spelt_out = any(kind.__name__ in _SPELT_OUT for kind in type(value).__mro__)
        return cell_text(str(value)).removesuffix("NaT") if is_spelt_out else ""
    number = Decimal(str(value))
    if number.is_nan():
        return ""
    return format(number, "f") if abs(number.adjusted()) < _MAX_EXPONENT else str(number)


def number_from(text: str) -> Any:
    """Return a `NUMBER` as an int or a float, or as a Decimal if a float would lose digits."""
    if text.lstrip("+-").isdecimal() and len(text) < _MAX_EXPONENT:
        return int(text)
    exact = Decimal(text)
    return float(text) if Decimal(repr(float(text))) == exact else exact


def is_figure(cell: str) -> bool:
    return cell.isdecimal() or bool(FIGURE.fullmatch(cell))


def is_blank(cell: str) -> bool:
    """Say whether a cell is empty, or says that it has no value."""
    return not any(map(str.isalnum, cell)) or cell.lower() in _NO_VALUE


def is_wordy(cell: str) -> bool:
    """Say whether a cell shows that its column holds words."""
    return not is_figure(cell) and not is_blank(cell) and any(map(str.isalpha, cell))


def read_decimals(
    cells: Sequence[str], place: Callable[[int], str], delimiter: str = ",", *, whole: bool = False
) -> tuple[list[str], str]:
    """Rewrite a column's numbers with a decimal point and no grouping, and leave other text alone.

    `1.250` is 1250 in Zagreb and 1.25 in London, so it is read as the column's other numbers show,
    and the second result is a notice that says so. If they show nothing, it is 1250 where `whole`
    numbers are expected. Otherwise the point is the decimal mark, except between semicolons, where
    the number is refused.

    >>> read_decimals(["1.250", "0,5", "1 200", "many"], str)
    (['1250', '0.5', '1200', 'many'], "; '1.250' read as 1250")
    """
    meanings = {cell: _meanings(cell) for cell in dict.fromkeys(cells)}
    shown = {mark for ways in meanings.values() if len(ways) == 1 for mark in ways}
    texts, notice = {}, ""
    for cell, ways in meanings.items():
        numbers = sorted(set(ways.values()), key=len) or [cell]
        if len(numbers) == 1 or (whole and len(shown) != 1):
            texts[cell] = numbers[0]
        elif len(shown) == 1 or not (shown or delimiter == ";"):
            texts[cell] = ways[min(shown, default=".")]
            notice = notice or f"; {cell!r} read as {Decimal(texts[cell]).normalize():f}"
        else:
            raise InputError(
                f"{place(cells.index(cell))}: {cell} may be {numbers[0]} or {numbers[1]}0. "
                "Write it as one of those, or save the table as CSV with decimal points."
            )
    return list(map(texts.__getitem__, cells)), notice


def _meanings(cell: str) -> dict[str, str]:
    """Return the number that a cell is under each decimal mark that makes it one."""
    if cell.isdecimal():
        return {".": cell, ",": cell}
    cell, ways = " ".join(cell.replace("−", "-").split()), {}
    for mark, other in ".,", ",.":
        whole = rf"\d*|[1-9]\d{{0,2}}([{other} '’_])\d{{3}}(?:\1\d{{3}})*"
        if re.fullmatch(rf"[-+]?(?=.?\d)(?:{whole})(?:[{mark}]\d*)?(?:[eE][-+]?\d{{1,3}})?", cell):
            ways[mark] = re.sub(f"[{other} '’_]", "", cell).replace(mark, ".")
    return ways


def typed_cells(cells: Sequence[str]) -> list[Any]:
    """Return a column as numbers if it holds nothing else, with None for an empty cell."""
    distinct = set(cells) - {""}
    # A leading zero marks a code, such as a postcode.
    if all(NUMBER.fullmatch(cell) and not re.match(r"\+|0[0-9]", cell) for cell in distinct):
        numbers = {cell: number_from(cell) for cell in distinct}
        return list(map(numbers.get, cells))
    return [cell or None for cell in cells]


# Taking stray and invisible characters out of entries, a whole buffer at a time.


def clean(text: str) -> str:
    r"""Clean a typed word, or many lines of words, as a list's entries are cleaned.

    >>> clean(" Novi\xa0 Sad\r\nja\u200bbuka\t")
    'Novi Sad\njabuka'
    """
    data = text.encode(errors="backslashreplace")
    return clean_lines(data, characters(data)).decode()


def is_all_letters(word: str) -> bool:
    """Say whether a word has only letters, their marks and joiners, unlike `str.isalpha`."""
    return word.isalpha() or all(unicodedata.category(c)[0] in "LM" or c in JOINERS for c in word)


def make_visible(text: bytes, present: Set[str], keep: str = "") -> bytes:
    """Remove invisible characters, and make a plain space of any white space not in `keep`."""
    for char in present:
        if char in _INVISIBLE:
            text = text.replace(char.encode(), b"")
        elif char.isspace() and char not in keep + " ":
            text = text.replace(char.encode(), b" ")
    return text


def visible(cell: str) -> str:
    """`make_visible` for one cell. Tabs and line breaks stay, for the caller to refuse."""
    if cell.isprintable():
        return cell
    data = cell.encode(errors="surrogatepass")
    return make_visible(data, set(cell), keep="\t\r\n").decode(errors="surrogatepass")


def clean_lines(text: bytes, present: Set[str], keep: str = "") -> bytes:
    """Make text visible, trim its lines, and leave one space between words."""
    text = make_visible(text, present, keep)
    if present & JOINERS:
        text = re.sub("[\u200c\u200d]+", _meaningful_joiners, text.decode()).encode()
    if b" " in text:
        while b"  " in text:
            text = text.replace(b"  ", b" ")
        text = text.replace(b" \n", b"\n").replace(b"\n ", b"\n").strip(b" ")
    return text


def join_entries(entries: Iterable[object], name: str, unit: str = "entry") -> bytes:
    """Return separate entries as clean lines, one for each, or say which of them is not text."""
    given = list(islice(entries, files.MAX_ENTRIES + 1))
    files.check_count(len(given), name)
    with suppress(TypeError, UnicodeError):
        text = "\n".join(map(str.strip, given)).encode()  # type: ignore[arg-type]
        files.check_size(len(text), name)
        present = characters(text)
        if not present & CONTROLS and files.count_lines(text) < max(len(given), 1):
            return clean_lines(text, present)
    at, fault = next((at, fault) for at, fault in enumerate(map(_fault, given), 1) if fault)
    raise InputError(f"{name}, {unit} {at}: {fault}.")


def _fault(entry: object) -> str | None:
    if not isinstance(entry, str):
        return f"expected a string, but found {type(entry).__name__}. Give words as strings"
    if CONTROLS.intersection(entry.strip()):
        return f"{excerpt(entry)} holds a line break or control character. Split or mend it"
    if re.search("[\ud800-\udfff]", entry):
        return f"{excerpt(entry)} holds a lone surrogate. Decode it with the right encoding"
    return None


def _meaningful_joiners(joiners: re.Match[str]) -> str:
    """Joiners are spelling inside Persian and Indic words, and after a virama; elsewhere, dirt."""
    text, (start, end) = joiners.string, joiners.span()
    before, after = text[start - 1 : start] or " ", text[end : end + 1] or " "
    inside = all(any(low <= ord(c) < high for low, high in _JOINING) for c in (before, after))
    return joiners[0] if inside or unicodedata.combining(before) == _VIRAMA else ""
