"""Any other solver that PuLP finds. It is believed only when it finishes in good time."""

import math
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from inspect import signature
from time import monotonic
from typing import Any

import pulp

from kaladont.budget import Budget
from kaladont.errors import InputError
from kaladont.strategies.ilp.solvers.interface import (
    INFEASIBLE,
    NOTHING,
    Answer,
    Goal,
    Solver,
    objective,
)
from kaladont.strategies.ilp.solvers.janitor import solver_folder
from kaladont.wording import did_you_mean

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


def through_pulp(name: str, also_known: Iterable[str]) -> Solver:
    """Return a solver by PuLP's name, such as SCIP_PY, or by that name's first part."""
    names = {known.lower(): known for known in pulp.listSolvers()}
    wanted = name.lower().replace("-", "_")
    matches = [known for plain, known in names.items() if wanted in (plain, _family(plain))]
    if not matches:
        choices = sorted({*also_known, *map(_family, names)})
        hint = did_you_mean(name.lower(), choices) or f" Choose from {', '.join(choices)}."
        raise InputError(f"There is no solver named {name!r}.{hint}")
    for match in matches:
        if pulp.getSolver(match, msg=False).available():
            return Solver(match, partial(_solve, match), lambda: None)
    mend = _INSTALL.get(wanted, "Install it from its maker and put it on the PATH")
    raise InputError(f"The solver {name} is not installed. {mend}, or use --solver highs.")


def _family(name: str) -> str:
    return name.partition("_")[0]


def _solve(name: str, problem: pulp.LpProblem, goal: Goal, budget: Budget) -> Answer:
    began, seconds = monotonic(), budget.remaining
    solver = _configured(name, seconds)
    try:
        with ExitStack() as stack:
            if goal.linear:
                stack.enter_context(_relaxed(problem))
            if isinstance(solver, pulp.LpSolver_CMD):
                solver.tmpDir = str(stack.enter_context(solver_folder()))
            problem.solve(solver)
    except pulp.PulpSolverError as error:
        if budget.expired:
            return NOTHING
        raise InputError(f"The solver {name} failed: {error}. Try --solver highs.") from None

    finished = not budget.interrupted and monotonic() - began < 0.9 * seconds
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
