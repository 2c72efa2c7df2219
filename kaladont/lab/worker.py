"""The process of one run. It reads a pickled job, says when it starts, and writes JSON."""

import hashlib
import json
import os
import pickle
import re
import resource
import sys
from contextlib import suppress
from pathlib import Path
from time import process_time
from traceback import extract_tb
from typing import Any, TextIO

import numpy as np

from kaladont.lab.parameters import plain
from kaladont.lab.privacy import without_paths
from kaladont.solving import solve
from kaladont.strategies import STRATEGIES, with_options

_SHORT = 2.0  # seconds


def main() -> None:
    answers = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)  # whatever a strategy or a solver prints must not mix with the answer
    try:
        answer = _measure(answers)
    except Exception as error:
        frame = extract_tb(error.__traceback__)[-1]
        place = f"{Path(frame.filename).name}, line {frame.lineno}"
        answer = {"status": "crashed", "error": f"{type(error).__name__}: {error} ({place})"}
    print(json.dumps(answer | {"peak_mb": _peak_bytes() / 1e6}), file=answers, flush=True)
    os._exit(0)  # without waiting for any thread that a strategy left behind


def _measure(answers: TextIO) -> dict[str, Any]:
    words, trial, question, plugin, options = pickle.load(sys.stdin.buffer)
    strategy = with_options(plugin.load(), options, plugin.name)
    for _ in range(2):
        print(file=answers, flush=True)  # starts the supervisor's clock
        modules, began = len(sys.modules), _cpu_seconds()
        result = solve(words, strategy, question, time_limit=trial.time_limit)
        cpu_seconds = _cpu_seconds() - began
        # Solvers are imported on first use, which swamps a short run, so that is timed again.
        if len(sys.modules) == modules or cpu_seconds > _SHORT or trial.strategy not in STRATEGIES:
            break

    details = {k: v.item() if isinstance(v, np.generic) else v for k, v in result.details.items()}
    details = {k: v for k, v in details.items() if isinstance(v, str | int | float)}
    details = without_paths(plain(details))
    chain_file = result.chain_text()
    return {
        "status": result.status,
        "length": result.length,
        "value": plain(result.value),
        "bound": plain(result.bound),
        "certified": result.certificate is not None,
        "balanced": details.pop("balanced", None),
        "stranded": details.pop("stranded", None),
        "seconds": round(result.seconds, 4),
        "cpu_seconds": round(cpu_seconds, 4),
        "chain": hashlib.sha256(chain_file.encode()).hexdigest() if chain_file else None,
        "details": details,
        "trace": plain(result.trace),
        "proof": result.certificate,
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
