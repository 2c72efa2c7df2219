"""Sharing the time among open keys and moves: in rounds, each twice as long as the last.

Nobody knows beforehand which positions are easy. Short searches find those, and their lemmas make
the long searches shorter. Several processes pass on their lemmas whenever a task ends.
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, suppress
from math import inf
from typing import Any, NamedTuple

from kaladont.budget import Budget
from kaladont.game.analysis import UNKNOWN, Analysis
from kaladont.game.lemmas import Lemma
from kaladont.game.search import Search, Task

_FIRST_NODES = 8  # for a share of 1, in the first round that searches
SERIAL_SECONDS = 1.0  # of search, before other processes are worth starting
_POLL_SECONDS = 0.1  # between two looks at the clock, while they work


class Progress(NamedTuple):
    """The keys and the moves that are still open, and the nodes searched so far."""

    open_keys: int
    open_moves: int
    nodes: int


class Schedule:
    """The search for some keys and moves of an analysis, which receives the verdicts.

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
                task = analysis.task(key, move)._replace(nodes=int(nodes * share))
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
        """Record a lemma, and with a key's those moves into the key after which it still holds."""
        analysis, self._stale = self._analysis, True
        analysis.settle(task, lemma)
        if task.move is None:
            for move in analysis.moves_into(task):
                if move.words & lemma.mask == lemma.needed:
                    analysis.settle(move, lemma)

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
