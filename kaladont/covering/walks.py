"""From how often each edge is taken to the order of the steps, and the check of that order."""

from typing import NamedTuple

import numpy as np

from kaladont.arrays import Ints, sum_by
from kaladont.covering.network import Network
from kaladont.graph.edges import Steps
from kaladont.proof.checker import Rejected


class Walk(NamedTuple):
    """Steps along edges, in parts. Between two parts lies a jump: a reset, or a new chain."""

    steps: Steps
    part: Ints  # of each step, from 0
    jumps: int

    @property
    def parts(self) -> int:
        return int(self.part[-1]) + 1


NO_WALK = Walk(Steps(np.arange(0), np.zeros(0, dtype=bool)), np.arange(0), 0)


def as_walk(network: Network, trail: Ints, start: int, edges: int) -> Walk:
    """Follow a trail of arcs, of which the first so many are `edges` and the others are jumps."""
    tail, head = network.tail, network.head
    # Exclusive or with both ends of an edge takes either end to the other.
    turned = start ^ np.bitwise_xor.accumulate((tail ^ head)[trail]) != head[trail]
    is_step = trail < edges
    part = np.unique(np.cumsum(~is_step)[is_step], return_inverse=True)[1]
    return Walk(Steps(trail[is_step], turned[is_step]), part, int((~is_step).sum()))


def fewest_chains(network: Network) -> tuple[Walk, int]:
    """Split the needed arcs into the fewest trails, and return the least number there can be.

    Where more arcs leave a node than enter it, so many trails must begin; in an undirected network
    a trail must end at each odd node. And every component takes one trail at least. Joining those
    nodes to one new node balances the network, and its Euler circuit falls into that many trails.
    """
    size, needed = network.size, network.needed
    surplus, component = network.surplus(needed), network.pieces(needed)
    ends = sum_by(component, abs(surplus), size)
    is_first = component == np.arange(size)
    least = int(np.maximum(ends[is_first] // 2, 1).sum())

    is_ring = is_first & (ends == 0)
    joined = network.with_arcs(size, np.arange(size), 0).with_arcs(np.arange(size), size, 0)
    times = np.concatenate([needed, surplus.clip(0) + is_ring, (-surplus).clip(0) + is_ring])
    return as_walk(joined, joined.trail(times, size), size, len(needed))._replace(jumps=0), least


def check_route(network: Network, walk: Walk, *, may_reset: bool) -> None:
    """Raise `Rejected` unless a walk is a route. The network holds the edges, and no resets."""
    leaves, arrives = _check_steps(network, walk)
    if (np.bincount(walk.steps.edge, minlength=len(network.needed)) < network.needed).any():
        raise Rejected("the route leaves out an edge")
    start = leaves[0] if network.start is None else network.start
    first_steps = np.flatnonzero(np.diff(walk.part, prepend=-1))
    if (leaves[first_steps] != start).any():
        raise Rejected("the route does not begin at the start")
    if network.end not in (None, start, arrives[-1]):
        raise Rejected("the route does not finish at the end")
    resets = len(first_steps) - 1 + int(network.end not in (None, arrives[-1]))
    if walk.jumps < resets or (walk.jumps and not may_reset):
        raise Rejected("the route jumps to the start without a reset")


def check_chains(network: Network, walk: Walk) -> None:
    """Raise `Rejected` unless the parts of a walk are chains that take each edge exactly once."""
    _check_steps(network, walk)
    if (np.bincount(walk.steps.edge, minlength=len(network.needed)) != network.needed).any():
        raise Rejected("the chains leave out or repeat an edge")


def _check_steps(network: Network, walk: Walk) -> tuple[Ints, Ints]:
    edge, turned = walk.steps
    if (turned & ~network.two_way[edge]).any():
        raise Rejected("a step goes against its edge")
    leaves = np.where(turned, network.head[edge], network.tail[edge])
    arrives = np.where(turned, network.tail[edge], network.head[edge])
    if ((arrives[:-1] != leaves[1:]) & (walk.part[:-1] == walk.part[1:])).any():
        raise Rejected("a step does not begin where the one before ends")
    return leaves, arrives
