"""The heaviest path and the heaviest cycle that one depth-first search reveals."""

from typing import NamedTuple

from kaladont.arrays import Floats, Ints
from kaladont.flow.network import SINK, SOURCE

NEW, _FINISHED = -1, -2  # in `depth`
NO_WAY = -1e300


class Traversal(NamedTuple):
    """The steps out of each node, in the order in which to try them, and what the search finds."""

    enough: float  # after so many steps, the search ends as soon as it has a chain
    first_step: Ints  # for each node, and one more
    target: Ints  # for each step
    weight: Floats
    arc: Ints
    is_single: Ints  # its arc can be taken only once
    is_anchor: Ints  # for each node: a cycle through it can be a chain

    next_step: Ints
    depth: Ints
    parent: Ints
    entered_by: Ints
    earned: Floats  # on the way from SOURCE
    anchor: Ints  # the last one on that way
    onward: Floats  # the weight of the best path to SINK
    onward_step: Ints
    closing: Ints  # the best cycle's last node, and the step that closes it


def explore(dfs: Traversal) -> None:
    """Search from SOURCE. Steps to finished nodes form no cycle, so their best path is exact."""
    node, best_cycle, steps, has_chain = SOURCE, NO_WAY, 0, False
    while node >= 0:
        step = dfs.next_step[node]
        if step == dfs.first_step[node + 1]:
            dfs.depth[node] = _FINISHED
            node = dfs.parent[node]
            continue
        target = dfs.target[step]
        if dfs.depth[target] == NEW:
            dfs.depth[target], dfs.parent[target] = dfs.depth[node] + 1, node
            dfs.entered_by[target] = step
            dfs.earned[target] = dfs.earned[node] + dfs.weight[step]
            dfs.anchor[target] = target if dfs.is_anchor[target] else dfs.anchor[node]
            node = target
            continue

        steps += 1
        has_chain = has_chain or best_cycle > NO_WAY or (target == SINK and dfs.depth[node] > 2)
        is_hurried = has_chain and steps > dfs.enough
        dfs.next_step[node] = dfs.first_step[node + 1] if is_hurried else step + 1
        if dfs.depth[target] == _FINISHED:
            if dfs.weight[step] + dfs.onward[target] > dfs.onward[node]:
                dfs.onward[node] = dfs.weight[step] + dfs.onward[target]
                dfs.onward_step[node] = step
        elif dfs.depth[dfs.anchor[node]] >= dfs.depth[target]:
            cycle = dfs.earned[node] - dfs.earned[target] + dfs.weight[step]
            is_retraced = dfs.is_single[step] and dfs.arc[step] == dfs.arc[dfs.entered_by[node]]
            if cycle > best_cycle and not is_retraced:
                best_cycle, dfs.closing[0], dfs.closing[1] = cycle, node, step
