"""The incumbent: the best chain so far, which every case of the search tries to beat."""

from collections.abc import Callable

from kaladont.arrays import Floats, Ints
from kaladont.flow.network import Network
from kaladont.flow.splicing import splice_subtours
from kaladont.flow.subtours import Pieces
from kaladont.strategies.exact.options import Switches
from kaladont.strategies.interface import Budget


class Incumbent:
    """A flow of the whole network that is a chain, and its value; None and 0 until there is one."""

    def __init__(self, whole: Network, switches: Switches, budget: Budget) -> None:
        self.whole, self._switches, self._budget = whole, switches, budget
        self.flow: Ints | None = None
        self.value = 0
        self.on_change: Callable[[], None] = lambda: None

    def offer(self, flow: Ints, price: Floats | None = None) -> None:
        """Make a chain of a balanced flow, and keep it if it is the best so far."""
        whole = self.whole
        if not whole.admits(flow):
            return
        if self._switches.splicing:
            chain = splice_subtours(whole, flow, price, lambda: self._budget.expired)
        else:
            chain = Pieces(whole, flow).trail()
        value = int(whole.weight @ chain)
        if value > self.value and whole.admits(chain):
            self.flow, self.value = chain, value
            self.on_change()
