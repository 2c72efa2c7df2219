"""The process of one run. It reads a pickled job, and writes its answer as JSON.

Before the answer it writes one line feed when the clock starts, and another when it stops.
"""

import hashlib
import json
import os
import pickle
import re
import resource
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from time import perf_counter, process_time
from traceback import extract_tb
from typing import Any, TextIO

import numpy as np
import numpy.random  # numpy would import it on first use, with the clock running

from kaladont.lab.log import without_paths
from kaladont.lab.programs import ProgramError
from kaladont.lab.schema import plain
from kaladont.processes import adopting_orphans


@contextmanager
def _timed(supervisor: TextIO, times: dict[str, float]) -> Iterator[dict[str, float]]:
    """Tell the supervisor when a block begins and ends, and put its seconds in `times`."""
    print(file=supervisor, flush=True)
    began, cpu_began = perf_counter(), _cpu_seconds()
    yield times
    times["seconds"] = round(perf_counter() - began, 4)
    times["cpu_seconds"] = round(_cpu_seconds() - cpu_began, 4)
    print(file=supervisor, flush=True)


def main() -> None:
    answers = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)  # whatever a strategy or a solver prints must not mix with the answer
    try:
        with adopting_orphans():
            answer = _measure(answers)
    except ProgramError as error:
        answer = {"status": "crashed", "error": str(error)}
    except Exception as error:
        frame = extract_tb(error.__traceback__)[-1]
        place = f"{Path(frame.filename).name}, line {frame.lineno}"
        answer = {"status": "crashed", "error": f"{type(error).__name__}: {error} ({place})"}
    print(json.dumps(answer | {"peak_mb": _peak_bytes() / 1e6}), file=answers, flush=True)
    os._exit(0)  # without waiting for any thread that a strategy left behind


def _measure(supervisor: TextIO) -> dict[str, Any]:
    plugin, job = pickle.load(sys.stdin.buffer)
    times: dict[str, float] = {}
    result = plugin.solve(job, _timed(supervisor, times))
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
        "chain": hashlib.sha256(chain.encode()).hexdigest() if chain else None,
        "details": details,
        "trace": plain(result.trace),
        "texts": {"certificate": result.certificate, "chain_file": chain},
    }


def _cpu_seconds() -> float:
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return process_time() + children.ru_utime + children.ru_stime


def _peak_bytes() -> int:
    # On Linux, getrusage starts from the peak of the process that launched this one.
    with suppress(OSError):
        if peak := re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text()):
            return int(peak[1]) * 1024
    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit


if __name__ == "__main__":
    main()
