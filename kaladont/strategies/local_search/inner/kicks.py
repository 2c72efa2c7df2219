"""The large step of local search: send the chain another way, whatever that loses at first."""

from kaladont.strategies.local_search.inner.cycles import drop_subtours
from kaladont.strategies.local_search.inner.state import (
    FROM_HEAD,
    HUBS,
    Search,
    gain_of,
    listed,
    new_stamp,
    push,
    random_below,
    random_exponential,
)

_REPAIR_GAIN = 3  # the mean of what a repair is expected to add to a detour, as a multiple of it


def kick(search: Search, start: int, steps: int) -> int:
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
