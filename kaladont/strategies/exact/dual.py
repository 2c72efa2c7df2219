"""Dual solutions, priced in exact integers just as the checker will price them.

Weak duality: take `scale` times a trail's weight, add each node's potential times (supply less
balance), which is 0, and each cut times its multiplier, which is not negative. The result is a
constant plus a *price* (a reduced cost) times the flow on each arc. With every arc at its better
limit it is a bound, whatever the potentials and multipliers are.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from kaladont.arrays import Floats, Ints, sum_by
from kaladont.flow.network import SINK, SOURCE, Network
from kaladont.flow.relaxation import Limits, Split, fixed_by_prices
from kaladont.strategies.exact.cuts import Cut, cut_rows

_LARGEST = 2.0**62  # sums that may pass this are done in Python's own integers


class Priced(NamedTuple):
    """`scale` times no trail's weight exceeds `constant + price @ flow`."""

    scale: int
    constant: int
    price: Ints
    floor: int = 0  # the network's

    def total(self, limits: Limits) -> int:
        best = np.where(self.price > 0, limits.upper, limits.lower)
        return self.constant + int(self.price @ best)

    def bound(self, limits: Limits) -> int | None:
        """Return the bound proved within these limits, if any; `floor` if they admit no chain.

        >>> priced = Priced(scale=2, constant=3, price=np.array([2, -1]))
        >>> priced.bound(Limits(lower=np.array([0, 0]), upper=np.array([4, 4])))
        5
        """
        total = self.total(limits)
        if self.scale:
            return max(self.floor, total // self.scale)
        return self.floor if total < 0 else None

    def per_unit(self) -> Floats:
        """Return the prices at their true size, roughly."""
        return np.asarray(self.price / max(1, self.scale), dtype=float)

    def narrow(self, limits: Limits, cutoff: int) -> Limits:
        """Reduced-cost fixing: return the limits that every trail heavier than `cutoff` keeps."""
        slack = self.total(limits) - self.scale * (cutoff + 1)
        return fixed_by_prices(limits, self.price, slack)


@dataclass(frozen=True)
class Dual:
    """Potentials on nodes and multipliers on cuts, all `scale` times their true size.

    With scale 0 the weights drop out, and a negative total shows that there is no flow at all.
    """

    scale: int
    potential: Ints
    multipliers: Mapping[int, int] = field(default_factory=dict)  # by position among the cuts

    def priced(self, network: Network, cuts: Sequence[Cut]) -> Priced:
        used = [cuts[at] for at in self.multipliers]
        row, arc, factor = cut_rows(used)
        sizes = np.array(list(self.multipliers.values()), dtype=float)
        largest = (
            self.scale * float(abs(network.weight).max(initial=1))
            + 2 * float(abs(self.potential).max())
            + np.bincount(arc, sizes[row] * abs(factor)).max(initial=0)
        )
        largest = max(largest, sizes.max(initial=0))
        exact = np.int64 if largest * (2 + network.upper.sum()) < _LARGEST else object

        potential = self.potential.astype(exact)
        multiplier = np.array(list(self.multipliers.values()), dtype=exact)
        at_tail, at_head = network.end_factors
        price = self.scale * network.weight.astype(exact)
        price -= at_tail * potential[network.tail] + at_head * potential[network.balance_head]
        price += sum_by(arc, factor * multiplier[row], len(price))
        constant = sum(int(network.supply[end]) * int(potential[end]) for end in (SOURCE, SINK))
        constant += sum(
            m * cut.constant for m, cut in zip(self.multipliers.values(), used, strict=True)
        )
        return Priced(self.scale, constant, price, network.floor)

    def from_cuts(self, network: Network, cuts: Sequence[Cut]) -> Floats:
        """Return roughly the part of each arc's price that comes from the cuts, at true size."""
        row, arc, factor = cut_rows([cuts[at] for at in self.multipliers])
        sizes = np.array(list(self.multipliers.values()), dtype=float) / max(1, self.scale)
        return np.bincount(arc, sizes[row] * factor, len(network.weight)).astype(float)


def unsplit(split: Split, scale: int, potential: Ints) -> Dual:
    """Translate potentials on a split network for the whole one, whose first cuts are `loop_cuts`.

    What an entry's potential exceeds its exit's by is the multiplier of that node's loop cut.
    """
    exits = potential[split.exit_of]
    excess = (potential[: len(exits)] - exits)[split.exit_of >= len(exits)]
    return Dual(scale, exits, {cut: m for cut, m in enumerate(excess.tolist()) if m > 0})


def rounded(values: Floats) -> Ints:
    """Return the nearest whole numbers, of whatever size."""
    if abs(values).max(initial=0) < _LARGEST / 4:
        return np.asarray(np.rint(values), dtype=np.int64)
    return np.array([round(value) for value in values.tolist()], dtype=object)
