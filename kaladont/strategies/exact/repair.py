"""From a flow with stray cycles to a good chain: splice in those that are worth the detour."""

import numpy as np

from kaladont.arrays import Ints, sum_by
from kaladont.flow.network import SINK, SOURCE, Network
from kaladont.flow.paths import FAR, Distances, weak_components
from kaladont.strategies.interface import Budget

_PATIENCE = 25  # splices in a row that gain nothing, after which the lesser strays are left


class Pieces:
    """A balanced flow, sorted into the piece that holds the source and the strays."""

    def __init__(self, network: Network, flow: Ints) -> None:
        self._network = network
        tail, head, loops = network.tail, network.head, network.is_loop
        self.flow = flow = flow.copy()
        if network.ring:
            flow[(head == SINK) & (tail != SOURCE)] = 0  # these would join strays to each other
        visits = (flow > 0) & ~loops
        flow[loops] = np.isin(tail[loops], head[visits]) | (network.lower[loops] > 0)
        self.label = weak_components(network.size, tail[flow > 0], head[flow > 0])

        # A required word outweighs all others, so that it is spliced in at any price.
        required = np.minimum(flow, network.lower) * (network.gain @ network.upper + 1)
        self.worth = sum_by(self.label[tail], network.gain * flow + required, network.size)

    def chain(self) -> Ints:
        """Return the flow without its strays."""
        return np.where(self.label[self._network.tail] == SOURCE, self.flow, 0)

    def strays(self) -> Ints:
        """Return a node of each stray, the most valuable first."""
        nodes = np.flatnonzero(self.worth[1:]) + 1
        return nodes[np.argsort(-self.worth[nodes], kind="stable")]


def repair(network: Network, flow: Ints, price: Ints, budget: Budget) -> Ints:
    """Return a connected flow made from a balanced one. It may still lack required arcs.

    Each stray in turn is joined to the trail by the cycle of changes that `price` finds cheapest,
    and the change is kept if the trail gains by it.
    """
    pieces = Pieces(network, flow)
    if network.ring and len(strays := pieces.strays()):
        pieces = max(pieces, _begun_at(network, pieces, strays[0]), key=lambda p: p.worth[SOURCE])
    tried, patience = np.zeros(network.size, dtype=bool), _PATIENCE
    while patience and len(strays := (found := pieces.strays())[~tried[found]]):
        if tried.any() and budget.expired:  # never before the first, which may be most of the flow
            break
        tried[strays[0]] = True
        spliced = _splice(network, pieces, int(strays[0]), price)
        if spliced is not None and spliced.worth[SOURCE] > pieces.worth[SOURCE]:
            pieces, patience = spliced, _PATIENCE
        else:
            patience -= 1
    return pieces.chain()


def _begun_at(network: Network, pieces: Pieces, node: int) -> Pieces:
    """Move a ring's start, which costs nothing, into the piece that holds a node."""
    starts = (network.tail == SOURCE) & (network.upper > 0)
    flow = np.where(starts, 0, pieces.flow)
    flow[np.flatnonzero(starts & (pieces.label[network.head] == pieces.label[node]))[:1]] = 1
    return Pieces(network, flow)


def _splice(network: Network, pieces: Pieces, node: int, price: Ints) -> Pieces | None:
    flow, size = pieces.flow, network.size
    movable = ~network.is_loop
    if network.ring:
        movable &= (network.tail != SOURCE) & (network.head != SINK)
    more = np.flatnonzero(movable & (flow < network.upper))
    less = np.flatnonzero(movable & (flow > network.lower))
    arc, change = np.concatenate([more, less]), np.repeat([1, -1], [len(more), len(less)])
    tail = np.concatenate([network.tail[more], network.head[less]])
    head = np.concatenate([network.head[more], network.tail[less]])
    cost = np.maximum(0, -change * price[arc]) * 16 + 1  # never zero, so that paths end

    stray = np.where(pieces.label == pieces.label[node], 0, FAR)
    forward = Distances(size, tail, head, cost)
    to_stray = Distances(size, head, tail, cost).relax(stray)
    round_trip = np.where(pieces.label == SOURCE, forward.relax(stray) + to_stray, FAR)
    if round_trip[junction := int(round_trip.argmin())] >= FAR:
        return None
    there = _path(to_stray, junction, head, tail, cost)
    back = _path(forward.from_node(head[there[-1]]), junction, tail, head, cost)

    moves = np.array(there + back)
    flow = flow + sum_by(arc[moves], change[moves], len(flow))
    fits = back and (network.lower <= flow).all() and (flow <= network.upper).all()
    return Pieces(network, flow) if fits else None


def _path(distance: Ints, node: int, tail: Ints, head: Ints, cost: Ints) -> list[int]:
    """Return the arcs of a shortest path to a node, from the last to the first."""
    tight = np.flatnonzero(distance[tail] + cost == distance[head])
    arriving = np.full(len(distance), -1)
    arriving[head[tight]] = tight
    arcs = []
    while 0 < distance[node] < FAR:
        arcs.append(int(arriving[node]))
        node = tail[arcs[-1]]
    return arcs
