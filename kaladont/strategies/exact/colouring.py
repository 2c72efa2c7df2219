"""Colour cuts: in a bipartite graph, the colours of a trail's ends fix the parity of its weight.

A linear program does not know that. On a grid it happily takes an odd number of edges between two
black squares, and no branching on single edges stops it.
"""

from itertools import product

import numpy as np

from kaladont.arrays import Mask
from kaladont.flow.network import SINK, SOURCE, Network
from kaladont.graph.reach import weak_components
from kaladont.strategies.exact.cuts import Cut


def two_colouring(network: Network) -> Mask | None:
    """Colour the nodes so that just the edges of odd weight join the two colours, if they can.

    >>> from kaladont import build_graph, load
    >>> from kaladont.flow.chains import ChainNetwork
    >>> square = ChainNetwork(build_graph(load([(0, 1), (1, 2), (2, 3), (3, 0)]))).network
    >>> two_colouring(square)[2:].tolist()
    [False, True, False, True]
    """
    size, edges = network.size, ~network.is_end & (network.tail != network.head)
    tail, head, other = network.tail[edges], network.head[edges], size * (network.weight[edges] % 2)
    # Node v + size stands for v in the other colour.
    label = weak_components(
        2 * size, np.append(tail, tail + size), np.append(head + other, head + size - other)
    )
    return None if (label[:size] == label[size:]).any() else label[:size] > label[size:]


def colour_cuts(network: Network, colour: Mask, least: int) -> list[Cut]:
    """Return cuts for the trails that weigh at least `least`.

    Count the weight, and once more each arc that is *odd*: whose weight and number of coloured
    ends add up to an odd number. That sum has the parity of the coloured nodes' supply, so if
    `least` has the other parity, the sum is at least `least + 1`.
    """
    cuts = []
    for ends in product([False, True], repeat=2):
        coloured = colour.copy()
        coloured[[SOURCE, SINK]] = ends
        if (least + network.supply[coloured].sum()) % 2:
            is_odd = (network.weight + coloured[network.tail] + coloured[network.balance_head]) % 2
            factors = network.weight + is_odd
            arcs, inside = np.flatnonzero(factors), np.flatnonzero(coloured)
            cuts.append(Cut(-least - 1, arcs, factors[arcs], "colour", arcs[:0], inside=inside))
    return cuts
