"""Joining the pieces of an undirected flow by alternating cycles.

An alternating cycle adds an edge, drops one at the node that it reaches, adds the next, and so on
back to its start, which keeps every degree. Two additions or two drops in a row are allowed at a
node that can take one visit more or one less.
"""

import heapq
import random
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from kaladont.arrays import Floats, Ints, stable_order
from kaladont.flow.network import SOURCE, Network
from kaladont.flow.subtours import Pieces

_TRIES = 12  # cycles tried for each piece, before giving up on a join that loses nothing
_LOSSY_TRIES = 3  # and for each subtour that is then left
_MOST_STATES = 1500  # looked at in one search for a cycle


def join_by_alternating_cycles(
    network: Network, pieces: Pieces, price: Floats, stop: Callable[[], bool]
) -> Pieces:
    """Join pieces at no loss for as long as that works, and then at a loss where it pays.

    A cycle that loses nothing and adds no piece is kept even if it joins none, because it gives the
    next search other edges to work with.
    """
    cycles = _Cycles(network, price)
    failures = 0
    while len(subtours := pieces.subtours()) and not stop():
        if failures > _TRIES * (1 + len(subtours)):
            break
        changed = cycles.flip(pieces, cycles.random.choice([SOURCE, *subtours]))
        failures += 1
        if changed is not None and changed.weight.sum() >= pieces.weight.sum():
            left = len(changed.subtours())
            if left <= len(subtours):
                pieces = changed
            if left < len(subtours):
                failures = 0

    # Each subtour is known by one of its nodes, since labels change as pieces are joined.
    for number, node in enumerate(np.repeat(pieces.subtours(), _LOSSY_TRIES).tolist()):
        if number >= _LOSSY_TRIES and stop():
            break
        if pieces.label[node] != SOURCE:
            changed = cycles.flip(pieces, int(pieces.label[node]), to_trail=True)
            if changed is not None and changed.rank() > pieces.rank():
                pieces = changed
    return pieces


class _Path(NamedTuple):
    """An alternating path, known by its last step."""

    cost: float
    node: int
    change: int  # to the last arc: 1 or -1
    has_met: bool  # whether it has come to a piece that it should join
    arc: int
    before: "_Path | None"

    def takes(self, arc: int) -> bool:
        path: _Path | None = self
        while path is not None and path.arc != arc:
            path = path.before
        return path is not None


class _Cycles:
    """Finds cheap alternating cycles by Dijkstra's algorithm, with ties broken at random."""

    def __init__(self, network: Network, price: Floats) -> None:
        self._network, self._price = network, price.tolist()
        self.random = random.Random(0)
        arcs = np.flatnonzero(
            (network.tail != network.head) & ~network.is_mark & (network.lower < network.upper)
        )
        near = np.concatenate([network.tail[arcs], network.head[arcs]])
        far = np.concatenate([network.head[arcs], network.tail[arcs]])
        order = stable_order(near)
        self._first = np.searchsorted(near[order], np.arange(network.size + 1)).tolist()
        self._steps = list(zip(np.tile(arcs, 2)[order].tolist(), far[order].tolist(), strict=True))
        self._visits = np.full(network.size, -1)  # the arc that counts them, at each node
        self._visits[network.tail[network.is_visit]] = np.flatnonzero(network.is_visit)

    def flip(self, pieces: Pieces, piece: int, *, to_trail: bool = False) -> Pieces | None:
        """Flip a cycle that leads from one piece to any other, or to the trail."""
        network, flow, label = self._network, pieces.flow, pieces.label
        if to_trail:
            goal = label == SOURCE
        else:
            goal = (pieces.weight[label] > 0) | (label == SOURCE)
            goal &= label != piece
        taken = (label[network.tail] == piece) & (flow > network.lower)
        openings = np.flatnonzero(taken & (network.tail != network.head) & ~network.is_mark)
        path = self._cheapest(flow, openings, goal.tolist())
        if path is None:
            return None
        flow = flow.copy()
        while path is not None:
            flow[path.arc] += path.change
            path = path.before
        flow = network.with_visits(flow)
        return Pieces(network, flow) if network.admits(flow) else None

    def _cheapest(self, flow: Ints, openings: Ints, goal: list[bool]) -> _Path | None:
        """Return a cycle that begins by dropping one of `openings`, and meets a `goal` node."""
        if not len(openings):
            return None
        network, price, noise = self._network, self._price, self.random.random
        may = {1: network.can_take_more(flow), -1: flow > network.lower}
        arc = int(self.random.choice(openings))
        home, node = self.random.sample([int(network.tail[arc]), int(network.head[arc])], 2)

        def turn_cost(node: int, change: int) -> float | None:
            """Return the cost of making the same change twice at a node, if that is allowed."""
            visits = self._visits[node]
            allowed = visits >= 0 and may[change][visits]
            return max(0, -change * price[visits]) if allowed else None

        waiting, seen = [_Path(0, node, -1, False, arc, None)], set()
        while waiting and len(seen) < _MOST_STATES:
            path = heapq.heappop(waiting)
            cost, node, last, has_met = path[:4]
            if (node, last, has_met) in seen:
                continue
            seen.add((node, last, has_met))
            again = turn_cost(node, last)
            if node == home and has_met and (last == 1 or again is not None):
                return path
            for change, extra in (-last, 0), (last, again):
                if extra is None:
                    continue
                allowed = may[change]
                for arc, other in self._steps[self._first[node] : self._first[node + 1]]:
                    met = has_met or goal[other]
                    if allowed[arc] and (other, change, met) not in seen and not path.takes(arc):
                        step = extra + max(0, -change * price[arc]) + noise()
                        heapq.heappush(waiting, _Path(cost + step, other, change, met, arc, path))
        return None
