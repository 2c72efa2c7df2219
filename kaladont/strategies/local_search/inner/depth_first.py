"""The heaviest path and the heaviest cycle that one depth-first search reveals."""

from typing import NamedTuple

from kaladont.flow.network import SOURCE
from kaladont.strategies.local_search.inner import Numbers, Reals

NEW, _FINISHED = -1, -2  # in `depth`
NO_WAY = -1e300


class Tour(NamedTuple):
    """The steps out of each node, in the order in which to try them, and what the search finds."""

    first_step: Numbers  # for each node, and one more
    target: Numbers  # for each step
    weight: Reals
    arc: Numbers
    is_single: Numbers  # its arc can be taken only once
    is_anchor: Numbers  # for each node: a cycle through it can be a chain

    next_step: Numbers
    depth: Numbers
    parent: Numbers
    entered_by: Numbers
    earned: Reals  # on the way from SOURCE
    anchor: Numbers  # the last one on that way
    onward: Reals  # the weight of the best path to SINK
    onward_step: Numbers
    closing: Numbers  # the best cycle's last node, and the step that closes it


def explore(tour: Tour) -> None:
    """Search from SOURCE. Steps to finished nodes form no cycle, so their best path is exact."""
    node, best_cycle = SOURCE, NO_WAY
    while node >= 0:
        step = tour.next_step[node]
        if step == tour.first_step[node + 1]:
            tour.depth[node] = _FINISHED
            node = tour.parent[node]
            continue
        target = tour.target[step]
        if tour.depth[target] == NEW:
            tour.depth[target], tour.parent[target] = tour.depth[node] + 1, node
            tour.entered_by[target] = step
            tour.earned[target] = tour.earned[node] + tour.weight[step]
            tour.anchor[target] = target if tour.is_anchor[target] else tour.anchor[node]
            node = target
            continue

        tour.next_step[node] += 1
        if tour.depth[target] == _FINISHED:
            if tour.weight[step] + tour.onward[target] > tour.onward[node]:
                tour.onward[node] = tour.weight[step] + tour.onward[target]
                tour.onward_step[node] = step
        elif tour.depth[tour.anchor[node]] >= tour.depth[target]:
            cycle = tour.earned[node] - tour.earned[target] + tour.weight[step]
            is_retraced = tour.is_single[step] and tour.arc[step] == tour.arc[tour.entered_by[node]]
            if cycle > best_cycle and not is_retraced:
                best_cycle, tour.closing[0], tour.closing[1] = cycle, node, step
