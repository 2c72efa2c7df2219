"""Limits on each arc that hold in every chain of a given value: reduced-cost fixing, and more."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from kaladont.arrays import Ints, Mask, distinct
from kaladont.flow.network import SOURCE, Network
from kaladont.flow.relaxation import Limits, Relaxation, fixed_by_prices, relax, split_loops
from kaladont.graph.reach import strong_components, weak_components
from kaladont.optimal_chains.flows import Flows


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
    joined = _without_islands(flows, network)
    while joined is not None:
        relaxation = relax(_split(joined))
        if relaxation.flow is None:
            return None
        gap = int(relaxation.split.network.weight @ relaxation.flow) - flows.value
        if gap < 0:
            return None
        split = _fixed_off_cycles(_fixed_by_reduced_costs(relaxation, gap), relaxation.flow)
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


def _fixed_by_reduced_costs(relaxation: Relaxation, gap: int) -> Network:
    network, potential = relaxation.split.network, relaxation.potential
    price = network.weight - potential[network.tail] + potential[network.head]
    lower, upper = fixed_by_prices(Limits(network.lower, network.upper), price, gap)
    return replace(network, lower=lower, upper=upper)


def _fixed_off_cycles(network: Network, flow: Ints) -> Network:
    """Two flows differ by cycles of the residual graph, so an arc on none cannot change."""
    tail, head, size = network.tail, network.head, network.size
    more, less = flow < network.upper, flow > network.lower
    strong = strong_components(
        size, np.append(tail[more], head[less]), np.append(head[more], tail[less])
    )
    free = (more | less) & (strong[tail] == strong[head])
    if _is_forest(size, tail[free], head[free]):  # its only cycles go along an arc and back
        free[:] = False
    return replace(
        network,
        lower=np.where(free, network.lower, flow),
        upper=np.where(free, network.upper, flow),
    )


def _is_forest(size: int, tail: Ints, head: Ints) -> bool:
    return len(tail) < size and len(tail) == size - len(distinct(weak_components(size, tail, head)))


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
