"""Annealing, iterated local search and the joining of subtours, each for an amount of work."""

from typing import NamedTuple

from kaladont.flow.network import SOURCE
from kaladont.strategies.local_search.inner.cycles import (
    Criteria,
    attach,
    drop_subtours,
    flip_cycle,
    is_attached,
)
from kaladont.strategies.local_search.inner.kicks import kick
from kaladont.strategies.local_search.inner.state import (
    BEST,
    TOLERANCE,
    UNDO,
    Search,
    random_below,
    random_exponential,
    save,
    undo,
)

ANNEAL, KICK, JOIN, DROP = range(4)

_FEWEST_STEPS, _MOST_STEPS = 32, 1 << 16  # the work of one search for a cycle or a detour
_DOUBLING_PERCENT = 60  # the chance that a search is made twice as long, again and again
_ENDS_PERCENT = 6  # of the searches move an end of the chain
_DEPTH_FIRST_PERCENT = 85
_GAINING_PERCENT = 30  # of the searches pass over cycles that gain nothing, and so look further
_FLOOD_LIMIT = 64  # annealing allows the subtours that a flood of so many nodes misses
_REPAIR_WORK = 40  # for each move of a kick's detour
_MOST_REPAIR_WORK = 200_000
_REPAIR_TEMPERATURE = 0.2


class Task(NamedTuple):
    """What to do next."""

    method: int
    stop: int = 0  # the `work` at which to stop
    temperature: float = 0.0  # for JOIN, the most that a join may lose
    steps: int = 0  # for JOIN, the work of each try


def run(search: Search, task: Task) -> None:
    """Do a task."""
    if task.method == JOIN:
        _join(search, task)
    elif task.method == DROP:
        drop_subtours(search)
        _keep_if_best(search)
    else:
        while search.work[0] < task.stop:
            if task.method == KICK:
                _kick_and_repair(search, task.temperature)
            else:
                _try_cycle(search, _random_node(search), task.temperature, _FLOOD_LIMIT)


def _random_node(search: Search) -> int:
    """Return a node of the chain. The hubs, from which its ends move, have a share of their own."""
    search.work[0] += 2
    if search.root == SOURCE and random_below(search, 100) < _ENDS_PERCENT:
        return random_below(search, 2)
    node: int = search.visited[random_below(search, search.visited_count[0])]
    return node


def _random_steps(search: Search) -> int:
    """Return a length of search, such that short and long ones get similar shares of the work."""
    steps = _FEWEST_STEPS
    while steps < _MOST_STEPS and random_below(search, 100) < _DOUBLING_PERCENT:
        steps *= 2
    return steps


def _try_cycle(search: Search, node: int, temperature: float, flood_limit: int) -> None:
    """Look for a cycle through a node that passes the Metropolis test, and flip it."""
    slack = temperature * random_exponential(search)
    least_gain = 10 * TOLERANCE if random_below(search, 100) < _GAINING_PERCENT else -slack
    start = 2 * node + random_below(search, 2)
    steps = _random_steps(search)
    depth_first = random_below(search, 100) < _DEPTH_FIRST_PERCENT
    flip_cycle(search, Criteria(start, steps, depth_first, slack, least_gain, flood_limit, False))


def _keep_if_best(search: Search) -> None:
    if search.value[0] > search.best_value[0] + TOLERANCE:
        search.best_value[0] = search.value[0]
        save(search, BEST)


def _kick_and_repair(search: Search, temperature: float) -> None:
    """Kick, try cycles where the flow has changed, and put the whole to the Metropolis test."""
    work, value = search.work, search.value
    save(search, UNDO)
    before, start = value[0], 2 * _random_node(search) + random_below(search, 2)
    length = kick(search, start, _random_steps(search))
    stop, latest = work[0] + _REPAIR_WORK * length, work[0] + _MOST_REPAIR_WORK
    level = value[0]
    while work[0] < stop and work[0] < latest:
        work[0] += 2
        arc = search.changed[UNDO * search.arcs + random_below(search, search.changed_count[UNDO])]
        node = search.target[4 * arc + random_below(search, 2)] >> 1
        if search.degree[node] > 0:
            _try_cycle(search, node, _REPAIR_TEMPERATURE, search.size)
        _keep_if_best(search)
        if value[0] > level + TOLERANCE:  # a repair that gains may go on
            stop, level = stop + 2 * _REPAIR_WORK, value[0]
    if value[0] < before - temperature * random_exponential(search):
        undo(search)
        value[0] = before


def _join(search: Search, task: Task) -> None:
    """Go on with a sweep over the states of subtours, trying from each to join the root's piece."""
    swept, loss = search.swept, task.temperature
    if swept[0] == 0:
        attach(search)
    while swept[0] < 2 * search.visited_count[0] and search.work[0] < task.stop:
        node, side = search.visited[swept[0] >> 1], swept[0] & 1
        swept[0] += 1
        search.work[0] += 1
        criteria = Criteria(2 * node + side, task.steps, False, loss, -loss, search.size, True)
        if not is_attached(search, node) and flip_cycle(search, criteria):
            attach(search)
