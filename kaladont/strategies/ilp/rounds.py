"""Solve, cut off the subtours, and solve again, keeping the best chain and the best bound."""

import math
from typing import Any

import numpy as np
import pulp

from kaladont.arrays import Floats, Ints
from kaladont.budget import Budget
from kaladont.flow.incumbent import Incumbent
from kaladont.flow.subtours import Pieces, splice_subtours
from kaladont.strategies.ilp.model import LARGEST_FACTOR, Model
from kaladont.strategies.ilp.separation import violated_cuts
from kaladont.strategies.ilp.solvers import Solver
from kaladont.strategies.local_search import good_chain
from kaladont.strategies.local_search.landscape import is_connected

_MOST_LINEAR_ROUNDS = 40
_PATIENCE = 3  # linear rounds in a row that leave the bound as it is, after which they end
_EFFORT, _SHARE = 2, 0.25  # of local search, and of the time for it, between integer rounds
_ABSOLUTE_ERROR, _RELATIVE_ERROR = 1e-4, 1e-7  # allowed for in the value of a linear program
_TOLERANCE = 1e-6  # by which a solution may break a user's row
_LARGEST_COST = 10**5  # solvers are reliable up to here in an objective


def search_locally(best: Incumbent, effort: float, share: float) -> Ints | None:
    """Offer the incumbent what local search finds in a share of the time left, and return that."""

    def report(value: int) -> None:
        if value > best.value:
            best.budget.report(value, best.bound)

    if best.value >= best.bound:
        return None
    budget = best.budget.silent(share * best.budget.remaining)
    flow = good_chain(best.network, budget, start=best.flow, effort=effort, report=report)
    best.offer(flow)
    return flow


class Stage:
    """A few digits of weights that are too long for floating point, as the model's objective.

    A solver cannot tell 10^12 from 10^12 + 1, so it is never shown either. The first stage
    maximises the weights rounded to their leading digits. That confines the best chain's rounded
    weight to a narrow window, and a whole variable then holds its place in the window. The next
    stage maximises that variable, moved up a few digits, plus the weights' next digits.

    `weight` is the network's, rounded to multiples of `unit`. A chain's true weight is at most
    `rounding` more than its rounded one. Short weights need only one stage, which `is_last`.

    Earlier stages have `settled` a part of the weights. A chain has `base + step * place` of that
    part, where `place` is a variable or 0.
    """

    def __init__(
        self, model: Model, settled: Ints | int = 0, base: int = 0, step: int = 0, place: Any = 0
    ) -> None:
        self._model, self._base = model, base
        rest = np.where(model.upper > 0, model.network.weight - settled, 0)
        self.unit = _unit(rest, step)
        digits = (rest + self.unit // 2) // self.unit
        self.weight = settled + self.unit * digits
        lost = rest - self.unit * digits
        self.is_last = not lost.any()
        self.rounding = int(np.maximum(lost, 0) @ model.upper)

        self._objective = model.total(np.arange(len(digits)), digits) + step // self.unit * place
        model.problem.setObjective(self._objective)

    def rounded_weight(self, objective: int) -> int:
        """Return the rounded weight for which a value of the objective stands."""
        return self._base + self.unit * objective

    def next(self, value: int, ceiling: int) -> "Stage":
        """Go on with the chains that may weigh `value` or more, and at most `ceiling` rounded."""
        problem = self._model.problem
        least = -((self._base + self.rounding - value) // self.unit)  # rounded up
        width = (ceiling - self._base) // self.unit - least
        step, place = 0, 0
        if width > 0:
            step = self.unit
            place = problem.add_variable(f"place_{step}", 0, width, pulp.LpInteger)
        problem += self._objective >= least + place, f"window_{self.unit}"
        return Stage(self._model, self.weight, self.rounded_weight(least), step, place)


def _unit(rest: Ints, step: int) -> int:
    """Return a unit in which what is left of the weights is short: exactly so, if there is one."""
    largest = max(int(abs(rest).max(initial=1)), step)
    divisor = math.gcd(int(np.gcd.reduce(rest)), step) or 1
    if largest <= divisor * _LARGEST_COST:
        return divisor
    unit = 1
    while largest > unit * LARGEST_FACTOR:
        unit *= 10
    return unit


class Rounds:
    """Each round solves a relaxation of the problem, so its bound is a true one."""

    def __init__(self, model: Model, solver: Solver, best: Incumbent, budget: Budget) -> None:
        self._model, self._solver, self._best, self._budget = model, solver, best, budget
        self.count = self.stages = 0
        self._polished = -math.inf  # the value at which local search last left the chain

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
        self._ceiling = math.inf  # a rounded weight that no chain exceeds
        if not self._solver.only_integers:
            self._linear_rounds()
        self._polish()
        # With the commodity, only a solver's tolerances could leave a subtour to cut.
        while (x := self._round(linear=False)) is not None:
            self._polish()
            if not self._cut(np.rint(x), integral=True):
                break

    def _polish(self) -> None:
        """Try local search on each new best chain, since it may save a round or end one sooner."""
        is_new = self._best.value > self._polished
        if is_new and not self._settled and self._model.user_rows is None:
            search_locally(self._best, _EFFORT, _SHARE)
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
    def _reached(self) -> float:
        """The rounded weight of the best chain."""
        return -math.inf if self._best.flow is None else int(self._stage.weight @ self._best.flow)

    @property
    def _settled(self) -> bool:
        return self._finished or self._reached >= self._ceiling

    def _round(self, *, linear: bool) -> Floats | None:
        """Solve the model as it stands, and return the solution if there is more to do."""
        if self._settled:
            return None
        self.count += 1
        answer = self._solver.solve(self._model.problem, linear, self._budget)
        x = np.array([variable.varValue or 0 for variable in self._model.x], dtype=np.float64)
        if answer.has_solution:
            self._best.offer(self._chain_from(np.rint(x).astype(np.int64), linear))
        self._keep_bound(self._ceiling_from(answer.bound, linear))
        return x if answer.has_solution and not self._settled else None

    def _cut(self, x: Floats, *, integral: bool) -> bool:
        """Add the cuts that x violates, and say whether any was new."""
        model, before = self._model, len(self._model.cuts)
        for cut in violated_cuts(model, x, self._budget, integral=integral):
            model.add_cut(cut)
        return len(model.cuts) > before

    def _chain_from(self, flow: Ints, linear: bool) -> Ints | None:
        """Return the trail of a solution, with those subtours spliced in that are worth it."""
        model, network = self._model, self._model.network
        if model.user_rows is not None:  # any repair could break a user's row
            if linear:
                return None
            model.problem.roundSolution()
            keeps_rows = all(row.valid(_TOLERANCE) for row in model.user_rows)
            return flow if keeps_rows and is_connected(network, flow) else None
        if network.admits(flow):
            return splice_subtours(network, flow, stop=lambda: self._budget.expired)
        return Pieces(network, flow).trail()  # a fractional solution may be whole where that runs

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
        best = self._best
        if self._reached <= ceiling < self._ceiling:
            self._ceiling = ceiling
            best.tighten(int(max(ceiling + self._stage.rounding, best.network.floor)))
