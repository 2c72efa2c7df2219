"""What local search maximises, and how it compares and combines chains."""

from typing import NamedTuple

import numpy as np

from kaladont.arrays import Ints, Terms, sum_by
from kaladont.flow.network import SOURCE, Network
from kaladont.graph.reach import weak_components
from kaladont.graph.side import SideConstraints

_MOST_PARTS = 12  # tried one by one, if they cannot be taken all at once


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
        self.penalty = float(abs(self.weight) @ network.upper) + 1000  # outweighs any chain
        self.bonus = np.zeros(network.size)
        earned = self.weight + self.penalty * network.lower
        self.bonus[network.tail[self.loops]] = earned[self.loops]

        # A group is a side constraint whose limit is 1. A row's excess counts in its mean amounts.
        side, groups = network.side, network.groups
        terms = Terms(*map(np.append, side.amounts, groups._replace(row=groups.row + len(side))))
        most = np.append(side.most, np.ones(groups.row.max(initial=-1) + 1, dtype=np.int64))
        self.rows = SideConstraints(terms, most)
        sizes = np.bincount(terms.row, minlength=len(most)).clip(min=1)
        self.row_unit = (sum_by(terms.row, abs(terms.factor), len(most)) // sizes).clip(min=1)

    def completed(self, flow: Ints) -> Ints:
        """Return a flow with the merged loops on its way, and with its visits counted."""
        network, flow = self.network, flow.copy()
        taken = (flow > 0) & ~network.is_visit
        visited = np.zeros(network.size, dtype=bool)
        visited[network.tail[taken]] = visited[network.head[taken]] = True
        flow[self.loops] = visited[network.tail[self.loops]]
        return network.with_visits(flow)

    def rank(self, flow: Ints) -> Rank:
        network = self.network
        faults = (network.lower - flow).clip(0).sum() + (flow - network.upper).clip(0).sum()
        faults -= 2 * (self.rows.slack(flow).clip(max=0) // self.row_unit).sum()
        # A split node's own arc is no edge, but no chain has two of those and no edge.
        inner = flow[~network.is_end & ~network.is_visit].sum()
        is_long = inner > (network.simple and not network.undirected)
        return Rank(-int(faults), int(network.weight @ flow), bool(is_long))

    def ceiling(self) -> int:
        """Return a value that no chain exceeds: all that the best component has to offer."""
        network, size = self.network, self.network.size
        tail, head, upper = network.tail, network.head, network.upper
        inner = (upper > 0) & ~network.is_end
        label = weak_components(size, tail[inner], head[inner])
        offered = network.weight.clip(min=0) * upper
        total = sum_by(label[tail[inner]], offered[inner], size)
        if network.simple and network.undirected:  # a path has fewer edges than nodes
            is_edge = inner & ~network.is_visit
            edges = np.bincount(label, minlength=size) - (not network.ring)
            visits = sum_by(label[tail], offered * network.is_visit, size)
            total = np.minimum(total, edges * network.weight[is_edge].max(initial=0) + visits)
        return int(total.max()) + 2 * int(network.weight[network.is_end].max(initial=0))

    def crossover(self, chain: Ints, other: Ints) -> Ints:
        """Return a chain with the heavier parts of another, as far as they fit.

        This is the partition crossover of Whitley, Hains and Howe. The arcs on which the two differ
        fall into balanced components, so a gain in one survives a loss in another.
        """
        network = self.network
        differ = np.flatnonzero((chain != other) & ~network.is_mark)
        tail, change = network.tail[differ], (other - chain)[differ]
        part = weak_components(network.size, tail, network.head[differ])[tail]
        gain = sum_by(part, network.weight[differ] * change, network.size)
        better = np.flatnonzero(gain > 0)
        better = better[np.argsort(-gain[better], kind="stable")]
        choices = [better, *better[:_MOST_PARTS, None]] if len(better) > 1 else better[:, None]
        for parts in choices:
            mixed, taken = chain.copy(), differ[np.isin(part, parts, kind="table")]
            mixed[taken] = other[taken]
            if is_connected(network, mixed) and network.admits(mixed):
                chain = mixed
                if len(parts) == len(better):
                    break
        return chain


def is_connected(network: Network, flow: Ints) -> bool:
    """Say whether a flow has no subtours."""
    tail, head = network.tail[flow > 0], network.head[flow > 0]
    return bool((weak_components(network.size, tail, head)[tail] == SOURCE).all())
