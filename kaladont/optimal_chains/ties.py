"""Other flows of the same value, each for the price of one min-cost flow."""

from collections.abc import Iterator
from dataclasses import replace
from random import Random

import numpy as np

from kaladont.arrays import Ints
from kaladont.budget import Budget
from kaladont.flow.network import SINK, SOURCE, Network
from kaladont.flow.relaxation import heaviest_flow
from kaladont.graph.reach import weak_components
from kaladont.optimal_chains.flows import Flows
from kaladont.optimal_chains.narrowing import Narrowed, narrow

_COSTS = 1000  # random costs lie within this of 0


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
    if (lower > upper).any():
        return None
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
