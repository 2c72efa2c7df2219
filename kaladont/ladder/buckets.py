"""Finding neighbours without comparing pairs: "pole" and "pale" meet in the bucket "p_le"."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from kaladont.arrays import Ints, ranges, run_starts, stable_order
from kaladont.errors import InputError
from kaladont.ladder.graph import WordGraph, join, unrated
from kaladont.ladder.letters import by_length, letter_matrix, letters, spell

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
    return join("given", [unrated("", group, letter_edges(group)) for group in [*groups] or [[]]])


def letter_edges(words: Sequence[str]) -> Ints:
    """Return the pairs that differ in one letter, among distinct words of one length.

    A bucket is what comes before the wildcard and what comes after it. Both are numbered, one
    letter further at a time, so no pattern is ever written out.

    >>> letter_edges(["pale", "pole", "poll", "sage"]).T.tolist()
    [[0, 1], [1, 2]]
    """
    size = len(words)
    if size < 2:
        return np.empty((2, 0), dtype=np.int64)
    columns = letter_matrix(words).T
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
        for shorter in _one_letter_less(word)
        if shorter in rows
    ]
    added = np.array(sorted(set(pairs)), dtype=np.int64).reshape(-1, 2).T
    return replace(graph, edges=np.hstack([graph.edges, added]), move="resize")


def _numbered_prefixes(columns: Ints) -> Ints:
    """Number what precedes each column in each word, equal texts alike."""
    numbers = np.zeros_like(columns, order="C")
    base = int(columns.max()) + 1
    for at, column in enumerate(columns[:-1]):
        longer = numbers[at] * base + column
        order = stable_order(longer)
        numbers[at + 1, order] = np.cumsum(run_starts(longer[order])) - 1
    return numbers


def _one_letter_less(word: str) -> Iterable[str]:
    at = 0
    for letter in letters(word):
        yield word[:at] + word[(at := at + len(letter)) :]
