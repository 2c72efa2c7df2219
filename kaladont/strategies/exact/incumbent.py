"""What all stages of one solve share: its switches, its budget and its incumbent."""

from dataclasses import dataclass, fields

from kaladont.arrays import Floats, Ints
from kaladont.budget import Budget
from kaladont.errors import InputError
from kaladont.flow.incumbent import Incumbent
from kaladont.flow.network import Network
from kaladont.flow.subtours import Pieces, splice_subtours


@dataclass(frozen=True)
class Switches:
    """Each turns off one part of the method, to measure its worth. All answers stay exact."""

    local_search: bool = True  # incumbents from the `local-search` strategy
    splicing: bool = True  # join a flow's subtours to its trail, instead of dropping them
    structure: bool = True  # bounds from components and cut nodes, before any linear program
    parity_cuts: bool = True  # for undirected graphs, and colour cuts for bipartite ones
    narrowing: bool = True  # reduced-cost fixing at the root
    strong_branching: bool = True  # try an arc before branching on it
    tables: bool = True  # for simple chains: dynamic programming along an elimination order
    sat: bool = True  # for simple chains: a SAT solver seeks one that meets the bound

    def __post_init__(self) -> None:
        for switch in fields(Switches):
            if not isinstance(value := getattr(self, switch.name), bool):
                raise InputError(f"The option {switch.name} must be true or false, not {value!r}.")


class ExactIncumbent(Incumbent):
    """The best chain of the full network, which every subproblem tries to beat.

    It makes chains of flows, by splicing and by local search.
    """

    def __init__(self, network: Network, switches: Switches, budget: Budget) -> None:
        super().__init__(network, budget)
        self.switches = switches
        self._searches = 0  # local ones, each with a seed of its own

    def offer_flow(self, flow: Ints, price: Floats | None = None, *, splice: bool = True) -> None:
        """Make a chain of a flow with subtours, and keep it if it is the best so far."""
        network = self.network
        if not network.admits(flow):
            return
        if splice and self.switches.splicing:
            self.offer(splice_subtours(network, flow, price, lambda: self.budget.expired))
        else:
            self.offer(Pieces(network, flow).trail())

    def search_locally(self, effort: float) -> None:
        """Improve the incumbent by local search. With an effort of 0, just make a first one."""
        if self.switches.local_search or self.flow is None:
            from kaladont.strategies.local_search import good_chain

            self._searches += 1
            effort = effort if self.switches.local_search else 0
            flow = good_chain(self.network, self.budget, self._searches, self.flow, effort)
            if flow is not None:
                self.offer_flow(flow, splice=False)
