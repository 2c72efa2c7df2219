"""Doing one run in a process of its own, so that it can be measured, and can fail alone."""

import hashlib
import json
import os
import platform
import re
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from subprocess import Popen, TimeoutExpired
from tempfile import TemporaryFile
from time import monotonic
from typing import IO, Any

import psutil

import kaladont
from kaladont.lab.log import anonymous, without_paths
from kaladont.lab.plugins import Job, Plugin, pickled
from kaladont.lab.programs import Program, ending
from kaladont.processes import child
from kaladont.strategies.from_file import ADDED_FOLDERS

Answer = dict[str, Any]

_WORKER = (sys.executable, "-P", "-m", "kaladont.lab.worker")
_UNTIMED = 300.0  # seconds allowed for imports and compiling, which are not part of the time limit
_POLL = 0.1
_ERROR_OUTPUT = 400  # how many of its last characters are logged
_LIBRARIES = ("numpy", "scipy", "ortools", "networkx", "pulp", "highspy", "numba", "python-sat")


def execute(plugin: Plugin, job: Job, grace: float, cancelled: Callable[[], bool]) -> Answer:
    """Return what a run found, or how it failed. It is stopped `grace` seconds past its limit."""
    versions = {"kaladont": _own_version(), **_library_versions(), **plugin.versions}
    # The worker adds its own strategy's folder, whose modules another folder's must not hide.
    path = [folder for folder in sys.path if folder not in ADDED_FOLDERS]
    env = os.environ | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, path))}
    # The files have no names, so nothing is left behind however the runner ends.
    with TemporaryFile() as sent, TemporaryFile() as out, TemporaryFile() as err:
        sent.write(pickled((plugin, job)))
        sent.seek(0)
        with child(_WORKER, stdin=sent, stdout=out, stderr=err, env=env) as worker:
            seconds, peak = _watch(worker, out, job.time_limit + grace, cancelled)
            status = worker.poll()
        out.seek(0)
        answer: Answer = {"status": "crashed", "seconds": round(seconds, 4)}
        try:
            answer |= json.load(out)
        except ValueError:
            if status is None:
                answer |= {"status": "overran", "error": f"stopped after {seconds:.1f} s"}
            else:
                answer["error"] = f"the process ended with {ending(status)}"
        if "error" in answer:
            said = _end_of(err) if status or isinstance(plugin, Program) else ""
            answer["error"] = anonymous(answer["error"]) + (said and f": {said}")
    peak_mb = round(max(peak / 1e6, answer.get("peak_mb", 0)), 1)
    return answer | {"peak_mb": peak_mb, "versions": versions, "cpu": _cpu_model()}


def _watch(
    worker: Popen[bytes], out: IO[bytes], allowed: float, cancelled: Callable[[], bool]
) -> tuple[float, int]:
    """Wait for the end or the deadline. Return the seconds, and the peak bytes of all processes."""
    began, has_started, peak = monotonic(), False, 0
    while worker.poll() is None and not cancelled():
        marks = os.fstat(out.fileno()).st_size  # one while the worker's clock runs
        if marks and not has_started:
            began, has_started = monotonic(), True
        if monotonic() - began > (allowed if marks == 1 else allowed + _UNTIMED):
            break
        with suppress(psutil.Error):
            process = psutil.Process(worker.pid)
            family = [process, *(process.children(recursive=True) if has_started else ())]
            peak = max(peak, sum(member.memory_info().rss for member in family))
        with suppress(TimeoutExpired):
            worker.wait(_POLL)
    return monotonic() - began, peak


def _end_of(output: IO[bytes]) -> str:
    output.seek(max(0, output.seek(0, os.SEEK_END) - 5000))
    # Paths go first, since a path that has been cut is no longer recognised.
    return anonymous(without_paths(output.read().decode(errors="replace"))[-_ERROR_OUTPUT:])


def _own_version() -> str:
    """Return the release with a hash of the source, which tells apart edits between releases."""
    digest = hashlib.sha256()
    for file in sorted(Path(kaladont.__file__).parent.rglob("*.py")):
        with suppress(OSError):  # an editor's lock file, say
            digest.update(file.read_bytes())
    return f"{kaladont.__version__}+{digest.hexdigest()[:10]}"


@cache
def _library_versions() -> dict[str, str]:
    found = {"python": platform.python_version()}
    for library in _LIBRARIES:
        with suppress(PackageNotFoundError):
            found[library] = version(library)
    return found


@cache
def _cpu_model() -> str:
    with suppress(OSError):
        if named := re.search(r"^model name\s*: (.+)", Path("/proc/cpuinfo").read_text(), re.M):
            return named[1]
    return platform.processor() or platform.machine()
