"""Spanning arborescences: one arc out of every node but the root, all leading to the root.

The arcs given must let every node that has one reach the root. An arc stands for `times` parallel
ones.
"""

import heapq
from bisect import bisect_right
from collections import defaultdict
from itertools import accumulate
from random import Random
from typing import NamedTuple

from flint import fmpq, fmpq_mat, fmpz

from kaladont.arrays import Ints
from kaladont.budget import Budget

_SPARSE = 64  # a node is eliminated by itself while that changes at most this many entries
# A dense determinant cannot be interrupted, so it is begun only if there is time at this pace.
_PACE = 3 * 10**10  # the fourth power of its nodes, in a second
_ALWAYS_DENSE, _MOST_DENSE = 100, 3000  # nodes: too few to matter, and too many for the memory


class Arcs(NamedTuple):
    tail: Ints
    head: Ints
    times: Ints


def count_arborescences(arcs: Arcs, root: int, budget: Budget) -> fmpz | None:
    """Return their number by the matrix-tree theorem, or None if the time does not allow it.

    The determinant is exact. Nodes with few neighbours are eliminated first, one by one.

    >>> import numpy as np
    >>> triangle = Arcs(np.array([0, 1, 1, 2, 2, 0]), np.array([1, 0, 2, 1, 0, 2]), np.ones(6, int))
    >>> count_arborescences(triangle, 0, Budget()), some_arborescences(triangle, 0)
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

    for tail, head, times in _rows(arcs):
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
    if size > _MOST_DENSE or (size > _ALWAYS_DENSE and not in_time):
        return None
    place = {node: at for at, node in enumerate(onward)}
    laplacian = fmpq_mat(size, size)
    for node, exits in onward.items():
        laplacian[place[node], place[node]] = sum(exits.values(), fmpq(0))
        for head in exits.keys() - {root}:
            laplacian[place[node], place[head]] = -exits[head]
    return (determinant * laplacian.det()).numer()


def some_arborescences(arcs: Arcs, root: int) -> fmpz:
    """Return a lower bound: the number in which each node leads to an earlier one in some order.

    The order takes next the node with the largest share of its arcs leading to those taken.
    """
    entries: dict[int, list[tuple[int, int]]] = defaultdict(list)
    degree: dict[int, int] = defaultdict(int)
    for tail, head, times in _rows(arcs):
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


def random_arborescence(arcs: Arcs, root: int, random: Random) -> dict[int, int]:
    """Return the arc out of each node in a uniformly random one, by Wilson's algorithm."""
    tails, heads, times = (column.tolist() for column in arcs)
    exits: dict[int, list[int]] = defaultdict(list)
    for arc, tail in enumerate(tails):
        exits[tail].append(arc)
    through = {node: list(accumulate(times[arc] for arc in own)) for node, own in exits.items()}

    last_exit, joined = {}, {root}
    for start in exits:
        node = start
        while node not in joined:  # a later exit overwrites an earlier one, which erases the loop
            at = bisect_right(through[node], random.randrange(through[node][-1]))
            last_exit[node] = exits[node][at]
            node = heads[last_exit[node]]
        node = start
        while node not in joined:
            joined.add(node)
            node = heads[last_exit[node]]
    return last_exit


def _rows(arcs: Arcs) -> list[tuple[int, int, int]]:
    return list(zip(*(column.tolist() for column in arcs), strict=True))
