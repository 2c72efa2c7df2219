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
from kaladont.game.board import Board, Reduced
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

    An `earlier` analysis of the same arcs lends its lemmas, if its board has room for these words.
    `surviving` are the arcs that no reduction settles or cancels.
    """

    def __init__(self, arcs: Arcs, count: Sequence[int], earlier: "Analysis | None" = None) -> None:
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
        self.search: Search | None = earlier.search if earlier else None
        self._reduced = self._set_up(open_keys) if open_keys else Reduced(0, {})
        self.too_large = bool(open_keys) and self.search is None
        self.surviving = self._deduce(self.search, open_keys) if self.search and open_keys else []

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
        board, words = self.search.board, self._reduced.words
        if move is not None:
            words = board.after(self._reduced, board.arc_number[move])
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

    def _set_up(self, open_keys: list[int]) -> Reduced:
        """Put the open words on the earlier board, or on a new one unless that is too large."""
        if self.search and self.search.board.key_number.keys() >= set(open_keys):
            reduced = self.search.board.reduce(self.open_arcs)
            if reduced:
                return reduced
        board = Board(self.arcs, open_keys, self.open_arcs)
        reduced = None if board.too_large else board.reduce(self.open_arcs)
        self.search = Search(board, reduced.words) if reduced else None
        return reduced or Reduced(0, {})

    def _deduce(self, search: Search, open_keys: list[int]) -> list[int]:
        """Settle the keys that cancelling and loops decide, and return the arcs that survive."""
        board, (live, known) = search.board, search.deductions(self._reduced.words)
        for task in map(self.task, open_keys):
            if known.decides(task.key):
                lemma = known.lemma(board, task.key)
                search.table.add(task.key, lemma)
                self.settle(task, lemma)
        playable = (
            a for a in board.arcs_in(live) if not all(map(known.decides, board.answered[a]))
        )
        return [board.arcs[arc] for arc in playable]


class State:
    """The game after some edges were `played`. `key` is to be answered, and None at the start.

    The analysis is made on first use, with the lemmas of an `earlier` one.
    """

    def __init__(
        self, graph: Graph, arcs: Arcs, played: Sequence[int] = (), earlier: Analysis | None = None
    ) -> None:
        self.graph, self.arcs, self.played = graph, arcs, tuple(played)
        self.key = int(graph.edges.suffix[played[-1]]) if played else None
        self.copies = graph.edges.copies.copy()
        self.count: list[int] = graph.count.tolist()
        for edge in played:
            self.copies[edge] -= 1
            self.count[graph.arc_of_edge[edge]] -= 1
        self.moves = arcs.moves(self.count, self.key)
        self._earlier = earlier
        self._sizes = np.diff(graph.first_member, append=len(graph.members))

    @cached_property
    def analysis(self) -> Analysis:
        return Analysis(self.arcs, self.count, self._earlier)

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
        return label(self.graph, self.unplayed([arc])[0])

    def words_played(self) -> list[str]:
        return [label(self.graph, edge) for edge in self.played]


def label(graph: Graph, edge: int) -> str:
    """Return the word that an edge stands for."""
    return graph.edges.labels(slice(edge, edge + 1))[0]


def next_edge(graph: Graph, arcs: Arcs, played: Sequence[int], typed: Any) -> int:
    """Return the edge that a player names, or raise an `InputError` that says why it is refused."""
    edges = graph.edges
    edge = edges.position(typed)
    word = label(graph, edge)
    if played and edges.prefix[edge] not in (options := arcs.options[edges.suffix[played[-1]]]):
        wanted = " or ".join(repr(edges.keys[key]) for key in options)
        raise InputError(
            f"{word!r} begins with {edges.keys[edges.prefix[edge]]!r}, "
            f"but the answer to {label(graph, played[-1])!r} must begin with {wanted}."
        )
    if (times := played.count(edge)) >= edges.copies[edge]:
        often = f" {times:,} times" if times > 1 else ""
        raise InputError(f"{word!r} has already been played{often}.")
    return edge
