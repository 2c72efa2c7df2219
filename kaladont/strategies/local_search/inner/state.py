"""A flow that changes one unit at a time, and knows which moves are open at each node.

A *move* adds one unit of flow to an arc, or removes one, and crosses the arc from one end. It
leaves the node at the other end out of balance, which the next move must mend. So a *state* is a
node and the sign of the change that it needs, and a cycle of states, an *alternating cycle*, turns
one balanced flow into another. Detours, rotations, exchanges of segments and moves of the chain's
two ends are all such cycles, in directed and undirected networks alike.
"""

from typing import NamedTuple

from kaladont.strategies.local_search.inner import Numbers, Reals

# Move 4a + REMOVES + FROM_HEAD removes a unit from arc a, and crosses it from its head. Node v has
# the states 2v and 2v + 1. If move m leads from s to t, then m ^ 1 leads from t ^ 1 to s ^ 1.
FROM_HEAD, REMOVES = 1, 2
HUBS = 4  # the states of SOURCE and SINK come first

# The places in `Search.counters`, and in `Search.values`.
SIZE, ARCS, ROOT = range(3)  # ROOT is the node that the chain must keep
METHOD, STOP, STEPS = range(3, 6)  # what to do, up to what WORK, and with what work for each try
ENDS_PERCENT, LONGER_PERCENT, DEEP_PERCENT, SMALL_SUBTOUR = range(6, 10)  # as in `Style`
RANDOM, WORK, VISITED, STAMP, SWEPT, CHANGED = range(10, 16)
COUNTERS = CHANGED + 2  # one count of changed arcs for each checkpoint
VALUE, BEST_VALUE, TEMPERATURE, PENALTY, VALUES = range(5)

BEST, UNDO = 0, 1  # the checkpoints: flows that can be brought up to date in time for the changes
QUANTILES = 1 << 10
STEPS_PER_NODE = 4  # the room for a search for a cycle
TOLERANCE = 1e-7


class Search(NamedTuple):
    """A network, a flow on it, and working space.

    Limits that the flow may break are priced in: a unit of flow up to an arc's `lower` earns
    PENALTY, and a unit too many in a group costs twice that.
    """

    counters: Numbers
    values: Reals
    exponential: Reals  # QUANTILES of that distribution

    # For each arc.
    weight: Reals
    lower: Numbers
    upper: Numbers
    flow: Numbers
    arc_stamp: Numbers
    first_group: Numbers  # where the arc's groups begin in `groups`
    groups: Numbers
    taken: Numbers  # for each group, the flow on its arcs

    # For each checkpoint and arc.
    saved: Numbers
    is_changed: Numbers
    changed: Numbers

    # The moves from state s that add are list 2s, and those that remove are list 2s + 1. The first
    # `open_count` of a list are those that the limits allow now.
    target: Numbers
    list_of: Numbers
    place: Numbers
    lists: Numbers
    list_start: Numbers
    open_count: Numbers

    # For each node.
    bonus: Reals  # earned by visiting it
    degree: Numbers  # ROOT counts as visited even without flow
    visited: Numbers
    visited_place: Numbers
    attached: Numbers
    flooded: Numbers
    flood: Numbers
    queue: Numbers

    # For each state, in a search forwards and in one backwards.
    seen: Numbers
    gain: Reals
    way_in: Numbers
    seen_back: Numbers
    loss: Reals
    way_back: Numbers

    # For each step of a search for a cycle, and for each move of the cycle found.
    state_at: Numbers
    move_at: Numbers
    gain_at: Reals
    parent_at: Numbers
    waiting_steps: Numbers
    cycle: Numbers
    merged_into: Numbers
    waiting: Numbers


def random_below(search: Search, limit: int) -> int:
    state = search.counters[RANDOM]  # Marsaglia's xorshift, on 32 bits
    state ^= (state << 13) & 0xFFFFFFFF
    state ^= state >> 17
    state ^= (state << 5) & 0xFFFFFFFF
    search.counters[RANDOM] = state
    number: int = (state * limit) >> 32
    return number


def random_exponential(search: Search) -> float:
    number: float = search.exponential[random_below(search, QUANTILES)]
    return number


def new_stamp(search: Search) -> int:
    """Return a number with which to mark things, so that old marks need no clearing."""
    search.counters[STAMP] += 1
    stamp: int = search.counters[STAMP]
    return stamp


def listed(search: Search, row: int, at: int) -> int:
    """Return a move of one list."""
    move: int = search.lists[search.list_start[row] + at]
    return move


def gain_of(search: Search, move: int) -> float:
    """Return what a move would earn. The bonus of a node that it would abandon is not counted."""
    arc, penalty = move >> 2, search.values[PENALTY]
    gain: float = search.weight[arc]
    removes = 1 if move & REMOVES else 0
    if search.flow[arc] - removes < search.lower[arc]:
        gain += penalty
    for at in range(search.first_group[arc], search.first_group[arc + 1]):
        if search.taken[search.groups[at]] > removes:
            gain -= 2 * penalty
    if removes:
        return -gain
    node = search.target[move] >> 1
    if search.degree[node] == 0 and node != search.target[move ^ FROM_HEAD] >> 1:
        gain += search.bonus[node]
    return gain


def count_in_groups(search: Search, arc: int, units: int) -> int:
    """Add units to each group of an arc, and return how many more are then over the limit."""
    excess = 0
    for at in range(search.first_group[arc], search.first_group[arc + 1]):
        before = search.taken[search.groups[at]]
        search.taken[search.groups[at]] = before + units
        if before > 1 or before + units > 1:
            excess += units
    return excess


def push(search: Search, move: int) -> None:
    """Make one move."""
    counters, arc, penalty = search.counters, move >> 2, search.values[PENALTY]
    counters[WORK] += 2
    units = -1 if move & REMOVES else 1
    search.flow[arc] += units
    below = search.flow[arc] - 1 if units > 0 else search.flow[arc]  # the flow without this unit
    gain = units * (search.weight[arc] + (penalty if below < search.lower[arc] else 0.0))
    gain -= 2 * penalty * count_in_groups(search, arc, units)

    for checkpoint in range(2):
        offset = checkpoint * counters[ARCS]
        if not search.is_changed[offset + arc]:
            search.is_changed[offset + arc] = 1
            search.changed[offset + counters[CHANGED + checkpoint]] = arc
            counters[CHANGED + checkpoint] += 1

    for side in range(2):
        if below == 0:
            _set_open(search, 4 * arc + REMOVES + side, units)
        if below + 1 == search.upper[arc]:
            _set_open(search, 4 * arc + side, -units)
        node = search.target[4 * arc + side] >> 1
        search.degree[node] += units
        if units > 0 and search.degree[node] == 1:
            gain += search.bonus[node]
            search.visited[counters[VISITED]] = node
            search.visited_place[node] = counters[VISITED]
            counters[VISITED] += 1
        elif search.degree[node] == 0:
            gain -= search.bonus[node]
            counters[VISITED] -= 1
            last = search.visited[counters[VISITED]]
            search.visited[search.visited_place[node]] = last
            search.visited_place[last] = search.visited_place[node]
    search.values[VALUE] += gain


def _set_open(search: Search, move: int, change: int) -> None:
    """Open a move (1) or close it (-1), by swapping it with the one at the edge of those open."""
    row = search.list_of[move]
    edge = search.list_start[row] + search.open_count[row] - (1 if change < 0 else 0)
    search.open_count[row] += change
    other, place = search.lists[edge], search.place[move]
    search.lists[edge], search.lists[place] = move, other
    search.place[other], search.place[move] = place, edge


def save(search: Search, checkpoint: int) -> None:
    """Make a checkpoint equal to the flow."""
    offset = checkpoint * search.counters[ARCS]
    for at in range(search.counters[CHANGED + checkpoint]):
        arc = search.changed[offset + at]
        search.saved[offset + arc] = search.flow[arc]
        search.is_changed[offset + arc] = 0
    search.counters[CHANGED + checkpoint] = 0


def undo(search: Search) -> None:
    """Make the flow equal to the checkpoint UNDO."""
    offset = UNDO * search.counters[ARCS]
    for at in range(search.counters[CHANGED + UNDO]):
        arc = search.changed[offset + at]
        saved = search.saved[offset + arc]
        while search.flow[arc] != saved:
            push(search, 4 * arc + (REMOVES if search.flow[arc] > saved else 0))
