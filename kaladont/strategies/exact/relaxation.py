"""The relaxation that forgets connectivity: one min-cost flow, and the dual that proves it."""

from typing import NamedTuple

import numpy as np

from kaladont.arrays import Ints, sum_by
from kaladont.flow.min_cost import min_cost_flow, residual_distances
from kaladont.flow.network import SINK, SOURCE, Network
from kaladont.flow.paths import FAR
from kaladont.strategies.exact.dual import Dual


class Split(NamedTuple):
    """A network with each looped key split in two, so that loops are earned only on a visit.

    The key's entry keeps its number. It leads to the key's exit by the loop arc, which can be taken
    once, and by a free arc. The free arcs come after all others, in the order of the loops.
    """

    size: int
    exit_of: Ints
    tail: Ints
    head: Ints
    gain: Ints
    lower: Ints
    upper: Ints

    def dual(self, scale: int, potential: Ints) -> Dual:
        """Translate potentials on the split nodes for the unsplit network and its `loop_cuts`.

        What an entry's potential exceeds its exit's by is the weight of that key's loop cut.
        """
        exits = potential[self.exit_of]
        weight = (potential[: len(exits)] - exits)[self.exit_of >= len(exits)]
        return Dual(scale, exits, {cut: w for cut, w in enumerate(weight.tolist()) if w > 0})


class Relaxation(NamedTuple):
    split: Split
    feasible: bool
    flow: Ints  # on the split network: the best, if any is feasible
    potential: Ints  # on the split network


def split_loops(network: Network) -> Split:
    loops = network.is_loop
    looped = network.tail[loops]
    exit_of = np.arange(network.size)
    exit_of[looped] = network.size + np.arange(len(looped))
    tail, head = network.balance_ends()
    free = (0, len(looped))
    return Split(
        network.size + len(looped),
        exit_of,
        np.concatenate([np.where(loops, tail, exit_of[tail]), looped]),
        np.concatenate([np.where(loops, exit_of[head], head), exit_of[looped]]),
        np.pad(network.gain, free),
        np.pad(network.lower, free),
        np.pad(network.upper, free, constant_values=network.upper.sum() + 1),
    )


def relax(network: Network) -> Relaxation:
    """Return the most gainful unit flow from source to sink: a trail, and perhaps stray cycles."""
    split = size, _, tail, head, gain, lower, upper = split_loops(network)
    room, cost = upper - lower, -gain
    supply = sum_by(head, lower, size) - sum_by(tail, lower, size)
    supply[[SOURCE, SINK]] += [1, -1]

    flow = min_cost_flow(tail, head, room, cost, supply)
    feasible = flow is not None
    if flow is None:
        # Let the missing flow bypass the network at a ruinous cost: then the potentials show that
        # nothing can gain.
        others = np.union1d(np.flatnonzero(supply[SINK:]) + SINK, [SINK])
        bypasses = (0, 2 * len(others))
        tail = np.concatenate([tail, others, np.full_like(others, SOURCE)])
        head = np.concatenate([head, np.full_like(others, SOURCE), others])
        room = np.pad(room, bypasses, constant_values=np.abs(supply).sum())
        cost = np.pad(cost, bypasses, constant_values=network.gain @ network.upper + 1)
        flow = min_cost_flow(tail, head, room, cost, supply)
        assert flow is not None

    distances = residual_distances(size, tail, head, room, cost, flow)
    # Starting from one node keeps the wave narrow; the nodes that it misses may start anywhere.
    potential = distances.from_node(SINK)
    potential = distances.relax(np.where(potential == FAR, 0, potential))
    return Relaxation(split, feasible, flow[: len(lower)] + lower, potential)
