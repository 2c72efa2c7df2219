"""The undirected graph that ladders run on, and what a word's letters are."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cached_property
from itertools import chain, pairwise
from typing import Literal

import numpy as np

from kaladont.arrays import Ints, stable_order
from kaladont.errors import InputError
from kaladont.tables.cleaning import clean
from kaladont.wording import did_you_mean, option
from kaladont.words.keying import letters_are_characters
from kaladont.words.rules import Rules

Ladder = tuple[str, ...]
# One step changes a letter; or may also add or remove one; or follows a given link.
Move = Literal["change", "resize", "link"]
RULES = Rules(overlap=1)  # so that the reader drops no word as too short
_LANGUAGE = RULES.language()


class Grade(IntEnum):
    """How fit a word is for a puzzle."""

    OFFENSIVE = 0  # accepted from a player, but never offered
    RARE = 1
    COMMON = 2
    EVERYDAY = 3


@dataclass(frozen=True, eq=False, repr=False)
class WordGraph:
    """Distinct words and the steps between them. Searches know a word by its row."""

    name: str
    words: Sequence[str]
    edges: Ints  # two rows of equal length, with each edge once
    frequency: Ints  # each word's Zipf frequency in hundredths, or 0
    grade: Ints
    move: Move = "change"

    def __len__(self) -> int:
        return len(self.words)

    def __repr__(self) -> str:
        return f"<WordGraph {self.name}: {len(self):,} words, {self.edges.shape[1]:,} edges>"

    @cached_property
    def rows(self) -> dict[str, int]:
        return {word: row for row, word in enumerate(self.words)}

    @cached_property
    def neighbours(self) -> list[list[int]]:
        """Each word's neighbours in rising order, as lists: a search is too small for numpy."""
        tail, head = self.edges.ravel(), self.edges[::-1].ravel()
        heads = head[stable_order(tail * len(self) + head)].tolist()
        ends = np.cumsum(np.bincount(tail, minlength=len(self))).tolist()
        return [heads[first:last] for first, last in pairwise([0, *ends])]

    @cached_property
    def merit(self) -> list[int]:
        """What each word adds to a ladder's appeal: its log frequency, unless it offends."""
        merit: list[int] = np.where(self.grade > Grade.OFFENSIVE, self.frequency, -(10**6)).tolist()
        return merit

    def row(self, typed: str) -> int:
        """Return the row of a word as a user typed it."""
        word = spell(typed)
        if word not in self.rows:
            inoffensive = self.spelled(np.flatnonzero(self.grade > Grade.OFFENSIVE).tolist())
            hint = did_you_mean(word, inoffensive) or " Choose another word, or another list."
            raise InputError(f"{word!r} is not in the word list ({self.name}).{hint}")
        return self.rows[word]

    def rows_of(self, *typed: str) -> list[int]:
        """Return the rows of words that are meant for one ladder."""
        if self.move == "change":
            for one, other in pairwise(map(spell, typed)):
                sizes = len(letters(one)), len(letters(other))
                if sizes[0] != sizes[1]:
                    raise InputError(
                        f"{one!r} and {other!r} have different lengths ({sizes[0]} and {sizes[1]} "
                        f"letters). Choose words of one length, or allow {option('add_remove')}."
                    )
        return list(map(self.row, typed))

    def rows_among(self, typed: Iterable[str]) -> set[int]:
        """Return the rows of those words that the list holds."""
        return {self.rows[word] for word in map(spell, typed) if word in self.rows}

    def spelled(self, rows: Sequence[int]) -> Ladder:
        return tuple(self.words[row] for row in rows)

    def below(self, grade: Grade) -> set[int]:
        """Return the rows of the words that fall short of a grade."""
        return set(np.flatnonzero(self.grade < grade).tolist())

    def only(self, grade: Grade) -> "WordGraph":
        """Return the graph of the words that reach a grade."""
        kept = self.grade >= grade
        return replace(
            self,
            words=self.spelled(np.flatnonzero(kept).tolist()),
            edges=(np.cumsum(kept) - 1)[self.edges[:, kept[self.edges].all(axis=0)]],
            frequency=self.frequency[kept],
            grade=self.grade[kept],
        )

    def levels(self, row: int, avoid: Collection[int] = ()) -> Iterator[set[int]]:
        """Search breadth first: yield the rows 0, 1, 2... steps away."""
        seen, level = {row, *avoid}, {row}
        while level:
            yield level
            level = set(chain.from_iterable(map(self.neighbours.__getitem__, level))) - seen
            seen |= level

    def distances(self, row: int, avoid: Collection[int] = ()) -> dict[int, int]:
        """Return the number of steps to each row that can be reached: to the word's island."""
        return {to: steps for steps, level in enumerate(self.levels(row, avoid)) for to in level}


def unrated(name: str, words: Sequence[str], edges: Ints, move: Move = "change") -> WordGraph:
    """Make a graph whose words are all equally common."""
    zeros = np.zeros(len(words), dtype=np.int64)
    return WordGraph(name, words, edges, zeros, zeros + Grade.EVERYDAY, move)


def join(name: str, graphs: Sequence[WordGraph]) -> WordGraph:
    """Put graphs with no word in common side by side."""
    offsets = np.cumsum([0, *map(len, graphs[:-1])])
    return WordGraph(
        name,
        [word for graph in graphs for word in graph.words],
        np.hstack([graph.edges + offset for graph, offset in zip(graphs, offsets, strict=True)]),
        np.concatenate([graph.frequency for graph in graphs]),
        np.concatenate([graph.grade for graph in graphs]),
    )


def spell(typed: str) -> str:
    """Normalise a typed word as a list's entries are."""
    return _LANGUAGE.spell(typed if typed.isalpha() else clean(typed.strip()))


def letters(word: str) -> Sequence[str]:
    """Split a word into letters. A combining mark stays with its letter."""
    return _LANGUAGE.letters(word)


def by_length(words: Iterable[str]) -> dict[int, list[str]]:
    """Group words by their number of letters, keeping their order."""
    words = list(words)
    length = len if _are_plain("".join(words)) else _LANGUAGE.length
    groups = defaultdict(list)
    for word in words:
        groups[length(word)].append(word)
    return dict(sorted(groups.items()))


def letter_matrix(words: Sequence[str]) -> Ints:
    r"""Return a row for each word, all of one length, with a number for each letter.

    >>> letter_matrix(["ab", "ax\u0301"]).tolist()
    [[0, 1], [0, 2]]
    """
    if _are_plain(text := "".join(words)):
        codes = np.frombuffer(text.encode("utf-32-le"), np.uint32).astype(np.int64)
    else:
        number: dict[str, int] = {}
        codes = np.array([number.setdefault(c, len(number)) for w in words for c in letters(w)])
    return codes.reshape(len(words), -1)


def _are_plain(text: str) -> bool:
    return letters_are_characters(_LANGUAGE, [text.encode()])
