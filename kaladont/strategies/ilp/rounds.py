"""Solve, cut off the subtours, and solve again, keeping the best chain and the best bound."""

import math

import numpy as np

from kaladont.arrays import Floats
from kaladont.budget import Budget
from kaladont.flow.splicing import splice_subtours
from kaladont.flow.subtours import Pieces
from kaladont.strategies.ilp.incumbent import Incumbent
from kaladont.strategies.ilp.model import Model
from kaladont.strategies.ilp.separation import violated_cuts
from kaladont.strategies.ilp.solvers.interface import Goal, Solver
from kaladont.strategies.ilp.stages import Stage

_MOST_LINEAR_ROUNDS = 40
_PATIENCE = 3  # linear rounds in a row that leave the bound as it is, after which they end
_EFFORT, _SHARE = 2, 0.25  # of local search, and of the time for it, between integer rounds
_ABSOLUTE_ERROR, _RELATIVE_ERROR = 1e-4, 1e-7  # allowed for in the value of a linear program


class Rounds:
    """Each round solves a relaxation of the problem, so its bound is a true one."""

    def __init__(self, model: Model, solver: Solver, best: Incumbent, budget: Budget) -> None:
        self._model, self._solver, self._best, self._budget = model, solver, best, budget
        self.count = self.stages = 0
        self._polished = -1  # the value at which local search last left the chain

    def run(self) -> None:
        """Settle the weights stage by stage, for as long as each stage gives a bound."""
        stage = Stage(self._model)
        self._settle(stage)
        while not (stage.is_last or self._finished or self._ceiling == math.inf):
            stage = stage.next(self._best.value, int(self._ceiling))
            self._settle(stage)

    def _settle(self, stage: Stage) -> None:
        """Run linear rounds, which are cheap and find most of the cuts, then integer rounds."""
        self.stages += 1
        self._stage = stage
        # The greatest rounded weight of a chain found in this stage, and one that none exceeds.
        self._found, self._ceiling = 0, math.inf
        if self._solver.solves_linear:
            self._linear_rounds()
        self._polish()
        # With the commodity, only a solver's tolerances could leave a subtour to cut.
        while (x := self._round(linear=False)) is not None:
            self._polish()
            if not self._cut(np.rint(x), integral=True):
                break

    def _polish(self) -> None:
        """Try local search on each new best chain, since it may save a round or end one sooner."""
        if not self._settled and self._best.value > self._polished:
            self._best.search(_EFFORT, _SHARE)
            self._polished = self._best.value

    def _linear_rounds(self) -> None:
        ceilings: list[float] = []
        while (x := self._round(linear=True)) is not None:
            ceilings.append(self._ceiling)
            if self._model.commodity or not self._cut(x, integral=False):
                break
            if len(ceilings) == _MOST_LINEAR_ROUNDS or ceilings.count(self._ceiling) > _PATIENCE:
                break

    @property
    def _finished(self) -> bool:
        return self._best.value >= self._best.bound or self._budget.expired

    @property
    def _reached(self) -> int:
        return max(self._found, self._best.weighed(self._stage.weight))

    @property
    def _settled(self) -> bool:
        return self._finished or self._reached >= self._ceiling

    def _round(self, *, linear: bool) -> Floats | None:
        """Solve the model as it stands, and return the solution if there is more to do."""
        if self._settled:
            return None
        self.count += 1
        goal = Goal(linear, enough=self._stage.objective_of(self._reached))
        answer = self._solver.solve(self._model.problem, goal, self._budget)
        x = self._model.values()
        if answer.has_solution:
            self._keep_chain(x)
        self._keep_bound(self._ceiling_from(answer.bound, linear))
        return x if answer.has_solution and not self._settled else None

    def _cut(self, x: Floats, *, integral: bool) -> bool:
        """Add the cuts that x violates, and say whether any was new."""
        model, before = self._model, len(self._model.cuts)
        for cut in violated_cuts(model, x, self._budget, integral=integral):
            model.add_cut(cut)
        return len(model.cuts) > before

    def _keep_chain(self, x: Floats) -> None:
        """Keep the chain in a solution, with those subtours spliced in that are worth it."""
        network, flow = self._model.network, np.rint(x).astype(np.int64)
        if network.admits(flow):
            flow = splice_subtours(network, flow, stop=lambda: self._budget.expired)
        else:  # a fractional solution may still be whole where the trail runs
            flow = Pieces(network, flow).trail()
        if network.admits(flow) and network.weight @ flow > 0:
            self._found = max(self._found, int(self._stage.weight @ flow))
            self._best.offer(flow)

    def _ceiling_from(self, bound: float, linear: bool) -> float:
        """Return the rounded weight that a solver's bound allows, given the solver's error."""
        if not math.isfinite(bound):
            return bound
        error = 0.5
        if linear:
            terms = self._model.problem.objective.items()
            size = sum(abs(cost * (x.varValue or 0)) for x, cost in terms)
            error = _ABSOLUTE_ERROR + _RELATIVE_ERROR * size
        return self._stage.rounded_weight(math.floor(bound + error))

    def _keep_bound(self, ceiling: float) -> None:
        """Believe a bound unless the best chain refutes it, which shows that the solver erred."""
        best, stage = self._best, self._stage
        if ceiling == -math.inf and best.flow is None:
            best.tighten(0)
        elif best.weighed(stage.weight) <= ceiling < self._ceiling:
            self._ceiling = ceiling
            best.tighten(int(ceiling) + stage.rounding)
