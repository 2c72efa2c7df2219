"""The verdicts on one position: first those that need no search, then the search for the rest.

Retrograde analysis decides all that follows from the dead endings. What it leaves open goes on a
`Board`, where pairs of words cancel. A `Schedule` then shares the time among open keys and moves.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, suppress
from math import inf
from typing import Any, Literal, NamedTuple

from kaladont.budget import Budget
from kaladont.game.arcs import Arcs
from kaladont.game.board import Board, TooLarge
from kaladont.game.lemmas import Lemma
from kaladont.game.search import Search, Task

Outcome = Literal["win", "lose", "unknown"]

_FIRST_NODES = 8  # for a share of 1, in the first round that searches
SERIAL_SECONDS = 1.0  # of search, before other processes are worth starting
_POLL_SECONDS = 0.1  # between two looks at the clock, while they work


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

    `surviving` are the arcs that no reduction settles or cancels. `search` is None if no key is
    open, or if the board would be too large.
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
        self.search: Search | None = None
        self.surviving: list[int] = []
        if open_keys:
            with suppress(TooLarge):
                self._board = Board(arcs, open_keys, self.open_arcs)
                self.search = Search(self._board)
                self._deduce(self.search)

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

    def task(self, key: int, move: int | None = None, nodes: int = 0) -> Task:
        """Return the position at an open key, or after one of `open_arcs` has led to it."""
        board = self._board
        words = board.start if move is None else board.after(board.arc_number[move])
        return Task(board.key_number[key], words, nodes, move)

    def settle(self, task: Task, lemma: Lemma) -> None:
        """Record a task's lemma. A key's also settles the moves into it after which it holds."""
        self._record(task, lemma)
        if task.move is None:
            key = self._board.keys[task.key]
            for arc in self.arcs.entering[key]:
                if arc in self.open_arcs and self.move(arc) is UNKNOWN:
                    move = self.task(key, arc)
                    if move.words & lemma.mask == lemma.needed:
                        self._record(move, lemma)

    def _record(self, task: Task, lemma: Lemma) -> None:
        """Record the result of a task, and what follows from it for other keys and moves."""
        if task.move is not None and lemma.move is None:
            self._win(task.move)
        elif task.move is not None:
            self._moves[task.move] = Verdict("lose")
        elif lemma.move is not None:
            self._win(self._board.arcs[lemma.move])
        else:
            key = self._board.keys[task.key]
            self.keys[key] = Verdict("lose")
            self._moves |= dict.fromkeys(self.arcs.moves(self.count, key), Verdict("lose"))

    def _win(self, arc: int) -> None:
        self._moves[arc] = Verdict("win")
        for key in self.arcs.answered[self.arcs.prefix[arc]]:
            if self.keys[key] is UNKNOWN:
                self.keys[key] = Verdict("win", arc)

    def _deduce(self, search: Search) -> None:
        """Settle the keys that cancelling and loops decide, and list the arcs that survive."""
        board = search.board
        live, known = search.deductions(board.start)
        for task in map(self.task, board.keys):
            if known.decides(task.key):
                lemma = known.lemma(board, task.key)
                search.table.add(task.key, lemma)
                self._record(task, lemma)
        for arc in board.arcs_in(live):
            if not all(map(known.decides, board.answered[arc])):
                self.surviving.append(board.arcs[arc])


class Progress(NamedTuple):
    """The keys and the moves that are still open, and the nodes searched so far."""

    open_keys: int
    open_moves: int
    nodes: int


class Schedule:
    """The search for some keys and moves of an analysis, which receives the verdicts.

    Nobody knows beforehand which positions are easy, so the search goes in rounds, each twice as
    long as the last. Short searches find the easy ones, and their lemmas make the long searches
    shorter. Several processes pass on their lemmas whenever a task ends.

    With `first_win`, one winning move is enough. `progress` is called about once a second.
    """

    def __init__(
        self,
        analysis: Analysis,
        keys: Iterable[int],
        moves: Iterable[int],
        budget: Budget,
        *,
        node_limit: float = inf,
        first_win: bool = False,
        progress: Callable[[Progress], None] | None = None,
    ) -> None:
        self._analysis, self._first_win, self._progress = analysis, first_win, progress
        self._keys, self._moves = list(keys), list(moves)
        self._one_position = len(self._keys) == 1
        self._stale = True  # whether those lists may hold something that is settled
        self._budget, self._node_limit, self._shown_at = budget, node_limit, budget.elapsed

    def run(self, jobs: int = 1) -> None:
        """Search until all is settled, the time is up, or the search has had its nodes."""
        search = self._analysis.search
        if search is None:
            return
        serial, tasks = Budget(SERIAL_SECONDS), self._tasks(search)
        for task in tasks:
            if lemma := search.prove(task, self._at_limit):
                self._settle(task, lemma)
            if jobs > 1 and serial.expired and not self._stop():
                self._run_in_parallel(search, tasks, jobs)
                jobs = 1  # if tasks are left, the processes have died

    def _run_in_parallel(self, search: Search, tasks: Iterator[Task], jobs: int) -> None:
        """Hand out tasks, and gather lemmas and nodes in `search`.

        The tasks of a process that dies, as one may when memory is short, are left to the others.
        """
        from multiprocessing.connection import wait

        from kaladont.processes import worker  # with psutil, too slow to import for an easy game

        with ExitStack() as stack:
            pipes = [stack.enter_context(worker(_prove_tasks)) for _ in range(jobs)]
            busy: dict[Any, Task | None] = dict.fromkeys(pipes)  # None while a process starts
            unsent: dict[Any, list[tuple[int, Lemma]]] = {p: list(search.table) for p in pipes}
            while busy and not self._stop():
                pipe: Any
                for pipe in wait(list(busy), _POLL_SECONDS):
                    task = busy.pop(pipe)
                    with suppress(EOFError, OSError):
                        lemma, new_lemmas, nodes = pipe.recv()
                        search.nodes += nodes
                        for key, new in new_lemmas:
                            search.table.add(key, new)
                        for other in busy:
                            unsent[other] += new_lemmas
                        if task is None:
                            pipe.send(search.board)
                        elif lemma:
                            self._settle(task, lemma)
                        if task := next(tasks, None):
                            pipe.send((task, unsent[pipe]))
                            busy[pipe], unsent[pipe] = task, []

    def _tasks(self, search: Search) -> Iterator[Task]:
        analysis, nodes = self._analysis, 0
        while not self._stop():
            for key, move, share in self._goals():
                if (analysis.keys[key] if move is None else analysis.move(move)) is not UNKNOWN:
                    continue
                task = analysis.task(key, move, int(nodes * share))
                if lemma := search.table.find(task.key, task.words):
                    self._settle(task, lemma)
                elif task.nodes or move is None or analysis.keys[key] is not UNKNOWN:
                    yield task
                if self._at_limit() or (self._first_win and task.nodes and self._stop()):
                    return
            nodes = 2 * nodes or _FIRST_NODES

    def _goals(self) -> Iterator[tuple[int, int | None, float]]:
        """Yield each key and then the moves into it, with their shares of a round.

        A key's lemma holds after most of the moves into it, so the keys with most go first and get
        most. A move needs a search of its own mainly where that lemma needs its word.
        """
        analysis, suffix = self._analysis, self._analysis.arcs.suffix
        entering: dict[int, list[int]] = {key: [] for key in self._keys}
        for arc in self._moves:
            own_searches = entering.setdefault(suffix[arc], [])
            if arc in analysis.open_arcs:
                own_searches.append(arc)
        if self._one_position:  # it matters as much as all its moves together
            for key in self._keys:
                yield key, None, 1 + sum(map(len, entering.values()))
        for key, arcs in sorted(entering.items(), key=lambda item: -len(item[1])):
            yield key, None, 1 + len(arcs)
            for arc in arcs:
                yield key, arc, 1 / 16 if analysis.keys[key] is UNKNOWN else 3

    def _settle(self, task: Task, lemma: Lemma) -> None:
        self._stale = True
        self._analysis.settle(task, lemma)

    def _stop(self) -> bool:
        self._drop_settled()
        return not (self._keys or self._moves) or self._at_limit()

    def _drop_settled(self) -> None:
        if not self._stale:
            return
        analysis, self._stale = self._analysis, False
        if self._first_win and any(analysis.move(arc).outcome == "win" for arc in self._moves):
            self._keys, self._moves = [], []
        self._keys = [key for key in self._keys if analysis.keys[key] is UNKNOWN]
        self._moves = [arc for arc in self._moves if analysis.move(arc) is UNKNOWN]

    def _at_limit(self) -> bool:
        now, nodes = self._budget.elapsed, self._analysis.nodes
        if self._progress and now - self._shown_at >= 1:
            self._drop_settled()
            self._progress(Progress(len(self._keys), len(self._moves), nodes))
            self._shown_at = now
        return self._budget.expired or nodes >= self._node_limit


def _prove_tasks(pipe: Any) -> None:
    """In a worker: answer each task with its lemma, all that was learnt, and the nodes spent."""
    pipe.send((None, [], 0))
    search = Search(pipe.recv())
    while True:
        task, new_lemmas = pipe.recv()
        for key, new in new_lemmas:
            search.table.add(key, new)
        search.new_lemmas, search.nodes = [], 0
        pipe.send((search.prove(task), search.new_lemmas, search.nodes))
