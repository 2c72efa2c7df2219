"""The relaxation of a directed network that keeps only limits and balance: one min-cost flow."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple, TypeVar

import numpy as np

from kaladont.arrays import Ints, Mask, sum_by
from kaladont.budget import Budget
from kaladont.flow.min_cost import min_cost_flow, residual_distances
from kaladont.flow.network import SINK, SOURCE, Network
from kaladont.flow.paths import FAR, Distances

T = TypeVar("T")

LARGE_FLOW = 500_000  # arcs; for fewer, starting a process can take longer than the flow


class Split(NamedTuple):
    """A network in which each node's merged loops are earned only on a visit.

    Such a node keeps its number as an *entry*, and its arcs leave from a new *exit*. Two arcs lead
    from the one to the other: the loop arc, which can be taken once, and a free arc. Arcs keep
    their numbers, and the free arcs come after them, in the order of the loops.
    """

    network: Network
    exit_of: Ints  # for each node of the unsplit network


class Relaxation(NamedTuple):
    """The heaviest flow on a split network, and potentials that prove it so.

    With the price of an arc defined as `weight - potential[tail] + potential[head]`, arcs of
    positive price are at their upper limit and arcs of negative price at their lower. If there is
    no flow at all, the same sums with all weights taken as 0 come to a negative total.
    """

    split: Split
    flow: Ints | None
    potential: Ints


def merged_loops(network: Network) -> Mask:
    return network.is_loop & np.equal(network.tag, 0)


def split_loops(network: Network) -> Split:
    """Split each node that has merged loops. A ring's marks become plain arcs to the sink."""
    loops = merged_loops(network)
    looped = network.tail[loops]
    exit_of = np.arange(network.size)
    exit_of[looped] = network.size + np.arange(len(looped))
    tail, head = network.tail, network.balance_head
    free = (0, len(looped))
    split = replace(
        network,
        size=network.size + len(looped),
        tail=np.concatenate([np.where(loops, tail, exit_of[tail]), looped]),
        head=np.concatenate([np.where(network.is_loop, exit_of[head], head), exit_of[looped]]),
        weight=np.pad(network.weight, free),
        tag=np.pad(network.tag, free),
        lower=np.pad(network.lower, free),
        upper=np.pad(network.upper, free, constant_values=network.upper.sum() + 1),
        ring=False,
    )
    return Split(split, exit_of)


def heaviest_flow(network: Network, supply: Ints | None = None) -> Ints | None:
    """Return the heaviest flow within the limits, for the network's own supplies or others."""
    tail, head, lower, size = network.tail, network.balance_head, network.lower, network.size
    supply = network.supply if supply is None else supply
    supply = supply + sum_by(head, lower, size) - sum_by(tail, lower, size)
    flow = min_cost_flow(tail, head, network.upper - lower, -network.weight, supply)
    return None if flow is None else flow + lower


def residual_paths(network: Network, flow: Ints, *, reverse: bool = False) -> Distances:
    """Return the least loss of weight at which a heaviest flow can send one more unit."""
    tail, head, lower = network.tail, network.balance_head, network.lower
    if reverse:
        tail, head = head, tail
    capacity = network.upper - lower
    return residual_distances(network.size, tail, head, capacity, -network.weight, flow - lower)


def relax(network: Network) -> Relaxation:
    """Return the heaviest unit flow from source to sink: a trail, and perhaps subtours.

    >>> from kaladont import build_graph, load_words
    >>> from kaladont.flow.chains import ChainNetwork
    >>> network = ChainNetwork(build_graph(load_words(["kava", "lomi", "milo"]))).network
    >>> int(network.weight @ relax(network).flow)  # no chain has all three
    3
    """
    split = split_loops(network)
    flow = heaviest_flow(split.network)
    if flow is None:
        return Relaxation(split, None, _shortfall_potentials(split.network))
    return Relaxation(split, flow, potentials(split.network, flow))


def in_time(find: Callable[[], T], network: Network, budget: Budget) -> T | None:
    """Return what a picklable call finds on a network, or give up on a large one with the budget.

    OR-Tools cannot be interrupted, so a flow that may take seconds is found in another process.
    """
    if len(network.tail) < LARGE_FLOW:
        return find()
    from kaladont.processes import call_in_child  # psutil is slow to import

    found = call_in_child(find, budget)
    return find() if found is None and not budget.expired else found


def potentials(network: Network, flow: Ints) -> Ints:
    """Return potentials that prove a flow the heaviest, as `Relaxation` describes."""
    distances = residual_paths(network, flow)
    # Starting from one node keeps the wave narrow; the nodes that it misses may start anywhere.
    potential = distances.from_node(SINK)
    return distances.relax(np.where(potential == FAR, 0, potential))


class Limits(NamedTuple):
    """How often each arc must and may be taken."""

    lower: Ints
    upper: Ints


def fixed_by_prices(limits: Limits, price: Ints, slack: int) -> Limits:
    """Reduced-cost fixing: return the limits of the flows that lose at most `slack` of a bound.

    Each unit by which an arc leaves its better limit loses its price. A negative slack crosses the
    limits of every arc that has a price.

    >>> limits = Limits(np.array([0, 0]), np.array([5, 5]))
    >>> [side.tolist() for side in fixed_by_prices(limits, np.array([2, -3]), slack=4)]
    [[3, 0], [5, 1]]
    """
    lower, upper = limits
    leeway = np.clip(slack // np.maximum(abs(price), 1), -1, upper).astype(np.int64)
    return Limits(
        np.where(price > 0, np.maximum(lower, upper - leeway), lower),
        np.where(price < 0, np.minimum(upper, lower + leeway), upper),
    )


def _shortfall_potentials(network: Network) -> Ints:
    """Let flow bypass the network by way of the source, at a cost of 1 where all else is free.

    The cheapest such flow costs something, and its potentials show that.
    """
    nodes = np.arange(SINK, network.size)
    sources, added = np.full_like(nodes, SOURCE), (0, 2 * len(nodes))
    bypassed = Network(
        network.size,
        np.concatenate([network.tail, nodes, sources]),
        np.concatenate([network.head, sources, nodes]),
        np.pad(np.zeros_like(network.weight), added, constant_values=-1),
        np.pad(network.tag, added),
        np.pad(network.lower, added),
        np.pad(network.upper, added, constant_values=network.lower.sum() + 2),
    )
    flow = heaviest_flow(bypassed)
    assert flow is not None
    return potentials(bypassed, flow)
