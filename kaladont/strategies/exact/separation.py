"""Finding cuts that a fractional flow violates: parts that it uses more than it enters."""

import numpy as np
from ortools.graph.python.max_flow import SimpleMaxFlow

from kaladont.arrays import Floats, Ints, Mask
from kaladont.flow.components import strong_components
from kaladont.flow.network import SINK, SOURCE, Network
from kaladont.strategies.exact.dual import Cut
from kaladont.strategies.exact.program import EPSILON
from kaladont.strategies.interface import Budget

_UNIT = 1 << 20  # a flow of one, in the integers that the max-flow solver takes
_VIOLATION = 0.02  # cuts that are violated by less cost more time than they save
_CUTS_PER_SET = 8
_ENTRIES_PER_SET = 2000


class Separator:
    def __init__(self, network: Network, price: Ints) -> None:
        """Take the prices that the first flow's potentials put on the arcs."""
        self._network, self._worth = network, np.where(network.upper > 0, price.clip(0), 0)
        tail, head = network.tail[network.upper > 0], network.head[network.upper > 0]
        self._component = strong_components(network.size, tail, head)
        self._strayed = np.zeros(network.size, dtype=np.int64)  # how often each node was cut off

    def violated_cuts(self, flow: Floats, budget: Budget) -> list[Cut]:
        """Return cuts that the flow violates; for an integer flow with strays, at least one."""
        network = self._network
        used = np.flatnonzero((flow > EPSILON) & (network.head != SINK))
        tail, head, amount = network.tail[used], network.head[used], flow[used]
        share = amount / network.upper[used]

        # No violated cut is entered by a whole unit, so each strong component of the arcs that
        # carry one is in or out as a whole. With a way back to the source from everywhere, all
        # that such arcs reach from the source becomes one group as well.
        whole = amount > 1 - EPSILON
        back = np.unique(head[whole])
        group = strong_components(
            network.size,
            np.concatenate([tail[whole], back]),
            np.concatenate([head[whole], np.full_like(back, SOURCE)]),
        )
        root = int(group[SOURCE])
        need = np.zeros(network.size)
        np.maximum.at(need, group[tail], share)
        need[root] = 0

        across = group[tail] != group[head]
        solver = SimpleMaxFlow()
        capacity = np.rint(amount[across] * _UNIT).astype(np.int64)
        solver.add_arcs_with_capacity(group[tail[across]], group[head[across]], capacity)
        solver.add_arc_with_capacity(root, network.size, 0)  # so that it knows of every node

        cuts: list[Cut] = []
        seen: set[int] = set()
        for target in np.argsort(-need, kind="stable")[: np.count_nonzero(need)].tolist():
            if target in seen or budget.expired:
                continue
            solver.solve(root, target)
            if solver.optimal_flow() >= need[target] * (1 - _VIOLATION) * _UNIT - 8:
                continue
            groups = solver.get_sink_side_min_cut()
            seen.update(groups)
            inside = np.isin(group, groups)
            self._strayed += inside
            # The strong components around the set give a cut that no new cycle can satisfy.
            around = np.isin(self._component, self._component[inside])
            for nodes in [inside] if (around == inside).all() else [inside, around]:
                cuts += self._cuts_for(nodes, flow, used[inside[tail]])
        return cuts

    def _cuts_for(self, inside: Mask, flow: Floats, arcs: Ints) -> list[Cut]:
        network, nodes = self._network, np.flatnonzero(inside)
        entering = np.flatnonzero(inside[network.head] & ~inside[network.tail])
        entered = flow[entering].sum()

        # A cut for one arc is as strong as can be; among equals, a small capacity is best.
        excess = (flow[arcs] / network.upper[arcs]).round(6) - entered
        most = min(_CUTS_PER_SET, 1 + _ENTRIES_PER_SET // (len(entering) + 1))
        singles = arcs[np.lexsort((network.upper[arcs], -excess))[:most]]
        choices = [(arc, np.ones_like(arc)) for arc in singles[:, None]]
        # But a large stray may just give up a few arcs. Its worth lies in those with a positive
        # price, so one cut that weighs them by price takes it all. That row is dense, and waits
        # until the stray has come back twice.
        paid = np.flatnonzero(inside[network.tail] & (self._worth > 0))
        if len(paid) > most and np.median(self._strayed[network.tail[arcs]]) > 2:
            choices.append((paid, self._worth[paid]))

        cuts = (Cut(a, s, int(s @ network.upper[a]), nodes, entering) for a, s in choices)
        return [cut for cut in cuts if cut.shares @ flow[cut.arcs] / cut.most > entered + EPSILON]
