"""Doing one run in a process of its own, so that it can be measured, and can fail alone."""

import json
import os
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from subprocess import PIPE, Popen, TimeoutExpired
from tempfile import TemporaryFile
from time import monotonic
from typing import IO, Any

import psutil

from kaladont.lab.environment import cpu_model, versions
from kaladont.lab.plan import Run
from kaladont.lab.privacy import anonymous
from kaladont.lab.sending import pickled
from kaladont.strategies.from_file import ADDED_FOLDERS

Answer = dict[str, Any]

_START_UP = 120.0  # seconds for imports, which do not count against the time limit
_POLL = 0.1


def execute(run: Run, grace: float, cancelled: Callable[[], bool]) -> Answer:
    """Return what a run found, or how it failed. It is stopped `grace` seconds past its limit."""
    # The files have no names, so nothing is left behind however the runner ends.
    with TemporaryFile() as job, TemporaryFile() as out, TemporaryFile() as err:
        drawn = run.trial.draw(run.words)
        job.write(pickled((drawn, run.trial, run.question, run.plugin, run.options)))
        job.seek(0)
        machine = {"versions": versions(run.plugin), "cpu": cpu_model()}
        with _worker(job, out, err) as worker:
            seconds, peak = _watch(worker, out, run.trial.time_limit + grace, cancelled)
            status = worker.poll()
        out.seek(0)
        answer: Answer = {"status": "crashed", "seconds": round(seconds, 4)}
        try:
            answer |= json.load(out)
        except ValueError:
            if status is None:
                answer |= {"status": "overran", "error": f"stopped after {seconds:.1f} s"}
            else:
                answer["error"] = _cause_of_death(status, err)
    if "error" in answer:
        answer["error"] = anonymous(answer["error"])
    return answer | {"peak_mb": round(max(peak / 1e6, answer.get("peak_mb", 0)), 1)} | machine


@contextmanager
def _worker(job: IO[bytes], out: IO[bytes], err: IO[bytes]) -> Iterator[Popen[bytes]]:
    """Start a worker that cannot outlive this block, or this process.

    The shell leads a process group and kills it when its input closes, which happens even if the
    runner gets SIGKILL. That also ends any solver program that the worker started.
    """
    command = [sys.executable, "-P", "-m", "kaladont.lab.worker"]
    # The worker adds its own strategy's folder, whose modules another folder's must not hide.
    path = [folder for folder in sys.path if folder not in ADDED_FOLDERS]
    env = os.environ | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, path))}
    with Popen(["/bin/sh", "-c", "read _; kill -KILL 0"], stdin=PIPE, process_group=0) as guard:
        worker = Popen(command, stdin=job, stdout=out, stderr=err, env=env, process_group=guard.pid)
        try:
            yield worker
        finally:
            for process in _family(worker):  # some may have left the group
                with suppress(psutil.Error):
                    process.kill()
            worker.wait()


def _watch(
    worker: Popen[bytes], out: IO[bytes], allowed: float, cancelled: Callable[[], bool]
) -> tuple[float, int]:
    """Wait for the end or the deadline; return the seconds, and the peak bytes of the family."""
    began, started, peak = monotonic(), 0, 0
    while worker.poll() is None and not cancelled():
        if (written := os.fstat(out.fileno()).st_size) > started:
            began, started = monotonic(), written
        if monotonic() - began > (allowed if started else _START_UP):
            break
        with suppress(psutil.Error):
            peak = max(peak, sum(process.memory_info().rss for process in _family(worker)))
        with suppress(TimeoutExpired):
            worker.wait(_POLL)
    return monotonic() - began, peak


def _family(worker: Popen[bytes]) -> list[psutil.Process]:
    if worker.poll() is None:
        with suppress(psutil.Error):
            process = psutil.Process(worker.pid)
            return [process, *process.children(recursive=True)]
    return []


def _cause_of_death(status: int, err: IO[bytes]) -> str:
    cause = f"exit status {status}"
    if status < 0:
        cause = f"signal {-status} ({signal.strsignal(-status)})"
    err.seek(max(0, err.seek(0, os.SEEK_END) - 5000))
    last_words = err.read().decode(errors="replace").strip().splitlines()[-1:]
    return ": ".join([f"the process ended with {cause}", *last_words])
