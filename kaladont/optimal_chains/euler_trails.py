"""All Euler trails of a connected multigraph: counted, listed and drawn at random.

An arc stands for `times` parallel ones, which a trail does not tell apart. By the BEST theorem a
trail is a *spanning arborescence*, of the last exit from each node but the root at which it ends,
and any order of the other exits.
"""

import heapq
from collections import defaultdict
from collections.abc import Iterator
from random import Random
from typing import NamedTuple

import numpy as np
from flint import fmpq, fmpq_mat, fmpz

from kaladont.arrays import Ints, sum_by
from kaladont.budget import Budget
from kaladont.graph.euler import euler_trail
from kaladont.optimal_chains.selections import factorial, product

_SPARSE = 64  # a node is eliminated by itself while that changes at most this many entries
# A dense determinant cannot be interrupted, so it is begun only if there is time at this pace.
_PACE = 3 * 10**10  # the fourth power of its nodes, in a second
_ALWAYS_DENSE = 100  # nodes: too few for the time to matter
MAX_DENSE = 3000  # nodes: more would not fit in memory


class Arcs(NamedTuple):
    tail: Ints
    head: Ints
    times: Ints

    def rows(self) -> Iterator[tuple[int, int, int]]:
        return zip(self.tail.tolist(), self.head.tolist(), self.times.tolist(), strict=True)


def count_trails(arcs: Arcs, end: int, budget: Budget) -> tuple[fmpz, bool]:
    """Return the number of trails to `end`, or else a lower bound, and whether it is the number.

    >>> eight = Arcs(np.array([0, 1, 0, 2]), np.array([1, 0, 2, 0]), np.array([2, 2, 1, 1]))
    >>> count_trails(eight, 0, Budget())
    (3, True)
    """
    counted = count_arborescences(arcs, end, budget)
    trees = arborescences_lower_bound(arcs, end) if counted is None else counted
    degree = sum_by(arcs.tail, arcs.times, 1 + arcs.tail.max(initial=end))
    degree[end] += 1
    orders = _factorials(degree[degree > 0] - 1)
    return trees * orders // _factorials(arcs.times), counted is not None


def all_trails(arcs: Arcs, start: int) -> Iterator[Ints]:
    """Yield each trail from `start` once.

    Each trail leads on to those that first differ from it at one step, the last steps first.

    >>> eight = Arcs(np.array([0, 1, 0, 2]), np.array([1, 0, 2, 0]), np.array([2, 2, 1, 1]))
    >>> [trail.tolist() for trail in all_trails(eight, 0)]
    [[0, 1, 0, 1, 2, 3], [0, 1, 2, 3, 0, 1], [2, 3, 0, 1, 0, 1]]
    """
    first = euler_trail(*arcs, start)
    yield first
    stack = [_departures(arcs, first, 0)]
    while stack:
        if found := next(stack[-1], None):
            trail, shared = found
            yield trail
            stack.append(_departures(arcs, trail, shared))
        else:
            stack.pop()


def random_trail(arcs: Arcs, start: int, end: int, random: Random) -> Ints:
    """Return a trail drawn uniformly from all. Wilson's algorithm draws its arborescence."""
    tails, heads = arcs.tail.tolist(), arcs.head.tolist()
    exits: dict[int, list[int]] = defaultdict(list)
    for arc in np.repeat(np.arange(len(tails)), arcs.times).tolist():
        exits[tails[arc]].append(arc)
    random.shuffle(exits[end])

    last_exit, joined = {}, {end}
    for origin in exits:
        node = origin
        while node not in joined:  # a later exit overwrites an earlier one, which erases the loop
            last_exit[node] = random.choice(exits[node])
            node = heads[last_exit[node]]
        node = origin
        while node not in joined:
            joined.add(node)
            exits[node].remove(last_exit[node])
            random.shuffle(exits[node])
            exits[node].insert(0, last_exit[node])
            node = heads[last_exit[node]]

    trail, node = [], start
    while exits[node]:
        trail.append(exits[node].pop())
        node = heads[trail[-1]]
    return np.array(trail, dtype=np.int64)


def _departures(arcs: Arcs, trail: Ints, shared: int) -> Iterator[tuple[Ints, int]]:
    """Yield a trail for each way to leave this one after `shared` steps, and its new `shared`."""
    left, tails = np.zeros_like(arcs.times), arcs.tail[trail]
    last_visit = np.zeros(1 + max(arcs.tail.max(initial=0), arcs.head.max(initial=0)), dtype=int)
    np.maximum.at(last_visit, arcs.head[trail], 1 + np.arange(len(trail)))
    later_exits: dict[int, set[int]] = defaultdict(set)
    for step in reversed(range(shared, len(trail))):
        taken = int(trail[step])
        left[taken] += 1
        exits = later_exits[int(arcs.tail[taken])]
        exits.add(taken)
        for arc in sorted(exits - {taken}):
            # Only a node's last exit can strand arcs: those before it, if no later step meets them.
            last = last_visit[tails[step]]
            if (
                last == len(trail)
                or arc != trail[last]
                or last_visit[tails[step:last]].max() > last
            ):
                left[arc] -= 1
                rest = euler_trail(arcs.tail, arcs.head, left, int(arcs.head[arc]))
                left[arc] += 1
                yield np.concatenate([trail[:step], [arc], rest]), step + 1


def _factorials(numbers: Ints) -> fmpz:
    times = np.bincount(numbers)
    return product([factorial(n) ** int(times[n]) for n in np.flatnonzero(times).tolist()])


def count_arborescences(arcs: Arcs, root: int, budget: Budget) -> fmpz | None:
    """Count the arborescences by the matrix-tree theorem; None if the time does not allow it.

    The determinant is exact. Nodes with few neighbours are eliminated first, one by one.

    >>> triangle = Arcs(np.array([0, 1, 1, 2, 2, 0]), np.array([1, 0, 2, 1, 0, 2]), np.ones(6, int))
    >>> count_arborescences(triangle, 0, Budget()), arborescences_lower_bound(triangle, 0)
    (3, 2)
    """
    onward: dict[int, dict[int, fmpq]] = defaultdict(dict)
    before: dict[int, set[int]] = defaultdict(set)

    def add(tail: int, head: int, times: fmpq) -> None:
        if tail != head:
            onward[tail][head] = onward[tail].get(head, 0) + times
            before[head].add(tail)

    def fill(node: int) -> int:
        return (len(before[node]) - 1) * (len(onward[node]) - 1)

    for tail, head, times in arcs.rows():
        if tail != root:
            add(tail, head, fmpq(times))

    determinant = fmpq(1)
    waiting = sorted((fill(node), node) for node in list(onward))
    while waiting and waiting[0][0] <= _SPARSE:
        noted, node = heapq.heappop(waiting)
        if node not in onward or noted != fill(node):
            continue
        exits, entries = onward.pop(node), before.pop(node)
        degree = sum(exits.values(), fmpq(0))
        determinant *= degree
        for head in exits:
            before[head].remove(node)
        for tail in entries:
            share = onward[tail].pop(node) / degree
            for head, through in exits.items():
                add(tail, head, share * through)
        for neighbour in (entries | exits.keys()) - {root}:
            heapq.heappush(waiting, (fill(neighbour), neighbour))

    size = len(onward)
    in_time = size**4 <= _PACE * budget.remaining
    if size > MAX_DENSE or (size > _ALWAYS_DENSE and not in_time):
        return None
    place = {node: at for at, node in enumerate(onward)}
    laplacian = fmpq_mat(size, size)
    for node, exits in onward.items():
        laplacian[place[node], place[node]] = sum(exits.values(), fmpq(0))
        for head in exits.keys() - {root}:
            laplacian[place[node], place[head]] = -exits[head]
    return (determinant * laplacian.det()).numer()


def arborescences_lower_bound(arcs: Arcs, root: int) -> fmpz:
    """Return a lower bound: the arborescences in which each node leads to an earlier one.

    The order takes next the node with the largest share of its arcs leading to those taken.
    """
    entries: dict[int, list[tuple[int, int]]] = defaultdict(list)
    degree: dict[int, int] = defaultdict(int)
    for tail, head, times in arcs.rows():
        entries[head].append((tail, times))
        degree[tail] += times
    choices: dict[int, int] = defaultdict(int, {root: 1})
    taken, waiting, number = set(), [(0.0, root)], fmpz(1)
    while waiting:
        node = heapq.heappop(waiting)[1]
        if node not in taken:
            taken.add(node)
            number *= choices[node]
            for tail, times in entries[node]:
                choices[tail] += times
                heapq.heappush(waiting, (-choices[tail] / degree[tail], tail))
    return number
