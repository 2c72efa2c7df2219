"""The core of a network: what is left when its acyclic fringes are folded into the two ends."""

from dataclasses import replace

import numpy as np

from kaladont.arrays import Buckets, Ints, Mask, distinct, ranges
from kaladont.flow.network import SINK, SOURCE, Network
from kaladont.flow.paths import NARROW
from kaladont.flow.relaxation import merged_loops

_ABSENT = -(1 << 61)  # the weight of an arc that is not there, beyond the reach of any sum


class Core:
    """An equivalent, smaller `network`, and the way back from its flows.

    A node that no arc enters can only begin a chain, so only the best way through it matters: it
    is folded into the arcs out of the source. That uncovers more such nodes, and likewise at the
    sink. At long overlaps nine nodes in ten go. The ends of required and of tagged arcs stay. A
    network that is undirected or has side constraints is its own core.

    The checker folds the same nodes, so proofs speak of the core, by the numbers in `nodes`.

    >>> from kaladont import build_graph, load_words
    >>> from kaladont.flow.chains import ChainNetwork
    >>> words = load_words(["kava", "vaza", "zaza", "kaza"])
    >>> Core(ChainNetwork(build_graph(words)).network).network.weight.tolist()
    [3]
    """

    def __init__(self, full: Network) -> None:
        self._full = full
        if full.undirected or full.side:
            self.network, self.nodes = full, np.arange(full.size)
            return

        loops = np.flatnonzero(merged_loops(full))
        self._loop_at = np.full(full.size, -1)
        self._loop_at[full.tail[loops]] = loops
        loop_weight = np.zeros(full.size, dtype=np.int64)
        loop_weight[full.tail[loops]] = full.weight[loops]
        fixed = (full.lower > 0) | (full.tag > 0)
        kept = np.zeros(full.size, dtype=bool)
        kept[[SOURCE, SINK]] = kept[full.tail[fixed]] = kept[full.head[fixed]] = True

        self._opening = opening = _Fringe(full, loop_weight, at_source=True)
        self._closing = closing = _Fringe(full, loop_weight, at_source=False)
        inner = np.flatnonzero(~full.is_end & ~merged_loops(full))
        inner, left = opening.fold(inner, np.ones(full.size, dtype=bool), kept)
        inner, left = closing.fold(inner, left, kept)

        # One arc from source to sink stands for the best chain that never reaches the core.
        whole = opening.weight + loop_weight + (0 if full.ring else closing.weight)
        whole[left] = _ABSENT
        whole[SINK] = opening.weight[SINK]
        self._turn = int(whole.argmax())
        opening.weight[SINK] = whole.max()

        self.nodes = np.flatnonzero(left)
        self._arcs = arcs = np.concatenate([inner, loops[left[full.tail[loops]]]])
        self._starts = starts = np.flatnonzero(left & (opening.weight >= 0))
        self._ends = ends = np.flatnonzero(left & (closing.weight >= 0))
        node, added = np.cumsum(left) - 1, (0, len(starts) + len(ends))
        position = np.zeros_like(full.tail)
        position[arcs] = np.arange(len(arcs))
        self.network = replace(
            full,
            size=len(self.nodes),
            tail=node[np.concatenate([full.tail[arcs], np.full_like(starts, SOURCE), ends])],
            head=node[np.concatenate([full.head[arcs], starts, np.full_like(ends, SINK)])],
            weight=np.concatenate(
                [full.weight[arcs], opening.weight[starts], closing.weight[ends]]
            ),
            tag=np.pad(full.tag[arcs], added),
            lower=np.pad(full.lower[arcs], added),
            upper=np.pad(full.upper[arcs], added, constant_values=1),
            groups=full.groups._replace(arc=position[full.groups.arc]),
        )

    def fold(self, flow: Ints) -> Ints:
        """Return a chain of the core that weighs at least as much as one of the full network."""
        full = self._full
        if self.network is full:
            return flow
        # The chain enters the core, and leaves it, by the only arcs that are not the core's own.
        outer = flow > 0
        outer[self._arcs] = False
        starts = np.isin(self._starts, full.head[outer]) & (self._starts != SINK)
        ends = np.isin(self._ends, full.tail[outer])
        if not starts.any():
            starts = self._starts == SINK
        return np.concatenate([flow[self._arcs], starts, ends])

    def unfold(self, flow: Ints) -> Ints:
        """Return the flow in the full network for one that is a chain in the core."""
        full, core = self._full, self.network
        if self.network is full:
            return flow
        start = end = int(self.nodes[core.head[(core.tail == SOURCE) & (flow > 0)][0]])
        if start == SINK:
            start = end = self._turn
        elif not core.ring:
            end = int(self.nodes[core.tail[(core.head == SINK) & (flow > 0)][0]])
        fringe = np.array(self._opening.path(start) + self._closing.path(end), dtype=np.int64)
        loops = self._loop_at[np.concatenate([full.tail[fringe], full.head[fringe]])]

        unfolded = np.zeros_like(full.weight)
        unfolded[self._arcs] = flow[: len(self._arcs)]
        unfolded[fringe] = unfolded[loops[loops >= 0]] = 1
        return unfolded


class _Fringe:
    """The best way from the source to each node, or, with the arcs reversed, on to the sink."""

    def __init__(self, full: Network, loop_weight: Ints, *, at_source: bool) -> None:
        self._full, self._loop_weight = full, loop_weight
        if at_source:
            self._near, self._far = full.tail, full.head
            arcs = np.flatnonzero(full.tail == SOURCE)
        else:
            self._near, self._far = full.head, full.tail
            arcs = np.flatnonzero((full.head == SINK) & (full.tail != SOURCE))
        self.weight, self._via = np.full(full.size, _ABSENT), np.full(full.size, -1)
        self.weight[self._far[arcs]], self._via[self._far[arcs]] = full.weight[arcs], arcs

    def fold(self, arcs: Ints, left: Mask, kept: Mask) -> tuple[Ints, Mask]:
        """Fold, in waves, the nodes that no arc reaches. Return the arcs and the nodes left."""
        near, size = self._near, self._full.size
        leaving = Buckets(near[arcs], size)
        self._arcs, self._first, self._degree = arcs[leaving.order], leaving.first, leaving.count
        self._waiting = np.bincount(self._far[arcs], minlength=size) + kept
        wave = np.flatnonzero(left & (self._waiting == 0))
        while len(wave):
            is_narrow = len(wave) + self._degree[wave].sum() <= NARROW
            wave = self._fold_one_by_one(wave) if is_narrow else self._fold_at_once(wave)
        left = left & (self._waiting > 0)
        return self._arcs[left[near[self._arcs]]], left

    def _fold_at_once(self, wave: Ints) -> Ints:
        """Fold some nodes, and return those that are uncovered."""
        onward = self._arcs[ranges(self._first[wave], self._degree[wave])]
        node, reached = self._near[onward], self._far[onward]
        if not self._full.ring:  # a ring could never return to a folded node
            offer = self.weight[node] + self._loop_weight[node] + self._full.weight[onward]
            np.maximum.at(self.weight, reached, offer)
            best = offer == self.weight[reached]
            self._via[reached[best]] = onward[best]
        np.subtract.at(self._waiting, reached, 1)
        return distinct(reached[self._waiting[reached] == 0])

    def _fold_one_by_one(self, wave: Ints) -> Ints:
        """Do the same in a plain loop while few nodes wait, as they do along a long path."""
        arcs, first, degree, far = (
            a.data for a in (self._arcs, self._first, self._degree, self._far)
        )
        weight, loop, via = self.weight.data, self._loop_weight.data, self._via.data
        waiting, arc_weight, ready = self._waiting.data, self._full.weight.data, wave.tolist()
        while 0 < len(ready) <= NARROW:
            node = ready.pop()
            for arc in arcs[first[node] : first[node] + degree[node]]:
                reached, offer = far[arc], weight[node] + loop[node] + arc_weight[arc]
                if offer > weight[reached] and not self._full.ring:
                    weight[reached], via[reached] = offer, arc
                waiting[reached] -= 1
                if not waiting[reached]:
                    ready.append(reached)
        return np.array(ready, dtype=np.int64)

    def path(self, node: int) -> list[int]:
        """Return the arcs of the best way between this end and a node."""
        arcs, via, near = [], self._via.data, self._near.data
        while (arc := via[node]) >= 0:
            arcs.append(arc)
            node = near[arc]
        return arcs
