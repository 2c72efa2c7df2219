"""Repeats in an undirected network: a minimum T-join, the cheapest edges that mend all parities."""

from dataclasses import replace

import numpy as np

from kaladont.arrays import Ints, Mask, run_starts, sum_by
from kaladont.covering.network import Network, ShortestPaths
from kaladont.covering.repeats import CHECKED, Repeats
from kaladont.flow.paths import FAR

# PyMatching takes whole weights up to 2^24 - 1 as they are. Distances are held far within 32 bits.
_HEAVIEST, _FARTHEST = (1 << 24) - 1, 1 << 28
MAX_EXACT_ODD = 200  # odd nodes that networkx is given to match, in time cubic in their number


def undirected_repeats(network: Network) -> Repeats:
    """Find the cheapest edges that give every node an even degree, but for the route's two ends."""
    size, tail, head = network.size, network.tail, network.head
    odd = (sum_by(tail, network.needed, size) + sum_by(head, network.needed, size)) % 2 == 1
    odd[-2:] = True
    inner = network.only(np.flatnonzero(np.maximum(tail, head) < size - 2))
    distance = ShortestPaths(inner, int(network.touched_by(network.needed).argmax())).distance
    diameter = 2 * int(distance[distance < FAR].max())  # or less

    # A toll keeps the join from passing through an added node for nothing. Where that node's edges
    # have costs, they stand for paths through the start, which the join is welcome to take.
    cost, tolls = network.cost.copy(), 0
    for at_added_node in (tail == size - 2, head == size - 1):
        if at_added_node.sum() > 1 and not cost[at_added_node].any():
            cost[at_added_node] += diameter + 1
            tolls += diameter + 1
    network = replace(network, cost=cost)
    useful = _useful_edges(network, diameter)
    join = _t_join(network.only(useful), odd, diameter)
    times = np.zeros_like(cost)
    times[useful] = join.times
    bound = max(join.bound - tolls, 0)
    return Repeats(times, bound, join.basis if bound else CHECKED)


def _useful_edges(network: Network, diameter: int) -> Ints:
    """Return the cheapest edge between each two nodes, unless any path is cheaper."""
    low, high = np.minimum(network.tail, network.head), np.maximum(network.tail, network.head)
    pair = low * network.size + high
    order = np.lexsort([network.cost, pair])
    cheapest = order[run_starts(pair[order])]
    is_added = high >= network.size - 2
    is_useful = (low != high) & (is_added | (network.cost <= diameter))
    return np.compress(is_useful[cheapest], cheapest)


def _t_join(network: Network, odd: Mask, diameter: int) -> Repeats:
    """Costs that are too fine for PyMatching are rounded down, so that its optimum is a bound."""
    heaviest = int(network.cost.max())
    unit = max(int(np.gcd.reduce(network.cost)), 1)
    farthest = diameter + 2 * heaviest
    unit *= max(1, -(-heaviest // unit // _HEAVIEST), -(-farthest // unit // _FARTHEST))
    rounded = replace(network, cost=network.cost // unit)
    times = _by_pymatching(rounded, odd)
    bound = unit * rounded.price(times)
    if bound == network.price(times):
        return Repeats(times, bound, "on PyMatching's word")
    if odd.sum() > MAX_EXACT_ODD:
        return Repeats(times, bound, "on PyMatching's word, for weights rounded down")
    times = _by_networkx(network, odd)
    return Repeats(times, network.price(times), "on networkx's word")


def _by_pymatching(network: Network, odd: Mask) -> Ints:
    """Decoding a syndrome on a graph is finding a minimum T-join, with no matrix of distances."""
    from pymatching import Matching
    from scipy.sparse import csc_matrix

    edges = len(network.cost)
    ends = np.sort([network.tail, network.head], axis=0).T.ravel()
    columns = np.ones(2 * edges, dtype=np.uint8), ends, 2 * np.arange(edges + 1)
    incidence = csc_matrix(columns, shape=(network.size, edges))
    matching = Matching.from_check_matrix(incidence, weights=network.cost.astype(float))
    return np.asarray(matching.decode(odd.astype(np.uint8)), dtype=np.int64)


def _by_networkx(network: Network, odd: Mask) -> Ints:
    """Match the odd nodes by their distances, as Edmonds and Johnson did, in exact integers."""
    import networkx as nx

    graph = nx.Graph()
    edges = zip(network.tail.tolist(), network.head.tolist(), network.cost.tolist(), strict=True)
    for arc, (u, v, cost) in enumerate(edges):
        graph.add_edge(u, v, weight=cost, arc=arc)
    nodes, pairs = np.flatnonzero(odd).tolist(), nx.Graph()
    for u in nodes:
        distance = nx.single_source_dijkstra_path_length(graph, u)
        pairs.add_weighted_edges_from((u, v, distance[v]) for v in nodes if u < v)
    times = np.zeros_like(network.cost)
    for u, v in nx.min_weight_matching(pairs):
        for edge in nx.utils.pairwise(nx.dijkstra_path(graph, min(u, v), max(u, v))):
            times[graph.edges[edge]["arc"]] ^= 1
    return times
