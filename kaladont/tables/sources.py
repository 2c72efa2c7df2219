"""What a SOURCE names: a file, standard input, a data set, a built-in list, or strings."""

import os
import re
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain, repeat
from pathlib import Path

from kaladont.errors import InputError
from kaladont.files import StrPath
from kaladont.tables.cells import is_all_letters, join_entries
from kaladont.tables.datasets import datasets, locate, near_names
from kaladont.tables.files import File, check_lengths, open_file, read_within_limits
from kaladont.tables.rows import Sheet

Source = StrPath | Iterable[str]

# These are spelt with vowel signs, joiners or accents that `str.isalpha` takes for no letters. In
# wordfreq's other lists, entries with such marks are strays from other languages, or faces.
_WITH_MARKS = frozenset(["bn", "el", "fa", "hi", "ta"])


@dataclass(frozen=True, eq=False, repr=False)
class Entries:
    """The entries of a word list, before the rules of a game are applied."""

    name: str
    how: str
    lines: bytes = b""  # UTF-8, one clean entry a line, no control characters; lines may be empty
    dropped: Mapping[str, list[str]] = field(default_factory=dict)
    counts: Mapping[tuple[str, str], int] | None = None  # instead of lines, for a count table
    sheet: Callable[[], Sheet] | None = None  # gives the table, if any, with a row for each line
    column: int = 0  # of the entries in that table
    beside: Mapping[str, int] = field(default_factory=dict)  # its other columns in use, by use
    format: str = "lines"  # the one that would take the entries as they stand
    is_verbatim: bool = False  # whether kaladont wrote the file, so that nothing need be guessed
    frequency: Sequence[float] | None = None  # of each line, in a built-in list
    respell: Callable[[str], str] | None = None  # what such a list has done to its words

    def noting(self, notice: str) -> "Entries":
        """Return the entries with one more remark for the summary."""
        return replace(self, how=f"{self.how}; {notice}")


def open_source(source: Source) -> File | Entries:
    """Return a source unparsed. A file wins over a data set or a built-in list of its name."""
    if not isinstance(source, str | os.PathLike):
        return from_strings(source, "the list", "Python strings")
    name = os.fspath(source)
    if name.startswith("wordfreq:"):
        return _from_wordfreq(name)
    if name == "english" and not Path(name).is_file():
        from kaladont.tables.english import english_words  # its imports are slow

        shares = english_words()
        entries = from_strings(shares, name, "the en_US spelling dictionary")
        return replace(entries, frequency=list(shares.values()))
    return open_file_source(name)


def open_file_source(source: StrPath) -> File:
    """Return a file, standard input or a data set, unparsed."""
    name = os.fspath(source)
    if name == "-":
        if sys.stdin is None:
            raise InputError("Standard input is closed. Pipe a list in, or name a file.")
        return File("standard input", read_within_limits(sys.stdin.buffer, "standard input"))
    is_file = os.path.isfile(name)  # noqa: PTH113, since Path raises for a name that is too long
    if not is_file and name in datasets():
        return open_file(locate(name), name)
    if not os.path.lexists(name or "."):
        raise InputError(f"There is no file or data set named {name!r}.{near_names(name)}")
    return open_file(name or ".")


def open_exclusions(source: str | None) -> File | Entries | None:
    """Return the list that `exclude_file` names, if it names one, unparsed."""
    if source == "-":
        raise InputError("The exclusion file cannot be standard input. Name a file.")
    return open_source(source) if source else None


def from_strings(strings: Iterable[str], name: str, how: str) -> Entries:
    """Take each string as an entry: cleaned, but never parsed."""
    if isinstance(strings, bytes | bytearray) or not isinstance(strings, Iterable):
        raise InputError(
            f"Cannot read words from {type(strings).__name__}. Give a path, or a list of strings."
        )
    check_lengths(lines := join_entries(strings, name), name)
    return Entries(name, how, lines)


def check_language(code: str) -> None:
    """Refuse a language that wordfreq does not have."""
    import wordfreq

    if code not in (known := wordfreq.available_languages()):
        hint = " Bosnian, Croatian and Serbian are one list, sh." * (code in ("bs", "hr", "sr"))
        raise InputError(
            f"wordfreq has no language {code!r}.{hint} It has {', '.join(sorted(known))}."
        )


def _from_wordfreq(name: str) -> Entries:
    """wordfreq's lists come in bands of equal frequency, and hold numbers and emoji too."""
    import wordfreq

    check_language(code := name.removeprefix("wordfreq:"))
    is_word = _is_word_with_marks if code in _WITH_MARKS else str.isalpha
    bands = [list(filter(is_word, band)) for band in wordfreq.get_frequency_list(code)]
    words = chain.from_iterable(bands)
    shares = (repeat(wordfreq.cB_to_freq(-at), len(band)) for at, band in enumerate(bands))
    return replace(
        from_strings(map(_with_final_sigma, words) if code == "el" else words, name, "wordfreq"),
        frequency=list(chain.from_iterable(shares)),
        respell=partial(_as_in_wordfreq, code),
    )


def _as_in_wordfreq(code: str, word: str) -> str:
    """Casefold a word as a language's list does.

    >>> list(map(_as_in_wordfreq, ["de", "el", "sh"], ["straße", "ΛΌΓΟΣ", "кућа"]))
    ['strasse', 'λόγος', 'kuća']
    """
    from wordfreq.preprocess import preprocess_text

    # wordfreq puts Cyrillic into Latin under the name of Serbian only.
    folded: str = preprocess_text(word, "sr" if code == "sh" else code)
    return _with_final_sigma(folded) if code == "el" else folded


def _is_word_with_marks(entry: str) -> bool:
    return entry[0].isalpha() and is_all_letters(entry)


def _with_final_sigma(word: str) -> str:
    """Undo the one effect of casefolding that can be undone: ss may have been ß, or ss."""
    return re.sub("(?<=.)σ$", "ς", word)
