"""No child outlives its block, or a parent that is killed."""

import subprocess
import sys
import time
from functools import partial
from pathlib import Path

import psutil
import pytest

from kaladont import Budget, processes

# Starts one process that stays in its group and one that leaves it, and prints the three ids.
FAMILY = """
import os, subprocess, time
others = [subprocess.Popen(["sleep", "60"], start_new_session=new) for new in (False, True)]
print(os.getpid(), *(other.pid for other in others), flush=True)
time.sleep(60)
"""

PARENT = f"""
import os, subprocess, sys, time
from kaladont import processes

def work(pipe):
    pipe.send(os.getpid())
    time.sleep(60)

if __name__ == "__main__":
    with (
        processes.child([sys.executable, "-c", {FAMILY!r}], stdout=subprocess.PIPE) as child,
        processes.worker(work) as pipe,
        processes.scratch_folder() as folder,
    ):
        solver = subprocess.Popen(["sh", "-c", "kill -STOP $$", folder / "model"])
        print(folder)
        print(child.stdout.readline().decode().strip(), pipe.recv(), solver.pid, flush=True)
        time.sleep(60)
"""


def is_running(pid):
    try:
        return psutil.Process(int(pid)).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def soon(condition):
    deadline = time.monotonic() + 30
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.02)
    return condition()


def test_the_end_of_the_block_kills_all_that_the_child_started():
    with processes.child([sys.executable, "-c", FAMILY], stdout=subprocess.PIPE) as child:
        family = child.stdout.readline().split()
        assert [is_running(pid) for pid in family] == [True] * 3
    assert soon(lambda: not any(map(is_running, family)))


def test_nothing_is_left_when_the_parent_is_killed(tmp_path):
    (tmp_path / "parent.py").write_text(PARENT)
    with subprocess.Popen([sys.executable, tmp_path / "parent.py"], stdout=subprocess.PIPE) as run:
        folder = Path(run.stdout.readline().decode().strip())
        family = run.stdout.readline().split()
        run.kill()
    assert len(family) == 5
    assert soon(lambda: not any(map(is_running, family)) and not folder.exists())


def test_a_missing_program_is_reported():
    with pytest.raises(FileNotFoundError), processes.child(["./no-such-program"]):
        pass


def test_a_call_in_a_child_gives_its_result_or_none_if_it_fails():
    assert processes.call_in_child(partial(divmod, 7, 2), Budget()) == (3, 1)
    assert processes.call_in_child(partial(divmod, 7, 0), Budget()) is None


def test_a_call_in_a_child_ends_with_the_budget():
    assert processes.call_in_child(partial(time.sleep, 3600), Budget(0.1)) is None
