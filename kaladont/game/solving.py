"""Who wins? A game's `State` in words, `solve_game`, and its verdicts as tables and a summary."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import inf
from typing import TYPE_CHECKING, Any

import numpy as np

from kaladont.arrays import Ints, ranges
from kaladont.budget import Budget
from kaladont.errors import InputError, check_number
from kaladont.game.analysis import Analysis, Outcome, Progress, Schedule
from kaladont.game.arcs import Arcs
from kaladont.wording import counted

if TYPE_CHECKING:
    import pandas as pd

_SIDES: dict[str, Outcome] = {"winning": "win", "losing": "lose", "unknown": "unknown"}
_OTHER_KEYS = 1.0  # seconds, in a game in progress, for the keys that nobody has to answer now


class State:
    """The game after some edges were `played`. `key` is to be answered, and None at the start."""

    def __init__(self, arcs: Arcs, played: Sequence[int] = ()) -> None:
        graph = arcs.graph
        self.graph, self.arcs, self.played = graph, arcs, list(played)
        self.key = int(graph.edges.suffix[played[-1]]) if played else None
        self.copies, count = graph.edges.copies.copy(), graph.count.copy()
        np.subtract.at(self.copies, self.played, 1)
        np.subtract.at(count, graph.arc_of_edge[self.played], 1)
        self.count: list[int] = count.tolist()
        self.moves = arcs.moves(self.count, self.key)
        self._sizes = np.diff(graph.first_member, append=len(graph.members))

    @cached_property
    def analysis(self) -> Analysis:
        return Analysis(self.arcs, self.count)

    @property
    def prefixes(self) -> list[str]:
        """The keys with which the next word may begin; none before the first, which is free."""
        options = [] if self.key is None else self.arcs.options[self.key]
        return [self.graph.keys[key] for key in options]

    def after(self, typed: Any) -> "State":
        """Return the game after one more word, or raise an `InputError` that says why not."""
        edges = self.graph.edges
        edge = edges.position(typed)
        word, prefix = self.label(edge), edges.keys[edges.prefix[edge]]
        if self.played and prefix not in self.prefixes:
            last, wanted = self.label(self.played[-1]), " or ".join(map(repr, self.prefixes))
            raise InputError(
                f"{word!r} begins with {prefix!r}, "
                f"but the answer to {last!r} must begin with {wanted}."
            )
        if not self.copies[edge]:
            often = f" {edges.copies[edge]:,} times" if edges.copies[edge] > 1 else ""
            raise InputError(f"{word!r} has already been played{often}.")
        return State(self.arcs, [*self.played, edge])

    def outcome(self) -> Outcome:
        """Return what the analysis knows so far of the player to move."""
        outcomes = {self.analysis.move(arc).outcome for arc in self.moves}
        if "win" in outcomes:
            return "win"
        return "unknown" if "unknown" in outcomes else "lose"

    def unplayed(self, arcs: list[int]) -> Ints:
        """Return the edges that are left of some arcs, arc by arc."""
        graph = self.graph
        edges = graph.members[ranges(graph.first_member[arcs], self._sizes[arcs])]
        return edges[self.copies[edges] > 0]

    def word(self, arc: int) -> str:
        """Return the first of an arc's words that is left."""
        return self.label(self.unplayed([arc])[0])

    def label(self, edge: int) -> str:
        return self.graph.edges.labels(slice(edge, edge + 1))[0]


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
        return self.state.graph.edges.labels(self._playable[outcome][:most])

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
        edges = self.state.unplayed(arcs)
        keys = np.array(graph.keys, dtype=object)
        by_arc = {
            "prefix": keys[graph.prefix[arcs]],
            "suffix": keys[graph.suffix[arcs]],
            "outcome": [analysis.move(arc).outcome for arc in arcs],
            "within": pd.array([analysis.move(arc).within for arc in arcs], dtype="Int64"),
            "replies": np.array([analysis.replies(arc) for arc in arcs], dtype=np.int64),
        }
        words = pd.Index(graph.edges.labels(edges), name="word")
        return pd.DataFrame(by_arc, arcs).loc[graph.arc_of_edge[edges]].set_axis(words)

    def to_dict(self) -> dict[str, Any]:
        """Return what `kaladont game solve --json` prints."""
        state = self.state
        verdicts = zip(state.graph.keys, state.analysis.keys, strict=True)
        wins = {key: state.word(v.arc) for key, v in verdicts if v.arc is not None}
        return {
            "winning": self.winning,
            "losing": self.losing,
            "unknown": self.unknown,
            "after": list(map(state.label, state.played)),
            "outcome": self.outcome,
            "best": self.best,
            "moves": {name: len(self._playable[outcome]) for name, outcome in _SIDES.items()},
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
            losing = self.keys_that("lose")
            lines += _examples(f"Losing {edges.node_noun}s", losing, len(losing), top)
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
            lines += _examples(f"{name.title()} {kind}s", words, len(self._playable[outcome]), top)
        return "\n".join(lines)

    def __str__(self) -> str:
        return self.summary()

    @cached_property
    def _ranked(self) -> list[int]:
        return sorted(self.state.moves, key=self.state.analysis.rank)

    @cached_property
    def _playable(self) -> dict[Outcome, Ints]:
        """The edges that may be played now, by their outcome, the best first."""
        arcs: dict[Outcome, list[int]] = {outcome: [] for outcome in _SIDES.values()}
        for arc in self._ranked:
            arcs[self.state.analysis.move(arc).outcome].append(arc)
        return {outcome: self.state.unplayed(arcs[outcome]) for outcome in arcs}


def _examples(title: str, items: Sequence[str], total: int, top: int) -> list[str]:
    more = " ..." if total > top else ""
    return [f"{title} ({total:,}): {'; '.join(items[:top])}{more}"] if total else []


def solve_game(
    source: Any,
    after: Iterable[Any] = (),
    *,
    time_limit: float = 60.0,
    node_limit: int | None = None,
    jobs: int = 1,
    progress: Callable[[Progress], None] | None = None,
) -> Solution:
    """Judge every key and every word that may be played, within the time limit or until Ctrl-C.

    Two players take turns, no word is said twice, and whoever cannot answer loses.

    Args:
        source: Anything directed that `load` takes.
        after: The words played so far.
        time_limit: Seconds for the search. What is left open is unknown.
        node_limit: The most positions to search. With one job, this ends the search at the same
            point on every machine.
        jobs: How many processes a long search starts.
        progress: Called with the numbers of open keys, open moves and positions searched.

    >>> words = ["jabuka", "kasa", "saka", "kalodont"]
    >>> solution = solve_game(words)
    >>> solution.keys_that("lose"), solution.words_that("win")
    (['ja', 'nt', 'sa'], ['kalodont', 'kasa'])
    >>> solve_game(words, after=["jabuka"]).best
    'kalodont'
    """
    check_number("jobs", jobs, 1, 256)
    if node_limit is not None:
        check_number("node_limit", node_limit, 0)
    nodes = inf if node_limit is None else node_limit
    state, budget = State(Arcs(source)), Budget(time_limit)
    for typed in [after] if isinstance(after, str) else after:
        state = state.after(typed)
    analysis, all_keys = state.analysis, range(len(state.graph.keys))

    with budget.stop_on_ctrl_c():
        keys = all_keys if state.key is None else [state.key]
        Schedule(analysis, keys, state.moves, budget, node_limit=nodes, progress=progress).run(jobs)
        if state.key is not None:
            Schedule(analysis, all_keys, [], budget.silent(_OTHER_KEYS), node_limit=nodes).run()
    return Solution(state, budget.elapsed, budget.interrupted)
