"""The longest chain as an integer program, written once in PuLP for any solver."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from time import monotonic
from typing import Any, ClassVar

from kaladont.budget import Budget
from kaladont.errors import InputError, check_choice
from kaladont.files import StrPath, check_writable, write_file
from kaladont.flow.chains import ChainNetwork
from kaladont.flow.network import Network
from kaladont.graph.multigraph import Graph
from kaladont.strategies.ilp.export import FORMATS, format_model
from kaladont.strategies.ilp.incumbent import Incumbent
from kaladont.strategies.ilp.model import Cut, Model, OutOfTime
from kaladont.strategies.ilp.rounds import Rounds
from kaladont.strategies.ilp.solvers import find_solver
from kaladont.strategies.interface import EVERYTHING, Outcome

__all__ = ["Ilp"]

_LAST_SHARE = 0.1  # of the time, kept for local search in case the rounds do not finish
_LAST_EFFORT = 50


@dataclass(frozen=True)
class Ilp:
    """Solve the integer program, with connectivity by `cuts` or by a single-commodity `flow`.

    `model` names an LP or MPS file for the program, with the cuts that were found.

    >>> from kaladont import solve
    >>> result = solve(["kasa", "saka", "lomi", "milo", "mimi"], Ilp(formulation="flow"))
    >>> result.length, result.status
    (3, 'optimal')
    """

    solver: str = "highs"
    formulation: str = "cuts"
    model: StrPath | None = None

    honours: ClassVar = EVERYTHING

    def __post_init__(self) -> None:
        find_solver(str(self.solver))
        check_choice("formulation", self.formulation, ("cuts", "flow"))
        if self.model is not None:
            if Path(str(self.model)).suffix.lower() not in FORMATS:
                raise InputError(f"Cannot tell the format of {self.model}. End it in .lp or .mps.")
            check_writable(self.model)

    def __call__(self, graph: Graph, budget: Budget) -> Outcome:
        solver, chains = find_solver(self.solver), ChainNetwork(graph)
        network, best = chains.network, Incumbent(chains.network, budget)
        # A solver that is stopped early may have no chain at all to show.
        best.search(effort=0, share=0.5)

        details: dict[str, Any] = {
            "solver": solver.name,
            "solver_version": solver.version(),
            "formulation": self.formulation,
            **dict.fromkeys(["rounds", "stages", "cuts", "variables", "constraints"], 0),
        }
        cuts: list[Cut] = []
        with suppress(OutOfTime):
            seconds, began = (1 - _LAST_SHARE) * budget.remaining, monotonic()
            model = self._build(network, budget.silent(seconds / 2))
            # To hand a model to a solver takes about as long as to build it, and cannot be stopped.
            seconds -= 2 * (monotonic() - began)
            rounds = Rounds(model, solver, best, budget.silent(seconds))
            rounds.run()
            cuts = model.cuts
            details.update(
                rounds=rounds.count,
                stages=rounds.stages,
                cuts=len(cuts),
                variables=model.problem.numVariables(),
                constraints=model.problem.numConstraints(),
            )
        if best.value < best.bound and not budget.expired:
            best.search(_LAST_EFFORT, share=1)
        if self.model is not None:
            self._export(graph, network, cuts, Path(self.model))
        if best.flow is None:
            return Outcome([], best.bound, details=details)
        return Outcome(chains.trail(best.flow), best.bound, details=details)

    def _build(self, network: Network, budget: Budget) -> Model:
        return Model(network, budget, commodity=self.formulation == "flow")

    def _export(self, graph: Graph, network: Network, cuts: list[Cut], path: Path) -> None:
        """Build the model anew: the rounds may have had no time for it, or changed its weights."""
        model = self._build(network, Budget())
        for cut in cuts:
            model.add_cut(cut)
        write_file(path, format_model(model.problem, graph, path.suffix.lower()))
