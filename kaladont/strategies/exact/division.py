"""Case distinctions that are settled before any branching: `through` and `around`."""

from dataclasses import replace
from typing import Literal, NamedTuple

import numpy as np

from kaladont.arrays import Mask, sum_by
from kaladont.budget import Budget
from kaladont.flow.network import SINK, SOURCE, Network
from kaladont.flow.paths import FAR, Distances
from kaladont.flow.subtours import Pieces
from kaladont.strategies.exact.incumbent import Incumbent
from kaladont.strategies.exact.tree import Tree

_LARGE = 100  # arcs in a subtour that is worth two more flows
_DEPTH = 4  # of `around` steps within each other


class Division(NamedTuple):
    """A step of the proof that opens cases about a node."""

    kind: Literal["through", "around"]
    node: int


Plan = list[Division | Tree]  # in proof order: each division is followed by its cases


def first_cases(network: Network, incumbent: Incumbent) -> Plan:
    """Return the whole network as one case or, for a ring, two.

    A ring's mark is free to move, so a linear program would spread it thinly over all subtours.
    Fixing it at a hub ends that, and the rings that avoid a busy node seldom need a second look.
    """
    tail, head, lower, upper = network.tail, network.head, network.lower, network.upper
    marks = np.flatnonzero(network.is_mark & (head != SINK))
    if not len(marks):
        return [Tree(network, incumbent)]
    edges = np.where((tail == head) | network.is_mark, 0, upper)
    leaving, entering = sum_by(tail, edges, network.size), sum_by(head, edges, network.size)
    if network.undirected or network.simple:
        traffic = leaving + entering
    else:
        traffic = np.minimum(leaving, entering)
    traffic[tail[lower > 0]] = 2 * upper.sum()  # every ring comes to a required edge
    mark = marks[traffic[head[marks]].argmax()]

    hub, chosen = int(head[mark]), np.arange(len(tail)) == mark
    visits = replace(network, lower=lower + chosen, upper=np.where(network.is_mark, chosen, upper))
    avoids = network.without((tail == hub) | (head == hub))
    return [Division("through", hub), *(Tree(case, incumbent) for case in (visits, avoids) if case)]


def part_large_subtours(plan: Plan, budget: Budget) -> Plan:
    """Divide each case whose flow has a large subtour, such as the words of another script.

    A chain either avoids the subtour's strong component, or keeps to what leads to it and from it.
    """
    for _ in range(_DEPTH):
        plan = [part for step in plan for part in _around(step, budget)]
    return plan


def _around(tree: Division | Tree, budget: Budget) -> Plan:
    if isinstance(tree, Division) or tree.flow is None or not tree.is_open or budget.expired:
        return [tree]
    case = tree.case
    pieces = Pieces(case, tree.flow)
    used = pieces.flow > 0
    sizes = np.bincount(pieces.label[case.tail[used]], minlength=case.size)
    sizes[SOURCE] = 0
    node = int(sizes.argmax())
    if sizes[node] < _LARGE:
        return [tree]

    onward, back = _reach(case, node, forward=True), _reach(case, node, forward=False)
    aside, inside = ~onward[case.tail] & ~back[case.head], onward & back
    if not aside[used].any():  # the same flow would come back
        return [tree]
    cases = case.without(aside), case.without(inside[case.tail] | inside[case.head])
    return [Division("around", node), *(Tree(part, tree.incumbent) for part in cases if part)]


def _reach(network: Network, node: int, *, forward: bool) -> Mask:
    """Mark the nodes that a node leads to, or that lead to it."""
    live = (network.upper > 0) & ~network.is_end
    tail, head = network.tail[live], network.head[live]
    if not forward:
        tail, head = head, tail
    return Distances(network.size, tail, head, np.zeros_like(tail)).from_node(node) < FAR
