"""Which of the needed arcs one route can take; and if not all, why, and which option would help."""

from dataclasses import replace
from graphlib import TopologicalSorter
from typing import NamedTuple

import numpy as np

from kaladont.arrays import Ints, Mask
from kaladont.covering.network import Network
from kaladont.graph.edges import Edges
from kaladont.graph.reach import reachable
from kaladont.inputs.edge_list import EdgeList
from kaladont.inputs.streets import short_name
from kaladont.wording import counted, option


class Reach(NamedTuple):
    """The part of a network in which one route takes the most needed arcs."""

    nodes: Mask  # none, if no route leads from the start to the end
    arcs: Mask  # a route exists for any choice of them
    bridges: Ints  # those between two strong components, which such a route takes once
    stranded: Ints  # how often each arc is needed and cannot be taken

    @property
    def has_route(self) -> bool:
        return bool(self.nodes.any() and not self.stranded.any())


def reach(network: Network) -> Reach:
    """Find the best path of strong components: a route never returns to one that it has left.

    >>> tail, head, ones = np.array([0, 1, 1]), np.array([1, 0, 2]), np.ones(3, dtype=int)
    >>> reach(Network(3, tail, head, ones, ones, ones < 0, start=0, end=0)).stranded.tolist()
    [0, 0, 1]
    >>> reach(Network(3, tail, head, ones, ones, ones < 0)).bridges.tolist()
    [2]
    """
    component = network.component
    inside = component[network.tail] == component[network.head]
    visited, bridges = _best_path(network)
    nodes = np.isin(component, visited)
    arcs = inside & nodes[network.tail]
    stranded = np.where(arcs, 0, network.needed)
    arcs[bridges] = True
    stranded[bridges] = (stranded[bridges] - 1).clip(0)
    return Reach(nodes, arcs, np.array(bridges, dtype=np.int64), stranded)


def closed_anywhere(network: Network) -> Network:
    """Start and end the route in the strong component that holds the most needed arcs."""
    best = network.component == network.needed_within.argmax()
    touched = network.touched_by(network.needed)
    start = int((best & touched).argmax() if (best & touched).any() else touched.argmax())
    return replace(network, start=start, end=start)


def _best_path(network: Network) -> tuple[list[int], list[int]]:
    """Return the components and the arcs of the path that takes the most needed arcs."""
    component, holds = network.component, network.needed_within.tolist()
    home, goal = (None if n is None else int(component[n]) for n in (network.start, network.end))
    if home is not None and home == goal:
        return [home], []
    leaves, enters = component[network.tail], component[network.head]
    before = leaves.tolist()
    into: dict[int, list[int]] = {part: [] for part in np.unique(component).tolist()}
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
    if goal is not None and goal not in score:
        return [], []
    parts, arcs = [max(score, key=score.__getitem__) if goal is None else goal], []
    while parts[-1] in last_arc:
        arcs.append(last_arc[parts[-1]])
        parts.append(before[arcs[-1]])
    return parts, arcs


def why_no_route(edges: Edges, network: Network, found: Reach) -> list[str]:
    """Return a sentence on the edges that cannot be reached, and one on those that are traps."""
    home = int(found.nodes.argmax()) if network.start is None else network.start
    start, end = (repr(edges.keys[node or 0]) for node in (home, network.end))
    if not found.nodes.any():
        return [f"No way leads from {start} to {end}."]
    stranded = found.stranded[: len(edges.copies)]
    roots = np.flatnonzero(found.nodes).tolist()
    tail, head, _ = network.moves
    is_reached = reachable(network.size, tail, head, roots)[edges.prefix]

    def some(which: Mask) -> str:
        one, *others = np.flatnonzero(which & (stranded > 0)).tolist()
        (label,) = edges.labels(np.array([one]))
        name = short_name(edges, one) if isinstance(edges, EdgeList) else label
        more = " and more" if others else ""
        return f"{counted(int(stranded[which].sum()), edges.noun)} ({name!r}{more})"

    if network.end == home and not network.needed_within.any():
        return [f"No cycle holds the {some(stranded > 0)}, so no route can return."]
    causes = []
    if stranded[~is_reached].any():
        causes.append(f"{some(~is_reached)} cannot be reached from {start}.")
    if stranded[is_reached].any():
        onward = f"to return to {end}" if network.end == home else "to go on to all the others"
        causes.append(f"{some(is_reached)} cannot be left {onward}.")
    return causes


def remedy(edges: Edges, network: Network, home: int | None, *, may_reset: bool) -> str:
    """Offer the options that have been tried, and work. `home` is the start that the user gave."""
    reset, trials = option("reset", placeholder="COST"), {}
    component, within = network.component, network.needed_within
    if isinstance(edges, EdgeList) and 2 * within.max() >= network.needed.sum():
        inside = component == within.argmax()
        needed = network.needed * (inside[network.tail] & inside[network.head])
        trials[option("largest_component", True)] = replace(network, needed=needed)
    if network.end is not None and not may_reset:
        start = None if home is None else network.start
        trials[option("open", True)] = replace(network, start=start, end=None)
    if not network.two_way.any():
        entered = component[network.head][component[network.tail] != component[network.head]]
        root = int((~np.isin(component, entered)).argmax())  # from which all is reached, if any is
        rooted = replace(network, start=root, end=None).with_resets(root, 0)
        if may_reset:
            trials[option("start", edges.keys[root])] = rooted
        elif home is None:
            trials[f"{option('start', edges.keys[root])} with {reset}"] = rooted
        else:
            trials[reset] = network.with_resets(home, 0)
        if not may_reset:
            trials[option("undirected", True)] = network.without_directions()
    if home is not None and not may_reset:
        moved = closed_anywhere(network)
        trials[option("start", edges.keys[moved.start or 0])] = moved
    if helping := [name for name, trial in trials.items() if reach(trial).has_route]:
        return f"There is a route under {', or '.join(helping[:3])}."
    return f"Use {option('chains', True)} to split the {edges.noun}s into several chains."
