"""The index: the neighbours of every word of a list, in two stored formats.

Version 1 is a line `kaladont ladder index 1`, a line with the SHA-256 of the rest, and a NumPy
.npz archive without pickles. Its arrays are `sizes` (each word length, with its number of words)
and for each length N: `wordsN` (UTF-8, one a line), `frequencyN`, `gradeN` and `edgesN`.

The classic flat index is text. Its first line is the number of words. Each further line holds,
separated by tabs, a word, its number of neighbours and their zero-based rows.
"""

import hashlib
import io
import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from kaladont.errors import InputError
from kaladont.ladder.graph import WordGraph, by_length, join, unrated
from kaladont.ladder.neighbours import MAX_EDGES, letter_edges, with_resizing
from kaladont.ladder.rating import rated

SIGNATURE = b"kaladont ladder index "
VERSION = 1
_NO_EDGES = np.empty((2, 0), dtype=np.int64)
_FLAT_ROW = re.compile(r"([^\t]+)\t([0-9]{1,9})((?:\t[0-9]{1,9})*)\s*")


class Index:
    """A word list's graphs. Make one with `load_index`.

    `data` is the stored form, and `sizes` holds the number of words of each length.
    """

    def __init__(self, data: bytes, name: str) -> None:
        title, checksum, archive, *_ = *data.split(b"\n", 2), b"", b""
        version = title.removeprefix(SIGNATURE)
        if version.isdigit() and int(version) > VERSION:
            raise InputError(f"{name} is an index of version {int(version)}. Upgrade kaladont.")
        if title != b"%s%d" % (SIGNATURE, VERSION) or checksum != _checksum(archive):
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
        if add_remove:
            return with_resizing(self.graph())
        if length is None:
            return join(self.name, [self.graph(each) for each in self.sizes])
        if length not in self.sizes:
            return unrated(self.name, [], _NO_EDGES)
        if f"edges{length}" not in self._arrays:
            raise InputError(
                f"The {length}-letter words of {self.name} have over {MAX_EDGES:,} links between "
                "them, too many to hold. Use another length, or fewer words."
            )
        words = self._arrays[f"words{length}"].tobytes().decode().split("\n")
        parts = (self._arrays[f"{part}{length}"] for part in ("edges", "frequency", "grade"))
        edges, frequency, grade = (part.astype(np.int64) for part in parts)
        return WordGraph(self.name, words, edges, frequency, grade)


def build_index(words: Iterable[str], name: str, language: str | None) -> Index:
    """Index distinct, normalised words, and rate them by their frequency in a language."""
    groups = by_length(sorted(words))
    arrays: dict[str, Any] = {"sizes": [(length, len(group)) for length, group in groups.items()]}
    for length, group in groups.items():
        graph = rated(unrated(name, group, _NO_EDGES), language)
        arrays[f"words{length}"] = np.frombuffer("\n".join(group).encode(), np.uint8)
        arrays[f"frequency{length}"] = graph.frequency.astype(np.int16)
        arrays[f"grade{length}"] = graph.grade.astype(np.int8)
        with suppress(InputError):  # a length with too many edges must not spoil the others
            arrays[f"edges{length}"] = letter_edges(group).astype(np.int32)
    np.savez_compressed(file := io.BytesIO(), **arrays)
    archive = file.getvalue()
    return Index(b"%s%d\n%s\n%s" % (SIGNATURE, VERSION, _checksum(archive), archive), name)


def _checksum(archive: bytes) -> bytes:
    return hashlib.sha256(archive).hexdigest().encode()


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


def is_flat(beginning: str) -> bool:
    """Tell a flat index from a word list, even one with a count on top and frequencies."""
    count, *lines = re.split("[\r\n]+", beginning.strip())[:20]
    valid = sum(_flat_row(line) is not None for line in lines)
    return count.strip().isdecimal() and 2 * valid >= len(lines) > 0


def flat_words(text: str, name: str) -> list[str]:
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
