"""The basic step of local search: find an alternating cycle, and flip it."""

from typing import NamedTuple

from kaladont.strategies.local_search.inner.pieces import is_attached, is_whole
from kaladont.strategies.local_search.inner.state import (
    FROM_HEAD,
    HUBS,
    PENALTY,
    REMOVES,
    SIZE,
    STEPS_PER_NODE,
    TOLERANCE,
    VALUE,
    WORK,
    Search,
    gain_of,
    listed,
    new_stamp,
    push,
    random_below,
)


class Wanted(NamedTuple):
    """The cycle to look for."""

    start: int  # a state on it
    steps: int  # the work that the search may take
    deep: bool  # whether to search depth first, for a long cycle, or breadth first
    slack: float  # the most that any part of the way may lose
    least_gain: float
    small_subtour: int  # it may leave no subtour that a flood of this many nodes finds
    joins: bool  # it must touch the root's piece


def flip_cycle(search: Search, wanted: Wanted) -> bool:
    """Search for a cycle, flip the first that will do, and say whether one did.

    As in Lin and Kernighan's method, a way is given up as soon as it loses: a cycle that gains has
    a start from which every part of it gains. A state is entered again if that is with more gain.
    """
    counters, stamp = search.counters, new_stamp(search)
    stop = counters[WORK] + wanted.steps
    search.state_at[0], search.gain_at[0] = wanted.start, 0.0
    search.waiting_steps[0], front, back, queued = 0, 0, 1, 1
    while front < back and counters[WORK] < stop:
        if wanted.deep:
            back -= 1
            done = search.waiting_steps[back]
        else:
            done = search.waiting_steps[front]
            front += 1
        state = search.state_at[done]
        # A hub could add an arc to any node, so it is left only by removing one.
        removals = search.open_count[2 * state + 1]
        count = removals + (search.open_count[2 * state] if state >= HUBS else 0)
        counters[WORK] += 1 + count
        turn = random_below(search, count) if count > 1 else 0
        for _ in range(count):
            turn = turn + 1 if turn + 1 < count else 0
            if turn < removals:
                move = listed(search, 2 * state + 1, turn)
            else:
                move = listed(search, 2 * state, turn - removals)
            target, gain = search.target[move], search.gain_at[done] + gain_of(search, move)
            if gain < -search.values[PENALTY] and turn >= removals:
                gain += _refund(search, done, move >> 2)
            if target == wanted.start:
                if gain < wanted.least_gain:
                    continue
            elif gain < -wanted.slack or (
                search.seen[target] == stamp and gain <= search.gain[target]
            ):
                continue
            if search.arc_stamp[move >> 2] == stamp and _is_used_up(search, done, move):
                continue
            search.move_at[queued], search.parent_at[queued] = move, done
            if target == wanted.start:
                if _flip(search, queued, wanted):
                    return True
            elif queued < STEPS_PER_NODE * counters[SIZE]:
                search.seen[target] = search.arc_stamp[move >> 2] = stamp
                search.state_at[queued] = target
                search.gain[target] = search.gain_at[queued] = gain
                search.waiting_steps[back] = queued
                queued, back = queued + 1, back + 1
    return False


def _is_used_up(search: Search, last: int, move: int) -> bool:
    """Say whether a move's arc is on the way to a step. Parallel edges may lead there and back."""
    arc, step = move >> 2, last
    room = search.flow[arc] if move & REMOVES else search.upper[arc] - search.flow[arc]
    while step > 0:
        earlier = search.move_at[step]
        if earlier >> 2 == arc and (room < 2 or earlier != move ^ FROM_HEAD):
            return True
        search.counters[WORK] += 1
        step = search.parent_at[step]
    return False


def _refund(search: Search, step: int, arc: int) -> float:
    """Return the penalty that an arc is spared, if the step before made room in its groups."""
    refund, removed = 0.0, search.move_at[step] >> 2
    if step > 0 and search.move_at[step] & REMOVES:
        for one in range(search.first_group[arc], search.first_group[arc + 1]):
            for other in range(search.first_group[removed], search.first_group[removed + 1]):
                if search.groups[one] == search.groups[other]:
                    refund += 2 * search.values[PENALTY]
    return refund


def _flip(search: Search, last: int, wanted: Wanted) -> bool:
    """Make the moves that lead to a step, and take them back if the outcome is not as wanted."""
    length, step, touches = 0, last, not wanted.joins
    while step > 0:
        search.cycle[length] = move = search.move_at[step]
        touches |= is_attached(search, search.target[move] >> 1)
        length, step = length + 1, search.parent_at[step]
    search.counters[WORK] += length
    if not touches:
        return False

    before = search.values[VALUE]
    for at in range(length):
        push(search, search.cycle[at])
    gains = search.values[VALUE] - before >= wanted.least_gain - TOLERANCE
    if gains and is_whole(search, length, wanted.small_subtour):
        return True
    for at in range(length):
        push(search, search.cycle[at] ^ REMOVES)
    search.values[VALUE] = before  # without the errors of rounding
    return False
