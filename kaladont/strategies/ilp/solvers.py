"""The solvers that `--solver` can name.

HiGHS, CBC, CP-SAT and Gurobi have a function each, which lets Ctrl-C stop them and reads their
true bound. PuLP's status carries none, and reads "Optimal" for a run that merely had a solution
when time ran out. So any other solver is believed only when it finishes in good time.
"""

import math
import re
import shutil
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import ExitStack, suppress
from functools import partial
from importlib import import_module, metadata
from importlib.util import find_spec
from inspect import signature
from signal import SIGINT
from subprocess import DEVNULL, TimeoutExpired, run
from typing import Any, NamedTuple

import highspy
import numpy as np
import pulp

from kaladont.budget import Budget
from kaladont.errors import InputError
from kaladont.processes import child, scratch_folder, wait_for
from kaladont.wording import did_you_mean, option

_POLL = 0.05  # seconds between two looks at the budget, while a solver runs on its own
_GRACE = 1.0  # seconds that a stopped CBC is given to write what it has
_LONGEST_LIMIT = 2**20  # seconds; GLPK holds its limit as milliseconds in 32 bits
_INSTALL = {
    "cbc": "Run `pip install 'pulp[cbc]'`",
    "coin": "Put the program cbc on the PATH",
    "copt": "Run `pip install coptpy`",
    "cplex": "Run `pip install cplex`",
    "cylp": "Run `pip install cylp`",
    "glpk": "Put glpsol on the PATH (`apt install glpk-utils`, `brew install glpk`)",
    "gurobi": "Run `pip install gurobipy`",
    "mosek": "Run `pip install mosek`",
    "scip": "Run `pip install pyscipopt`",
    "xpress": "Run `pip install xpress`",
}


class Answer(NamedTuple):
    """Whether the variables now hold a solution, and a value that no solution exceeds."""

    has_solution: bool
    bound: float


NOTHING = Answer(False, math.inf)
INFEASIBLE = Answer(False, -math.inf)


class Solver(NamedTuple):
    """`solve(problem, linear, budget)` maximises with no gap, and if `linear`, in fractions."""

    name: str
    solve: Callable[[pulp.LpProblem, bool, Budget], Answer]
    version: str | None = None
    only_integers: bool = False


def find_solver(name: str) -> Solver:
    """Load a solver by our name, by PuLP's (SCIP_PY), or by that name's first part (scip)."""
    wanted = name.lower().replace("-", "_")
    if wanted == "highs":
        return Solver("highs", _highs, _new_highs().version())
    if wanted in ("cp_sat", "cpsat"):
        import_module("ortools.sat.python.cp_model")
        return Solver("cp-sat", _cp_sat, import_module("ortools").__version__, only_integers=True)
    if wanted == "gurobi" and find_spec("gurobipy"):
        return Solver("gurobi", _gurobi, metadata.version("gurobipy"))
    if wanted in ("cbc", "pulp_cbc_cmd"):
        path = shutil.which("cbc") or shutil.which(pulp.PULP_CBC_CMD.pulp_cbc_path)
        if path:
            return Solver("cbc", partial(_cbc, path), _cbc_version(path))

    family = {known: known.lower().partition("_")[0] for known in pulp.listSolvers()}
    matches = [known for known in family if wanted in (known.lower(), family[known])]
    if not matches and wanted not in _INSTALL:
        choices = sorted({"cbc", "cp-sat", *family.values()})
        hint = did_you_mean(name.lower(), choices) or f" Choose from {', '.join(choices)}."
        raise InputError(f"There is no solver named {name!r}.{hint}")
    for match in matches:
        if pulp.getSolver(match, msg=False).available():
            return Solver(match, partial(_through_pulp, match))
    advice = _INSTALL.get(wanted, "Install it from its maker and put it on the PATH")
    default = option("solver", "highs")
    raise InputError(f"The solver {name} is not installed. {advice}, or use {default}.")


def _highs(problem: pulp.LpProblem, linear: bool, budget: Budget) -> Answer:
    highs, statuses = _new_highs(), highspy.HighsModelStatus
    highs.passModel(_highs_model(problem, linear))
    highs.setOptionValue("mip_rel_gap", 0.0)
    # On these networks presolve can take a hundred times as long as the solve, deaf to Ctrl-C.
    highs.setOptionValue("presolve", "off")
    highs.setOptionValue("time_limit", budget.remaining)
    interrupts = highs.cbSimplexInterrupt if linear else highs.cbMipInterrupt
    interrupts.subscribe(lambda event: event.interrupt(budget.expired))
    highs.run()

    status, info = highs.getModelStatus(), highs.getInfo()
    if status in (statuses.kInfeasible, statuses.kUnboundedOrInfeasible):
        return INFEASIBLE
    has_solution = info.primal_solution_status == highspy.kSolutionStatusFeasible
    if has_solution:
        for x, value in zip(problem.variables(), highs.getSolution().col_value, strict=True):
            x.varValue = value
    if status == statuses.kOptimal:
        return Answer(has_solution, info.objective_function_value)
    stopped = status in (statuses.kTimeLimit, statuses.kInterrupt)
    bounded = stopped and not linear and math.isfinite(info.mip_dual_bound)
    return Answer(has_solution, info.mip_dual_bound if bounded else math.inf)


def _new_highs() -> Any:
    highs = highspy.Highs()  # type: ignore[no-untyped-call]
    highs.setOptionValue("output_flag", False)
    return highs


def _highs_model(problem: pulp.LpProblem, linear: bool) -> Any:
    """Hand over whole arrays: PuLP's column-by-column calls take longer than the solve."""
    variables, rows = problem.variables(), problem.constraints()
    column = {x.name: at for at, x in enumerate(variables)}
    lp = highspy.HighsLp()
    lp.num_col_, lp.num_row_ = len(variables), len(rows)
    lp.sense_ = highspy.ObjSense.kMaximize
    lp.col_cost_ = np.array([problem.objective.get(x, 0) for x in variables], float)
    lp.col_lower_ = [-math.inf if x.lowBound is None else x.lowBound for x in variables]
    lp.col_upper_ = [math.inf if x.upBound is None else x.upBound for x in variables]
    lp.row_lower_ = [-math.inf if row.getLb() is None else row.getLb() for row in rows]
    lp.row_upper_ = [math.inf if row.getUb() is None else row.getUb() for row in rows]
    lp.a_matrix_.format_ = highspy.MatrixFormat.kRowwise
    lp.a_matrix_.start_ = np.cumsum([0, *map(len, rows)]).tolist()
    lp.a_matrix_.index_ = [column[x.name] for row in rows for x, _ in row.items()]
    lp.a_matrix_.value_ = [factor for row in rows for factor in row.values()]
    if not linear:
        kinds = highspy.HighsVarType.kContinuous, highspy.HighsVarType.kInteger
        lp.integrality_ = [kinds[x.cat == pulp.LpInteger] for x in variables]
    return lp


def _cbc(path: str, problem: pulp.LpProblem, linear: bool, budget: Budget) -> Answer:
    """PuLP would wait for CBC whatever happens, so its process is run from here."""
    with scratch_folder() as folder:
        model, solution = folder / "model.mps", folder / "solution"
        *names, _ = problem.writeMPS(str(model), rename=True)
        action = "-initialSolve" if linear else "-solve"
        command = [path, str(model), "-max", "-ratio", "0", action, "-solution", str(solution)]
        with child(command, stdout=DEVNULL, stderr=DEVNULL) as process:
            wait_for(process, budget)
            with suppress(TimeoutExpired, ValueError):  # Windows has no such signal
                process.send_signal(SIGINT)
                process.wait(_GRACE)
        if process.returncode != 0 or not solution.exists():
            return _failed("CBC", f"exit status {process.returncode}", budget)
        _, values, *_, verdict = pulp.COIN_CMD().readsol_MPS(str(solution), problem, *names)
        if "infeasible" in solution.read_text().partition("\n")[0].lower():
            return NOTHING if budget.expired else INFEASIBLE
    problem.assignVarsVals(values)
    return _solution(problem, verdict == pulp.LpSolutionOptimal and not budget.expired)


def _cbc_version(path: str) -> str | None:
    banner = run([path, "-quit"], capture_output=True, text=True).stdout
    return found[1] if (found := re.search(r"Version: (\S+)", banner)) else None


def _cp_sat(problem: pulp.LpProblem, _linear: bool, budget: Budget) -> Answer:
    """PuLP does not know CP-SAT. The model's data are whole, so all its variables may be."""
    from ortools.sat.python import cp_model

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
                wait([solving], _POLL)
        finally:
            while not solving.done():
                solver.stop_search()
                wait([solving], _POLL)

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


def _gurobi(problem: pulp.LpProblem, linear: bool, budget: Budget) -> Answer:
    gurobipy = import_module("gurobipy")

    def watch(model: Any, _where: int) -> None:
        if budget.expired:
            model.terminate()

    # PuLP ignores gapRel=0, so the gap goes by Gurobi's own name.
    solver = pulp.GUROBI(mip=not linear, msg=False, manageEnv=True, MIPGap=0)
    try:
        solver.actualSolve(problem, callback=watch)
        model, codes = problem.solverModel, gurobipy.GRB
        if model.Status in (codes.INFEASIBLE, codes.INF_OR_UNBD):
            return INFEASIBLE
        if model.Status == codes.OPTIMAL:
            return Answer(True, model.ObjVal)
        budget.interrupted |= model.Status == codes.INTERRUPTED and not budget.expired  # Ctrl-C
        bound = math.inf if linear else getattr(model, "ObjBound", math.inf)
        return Answer(model.SolCount > 0, bound)
    except gurobipy.GurobiError as error:
        return _failed("Gurobi", error, budget)
    finally:
        solver.close()


def _through_pulp(name: str, problem: pulp.LpProblem, linear: bool, budget: Budget) -> Answer:
    options: dict[str, Any] = {}
    if budget.remaining < _LONGEST_LIMIT:
        options["timeLimit"] = max(1, math.ceil(budget.remaining))  # some take whole seconds only
    if name == "SCIP_PY":  # its gap is 0 already, but it would keep Ctrl-C to itself
        options["options"] = ["misc/catchctrlc", False]
    elif "gapRel" in signature(type(pulp.getSolver(name, msg=False))).parameters:
        options["gapRel"] = 1e-12  # some of PuLP's adapters take 0 for "not given"
    solver = pulp.getSolver(name, msg=False, **options)
    in_good_time = budget.silent(0.9 * budget.remaining)

    # Some adapters, as SCIP's, ignore `mip=False`, so the variables themselves are relaxed.
    relaxed = [x for x in problem.variables() if linear and x.cat == pulp.LpInteger]
    for x in relaxed:
        x.cat = pulp.LpContinuous
    try:
        with ExitStack() as stack:
            if isinstance(solver, pulp.LpSolver_CMD):
                solver.tmpDir = str(stack.enter_context(scratch_folder()))
            problem.solve(solver)
    except Exception as error:  # each solver has its own kind, as for a licence that is too small
        return _failed(name, error, budget)
    finally:
        for x in relaxed:
            x.cat = pulp.LpInteger

    finished = not in_good_time.expired
    if problem.status == pulp.LpStatusInfeasible:
        return INFEASIBLE if finished else NOTHING
    if problem.status != pulp.LpStatusOptimal:
        return NOTHING
    return _solution(problem, finished and problem.sol_status == pulp.LpSolutionOptimal)


def _solution(problem: pulp.LpProblem, is_optimal: bool) -> Answer:
    """Answer with the solution that the variables hold. Its value is a bound if it is optimal."""
    value = sum(cost * (x.varValue or 0) for x, cost in problem.objective.items())
    return Answer(True, value if is_optimal else math.inf)


def _failed(name: str, cause: object, budget: Budget) -> Answer:
    """Report a solver's failure, unless it may come of being stopped."""
    if budget.expired:
        return NOTHING
    raise InputError(f"The solver {name} failed: {cause}. Try {option('solver', 'highs')}.")
