"""CP-SAT, which PuLP does not know. The model's data are whole, so all its variables may be."""

from concurrent.futures import ThreadPoolExecutor, wait
from importlib.metadata import version
from typing import Any

import pulp
from ortools.sat.python import cp_model

from kaladont.budget import Budget
from kaladont.errors import InputError
from kaladont.strategies.ilp.solvers import INFEASIBLE, NOTHING, POLL, Answer, Goal, Solver


def load() -> Solver:
    return Solver("cp-sat", _solve, lambda: version("ortools"), only_integers=True)


def _solve(problem: pulp.LpProblem, _goal: Goal, budget: Budget) -> Answer:
    model, variables = cp_model.CpModel(), problem.variables()
    twin = {x.name: model.new_int_var(_whole(x.lowBound), _whole(x.upBound), "") for x in variables}

    def translated(terms: Any) -> Any:
        twins = [twin[x.name] for x, _ in terms.items()]
        return cp_model.LinearExpr.weighted_sum(twins, list(map(_whole, terms.values())))

    model.maximize(translated(problem.objective))
    for row in problem.constraints():
        lower = cp_model.INT_MIN if row.getLb() is None else _whole(row.getLb())
        upper = cp_model.INT_MAX if row.getUb() is None else _whole(row.getUb())
        model.add_linear_constraint(translated(row), lower, upper)

    solver = cp_model.CpSolver()
    solver.parameters.num_workers = 1  # racing workers would give another chain each time
    solver.parameters.linearization_level = 2  # the linear relaxation is what bounds a flow
    solver.parameters.add_lp_constraints_lazily = False
    solver.parameters.root_lp_iterations = 1_000_000
    solver.parameters.cp_model_probing_level = 0  # it would use up the time on a dictionary
    # On a large network presolve can run on and on, deaf to the time limit and to Ctrl-C.
    solver.parameters.cp_model_presolve = False
    solver.parameters.symmetry_level = 0
    solver.parameters.catch_sigint_signal = False
    solver.parameters.max_time_in_seconds = budget.remaining
    with ThreadPoolExecutor(1) as pool:  # leaves this thread free to hear Ctrl-C
        solving = pool.submit(solver.solve, model)
        try:
            while not budget.expired and not solving.done():
                wait([solving], POLL)
        finally:
            while not solving.done():
                solver.stop_search()
                wait([solving], POLL)

    status = solving.result()
    if status == cp_model.INFEASIBLE:
        return INFEASIBLE
    if status not in (cp_model.OPTIMAL, cp_model.FEASIBLE):
        return NOTHING  # its bound may then be a default of 0
    for x in variables:
        x.varValue = solver.value(twin[x.name])
    return Answer(True, solver.best_objective_bound)


def _whole(number: float | None) -> int:
    if number is None or number % 1:
        raise InputError("The solver cp-sat takes only whole factors and bounds. Use highs.")
    return int(number)
