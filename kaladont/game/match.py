"""A game to be played, with a computer that chooses words and afterwards finds the mistake."""

from collections.abc import Iterable
from math import inf
from random import Random
from typing import Any, NamedTuple

import numpy as np

from kaladont.arrays import sum_by
from kaladont.budget import Budget
from kaladont.errors import InputError, check_number
from kaladont.game.analysis import Outcome, Schedule
from kaladont.game.arcs import Arcs
from kaladont.game.solving import State

FULL_STRENGTH = 10


class Advice(NamedTuple):
    """A word to play, and how the game then ends for its player if both play perfectly."""

    word: str
    outcome: Outcome


class Mistake(NamedTuple):
    """The last turn, counted from 1, at which the loser had a proved win, by `better`.

    `played` is None if the player gave up there.
    """

    turn: int
    played: str | None
    better: str


class Review(NamedTuple):
    """The loser's last mistake, if one was found, and whether all later turns are proved lost."""

    mistake: Mistake | None
    complete: bool


class Match:
    """Two players' game. `time_limit` is the seconds for one choice of a word, or one review.

    If there is a `vocabulary`, the computer says only those words. Any word of the source may still
    be played, and all verdicts are those of the game with every word.

    >>> match = Match(["jabuka", "kasa", "saka", "kalodont"])
    >>> match.play("jabuka"), match.hint()
    ('jabuka', Advice(word='kalodont', outcome='win'))
    >>> match.computer_move(), match.over
    ('kalodont', True)
    >>> match.review().mistake
    Mistake(turn=1, played='jabuka', better='kalodont')
    """

    def __init__(
        self,
        source: Any,
        *,
        time_limit: float = 5.0,
        seed: int | None = None,
        vocabulary: Iterable[str] | None = None,
    ) -> None:
        Budget(time_limit)  # refuses a bad limit before the game begins
        self._arcs, self._time_limit, self._random = Arcs(source), time_limit, Random(seed)
        self.graph, self._state = self._arcs.graph, State(self._arcs)
        self._proved: dict[int, int] = {}  # an arc proved to win, by the words played before it
        words = self.graph.edges.labels(slice(None))
        known = set(words if vocabulary is None else vocabulary)
        self._is_known = np.array([word in known for word in words])

    @property
    def words(self) -> list[str]:
        """The words played so far."""
        return list(map(self._state.label, self._state.played))

    @property
    def over(self) -> bool:
        """Whether the player to move has no word, and so has lost."""
        return not self._state.moves

    @property
    def computer_can_move(self) -> bool:
        """Whether the computer's vocabulary has a word for the player to move."""
        return bool(self._known_moves())

    @property
    def prefixes(self) -> list[str]:
        """The keys with which the next word may begin; none before the first, which is free."""
        return self._state.prefixes

    def play(self, typed: Any) -> str:
        """Play a word and return it as the list spells it, or say why not in an `InputError`."""
        self._state = self._state.after(typed)
        return self._state.label(self._state.played[-1])

    def undo(self, words: int = 1) -> bool:
        """Take back the last words, and say whether there were so many."""
        played = self._state.played
        if not 0 < words <= len(played):
            return False
        self._state = State(self._arcs, played[:-words])
        self._proved = {n: arc for n, arc in self._proved.items() if n <= len(played) - words}
        return True

    def hint(self) -> Advice:
        """Return the best word that can be found for the player to move."""
        self._refuse_if_over()
        arc, outcome = self._best(self._state.moves)
        return Advice(self._state.label(self._choose_word(arc)), outcome)

    def computer_move(self, strength: int = FULL_STRENGTH, *, answerable: bool = False) -> str:
        """Play the best word `strength` times in 10, and otherwise any word at random.

        With `answerable`, it is a word to which the computer knows an answer, if there is one.
        """
        check_number("strength", strength, 0, FULL_STRENGTH)
        self._refuse_if_over()
        moves = self._known_moves(answerable=answerable) or self._known_moves()
        if not moves:
            raise InputError("The computer's vocabulary has no word to play.")
        if self._random.randrange(FULL_STRENGTH) < strength:
            arc, _ = self._best(list(moves))
        else:
            (arc,) = self._random.choices(list(moves), list(moves.values()))
        edge = self._choose_word(arc)
        self._state = State(self._arcs, [*self._state.played, edge])
        return self._state.label(edge)

    def review(self) -> Review:
        """Find where the player to move, who has lost or given up, last threw away a win."""
        played, complete = self._state.played, True
        budget = Budget(self._time_limit)
        for turn in range(len(played), -1, -2):
            if not complete and budget.expired:
                break
            state = State(self._arcs, played[:turn])
            # A second at least, so that a short time limit does not hide a plain mistake.
            outcome = self._judge(state, state.moves, max(budget.remaining, 1.0) / 2)
            if outcome == "win":
                better = state.word(min(state.moves, key=state.analysis.rank))
                word = state.label(played[turn]) if turn < len(played) else None
                return Review(Mistake(turn + 1, word, better), complete)
            complete = complete and outcome == "lose"
        return Review(None, complete)

    def _known_moves(self, *, answerable: bool = False) -> dict[int, int]:
        """Return the legal arcs that have words in the vocabulary, with the number of those."""
        state, arcs = self._state, self._arcs
        left = state.copies * self._is_known
        count = sum_by(self.graph.arc_of_edge, left, len(state.count)).tolist()
        moves = arcs.moves(count, state.key)
        if answerable:
            answers = arcs.answers(count)
            moves = [arc for arc in moves if answers[arcs.suffix[arc]] > arcs.is_loop(arc)]
        return {arc: count[arc] for arc in moves}

    def _choose_word(self, arc: int) -> int:
        """Return an unplayed edge of an arc at random, from the vocabulary if it has one."""
        edges: list[int] = self._state.unplayed([arc]).tolist()
        return self._random.choice([edge for edge in edges if self._is_known[edge]] or edges)

    def _best(self, moves: list[int]) -> tuple[int, Outcome]:
        state, turn = self._state, len(self._state.played)
        # A win that was proved is never given up for lack of time.
        won = turn >= 2 and self._proved.get(turn - 2) == self.graph.arc_of_edge[state.played[-2]]
        unlimited = won and moves == state.moves
        outcome = self._judge(state, moves, inf if unlimited else self._time_limit)
        arc = min(self._random.sample(moves, len(moves)), key=state.analysis.rank)
        if state.analysis.move(arc).outcome == "win":
            self._proved[turn] = arc
        return arc, outcome

    def _judge(self, state: State, moves: list[int], seconds: float) -> Outcome:
        keys = [] if state.key is None else [state.key]
        Schedule(state.analysis, keys, moves, Budget(seconds), first_win=True).run()
        return state.outcome()

    def _refuse_if_over(self) -> None:
        if self.over:
            raise InputError("The game is over: the player to move has no word.")
