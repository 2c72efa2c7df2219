"""A game to be played, with a computer that chooses words and afterwards finds the mistake."""

from math import inf
from random import Random
from time import monotonic
from typing import Any, NamedTuple

from kaladont.errors import InputError, check_number
from kaladont.game.analysis import Analysis
from kaladont.game.arcs import Arcs, game_graph
from kaladont.game.endings import Outcome
from kaladont.game.schedule import Schedule
from kaladont.game.solving import check_time_limit
from kaladont.game.state import State, label, next_edge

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

    >>> match = Match(["jabuka", "kasa", "saka", "kalodont"])
    >>> match.play("jabuka"), match.hint()
    ('jabuka', Advice(word='kalodont', outcome='win'))
    >>> match.computer_move(), match.over
    ('kalodont', True)
    >>> match.review().mistake
    Mistake(turn=1, played='jabuka', better='kalodont')
    """

    def __init__(self, source: Any, *, time_limit: float = 5.0, seed: int | None = None) -> None:
        check_time_limit(time_limit)
        self.graph = game_graph(source)
        self._arcs, self._time_limit, self._random = Arcs.of(self.graph), time_limit, Random(seed)
        self._state = State(self.graph, self._arcs)
        self._latest: Analysis | None = None
        self._proved: dict[int, int] = {}  # an arc proved to win, by the words played before it

    @property
    def words(self) -> list[str]:
        """The words played so far."""
        return self._state.words_played()

    @property
    def over(self) -> bool:
        """Whether the player to move has no word, and so has lost."""
        return not self._state.moves

    @property
    def prefixes(self) -> list[str]:
        """The keys with which the next word may begin; none before the first, which is free."""
        key = self._state.key
        return [] if key is None else [self.graph.keys[at] for at in self._arcs.options[key]]

    def play(self, typed: Any) -> str:
        """Play a word and return it as the list spells it, or say why not in an `InputError`."""
        return self._play(next_edge(self.graph, self._arcs, self._state.played, typed))

    def undo(self, words: int = 1) -> bool:
        """Take back the last words, and say whether there were so many."""
        played = self._state.played
        if not 0 < words <= len(played):
            return False
        self._state = self._after(played[:-words])
        self._proved = {n: arc for n, arc in self._proved.items() if n <= len(played) - words}
        return True

    def hint(self) -> Advice:
        """Return the best word that can be found for the player to move."""
        edge, outcome = self._best()
        return Advice(label(self.graph, edge), outcome)

    def computer_move(self, strength: int = FULL_STRENGTH) -> str:
        """Play the best word `strength` times in 10, and otherwise any word at random."""
        check_number("strength", strength, 0, FULL_STRENGTH)
        if self._random.randrange(FULL_STRENGTH) < strength:
            return self._play(self._best()[0])
        self._refuse_if_over()
        state = self._state
        arc = self._random.choices(state.moves, [state.count[arc] for arc in state.moves])[0]
        return self._play(self._random.choice(state.unplayed(arc)))

    def review(self) -> Review:
        """Find where the player to move, who has lost or given up, last threw away a win."""
        played, complete = self._state.played, True
        deadline = monotonic() + self._time_limit
        for turn in range(len(played), -1, -2):
            if not complete and monotonic() >= deadline:
                break
            state = self._after(played[:turn])
            # A second at least, so that a short time limit does not hide a plain mistake.
            outcome = self._judge(state, max(deadline - monotonic(), 1.0) / 2)
            if outcome == "win":
                better = state.word(min(state.moves, key=state.analysis.rank))
                word = label(self.graph, played[turn]) if turn < len(played) else None
                return Review(Mistake(turn + 1, word, better), complete)
            complete = complete and outcome == "lose"
        return Review(None, complete)

    def _after(self, played: tuple[int, ...]) -> State:
        return State(self.graph, self._arcs, played, self._latest)

    def _play(self, edge: int) -> str:
        self._state = self._after((*self._state.played, edge))
        return label(self.graph, edge)

    def _best(self) -> tuple[int, Outcome]:
        self._refuse_if_over()
        state, turn = self._state, len(self._state.played)
        # A win that was proved is never given up for lack of time. Its lemmas shorten the search.
        won = turn >= 2 and self._proved.get(turn - 2) == self.graph.arc_of_edge[state.played[-2]]
        outcome = self._judge(state, inf if won else self._time_limit)
        arc = min(self._random.sample(state.moves, len(state.moves)), key=state.analysis.rank)
        if outcome == "win":
            self._proved[turn] = arc
        return self._random.choice(state.unplayed(arc)), outcome

    def _judge(self, state: State, seconds: float) -> Outcome:
        self._latest = state.analysis
        keys = [] if state.key is None else [state.key]
        Schedule(state.analysis, keys, state.moves, first_win=True).run(seconds)
        return state.outcome()

    def _refuse_if_over(self) -> None:
        if self.over:
            raise InputError("The game is over: the player to move has no word.")
