"""Subtours: the pieces of a balanced flow that its trail does not reach, and splicing them in.

A subtour is joined to the trail by a cycle of changes that keeps every node balanced: a residual
cycle in a directed network, and an alternating cycle in an undirected one.
"""

import heapq
import random
from collections import Counter
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from kaladont.arrays import Floats, Ints, Mask, stable_order, sum_by
from kaladont.flow.network import SOURCE, Network
from kaladont.flow.paths import FAR, Distances
from kaladont.graph.reach import weak_components

_PATIENCE = 25  # splices in a row that gain nothing, after which the lesser subtours are left
_HOPELESS_TRIES = 3  # and so many, while the subtours outweigh the trail
_STEPS_PER_LOSS = 16  # a loss of one typical weight counts as much as this many more changes
_DEAREST = 1 << 30  # keeps the sums of costs within 64 bits

# In an undirected network:
_TRIES = 4  # for each piece, at a join that loses nothing
_LOSSY_TRIES = 2  # and for each subtour that is then left
_MOST_STATES = 1500  # looked at in one search for a cycle
_BITS = 2039  # in the set of a path's arcs
_MOST_NEIGHBOURS = 40  # tried at one node, such as the source, which is next to all the others


class Pieces:
    """A balanced flow, with each node labelled by its piece. The trail's label is SOURCE.

    Merged loops are taken exactly where the rest of the flow comes, or where they are required.
    A ring's mark moves to the best piece that may have it, since that costs nothing.

    >>> from kaladont import build_graph, load_words
    >>> from kaladont.flow.chains import ChainNetwork
    >>> from kaladont.flow.relaxation import heaviest_flow
    >>> network = ChainNetwork(build_graph(load_words(["kava", "lomi", "milo"]))).network
    >>> pieces = Pieces(network, heaviest_flow(network))
    >>> pieces.value, pieces.weight[pieces.subtours()].tolist()
    (1, [2])
    """

    def __init__(self, network: Network, flow: Ints) -> None:
        self._network = network
        self._sort(flow)
        marks = np.flatnonzero(network.is_mark & (network.upper > 0))
        if len(marks) and len(subtours := self.subtours()):
            piece = self.label[network.head[marks]]
            best = np.lexsort((self.weight[piece], self.required[piece]))[-1]
            if piece[best] in subtours and self.rank(piece[best]) > self.rank():
                flow = np.where(network.is_mark, 0, flow)
                flow[marks[best]] = 1
                self._sort(flow)

    def _sort(self, flow: Ints) -> None:
        network = self._network
        tail, head = network.tail, network.head
        self.flow = flow.copy()
        if not network.simple:
            loops = network.is_loop & (network.tag == 0) & (network.upper > 0)
            moves = (flow > 0) & (tail != head)
            visited = np.zeros(network.size, dtype=bool)
            visited[tail[moves]] = visited[head[moves]] = True
            self.flow[loops] = visited[tail[loops]] | (network.lower[loops] > 0)
            self.flow = network.with_visits(self.flow)
        used = np.flatnonzero(self.flow)
        self.label = weak_components(network.size, tail[used], head[used])
        piece, taken = self.label[tail[used]], self.flow[used]
        self.weight = sum_by(piece, network.weight[used] * taken, network.size)
        self.required = sum_by(piece, np.minimum(taken, network.lower[used]), network.size)

    @property
    def value(self) -> int:
        """The weight of the trail."""
        return int(self.weight[SOURCE])

    def rank(self, piece: int = SOURCE) -> tuple[int, int]:
        """Return what makes one piece better than another: required arcs first, then weight."""
        return int(self.required[piece]), int(self.weight[piece])

    def trail(self) -> Ints:
        """Return the flow without its subtours. It is a chain if the network `admits` it."""
        return np.where(self.label[self._network.tail] == SOURCE, self.flow, 0)

    def subtours(self) -> Ints:
        """Return the label of each subtour that gains or has a required arc, the best first."""
        labels = np.flatnonzero((self.weight > 0) | (self.required > 0))
        labels = labels[labels != SOURCE]
        best_first: Ints = labels[np.lexsort((-self.weight[labels], -self.required[labels]))]
        return best_first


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
        return _join_by_alternating_cycles(network, pieces, guide, stop).trail()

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


def _join_by_alternating_cycles(
    network: Network, pieces: Pieces, price: Floats, stop: Callable[[], bool]
) -> Pieces:
    """Join pieces at no loss for as long as that works, and then at a loss where it pays.

    An alternating cycle adds an edge, drops one at the node that it reaches, adds the next, and so
    on back to its start, which keeps every degree. Two additions or two drops in a row are allowed
    at a node that can take one visit more or one less.

    A cycle that loses nothing and adds no piece is kept even if it joins none, because it gives the
    next search other edges to work with.
    """
    cycles = _Cycles(network, price)
    failures: Counter[int] = Counter()  # by label
    while len(subtours := pieces.subtours()) and not stop():
        hopeful = [piece for piece in [SOURCE, *subtours.tolist()] if failures[piece] < _TRIES]
        if not hopeful:
            break
        piece = cycles.random.choice(hopeful)
        is_played = np.isin(pieces.label, [SOURCE, *subtours])
        changed = cycles.flip(pieces, piece, is_played & (pieces.label != piece), most_loss=0)
        if changed is not None and len(changed.subtours()) <= len(subtours):
            pieces = changed
        if len(pieces.subtours()) == len(subtours):
            failures[piece] += 1

    # Each subtour is known by one of its nodes, since labels change as pieces are joined.
    for number, node in enumerate(np.repeat(pieces.subtours(), _LOSSY_TRIES).tolist()):
        piece = int(pieces.label[node])
        if number >= _LOSSY_TRIES and stop():
            break
        if piece != SOURCE:
            worth = np.inf if pieces.required[piece] else int(pieces.weight[piece])
            changed = cycles.flip(pieces, piece, pieces.label == SOURCE, most_loss=worth)
            if changed is not None and changed.rank() > pieces.rank():
                pieces = changed
    return pieces


class _Path(NamedTuple):
    """An alternating path, known by its last step."""

    cost: float
    node: int
    change: int  # to the last arc: 1 or -1
    has_met: bool  # whether it has come to a piece that it should join
    loss: int  # of weight
    arc: int
    taken: int  # a bit for each arc on the path; now and then two arcs share one
    before: "_Path | None"

    def steps(self) -> Iterator["_Path"]:
        path: _Path | None = self
        while path is not None:
            yield path
            path = path.before


class _Cycles:
    """Finds cheap alternating cycles by Dijkstra's algorithm, with ties broken at random."""

    def __init__(self, network: Network, price: Floats) -> None:
        self._network, self._price, self._weight = network, price.tolist(), network.weight.tolist()
        self.random = random.Random(0)
        self._movable = (network.tail != network.head) & ~network.is_mark
        arcs = np.flatnonzero(self._movable & (network.lower < network.upper))
        near = np.concatenate([network.tail[arcs], network.head[arcs]])
        far = np.concatenate([network.head[arcs], network.tail[arcs]])
        order = stable_order(near)
        self._first = np.searchsorted(near[order], np.arange(network.size + 1)).tolist()
        self._arcs, self._far = np.tile(arcs, 2)[order], far[order]
        self._steps = list(zip(self._arcs.tolist(), self._far.tolist(), strict=True))
        self._prices_in_order = price[self._arcs]
        visits = np.full(network.size, -1)  # the arc that counts them, at each node
        visits[network.tail[network.is_visit]] = np.flatnonzero(network.is_visit)
        self._visits = visits.tolist()

    def flip(self, pieces: Pieces, piece: int, goal: Mask, most_loss: float) -> Pieces | None:
        """Flip a cycle that drops an edge of one piece and meets a `goal` node, if one is found."""
        network, flow = self._network, pieces.flow
        may = {1: network.can_take_more(flow), -1: flow > network.lower}
        openings = np.flatnonzero(self._movable & may[-1] & (pieces.label[network.tail] == piece))
        if not len(openings):
            return None
        cycle = self._cheapest(int(self.random.choice(openings)), may, goal, most_loss)
        if cycle is None:
            return None
        flow = flow.copy()
        for step in cycle.steps():
            flow[step.arc] += step.change
        flow = network.with_visits(flow)
        return Pieces(network, flow) if network.admits(flow) else None

    def _cheapest(
        self, opening: int, may: dict[int, Mask], goal: Mask, most_loss: float
    ) -> _Path | None:
        """Return a cycle that begins by dropping an edge. `may` marks the arcs open to a change."""
        price, weight, noise = self._price, self._weight, self.random.random
        ends = int(self._network.tail[opening]), int(self._network.head[opening])
        home, node = self.random.sample(ends, 2)

        waiting = [_Path(0, node, -1, False, weight[opening], opening, 1 << opening % _BITS, None)]
        seen: set[tuple[int, int, bool, bool]] = set()
        while waiting and len(seen) < _MOST_STATES:
            path = heapq.heappop(waiting)
            cost, node, last, has_met, loss = path[:5]
            state = node, last, has_met, loss <= (0 if last == 1 else weight[path.arc])
            if state in seen:
                continue
            seen.add(state)

            turns = {-last: 0.0}  # each change that may come next, and what it costs at this node
            visits = self._visits[node]
            if visits >= 0 and may[last][visits]:
                turns[last] = max(0, -last * price[visits])
            if node == home and has_met and -1 in turns and loss <= most_loss:
                return path
            for change, extra in turns.items():
                for arc, other in self._neighbours(node, change, may[change]):
                    taken = path.taken | 1 << arc % _BITS
                    if taken != path.taken:
                        total = cost + extra + max(0, -change * price[arc]) + noise()
                        met, lost = has_met or goal[other], loss - change * weight[arc]
                        heapq.heappush(
                            waiting, _Path(total, other, change, met, lost, arc, taken, path)
                        )
        return None

    def _neighbours(self, node: int, change: int, allowed: Mask) -> list[tuple[int, int]]:
        """Return arcs at a node that may change, with their other ends: all, or the cheapest."""
        begin, end = self._first[node], self._first[node + 1]
        if end - begin <= _MOST_NEIGHBOURS:
            return [step for step in self._steps[begin:end] if allowed[step[0]]]
        places = begin + np.flatnonzero(allowed[self._arcs[begin:end]])
        if len(places) > _MOST_NEIGHBOURS:
            places = np.roll(places, self.random.randrange(len(places)))
            cost = (-change * self._prices_in_order[places]).clip(0).round()
            places = places[np.argsort(cost, kind="stable")[:_MOST_NEIGHBOURS]]
        return [self._steps[place] for place in places.tolist()]
