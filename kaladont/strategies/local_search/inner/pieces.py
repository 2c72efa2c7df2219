"""Whether a flow is in one piece, and the removal of the pieces that the root does not reach."""

from kaladont.strategies.local_search.inner import Numbers
from kaladont.strategies.local_search.inner.state import (
    ROOT,
    VISITED,
    WORK,
    Search,
    listed,
    new_stamp,
    push,
)


def is_whole(search: Search, length: int, limit: int) -> bool:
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
            search.counters[WORK] += search.open_count[row]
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


def _find(merged_into: Numbers, flood: int) -> int:
    root = flood
    while merged_into[root] != root:
        merged_into[root] = merged_into[merged_into[root]]
        root = merged_into[root]
    return root


def attach(search: Search) -> int:
    """Give the nodes of the root's piece a new stamp in `attached`, and return their number."""
    stamp, queue = new_stamp(search), search.queue
    queue[0], done, queued = search.counters[ROOT], 0, 1
    search.attached[queue[0]] = stamp
    while done < queued:
        node = queue[done]
        done += 1
        for side in range(2):
            row = 4 * node + 2 * side + 1
            search.counters[WORK] += search.open_count[row]
            for at in range(search.open_count[row]):
                other = search.target[listed(search, row, at)] >> 1
                if search.attached[other] != stamp:
                    search.attached[other] = stamp
                    queue[queued] = other
                    queued += 1
    return queued


def is_attached(search: Search, node: int) -> bool:
    """Say whether a node was in the root's piece at the last `attach`."""
    attached: bool = search.attached[node] == search.attached[search.counters[ROOT]]
    return attached


def drop_subtours(search: Search) -> None:
    """Remove all flow but the root's piece."""
    attached, at = attach(search), 0
    while search.counters[VISITED] > attached:
        at = at if at < search.counters[VISITED] else 0
        node = search.visited[at]
        if is_attached(search, node):
            at += 1
        else:
            row = 4 * node + 1 if search.open_count[4 * node + 1] else 4 * node + 3
            push(search, listed(search, row, 0))
