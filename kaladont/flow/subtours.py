"""The pieces of a balanced flow: the trail from the source, and subtours that it does not reach."""

import numpy as np

from kaladont.arrays import Ints, sum_by
from kaladont.flow.network import SOURCE, Network
from kaladont.graph.reach import weak_components


class Pieces:
    """A balanced flow, with each node labelled by its piece. The trail's label is SOURCE.

    Merged loops are taken exactly where the rest of the flow comes, or where they are required.
    A ring's mark moves to the best piece that may have it, since that costs nothing.

    >>> from kaladont import build_graph, load_words
    >>> from kaladont.flow.chains import ChainNetwork
    >>> from kaladont.flow.relaxation import heaviest_flow
    >>> network = ChainNetwork(build_graph(load_words(["kava", "lomi", "milo"]))).network
    >>> pieces = Pieces(network, heaviest_flow(network))
    >>> pieces.value, pieces.weight[pieces.subtours()].tolist()
    (1, [2])
    """

    def __init__(self, network: Network, flow: Ints) -> None:
        self._network = network
        self._sort(flow)
        marks = np.flatnonzero(network.is_mark & (network.upper > 0))
        if len(marks) and len(subtours := self.subtours()):
            piece = self.label[network.head[marks]]
            best = np.lexsort((self.weight[piece], self.required[piece]))[-1]
            if piece[best] in subtours and self.rank(piece[best]) > self.rank():
                flow = np.where(network.is_mark, 0, flow)
                flow[marks[best]] = 1
                self._sort(flow)

    def _sort(self, flow: Ints) -> None:
        network = self._network
        tail, head = network.tail, network.head
        self.flow = flow.copy()
        if not network.simple:
            loops = network.is_loop & (network.tag == 0) & (network.upper > 0)
            moves = (flow > 0) & (tail != head)
            visited = np.zeros(network.size, dtype=bool)
            visited[tail[moves]] = visited[head[moves]] = True
            self.flow[loops] = visited[tail[loops]] | (network.lower[loops] > 0)
            self.flow = network.with_visits(self.flow)
        used = np.flatnonzero(self.flow)
        self.label = weak_components(network.size, tail[used], head[used])
        piece, taken = self.label[tail[used]], self.flow[used]
        self.weight = sum_by(piece, network.weight[used] * taken, network.size)
        self.required = sum_by(piece, np.minimum(taken, network.lower[used]), network.size)

    @property
    def value(self) -> int:
        """The weight of the trail."""
        return int(self.weight[SOURCE])

    def rank(self, piece: int = SOURCE) -> tuple[int, int]:
        """Return what makes one piece better than another: required arcs first, then weight."""
        return int(self.required[piece]), int(self.weight[piece])

    def trail(self) -> Ints:
        """Return the flow without its subtours. It is a chain if the network `admits` it."""
        return np.where(self.label[self._network.tail] == SOURCE, self.flow, 0)

    def subtours(self) -> Ints:
        """Return the label of each subtour that gains or has a required arc, the best first."""
        labels = np.flatnonzero((self.weight > 0) | (self.required > 0))
        labels = labels[labels != SOURCE]
        best_first: Ints = labels[np.lexsort((-self.weight[labels], -self.required[labels]))]
        return best_first
