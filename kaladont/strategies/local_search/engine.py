"""Running an inner loop: as Python while the work is small, and compiled once that pays.

The two give the same results, so a search can change over at any point. Loading numba takes a good
part of a second. Compiling takes several, once for each installation, and cannot be interrupted.
"""

import logging
import math
import os
from collections.abc import Callable
from typing import Any

import numpy as np

from kaladont.budget import Budget

_WORTH_LOADING = 400_000  # units of work that take Python as long as it takes to load numba
_WORTH_COMPILING = 4_000_000  # and about as long as it takes to compile
_SECONDS_TO_LOAD, _SECONDS_TO_COMPILE = 0.7, 15  # the least time left at which to do each
_COMPILING = "Compiling local search. This takes about ten seconds, once for each installation."
_NOT_COMPILED = (
    "Local search has not been compiled, and the time limit leaves no room for that. It runs about "
    "100 times slower, so the chain may be much shorter. To compile it once and for all, run\n"
    '  python -c "from kaladont.strategies.local_search import prepare; prepare()"'
)

_log = logging.getLogger(__name__)


class _Engine:
    """What this process has of the compiled loops."""

    def __init__(self) -> None:
        self._compiled: dict[Callable[..., None], Callable[..., None]] | None = None
        self._python_work = 0
        self._has_read_cache = self._has_warned = False

    @property
    def is_compiled(self) -> bool:
        return self._compiled is not None and not _is_disabled()

    def expect(self, work: float, budget: Budget) -> None:
        """Get the compiled loops, if so much more work is worth it and there is time."""
        is_small = self._python_work + work < _WORTH_LOADING
        if self._compiled or is_small or _is_disabled() or budget.remaining < _SECONDS_TO_LOAD:
            return
        from kaladont.strategies.local_search import compiling  # imports numba

        if not self._has_read_cache:
            self._has_read_cache, self._compiled = True, compiling.from_cache()
        if self._compiled or self._python_work + work < _WORTH_COMPILING:
            return
        if budget.remaining > _SECONDS_TO_COMPILE:
            _log.warning(_COMPILING)
            self._compiled = compiling.compile_loops()
        elif not self._has_warned:
            self._has_warned = True
            _log.warning(_NOT_COMPILED)

    def run(self, loop: Callable[..., None], *arguments: Any, work: int) -> None:
        """Run a loop on named tuples of numbers and arrays. `work` is about how much it will do."""
        if self._compiled and not _is_disabled():
            self._compiled[loop](*arguments)
        else:
            self._python_work += work
            loop(*map(_with_views, arguments))


ENGINE = _Engine()


def prepare() -> None:
    """Load the compiled loops now, or compile them, so that timed runs need not."""
    ENGINE.expect(math.inf, Budget())


def _is_disabled() -> bool:
    return os.environ.get("NUMBA_DISABLE_JIT", "0") != "0"


def _with_views(fields: Any) -> Any:
    """Python reads single numbers much faster from memory views than from arrays."""
    return fields._make(field.data if isinstance(field, np.ndarray) else field for field in fields)
