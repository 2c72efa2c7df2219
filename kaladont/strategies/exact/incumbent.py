"""The incumbent of `exact`, which makes chains of flows by splicing and by local search."""

from kaladont.arrays import Floats, Ints
from kaladont.budget import Budget
from kaladont.flow.incumbent import Incumbent
from kaladont.flow.network import Network
from kaladont.flow.splicing import splice_subtours
from kaladont.flow.subtours import Pieces
from kaladont.strategies.exact.options import Switches


class ExactIncumbent(Incumbent):
    """The best chain of the full network, which every subproblem tries to beat."""

    def __init__(self, network: Network, switches: Switches, budget: Budget) -> None:
        super().__init__(network, budget)
        self._switches = switches
        self._searches = 0  # local ones, each with a seed of its own

    def offer_flow(self, flow: Ints, price: Floats | None = None, *, splice: bool = True) -> None:
        """Make a chain of a flow with subtours, and keep it if it is the best so far."""
        network = self.network
        if not network.admits(flow):
            return
        if splice and self._switches.splicing:
            self.offer(splice_subtours(network, flow, price, lambda: self.budget.expired))
        else:
            self.offer(Pieces(network, flow).trail())

    def search_locally(self, effort: float) -> None:
        """Improve the incumbent by local search. With an effort of 0, just make a first one."""
        if self._switches.local_search or self.flow is None:
            from kaladont.strategies.local_search import good_chain

            self._searches += 1
            effort = effort if self._switches.local_search else 0
            flow = good_chain(self.network, self.budget, self._searches, self.flow, effort)
            if flow is not None:
                self.offer_flow(flow, splice=False)
