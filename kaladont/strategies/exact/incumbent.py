"""The incumbent: the best chain so far, which every case of the search tries to beat."""

import math
from collections.abc import Callable

from kaladont.arrays import Floats, Ints
from kaladont.budget import Budget
from kaladont.flow.network import Network
from kaladont.flow.splicing import splice_subtours
from kaladont.flow.subtours import Pieces
from kaladont.strategies.exact.options import Switches


class Incumbent:
    """A flow of the whole network that is a chain, and its value; None and 0 until there is one."""

    def __init__(self, whole: Network, switches: Switches, budget: Budget) -> None:
        self.whole, self._switches, self._budget = whole, switches, budget
        self.flow: Ints | None = None
        self.value = 0
        self._searches = 0  # local ones, each with a seed of its own
        self.on_change: Callable[[], None] = lambda: None

    def offer(self, flow: Ints, price: Floats | None = None, *, splice: bool = True) -> None:
        """Make a chain of a balanced flow, and keep it if it is the best so far."""
        whole = self.whole
        if not whole.admits(flow):
            return
        if splice and self._switches.splicing:
            chain = splice_subtours(whole, flow, price, lambda: self._budget.expired)
        else:
            chain = Pieces(whole, flow).trail()
        value = int(whole.weight @ chain)
        if value > self.value and whole.admits(chain):
            self.flow, self.value = chain, value
            self.on_change()

    def search_locally(self, effort: float, seconds: float = math.inf) -> None:
        """Improve the incumbent by local search. With an effort of 0, just make a first one."""
        if self._switches.local_search or self.flow is None:
            from kaladont.strategies.local_search import good_chain

            self._searches += 1
            effort = effort if self._switches.local_search else 0
            part = self._budget.silent(seconds)
            if (
                flow := good_chain(self.whole, part, self._searches, self.flow, effort)
            ) is not None:
                self.offer(flow, splice=False)
