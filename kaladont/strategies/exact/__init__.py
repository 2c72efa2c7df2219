"""The exact strategy: a chain, and a proof that none is better. docs/proof.md has the argument.

Longest trail is NP-hard: balance is a flow, but connectivity is not. Each stage runs only if the
one before leaves a gap between the incumbent and the bound.

1. One min-cost flow, with its subtours spliced in, settles most dictionaries (`tree`).
2. For simple chains, `tables` settle a narrow graph, and `sat` seeks a chain that meets the bound.
3. Components divide the problem, and bound it (`decomposition`).
4. Branch and cut (`search`) adds the cuts of `connectivity` and `parity` to a linear `program`.
   Between its programs, the `schedule` gives turns to the tables, the SAT search and local search.

Every bound rests on a `dual` that has been priced in exact integers, for the `proof_writer`.
"""

from dataclasses import dataclass
from typing import ClassVar

from kaladont.budget import Budget
from kaladont.flow.chains import ChainNetwork
from kaladont.flow.core import Core
from kaladont.flow.network import SOURCE
from kaladont.graph.multigraph import Graph
from kaladont.graph.weights import as_json
from kaladont.strategies.exact.incumbent import ExactIncumbent, Switches
from kaladont.strategies.exact.proof_writer import NO_START, ProofWriter
from kaladont.strategies.exact.schedule import Schedule
from kaladont.strategies.interface import EVERYTHING, SIDE_CONSTRAINTS, Outcome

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

    honours: ClassVar = (*EVERYTHING, *SIDE_CONSTRAINTS)

    def __call__(self, graph: Graph, budget: Budget) -> Outcome:
        chains = ChainNetwork(graph)
        core = Core(chains.network)
        if not (core.network.tail == SOURCE).any():
            return Outcome([], graph.floor, NO_START)

        incumbent = ExactIncumbent(core.network, self, budget)
        if budget.warm_start:
            incumbent.offer_flow(core.fold(chains.flow(*budget.warm_start)))
        schedule, details = Schedule(incumbent), {}
        if all(tree.relaxation for tree in schedule.trees()) and not graph.question.undirected:
            details["flow_bound"] = as_json(graph.amount(schedule.bound()))
        schedule.take_first_turns()
        if self.structure and not graph.question.undirected:
            schedule.use_structure()
        if nodes := schedule.branch_and_cut():
            details["cases"] = nodes

        bound = schedule.bound()
        steps = ProofWriter(core.network, core.nodes, bound).steps(schedule.plan)
        if incumbent.flow is None:
            return Outcome([], bound, steps, details)
        return Outcome(chains.trail(core.unfold(incumbent.flow)), bound, steps, details)
