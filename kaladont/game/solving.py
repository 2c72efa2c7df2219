"""Wires the reductions and the search together."""

from collections.abc import Callable, Iterable
from math import inf
from time import monotonic
from typing import Any

from kaladont.errors import InputError, check_number
from kaladont.game.arcs import Arcs, game_graph
from kaladont.game.schedule import Progress, Schedule
from kaladont.game.solution import Solution
from kaladont.game.state import State, next_edge

_OTHER_KEYS = 1.0  # seconds, in a game in progress, for the keys that nobody has to answer now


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
    check_time_limit(time_limit)
    check_number("jobs", jobs, 1, 256)
    if node_limit is not None:
        check_number("node_limit", node_limit, 0)
    nodes = inf if node_limit is None else node_limit
    graph = game_graph(source)
    began, arcs = monotonic(), Arcs.of(graph)
    played: list[int] = []
    for typed in [after] if isinstance(after, str) else after:
        played.append(next_edge(graph, arcs, played, typed))
    state = State(graph, arcs, played)
    analysis, all_keys = state.analysis, range(len(graph.keys))

    def remaining() -> float:
        return time_limit - (monotonic() - began)

    try:
        keys = all_keys if state.key is None else [state.key]
        Schedule(analysis, keys, state.moves, progress=progress).run(remaining(), jobs, nodes)
        if state.key is not None:
            Schedule(analysis, all_keys, []).run(min(remaining(), _OTHER_KEYS), 1, nodes)
    except KeyboardInterrupt:
        return Solution(state, monotonic() - began, interrupted=True)
    return Solution(state, monotonic() - began)


def check_time_limit(seconds: float) -> None:
    if not (isinstance(seconds, int | float) and seconds >= 0):
        raise InputError(f"The time limit must be a number of seconds, not {seconds!r}.")
