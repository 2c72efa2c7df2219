"""The exact strategy: a chain, and a proof that none is better. docs/proof.md has the argument.

One min-cost flow settles most dictionaries. Where it leaves stray cycles they are spliced in, and
where that costs something, branch and cut closes the gap.
"""

from dataclasses import dataclass, fields
from typing import ClassVar

from kaladont.flow.core import Core
from kaladont.flow.network import SOURCE, ChainNetwork
from kaladont.graph.multigraph import Graph
from kaladont.graph.question import Question
from kaladont.strategies.exact.division import Plan, first_cases, part_large_strays
from kaladont.strategies.exact.steps import proof_steps
from kaladont.strategies.exact.tree import Best, Tree
from kaladont.strategies.interface import Budget, Outcome

__all__ = ["Exact"]


@dataclass(frozen=True)
class Exact:
    """Find the best chain and prove it; if time runs out, the best so far and a proved bound."""

    honours: ClassVar = tuple(field.name for field in fields(Question))

    def __call__(self, graph: Graph, budget: Budget) -> Outcome:
        chains = ChainNetwork(graph)
        core = Core(chains.network)
        network = core.network
        if not (network.tail == SOURCE).any():
            return Outcome([], 0, [f"close 0 {SOURCE}:-1"])  # nothing can leave the source

        best = Best()
        plan = first_cases(network, best, budget)
        details = {"flow_bound": _bound(plan)}
        plan = part_large_strays(plan, budget)
        for tree in plan:
            if isinstance(tree, Tree) and tree.root.bound > best.value and not budget.expired:
                from kaladont.strategies.exact.search import Search  # HiGHS and scipy load slowly

                search = Search(tree, budget, lambda: budget.report(best.value, _bound(plan)))
                search.run()
                details["cases"] = details.get("cases", 0) + search.cases

        bound = _bound(plan)
        steps = proof_steps(plan, bound, core.nodes)
        if best.flow is None:
            return Outcome([], bound, steps, details)
        return Outcome(chains.trail(core.unfold(best.flow)), bound, steps, details)


def _bound(plan: Plan) -> int:
    return max((tree.bound() for tree in plan if isinstance(tree, Tree)), default=0)
