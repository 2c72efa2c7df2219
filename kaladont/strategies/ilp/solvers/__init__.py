"""The solvers that `--solver` can name.

Four have a module each, which reads their true bound and lets Ctrl-C stop them. Any other that
PuLP finds is believed only when it finishes in good time.

PuLP's own status will not do: it reads "Optimal" for a HiGHS run that merely had a solution when
time ran out, and it carries no bound.
"""

import math
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from importlib import import_module
from inspect import signature
from typing import Any, NamedTuple

import pulp

from kaladont.budget import Budget
from kaladont.errors import InputError
from kaladont.processes import scratch_folder
from kaladont.wording import did_you_mean, option

POLL = 0.05  # seconds between two looks at the budget, while a solver runs on its own
_MODULES = {"highs": "highs", "cbc": "cbc", "cp-sat": "cp_sat", "gurobi": "gurobi"}
_ALIASES = {"pulp-cbc-cmd": "cbc", "cpsat": "cp-sat"}
_LONGEST_LIMIT = 2**20  # seconds; GLPK holds its limit as milliseconds in 32 bits
_INSTALL = {
    "coin": "Put the program cbc on the PATH",
    "copt": "Run `pip install coptpy`",
    "cplex": "Run `pip install cplex`",
    "cylp": "Run `pip install cylp`",
    "glpk": "Put glpsol on the PATH (`apt install glpk-utils`, `brew install glpk`)",
    "mosek": "Run `pip install mosek`",
    "scip": "Run `pip install pyscipopt`",
    "xpress": "Run `pip install xpress`",
}


class Goal(NamedTuple):
    """What a round asks for. The objective of an integer solution is a whole number."""

    linear: bool  # whether to drop integrality
    enough: float  # a chain has this value, so a solver may stop once its bound has come down to it


class Answer(NamedTuple):
    """Whether the variables now hold a solution, and a value that no solution exceeds."""

    has_solution: bool
    bound: float


NOTHING = Answer(False, math.inf)
INFEASIBLE = Answer(False, -math.inf)


class Solver(NamedTuple):
    """`solve(problem, goal, budget)` maximises with no gap."""

    name: str
    solve: Callable[[pulp.LpProblem, Goal, Budget], Answer]
    version: Callable[[], str | None]
    only_integers: bool = False


def objective(problem: pulp.LpProblem) -> float:
    """Return the value of the solution that the variables hold."""
    return float(sum(cost * (x.varValue or 0) for x, cost in problem.objective.items()))


def find_solver(name: str) -> Solver:
    """Return a solver by our name or PuLP's, or say how to install it."""
    plain = name.lower().replace("_", "-")
    if module := _MODULES.get(_ALIASES.get(plain, plain)):
        solver: Solver = import_module(f"{__name__}.{module}").load()
        return solver
    return _through_pulp(name)


def _through_pulp(name: str) -> Solver:
    """Return a solver by PuLP's name, such as SCIP_PY, or by that name's first part."""
    names = {known.lower(): known for known in pulp.listSolvers()}
    wanted = name.lower().replace("-", "_")
    matches = [known for plain, known in names.items() if wanted in (plain, _family(plain))]
    if not matches:
        choices = sorted({*_MODULES, *map(_family, names)})
        hint = did_you_mean(name.lower(), choices) or f" Choose from {', '.join(choices)}."
        raise InputError(f"There is no solver named {name!r}.{hint}")
    for match in matches:
        if pulp.getSolver(match, msg=False).available():
            return Solver(match, partial(_solve, match), lambda: None)
    advice = _INSTALL.get(wanted, "Install it from its maker and put it on the PATH")
    default = option("solver", "highs")
    raise InputError(f"The solver {name} is not installed. {advice}, or use {default}.")


def _family(name: str) -> str:
    return name.partition("_")[0]


def _solve(name: str, problem: pulp.LpProblem, goal: Goal, budget: Budget) -> Answer:
    solver, in_good_time = (
        _configured(name, budget.remaining),
        budget.silent(0.9 * budget.remaining),
    )
    try:
        with ExitStack() as stack:
            if goal.linear:
                stack.enter_context(_relaxed(problem))
            if isinstance(solver, pulp.LpSolver_CMD):
                solver.tmpDir = str(stack.enter_context(scratch_folder()))
            problem.solve(solver)
    except Exception as error:  # each solver has its own kind, as for a licence that is too small
        if budget.expired:
            return NOTHING
        default = option("solver", "highs")
        raise InputError(f"The solver {name} failed: {error}. Try {default}.") from None

    finished = not in_good_time.expired
    if problem.status == pulp.LpStatusInfeasible:
        return INFEASIBLE if finished else NOTHING
    if problem.status != pulp.LpStatusOptimal:
        return NOTHING
    finished &= problem.sol_status == pulp.LpSolutionOptimal
    return Answer(True, objective(problem) if finished else math.inf)


def _configured(name: str, seconds: float) -> Any:
    options: dict[str, Any] = {"msg": False}
    if seconds < _LONGEST_LIMIT:
        options["timeLimit"] = max(1, math.ceil(seconds))  # some take whole seconds only
    if name == "SCIP_PY":  # its gap is 0 already, but it would keep Ctrl-C to itself
        options["options"] = ["misc/catchctrlc", False]
    elif "gapRel" in signature(type(pulp.getSolver(name, msg=False))).parameters:
        options["gapRel"] = 1e-12  # some of PuLP's adapters take 0 for "not given"
    return pulp.getSolver(name, **options)


@contextmanager
def _relaxed(problem: pulp.LpProblem) -> Iterator[None]:
    """Make every variable continuous for a while. Some adapters, as SCIP's, ignore `mip=False`."""
    whole = [x for x in problem.variables() if x.cat == pulp.LpInteger]
    for x in whole:
        x.cat = pulp.LpContinuous
    try:
        yield
    finally:
        for x in whole:
            x.cat = pulp.LpInteger
