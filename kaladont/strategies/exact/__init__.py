"""The exact strategy: a chain, and a proof that none is better. docs/proof.md has the argument.

Longest trail is NP-hard: balance is a flow, but connectivity is not. Each stage runs only if the
one before leaves a gap between the incumbent and the bound.

1. One min-cost flow, with its subtours spliced in, settles most dictionaries (`tree`).
2. For simple chains, `tables` settle a narrow graph, and `sat` seeks a chain that meets the bound.
3. Components divide the problem, and bound it (`decomposition`).
4. Branch and cut (`search`) adds the cuts of `connectivity` and `parity` to a linear `program`.
   Between its programs, the tables, the SAT search and local search take further `turns`.

Every bound rests on a `dual` that has been priced in exact integers, for the `proof_writer`.
"""

from dataclasses import dataclass
from functools import cache, partial
from typing import TYPE_CHECKING, ClassVar

from kaladont.budget import Budget
from kaladont.flow.chains import ChainNetwork
from kaladont.flow.core import Core
from kaladont.flow.network import SOURCE
from kaladont.graph.multigraph import Graph
from kaladont.graph.weights import as_json
from kaladont.strategies.exact.decomposition import (
    bound_by_components,
    first_cases,
    part_large_subtours,
)
from kaladont.strategies.exact.incumbent import ExactIncumbent
from kaladont.strategies.exact.options import Switches
from kaladont.strategies.exact.proof_writer import NO_START, ProofWriter
from kaladont.strategies.exact.tree import Tree
from kaladont.strategies.exact.turns import Turns
from kaladont.strategies.interface import EVERYTHING, SIDE_CONSTRAINTS, Outcome

if TYPE_CHECKING:
    from kaladont.strategies.exact.search import Search

__all__ = ["Exact"]

_FAR_APART = 2  # a bound of this many times the incumbent is worth two more flows
_WIDE_EDGES, _WIDE_SHARE = 4, 0.005  # a gap beyond both of these is worth a local search
_FIRST_EFFORT = 2.0  # of the search before any linear program
_LARGE = 40_000  # arcs of an undirected network, whose first chain cannot wait for those programs
_LARGE_EFFORT = 0.1  # of the search for it, which on such a network takes seconds all the same
_EARLY, _POOR = 7, 0.25  # after so many programs, a gap of this share of the value cannot wait
_FIRST_PROGRAMS = 32  # linear programs before the next search
_GROWTH = 3  # each search is so many times as long as the last, and from then on as late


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
        run = _Run(incumbent, self, budget)
        details = {}
        if not graph.question.undirected and run.has_flows():
            details["flow_bound"] = as_json(graph.amount(run.bound()))
        run.take_first_turns()
        if self.structure and not graph.question.undirected:
            run.use_structure()
        if nodes := run.branch_and_cut():
            details["cases"] = nodes

        steps = ProofWriter(core.network, core.nodes, run.bound()).steps(run.plan)
        if incumbent.flow is None:
            return Outcome([], run.bound(), steps, details)
        return Outcome(chains.trail(core.unfold(incumbent.flow)), run.bound(), steps, details)


class _Run:
    """The stages of one solve, which share an incumbent and a plan of cases.

    The later stages import their modules only when they begin, since HiGHS and scipy load slowly.
    """

    def __init__(self, incumbent: ExactIncumbent, switches: Switches, budget: Budget) -> None:
        self._switches, self._budget = switches, budget
        self.incumbent = incumbent
        self.plan = first_cases(incumbent.network, incumbent)
        self._turns = cache(partial(Turns, switches=switches))  # of each tree
        self._programs, self._next_search, self._effort = 0, _FIRST_PROGRAMS, _FIRST_EFFORT
        self._report()

    def bound(self) -> int:
        return max((tree.bound() for tree in self._trees()), default=self.incumbent.value)

    def has_flows(self) -> bool:
        """Say whether every case had time for its min-cost flow."""
        return all(tree.relaxation is not None for tree in self._trees())

    def take_first_turns(self) -> None:
        """Try what needs no linear program, for as long as that settles the highest case."""
        while trees := self._open_trees():
            tree = max(trees, key=Tree.bound)
            self._turns(tree).before_programs()
            self._report()
            if tree.is_open:
                break
        incumbent, network = self.incumbent, self.incumbent.network
        if network.undirected and len(network.tail) > _LARGE and self._gap_is_wide():
            incumbent.search_locally(_LARGE_EFFORT)
        elif incumbent.flow is None and self.bound() > incumbent.value:  # even with no time left
            incumbent.search_locally(effort=0)

    def use_structure(self) -> None:
        """Bound by components where subtours hold most of the flow, or else part large ones."""
        far = _FAR_APART * self.incumbent.value
        far_apart = [t for t in self._open_trees() if t.bound() > far and not t.overspends]
        for tree in far_apart:
            bound_by_components(tree)
            self._report()
        if far_apart and self.bound() > _FAR_APART * self.incumbent.value:
            self.incumbent.search_locally(_FIRST_EFFORT)
        if not far_apart:
            self.plan = part_large_subtours(self.plan, self._budget)

    def branch_and_cut(self) -> int:
        """Dive in whichever case has the highest bound. Return the number of search nodes."""
        searches: dict[Tree, Search] = {}
        while trees := [t for t in self._open_trees() if t not in searches or searches[t].has_work]:
            from kaladont.strategies.exact import search

            tree = max(trees, key=Tree.bound)
            if tree not in searches:
                pause = partial(self._pause, tree)
                searches[tree] = search.Search(tree, self._switches, self._budget, pause)
            searches[tree].dive()
            self._report()
        return sum(done.nodes for done in searches.values())

    def _pause(self, tree: Tree) -> None:
        """Report between two linear programs, and let the other methods have their turns."""
        self._report()
        self._turns(tree).after_program()
        self._programs += 1
        if self._programs == _EARLY and self._gap_is_wide(share=_POOR):
            self.incumbent.search_locally(_FIRST_EFFORT)
        if self._programs >= self._next_search and self._gap_is_wide():
            self._next_search *= _GROWTH
            self._effort *= _GROWTH
            self.incumbent.search_locally(self._effort)

    def _gap_is_wide(self, share: float = _WIDE_SHARE) -> bool:
        """Say whether a local search has much to gain, and any time for it."""
        value, edge = self.incumbent.value, self.incumbent.network.typical_weight
        wide = max(_WIDE_EDGES * edge, share * abs(value))
        return self.bound() - value > wide and not self._budget.expired

    def _trees(self) -> list[Tree]:
        return [part for part in self.plan if isinstance(part, Tree)]

    def _open_trees(self) -> list[Tree]:
        """Return the cases that may still hold a better chain, while there is time for them."""
        return [] if self._budget.expired else [tree for tree in self._trees() if tree.is_open]

    def _report(self) -> None:
        self.incumbent.bound = self.bound()
        self._budget.report(self.incumbent.value, self.incumbent.bound)
