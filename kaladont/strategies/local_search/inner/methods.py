"""The ways in which cycles and kicks are put together. Each goes on until the work is at STOP."""

from kaladont.flow.network import SOURCE
from kaladont.strategies.local_search.inner.cycles import Wanted, flip_cycle
from kaladont.strategies.local_search.inner.kicks import kick
from kaladont.strategies.local_search.inner.pieces import attach, drop_subtours, is_attached
from kaladont.strategies.local_search.inner.state import (
    ARCS,
    BEST,
    BEST_VALUE,
    CHANGED,
    DEEP_PERCENT,
    ENDS_PERCENT,
    LONGER_PERCENT,
    METHOD,
    ROOT,
    SIZE,
    SMALL_SUBTOUR,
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

ANNEAL, LOOSEN, KICK, JOIN, DROP = range(5)

_FEWEST_STEPS, _MOST_STEPS = 32, 1 << 16  # the work of one search for a cycle or a detour
_GAINING_PERCENT = 30  # of the searches pass over cycles that gain nothing, and so look further
_LONGER_KICK_PERCENT = 60
_REPAIR_WORK = 40  # for each move of a kick's detour
_MOST_REPAIR_WORK = 200_000
_REPAIR_TEMPERATURE = 0.2


def run(search: Search) -> None:
    """Run the METHOD that the counters name."""
    counters, method = search.counters, search.counters[METHOD]
    if method == JOIN:
        _join(search)
    elif method == DROP:
        drop_subtours(search)
        _keep_if_best(search)
    elif method == KICK:
        while counters[WORK] < counters[STOP]:
            _kick_and_repair(search)
    else:
        small_subtour = counters[SMALL_SUBTOUR if method == LOOSEN else SIZE]
        while counters[WORK] < counters[STOP]:
            _try_cycle(search, _random_node(search), search.values[TEMPERATURE], small_subtour)
            if method == ANNEAL:
                _keep_if_best(search)


def _random_node(search: Search) -> int:
    """Return a node of the chain. The hubs, from which its ends move, have a share of their own."""
    counters = search.counters
    counters[WORK] += 2
    if counters[ROOT] == SOURCE and random_below(search, 100) < counters[ENDS_PERCENT]:
        return random_below(search, 2)
    node: int = search.visited[random_below(search, counters[VISITED])]
    return node


def _random_steps(search: Search, percent: int) -> int:
    """Return a length of search, doubled again and again with some chance.

    At 50 percent, short and long searches get equal shares of the work.
    """
    steps = _FEWEST_STEPS
    while steps < _MOST_STEPS and random_below(search, 100) < percent:
        steps *= 2
    return steps


def _try_cycle(search: Search, node: int, temperature: float, small_subtour: int) -> None:
    """Look for a cycle through a node that passes the Metropolis test, and flip it."""
    slack = temperature * random_exponential(search)
    least_gain = 10 * TOLERANCE if random_below(search, 100) < _GAINING_PERCENT else -slack
    start = 2 * node + random_below(search, 2)
    steps = _random_steps(search, search.counters[LONGER_PERCENT])
    deep = random_below(search, 100) < search.counters[DEEP_PERCENT]
    flip_cycle(search, Wanted(start, steps, deep, slack, least_gain, small_subtour, joins=False))


def _keep_if_best(search: Search) -> None:
    if search.values[VALUE] > search.values[BEST_VALUE] + TOLERANCE:
        search.values[BEST_VALUE] = search.values[VALUE]
        save(search, BEST)


def _kick_and_repair(search: Search) -> None:
    """Kick, try cycles where the flow has changed, and put the whole to the Metropolis test."""
    counters, values = search.counters, search.values
    save(search, UNDO)
    before, start = values[VALUE], 2 * _random_node(search) + random_below(search, 2)
    length = kick(search, start, _random_steps(search, _LONGER_KICK_PERCENT))
    stop, latest = counters[WORK] + _REPAIR_WORK * length, counters[WORK] + _MOST_REPAIR_WORK
    level = values[VALUE]
    while counters[WORK] < stop and counters[WORK] < latest:
        counters[WORK] += 2
        arc = search.changed[UNDO * counters[ARCS] + random_below(search, counters[CHANGED + UNDO])]
        node = search.target[4 * arc + random_below(search, 2)] >> 1
        if search.degree[node] > 0:
            _try_cycle(search, node, _REPAIR_TEMPERATURE, counters[SIZE])
        _keep_if_best(search)
        if values[VALUE] > level + TOLERANCE:  # a repair that gains may go on
            stop, level = stop + 2 * _REPAIR_WORK, values[VALUE]
    if values[VALUE] < before - values[TEMPERATURE] * random_exponential(search):
        undo(search)
        values[VALUE] = before


def _join(search: Search) -> None:
    """Go on with a sweep over the states of subtours, trying from each to join the root's piece.

    A join may lose up to TEMPERATURE.
    """
    counters, slack = search.counters, search.values[TEMPERATURE]
    steps, size = counters[STEPS], counters[SIZE]
    if counters[SWEPT] == 0:
        attach(search)
    while counters[SWEPT] < 2 * counters[VISITED] and counters[WORK] < counters[STOP]:
        node, side = search.visited[counters[SWEPT] >> 1], counters[SWEPT] & 1
        counters[SWEPT] += 1
        counters[WORK] += 1
        wanted = Wanted(2 * node + side, steps, False, slack, -slack, size, joins=True)
        if not is_attached(search, node) and flip_cycle(search, wanted):
            attach(search)
