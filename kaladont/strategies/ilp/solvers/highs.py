"""HiGHS, the default."""

import math
from typing import Any

import highspy
import numpy as np
import pulp

from kaladont.budget import Budget
from kaladont.strategies.ilp.solvers import INFEASIBLE, Answer, Goal, Solver

_Status = highspy.HighsModelStatus


def load() -> Solver:
    return Solver("highs", _solve, lambda: _new().version())


def _new() -> Any:
    highs = highspy.Highs()  # type: ignore[no-untyped-call]
    highs.setOptionValue("output_flag", False)
    return highs


def _solve(problem: pulp.LpProblem, goal: Goal, budget: Budget) -> Answer:
    highs, variables = _new(), problem.variables()
    _pass_model(highs, problem, goal.linear)
    highs.setOptionValue("mip_rel_gap", 0.0)
    # On these networks presolve can take a hundred times as long as the solve, deaf to Ctrl-C.
    highs.setOptionValue("presolve", "off")
    highs.setOptionValue("time_limit", budget.remaining)

    def watch(event: Any) -> None:
        met = not goal.linear and abs(event.data_out.mip_dual_bound - goal.enough) < 0.5
        event.interrupt(met or budget.expired)

    (highs.cbSimplexInterrupt if goal.linear else highs.cbMipInterrupt).subscribe(watch)
    highs.run()

    status, info = highs.getModelStatus(), highs.getInfo()
    if status in (_Status.kInfeasible, _Status.kUnboundedOrInfeasible):
        return INFEASIBLE
    has_solution = info.primal_solution_status == highspy.kSolutionStatusFeasible
    if has_solution:
        for variable, value in zip(variables, highs.getSolution().col_value, strict=True):
            variable.varValue = value
    if status == _Status.kOptimal:
        return Answer(has_solution, info.objective_function_value)
    stopped = status in (_Status.kTimeLimit, _Status.kInterrupt)
    bounded = stopped and not goal.linear and math.isfinite(info.mip_dual_bound)
    return Answer(has_solution, info.mip_dual_bound if bounded else math.inf)


def _pass_model(highs: Any, problem: pulp.LpProblem, linear: bool) -> None:
    """Hand over whole arrays: PuLP's column-by-column calls take longer than the solve."""
    variables, rows = problem.variables(), problem.constraints()
    column = {variable.name: at for at, variable in enumerate(variables)}
    lp = highspy.HighsLp()
    lp.num_col_, lp.num_row_ = len(variables), len(rows)
    lp.sense_ = highspy.ObjSense.kMaximize
    lp.col_cost_ = np.array([problem.objective.get(variable, 0) for variable in variables], float)
    lp.col_lower_ = [-math.inf if x.lowBound is None else x.lowBound for x in variables]
    lp.col_upper_ = [math.inf if x.upBound is None else x.upBound for x in variables]
    lp.row_lower_ = [-math.inf if row.getLb() is None else row.getLb() for row in rows]
    lp.row_upper_ = [math.inf if row.getUb() is None else row.getUb() for row in rows]
    lp.a_matrix_.format_ = highspy.MatrixFormat.kRowwise
    lp.a_matrix_.start_ = np.cumsum([0, *map(len, rows)]).tolist()
    lp.a_matrix_.index_ = [column[variable.name] for row in rows for variable, _ in row.items()]
    lp.a_matrix_.value_ = [factor for row in rows for factor in row.values()]
    if not linear:
        kinds = highspy.HighsVarType.kContinuous, highspy.HighsVarType.kInteger
        lp.integrality_ = [kinds[variable.cat == pulp.LpInteger] for variable in variables]
    highs.passModel(lp)
