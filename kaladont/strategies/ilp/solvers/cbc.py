"""CBC. PuLP would wait for it whatever happens, so its process is run from here."""

import math
import re
import shutil
import subprocess
from contextlib import suppress
from functools import partial
from signal import SIGINT

import pulp

from kaladont.budget import Budget
from kaladont.errors import InputError
from kaladont.processes import child, scratch_folder
from kaladont.strategies.ilp.solvers import (
    INFEASIBLE,
    NOTHING,
    POLL,
    Answer,
    Goal,
    Solver,
    objective,
)
from kaladont.wording import option

_GRACE = 1.0  # seconds that a stopped CBC is given to write what it has


def load() -> Solver:
    path = shutil.which("cbc") or shutil.which(pulp.PULP_CBC_CMD.pulp_cbc_path)
    if path is None:
        raise InputError("CBC is not installed. Run `pip install 'pulp[cbc]'`, or use highs.")
    return Solver("cbc", partial(_solve, path), partial(_version, path))


def _version(path: str) -> str | None:
    banner = subprocess.run([path, "-quit"], capture_output=True, text=True).stdout
    return found[1] if (found := re.search(r"Version: (\S+)", banner)) else None


def _solve(path: str, problem: pulp.LpProblem, goal: Goal, budget: Budget) -> Answer:
    with scratch_folder() as folder:
        model, solution = folder / "model.mps", folder / "solution"
        *names, _ = problem.writeMPS(str(model), rename=True)
        action = "-initialSolve" if goal.linear else "-solve"
        command = [path, str(model), "-max", "-ratio", "0", action]
        status = _run([*command, "-solution", str(solution)], budget)
        if status != 0 or not solution.exists():
            if budget.expired:
                return NOTHING
            raise InputError(f"CBC failed with status {status}. Try {option('solver', 'highs')}.")
        _, values, *_, verdict = pulp.COIN_CMD().readsol_MPS(str(solution), problem, *names)
        infeasible = "infeasible" in solution.read_text().partition("\n")[0].lower()

    if infeasible:  # a verdict that is believed only of a run that was left to finish
        return NOTHING if budget.expired else INFEASIBLE
    problem.assignVarsVals(values)
    finished = verdict == pulp.LpSolutionOptimal and not budget.expired
    return Answer(True, objective(problem) if finished else math.inf)


def _run(command: list[str], budget: Budget) -> int | None:
    """Return CBC's exit status, or None if it had to be killed."""
    with child(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        while not budget.expired:
            with suppress(subprocess.TimeoutExpired):
                return process.wait(POLL)
        with suppress(subprocess.TimeoutExpired, ValueError):  # Windows has no such signal
            process.send_signal(SIGINT)
            return process.wait(_GRACE)
        return None
