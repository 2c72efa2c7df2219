"""A flow that changes one unit at a time, and knows which moves are open at each node.

A *move* adds one unit of flow to an arc, or removes one, and crosses the arc from one end. It
leaves the node at the other end out of balance, which the next move must restore. So a *state* is a
node and the sign of the change that it needs, and a cycle of states, an *alternating cycle*, turns
one balanced flow into another. Detours, rotations, exchanges of segments and moves of the chain's
two ends are all such cycles, in directed and undirected networks alike.
"""

from typing import NamedTuple

from kaladont.arrays import Floats, Ints

# Move 4a + REMOVES + FROM_HEAD removes a unit from arc a, and crosses it from its head. Node v has
# the states 2v and 2v + 1. If move m leads from s to t, then m ^ 1 leads from t ^ 1 to s ^ 1.
FROM_HEAD, REMOVES = 1, 2
HUBS = 4  # the states of SOURCE and SINK come first

BEST, UNDO = 0, 1  # the checkpoints: flows that can be brought up to date in time for the changes
QUANTILES = 1 << 10
STEPS_PER_NODE = 4  # the room for a search for a cycle
TOLERANCE = 1e-7


class Search(NamedTuple):
    """A network, a flow on it, and working space.

    Limits that the flow may break are priced in: a unit of flow up to an arc's `lower` earns
    `penalty`, and each unit by which a row is over its limit costs twice that. The rows are the
    network's groups and side constraints.
    """

    size: int
    arcs: int
    root: int  # the node that the chain must keep
    penalty: float
    exponential: Floats  # QUANTILES of that distribution

    # Single numbers that change, each in an array of its own.
    value: Floats
    best_value: Floats
    work: Ints  # the moves that have been looked at or made
    random: Ints
    stamp: Ints
    visited_count: Ints
    swept: Ints  # the states from which a join has been tried

    # For each arc.
    weight: Floats
    lower: Ints
    upper: Ints
    flow: Ints
    arc_stamp: Ints
    first_term: Ints  # where the arc's terms begin

    # For each term of a row, and for each row.
    row: Ints
    amount: Ints
    slack: Ints
    row_unit: Ints

    # For each checkpoint and arc.
    saved: Ints
    is_changed: Ints
    changed: Ints
    changed_count: Ints  # for each checkpoint

    # The moves from state s that add are list 2s, and those that remove are list 2s + 1. The first
    # `open_count` of a list are those that the limits allow now.
    target: Ints
    list_of: Ints
    place: Ints
    lists: Ints
    list_start: Ints
    open_count: Ints

    # For each node.
    bonus: Floats  # earned by visiting it
    degree: Ints  # the root counts as visited even without flow
    visited: Ints
    visited_place: Ints
    attached: Ints
    flooded: Ints
    flood: Ints
    queue: Ints

    # For each state, in a search forwards and in one backwards.
    seen: Ints
    gain: Floats
    way_in: Ints
    seen_back: Ints
    loss: Floats
    way_back: Ints

    # For each step of a search for a cycle, and for each move of the cycle found.
    state_at: Ints
    move_at: Ints
    gain_at: Floats
    parent_at: Ints
    waiting_steps: Ints
    cycle: Ints
    merged_into: Ints
    waiting: Ints


def random_below(search: Search, limit: int) -> int:
    state = search.random[0]  # Marsaglia's xorshift, on 32 bits
    state ^= (state << 13) & 0xFFFFFFFF
    state ^= state >> 17
    state ^= (state << 5) & 0xFFFFFFFF
    search.random[0] = state
    number: int = (state * limit) >> 32
    return number


def random_exponential(search: Search) -> float:
    number: float = search.exponential[random_below(search, QUANTILES)]
    return number


def new_stamp(search: Search) -> int:
    """Return a number with which to mark things, so that old marks need no clearing."""
    search.stamp[0] += 1
    stamp: int = search.stamp[0]
    return stamp


def listed(search: Search, row: int, at: int) -> int:
    """Return a move of one list."""
    move: int = search.lists[search.list_start[row] + at]
    return move


def gain_of(search: Search, move: int) -> float:
    """Return what a move would earn. The bonus of a node that it would abandon is not counted."""
    arc, penalty = move >> 2, search.penalty
    gain: float = search.weight[arc]
    removes = 1 if move & REMOVES else 0
    if search.flow[arc] - removes < search.lower[arc]:
        gain += penalty
    units = -1 if removes else 1
    gain *= units
    for term in range(search.first_term[arc], search.first_term[arc + 1]):
        gain -= 2 * penalty * _added_excess(search, term, units)
    if removes:
        return gain
    node = search.target[move] >> 1
    if search.degree[node] == 0 and node != search.target[move ^ FROM_HEAD] >> 1:
        gain += search.bonus[node]
    return gain


def _added_excess(search: Search, term: int, units: int) -> int:
    """Return how much further over its limit a row would be, with units added to a term's arc."""
    row = search.row[term]
    before, after = search.slack[row], search.slack[row] - units * search.amount[term]
    if before >= 0 and after >= 0:
        return 0
    excess: int = min(before, 0) // search.row_unit[row] - min(after, 0) // search.row_unit[row]
    return excess


def push(search: Search, move: int) -> None:
    """Make one move."""
    arc, penalty = move >> 2, search.penalty
    search.work[0] += 2
    units = -1 if move & REMOVES else 1
    search.flow[arc] += units
    below = search.flow[arc] - 1 if units > 0 else search.flow[arc]  # the flow without this unit
    gain = units * (search.weight[arc] + (penalty if below < search.lower[arc] else 0.0))
    for term in range(search.first_term[arc], search.first_term[arc + 1]):
        gain -= 2 * penalty * _added_excess(search, term, units)
        search.slack[search.row[term]] -= units * search.amount[term]

    for checkpoint in range(2):
        offset = checkpoint * search.arcs
        if not search.is_changed[offset + arc]:
            search.is_changed[offset + arc] = 1
            search.changed[offset + search.changed_count[checkpoint]] = arc
            search.changed_count[checkpoint] += 1

    for side in range(2):
        if below == 0:
            _set_open(search, 4 * arc + REMOVES + side, units)
        if below + 1 == search.upper[arc]:
            _set_open(search, 4 * arc + side, -units)
        node = search.target[4 * arc + side] >> 1
        search.degree[node] += units
        if units > 0 and search.degree[node] == 1:
            gain += search.bonus[node]
            search.visited[search.visited_count[0]] = node
            search.visited_place[node] = search.visited_count[0]
            search.visited_count[0] += 1
        elif search.degree[node] == 0:
            gain -= search.bonus[node]
            search.visited_count[0] -= 1
            last = search.visited[search.visited_count[0]]
            search.visited[search.visited_place[node]] = last
            search.visited_place[last] = search.visited_place[node]
    search.value[0] += gain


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
    offset = checkpoint * search.arcs
    for at in range(search.changed_count[checkpoint]):
        arc = search.changed[offset + at]
        search.saved[offset + arc] = search.flow[arc]
        search.is_changed[offset + arc] = 0
    search.changed_count[checkpoint] = 0


def undo(search: Search) -> None:
    """Make the flow equal to the checkpoint UNDO."""
    offset = UNDO * search.arcs
    for at in range(search.changed_count[UNDO]):
        arc = search.changed[offset + at]
        saved = search.saved[offset + arc]
        while search.flow[arc] != saved:
            push(search, 4 * arc + (REMOVES if search.flow[arc] > saved else 0))
