"""The longest chain as an integer program, written once in PuLP for any solver."""

from dataclasses import dataclass, fields
from pathlib import Path
from typing import ClassVar

import numpy as np

from kaladont.errors import InputError, check_choice
from kaladont.files import StrPath, check_writable, write_file
from kaladont.flow.chains import ChainNetwork
from kaladont.graph.multigraph import Graph
from kaladont.graph.question import Question
from kaladont.strategies.greedy import Greedy
from kaladont.strategies.ilp.export import FORMATS, format_model
from kaladont.strategies.ilp.fallback import short_chain
from kaladont.strategies.ilp.model import Model
from kaladont.strategies.ilp.rounds import Rounds
from kaladont.strategies.ilp.solvers import find_solver
from kaladont.strategies.interface import Budget, Outcome

__all__ = ["Ilp"]


@dataclass(frozen=True)
class Ilp:
    """Solve the integer program, with connectivity by `cuts` or by a single-commodity `flow`.

    `model` names an LP or MPS file for the program as it stands after the last round.

    >>> from kaladont import solve
    >>> result = solve(["kasa", "saka", "lomi", "milo", "mimi"], Ilp(formulation="flow"))
    >>> result.length, result.status
    (3, 'optimal')
    """

    solver: str = "highs"
    formulation: str = "cuts"
    model: StrPath | None = None

    honours: ClassVar = tuple(field.name for field in fields(Question))

    def __post_init__(self) -> None:
        find_solver(str(self.solver))
        check_choice("formulation", self.formulation, ("cuts", "flow"))
        if self.model is not None:
            if Path(str(self.model)).suffix.lower() not in FORMATS:
                raise InputError(f"Cannot tell the format of {self.model}. End it in .lp or .mps.")
            check_writable(self.model)

    def __call__(self, graph: Graph, budget: Budget) -> Outcome:
        solver, chains = find_solver(self.solver), ChainNetwork(graph)
        # A solver that is stopped early may have no chain at all to show.
        if graph.question.options().keys() <= {"objective", "exclude"}:
            trail = np.array(Greedy()(graph, budget).trail, dtype=np.int64)
        else:
            flow = short_chain(chains.network)
            trail = np.zeros(0, dtype=np.int64) if flow is None else chains.trail(flow)

        model = Model(chains.network)
        if self.formulation == "flow":
            model.add_commodity()
        rounds = Rounds(model, solver, budget, value=int(graph.weight[trail].sum()))
        rounds.run(separate=self.formulation == "cuts")
        if self.model is not None:
            text = format_model(model.problem, graph.keys, Path(self.model).suffix.lower())
            write_file(self.model, text)

        details = {
            "solver": solver.name,
            "solver_version": solver.version(),
            "formulation": self.formulation,
            "rounds": rounds.count,
            "cuts": model.cuts,
            "variables": model.problem.numVariables(),
            "constraints": model.problem.numConstraints(),
        }
        trail = trail if rounds.flow is None else chains.trail(rounds.flow)
        return Outcome(trail, rounds.bound, details=details)
