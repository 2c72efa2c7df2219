"""Deadlines and Ctrl-C, for every search."""

import math
import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from numbers import Real
from threading import Event, current_thread, main_thread
from time import monotonic

from kaladont.errors import InputError
from kaladont.graph.multigraph import Walk

Progress = Callable[[int, int | None], None]  # called with the best value so far, and the bound


class Budget:
    """The time that a search has left, and its line to whoever is waiting.

    `warm_start` is a valid chain that the caller has already. A strategy may build on it, and
    `solve` returns it if the strategy finds none as good.
    """

    def __init__(self, seconds: float = math.inf, progress: Progress | None = None) -> None:
        is_number = bool(isinstance(seconds, Real))
        if not (is_number and seconds >= 0):
            raise InputError(f"The time limit must be a number of seconds, not {seconds!r}.")
        self.warm_start: Walk | None = None
        self._began = monotonic()
        self._deadline = self._began + seconds
        self._progress = progress
        self._interruption = Event()

    @property
    def interrupted(self) -> bool:
        """Whether Ctrl-C has ended this budget."""
        return self._interruption.is_set()

    @interrupted.setter
    def interrupted(self, value: bool) -> None:
        if value:
            self._interruption.set()
        else:
            self._interruption.clear()

    def silent(self, seconds: float = math.inf, progress: Progress | None = None) -> "Budget":
        """Return a budget for a part of the work. It ends no later, and has its own `progress`."""
        part = Budget(max(0, min(seconds, self.remaining)), progress)
        part._interruption = self._interruption
        return part

    def until(self, enough: int, seconds: float = math.inf) -> "Budget":
        """Return a `silent` budget that also ends once a value of `enough` is reported."""

        def end_if_enough(value: int, _: int | None) -> None:
            if value >= enough:
                part._deadline = -math.inf

        part = self.silent(seconds, end_if_enough)
        return part

    @property
    def remaining(self) -> float:
        """Seconds left; none after Ctrl-C."""
        return 0.0 if self.interrupted else max(0.0, self._deadline - monotonic())

    @property
    def elapsed(self) -> float:
        """Seconds since the budget was made."""
        return monotonic() - self._began

    @property
    def expired(self) -> bool:
        return self.remaining == 0

    def report(self, value: int, bound: int | None = None) -> None:
        """Tell of the best value so far and a bound, as sums of `weight`.

        Without a chain the value is `Graph.floor`, which is 0 unless a weight is negative.
        """
        if self._progress:
            self._progress(value, bound)

    @contextmanager
    def stop_on_ctrl_c(self) -> Iterator[None]:
        """Let the first Ctrl-C end the budget; a second one interrupts as usual."""
        has_default_handler = signal.getsignal(signal.SIGINT) is signal.default_int_handler
        if current_thread() is not main_thread() or not has_default_handler:
            yield
            return

        def stop(*_: object) -> None:
            self.interrupted = True
            signal.signal(signal.SIGINT, signal.default_int_handler)

        signal.signal(signal.SIGINT, stop)
        try:
            yield
        finally:
            signal.signal(signal.SIGINT, signal.default_int_handler)
