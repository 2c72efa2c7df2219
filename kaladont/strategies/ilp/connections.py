"""A network as connectivity sees it, so that one set of rules serves every kind of question."""

from typing import NamedTuple

import numpy as np

from kaladont.arrays import Ints
from kaladont.flow.network import FIRST_KEY, SINK, SOURCE, Network


class Entries(NamedTuple):
    """The ways into nodes. Each use of `arc` counts `factor` times as a step from tail to head.

    A chain that visits a set of nodes without the source makes at least `per_visit` steps into it.
    Directed, that is 1, and the entries are the arcs. Undirected, it is 2, because the chain also
    leaves: each edge is an entry to both its ends, and the sink is taken as part of the source.
    """

    arc: Ints
    tail: Ints
    head: Ints
    factor: Ints
    per_visit: int


class Incidences(NamedTuple):
    """Pairs of an arc and a node: a chain that takes the arc visits the node."""

    arc: Ints
    node: Ints


def entries_of(network: Network) -> Entries:
    tail, head = network.tail, network.head
    forward = np.flatnonzero((tail != head) & (head != SINK))
    if not network.undirected:
        return Entries(forward, tail[forward], head[forward], np.ones_like(forward), 1)
    backward = np.flatnonzero((tail != head) & (tail != SOURCE))
    arcs = np.concatenate([forward, backward])
    return Entries(
        arc=arcs,
        tail=np.concatenate([tail[forward], np.where(head == SINK, SOURCE, head)[backward]]),
        head=np.concatenate([head[forward], tail[backward]]),
        factor=np.where(network.is_mark[arcs], 2, 1),  # a mark stands for both ends of a ring
        per_visit=2,
    )


def incidences_of(network: Network) -> Incidences:
    """Pair each arc with its tail and, if it may be walked either way, with its head too."""
    tail, head = network.tail, network.head
    at_tail = np.flatnonzero(tail >= FIRST_KEY)
    at_head = np.flatnonzero((head >= FIRST_KEY) & (tail != head) & network.undirected)
    return Incidences(
        np.concatenate([at_tail, at_head]), np.concatenate([tail[at_tail], head[at_head]])
    )
