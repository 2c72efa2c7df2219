"""Every question as one problem: the heaviest trail from a source to a sink.

docs/proof.md defines this network. `chains.py` builds it, and the checker builds it again.
"""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from kaladont.arrays import Floats, Ints, Mask, Terms, sum_by
from kaladont.graph.side import SideConstraints

SOURCE, SINK = 0, 1
FIRST_KEY = 2  # node k of the graph is node FIRST_KEY + k
VISITS = -1  # the tag of the arc that counts a node's visits, in an undirected network


@dataclass(frozen=True, eq=False)
class Network:
    """Arcs that a trail takes between `lower` and `upper` times, earning `weight` each time.

    A *flow* says how often each arc is taken. It is a chain if it keeps the limits, the `balance`,
    the `groups` and the `side` constraints, and all its arcs are joined to SOURCE. Pieces that are
    not are *subtours*.

    - All untagged loops at a node are one arc, taken at most once: a chain that visits the node
      may as well take them all. In a `simple` network they are ordinary arcs, or absent.
    - In a `ring`, a closed chain whose start is free to move, the edges balance by themselves. An
      arc out of SOURCE only *marks* a node on the chain, and no node has an arc to SINK.
    - If `undirected`, an arc may be walked either way. Each node has a loop tagged `VISITS`, which
      is no edge: it counts half the node's degree. If the question cannot tell the two ends
      apart, both hang on SOURCE, and SINK has no arcs.
    - A directed `simple` network needs no rule of its own: each node is split in two, with an arc
      of capacity 1 between.
    """

    size: int
    tail: Ints
    head: Ints
    weight: Ints
    tag: Ints  # 0, or as in `Graph`, or VISITS
    lower: Ints
    upper: Ints
    ring: bool = False
    undirected: bool = False
    simple: bool = False
    groups: Terms = field(default_factory=Terms.none)  # at most one arc of each row is taken
    side: SideConstraints = field(default_factory=SideConstraints)
    floor: int = 0  # the value of no chain, as in `Graph`

    @cached_property
    def is_visit(self) -> Mask:
        return np.equal(self.tag, VISITS)

    @cached_property
    def is_loop(self) -> Mask:
        """The arcs that stand for edges from a node to itself."""
        return np.equal(self.tail, self.head) & ~self.is_visit

    @cached_property
    def is_end(self) -> Mask:
        """The arcs that touch SOURCE or SINK."""
        return np.equal(self.tail, SOURCE) | np.equal(self.head, SINK)

    @cached_property
    def is_mark(self) -> Mask:
        """The arcs that mark where a ring starts. They leave no trace in that node's balance."""
        return np.equal(self.tail, SOURCE) & self.ring

    @cached_property
    def typical_weight(self) -> int:
        """The median size of the open arcs' weights that are not 0, or 1 if there are none."""
        sizes = np.sort(abs(self.weight[(self.upper > 0) & (self.weight != 0)]))
        return int(sizes[len(sizes) // 2]) if len(sizes) else 1

    @cached_property
    def balance_head(self) -> Ints:
        """The node in whose balance each arc counts as arriving."""
        return np.where(self.is_mark, SINK, self.head)

    @cached_property
    def supply(self) -> Ints:
        """What `balance` must add up to at each node."""
        supply = np.zeros(self.size, dtype=np.int64)
        if not self.undirected:
            supply[[SOURCE, SINK]] = 1, -1
        elif (self.balance_head == SINK).any():
            supply[[SOURCE, SINK]] = 1, 1
        else:
            supply[SOURCE] = 2
        return supply

    @cached_property
    def end_factors(self) -> tuple[Ints, Ints]:
        """How each arc counts in the balance of its tail, and in that of its `balance_head`.

        A directed balance is out-flow less in-flow. An undirected one is degree less twice the
        visits.
        """
        if self.undirected:
            factor = np.where(self.is_visit, -1, 1)
            return factor, factor
        return np.ones_like(self.tail), -np.ones_like(self.tail)

    def balance(self) -> Terms:
        """Return the balance equations, a row for each node. Terms in one place add up."""
        arcs = np.arange(len(self.tail))
        return Terms(
            np.concatenate([self.tail, self.balance_head]),
            np.concatenate([arcs, arcs]),
            np.concatenate(self.end_factors),
        )

    def admits(self, flow: Ints) -> bool:
        """Say whether a flow keeps every constraint but one: it may have subtours."""
        if (flow < self.lower).any() or (flow > self.upper).any():
            return False
        row, arc, factor = self.balance()
        balanced = (sum_by(row, factor * flow[arc], self.size) == self.supply).all()
        keeps_rows = (self.group_uses(flow) <= 1).all() and (self.side.slack(flow) >= 0).all()
        return bool(balanced and keeps_rows)

    def group_uses(self, flow: Ints | Floats) -> Floats:
        """Return how many arcs of each group a flow takes."""
        return np.bincount(self.groups.row, flow[self.groups.arc]).astype(float)

    def can_take_more(self, flow: Ints) -> Mask:
        """Mark the arcs that are below their upper limit, and in no group that is used up."""
        free = flow < self.upper
        free[self.groups.arc[self.group_uses(flow)[self.groups.row] >= 1]] = False
        return free

    def with_visits(self, flow: Ints) -> Ints:
        """Return a flow with its `VISITS` arcs worked out from the others."""
        if not self.undirected:
            return flow
        taken = np.where(self.is_visit, 0, flow)
        degree = sum_by(self.tail, taken, self.size) + sum_by(self.balance_head, taken, self.size)
        return np.where(self.is_visit, degree[self.tail] // 2, flow)

    def without(self, arcs: Mask) -> "Network | None":
        """Return the network with some arcs closed, or None if one of them is required."""
        if self.lower[arcs].any():
            return None
        return replace(self, upper=np.where(arcs, 0, self.upper))
