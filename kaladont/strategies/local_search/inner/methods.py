"""Annealing, iterated local search and the joining of subtours, each for an amount of work.

All three rest on one move: find an alternating cycle, flip it, and see that the chain stays
connected.
"""

from typing import NamedTuple

from kaladont.arrays import Ints
from kaladont.flow.network import SOURCE
from kaladont.strategies.local_search.inner.state import (
    BEST,
    FROM_HEAD,
    HUBS,
    REMOVES,
    STEPS_PER_NODE,
    TOLERANCE,
    UNDO,
    Search,
    gain_of,
    listed,
    new_stamp,
    push,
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
_REPAIR_GAIN = 3  # the mean of what a repair is expected to add to a detour, as a multiple of it
_REPAIR_WORK = 40  # for each move of a kick's detour
_MOST_REPAIR_WORK = 200_000
_REPAIR_TEMPERATURE = 0.2


class Task(NamedTuple):
    """What to do next."""

    method: int
    stop: int = 0  # the `work` at which to stop
    temperature: float = 0.0  # for JOIN, the most that a join may lose
    steps: int = 0  # for JOIN, the work of each try


class Criteria(NamedTuple):
    """The cycle to look for."""

    start: int  # a state on it
    steps: int  # the work that the search may take
    depth_first: bool  # which finds long cycles, where breadth first finds short ones
    slack: float  # the most that any prefix of the cycle may lose
    least_gain: float
    flood_limit: int  # it may leave no subtour that a flood of this many nodes finds
    joins: bool  # it must touch the root's piece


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
    length = _kick(search, start, _random_steps(search))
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


def _kick(search: Search, start: int, steps: int) -> int:
    """Replace a stretch of the chain, or its end, by a detour. Return the detour's length, or 0.

    What hung on the old stretch is dropped. The detour is still bare, where the stretch had been
    filled with cycles, so its weight is counted at a random multiple.
    """
    stamp = _find_ways_back(search, start, 2 * steps)
    move = _find_detour(search, start, steps, stamp, 1 + _REPAIR_GAIN * random_exponential(search))
    if move < 0:
        return 0
    end, length = search.target[move], 0
    while move >= 0:
        push(search, move)
        move = search.way_in[search.target[move ^ FROM_HEAD] ^ 1]
        length += 1
    while end != start:
        push(search, search.way_back[end])
        end = search.target[search.way_back[end]]
    drop_subtours(search)
    return length


def _find_ways_back(search: Search, start: int, states: int) -> int:
    """Stamp the nearest states from which removals alone lead to `start`, and return the stamp."""
    stamp, queue = new_stamp(search), search.state_at
    search.seen_back[start], search.loss[start] = stamp, 0.0
    queue[0], done, queued = start, 0, 1
    while done < queued and done < states:
        state = queue[done]
        done += 1
        row = 2 * (state ^ 1) + 1
        search.work[0] += search.open_count[row]
        for at in range(search.open_count[row]):
            mirrored = listed(search, row, at)
            arc, origin = mirrored >> 2, search.target[mirrored] ^ 1
            if search.seen_back[origin] != stamp and search.arc_stamp[arc] != stamp:
                search.seen_back[origin] = search.arc_stamp[arc] = stamp
                search.way_back[origin] = mirrored ^ FROM_HEAD
                search.loss[origin] = search.loss[state] + search.weight[arc]
                queue[queued] = origin
                queued += 1
    return stamp


def _find_detour(search: Search, start: int, steps: int, back_stamp: int, multiple: float) -> int:
    """Wander depth first by additions. Return the last move of the best way to a stamped state."""
    stamp, stop = new_stamp(search), search.work[0] + steps
    best_score, best_move, depth = -1e300, -1, 0
    search.seen[start], search.gain[start], search.way_in[start] = stamp, 0.0, -1
    search.state_at[0] = start
    while depth >= 0 and search.work[0] < stop:
        state, onward = search.state_at[depth], -1
        count = search.open_count[2 * state] if state >= HUBS else 0
        search.work[0] += 1 + count // 2
        offset = random_below(search, count)
        for turn in range(count):
            move = listed(search, 2 * state, (turn + offset) % count)
            target, gain = search.target[move], gain_of(search, move)
            if search.arc_stamp[move >> 2] == stamp or gain < 0:
                continue
            gain += search.gain[state]
            if search.seen_back[target] == back_stamp:
                score = multiple * gain - search.loss[target]
                if score > best_score:
                    best_score, best_move = score, move
            if search.seen[target] != stamp:
                onward, search.gain[target] = move, gain
        if onward < 0:
            depth -= 1
            continue
        target = search.target[onward]
        search.seen[target] = search.arc_stamp[onward >> 2] = stamp
        depth += 1
        search.way_in[target], search.state_at[depth] = onward, target
    return best_move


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
