"""The basic move: find an alternating cycle, flip it, and see that the chain stays connected."""

from typing import NamedTuple

from kaladont.arrays import Ints
from kaladont.strategies.local_search.inner.state import (
    FROM_HEAD,
    HUBS,
    REMOVES,
    STEPS_PER_NODE,
    TOLERANCE,
    Search,
    gain_of,
    listed,
    new_stamp,
    push,
    random_below,
)


class Criteria(NamedTuple):
    """The cycle to look for."""

    start: int  # a state on it
    steps: int  # the work that the search may take
    depth_first: bool  # which finds long cycles, where breadth first finds short ones
    slack: float  # the most that any prefix of the cycle may lose
    least_gain: float
    flood_limit: int  # it may leave no subtour that a flood of this many nodes finds
    joins: bool  # it must touch the root's piece


def flip_cycle(search: Search, criteria: Criteria) -> bool:
    """Search for a cycle, flip the first that will do, and say whether one did.

    The search follows only paths whose running gain stays above `-slack`. This is the gain
    criterion of Lin and Kernighan: a cycle that gains has a start from which every prefix gains.
    A state is entered again if the new path reaches it with more gain.
    """
    stamp = new_stamp(search)
    stop = search.work[0] + criteria.steps
    search.state_at[0], search.gain_at[0] = criteria.start, 0.0
    search.waiting_steps[0], front, back, queued = 0, 0, 1, 1
    while front < back and search.work[0] < stop:
        if criteria.depth_first:
            back -= 1
            done = search.waiting_steps[back]
        else:
            done = search.waiting_steps[front]
            front += 1
        state = search.state_at[done]
        # A hub could add an arc to any node, so it is left only by removing one.
        removals = search.open_count[2 * state + 1]
        count = removals + (search.open_count[2 * state] if state >= HUBS else 0)
        search.work[0] += 1 + count
        turn = random_below(search, count) if count > 1 else 0
        for _ in range(count):
            turn = turn + 1 if turn + 1 < count else 0
            if turn < removals:
                move = listed(search, 2 * state + 1, turn)
            else:
                move = listed(search, 2 * state, turn - removals)
            target, gain = search.target[move], search.gain_at[done] + gain_of(search, move)
            if gain < -search.penalty and turn >= removals:
                gain += _refund(search, done, move >> 2)
            if target == criteria.start:
                if gain < criteria.least_gain:
                    continue
            elif gain < -criteria.slack or (
                search.seen[target] == stamp and gain <= search.gain[target]
            ):
                continue
            if search.arc_stamp[move >> 2] == stamp and _is_used_up(search, done, move):
                continue
            search.move_at[queued], search.parent_at[queued] = move, done
            if target == criteria.start:
                if _flip(search, queued, criteria):
                    return True
            elif queued < STEPS_PER_NODE * search.size:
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
        search.work[0] += 1
        step = search.parent_at[step]
    return False


def _refund(search: Search, step: int, arc: int) -> float:
    """Return the penalty that an arc is spared, if the step before made room in its rows."""
    refund, removed = 0.0, search.move_at[step] >> 2
    if step > 0 and search.move_at[step] & REMOVES:
        for one in range(search.first_term[arc], search.first_term[arc + 1]):
            for other in range(search.first_term[removed], search.first_term[removed + 1]):
                if search.row[one] == search.row[other]:
                    refund += 2 * search.penalty
    return refund


def _flip(search: Search, last: int, criteria: Criteria) -> bool:
    """Make the moves that lead to a step, and take them back if the outcome is not as wanted."""
    length, step, touches = 0, last, not criteria.joins
    while step > 0:
        search.cycle[length] = move = search.move_at[step]
        touches |= is_attached(search, search.target[move] >> 1)
        length, step = length + 1, search.parent_at[step]
    search.work[0] += length
    if not touches:
        return False

    before = search.value[0]
    for at in range(length):
        push(search, search.cycle[at])
    gains = search.value[0] - before >= criteria.least_gain - TOLERANCE
    if gains and is_connected(search, length, criteria.flood_limit):
        return True
    for at in range(length):
        push(search, search.cycle[at] ^ REMOVES)
    search.value[0] = before  # without the errors of rounding
    return False


def is_connected(search: Search, length: int, limit: int) -> bool:
    """Say whether the nodes of a cycle that has just been flipped are all in one piece.

    Floods spread from all of them at once and merge when they meet, so the work ends with the
    smallest piece, or when one flood is left. After `limit` more nodes the answer is yes.
    """
    queue, waiting, merged_into = search.queue, search.waiting, search.merged_into
    stamp, floods = new_stamp(search), 0
    for at in range(length):
        node = search.target[search.cycle[at]] >> 1
        if search.degree[node] > 0 and search.flooded[node] != stamp:
            search.flooded[node], search.flood[node] = stamp, floods
            queue[floods], merged_into[floods], waiting[floods] = node, floods, 1
            floods += 1

    done, queued = 0, floods
    while floods > 1 and done < limit + length:
        node = queue[done]
        done += 1
        flood = _find(merged_into, search.flood[node])
        for side in range(2):
            row = 4 * node + 2 * side + 1  # an arc with flow is one that can be removed
            search.work[0] += search.open_count[row]
            for at in range(search.open_count[row]):
                other = search.target[listed(search, row, at)] >> 1
                if search.flooded[other] != stamp:
                    search.flooded[other], search.flood[other] = stamp, flood
                    queue[queued] = other
                    queued += 1
                    waiting[flood] += 1
                    continue
                met = _find(merged_into, search.flood[other])
                if met != flood:
                    merged_into[met] = flood
                    waiting[flood] += waiting[met]
                    floods -= 1
        waiting[flood] -= 1
        if waiting[flood] == 0 and floods > 1:
            return False
    return True


def _find(merged_into: Ints, flood: int) -> int:
    root = flood
    while merged_into[root] != root:
        merged_into[root] = merged_into[merged_into[root]]
        root = merged_into[root]
    return root


def attach(search: Search) -> int:
    """Give the nodes of the root's piece a new stamp in `attached`, and return their number."""
    stamp, queue = new_stamp(search), search.queue
    queue[0], done, queued = search.root, 0, 1
    search.attached[queue[0]] = stamp
    while done < queued:
        node = queue[done]
        done += 1
        for side in range(2):
            row = 4 * node + 2 * side + 1
            search.work[0] += search.open_count[row]
            for at in range(search.open_count[row]):
                other = search.target[listed(search, row, at)] >> 1
                if search.attached[other] != stamp:
                    search.attached[other] = stamp
                    queue[queued] = other
                    queued += 1
    return queued


def is_attached(search: Search, node: int) -> bool:
    """Say whether a node was in the root's piece at the last `attach`."""
    attached: bool = search.attached[node] == search.attached[search.root]
    return attached


def drop_subtours(search: Search) -> None:
    """Remove all flow but the root's piece."""
    attached, at = attach(search), 0
    while search.visited_count[0] > attached:
        at = at if at < search.visited_count[0] else 0
        node = search.visited[at]
        if is_attached(search, node):
            at += 1
        else:
            row = 4 * node + 1 if search.open_count[4 * node + 1] else 4 * node + 3
            push(search, listed(search, row, 0))
