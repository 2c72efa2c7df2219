"""Searching in several processes, which pass on their lemmas whenever a task ends."""

import signal
from collections.abc import Callable, Generator, Iterator
from multiprocessing import get_context, parent_process
from multiprocessing.connection import wait
from typing import Any

from kaladont.game.board import Board
from kaladont.game.lemmas import Lemma
from kaladont.game.search import Search, Task

_POLL = 0.1  # seconds between two looks at the clock


def prove_in_parallel(
    search: Search, tasks: Iterator[Task], jobs: int, stop: Callable[[], bool]
) -> Generator[tuple[Task, Lemma | None], None, None]:
    """Yield tasks with their results, until `stop` says so. `search` gathers lemmas and nodes.

    The tasks of a process that dies, as one may when memory is short, are left to the others.
    """
    context = get_context("spawn")  # a fork could inherit a lock that another thread holds
    processes, unsent = [], {}
    busy: dict[Any, Task | None] = {}  # by pipe; None while its process starts
    try:
        for _ in range(jobs):
            ours, theirs = context.Pipe()
            process = context.Process(target=_work, args=(theirs,), daemon=True)
            process.start()
            theirs.close()
            processes.append(process)
            busy[ours], unsent[ours] = None, list(search.table)
        while busy and not stop():
            pipe: Any
            for pipe in wait(list(busy), _POLL):
                task = busy.pop(pipe)
                try:
                    lemma, news, nodes = pipe.recv()
                    if task is None:
                        pipe.send((search.board, search.start))
                    else:
                        search.nodes += nodes
                        for key, new in news:
                            search.table.add(key, new)
                        for other in busy:
                            unsent[other] += news
                        yield task, lemma
                    if task := next(tasks, None):
                        pipe.send((task, unsent[pipe]))
                        busy[pipe], unsent[pipe] = task, []
                except (EOFError, OSError):
                    continue
    finally:
        for process in processes:
            process.kill()
            process.join()
        for pipe in unsent:
            pipe.close()


def _work(pipe: Any) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to act on
    parent = parent_process()
    assert parent is not None
    board: Board
    try:
        pipe.send((None, [], 0))
        board, start = pipe.recv()
        search = Search(board, start)
        while True:
            task, news = pipe.recv()
            for key, new in news:
                search.table.add(key, new)
            search.news, search.nodes = [], 0
            lemma = search.prove(task, lambda: search.nodes % 1000 == 0 and not parent.is_alive())
            pipe.send((lemma, search.news, search.nodes))
    except (EOFError, OSError):
        return  # the parent has gone
