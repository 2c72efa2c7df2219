"""A chain to start from in a directed network: its heaviest flow, with the subtours spliced in."""

import itertools
import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from kaladont.arrays import Ints, Mask
from kaladont.budget import Budget
from kaladont.flow.network import Network
from kaladont.flow.relaxation import heaviest_flow, split_loops
from kaladont.flow.splicing import splice_subtours
from kaladont.strategies.local_search.first_chains import outranked

# A flow cannot be interrupted. It takes about this many seconds for each arc and root of a node.
_SECONDS = 4e-8
_MOST_SECONDS = 4
_DENSE = 4  # edges for each node
_SPARSE_SPLICES = 2
_GROUP_ROUNDS = 8  # flows that close the surplus arcs of overfull groups, before one closes all


class FlowStart(NamedTuple):
    chain: Ints | None  # it may lack required arcs
    bound: int


def flow_start(network: Network, budget: Budget, rng: np.random.Generator) -> FlowStart | None:
    """Return a chain and a bound, or None if there is no flow or it would take too long."""
    seconds = _SECONDS * np.count_nonzero(network.upper) * math.sqrt(network.size)
    if network.undirected or seconds > min(_MOST_SECONDS, 0.5 + budget.remaining / 4):
        return None
    if (flow := _heaviest(network)) is None:
        return None
    bound, narrowed = int(network.weight @ flow), network
    for rounds_left in range(_GROUP_ROUNDS, -1, -1):
        if (network.group_uses(flow) <= 1).all():
            break
        closed = outranked(narrowed, flow, rng)
        if rounds_left and not budget.expired:
            closed &= (flow > 0) & _in_overfull_group(network, flow)
        narrowed = replace(narrowed, upper=np.where(closed, 0, narrowed.upper))
        if network.lower[closed].any() or (flow := _heaviest(narrowed)) is None:
            return FlowStart(None, bound)

    # In a sparse network each splice searches far, and annealing does more in the time.
    is_sparse = network.upper[~network.is_end].sum() < _DENSE * network.size
    splices = itertools.count(1)
    chain = splice_subtours(
        network,
        flow,
        stop=lambda: budget.expired or (is_sparse and next(splices) >= _SPARSE_SPLICES),
    )
    return FlowStart(chain, bound)


def _heaviest(network: Network) -> Ints | None:
    flow = heaviest_flow(_with_gates(split_loops(network).network))
    return None if flow is None else flow[: len(network.tail)]


def _with_gates(network: Network) -> Network:
    """Let the arcs of one group that leave one node do so through a new arc of capacity 1.

    That is all there is to a group such as the forms of a lemma, which share their prefix.
    """
    arcs, first = np.unique(network.groups.arc, return_index=True)  # each arc has one gate at most
    codes = network.groups.row[first] * network.size + network.tail[arcs]
    codes, gate = np.unique(codes, return_inverse=True)
    tail, added = network.tail.copy(), (0, len(codes))
    tail[arcs] = network.size + gate
    return replace(
        network,
        size=network.size + len(codes),
        tail=np.append(tail, codes % network.size),
        head=np.append(network.head, network.size + np.arange(len(codes))),
        weight=np.pad(network.weight, added),
        tag=np.pad(network.tag, added),
        lower=np.pad(network.lower, added),
        upper=np.pad(network.upper, added, constant_values=1),
    )


def _in_overfull_group(network: Network, flow: Ints) -> Mask:
    marked = np.zeros(len(flow), dtype=bool)
    marked[network.groups.arc[network.group_uses(flow)[network.groups.row] > 1]] = True
    return marked
