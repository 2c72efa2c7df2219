"""Ladders over any relation, such as synonyms, given as pairs or groups of words."""

import csv
import os
from collections.abc import Iterable

import numpy as np

from kaladont.errors import InputError
from kaladont.files import StrPath
from kaladont.ladder.buckets import pairs_within
from kaladont.ladder.graph import WordGraph, unrated
from kaladont.ladder.letters import spell
from kaladont.ladder.rating import guess_language, rated
from kaladont.words.formats import File
from kaladont.words.formats.decoding import decode
from kaladont.words.reading import Reading
from kaladont.words.sources import open_source


def load_links(
    source: StrPath | Iterable[Iterable[str]],
    reading: Reading | None = None,
    language: str | None = None,
) -> WordGraph:
    """Link every two words of each group, both ways. A file has one group a line.

    Args:
        source: A file, or the groups themselves.
        reading: How a file is read and filtered. By default its content decides.
        language: The wordfreq code, such as "en", that says which words are common.

    >>> load_links([("shut", "close"), ("close", "near", "nigh")])
    <WordGraph given: 4 words, 4 edges>
    """
    name = "given"
    if isinstance(source, str | os.PathLike):
        file = open_source(source)
        name, source = file.name, _read_groups(file, reading or Reading())
    groups = [set(map(spell, group)) - {""} for group in source]
    if all(len(group) < 2 for group in groups):
        raise InputError(f"There are no links in {name}. Give two or more words a line.")
    words = sorted(set().union(*groups))
    rows = {word: row for row, word in enumerate(words)}
    members = np.array([(at, rows[word]) for at, group in enumerate(groups) for word in group])
    graph = unrated(name, words, pairs_within(*members.T), move="link")
    return rated(graph, language or guess_language(words))


def _read_groups(file: File, reading: Reading) -> list[list[str]]:
    if reading != Reading(encoding=reading.encoding):
        raise InputError("Of the reading options and filters, --links takes only --encoding.")
    lines = decode(file.data, file.name, reading.encoding).data.decode().split("\n")
    try:
        return [_split(line) for line in map(str.strip, lines) if not line.startswith("#")]
    except csv.Error as error:
        raise InputError(f"Cannot read {file.name} as groups of words: {error}.") from None


def _split(line: str) -> list[str]:
    """Split at tabs, commas or semicolons, so that phrases stay whole; failing those, at spaces."""
    delimiter = next((mark for mark in "\t,;" if mark in line), " ")
    return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
