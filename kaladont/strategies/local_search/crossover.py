"""The best of two chains, part by part: the partition crossover of Whitley, Hains and Howe."""

import numpy as np

from kaladont.arrays import Ints, sum_by
from kaladont.flow.network import SOURCE, Network
from kaladont.graph.reach import weak_components

_MOST_PARTS = 12  # tried one by one, if they cannot be taken all at once


def crossover(network: Network, chain: Ints, other: Ints) -> Ints:
    """Return a chain with those parts of another in which that is heavier, as far as they fit.

    The arcs on which two flows differ fall into components, and each is balanced by itself. So a
    run that gained in one place and lost more in another has not been in vain.
    """
    differ = np.flatnonzero((chain != other) & ~network.is_mark)
    tail, change = network.tail[differ], (other - chain)[differ]
    part = weak_components(network.size, tail, network.head[differ])[tail]
    gain = sum_by(part, network.weight[differ] * change, network.size)
    better = np.flatnonzero(gain > 0)
    better = better[np.argsort(-gain[better], kind="stable")]
    choices = [better, *better[:_MOST_PARTS, None]] if len(better) > 1 else better[:, None]
    for parts in choices:
        mixed, taken = chain.copy(), differ[np.isin(part, parts, kind="table")]
        mixed[taken] = other[taken]
        if _is_whole(network, mixed) and network.admits(mixed):
            chain = mixed
            if len(parts) == len(better):
                break
    return chain


def _is_whole(network: Network, flow: Ints) -> bool:
    tail, head = network.tail[flow > 0], network.head[flow > 0]
    return bool((weak_components(network.size, tail, head)[tail] == SOURCE).all())
