"""Joining words: those that differ in a letter, or those that a file of links groups together.

No pairs are compared: "pole" and "pale" meet in the bucket "p_le".
"""

import csv
import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from kaladont.arrays import Ints, ranges, run_starts, stable_order
from kaladont.errors import InputError
from kaladont.files import StrPath
from kaladont.ladder.graph import (
    LANGUAGE,
    NO_EDGES,
    WordGraph,
    guess_language,
    join,
    ratings,
    spell,
)
from kaladont.tables.files import File, unpacked
from kaladont.tables.sources import open_file_source
from kaladont.wording import option
from kaladont.words.loading import letters_are_characters
from kaladont.words.reading import Reading

# A bucket of n words makes n (n - 1) / 2 edges, and all one-letter words share a bucket.
MAX_EDGES = 10_000_000


def letter_graph(words: Iterable[str]) -> WordGraph:
    """Return the graph of some words, all taken as equally common. Nothing is cached.

    Args:
        words: The words. Two are neighbours if they differ in one letter.

    >>> letter_graph(["cat", "cot", "dot", "emu"])
    <WordGraph given: 4 words, 2 edges>
    """
    groups = by_length(sorted(set(map(spell, words)) - {""})).values()
    graphs = (WordGraph("", group, letter_edges(group), *ratings(group, None)) for group in groups)
    return join("given", graphs)


def by_length(words: Sequence[str]) -> dict[int, list[str]]:
    """Group words by their number of letters, keeping their order."""
    length = len if _are_plain("".join(words)) else LANGUAGE.length
    groups = defaultdict(list)
    for word in words:
        groups[length(word)].append(word)
    return dict(sorted(groups.items()))


def letter_edges(words: Sequence[str]) -> Ints:
    """Return the pairs that differ in one letter, among distinct words of one length.

    A bucket is what comes before the wildcard and what comes after it. Both are numbered, one
    letter further at a time, so no pattern is ever written out.

    >>> letter_edges(["pale", "pole", "poll", "sage"]).T.tolist()
    [[0, 1], [1, 2]]
    """
    size = len(words)
    if size < 2:
        return NO_EDGES
    columns = _letter_matrix(words).T
    before, after = _numbered_prefixes(columns), _numbered_prefixes(columns[::-1])[::-1]
    wildcard = np.arange(len(columns))[:, None]
    bucket = (wildcard * size + before) * size + after
    return pairs_within(bucket.ravel(), np.tile(np.arange(size), len(columns)))


def pairs_within(bucket: Ints, row: Ints) -> Ints:
    """Return each pair of rows that share a bucket once, lower row first, in rising order."""
    order = stable_order(bucket)
    row, starts = row[order], np.flatnonzero(run_starts(bucket[order]))
    sizes = np.diff(starts, append=len(row))
    following = np.arange(len(row)) + 1
    partners = np.repeat(starts + sizes, sizes) - following
    if partners.sum() > MAX_EDGES:
        raise InputError(
            f"These words have {partners.sum():,} links between them, and at most "
            f"{MAX_EDGES:,} can be held. Use fewer words."
        )
    one, other = np.repeat(row, partners), row[ranges(following, partners)]
    base = int(row.max(initial=0)) + 1
    pairs = np.sort(np.minimum(one, other) * base + np.maximum(one, other))
    return np.array(np.divmod(pairs[run_starts(pairs)], base))


def with_resizing(graph: WordGraph) -> WordGraph:
    """Also join each word to the words that it becomes by losing a letter.

    >>> with_resizing(letter_graph(["to", "too", "tool"])).neighbours
    [[1], [0, 2], [1]]
    """
    rows = graph.rows
    pairs = [
        (rows[shorter], row)
        for row, word in enumerate(graph.words)
        for shorter in one_letter_less(word)
        if shorter in rows
    ]
    added = np.array(sorted(set(pairs)), dtype=np.int64).reshape(-1, 2).T
    return replace(graph, edges=np.hstack([graph.edges, added]), move="resize")


def _letter_matrix(words: Sequence[str]) -> Ints:
    r"""Return a row for each word, all of one length, with a number for each letter.

    >>> _letter_matrix(["ab", "ax\u0301"]).tolist()
    [[0, 1], [0, 2]]
    """
    if _are_plain(text := "".join(words)):
        codes = np.frombuffer(text.encode("utf-32-le"), np.uint32).astype(np.int64)
    else:
        letters = [letter for word in words for letter in LANGUAGE.letters(word)]
        number = {letter: at for at, letter in enumerate(dict.fromkeys(letters))}
        codes = np.array([number[letter] for letter in letters])
    return codes.reshape(len(words), -1)


def _are_plain(text: str) -> bool:
    return letters_are_characters(LANGUAGE, [text.encode()])


def _numbered_prefixes(columns: Ints) -> Ints:
    """Number what precedes each column in each word, equal texts alike."""
    numbers = np.zeros_like(columns, order="C")
    base = int(columns.max()) + 1
    for at, column in enumerate(columns[:-1]):
        longer = numbers[at] * base + column
        order = stable_order(longer)
        numbers[at + 1, order] = np.cumsum(run_starts(longer[order])) - 1
    return numbers


def one_letter_less(word: str) -> Iterator[str]:
    """Yield the word without each of its letters in turn."""
    end = 0
    for letter in LANGUAGE.letters(word):
        start, end = end, end + len(letter)
        yield word[:start] + word[end:]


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
        file = open_file_source(source)
        name, source = file.name, _read_groups(file, reading or Reading())
    groups = [set(map(spell, group)) - {""} for group in source]
    if all(len(group) < 2 for group in groups):
        raise InputError(f"There are no links in {name}. Give two or more words a line.")
    words = sorted(set().union(*groups))
    rows = {word: row for row, word in enumerate(words)}
    members = np.array([(at, rows[word]) for at, group in enumerate(groups) for word in group])
    frequency, grade = ratings(words, language or guess_language(words))
    return WordGraph(name, words, pairs_within(*members.T), frequency, grade, "link")


def _read_groups(file: File, reading: Reading) -> list[list[str]]:
    if reading != Reading(encoding=reading.encoding):
        raise InputError(f"Links take no filters, and no reading option but {option('encoding')}.")
    lines = unpacked(file, reading.encoding).text.split("\n")
    try:
        return [_split(line) for line in map(str.strip, lines) if not line.startswith("#")]
    except csv.Error as error:
        raise InputError(f"Cannot read {file.name} as groups of words: {error}.") from None


def _split(line: str) -> list[str]:
    """Split at tabs, commas or semicolons, so that phrases stay whole; failing those, at spaces."""
    delimiter = next((mark for mark in "\t,;" if mark in line), " ")
    return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
