"""Strong components, by scipy."""

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from kaladont.arrays import Ints


def strong_components(size: int, tail: Ints, head: Ints) -> Ints:
    """Give two nodes the same label when each can be reached from the other."""
    arcs = coo_array((np.ones(len(tail)), (tail, head)), shape=(size, size))
    return np.asarray(connected_components(arcs, connection="strong")[1], dtype=np.int64)
