"""Gurobi, through PuLP and gurobipy."""

import math
from importlib import import_module
from importlib.metadata import version
from typing import Any

import pulp

from kaladont.budget import Budget
from kaladont.errors import InputError
from kaladont.strategies.ilp.solvers import INFEASIBLE, Answer, Goal, Solver
from kaladont.wording import option


def load() -> Solver:
    try:
        import_module("gurobipy")
    except ImportError:
        advice = f"Run `pip install gurobipy`, or use {option('solver', 'highs')}"
        raise InputError(f"Gurobi is not installed. {advice}.") from None
    return Solver("gurobi", _solve, lambda: version("gurobipy"))


def _solve(problem: pulp.LpProblem, goal: Goal, budget: Budget) -> Answer:
    gurobipy = import_module("gurobipy")

    def watch(model: Any, _where: int) -> None:
        if budget.expired:
            model.terminate()

    # PuLP ignores gapRel=0, so the gap goes by Gurobi's own name.
    solver = pulp.GUROBI(mip=not goal.linear, msg=False, manageEnv=True, MIPGap=0)
    try:
        solver.actualSolve(problem, callback=watch)
        model, codes = problem.solverModel, gurobipy.GRB
        if model.Status in (codes.INFEASIBLE, codes.INF_OR_UNBD):
            return INFEASIBLE
        if model.Status == codes.OPTIMAL:
            return Answer(True, model.ObjVal)
        budget.interrupted |= model.Status == codes.INTERRUPTED and not budget.expired  # Ctrl-C
        bound = math.inf if goal.linear else getattr(model, "ObjBound", math.inf)
        return Answer(model.SolCount > 0, bound)
    except gurobipy.GurobiError as error:
        raise InputError(f"Gurobi failed: {error}. Try {option('solver', 'highs')}.") from None
    finally:
        solver.close()
