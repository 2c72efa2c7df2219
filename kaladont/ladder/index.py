"""The index: the neighbours of every word of a list, in two stored formats, and its cache.

Version 1 is a line `kaladont ladder index 1`, a line with the SHA-256 of the rest, and a NumPy
.npz archive without pickles. Its arrays are `sizes` (each word length, with its number of words)
and for each length N: `wordsN` (UTF-8, one a line), `frequencyN`, `gradeN` and `edgesN`.

The classic flat index is text. Its first line is the number of words. Each further line holds,
separated by tabs, a word, its number of neighbours and their zero-based rows.
"""

import hashlib
import io
import os
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np

from kaladont import __version__
from kaladont.errors import InputError
from kaladont.files import write_file
from kaladont.ladder.graph import RULES, WordGraph, frequencies, guess_language, join, ratings
from kaladont.ladder.neighbours import MAX_EDGES, by_length, letter_edges, with_resizing
from kaladont.tables.datasets import cache_folder, datasets
from kaladont.tables.english import CORRECTIONS, lexicon
from kaladont.tables.files import File, unpacked
from kaladont.tables.sources import (
    Entries,
    Source,
    from_strings,
    open_exclusions,
    open_file_source,
    open_source,
)
from kaladont.wording import option
from kaladont.words.layout import entries_of
from kaladont.words.loading import word_list
from kaladont.words.reading import Reading, Request
from kaladont.words.wordlist import WordList

SIGNATURE = b"kaladont ladder index "
VERSION = 1
_TITLE = b"%s%d" % (SIGNATURE, VERSION)
_KEPT = 32  # indexes in the cache; each edit of a list leaves one behind
_FLAT_ROW = re.compile(r"([^\t]+)\t([0-9]{1,9})((?:\t[0-9]{1,9})*)\s*")


class Index:
    """A word list's graphs. Make one with `load_index`.

    `data` is the stored form, and `sizes` holds the number of words of each length.
    """

    def __init__(self, data: bytes, name: str) -> None:
        title, checksum, archive, *_ = *data.split(b"\n", 2), b"", b""
        number = title.removeprefix(SIGNATURE)
        if number.isdigit() and int(number) > VERSION:
            raise InputError(f"{name} is an index of version {int(number)}. Upgrade kaladont.")
        if title != _TITLE or checksum != _checksum(archive):
            raise InputError(f"{name} is damaged. Write it again with `kaladont ladder index`.")
        self.data, self.name = data, name
        self.cached_at: Path | None = None
        self._arrays = np.load(io.BytesIO(archive), allow_pickle=False)
        self.sizes: dict[int, int] = dict(self._arrays["sizes"].tolist())

    def __repr__(self) -> str:
        return f"<Index {self.name}: {sum(self.sizes.values()):,} words>"

    def graph(self, length: int | None = None, *, add_remove: bool = False) -> WordGraph:
        """Unpack the graph of one word length, or of them all.

        With `add_remove`, a step may also add or remove a letter, so all lengths take part.
        """
        lengths = [each for each in self.sizes if add_remove or length in (None, each)]
        graph = join(self.name, map(self._unpack, lengths))
        return with_resizing(graph) if add_remove else graph

    def _unpack(self, length: int) -> WordGraph:
        if f"edges{length}" not in self._arrays:
            raise InputError(
                f"The {length}-letter words of {self.name} have over {MAX_EDGES:,} links between "
                "them, too many to hold. Use another length, or fewer words."
            )
        words = self._arrays[f"words{length}"].tobytes().decode().split("\n")
        parts = (self._arrays[f"{part}{length}"] for part in ("edges", "frequency", "grade"))
        edges, frequency, grade = (part.astype(np.int64) for part in parts)
        return WordGraph(self.name, words, edges, frequency, grade)


def load_index(
    source: Source | None = None,
    reading: Reading | None = None,
    language: str | None = None,
    *,
    on_read: Callable[[WordList], None] | None = None,
) -> Index:
    """Index the default English list, any source of `load_words`, or a flat or stored index.

    Args:
        source: A source of words or an index file. The default is the English list.
        reading: How a file is read and filtered. By default its content decides.
        language: The wordfreq code that says which words are common. By default it is that of a
            `wordfreq:LANG` source, or English for a list that looks it; else all words count alike.
        on_read: Called with the list as the reader gave it. The list is then always read.

    >>> load_index(["cat", "cot", "dot", "cold"], on_read=print).graph(3)
    <WordList the list: 4 words on 3 keys>
    <WordGraph given: 3 words, 2 edges>
    """
    reading = reading or Reading()
    # The content identifies a list in the cache, which spares reading it.
    content: object
    read: Callable[[], File | Entries]
    if source is None:
        name, content, read = "English", None, _whole_lexicon
    elif not isinstance(source, str | os.PathLike):
        given = from_strings(source, "the list", "Python strings")
        name, content, read = "given", _checksum(given.lines), lambda: given
    elif (name := os.fspath(source)).startswith("wordfreq:"):
        language = language or name.removeprefix("wordfreq:")
        content, read = name, lambda: open_source(name)
    elif name == "english" and not Path(name).is_file():
        content, read = name, lambda: open_source(name)
    else:
        file = open_file_source(name)
        if file.data.startswith(SIGNATURE):
            if reading.has_filters or language:
                unused = f"the filters and {option('language')}"
                raise InputError(f"{file.name} is a finished index. Leave out {unused}.")
            return Index(file.data, file.name)
        name, content, read = file.name, _digest(file), lambda: _read(file, reading)

    path = _cache_path(content, reading, language)
    if on_read is None and (index := _from_cache(path, name)):
        return index
    entries = entries_of(read(), Request.of(reading, RULES))
    if entries.counts is not None:
        raise InputError(f"{name} is a count table, and has no words. Give a word list.")
    words = word_list(entries, RULES, reading, open_exclusions(reading.exclude_file))
    if on_read:
        on_read(words)
    index = Index(_stored_form(sorted(words), language), name)
    _keep_in_cache(index, path)
    return index


def _whole_lexicon() -> Entries:
    """Return every English word that a player might try, which is more than `english` has."""
    words, shares = sorted(lexicon().words), frequencies("en")
    entries = from_strings(words, "English", "the en_US spelling dictionary")
    return replace(entries, frequency=[shares.get(word, 0) for word in words])


def _read(file: File, reading: Reading) -> File | Entries:
    inner = unpacked(file, reading.encoding, reading.part)
    if reading.format is None and _is_flat(inner.head):
        return from_strings(_flat_words(inner.text, file.name), file.name, "a flat index")
    return file


def _stored_form(words: list[str], language: str | None) -> bytes:
    """Index distinct, normalised words, and rate them by their frequency in a language."""
    groups, language = by_length(words), language or guess_language(words)
    arrays: dict[str, Any] = {"sizes": [(length, len(group)) for length, group in groups.items()]}
    for length, group in groups.items():
        frequency, grade = ratings(group, language)
        arrays[f"words{length}"] = np.frombuffer("\n".join(group).encode(), np.uint8)
        arrays[f"frequency{length}"] = frequency.astype(np.int16)
        arrays[f"grade{length}"] = grade.astype(np.int8)
        with suppress(InputError):  # a length with too many edges must not spoil the others
            arrays[f"edges{length}"] = letter_edges(group).astype(np.int32)
    np.savez_compressed(file := io.BytesIO(), **arrays)
    archive = file.getvalue()
    return b"\n".join([_TITLE, _checksum(archive), archive])


def _checksum(data: bytes) -> bytes:
    return hashlib.sha256(data).hexdigest().encode()


def _cache_path(content: object, reading: Reading, language: str | None) -> Path:
    """Name a cached index by a hash of all that went into it, so that none is ever stale."""
    excluded: object = reading.exclude_file
    if name := reading.exclude_file:
        # A pipe cannot be read twice, so what it holds is unknown, and matches no index.
        is_stored = name != "-" and (Path(name).is_file() or name in datasets())
        excluded = _digest(open_file_source(name)) if is_stored else os.urandom(16)
    tools = __version__, version("wordfreq"), version("spylls"), CORRECTIONS.read_bytes()
    key = _checksum(repr((content, reading, excluded, language, tools)).encode())
    return cache_folder() / "ladders" / f"{key[:32].decode()}.v{VERSION}.index"


def _digest(file: File) -> object:
    """Identify all that the reader goes by: the bytes, the suffixes and any Hunspell affix file."""
    stem = file.filename.lower().rfind(".dic")
    affixes = [file.beside(file.filename[:stem] + end) for end in (".aff", ".AFF") if stem > 0]
    return [_checksum(data or b"") for data in (file.data, *affixes)], Path(file.filename).suffixes


def _from_cache(path: Path, name: str) -> Index | None:
    """Return a cached index, unless it is absent or damaged, and mark it as lately used."""
    index = None
    with suppress(OSError, InputError):
        index = Index(path.read_bytes(), name)
        index.cached_at = path
        path.touch()
    return index


def _keep_in_cache(index: Index, path: Path) -> None:
    with suppress(OSError, InputError):  # a cache that cannot be written costs only time
        path.parent.mkdir(parents=True, exist_ok=True)
        write_file(path, index.data)
        index.cached_at = path
        by_use = sorted(path.parent.glob("*.v*.index"), key=os.path.getmtime)
        for unused in by_use[:-_KEPT]:
            unused.unlink()


def format_flat(graph: WordGraph) -> str:
    r"""Write a graph as a flat index.

    >>> from kaladont.ladder import letter_graph
    >>> format_flat(letter_graph(["cot", "cat", "emu"]))
    '3\ncat\t1\t1\ncot\t1\t0\nemu\t0\n'
    """
    if tabbed := next((word for word in graph.words if "\t" in word), None):
        raise InputError(f"The flat format cannot hold the tab in {tabbed!r}. Remove that word.")
    rows = zip(graph.words, graph.neighbours, strict=True)
    lines = ("\t".join(map(str, [word, len(near), *near])) for word, near in rows)
    return "\n".join([str(len(graph)), *lines]) + "\n"


def _is_flat(beginning: str) -> bool:
    """Tell a flat index from a word list, even one with a count on top and frequencies."""
    count, *lines = re.split("[\r\n]+", beginning.strip())[:20]
    valid = sum(_flat_row(line) is not None for line in lines)
    return count.strip().isdecimal() and 2 * valid >= len(lines) > 0


def _flat_words(text: str, name: str) -> list[str]:
    """Return the words of a flat index, having checked that it is whole."""
    count, *lines = text.strip().splitlines()
    advice = "Restore the file, or give a plain word list."
    if int(count) != len(lines):
        raise InputError(f"{name} announces {int(count):,} words but has {len(lines):,}. {advice}")
    words = []
    for number, row in enumerate(map(_flat_row, lines), start=2):
        if row is None or max(row[1], default=0) >= len(lines):
            raise InputError(
                f"Line {number} of {name} is not a word, its number of neighbours and that many "
                f"rows from 0 to {len(lines) - 1}. {advice}"
            )
        words.append(row[0])
    return words


def _flat_row(line: str) -> tuple[str, list[int]] | None:
    if (match := _FLAT_ROW.fullmatch(line)) and len(near := match[3].split()) == int(match[2]):
        return match[1], list(map(int, near))
    return None
