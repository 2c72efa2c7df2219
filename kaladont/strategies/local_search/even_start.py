"""A chain to start from in an undirected network: nearly all its edges, with even degrees."""

import numpy as np
from scipy.sparse import coo_array, csgraph

from kaladont.arrays import Ints, sum_by
from kaladont.flow.network import SOURCE, Network
from kaladont.flow.subtours import Pieces
from kaladont.graph.reach import weak_components


def even_start(network: Network, chain: Ints) -> Ints:
    """Add to a chain all the edges that it has left, but for a few that would make degrees odd.

    Those are a T-join within a lightest spanning forest: a tree edge goes if an odd number of odd
    nodes lie below it. Edges in groups are not added.

    >>> from kaladont import Question, build_graph, load
    >>> from kaladont.flow.chains import ChainNetwork
    >>> edges = load([(0, 1), (1, 2), (2, 3), (3, 1), (3, 4)])
    >>> chains = ChainNetwork(build_graph(edges, Question(undirected=True)))
    >>> len(chains.trail(even_start(chains.network, chains.flow(np.array([0]), start=0))))
    4
    """
    tail, head, size = network.tail, network.head, network.size
    added = np.where(
        (tail != head) & ~network.is_end & (network.tag == 0), network.upper - chain, 0
    )
    is_odd = ((sum_by(tail, added, size) + sum_by(head, added, size)) % 2).tolist()
    for node, parent, arc in reversed(_forest(network, np.flatnonzero(added))):
        if is_odd[node]:
            added[arc] -= 1
            is_odd[parent] ^= 1
    return Pieces(network, chain + added).trail()


def _forest(network: Network, arcs: Ints) -> list[tuple[int, int, int]]:
    """Return each node of a lightest spanning forest, with its parent and their arc, top down."""
    size = network.size
    arcs = arcs[np.argsort(network.weight[arcs], kind="stable")]
    pairs = network.tail[arcs] * size + network.head[arcs]
    arcs = arcs[np.sort(np.unique(pairs, return_index=True)[1])]  # the lightest of parallel ones
    # The source is made the parent of every tree, so that one search reaches them all.
    roots = np.unique(weak_components(size, network.tail[arcs], network.head[arcs]))[1:]
    tail = np.append(network.tail[arcs], np.full_like(roots, SOURCE))
    head = np.append(network.head[arcs], roots)
    ends = np.array([tail, head], dtype=np.int32)  # which older releases of scipy require
    ranked = coo_array((np.arange(len(tail)) + 1.0, ends), shape=(size, size))
    tree = csgraph.breadth_first_tree(csgraph.minimum_spanning_tree(ranked), SOURCE, directed=False)
    order = csgraph.breadth_first_order(tree, SOURCE, return_predecessors=False)

    branches = tree[order].tocoo()  # in the order of the parents
    real = branches.row > 0
    arc = arcs[branches.data[real].astype(np.int64) - 1]
    columns = branches.col[real], order[branches.row[real]], arc
    return list(zip(*(column.tolist() for column in columns), strict=True))
