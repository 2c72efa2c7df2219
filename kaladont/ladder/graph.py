"""The undirected graph that ladders run on, and how common its words are, by wordfreq."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cached_property
from itertools import pairwise
from typing import Literal

import numpy as np

from kaladont.arrays import Ints, stable_order
from kaladont.errors import InputError
from kaladont.tables.cells import clean
from kaladont.tables.english import lexicon
from kaladont.tables.sources import check_language
from kaladont.wording import did_you_mean, option
from kaladont.words.rules import Rules

Ladder = tuple[str, ...]
# One step changes a letter; or may also add or remove one; or follows a given link.
Move = Literal["change", "resize", "link"]
RULES = Rules(overlap=1)  # so that the reader drops no word as too short
LANGUAGE = RULES.language()
NO_EDGES = np.empty((2, 0), dtype=np.int64)
# Zipf frequencies in hundredths: 250 is once in three million words, and 350 ten times that.
_COMMON, _EVERYDAY = 250, 350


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
                sizes = LANGUAGE.length(one), LANGUAGE.length(other)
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

    def around(self, rows: Iterable[int]) -> set[int]:
        """Return the neighbours of some rows."""
        return set().union(*map(self.neighbours.__getitem__, rows))

    def levels(self, row: int, avoid: Collection[int] = ()) -> Iterator[set[int]]:
        """Search breadth first: yield the rows 0, 1, 2... steps away."""
        seen, level = {row, *avoid}, {row}
        while level:
            yield level
            level = self.around(level) - seen
            seen |= level

    def distances(self, row: int, avoid: Collection[int] = ()) -> dict[int, int]:
        """Return the number of steps to each row that can be reached: to the word's island."""
        return {to: steps for steps, level in enumerate(self.levels(row, avoid)) for to in level}


def join(name: str, graphs: Iterable[WordGraph]) -> WordGraph:
    """Put graphs with no word in common side by side."""
    words: list[str] = []
    edges, frequency, grade = [NO_EDGES], [np.arange(0)], [np.arange(0)]
    for graph in graphs:
        edges.append(graph.edges + len(words))
        words += graph.words
        frequency.append(graph.frequency)
        grade.append(graph.grade)
    return WordGraph(name, words, np.hstack(edges), np.hstack(frequency), np.hstack(grade))


def spell(typed: str) -> str:
    """Normalise a typed word as a list's entries are."""
    return LANGUAGE.spell(typed if typed.isalpha() else clean(typed.strip()))


def guess_language(words: Sequence[str]) -> str | None:
    """Return "en" for a list that looks English. Even huge ones are a fifth known to wordfreq."""
    known = sum(map(frequencies("en").__contains__, words))
    return "en" if 5 * known >= len(words) else None


def ratings(words: Sequence[str], language: str | None) -> tuple[Ints, Ints]:
    """Return the frequencies and grades of words. Without a language, all are equally common."""
    if language is None:
        return np.full(len(words), 0), np.full(len(words), Grade.EVERYDAY)
    shares = frequencies(language)
    share = np.array([shares.get(word.casefold(), 1e-9) for word in words])
    frequency = np.rint(100 * (np.log10(share) + 9)).astype(np.int64)
    grade = Grade.RARE + np.digitize(frequency, [_COMMON, _EVERYDAY])
    if language == "en":
        grade = np.minimum(grade, list(map(_highest_english_grade, words)))
    return frequency, grade


def _highest_english_grade(word: str) -> Grade:
    known = lexicon()
    if word in known.offensive:
        return Grade.OFFENSIVE
    is_name = word in known.names or word in known.also_names
    return Grade.EVERYDAY if word in known.words and not is_name else Grade.RARE


def frequencies(language: str) -> Mapping[str, float]:
    """Return each word's share of a language's text."""
    import wordfreq

    check_language(language)
    shares: Mapping[str, float] = wordfreq.get_frequency_dict(language)
    return shares
