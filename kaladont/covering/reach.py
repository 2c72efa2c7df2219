"""Which of the needed arcs one route can take, and through which components it must pass."""

from graphlib import TopologicalSorter
from typing import NamedTuple

import numpy as np

from kaladont.arrays import Ints, Mask, sum_by
from kaladont.covering.network import Network
from kaladont.graph.reach import weak_components


class Reach(NamedTuple):
    """The part of a network in which one route takes the most needed arcs."""

    nodes: Mask
    usable: Mask  # the arcs of that part; a route exists for any choice of them
    bridges: Ints  # those between two strong components, which such a route takes once
    stranded: Ints  # how often each arc is needed and cannot be taken


def reach(network: Network) -> Reach:
    """Find the best strong component, or for an open route the best path of them.

    A route never returns to a strong component that it has left. So a closed one stays in one, and
    an open one follows a path in the acyclic graph of components.

    >>> tail, head, ones = np.array([0, 1, 1]), np.array([1, 0, 2]), np.ones(3, dtype=int)
    >>> reach(Network(3, tail, head, ones, ones)).stranded.tolist()
    [0, 0, 1]
    >>> reach(Network(3, tail, head, ones, ones, closed=False)).bridges.tolist()
    [2]
    """
    component = _components(network)
    leaves, enters = component[network.tail], component[network.head]
    inside = leaves == enters
    holds = sum_by(leaves[inside], network.needed[inside], network.size)
    home = None if network.start is None else int(component[network.start])
    bridges: list[int] = []
    if network.closed or inside.all():
        visited = [int(holds.argmax()) if home is None else home]
    else:
        visited, bridges = _best_path(network, leaves, enters, holds.tolist(), home)
    nodes = np.isin(component, visited)
    usable = inside & nodes[network.tail]
    stranded = np.where(usable, 0, network.needed)
    usable[bridges] = True
    stranded[bridges] = (stranded[bridges] - 1).clip(0)
    return Reach(nodes, usable, np.array(bridges, dtype=np.int64), stranded)


def _components(network: Network) -> Ints:
    if network.undirected:
        return weak_components(network.size, network.tail, network.head)
    from kaladont.graph.reach import strong_components

    return strong_components(network.size, network.tail, network.head)


def _best_path(
    network: Network, leaves: Ints, enters: Ints, holds: list[int], home: int | None
) -> tuple[list[int], list[int]]:
    """Return the components and the arcs of the path that takes the most needed arcs."""
    before = leaves.tolist()
    into: dict[int, list[int]] = {int(part): [] for part in np.union1d(leaves, enters)}
    for arc in np.flatnonzero(leaves != enters).tolist():
        into[int(enters[arc])].append(arc)
    order = TopologicalSorter({part: [before[a] for a in arcs] for part, arcs in into.items()})

    # A path's score is the needed arcs that it takes, and then the least cost of its bridges.
    score: dict[int, tuple[int, int]] = {}
    last_arc: dict[int, int] = {}
    for part in order.static_order():
        if home in (None, part):
            score[part] = holds[part], 0
        for arc in into[part]:
            if before[arc] in score:
                taken, saving = score[before[arc]]
                taken += holds[part] + int(network.needed[arc] > 0)
                offer = taken, saving - int(network.cost[arc])
                if part not in score or offer > score[part]:
                    score[part], last_arc[part] = offer, arc
    parts, arcs = [max(score, key=score.__getitem__)], []
    while parts[-1] in last_arc:
        arcs.append(last_arc[parts[-1]])
        parts.append(before[arcs[-1]])
    return parts, arcs
