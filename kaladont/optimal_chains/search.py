"""Listing the optimal flows, by splitting the limits of one arc at a time."""

from collections.abc import Iterator
from dataclasses import replace
from random import Random
from typing import NamedTuple

import numpy as np

from kaladont.arrays import Ints, Mask
from kaladont.flow.subtours import Pieces
from kaladont.optimal_chains.flows import Flows
from kaladont.optimal_chains.narrowing import Narrowed, narrow


class Step(NamedTuple):
    """One node of the search: the flow that it found, if any, and a guess at the share done."""

    flow: Ints | None
    progress: float


def search(flows: Flows, root: Narrowed | None) -> Iterator[Step]:
    """Yield each optimal flow once: the stationary ones, then those within some limits.

    The search is depth first, and takes the two halves of a split in random order. Each half is
    given half of its parent's share of the work, which makes Knuth's estimate of the tree's size.
    """
    for flow in flows.stationary():
        yield Step(flow, 1.0)  # these need no search, so nothing speaks against going on
    waiting, done, random = [(root, 1.0)] if root else [], 0.0, Random(0)
    while waiting:
        node, share = waiting.pop()
        free = flows.is_inner & (node.network.lower < node.network.upper)
        halves = _halves(flows, node, free, random) if free.any() else []
        waiting += [(half, share / len(halves)) for half in halves]
        yield Step(None if free.any() else flows.completed(node.flow), done + share)
        if not halves:
            done += share


def _halves(flows: Flows, node: Narrowed, free: Mask, random: Random) -> list[Narrowed]:
    network = node.network
    arc, most = _split(node, free, random)
    lower, upper = network.lower.copy(), network.upper.copy()
    lower[arc], upper[arc] = most + 1, most
    halves = [narrow(flows, replace(network, lower=lower))]
    halves.append(narrow(flows, replace(network, upper=upper)))
    random.shuffle(halves)
    return [half for half in halves if half]


def _split(node: Narrowed, free: Mask, random: Random) -> tuple[int, int]:
    """Return an arc, and the most times that the lower half takes it. Subtours go first."""
    network, flow = node.network, node.flow
    pieces = Pieces(network, flow)
    for subtour in pieces.subtours()[:1]:
        tail_in, head_in = (pieces.label[end] == subtour for end in (network.tail, network.head))
        for arcs in (tail_in & (flow > 0), tail_in != head_in):
            if len(choices := np.flatnonzero(arcs & free & (network.lower == 0))):
                return int(choices[0]), 0

    # An arc between its limits may be fixed although it looks free; one at a limit seldom is.
    at_limit = free & ((flow == network.lower) | (flow == network.upper))
    choices = np.flatnonzero(at_limit if at_limit.any() else free)
    arc = int(choices[random.randrange(len(choices))])
    return arc, int(min(flow[arc], network.upper[arc] - 1))
