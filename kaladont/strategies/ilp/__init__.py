"""The longest chain as an integer program, written once in PuLP for any solver."""

from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, ClassVar

import pulp

from kaladont.budget import Budget
from kaladont.errors import InputError, check_choice
from kaladont.files import StrPath, check_writable, write_file
from kaladont.flow.chains import ChainNetwork
from kaladont.flow.incumbent import Incumbent
from kaladont.graph.multigraph import Graph
from kaladont.strategies.ilp.edge_model import FORMATS, Constrain, EdgeModel, Use
from kaladont.strategies.ilp.model import Cut, Model, OutOfTime
from kaladont.strategies.ilp.rounds import Rounds, search_locally
from kaladont.strategies.ilp.solvers import find_solver
from kaladont.strategies.interface import EVERYTHING, SIDE_CONSTRAINTS, Outcome
from kaladont.wording import option

__all__ = ["Ilp", "Use"]

_LAST_SHARE = 0.1  # of the time, kept for local search in case the rounds do not finish
_LAST_EFFORT = 50


@dataclass(frozen=True)
class Ilp:
    """Solve the integer program, with connectivity by `cuts` or by a single-commodity `flow`.

    `model` names an LP or MPS file for the program. `constrain(problem, uses)` may add rows and
    variables to the PuLP problem; it gets a `Use` for each edge.

    >>> from kaladont import solve
    >>> result = solve(["kasa", "saka", "lomi", "milo", "mimi"], Ilp(formulation="flow"))
    >>> result.length, result.status
    (3, 'optimal')
    >>> def no_mimi(problem, uses):
    ...     problem += sum(use.variable for use in uses if use.edge == "mimi") == 0
    >>> solve(["kasa", "saka", "lomi", "milo", "mimi"], Ilp(constrain=no_mimi)).length
    2
    """

    solver: str = "highs"
    formulation: str = "cuts"
    model: StrPath | None = None
    constrain: Constrain | None = None

    honours: ClassVar = (*EVERYTHING, *SIDE_CONSTRAINTS)

    def __post_init__(self) -> None:
        find_solver(str(self.solver))
        check_choice("formulation", self.formulation, ("cuts", "flow"))
        if self.model is not None:
            if Path(str(self.model)).suffix.lower() not in FORMATS:
                raise InputError(f"Cannot tell the format of {self.model}. End it in .lp or .mps.")
            check_writable(self.model)
        if self.changes_model and not callable(self.constrain):
            raise InputError(f"{option('constrain')} must be a function of a problem and its uses.")

    @property
    def changes_model(self) -> bool:
        """Whether the answer is to a changed question. `solve` then makes an arc of each edge."""
        return self.constrain is not None

    def __call__(self, graph: Graph, budget: Budget) -> Outcome:
        solver, chains = find_solver(self.solver), ChainNetwork(graph)
        network = chains.network
        if self.changes_model:  # its model has no empty chain, so a weight of 0 is a chain's
            network = replace(network, floor=min(network.floor, -1))
        best = Incumbent(network, budget)
        if not len(network.tail):  # the question plainly has no answer
            best.tighten(network.floor)
        # A solver that is stopped early may have no chain to show.
        first = None if self.changes_model else search_locally(best, effort=0, share=0.5)

        details: dict[str, Any] = {
            "solver": solver.name,
            "solver_version": solver.version,
            "formulation": self.formulation,
            **dict.fromkeys(["rounds", "stages", "cuts", "variables", "constraints"], 0),
        }
        cuts: list[Cut] = []
        with suppress(OutOfTime):
            seconds = (1 - _LAST_SHARE) * budget.remaining
            building, commodity = budget.silent(seconds / 2), self.formulation == "flow"
            if self.constrain:
                model: Model = self._edge_model(graph, building, commodity=commodity)
            else:
                model = Model(network, building, commodity=commodity)
            # To hand a model to a solver takes about as long as to build it, and cannot be stopped.
            rounds = Rounds(model, solver, best, budget.silent(seconds - 2 * building.elapsed))
            rounds.run()
            cuts = model.cuts
            details.update(
                rounds=rounds.count,
                stages=rounds.stages,
                cuts=len(cuts),
                variables=model.problem.numVariables(),
                constraints=model.problem.numConstraints(),
            )
        if self.changes_model:
            details["changed_model"] = True
        elif not budget.expired:
            search_locally(best, _LAST_EFFORT, share=1)
        if self.model is not None:  # with the commodity, it stays right whatever rows are added
            exported = self._edge_model(graph.by_edge(), Budget(), commodity=True)
            for cut in cuts:
                exported.add_cut(cut)
            write_file(self.model, exported.text(Path(self.model).suffix.lower()))

        flow = first if best.flow is None else best.flow  # the incumbent takes no chain of weight 0
        if flow is not None and len(trail := chains.trail(flow)):
            return Outcome(trail, best.bound, details=details)
        if best.bound == network.floor:
            return Outcome([], graph.floor, details=details)
        return Outcome([], best.bound or None, details=details)  # 0 would say that there is none

    def _edge_model(self, graph: Graph, budget: Budget, *, commodity: bool) -> EdgeModel:
        model = EdgeModel(graph, budget, commodity=commodity)
        added = model.add_user_rows(self.constrain) if self.constrain else []
        if any(x.cat != pulp.LpInteger for x in added) and find_solver(self.solver).only_integers:
            raise InputError(f"The solver {self.solver} takes only integer variables. Use highs.")
        return model
