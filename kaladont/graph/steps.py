"""From a trail of arcs back to the edges that the source gave."""

from typing import NamedTuple

import numpy as np

from kaladont.arrays import Ints, Mask, ranges, stable_order
from kaladont.graph.edges import Edges
from kaladont.graph.multigraph import Graph, allowed_copies


class Walk(NamedTuple):
    """A chain as the graph's arcs in playing order, and the node at which it starts."""

    trail: Ints
    start: int


def choose_edges(graph: Graph, trail: Ints) -> Ints:
    """Return an edge for each step of a trail, as positions in `graph.edges`.

    An arc gives its edges in the order of their labels, after those that the question names.
    """
    edges, question = graph.edges, graph.question
    if ((trail < 0) | (trail >= len(graph.count))).any():
        raise ValueError("the graph has no such arc as the trail takes")
    times = np.bincount(trail, minlength=len(graph.count))
    if (times > graph.count).any():
        raise ValueError(f"the trail takes an arc more often than it has {edges.noun}s")

    copies = allowed_copies(edges, question)
    chosen = np.full(len(trail), -1)
    named: list[tuple[str | None, int | None]] = [
        (question.first, 0),
        (question.last, len(trail) - 1),
    ]
    named += [(e, None) for e in question.require if e not in (question.first, question.last)]
    for label, place in named:
        if label is not None:
            arc = graph.arc(label)
            steps = np.flatnonzero((trail == arc) & (chosen < 0)).tolist()
            if steps and place in (None, *steps):  # if not, validation names what is missing
                position = chosen[steps[0] if place is None else place] = edges.position(label)
                copies[position] -= 1
                times[arc] -= 1

    # Number all copies of all edges, arc by arc; each arc then takes a run of those numbers.
    copies = copies[graph.members]
    copies_through = np.cumsum(copies)
    taken = ranges((copies_through - copies)[graph.first_member], times)
    free = np.flatnonzero(chosen < 0)
    members = np.searchsorted(copies_through, taken, side="right")
    chosen[free[stable_order(trail[free])]] = graph.members[members]
    return chosen


def turned_steps(edges: Edges, walk: Ints, start: int) -> Mask:
    """Mark the edges of an undirected walk from `start` that it takes from suffix to prefix."""
    prefix, suffix = edges.prefix[walk], edges.suffix[walk]
    # Exclusive or with both ends of an edge takes either end to the other.
    arrival = start ^ np.bitwise_xor.accumulate(prefix ^ suffix)
    return np.asarray(arrival != suffix)
