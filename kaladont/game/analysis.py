"""The verdicts on one state of a game: those that need no search, and room for the rest."""

from collections.abc import Sequence
from math import inf

from kaladont.game.arcs import Arcs
from kaladont.game.board import Board, Stock
from kaladont.game.endings import UNKNOWN, Verdict, work_backwards
from kaladont.game.lemmas import Lemma
from kaladont.game.search import Search, Task


class Analysis:
    """Verdicts on keys and moves, given how many words of each arc are left.

    An `earlier` analysis of the same arcs lends its lemmas, if its board has room for these words.
    `surviving` are the arcs that no reduction settles or cancels.
    """

    def __init__(self, arcs: Arcs, count: Sequence[int], earlier: "Analysis | None" = None) -> None:
        self.arcs, self.count = arcs, count
        self.answers = arcs.answers(count)
        self.keys = work_backwards(arcs, count)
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
        self._stock = self._set_up(open_keys) if open_keys else Stock(0, {})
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
        board, words = self.search.board, self._stock.words
        if move is not None:
            words = board.after(self._stock, board.arc_number[move])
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

    def _set_up(self, open_keys: list[int]) -> Stock:
        """Put the open words on the earlier board, or on a new one unless that is too large."""
        if self.search and self.search.board.key_number.keys() >= set(open_keys):
            stock = self.search.board.stock(self.open_arcs)
            if stock:
                return stock
        board = Board(self.arcs, open_keys, self.open_arcs)
        stock = None if board.too_large else board.stock(self.open_arcs)
        self.search = Search(board, stock.words) if stock else None
        return stock or Stock(0, {})

    def _deduce(self, search: Search, open_keys: list[int]) -> list[int]:
        """Settle the keys that cancelling and loops decide, and return the arcs that survive."""
        board, (live, known) = search.board, search.deductions(self._stock.words)
        for task in map(self.task, open_keys):
            if known.decides(task.key):
                lemma = known.lemma(board, task.key)
                search.table.add(task.key, lemma)
                self.settle(task, lemma)
        playable = (
            a for a in board.arcs_in(live) if not all(map(known.decides, board.answered[a]))
        )
        return [board.arcs[arc] for arc in playable]
