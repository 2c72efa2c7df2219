"""A short chain that answers the question, for a solver that is stopped before it has any."""

import numpy as np

from kaladont.arrays import Ints, Mask
from kaladont.flow.components import strong_components
from kaladont.flow.network import SINK, SOURCE, Network
from kaladont.flow.paths import FAR, Distances
from kaladont.strategies.interface import Budget


def short_chain(net: Network) -> Ints | None:
    """Return a flow that joins the required arcs by shortest paths, with the loops on its way.

    One path can use up an arc that a later one needs. So where words are required, None does not
    show that there is no chain.
    """
    room = net.upper * (net.head != SINK) if net.ring else net.upper
    stops: list[int] = np.flatnonzero(net.lower).tolist() or _first_word(net)
    if not stops:
        return None
    # A chain never returns to a strong component, so the arcs that reach the most come first.
    stops.sort(key=lambda arc: _reach(net, arc), reverse=True)
    flow = net.lower.copy()
    flow[stops] = np.maximum(flow[stops], 1)
    here = start = net.tail[stops[0]] if net.ring else SOURCE
    for arc in np.repeat(stops, flow[stops]):
        if (path := _path(net, flow < room, here, net.tail[arc])) is None:
            return None
        flow[path] += 1
        here = net.head[arc]
    if (path := _path(net, flow < room, here, start if net.ring else SINK)) is None:
        return None
    flow[path] += 1
    if net.ring:
        flow[(net.tail == SOURCE) & (net.head == start)] = 1
    flow[net.is_loop & np.isin(net.tail, net.head[flow > 0])] = 1
    return flow


def _first_word(net: Network) -> list[int]:
    """Return the word nearest to the source that some chain plays: a chain must have one."""
    steps = _steps(net.size, net.tail, net.head, SOURCE)[net.tail]
    if net.ring:
        label = strong_components(net.size, net.tail, net.head)
        playable = label[net.tail] == label[net.head]
    else:
        playable = _steps(net.size, net.head, net.tail, SINK)[net.head] < FAR
    arcs = np.flatnonzero(playable & (net.weight > 0) & (steps < FAR))
    return [int(arcs[steps[arcs].argmin()])] if len(arcs) else []


def _reach(net: Network, arc: int) -> list[int]:
    """Count the nodes that can be reached from an arc's tail, and from its head."""
    ends = net.tail[arc], net.head[arc]
    return [int((_steps(net.size, net.tail, net.head, node) < FAR).sum()) for node in ends]


def _path(net: Network, usable: Mask, start: int, end: int) -> list[int] | None:
    """Return the arcs of a shortest path, from the last to the first."""
    steps = _steps(net.size, net.tail[usable], net.head[usable], start)
    if steps[end] >= FAR:
        return None
    onward = usable & (steps[net.tail] + 1 == steps[net.head])
    arcs = []
    while end != start:
        arcs.append(int((onward & (net.head == end)).argmax()))
        end = net.tail[arcs[-1]]
    return arcs


def _steps(size: int, tail: Ints, head: Ints, node: int) -> Ints:
    return Distances(size, tail, head, np.ones_like(tail)).from_node(node)


def good_chain(network: Network, budget: Budget, start: Ints | None = None) -> Ints | None:
    """Return `start` if there is one, or else a short chain where the network is directed."""
    if start is not None or network.undirected:
        return start
    flow = short_chain(network)
    return flow if flow is not None and network.admits(flow) else None
