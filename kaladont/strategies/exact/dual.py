"""Cuts and dual solutions, priced in exact integers just as the checker will price them."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from kaladont.arrays import Ints, stable_order, sum_by
from kaladont.flow.network import SINK, SOURCE, Network


class Limits(NamedTuple):
    """How often each arc may be taken in one case of the proof."""

    lower: Ints
    upper: Ints


class Cut(NamedTuple):
    """To take `arcs`, which start `inside`, a trail must come in from outside.

    So `shares @ flow[arcs] <= most * flow[entering].sum()`, where `most` is the left side with
    every arc at its upper limit.
    """

    arcs: Ints
    shares: Ints
    most: int
    inside: Ints
    entering: Ints


def cut_rows(cuts: list[Cut]) -> tuple[Ints, Ints, Ints]:
    """Return the cuts as sums that are never negative: the row, arc and factor of each term."""
    arcs, shares, most, _, entering = zip(*cuts, strict=True)
    row = np.repeat(np.tile(np.arange(len(cuts)), 2), [len(part) for part in arcs + entering])
    taken = np.concatenate(shares)
    factor = np.concatenate([-taken, np.array(most)[row[len(taken) :]]])
    return row, np.concatenate(arcs + entering), factor


@dataclass(frozen=True)
class Dual:
    """Potentials on nodes and weights on cuts, all `scale` times their true size.

    With scale 0 the gains drop out, and a negative total shows that there is no flow at all.
    """

    scale: int
    potential: Ints
    weight: dict[int, int]  # by position in the list of cuts

    def prices(self, network: Network, cuts: list[Cut]) -> Ints:
        tail, head = network.balance_ends()
        price = self.scale * network.gain - self.potential[tail] + self.potential[head]
        return price + self.cut_prices(network, cuts)

    def cut_prices(self, network: Network, cuts: list[Cut]) -> Ints:
        """Return the part of each arc's price that comes from the cuts."""
        if not self.weight:
            return np.zeros_like(network.gain)
        row, arc, factor = cut_rows([cuts[at] for at in self.weight])
        return sum_by(arc, factor * np.array(list(self.weight.values()))[row], len(network.gain))

    def total(self, price: Ints, limits: Limits) -> int:
        """Return a number that `scale` times no trail's gain exceeds."""
        best = price @ np.where(price > 0, limits.upper, limits.lower)
        return int(self.potential[SOURCE] - self.potential[SINK] + best)

    def bound(self, network: Network, cuts: list[Cut], limits: Limits) -> int | None:
        """Return the bound proved within these limits, if any; 0 if they admit no chain."""
        total = self.total(self.prices(network, cuts), limits)
        if total < 0:
            return 0
        return total // self.scale if self.scale else None

    def narrow(self, network: Network, cuts: list[Cut], limits: Limits, beaten: int) -> Limits:
        """Return the limits that every trail gaining more than `beaten` must keep."""
        price = self.prices(network, cuts)
        room = (self.total(price, limits) - self.scale * (beaten + 1)) // np.maximum(abs(price), 1)
        lower, upper = limits
        return Limits(
            np.where(price > 0, np.maximum(lower, upper - room), lower),
            np.where(price < 0, np.minimum(upper, lower + room), upper),
        )


def loop_cuts(network: Network) -> list[Cut]:
    """Return, for each loop arc in order, the cut that ties it to a visit of its key."""
    loops = np.flatnonzero(network.is_loop)
    others = np.flatnonzero(~network.is_loop)
    others = others[stable_order(network.head[others])]
    keys = network.head[loops]
    begin, end = np.searchsorted(network.head[others], [keys, keys + 1]).tolist()
    one = np.ones(1, dtype=np.int64)
    return [
        Cut(loops[at : at + 1], one, 1, keys[at : at + 1], others[begin[at] : end[at]])
        for at in range(len(loops))
    ]
