"""Taking stray and invisible characters out of entries, a whole buffer at a time."""

import re
import unicodedata
from collections.abc import Iterable, Set
from contextlib import suppress
from itertools import islice

from kaladont.errors import InputError
from kaladont.tables import files
from kaladont.tables.files import CONTROLS, characters, excerpt

JOINERS = frozenset("\u200c\u200d")
# The soft hyphen, zero-width spaces, marks of direction and the byte-order mark.
_INVISIBLE = frozenset(
    map(chr, [0xAD, 0x61C, 0x200B, 0x200E, 0x200F, *range(0x202A, 0x202F), *range(0x2060, 0x2070)])
) | {"\ufeff"}
# Where joiners are spelling: the blocks of Arabic, the Indic scripts, their neighbours, and emoji.
_JOINING = (0x590, 0x1100), (0x1780, 0x1D00), (0x2190, 0x2C00), (0xFB1D, 0xFF00), (0x10000, 0x20000)
_VIRAMA = 9  # its combining class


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
