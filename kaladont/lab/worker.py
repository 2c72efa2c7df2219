"""Doing one run in a process of its own, so that it can be measured, and can fail alone.

`execute` starts this module as that process, and gives it a pickled job. The process writes one
line feed when the clock starts, another when it stops, and then its answer as JSON.
"""

import json
import os
import pickle
import platform
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from hashlib import sha256
from pathlib import Path
from subprocess import Popen, TimeoutExpired
from tempfile import TemporaryFile
from time import monotonic, perf_counter, process_time
from traceback import extract_tb
from typing import IO, Any

import numpy as np
import numpy.random  # numpy would import it on first use, with the clock running
import psutil

import kaladont
from kaladont.lab.log import anonymous, without_paths
from kaladont.lab.plugins import Job, Plugin, pickled, short_hash
from kaladont.lab.programs import Program, ProgramError, ending
from kaladont.lab.schema import plain
from kaladont.processes import adopting_orphans, child
from kaladont.strategies import ADDED_FOLDERS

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
    files = sorted(Path(kaladont.__file__).parent.rglob("*.py"))
    source = b"".join(file.read_bytes() for file in files if file.is_file())
    return f"{kaladont.__version__}+{short_hash(source)}"


@cache
def _library_versions() -> dict[str, str]:
    from importlib import metadata  # slow to import, and no use to a run's own process

    found = {"python": platform.python_version()}
    for library in _LIBRARIES:
        with suppress(metadata.PackageNotFoundError):
            found[library] = metadata.version(library)
    return found


@cache
def _cpu_model() -> str:
    return _from_proc("cpuinfo", "model name") or platform.processor() or platform.machine()


def _from_proc(file: str, name: str) -> str:
    """Return a field of a file in Linux's /proc, or nothing on other systems."""
    with suppress(OSError):
        if found := re.search(rf"^{name}\s*:\s*(.+)", Path("/proc", file).read_text(), re.M):
            return found[1]
    return ""


# The rest runs in the worker's own process.


def _main() -> None:
    out = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)  # whatever a strategy or a solver prints must not mix with the answer
    try:
        with adopting_orphans():
            answer = _measure(out)
    except ProgramError as error:
        answer = {"error": str(error)}
    except Exception as error:
        frame = extract_tb(error.__traceback__)[-1]
        place = f"{Path(frame.filename).name}, line {frame.lineno}"
        answer = {"error": f"{type(error).__name__}: {error} ({place})"}
    print(json.dumps(answer | {"peak_mb": _peak_bytes() / 1e6}), file=out, flush=True)
    os._exit(0)  # without waiting for any thread that a strategy left behind


def _measure(out: IO[str]) -> Answer:
    plugin, job = pickle.load(sys.stdin.buffer)
    times: dict[str, float] = {}

    @contextmanager
    def timed() -> Iterator[dict[str, float]]:
        print(file=out, flush=True)
        began, cpu_began = perf_counter(), _cpu_seconds()
        yield times
        times["seconds"] = round(perf_counter() - began, 4)
        times["cpu_seconds"] = round(_cpu_seconds() - cpu_began, 4)
        print(file=out, flush=True)

    result = plugin.solve(job, timed())
    details = {k: v.item() if isinstance(v, np.generic) else v for k, v in result.details.items()}
    details = {k: v for k, v in details.items() if isinstance(v, str | int | float)}
    details = without_paths(plain(details))
    chain = result.chain_text()
    return {
        "status": result.status,
        "length": result.length,
        "value": plain(result.value),
        "bound": plain(result.bound),
        "certified": result.certificate is not None,
        "balanced": details.pop("balanced", None),
        "stranded": details.pop("stranded", None),
        "seconds": round(result.seconds, 4),
        "cpu_seconds": times["cpu_seconds"],
        "chain": sha256(chain.encode()).hexdigest() if chain else None,
        "details": details,
        "trace": plain(result.trace),
        "texts": {"certificate": result.certificate, "chain_file": chain},
    }


def _cpu_seconds() -> float:
    return process_time() + os.times().children_user + os.times().children_system


def _peak_bytes() -> int:
    # On Linux, getrusage starts from the peak of the process that launched this one.
    if peak := _from_proc("self/status", "VmHWM"):
        return int(peak.removesuffix(" kB")) * 1024
    import resource  # which Windows lacks

    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit


if __name__ == "__main__":
    _main()
