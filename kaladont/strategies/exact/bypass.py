"""Separating bypass cuts, which an undirected simple chain keeps because it passes a node once.

To visit a pocket behind a cut node, the chain must end there. Connectivity cuts alone let half a
visit go in and come out by the same node.
"""

import numpy as np

from kaladont.arrays import Floats
from kaladont.flow.cut_nodes import pockets
from kaladont.flow.network import Network
from kaladont.strategies.exact.cuts import Borders, Cut, bypass_cut
from kaladont.strategies.exact.highs import EPSILON

_VIOLATION = 0.02  # cuts that are violated by less cost more time than they save


class BypassSeparator:
    """Finds violated bypass cuts among the pockets of a flow's support."""

    def __init__(self, whole: Network) -> None:
        self._whole, self._borders = whole, Borders(whole)
        self._edges = np.flatnonzero((whole.tail != whole.head) & ~whole.is_end)
        self._visit_at = np.zeros(whole.size, dtype=np.int64)
        self._visit_at[whole.tail[whole.is_visit]] = np.flatnonzero(whole.is_visit)

    def violated_cuts(self, flow: Floats) -> list[Cut]:
        whole, visits = self._whole, flow[self._visit_at]
        ends = np.flatnonzero(whole.is_end)
        at_end = np.bincount(np.maximum(whole.tail, whole.head)[ends], flow[ends], whole.size)
        edges = self._edges[flow[self._edges] > EPSILON]
        violated = {}  # pockets lie within each other, so keep the innermost for each node
        for pocket in pockets(whole.size, whole.tail[edges], whole.head[edges]):
            fullest = pocket.nodes[visits[pocket.nodes].argmax()]
            if visits[fullest] > at_end[pocket.nodes].sum() + _VIOLATION:
                violated[fullest] = pocket
        cuts = (
            bypass_cut(whole, gate, inside, self._borders.of(inside), self._visit_at[fullest])
            for fullest, (gate, inside) in violated.items()
        )
        return [cut for cut in cuts if cut.slack(flow) < -_VIOLATION]
