"""Case distinctions that flows settle better than a linear program would."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from kaladont.arrays import Mask, sum_by
from kaladont.flow.network import SINK, SOURCE, Network
from kaladont.flow.paths import FAR, Distances
from kaladont.strategies.exact.repair import Pieces
from kaladont.strategies.exact.tree import Best, Tree
from kaladont.strategies.interface import Budget

_LARGE = 100  # arcs in a stray that is worth two more flows
_DEPTH = 4


class Division(NamedTuple):
    """A step of the proof that opens cases about a node."""

    kind: str
    node: int


Plan = list[Division | Tree]  # in proof order: each division is followed by its cases


def first_cases(network: Network, best: Best, budget: Budget) -> Plan:
    """Return the whole network as one case or, for a ring, two.

    A ring's start is free to move, so a linear program would spread it thinly over all strays.
    Fixing it at a hub ends that, and the rings that avoid a busy key seldom need a second look.
    """
    tail, head, lower, upper = network.tail, network.head, network.lower, network.upper
    starts = np.flatnonzero((tail == SOURCE) & (head != SINK))
    if not network.ring or not len(starts):
        return [Tree(network, best, budget)]
    words = np.where(network.is_loop, 0, upper * np.sign(network.gain))
    traffic = np.minimum(sum_by(tail, words, network.size), sum_by(head, words, network.size))
    traffic[tail[lower > 0]] = upper.sum()  # every ring comes to a required word
    start = starts[traffic[head[starts]].argmax()]
    hub, chosen = int(head[start]), np.arange(len(tail)) == start
    visits = replace(network, lower=lower + chosen, upper=np.where(tail == SOURCE, chosen, upper))
    cases = [visits, *_without(network, (tail == hub) | (head == hub))]
    return [Division("through", hub), *(Tree(case, best, budget) for case in cases)]


def part_large_strays(plan: Plan, budget: Budget) -> Plan:
    """Divide each case whose flow has a large stray, such as the words of another script.

    A chain either avoids the stray's strong component, or keeps to what leads to it and from it.
    """
    for _ in range(_DEPTH):
        plan = [part for step in plan for part in _around(step, budget)]
    return plan


def _around(tree: Division | Tree, budget: Budget) -> Plan:
    if isinstance(tree, Division) or tree.root.bound <= tree.best.value or budget.expired:
        return [tree]
    network = tree.network
    tail, head, live = network.tail, network.head, network.upper > 0
    pieces = Pieces(network, tree.relaxation.flow[: len(tail)])
    used = pieces.flow > 0
    sizes = np.bincount(pieces.label[tail[used]], minlength=network.size)
    sizes[SOURCE] = 0
    if sizes[node := int(sizes.argmax())] < _LARGE:
        return [tree]

    free = np.zeros_like(tail[live])
    onward = Distances(network.size, tail[live], head[live], free).from_node(node) < FAR
    back = Distances(network.size, head[live], tail[live], free).from_node(node) < FAR
    aside, inside = ~onward[tail] & ~back[head], onward & back
    if not aside[used].any():  # the same flow would come back
        return [tree]
    cases = _without(network, aside) + _without(network, inside[tail] | inside[head])
    return [Division("around", node), *(Tree(case, tree.best, budget) for case in cases)]


def _without(network: Network, arcs: Mask) -> list[Network]:
    """Return the case that takes none of these arcs, or no case if one of them is required."""
    if network.lower[arcs].any():
        return []
    return [replace(network, upper=np.where(arcs, 0, network.upper))]
