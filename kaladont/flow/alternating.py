"""Joining the pieces of an undirected flow by alternating cycles.

An alternating cycle adds an edge, drops one at the node that it reaches, adds the next, and so on
back to its start, which keeps every degree. Two additions or two drops in a row are allowed at a
node that can take one visit more or one less.
"""

import heapq
import random
from collections import Counter
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from kaladont.arrays import Floats, Mask, stable_order
from kaladont.flow.network import SOURCE, Network
from kaladont.flow.subtours import Pieces

_TRIES = 4  # for each piece, at a join that loses nothing
_LOSSY_TRIES = 2  # and for each subtour that is then left
_MOST_STATES = 1500  # looked at in one search for a cycle
_BITS = 2039  # in the set of a path's arcs
_MOST_NEIGHBOURS = 40  # tried at one node, such as the source, which is next to all the others


def join_by_alternating_cycles(
    network: Network, pieces: Pieces, price: Floats, stop: Callable[[], bool]
) -> Pieces:
    """Join pieces at no loss for as long as that works, and then at a loss where it pays.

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
