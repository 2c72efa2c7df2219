"""Sharing the time among open keys and moves: in rounds, each twice as long as the last.

Nobody knows beforehand which positions are easy. Short searches find those, and their lemmas make
the long searches shorter.
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from math import inf
from time import monotonic
from typing import NamedTuple

from kaladont.game.analysis import Analysis
from kaladont.game.endings import UNKNOWN
from kaladont.game.lemmas import Lemma
from kaladont.game.search import Search, Task

_FIRST_NODES = 8  # for a share of 1, in the first round that searches
_ALONE = 1.0  # seconds of search before other processes are worth starting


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
        *,
        first_win: bool = False,
        progress: Callable[[Progress], None] | None = None,
    ) -> None:
        self._analysis, self._first_win, self._progress = analysis, first_win, progress
        self._keys, self._moves = list(keys), list(moves)
        self._one_position = len(self._keys) == 1
        self._stale = True  # whether those lists may hold something that is settled
        self._deadline = self._node_limit = self._shown = 0.0

    def run(self, seconds: float, jobs: int = 1, node_limit: float = inf) -> None:
        """Search until all is settled, the time is up, or the search has had its nodes."""
        search = self._analysis.search
        if search is None:
            return
        began = self._shown = monotonic()
        self._deadline, self._node_limit = began + seconds, node_limit
        tasks = self._tasks(search)
        for task in tasks:
            if lemma := search.prove(task, self._at_limit):
                self._settle(task, lemma)
            if jobs > 1 and monotonic() - began >= _ALONE and not self._stop():
                self._run_in_parallel(search, tasks, jobs)
                jobs = 1  # if tasks are left, the processes have died

    def _run_in_parallel(self, search: Search, tasks: Iterator[Task], jobs: int) -> None:
        from kaladont.game.workers import prove_in_parallel

        with closing(prove_in_parallel(search, tasks, jobs, self._stop)) as results:
            for task, lemma in results:
                if lemma:
                    self._settle(task, lemma)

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
        now, nodes = monotonic(), self._analysis.nodes
        if self._progress and now - self._shown >= 1:
            self._drop_settled()
            self._progress(Progress(len(self._keys), len(self._moves), nodes))
            self._shown = now
        return now >= self._deadline or nodes >= self._node_limit
