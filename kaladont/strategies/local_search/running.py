"""Running an inner loop: as Python while the work is small, and compiled once that pays.

The two give the same results, so a search can change over at any point. Loading numba takes a good
part of a second. Compiling takes several, once for each installation, and is left to another
process so that no time limit waits for it.
"""

import subprocess
import sys
import time
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np

from kaladont.budget import Budget

if TYPE_CHECKING:
    from kaladont.strategies.local_search.compiling import Compiled

_WORTH_LOADING = 400_000  # units of work that take Python as long as it takes to load numba
_SECONDS_TO_LOAD = 0.7  # the least time left at which to load numba
_SECONDS_TO_COMPILE = 30  # and at which to compile in this process, if no cache can be written
_COMPILE = (
    "import sys; sys.path[:] = sys.argv[1:];"
    "from kaladont.strategies.local_search.compiling import compile_loops;"
    "compile_loops(cached=True)"
)


class _Engine:
    """What this process has of the compiled loops."""

    def __init__(self) -> None:
        self.compiled: Compiled | None = None
        self.work = 0  # done in Python so far
        self._has_looked = False
        self._compiler: subprocess.Popen[bytes] | None = None

    def expect(self, work: float, budget: Budget, *, wait: bool = False) -> None:
        """Get the compiled loops if so much more work is worth it. `wait` for them if need be."""
        if self.compiled or self.work + work < _WORTH_LOADING:
            return
        if not self._has_looked and budget.remaining > _SECONDS_TO_LOAD:
            self._has_looked = True
            self._look()
        while self._compiler and self._compiler.poll() is None:
            if not wait or budget.expired:
                return
            time.sleep(0.02)
        if not self._has_looked or self.compiled:
            return

        from kaladont.strategies.local_search import compiling

        if self._compiler:
            self._compiler, self.compiled = None, compiling.from_cache()
        if not self.compiled and budget.remaining > _SECONDS_TO_COMPILE:
            self.compiled = compiling.compile_loops(cached=False)

    def _look(self) -> None:
        from kaladont.strategies.local_search import compiling

        try:
            self.compiled = compiling.from_cache()
            if not self.compiled:
                self._compiler = subprocess.Popen(
                    [sys.executable, "-c", _COMPILE, *sys.path],
                    stdin=subprocess.DEVNULL,
                    stdout=subprocess.DEVNULL,
                    stderr=subprocess.DEVNULL,
                )
        except (OSError, RuntimeError):
            pass  # there is no folder for a cache, or no process can be started

    def run(self, loop: Callable[[Any], None], arrays: Any, work: int) -> None:
        """Run a loop on a named tuple of arrays. `work` is about how much it will do."""
        if self.compiled:
            self.compiled[loop](np.array([array.ctypes.data for array in arrays], dtype=np.int64))
        else:
            self.work += work
            loop(arrays._make(array.data for array in arrays))


ENGINE = _Engine()


def prepare() -> None:
    """Compile the inner loops now, unless they are cached, so that timed runs need not."""
    ENGINE.expect(_WORTH_LOADING, Budget(), wait=True)
