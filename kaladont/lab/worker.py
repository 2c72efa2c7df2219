"""The process of one run. It reads a pickled job, says when it starts, and writes JSON."""

import hashlib
import json
import os
import pickle
import re
import resource
import sys
from contextlib import suppress
from inspect import getmodule
from pathlib import Path
from time import monotonic, process_time
from traceback import extract_tb
from typing import Any, TextIO

import numpy as np

from kaladont.budget import Budget
from kaladont.graph.multigraph import Graph
from kaladont.lab.parameters import plain
from kaladont.lab.privacy import without_paths
from kaladont.solving import solve
from kaladont.strategies import STRATEGIES, name_of, with_options
from kaladont.strategies.interface import Outcome, Strategy

_SHORT = 2.0  # seconds, after which an import no longer matters
_RESTARTS = 8


class _StopAtImport:
    """A strategy that is interrupted if it imports a module early in its run.

    Solvers are imported on first use. That would swamp a short run's time and use up its limit, so
    such a run is cut short and started again.
    """

    def __init__(self, strategy: Strategy) -> None:
        self._strategy, self.honours = strategy, getattr(strategy, "honours", ())
        self.__name__ = name_of(strategy)
        self._budget, self._until = Budget(), 0.0
        self._tried: set[str] = set()  # a missing module is looked for each time
        sys.addaudithook(self._hear)

    def __call__(self, graph: Graph, budget: Budget) -> Outcome:
        self._budget, self._until = budget, monotonic() + _SHORT
        return self._strategy(graph, budget)

    def _hear(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event == "import" and arguments[0] not in self._tried:
            self._tried.add(arguments[0])
            if monotonic() < self._until:
                self._budget.interrupted = True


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
    is_built_in = trial.strategy in STRATEGIES
    if is_built_in and (prepare := getattr(getmodule(type(strategy)), "prepare", None)):
        prepare()  # loads compiled code, or compiles it, which no run should be charged for
    restarts = _RESTARTS if is_built_in else 0  # a user's strategy may have side effects
    watched = _StopAtImport(strategy)
    while True:
        print(file=answers, flush=True)  # starts the supervisor's clock
        modules, began = len(sys.modules), _cpu_seconds()
        result = solve(
            words, watched if restarts else strategy, question, time_limit=trial.time_limit
        )
        cpu_seconds = _cpu_seconds() - began
        is_swamped = len(sys.modules) > modules and cpu_seconds < _SHORT
        if not restarts or not (result.interrupted or is_swamped):
            break
        restarts -= 1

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
