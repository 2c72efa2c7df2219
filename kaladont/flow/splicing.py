"""From a flow with subtours to a good chain: splice in those that are worth the detour."""

from collections.abc import Callable

import numpy as np

from kaladont.arrays import Floats, Ints, sum_by
from kaladont.flow.network import SOURCE, Network
from kaladont.flow.paths import FAR, Distances
from kaladont.flow.subtours import Pieces
from kaladont.graph.reach import weak_components

_PATIENCE = 25  # splices in a row that gain nothing, after which the lesser subtours are left
_HOPELESS_TRIES = 3  # and so many, while the subtours outweigh the trail
_STEPS_PER_LOSS = 16  # a loss of one typical weight counts as much as this many more changes
_DEAREST = 1 << 30  # keeps the sums of costs within 64 bits


def splice_subtours(
    network: Network,
    flow: Ints,
    price: Ints | Floats | None = None,
    stop: Callable[[], bool] = lambda: False,
) -> Ints:
    """Return a flow without subtours, made from a balanced one. It may still lack required arcs.

    Each subtour in turn is joined to the trail by a cycle of changes, which is kept if the trail
    gains by it. `price` says what one more use of each arc would add to the value; the reduced
    costs of a relaxation are the best guide. Work ends early once `stop()` is true.

    >>> from kaladont import build_graph, load_words
    >>> from kaladont.flow.chains import ChainNetwork
    >>> from kaladont.flow.relaxation import heaviest_flow
    >>> network = ChainNetwork(build_graph(load_words(["kava", "lomi", "milo"]))).network
    >>> int(network.weight @ splice_subtours(network, heaviest_flow(network)))
    2
    """
    pieces = Pieces(network, flow)
    if not len(pieces.subtours()):
        return pieces.trail()
    sizes = abs(network.weight[network.weight != 0])
    typical = float(np.median(sizes)) if len(sizes) else 1
    guide = np.multiply(network.weight if price is None else price, _STEPS_PER_LOSS / typical)
    if network.undirected:
        from kaladont.flow.alternating import join_by_alternating_cycles

        return join_by_alternating_cycles(network, pieces, guide, stop).trail()

    inner = (network.upper > 0) & ~network.is_end
    part = weak_components(network.size, network.tail[inner], network.head[inner])
    tried, patience = np.zeros(network.size, dtype=bool), _PATIENCE
    while patience > 0:
        subtours = pieces.subtours()
        # A chain stays within one part, so another must hold more than the trail has now.
        part_weight = sum_by(part, pieces.weight, network.size)[part[subtours]]
        may_pay = (part_weight > pieces.value) | (pieces.required[subtours] > 0)
        on_the_way = np.isin(part[subtours], part[network.head[pieces.trail() > 0]])
        subtours = subtours[(may_pay | on_the_way) & ~tried[subtours]]
        # The first is always tried, since it may be most of the flow.
        if not len(subtours) or (tried.any() and stop()):
            break
        tried[subtours[0]] = True
        spliced = _splice(network, pieces, int(subtours[0]), guide)
        if spliced is not None and spliced.rank() > pieces.rank():
            pieces, patience = spliced, _PATIENCE
        elif pieces.weight[subtours].sum() > pieces.value:  # most of the flow is beyond repair
            patience -= _PATIENCE // _HOPELESS_TRIES
        else:
            patience -= 1
    return pieces.trail()


def _splice(network: Network, pieces: Pieces, subtour: int, price: Floats) -> Pieces | None:
    """Send one unit round the cheapest residual cycle through both the trail and a subtour."""
    flow, size = pieces.flow, network.size
    movable = ~network.is_loop & ~network.is_mark
    more = np.flatnonzero(movable & network.can_take_more(flow))
    less = np.flatnonzero(movable & (flow > network.lower))
    arc, change = np.concatenate([more, less]), np.repeat([1, -1], [len(more), len(less)])
    tail = np.concatenate([network.tail[more], network.head[less]])
    head = np.concatenate([network.head[more], network.tail[less]])
    cost = (-change * price[arc]).clip(0, _DEAREST).astype(np.int64) + 1

    inside = np.where(pieces.label == subtour, 0, FAR)
    forward, backward = Distances(size, tail, head, cost), Distances(size, head, tail, cost)
    to_subtour = backward.relax(inside)
    round_trip = np.where(pieces.label == SOURCE, forward.relax(inside) + to_subtour, FAR)
    junction = int(round_trip.argmin())
    if round_trip[junction] >= FAR:
        return None
    there = backward.path_to(junction, to_subtour)
    from_arrival = forward.from_node(head[there[0]])
    if from_arrival[junction] >= FAR:
        return None

    moves = np.array(there + forward.path_to(junction, from_arrival))
    flow = flow + sum_by(arc[moves], change[moves], len(flow))
    return Pieces(network, flow) if network.admits(flow) else None
