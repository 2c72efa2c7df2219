"""Chains to start from, found in linear time by a random depth-first search."""

import numpy as np

from kaladont.arrays import Ints, Mask, stable_order
from kaladont.flow.network import SINK, SOURCE, Network
from kaladont.strategies.local_search.inner.depth_first import NEW, NO_WAY, Tour, explore
from kaladont.strategies.local_search.landscape import Landscape
from kaladont.strategies.local_search.running import ENGINE

_GROUP_TRIES = 20  # choices of one arc from each group
_TIE_BREAK = 1e-4  # added to every weight, so that a chain takes an edge even if none weighs


def first_chain(
    landscape: Landscape, rng: np.random.Generator, barred: Mask | None = None
) -> Ints | None:
    """Return a path or a cycle that keeps the groups. It may lack required arcs.

    Without groups, None means that there is no chain, and on an acyclic network the path is the
    best there is. The search does not start at `barred` nodes.
    """
    network = landscape.network
    usable = (network.upper > 0) & ~network.is_mark
    usable[landscape.marks] = True
    skipped = (network.tail == SOURCE) & (barred is not None and barred[network.head])
    for tries_left in reversed(range(_GROUP_TRIES)):
        chain = _best_found(landscape, usable, skipped, rng)
        if chain is None or (network.group_uses(chain) <= 1).all():
            return chain
        chain = _best_found(landscape, usable & ~outranked(network, chain, rng), skipped, rng)
        if chain is not None and (any(landscape.rank(chain)[1:]) or not tries_left):
            return chain
    return None


def outranked(network: Network, flow: Ints, rng: np.random.Generator) -> Mask:
    """Mark all arcs of each group but one: a required one, or else by preference one with flow."""
    row, arc, _ = network.groups
    priority = rng.random(len(flow)) + 0.9 * (flow > 0) + 2 * (network.lower > 0)
    priority[network.upper == 0] = -1
    highest = np.zeros(int(row.max(initial=0)) + 1)
    np.maximum.at(highest, row, priority[arc])
    marked = np.zeros(len(flow), dtype=bool)
    marked[arc[priority[arc] < highest[row]]] = True
    return marked


def _best_found(
    landscape: Landscape, usable: Mask, skipped: Mask, rng: np.random.Generator
) -> Ints | None:
    network, size = landscape.network, landscape.network.size
    arc, origin, target = _steps(network, usable, skipped, rng)
    opening, closing = np.full((2, size), -1)
    opening[target[origin == SOURCE]] = arc[origin == SOURCE]
    closing[origin[target == SINK]] = arc[target == SINK]
    is_anchor = opening >= 0
    if not network.ring:
        is_anchor &= (closing >= 0) & (not network.simple)

    weight = landscape.weight + landscape.penalty * (network.lower > 0) + _TIE_BREAK
    once = np.concatenate([landscape.loops, np.flatnonzero(network.is_visit & network.simple)])
    bonus = np.bincount(network.tail[once], weight[once], minlength=size)
    weight[once] = 0
    first_step = np.append(0, np.bincount(origin, minlength=size).cumsum())
    tour = Tour(
        first_step=first_step,
        target=target,
        weight=weight[arc] + bonus[target],
        arc=arc,
        is_single=(network.upper[arc] == 1).astype(np.int64),
        is_anchor=is_anchor.astype(np.int64),
        next_step=first_step.copy(),
        depth=np.where(np.arange(size) == SOURCE, 0, NEW),
        parent=np.full(size, -1),
        entered_by=np.zeros(size, dtype=np.int64),
        earned=np.zeros(size),
        anchor=np.full(size, SOURCE),
        onward=np.where(np.arange(size) == SINK, 0, NO_WAY),
        onward_step=np.full(size, -1),
        closing=np.full(2, -1),
    )
    ENGINE.run(explore, tour, len(arc))

    found = []
    if tour.onward_step[SOURCE] >= 0:
        found.append(arc[_path(tour)])
    if (last := tour.closing[0]) >= 0:
        ends = opening[tour.anchor[last]], closing[tour.anchor[last]]
        found.append(np.append(arc[_cycle(tour)], ends[: 1 if network.ring else 2]))
    flows = [landscape.completed(np.bincount(arcs, minlength=len(weight))) for arcs in found]
    return max((f for f in flows if (f <= network.upper).all()), key=landscape.rank, default=None)


def _steps(
    network: Network, usable: Mask, skipped: Mask, rng: np.random.Generator
) -> tuple[Ints, Ints, Ints]:
    """Return the arc, the origin and the target of each way to cross an arc, by origin.

    Steps to nodes with few ways on tend to come first, as in Warnsdorff's rule.
    """
    tail, head = network.tail, network.head
    is_shut = np.zeros(network.size, dtype=bool)
    is_shut[tail[network.is_visit & ~usable]] = True
    usable = usable & ~network.is_visit & ~is_shut[tail] & ~is_shut[head]
    arc = np.flatnonzero(usable & ~skipped)
    origin, target = tail[arc], head[arc]
    if network.undirected:
        turns = ~network.is_end & (tail != head)
        if not network.supply[SINK]:  # both ends hang on SOURCE
            turns |= network.is_end
        turned = np.flatnonzero(usable & turns)
        arc, origin = np.append(arc, turned), np.append(origin, head[turned])
        target = np.append(target, np.where(tail[turned] == SOURCE, SINK, tail[turned]))
    degree = np.bincount(origin, minlength=network.size).clip(max=100)
    lateness = degree[target] * rng.integers(32) + rng.integers(16, size=len(arc))
    # A search that starts at the only end could find no way to it.
    is_last = np.zeros(network.size, dtype=bool)
    is_last[origin[target == SINK]] = True
    lateness += ((origin == SOURCE) & is_last[target]) << 12
    order = stable_order(origin << 13 | lateness)
    return arc[order], origin[order], target[order]


def _path(tour: Tour) -> list[int]:
    onward_step, target = memoryview(tour.onward_step), memoryview(tour.target)
    steps = [onward_step[SOURCE]]
    while (node := target[steps[-1]]) != SINK:
        steps.append(onward_step[node])
    return steps


def _cycle(tour: Tour) -> list[int]:
    entered_by, parent = memoryview(tour.entered_by), memoryview(tour.parent)
    node, step = tour.closing.tolist()
    steps, first = [step], int(tour.target[step])
    while node != first:
        steps.append(entered_by[node])
        node = parent[node]
    return steps
