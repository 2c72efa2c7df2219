"""What a SOURCE names: a file, standard input, a wordfreq language, a data set or strings."""

import os
import sys
from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path

from kaladont.errors import InputError
from kaladont.files import StrPath
from kaladont.wording import did_you_mean
from kaladont.words.cleaning import join_entries
from kaladont.words.datasets import datasets, locate
from kaladont.words.english import english_words
from kaladont.words.formats import File, read_file
from kaladont.words.limits import check_lengths, check_size, read_within_limits
from kaladont.words.reading import Entries, Reading

Source = StrPath | Iterable[str] | Entries  # the last for what cannot be read twice, such as a pipe


def read_source(source: Source, reading: Reading) -> Entries:
    """Return the entries of a source."""
    if isinstance(source, Entries):
        return source
    if not isinstance(source, str | os.PathLike):
        return _from_strings(source, "the list", "Python strings")
    if os.fspath(source).startswith("wordfreq:"):
        return _from_wordfreq(os.fspath(source), reading)
    if source == "english" and not Path(source).is_file():
        shares = english_words()
        entries = _from_strings(shares, "english", "the en_US spelling dictionary")
        return replace(entries, frequency=list(shares.values()))
    return read_file(open_source(source), reading)


def open_source(source: StrPath) -> File:
    """Return a file, `-` or a data set, unparsed. A file wins over a data set of the same name."""
    name = os.fspath(source)
    if name == "-":
        if sys.stdin is None:
            raise InputError("Standard input is closed. Pipe a list in, or name a file.")
        return File("standard input", read_within_limits(sys.stdin.buffer, "standard input"))
    try:
        path = locate(name) if not Path(name).is_file() and name in datasets() else Path(name)
        return File(name, _read(path, name), path.name, partial(_beside, path))
    except FileNotFoundError:
        hint = did_you_mean(name, datasets()) or " `kaladont data list` shows the data sets."
        raise InputError(f"There is no file or data set named {name!r}.{hint}") from None
    except IsADirectoryError:
        raise InputError(f"{name or '.'} is a folder. Name a file.") from None
    except OSError as error:
        raise InputError(f"Cannot read {name}: {error.strerror}.") from None


def open_file(path: StrPath) -> File:
    """Return a file unparsed, and never a data set in its place."""
    try:
        return File(os.fspath(path), _read(Path(path), os.fspath(path)), Path(path).name)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None


def check_language(code: str) -> None:
    """Refuse a language that wordfreq does not have."""
    import wordfreq

    if code not in (known := wordfreq.available_languages()):
        hint = ""
        if code in ("bs", "hr", "sr"):
            hint = " Bosnian, Croatian and Serbian are one list, sh."
        raise InputError(
            f"wordfreq has no language {code!r}.{hint} It has {', '.join(sorted(known))}."
        )


def is_instance(source: object, module: str, kind: str) -> bool:
    """Test for a library's class without importing the library."""
    return module in sys.modules and isinstance(source, getattr(sys.modules[module], kind))


def _read(path: Path, name: str) -> bytes:
    check_size(path.stat().st_size, name)
    with path.open("rb") as stream:
        return read_within_limits(stream, name)


def _beside(path: Path, filename: str) -> bytes | None:
    other = path.with_name(filename)
    return open_source(other).data if other.is_file() else None


def _from_strings(strings: Iterable[str], name: str, how: str) -> Entries:
    if isinstance(strings, bytes | bytearray) or not isinstance(strings, Iterable):
        raise InputError(
            f"Cannot read words from {type(strings).__name__}. Give a path, or a list of strings."
        )
    if is_instance(strings, "networkx", "Graph") or is_instance(strings, "pandas", "DataFrame"):
        raise InputError(
            f"A {type(strings).__name__} is no list of words. "
            "Read its edges with `load`, or give the nodes or the one column that are words."
        )
    lines = join_entries(strings, name)
    check_lengths(lines, name)
    return Entries(name, how, lines)


def _from_wordfreq(name: str, reading: Reading) -> Entries:
    import wordfreq

    from kaladont.words.frequency_lists import bands_of_words, respelling

    check_language(code := name.removeprefix("wordfreq:"))
    bands = bands_of_words(code)
    entries = _from_strings(chain.from_iterable(bands), name, "wordfreq")
    entries = replace(entries, respell=respelling(code))
    if not reading.commonest:
        return entries
    return replace(
        entries, frequency=[wordfreq.cB_to_freq(-at) for at, band in enumerate(bands) for _ in band]
    )
