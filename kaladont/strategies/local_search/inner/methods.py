"""The ways in which cycles and kicks are put together. Each goes on until the work is at STOP."""

from kaladont.strategies.local_search.inner.cycles import Wanted, flip_cycle
from kaladont.strategies.local_search.inner.kicks import kick
from kaladont.strategies.local_search.inner.pieces import attach, drop_subtours, is_attached
from kaladont.strategies.local_search.inner.state import (
    ARCS,
    BEST,
    BEST_VALUE,
    CHANGED,
    METHOD,
    ROOT,
    SIZE,
    STEPS,
    STOP,
    SWEPT,
    TEMPERATURE,
    TOLERANCE,
    UNDO,
    VALUE,
    VISITED,
    WORK,
    Search,
    random_below,
    random_exponential,
    save,
    undo,
)

ANNEAL, LOOSEN, JOIN, DROP, KICK = range(5)


def run(search: Search) -> None:
    """Run the METHOD that the counters name."""
    method = search.counters[METHOD]
    if method == JOIN:
        _join(search)
        return
    if method == DROP:
        drop_subtours(search)
        _keep_if_best(search)
        return
    while search.counters[WORK] < search.counters[STOP]:
        if method == KICK:
            _kick_and_repair(search)
        elif method == ANNEAL:
            _try_cycle(
                search, _random_node(search), search.values[TEMPERATURE], search.counters[SIZE]
            )
            _keep_if_best(search)
        else:
            _try_cycle(
                search, _random_node(search), search.values[TEMPERATURE], int(search.tune[2])
            )


def _random_node(search: Search) -> int:
    """Return a node of the chain. The hubs, from which its ends move, have a fixed share."""
    search.counters[WORK] += 2
    node: int = search.visited[random_below(search, search.counters[VISITED])]
    if search.counters[ROOT] == 0 and random_below(search, 1000) < search.tune[0] * 1000:
        return random_below(search, 2)
    return node


def _random_steps(search: Search, percent: int) -> int:
    """Return a length of search, doubled again and again with some chance."""
    steps = 32
    most = min(16 * search.counters[SIZE], 1 << 16)
    while steps < most and random_below(search, 100) < percent:
        steps *= 2
    return steps


def _try_cycle(search: Search, node: int, temperature: float, small_subtour: int) -> None:
    """Look for a cycle that passes the Metropolis test or, half the time, for one that gains."""
    slack = temperature * random_exponential(search)
    least_gain = -slack if random_below(search, 1000) >= search.tune[1] * 1000 else 10 * TOLERANCE
    start, steps = (
        2 * node + random_below(search, 2),
        _random_steps(search, int(search.tune[3] * 100)),
    )
    deep = random_below(search, 100) < search.tune[8] * 100
    flip_cycle(search, Wanted(start, steps, deep, slack, least_gain, small_subtour, False))


def _keep_if_best(search: Search) -> None:
    if search.values[VALUE] > search.values[BEST_VALUE] + TOLERANCE:
        search.values[BEST_VALUE] = search.values[VALUE]
        save(search, BEST)


def _kick_and_repair(search: Search) -> None:
    """Kick, try cycles where the flow has changed, and put the whole to the Metropolis test."""
    counters, values = search.counters, search.values
    save(search, UNDO)
    before, start = values[VALUE], 2 * _random_node(search) + random_below(search, 2)
    length = kick(search, start, _random_steps(search, int(search.tune[7] * 100)))
    stop, level = counters[WORK] + int(search.tune[5]) * length, values[VALUE]
    while counters[WORK] < stop:
        counters[WORK] += 2
        arc = search.changed[UNDO * counters[ARCS] + random_below(search, counters[CHANGED + UNDO])]
        node = search.target[4 * arc + random_below(search, 2)] >> 1
        if search.degree[node] > 0:
            _try_cycle(search, node, search.tune[4], counters[SIZE])
        _keep_if_best(search)
        if values[VALUE] > level + TOLERANCE:  # a repair that gains may go on
            stop, level = stop + 2 * int(search.tune[5]), values[VALUE]
    if values[VALUE] < before - values[TEMPERATURE] * random_exponential(search):
        undo(search)
        values[VALUE] = before


def _join(search: Search) -> None:
    """Go on with a sweep over the states of subtours, and try from each to join the root's piece."""
    counters, slack = search.counters, search.values[TEMPERATURE]
    if counters[SWEPT] == 0:
        attach(search)
    while counters[SWEPT] < 2 * counters[VISITED] and counters[WORK] < counters[STOP]:
        node, side = search.visited[counters[SWEPT] >> 1], counters[SWEPT] & 1
        counters[SWEPT] += 1
        counters[WORK] += 1
        wanted = Wanted(
            2 * node + side, counters[STEPS], False, slack, -slack, counters[SIZE], True
        )
        if not is_attached(search, node) and flip_cycle(search, wanted):
            attach(search)
