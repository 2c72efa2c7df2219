"""All Euler trails of a connected multigraph: counted, listed and drawn at random.

A trail is a sequence of arcs, so the parallel copies that an arc stands for are not told apart.
"""

from collections import defaultdict
from collections.abc import Iterator
from random import Random

import numpy as np
from flint import fmpz

from kaladont.arrays import Ints, sum_by
from kaladont.graph.euler import euler_trail
from kaladont.optimal_chains.arborescences import Arcs, random_arborescence
from kaladont.optimal_chains.big_numbers import factorial, product


def count_trails(arcs: Arcs, end: int, arborescences: fmpz) -> fmpz:
    """Return the number of trails by the BEST theorem, given that of the arborescences to `end`.

    The last exits from the nodes form such an arborescence, and all others come in any order.

    >>> eight = Arcs(np.array([0, 1, 0, 2]), np.array([1, 0, 2, 0]), np.array([2, 2, 1, 1]))
    >>> count_trails(eight, 0, arborescences=fmpz(2))
    3
    """
    if not len(arcs.tail):
        return fmpz(1)
    degree = sum_by(arcs.tail, arcs.times, 1 + max(end, int(arcs.tail.max())))
    degree[end] += 1
    return arborescences * _factorials(degree[degree > 0] - 1) // _factorials(arcs.times)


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
    """Return a trail drawn uniformly from all, by way of the BEST theorem."""
    last_exit = random_arborescence(arcs, end, random)
    times = arcs.times.copy()
    times[list(last_exit.values())] -= 1
    steps = np.repeat(np.arange(len(times)), times).tolist()
    random.shuffle(steps)
    tails, heads = arcs.tail.tolist(), arcs.head.tolist()
    exits: dict[int, list[int]] = defaultdict(list)
    for arc in (*last_exit.values(), *steps):
        exits[tails[arc]].append(arc)

    trail, node = [], start
    while exits[node]:
        trail.append(exits[node].pop())
        node = heads[trail[-1]]
    return np.array(trail, dtype=np.int64)


def _departures(arcs: Arcs, trail: Ints, shared: int) -> Iterator[tuple[Ints, int]]:
    """Yield a trail for each way to leave this one after `shared` steps, and its new `shared`."""
    left = np.zeros_like(arcs.times)
    later_exits: dict[int, set[int]] = defaultdict(set)
    for step in reversed(range(shared, len(trail))):
        taken = int(trail[step])
        left[taken] += 1
        exits = later_exits[int(arcs.tail[taken])]
        exits.add(taken)
        for arc in sorted(exits - {taken}):
            left[arc] -= 1
            rest = euler_trail(arcs.tail, arcs.head, left, int(arcs.head[arc]))
            left[arc] += 1
            if step + 1 + len(rest) == len(trail):
                yield np.concatenate([trail[:step], [arc], rest]), step + 1


def _factorials(numbers: Ints) -> fmpz:
    times = np.bincount(numbers)
    return product([factorial(n) ** int(times[n]) for n in np.flatnonzero(times).tolist()])
