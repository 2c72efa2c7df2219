"""The answer to "who wins?": verdicts on keys and words, as tables, facts and a summary."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from kaladont.arrays import Ints, ranges
from kaladont.game.endings import Outcome
from kaladont.game.state import State
from kaladont.wording import counted

if TYPE_CHECKING:
    import pandas as pd

_SIDES: dict[str, Outcome] = {"winning": "win", "losing": "lose", "unknown": "unknown"}


@dataclass(frozen=True, eq=False, repr=False)
class Solution:
    """Who wins a game with perfect play. Make one with `solve_game`.

    A key's outcome is that of the player who must answer it, and a word's that of the player who
    says it. `winning`, `losing` and `unknown` count keys. `outcome` and `best` are for the player
    to move, who at the start may say any word.
    """

    state: State
    seconds: float
    interrupted: bool = False

    def __repr__(self) -> str:
        keys = f"{self.winning:,} winning, {self.losing:,} losing, {self.unknown:,} unknown"
        return f"<Solution: {keys}>"

    @property
    def winning(self) -> int:
        return len(self.keys_that("win"))

    @property
    def losing(self) -> int:
        return len(self.keys_that("lose"))

    @property
    def unknown(self) -> int:
        return len(self.keys_that("unknown"))

    @property
    def outcome(self) -> Outcome:
        return self.state.outcome()

    @property
    def best(self) -> str | None:
        """A word that is proved to win, or None."""
        return self.state.word(self._ranked[0]) if self.outcome == "win" else None

    @property
    def nodes(self) -> int:
        """The number of positions that the search expanded."""
        return self.state.analysis.nodes

    def keys_that(self, outcome: Outcome) -> list[str]:
        """Return the keys with one outcome."""
        verdicts = zip(self.state.graph.keys, self.state.analysis.keys, strict=True)
        return [key for key, verdict in verdicts if verdict.outcome == outcome]

    def words_that(self, outcome: Outcome, most: int | None = None) -> list[str]:
        """Return the words with one outcome that may be played now, the best first."""
        edges, _ = self._words([arc for arc in self._ranked if self._outcomes[arc] == outcome])
        return self.state.graph.edges.labels(edges[:most])

    def key_table(self) -> "pd.DataFrame":
        """Return each key's `outcome`, a winning `word`, `within`, and its number of `answers`."""
        import pandas as pd

        state, verdicts = self.state, self.state.analysis.keys
        columns = {
            "outcome": [verdict.outcome for verdict in verdicts],
            "word": [None if v.arc is None else state.word(v.arc) for v in verdicts],
            "within": pd.array([verdict.within for verdict in verdicts], dtype="Int64"),
            "answers": state.analysis.answers,
        }
        return pd.DataFrame(columns, pd.Index(state.graph.keys, name="key"))

    def word_table(self) -> "pd.DataFrame":
        """Return the words that may be played now, the best first. A killer has 0 `replies`."""
        import pandas as pd

        graph, analysis, arcs = self.state.graph, self.state.analysis, self._ranked
        edges, row = self._words(arcs)
        keys = np.array(graph.keys, dtype=object)
        by_arc = {
            "prefix": keys[graph.prefix[arcs]],
            "suffix": keys[graph.suffix[arcs]],
            "outcome": [self._outcomes[arc] for arc in arcs],
            "within": pd.array([analysis.move(arc).within for arc in arcs], dtype="Int64"),
            "replies": np.array([analysis.replies(arc) for arc in arcs], dtype=np.int64),
        }
        words = pd.Index(graph.edges.labels(edges), name="word")
        return pd.DataFrame(by_arc).iloc[row].set_axis(words)

    def to_dict(self) -> dict[str, Any]:
        """Return what `kaladont game solve --json` prints."""
        state = self.state
        verdicts = zip(state.graph.keys, state.analysis.keys, strict=True)
        wins = {key: state.word(v.arc) for key, v in verdicts if v.arc is not None}
        return {
            "winning": self.winning,
            "losing": self.losing,
            "unknown": self.unknown,
            "after": state.words_played(),
            "outcome": self.outcome,
            "best": self.best,
            "moves": {name: self._tally[outcome] for name, outcome in _SIDES.items()},
            "nodes": self.nodes,
            "seconds": self.seconds,
            "interrupted": self.interrupted,
            "winning_keys": wins,
            "losing_keys": self.keys_that("lose"),
            "unknown_keys": self.keys_that("unknown"),
            "winning_words": self.words_that("win"),
        }

    def summary(self, top: int = 10) -> str:
        """Return the verdicts in a few lines, with `top` examples of each kind."""
        state, edges = self.state, self.state.graph.edges
        lines = [
            f"For the player who must answer, of {counted(len(edges.keys), edges.node_noun)}: "
            f"{self.winning:,} winning, {self.losing:,} losing, {self.unknown:,} unknown."
        ]
        if state.key is None:
            kind, mover = "opening " + edges.noun, "The first player"
            lines += _some(f"Losing {edges.node_noun}s", self.keys_that("lose"), self.losing, top)
        else:
            kind, mover = "answer", f"The player who must answer {edges.keys[state.key]!r}"
        verdict = {
            "win": f"wins, with {self.best}",
            "lose": "loses" if self._ranked else f"has no {edges.noun} left, and has lost",
            "unknown": "may win or lose",
        }
        lines.append(f"{mover} {verdict[self.outcome]}.")
        for name, outcome in _SIDES.items():
            words = self.words_that(outcome, top)
            lines += _some(f"{name.title()} {kind}s", words, self._tally[outcome], top)
        return "\n".join(lines)

    def __str__(self) -> str:
        return self.summary()

    @cached_property
    def _ranked(self) -> list[int]:
        return sorted(self.state.moves, key=self.state.analysis.rank)

    @cached_property
    def _outcomes(self) -> dict[int, Outcome]:
        return {arc: self.state.analysis.move(arc).outcome for arc in self.state.moves}

    @cached_property
    def _tally(self) -> Counter[Outcome]:
        _, row = self._words(self.state.moves)
        words = np.bincount(row, minlength=len(self.state.moves)).tolist()
        tally: Counter[Outcome] = Counter()
        for arc, distinct in zip(self.state.moves, words, strict=True):
            tally[self._outcomes[arc]] += distinct
        return tally

    def _words(self, arcs: Sequence[int]) -> tuple[Ints, Ints]:
        """Return the unplayed edges of some arcs, and for each the place of its arc among those."""
        graph, chosen = self.state.graph, np.array(arcs, dtype=np.int64)
        sizes = np.diff(graph.first_member, append=len(graph.members))[chosen]
        edges = graph.members[ranges(graph.first_member[chosen], sizes)]
        unplayed = self.state.copies[edges] > 0
        return edges[unplayed], np.repeat(np.arange(len(chosen)), sizes)[unplayed]


def _some(title: str, items: Sequence[str], total: int, top: int) -> list[str]:
    more = " ..." if total > top else ""
    return [f"{title} ({total:,}): {'; '.join(items[:top])}{more}"] if total else []
