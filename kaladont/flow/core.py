"""The core of a network: what is left when its acyclic fringes are folded into the two ends."""

import numpy as np

from kaladont.arrays import Ints, Mask, distinct, ranges, stable_order
from kaladont.flow.network import SINK, SOURCE, Network

_NONE = -(1 << 60)  # the gain of an arc that is not there


class Core:
    """An equivalent, smaller network, and the way back from its flows.

    A node that no word enters can only begin a chain, so only the best way through it matters: it
    is folded into the arcs out of the source. That uncovers more such nodes, and likewise at the
    sink. At long overlaps nine nodes in ten go. The ends of required arcs stay.

    The checker folds the same nodes, so proofs speak of the core, by the numbers in `nodes`.
    """

    def __init__(self, full: Network) -> None:
        self._full = full
        opens, closes = full.tail == SOURCE, (full.head == SINK) & (full.tail != SOURCE)
        loops = np.flatnonzero(full.is_loop)
        self._loop = np.full(full.size, -1)
        self._loop[full.tail[loops]] = loops
        loop_gain = np.zeros(full.size, dtype=np.int64)
        loop_gain[full.tail[loops]] = full.gain[loops]
        kept = np.zeros(full.size, dtype=bool)
        kept[[SOURCE, SINK]] = kept[full.tail[full.lower > 0]] = kept[full.head[full.lower > 0]] = 1

        self._opening = opening = _End(full, full.tail, full.head, np.flatnonzero(opens))
        self._closing = closing = _End(full, full.head, full.tail, np.flatnonzero(closes))
        left = np.ones(full.size, dtype=bool)
        inner = np.flatnonzero(~(opens | closes | full.is_loop))
        inner = opening.fold(inner, left, kept, loop_gain)
        inner = closing.fold(inner, left, kept, loop_gain)

        # One arc from source to sink stands for the best chain that never reaches the core.
        whole = np.where(left, _NONE, opening.gain + loop_gain + closing.gain)
        whole[SINK] = opening.gain[SINK]
        self._turn = int(whole.argmax())
        opening.gain[SINK] = whole.max()

        self.nodes = np.flatnonzero(left)
        self._arcs = arcs = np.concatenate([inner, loops[left[full.tail[loops]]]])
        starts = np.flatnonzero(left & (opening.gain >= 0))
        ends = np.flatnonzero(left & (closing.gain >= 0))
        number = np.cumsum(left) - 1
        self.network = Network(
            len(self.nodes),
            number[np.concatenate([full.tail[arcs], np.full_like(starts, SOURCE), ends])],
            number[np.concatenate([full.head[arcs], starts, np.full_like(ends, SINK)])],
            np.concatenate([full.gain[arcs], opening.gain[starts], closing.gain[ends]]),
            np.pad(full.lower[arcs], (0, len(starts) + len(ends))),
            np.pad(full.upper[arcs], (0, len(starts) + len(ends)), constant_values=1),
            full.ring,
        )

    def unfold(self, flow: Ints) -> Ints:
        """Return the flow in the full network for one that is a chain in the core."""
        core = self.network
        full = np.zeros_like(self._full.gain)
        full[self._arcs] = flow[: len(self._arcs)]
        start = int(self.nodes[core.head[(core.tail == SOURCE) & (flow > 0)][0]])
        if start == SINK:
            start = end = self._turn
        elif core.ring:
            end = start
        else:
            end = int(self.nodes[core.tail[(core.head == SINK) & (flow > 0)][0]])
        fringe = np.array(self._opening.path(start) + self._closing.path(end), dtype=np.int64)
        full[fringe] = 1
        loops = self._loop[np.concatenate([self._full.tail[fringe], self._full.head[fringe]])]
        full[loops[loops >= 0]] = 1
        return full


class _End:
    """The best way from the source to each node, or, with the arcs reversed, on to the sink."""

    def __init__(self, full: Network, near: Ints, far: Ints, arcs: Ints) -> None:
        self._full, self._near, self._far = full, near, far
        self.gain, self._via = np.full(full.size, _NONE), np.full(full.size, -1)
        self.gain[far[arcs]], self._via[far[arcs]] = full.gain[arcs], arcs

    def fold(self, arcs: Ints, left: Mask, kept: Mask, loop_gain: Ints) -> Ints:
        """Clear from `left`, in waves, the nodes that no arc reaches. Return the arcs left."""
        near, far, size = self._near, self._far, self._full.size
        arcs = arcs[stable_order(near[arcs])]
        degree = np.bincount(near[arcs], minlength=size)
        first = np.cumsum(degree) - degree
        waiting = np.bincount(far[arcs], minlength=size) + kept
        wave = np.flatnonzero(left & (waiting == 0))
        while len(wave):
            left[wave] = False
            onward = arcs[ranges(first[wave], degree[wave])]
            reached = far[onward]
            if not self._full.ring:  # a ring could never return to a folded node
                offer = self.gain[near[onward]] + loop_gain[near[onward]] + self._full.gain[onward]
                np.maximum.at(self.gain, reached, offer)
                best = offer == self.gain[reached]
                self._via[reached[best]] = onward[best]
            np.subtract.at(waiting, reached, 1)
            wave = distinct(reached[waiting[reached] == 0])
        return arcs[left[near[arcs]]]

    def path(self, node: int) -> list[int]:
        """Return the arcs of the best way between this end and a node."""
        arcs = []
        while (arc := int(self._via[node])) >= 0:
            arcs.append(arc)
            node = int(self._near[arc])
        return arcs
