"""One state of a game, and the verdicts on it that need no search.

Retrograde analysis decides all that follows from the dead endings. What it leaves open goes on a
`Board`, where pairs of words cancel, and is then ready for the search.
"""

from collections.abc import Sequence
from functools import cached_property
from math import inf
from typing import Any, Literal, NamedTuple

import numpy as np

from kaladont.arrays import Ints, ranges
from kaladont.errors import InputError
from kaladont.game.arcs import Arcs
from kaladont.game.board import Board
from kaladont.game.lemmas import Lemma
from kaladont.game.search import Search, Task
from kaladont.graph.multigraph import Graph

Outcome = Literal["win", "lose", "unknown"]


class Verdict(NamedTuple):
    """How a position ends for the player to move, or a move for the player who makes it.

    `arc` is a winning answer to a key. `within` is set where the dead endings alone decide: the
    winner can end the game within that many more words.
    """

    outcome: Outcome
    arc: int | None = None
    within: int | None = None

    def for_move(self) -> "Verdict":
        """Return the verdict on a move that leaves the other player in this position."""
        if self.outcome == "unknown":
            return UNKNOWN
        within = None if self.within is None else self.within + 1
        return Verdict("lose" if self.outcome == "win" else "win", within=within)


UNKNOWN = Verdict("unknown")


def retrograde_analysis(arcs: Arcs, count: Sequence[int]) -> list[Verdict]:
    """Judge each key: it wins if a word leads to a losing key, and loses if all lead to winning.

    The winner only ever moves to a key that was decided earlier, so no word is needed twice. For
    the same reason a key's verdict holds whichever word was used to reach it.
    """
    untried = arcs.answers(count)
    verdicts = [UNKNOWN if words else Verdict("lose", within=0) for words in untried]
    queue = [(key, 0) for key, words in enumerate(untried) if not words]
    for decided, within in queue:
        loses = verdicts[decided].outcome == "lose"
        for arc in filter(count.__getitem__, arcs.entering[decided]):
            for key in arcs.answered[arcs.prefix[arc]]:
                untried[key] -= count[arc]
                if verdicts[key] is not UNKNOWN:
                    continue
                if loses:
                    verdicts[key] = Verdict("win", arc, within + 1)
                    queue.append((key, within + 1))
                elif not untried[key]:
                    verdicts[key] = Verdict("lose", within=within + 1)
                    queue.append((key, within + 1))
    return verdicts


class Analysis:
    """Verdicts on keys and moves, given how many words of each arc are left.

    `surviving` are the arcs that no reduction settles or cancels.
    """

    def __init__(self, arcs: Arcs, count: Sequence[int]) -> None:
        self.arcs, self.count = arcs, count
        self.answers = arcs.answers(count)
        self.keys = retrograde_analysis(arcs, count)
        self._moves: dict[int, Verdict] = {}

        open_keys = [key for key, verdict in enumerate(self.keys) if verdict is UNKNOWN]
        # No other word can come up in a game between open keys, so playing one changes no verdict.
        self.open_arcs = {
            arc: count[arc]
            for key in open_keys
            for arc in arcs.moves(count, key)
            if self.keys[arcs.suffix[arc]] is UNKNOWN
        }
        board = Board(arcs, open_keys, self.open_arcs)
        self.too_large = board.too_large
        self.search = Search(board) if open_keys and not self.too_large else None
        self.surviving = self._deduce(self.search) if self.search else []

    @property
    def nodes(self) -> int:
        """The number of positions that the search has expanded."""
        return self.search.nodes if self.search else 0

    def replies(self, arc: int) -> int:
        """Return the number of words that could answer a word of this arc."""
        return self.answers[self.arcs.suffix[arc]] - self.arcs.is_loop(arc)

    def move(self, arc: int) -> Verdict:
        """Return the verdict for the player who says a word of this arc."""
        if arc not in self.open_arcs:
            return self.keys[self.arcs.suffix[arc]].for_move()
        return self._moves.get(arc, UNKNOWN) if self.replies(arc) else Verdict("win", within=1)

    def rank(self, arc: int) -> tuple[int, float, int]:
        """Order moves: the quickest win first and the quickest loss last, then by few replies."""
        verdict = self.move(arc)
        within = verdict.within or inf
        place = ("win", "unknown", "lose").index(verdict.outcome)
        return place, -within if verdict.outcome == "lose" else within, self.replies(arc)

    def task(self, key: int, move: int | None = None) -> Task:
        """Return the position at an open key, or after one of `open_arcs` has led to it."""
        assert self.search is not None
        board = self.search.board
        words = board.start if move is None else board.after(board.arc_number[move])
        return Task(board.key_number[key], words, move=move)

    def moves_into(self, task: Task) -> list[Task]:
        """Return the positions after the unsettled moves that lead to a task's key."""
        assert self.search is not None
        key = self.search.board.keys[task.key]
        arcs = filter(self.open_arcs.__contains__, self.arcs.entering[key])
        return [self.task(key, arc) for arc in arcs if self.move(arc) is UNKNOWN]

    def settle(self, task: Task, lemma: Lemma) -> None:
        """Record the result of a task, and what follows from it for other keys and moves."""
        assert self.search is not None
        board = self.search.board
        if task.move is not None and lemma.move is None:
            self._win(task.move)
        elif task.move is not None:
            self._moves[task.move] = Verdict("lose")
        elif lemma.move is not None:
            self._win(board.arcs[lemma.move])
        else:
            key = board.keys[task.key]
            self.keys[key] = Verdict("lose")
            self._moves |= dict.fromkeys(self.arcs.moves(self.count, key), Verdict("lose"))

    def _win(self, arc: int) -> None:
        self._moves[arc] = Verdict("win")
        for key in self.arcs.answered[self.arcs.prefix[arc]]:
            if self.keys[key] is UNKNOWN:
                self.keys[key] = Verdict("win", arc)

    def _deduce(self, search: Search) -> list[int]:
        """Settle the keys that cancelling and loops decide, and return the arcs that survive."""
        board, (live, known) = search.board, search.deductions(search.board.start)
        for task in map(self.task, board.keys):
            if known.decides(task.key):
                lemma = known.lemma(board, task.key)
                search.table.add(task.key, lemma)
                self.settle(task, lemma)
        playable = (
            a for a in board.arcs_in(live) if not all(map(known.decides, board.answered[a]))
        )
        return [board.arcs[arc] for arc in playable]


class State:
    """The game after some edges were `played`. `key` is to be answered, and None at the start."""

    def __init__(self, graph: Graph, arcs: Arcs, played: Sequence[int] = ()) -> None:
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
        return State(self.graph, self.arcs, [*self.played, edge])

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
