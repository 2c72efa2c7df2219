"""What the graph's structure settles before any linear program.

`through` and `around` divide the problem into subproblems. And a trail enters each strong component
at most once, so whatever it can earn inside one may be paid on the arcs that enter it instead. Then
no cycle earns anything, and the bound is a longest path.
"""

from dataclasses import replace
from functools import partial
from typing import Literal, NamedTuple

import numpy as np

from kaladont.arrays import Ints, Mask, members, sum_by
from kaladont.flow.network import SINK, SOURCE, Network
from kaladont.flow.relaxation import Relaxation, heaviest_flow, in_time, potentials, relax
from kaladont.flow.subtours import Pieces
from kaladont.graph.reach import reachable, strong_components
from kaladont.strategies.exact.cuts import Borders, Cut, connectivity_cut, shares_from
from kaladont.strategies.exact.dual import Dual, unsplit
from kaladont.strategies.exact.incumbent import ExactIncumbent
from kaladont.strategies.exact.tree import Tree

_LARGE = 100  # arcs in a subtour that is worth two more flows
_DEPTH = 4  # of `around` steps within each other


class Division(NamedTuple):
    """A step of the proof that opens cases about a node."""

    kind: Literal["through", "around"]
    node: int


Plan = list[Division | Tree]  # in proof order: each division is followed by its cases


def first_cases(incumbent: ExactIncumbent) -> Plan:
    """Return the whole network as one case or, for a ring, two.

    A ring's mark is free to move, so a linear program would spread it thinly over all subtours.
    Fixing it at a hub ends that, and the rings that avoid a busy node seldom need a second look.
    """
    network = incumbent.network
    tail, head, lower, upper = network.tail, network.head, network.lower, network.upper
    marks = np.flatnonzero(network.is_mark & (head != SINK))
    if not len(marks):
        return [Tree(network, incumbent)]
    edges = np.where((tail == head) | network.is_mark, 0, upper)
    leaving, entering = sum_by(tail, edges, network.size), sum_by(head, edges, network.size)
    if network.undirected or network.simple:
        traffic = leaving + entering
    else:
        traffic = np.minimum(leaving, entering)
    traffic[tail[lower > 0]] = 2 * upper.sum()  # every ring comes to a required edge
    mark = marks[traffic[head[marks]].argmax()]

    hub, chosen = int(head[mark]), np.arange(len(tail)) == mark
    visits = replace(network, lower=lower + chosen, upper=np.where(network.is_mark, chosen, upper))
    avoids = network.without((tail == hub) | (head == hub))
    return [Division("through", hub), *(Tree(case, incumbent) for case in (visits, avoids) if case)]


def part_large_subtours(plan: Plan) -> Plan:
    """Divide each case whose flow has a large subtour, such as the words of another script.

    A chain either avoids the subtour's strong component, or keeps to what leads to it and from it.
    """
    for _ in range(_DEPTH):
        plan = [part for step in plan for part in _around(step)]
    return plan


def _around(tree: Division | Tree) -> Plan:
    if isinstance(tree, Division) or tree.flow is None or not tree.is_open:
        return [tree]
    if tree.overspends or tree.incumbent.budget.expired:
        return [tree]
    case = tree.subproblem
    pieces = Pieces(case, tree.flow)
    used = pieces.flow > 0
    sizes = np.bincount(pieces.label[case.tail[used]], minlength=case.size)
    sizes[SOURCE] = 0
    node = int(sizes.argmax())
    if sizes[node] < _LARGE:
        return [tree]

    onward, back = _reach(case, node, forward=True), _reach(case, node, forward=False)
    aside, inside = ~onward[case.tail] & ~back[case.head], onward & back
    if not aside[used].any():  # the same flow would come back
        return [tree]
    cases = case.without(aside), case.without(inside[case.tail] | inside[case.head])
    return [Division("around", node), *(Tree(part, tree.incumbent) for part in cases if part)]


def _reach(network: Network, node: int, *, forward: bool) -> Mask:
    """Mark the nodes that a node leads to, or that lead to it."""
    live = (network.upper > 0) & ~network.is_end
    tail, head = network.tail[live], network.head[live]
    if not forward:
        tail, head = head, tail
    return reachable(network.size, tail, head, [node])


def bound_by_components(tree: Tree) -> None:
    """Give a directed tree a cut for each strong component, and lower its root's bound by them."""
    case, network = tree.subproblem, tree.incumbent.network
    live = (case.upper > 0) & ~case.is_end
    component = strong_components(case.size, case.tail[live], case.head[live])
    paying = partial(_paid_on_entry, case, component, network.upper)
    if not (paid := in_time(paying, case, tree.incumbent.budget)):
        return
    share, (split, flow, potential) = paid
    if flow is None:
        return

    cuts = _component_cuts(network, component, share)
    dual = unsplit(split, 1, potential)
    multipliers = dict.fromkeys(range(len(tree.cuts), len(tree.cuts) + len(cuts)), 1)
    tree.cuts += cuts
    tree.first_cuts = _component_cuts(network, component, shares_from(share.astype(float)))
    tree.tighten(
        tree.root, Dual(1, dual.potential, {**dual.multipliers, **multipliers}), tree.limits
    )


def _paid_on_entry(case: Network, component: Ints, upper: Ints) -> tuple[Ints, Relaxation]:
    """Return the share of each arc's weight that is paid on entering, and the flow under that."""
    enters = component[case.tail] != component[case.head]
    inner = np.flatnonzero((case.upper > 0) & ~case.is_end & ~enters)
    share = np.zeros_like(case.weight)
    share[inner] = _prices_inside(case, component, inner).clip(0)
    earnings = sum_by(component[case.tail], share * upper, case.size)
    weight = case.weight - share + enters * earnings[component[case.head]]
    return share, relax(replace(case, weight=weight))


def _prices_inside(case: Network, component: Ints, inner: Ints) -> Ints:
    """Return the inner arcs' prices, when each component has a trail of its own with free ends."""
    nodes = np.unique(case.tail[inner]) if not case.ring else inner[:0]
    source = case.size + 2 * np.unique(component[nodes], return_inverse=True)[1]
    sink, ends = source + 1, (0, 2 * len(nodes))
    size = int(sink.max(initial=case.size)) + 1
    supply = np.zeros(size, dtype=np.int64)
    supply[source], supply[sink] = 1, -1
    nothing = np.zeros(len(inner) + 2 * len(nodes), dtype=np.int64)
    apart = Network(
        size,
        tail=np.concatenate([case.tail[inner], source, nodes]),
        head=np.concatenate([case.head[inner], nodes, sink]),
        weight=np.pad(case.weight[inner], ends),
        tag=nothing,
        lower=nothing,
        upper=np.pad(case.upper[inner], ends, constant_values=2),  # never full, so never priced
    )
    flow = heaviest_flow(apart, supply)
    assert flow is not None
    potential = potentials(apart, flow)
    return np.asarray(
        case.weight[inner] - potential[case.tail[inner]] + potential[case.head[inner]]
    )


def _component_cuts(network: Network, component: Ints, share: Ints) -> list[Cut]:
    borders, paid = Borders(network), np.flatnonzero(share)
    chosen = np.unique(component[network.tail[paid]])
    nodes, arcs = members(component, chosen), members(component[network.tail[paid]], chosen)
    return [
        connectivity_cut(network, inside, borders.of(inside), paid[places], share[paid[places]])
        for inside, places in zip(nodes, arcs, strict=True)
    ]
