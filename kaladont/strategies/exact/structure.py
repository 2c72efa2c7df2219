"""A bound from the order of the strong components, with no linear program.

A trail enters each strong component at most once. So whatever it can earn inside one may be paid
on the arcs that enter it instead, and then no cycle earns anything: what is left is a longest path.
"""

from dataclasses import replace

import numpy as np

from kaladont.arrays import Ints, members, sum_by
from kaladont.flow.network import Network
from kaladont.flow.relaxation import heaviest_flow, potentials, relax
from kaladont.graph.reach import strong_components
from kaladont.strategies.exact.cuts import Borders, Cut, connectivity_cut, shares_from
from kaladont.strategies.exact.dual import Dual, unsplit
from kaladont.strategies.exact.tree import Tree


def bound_by_components(tree: Tree) -> None:
    """Give a directed tree a cut for each strong component, and lower its root's bound by them."""
    case, whole = tree.case, tree.incumbent.whole
    live = (case.upper > 0) & ~case.is_end
    component = strong_components(case.size, case.tail[live], case.head[live])
    inner = np.flatnonzero(live & (component[case.tail] == component[case.head]))
    share = np.zeros_like(case.weight)
    share[inner] = _prices_inside(case, component, inner).clip(0)

    earnings = sum_by(component[case.tail], share * whole.upper, case.size)
    enters = component[case.tail] != component[case.head]
    weight = case.weight - share + enters * earnings[component[case.head]]
    split, flow, potential = relax(replace(case, weight=weight))
    if flow is None:
        return

    cuts = _component_cuts(whole, component, share)
    dual = unsplit(split, 1, potential)
    multipliers = dict.fromkeys(range(len(tree.cuts), len(tree.cuts) + len(cuts)), 1)
    tree.cuts += cuts
    tree.first_cuts = _component_cuts(whole, component, shares_from(share.astype(float)))
    tree.tighten(
        tree.root, Dual(1, dual.potential, {**dual.multipliers, **multipliers}), tree.limits
    )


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


def _component_cuts(whole: Network, component: Ints, share: Ints) -> list[Cut]:
    borders, paid = Borders(whole), np.flatnonzero(share)
    chosen = np.unique(component[whole.tail[paid]])
    nodes, arcs = members(component, chosen), members(component[whole.tail[paid]], chosen)
    return [
        connectivity_cut(whole, inside, borders.of(inside), paid[places], share[paid[places]])
        for inside, places in zip(nodes, arcs, strict=True)
    ]
