"""Limits on a network's arcs that leave only its best flows.

`narrow` loses no chain of a given value, so its limits are proofs. The limits around a known flow
lose some, but within them each further *tie* costs only one min-cost flow.
"""

from collections.abc import Iterator
from dataclasses import replace
from random import Random
from typing import NamedTuple

import numpy as np

from kaladont.arrays import Ints, Mask, distinct
from kaladont.budget import Budget
from kaladont.flow.network import SINK, SOURCE, Network
from kaladont.flow.relaxation import (
    Limits,
    fixed_by_prices,
    heaviest_flow,
    relax,
    split_loops,
)
from kaladont.graph.reach import strong_components, weak_components
from kaladont.optimal_chains.flows import Flows

_COSTS = 1000  # random costs lie within this of 0


class Narrowed(NamedTuple):
    """A network with tighter limits, and a heaviest flow in it, which may have subtours.

    `gap` is that flow's weight less the value. If it is 0, every flow in `split`, the network as
    the relaxation sees it, has exactly the value.
    """

    network: Network
    flow: Ints
    gap: int
    split: Network


def narrow(flows: Flows, network: Network) -> Narrowed | None:
    """Tighten a network's limits, or return None if it plainly has no chain of the value.

    No chain is lost that has an inner arc and weighs `flows.value` or more.
    """
    arcs = len(network.tail)
    joined = _without_islands(flows, network) if (network.lower <= network.upper).all() else None
    while joined is not None:
        relaxation = relax(_split(joined))
        if relaxation.flow is None:
            return None
        gap = int(relaxation.split.network.weight @ relaxation.flow) - flows.value
        if gap < 0:
            return None
        split = _fixed(relaxation.split.network, relaxation.flow, relaxation.potential, gap)
        flow = relaxation.flow[:arcs]
        joined = _without_islands(
            flows, replace(network, lower=split.lower[:arcs], upper=split.upper[:arcs])
        )
        if joined is not None and (flow <= joined.upper).all():
            upper = np.append(joined.upper, split.upper[arcs:])
            return Narrowed(joined, flow, gap, replace(split, upper=upper))
    return None


def _split(network: Network) -> Network:
    """Split the nodes with merged loops, and let a loop that is in a group count as a visit.

    A closed chain may be such a loop and the merged ones, with no other arc to earn them.
    """
    split = split_loops(network).network
    grouped = np.flatnonzero(network.is_loop & (network.tag > 0))
    head = split.head.copy()
    head[grouped] = network.head[grouped]
    return replace(split, head=head)


def _fixed(network: Network, flow: Ints, potential: Ints, gap: int) -> Network:
    """Return the limits of the flows that weigh at most `gap` less than a heaviest one."""
    tail, head, size = network.tail, network.head, network.size
    price = network.weight - potential[tail] + potential[head]
    lower, upper = fixed_by_prices(Limits(network.lower, network.upper), price, gap)

    # Two flows differ by cycles of the residual graph, so an arc on none cannot change.
    more, less = flow < upper, flow > lower
    strong = strong_components(
        size, np.append(tail[more], head[less]), np.append(head[more], tail[less])
    )
    free = (more | less) & (strong[tail] == strong[head])
    if free.sum() == size - len(distinct(weak_components(size, tail[free], head[free]))):
        free[:] = False  # in a forest, the only cycles go along an arc and back
    return replace(network, lower=np.where(free, lower, flow), upper=np.where(free, upper, flow))


def _without_islands(flows: Flows, network: Network) -> Network | None:
    """Close the arcs that open inner arcs do not join to those that must be taken.

    A node whose merged loops are closed is closed too, since a visit would take them.
    """
    shut = np.zeros(network.size, dtype=bool)
    shut[network.tail[flows.is_merged & (network.upper == 0)]] = True
    closed = shut[network.tail] | shut[network.head]
    inner = flows.is_inner & (network.upper > 0) & ~closed
    if not inner.any():
        return None
    piece = weak_components(network.size, network.tail[inner], network.head[inner])
    piece = piece[np.where(network.tail == SOURCE, network.head, network.tail)]
    required = piece[network.lower > 0]
    apart: Mask = piece != required[0] if len(required) else ~np.isin(piece, piece[inner])
    return network.without(apart | closed) if inner[~apart].any() else None


def ties_around(
    flows: Flows, narrowed: Narrowed | None, known: Ints, budget: Budget
) -> Narrowed | None:
    """Return limits within which every flow ties with a known one, if some can be found.

    Where subtours lift the flow bound above the value, they are closed, or tied to the known flow,
    until the two meet. That loses chains, so these limits prove nothing.
    """
    while narrowed and narrowed.gap:
        held = without_subtours(narrowed.network, narrowed.flow, known)
        if held is None or budget.expired:
            return None
        narrowed = narrow(flows, held)
    return narrowed


def connected_ties(flows: Flows, ties: Narrowed, known: Ints) -> Narrowed | None:
    """Return limits within which every flow is a tie and a chain, unless there are groups.

    They hold enough of the known flow's arcs to join its nodes, and close all other nodes.
    """
    network = ties.network
    tail, head, used = network.tail, network.head, flows.is_inner & (known > 0)
    if not (used & (tail != head)).any() or len(network.groups.arc):
        return None
    held = used & ((network.lower > 0) | (known > 1))  # to hold these costs little freedom
    while True:
        piece = weak_components(network.size, tail[held], head[held])
        joins = np.flatnonzero(used & (piece[tail] != piece[head]))
        if not len(joins):
            break
        held[joins[np.unique(piece[head[joins]], return_index=True)[1]]] = True

    visited = np.zeros(network.size, dtype=bool)
    visited[[SOURCE, SINK]] = visited[tail[used]] = visited[head[used]] = True
    lower = np.maximum(network.lower, held | (flows.is_merged & visited[tail]))
    upper = np.where(visited[tail] & visited[head], network.upper, 0)
    return narrow(flows, replace(network, lower=lower, upper=upper))


def best_tie(flows: Flows, ties: Narrowed, known: Ints, secondary_weight: Ints) -> Ints | None:
    """Return a tie that is a chain and does well by a secondary weight for each arc."""
    arcs, split = len(secondary_weight), ties.split
    split = replace(split, weight=np.pad(secondary_weight, (0, len(split.tail) - arcs)))
    network: Network | None = ties.network
    while network is not None:
        lower = np.append(network.lower, split.lower[arcs:])
        upper = np.append(network.upper, split.upper[arcs:])
        flow = heaviest_flow(replace(split, lower=lower, upper=upper))
        if flow is None:
            return None
        if (found := flows.completed(flow[:arcs])) is not None:
            return found
        network = without_subtours(network, flow[:arcs], known)
    return None


def random_ties(flows: Flows, known: Ints, random: Random) -> Iterator[Ints]:
    """Yield optimal flows without end, each the best for random costs, or else the known one."""
    ties = ties_around(flows, narrow(flows, flows.network), known, Budget())
    generator = np.random.RandomState(random.getrandbits(32))  # its stream never changes
    while True:
        secondary_weight = generator.randint(-_COSTS, _COSTS + 1, len(known), dtype=np.int64)
        tie = None if ties is None else best_tie(flows, ties, known, secondary_weight)
        yield known if tie is None else tie


def without_subtours(network: Network, flow: Ints, known: Ints) -> Network | None:
    """Return limits that the known flow keeps and another's subtours break, if there are any.

    A subtour away from the known chain loses an arc. One that the chain visits keeps an arc by
    which the chain enters it. A group that is taken twice is left to the known chain.
    """
    tail, head = network.tail, network.head
    used = flow > 0
    piece = weak_components(network.size, tail[used], head[used])
    is_subtour = np.zeros(network.size, dtype=bool)
    is_subtour[piece[tail[used]]] = True
    is_subtour[SOURCE] = False

    entries = np.flatnonzero((known > 0) & (piece[tail] != piece[head]) & is_subtour[piece[head]])
    entered, one_each = np.unique(piece[head[entries]], return_index=True)
    lower = network.lower.copy()
    lower[entries[one_each]] = 1
    is_subtour[entered] = False
    closed = used & is_subtour[piece[tail]]
    closed[network.groups.arc[network.group_uses(flow)[network.groups.row] > 1]] = True
    upper = np.where(closed & (known == 0), 0, network.upper)
    if ((lower <= flow) & (flow <= upper)).all() or (lower > upper).any():
        return None
    return replace(network, lower=lower, upper=upper)
