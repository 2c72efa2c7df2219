"""The kinds of cut: inequalities that every chain keeps, and a relaxed flow may break.

Each is a step of the certificate, from which the checker works out the same row for itself.
"""

from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np

from kaladont.arrays import Buckets, Floats, Ints, Mask, Terms, members
from kaladont.flow.network import Network
from kaladont.flow.relaxation import merged_loops

_LARGEST_SHARE = 1000  # larger ones would make the linear program ill-conditioned
_NOTHING = np.zeros(0, dtype=np.int64)


class Cut(NamedTuple):
    """The inequality `constant + factors @ flow[arcs] >= 0`, and what the proof says of it."""

    constant: int
    arcs: Ints
    factors: Ints
    kind: Literal["cut", "enter", "bypass", "parity", "colour", "group", "side"]
    listed: Ints  # the arcs that its step names
    shares: Ints = _NOTHING  # of those arcs, in a connectivity cut
    inside: Ints = _NOTHING  # the nodes that its step names
    partners: Ints = _NOTHING  # of the listed arcs in a parity cut: the opposite arc, or -1
    number: int = 0  # of a side constraint

    def slack(self, flow: Floats) -> float:
        return float(self.constant + self.factors @ flow[self.arcs])


def cut_rows(cuts: Sequence[Cut]) -> Terms:
    """Return the left sides of some cuts, without their constants, as a matrix."""
    row = np.repeat(np.arange(len(cuts)), [len(cut.arcs) for cut in cuts])
    arcs = np.concatenate([_NOTHING, *(cut.arcs for cut in cuts)])
    return Terms(row, arcs, np.concatenate([_NOTHING, *(cut.factors for cut in cuts)]))


class Borders:
    """Finds the arcs by which a set of nodes is entered, in time proportional to its own arcs."""

    def __init__(self, network: Network) -> None:
        arcs = np.flatnonzero(network.tail != network.head)
        near, far = network.head[arcs], network.tail[arcs]
        if network.undirected:
            arcs, near, far = np.tile(arcs, 2), np.append(near, far), np.append(far, near)
        self._arcs, self._far, self._at = arcs, far, Buckets(near, network.size)
        self._inside: Mask = np.zeros(network.size, dtype=bool)

    def of(self, nodes: Ints) -> Ints:
        places = self._at.of(nodes)
        self._inside[nodes] = True
        places = places[~self._inside[self._far[places]]]
        self._inside[nodes] = False
        return self._arcs[places]


def connectivity_cut(network: Network, inside: Ints, border: Ints, arcs: Ints, shares: Ints) -> Cut:
    """To take `arcs`, which touch the nodes `inside`, a trail must come in across the `border`.

    With `most` for the left side at full capacity, `shares @ x[arcs] <= most * x[border].sum()`.
    An undirected trail crosses the border twice, unless it is a ring that is marked inside.
    """
    most = int(shares @ network.upper[arcs])
    crossings = 2 if network.undirected else 1
    on_border = most * np.where(network.is_mark[border], crossings, 1)
    factors = np.concatenate([-crossings * shares, on_border])
    return Cut(0, np.concatenate([arcs, border]), factors, "cut", arcs, shares, inside)


def entering_cut(network: Network, inside: Ints, border: Ints, required: Ints) -> Cut:
    """A `required` arc touches the nodes `inside`, so a trail does come in across the `border`."""
    crossings = 2 if network.undirected else 1
    factors = np.where(network.is_mark[border], crossings, 1)
    return Cut(-crossings, border, factors, "enter", required, inside=inside)


def shares_from(price: Floats) -> Ints:
    """Return small whole numbers in proportion to the positive prices.

    >>> shares_from(np.array([2.0, -1, 5])).tolist(), shares_from(np.array([2e9, 5e9])).tolist()
    ([2, 0, 5], [400, 1000])
    """
    largest = max(_LARGEST_SHARE, price.max(initial=0))
    return np.asarray(np.rint(price.clip(0) * (_LARGEST_SHARE / largest)), dtype=np.int64)


def bypass_cut(network: Network, gate: int, inside: Ints, border: Ints, visit: int) -> Cut:
    """To make a `visit` inside, a simple chain must cross the border elsewhere than at the `gate`.

    It crosses twice, and cannot come and go by one node, unless it is a ring that is marked there.
    """
    others = border[(network.tail[border] != gate) & (network.head[border] != gate)]
    if network.ring:
        others = np.append(others, np.flatnonzero(network.is_mark & (network.head == gate)))
    arcs, factors = np.append(visit, others), np.append(-1, np.ones_like(others))
    return Cut(0, arcs, factors, "bypass", arcs[:1], inside=np.append(gate, inside))


def group_cuts(network: Network) -> list[Cut]:
    """Return, for each group, the cut that allows one of its arcs."""
    row, arc, _ = network.groups
    members = np.split(arc, np.flatnonzero(np.diff(row)) + 1) if len(arc) else []
    return [Cut(1, arcs, -np.ones_like(arcs), "group", arcs) for arcs in members]


def side_cuts(network: Network) -> list[Cut]:
    """Return the question's side constraints, which are in the proof as cuts."""
    row, arc, amount = network.side.amounts
    rows = members(row, np.arange(len(network.side)))
    return [
        Cut(int(most), arc[terms], -amount[terms], "side", _NOTHING, number=number)
        for number, (terms, most) in enumerate(zip(rows, network.side.most, strict=True))
    ]


def loop_cuts(network: Network) -> list[Cut]:
    """Return, for each merged loop of a directed network, the cut that ties it to a visit."""
    loops = np.flatnonzero(merged_loops(network))
    others = np.flatnonzero(~network.is_loop)
    nodes, one, cuts = network.head[loops], np.ones(1, dtype=np.int64), []
    for at, entering in enumerate(members(network.head[others], nodes)):
        loop = loops[at : at + 1]
        arcs = np.concatenate([loop, others[entering]])
        factors = np.ones_like(arcs)
        factors[0] = -1
        cuts.append(Cut(0, arcs, factors, "cut", loop, one, nodes[at : at + 1]))
    return cuts
