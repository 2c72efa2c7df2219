"""What local search maximises: a network's weights on a common scale, and its limits as prices."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from kaladont.arrays import Floats, Ints, sum_by
from kaladont.flow.network import Network
from kaladont.graph.reach import weak_components


class Rank(NamedTuple):
    """What makes one flow without subtours better than another."""

    feasibility: int  # 0 for a chain, less 1 for each unit by which it breaks a limit
    value: int
    is_long: bool  # of chains that weigh nothing, one that takes an edge is better


class Landscape:
    """A network's open arcs by kind, and their weights in units of a typical one.

    Merged loops are not searched over: they are the `bonus` of a visit to their node. Nor are a
    ring's marks, since any that lies on the ring will do.
    """

    def __init__(self, network: Network) -> None:
        self.network, is_open = network, network.upper > 0
        is_merged = network.is_loop & (network.tag == 0) & (not network.simple)
        self.loops = np.flatnonzero(is_open & is_merged)
        self.arcs = np.flatnonzero(is_open & ~is_merged & ~network.is_mark)
        required = network.is_mark & (network.lower > 0)
        self.marks = np.flatnonzero(required if required.any() else network.is_mark & is_open)

        self.weight = network.weight / network.typical_weight
        self.penalty = float((self.weight * network.upper).sum()) + 1000  # outweighs any chain
        self.bonus = np.zeros(network.size)
        earned = self.weight + self.penalty * network.lower
        self.bonus[network.tail[self.loops]] = earned[self.loops]

    def completed(self, flow: Ints) -> Ints:
        """Return a flow with the merged loops on its way, and with its visits counted."""
        network, flow = self.network, flow.copy()
        taken = (flow > 0) & ~network.is_visit
        visited = np.zeros(network.size, dtype=bool)
        visited[network.tail[taken]] = visited[network.head[taken]] = True
        flow[self.loops] = visited[network.tail[self.loops]]
        return network.with_visits(flow)

    def rank(self, flow: Ints) -> Rank:
        network, groups = self.network, self.network.groups
        faults = (network.lower - flow).clip(0).sum() + (flow - network.upper).clip(0).sum()
        faults += 2 * (np.bincount(groups.row, flow[groups.arc]) - 1).clip(0).sum()
        # A split node's own arc is no edge, but no chain has two of those and no edge.
        inner = flow[~network.is_end & ~network.is_visit].sum()
        is_long = inner > (network.simple and not network.undirected)
        return Rank(-int(faults), int(network.weight @ flow), bool(is_long))

    @cached_property
    def tolls(self) -> Floats:
        """For each arc at an end of the chain, the number of nodes behind the same cut node.

        An end that wanders into such a pocket gains by it, and so is trapped there.
        """
        from kaladont.flow.cut_nodes import pockets

        network = self.network
        edges = (network.upper > 0) & ~network.is_end & (network.tail != network.head)
        toll = np.zeros(network.size)
        for pocket in pockets(network.size, network.tail[edges], network.head[edges]):
            if not toll[pocket.nodes[0]]:  # those inside another come later
                toll[pocket.nodes] = len(pocket.nodes)
        return np.where(network.is_end, toll[network.tail] + toll[network.head], 0)

    def ceiling(self) -> int:
        """Return a value that no chain exceeds: all that the best component has to offer."""
        network, size = self.network, self.network.size
        tail, head, upper = network.tail, network.head, network.upper
        inner = (upper > 0) & ~network.is_end
        label = weak_components(size, tail[inner], head[inner])
        offered = network.weight * upper
        total = sum_by(label[tail[inner]], offered[inner], size)
        if network.simple and network.undirected:  # a path has fewer edges than nodes
            is_edge = inner & ~network.is_visit
            edges = np.bincount(label, minlength=size) - (not network.ring)
            visits = sum_by(label[tail], offered * network.is_visit, size)
            total = np.minimum(total, edges * network.weight[is_edge].max(initial=0) + visits)
        return int(total.max()) + 2 * int(network.weight[network.is_end].max(initial=0))
