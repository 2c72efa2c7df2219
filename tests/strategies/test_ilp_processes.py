"""What `ilp` does as a process: its output, and its children when it is killed."""

import json
import os
import signal
import subprocess
import sys
import time

import psutil
import pytest

from tests.islands import islands

SOLVE = [sys.executable, "-m", "kaladont", "solve", "--strategy", "ilp", "--json"]
SLOW_CBC = f"""#!{sys.executable}
import os, pathlib, sys, time
if "-quit" not in sys.argv:
    pathlib.Path(__file__).with_name("pid").write_text(str(os.getpid()))
    time.sleep(120)
"""


def wait_for(condition):
    for _ in range(1200):
        if condition():
            return
        time.sleep(0.05)
    pytest.fail("waited a minute in vain")


def has_ended(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.mark.parametrize(
    ("solver", "package"), [("highs", "highspy"), ("scip", "pyscipopt"), ("gurobi", "gurobipy")]
)
def test_a_solver_prints_nothing_of_its_own(word_file, solver, package):
    pytest.importorskip(package)
    command = [*SOLVE, word_file(islands(4, 2)), "--solver", solver]
    run = subprocess.run(command, capture_output=True, text=True, check=True)
    assert json.loads(run.stdout)["rounds"] > 0
    assert "Warning" not in run.stderr


@pytest.mark.skipif(os.name != "posix", reason="needs signals, and a script that runs as a program")
@pytest.mark.parametrize(("solver", "name"), [("cbc", "SIGTERM"), ("coin_cmd", "SIGKILL")])
def test_a_killed_run_leaves_no_solver_and_no_files(word_file, tmp_path, solver, name):
    (tmp_path / "cbc").write_text(SLOW_CBC)
    (tmp_path / "cbc").chmod(0o755)
    (scratch := tmp_path / "scratch").mkdir()
    places = {"PATH": f"{tmp_path}{os.pathsep}{os.environ['PATH']}", "TMPDIR": str(scratch)}
    command, pid = [*SOLVE, word_file(islands(4, 2)), "--solver", solver], tmp_path / "pid"
    with subprocess.Popen(command, env=os.environ | places, stdout=subprocess.DEVNULL) as run:
        wait_for(lambda: pid.exists() and pid.read_text())
        run.send_signal(getattr(signal, name))
    wait_for(lambda: has_ended(int(pid.read_text())) and not any(scratch.iterdir()))
