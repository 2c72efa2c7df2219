"""PyMatching, as a function and as a program: nothing can interrupt it but the end of its process.

The program reads two arrays from standard input, and writes one. It imports nothing of ours.
"""

import sys

import numpy as np
from numpy.typing import NDArray


def cheapest_join(edges: NDArray[np.int64], odd: NDArray[np.bool_]) -> NDArray[np.int64]:
    """Mark the cheapest edges that meet the `odd` nodes, and no others, an odd number of times.

    The rows of `edges` are their two ends and their costs. To PyMatching this is the decoding of a
    syndrome, which needs no matrix of distances.

    >>> cheapest_join(np.array([[0, 1, 0], [1, 2, 2], [1, 1, 5]]), np.array([1, 0, 1]) > 0).tolist()
    [1, 1, 0]
    """
    from pymatching import Matching
    from scipy.sparse import csc_matrix

    ends, cost = np.sort(edges[:2], axis=0).T.ravel(), edges[2]
    columns = np.ones_like(ends, np.uint8), ends, 2 * np.arange(len(cost) + 1)
    incidence = csc_matrix(columns, shape=(len(odd), len(cost)))
    matching = Matching.from_check_matrix(incidence, weights=cost.astype(float))
    return np.asarray(matching.decode(odd.astype(np.uint8)), dtype=np.int64)


if __name__ == "__main__":
    np.save(sys.stdout.buffer, cheapest_join(np.load(sys.stdin.buffer), np.load(sys.stdin.buffer)))
