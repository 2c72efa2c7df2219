"""The exact strategy: a chain, and a proof that none is better. docs/proof.md has the argument.

Longest trail is NP-hard: balance is a flow, but connectivity is not. Each stage runs only if the
one before leaves a gap between the incumbent and the bound.

1. One min-cost flow, with its subtours spliced in, settles most dictionaries (`tree`).
2. Components divide the problem, and bound it (`division`).
3. Branch and cut (`search`) adds the cuts of `connectivity` and `parity` to a linear `program`.

Every bound is a `dual` that has been priced in exact integers, and `steps` writes those down.
"""

from dataclasses import dataclass
from typing import ClassVar

from kaladont.flow.chains import ChainNetwork
from kaladont.flow.core import Core
from kaladont.flow.network import SOURCE
from kaladont.graph.multigraph import Graph
from kaladont.graph.weights import as_json
from kaladont.strategies.exact.division import Plan, first_cases, part_large_subtours
from kaladont.strategies.exact.incumbent import Incumbent
from kaladont.strategies.exact.options import Switches
from kaladont.strategies.exact.steps import NO_START, ProofWriter
from kaladont.strategies.exact.tree import Tree
from kaladont.strategies.interface import EVERYTHING, Budget, Outcome

__all__ = ["Exact"]


@dataclass(frozen=True)
class Exact(Switches):
    """Find the best chain and prove it; if time runs out, the best so far and a proved bound.

    The flow below holds all five words, but no chain reaches both of its pieces.

    >>> from kaladont import solve
    >>> result = solve(["kava", "vaza", "lomi", "mili", "lilo"], Exact(narrowing=False))
    >>> result.details["flow_bound"], result.value, result.bound
    (5, 3, 3)
    """

    honours: ClassVar = EVERYTHING

    def __call__(self, graph: Graph, budget: Budget) -> Outcome:
        chains = ChainNetwork(graph)
        core = Core(chains.network)
        network = core.network
        if not (network.tail == SOURCE).any():
            return Outcome([], 0, NO_START)

        incumbent = Incumbent(network, self, budget)
        plan = first_cases(network, incumbent)
        details = {} if network.undirected else {"flow_bound": as_json(graph.amount(_bound(plan)))}

        def report() -> None:
            budget.report(incumbent.value, _bound(plan))

        report()
        incumbent.on_change = report
        if self.structure:
            plan = part_large_subtours(plan, budget)
        for tree in plan:
            if isinstance(tree, Tree) and tree.is_open and not budget.expired:
                from kaladont.strategies.exact.search import Search  # HiGHS and scipy load slowly

                search = Search(tree, self, budget, report)
                search.run()
                details["cases"] = (details.get("cases") or 0) + search.nodes

        bound = _bound(plan)
        steps = ProofWriter(network, core.nodes, bound).steps(plan)
        trail = [] if incumbent.flow is None else chains.trail(core.unfold(incumbent.flow))
        return Outcome(trail, bound, steps, details)


def _bound(plan: Plan) -> int:
    return max((tree.bound() for tree in plan if isinstance(tree, Tree)), default=0)
