"""The undirected graph inside a directed network whose nodes are split and whose arcs are paired.

A simple path that is turned round is another simple path. In the directed network that changes
every arc, which no short cycle does; in the undirected one it changes nothing.
"""

import numpy as np

from kaladont.arrays import Ints
from kaladont.flow.network import FIRST_KEY, SINK, SOURCE, VISITS, Network
from kaladont.graph.euler import euler_trail

_LEAST_SHARE = 0.9  # of the arcs, that the undirected network must stand for


class Unsplit:
    """An undirected, simple `network` whose chains are chains of a directed one, or None.

    A *passage* is an arc that can be taken once, and is the only way on from its tail and the only
    way to its head. It becomes a node. Two opposite arcs of one weight between passages become an
    edge.
    """

    def __init__(self, directed: Network) -> None:
        self._directed = directed
        self.network: Network | None = None
        if directed.undirected or directed.lower.any() or len(directed.groups.arc):
            return
        tail, head, size = directed.tail, directed.head, directed.size
        is_open = directed.upper > 0
        inner = np.flatnonzero(is_open & ~directed.is_end)
        alone = (np.bincount(tail[inner])[tail[inner]] == 1) & (directed.upper[inner] == 1)
        passages = inner[alone & (np.bincount(head[inner])[head[inner]] == 1)]
        uses = np.bincount(np.append(tail[passages], head[passages]), minlength=size)
        passages = passages[(uses[tail[passages]] == 1) & (uses[head[passages]] == 1)]
        if not len(passages):
            return

        # The new node that an arc leaves, and the one that it enters.
        nodes = FIRST_KEY + np.arange(len(passages))
        left, entered = np.full((2, size), -1)
        left[SOURCE], entered[SINK] = SOURCE, SINK
        left[head[passages]] = entered[tail[passages]] = nodes
        near, far = left[tail], entered[head]
        kept = is_open & (near >= 0) & (far >= 0) & (near != far)

        # Between two nodes, one arc stands for each direction.
        between = np.flatnonzero(kept & ~directed.is_end)
        codes, first = np.unique(near[between] * size + far[between], return_index=True)
        between = between[first]
        turned = far[between] * size + near[between]
        twins = between[np.searchsorted(codes, turned).clip(max=len(codes) - 1)]
        paired = (near[twins] == far[between]) & (far[twins] == near[between])
        paired &= (directed.weight[twins] == directed.weight[between]) & (between < twins)
        if len(passages) + 2 * paired.sum() <= _LEAST_SHARE * len(inner):
            return

        ends = np.flatnonzero(kept & directed.is_end & ((near != SOURCE) | (far != SINK)))
        self._arcs = arcs = np.concatenate([between[paired], ends, passages])
        self._twins = np.concatenate([twins[paired], ends, passages])
        near[passages] = far[passages] = nodes
        self.network = Network(
            FIRST_KEY + len(nodes),
            near[arcs],
            far[arcs],
            directed.weight[arcs],
            np.where(near[arcs] == far[arcs], VISITS, 0),
            np.zeros_like(arcs),
            np.ones_like(arcs),
            ring=directed.ring,
            undirected=True,
            simple=True,
        )

    def split(self, chain: Ints) -> Ints:
        """Return the directed network's flow for a chain of the undirected one."""
        network = self.network
        assert network is not None
        tail, head = network.tail, network.head
        start = int(head[network.is_mark & (chain > 0)][0]) if network.ring else SOURCE
        walked = np.where(network.is_mark | network.is_visit, 0, chain)
        steps = euler_trail(tail, head, walked, start, undirected=True)
        reached = start ^ np.bitwise_xor.accumulate(tail[steps] ^ head[steps])
        turned = steps[reached != head[steps]]
        arcs = self._arcs.copy()
        arcs[turned] = self._twins[turned]
        return np.bincount(arcs[chain > 0], minlength=len(self._directed.tail))
