"""Finding the connectivity cuts that a solution, whole or fractional, violates."""

from collections.abc import Iterator

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import breadth_first_order, maximum_flow

from kaladont.arrays import Floats, Ints, Mask
from kaladont.budget import Budget
from kaladont.flow.network import SINK, SOURCE
from kaladont.strategies.ilp.model import Cut, Model

_UNIT = 10_000  # scipy's maximum flow takes integers
_SLACK = _UNIT // 50  # a cut violated by less is not worth a round
_MOST_WITNESSES = 32  # each is a row of the model, and a large set would double its size


def violated_cuts(model: Model, x: Floats, budget: Budget, *, integral: bool) -> Iterator[Cut]:
    """Yield sets of nodes that x enters less than it visits one of them.

    A node is visited to the extent of the fullest arc that uses it, or fully if x is `integral`. If
    less than that can flow to it from the source, the nodes on its side of a minimum cut are such a
    set. Nodes that whole arcs lead to from a well-connected one are skipped, which is quicker, and
    misses no subtour of an integral solution.
    """
    network, size, entries = model.network, model.network.size, model.entries
    fullness = np.minimum(x, 1) if integral else x / np.maximum(model.upper, 1)
    extent = np.zeros(size)
    np.maximum.at(extent, network.tail, _UNIT * fullness)
    if network.undirected:
        np.maximum.at(extent, network.head, _UNIT * fullness)
    extent[[SOURCE, SINK]] = 0

    def matrix(chosen: Mask, values: Floats) -> csr_array:
        ends = entries.tail[chosen].astype(np.int32), entries.head[chosen].astype(np.int32)
        return csr_array((np.rint(values[chosen]).astype(np.int32), ends), shape=(size, size))

    def cut_round(nodes: Ints) -> Cut:
        return Cut(nodes, nodes[np.argsort(-extent[nodes], kind="stable")[:_MOST_WITNESSES]])

    steps = _UNIT * x[entries.arc] * entries.factor
    capacity = matrix(steps >= 1, np.minimum(steps / entries.per_visit, _UNIT))
    whole = matrix(steps > _UNIT - 1, np.ones_like(steps))

    # Strong components come first: a cut round part of one is dodged by using another part.
    component = model.component
    outer = component[entries.tail] != component[entries.head]
    entered = np.bincount(component[entries.head[outer]], steps[outer] / entries.per_visit, size)
    for label in np.unique(component[extent > entered[component] + _SLACK]).tolist():
        if budget.expired:
            return
        yield cut_round(np.flatnonzero(component == label))

    visited = extent.copy()  # but 0 at the nodes that need no trying
    visited[_reached(whole, SOURCE)] = 0
    for node in np.argsort(-visited, kind="stable").tolist():
        if visited[node] > _SLACK:
            if budget.expired:
                return
            most = maximum_flow(capacity, SOURCE, node)
            if most.flow_value < visited[node] - _SLACK:
                nodes = np.sort(_reached((capacity - most.flow > 0).T, node))
                visited[nodes] = 0
                yield cut_round(nodes)
            else:
                visited[_reached(whole, node)] = 0


def _reached(arcs: csr_array, start: int) -> Ints:
    return np.asarray(breadth_first_order(arcs, start, return_predecessors=False), dtype=np.int64)
