"""Showing on standard error how long work is going."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import Event, Thread
from time import monotonic

from kaladont.cli.output import notice
from kaladont.graph.weights import Amount

_SILENCE = 5  # seconds without news, after which a line comes all the same
_WORKING = "working"


class Ticker:
    """Prints the state of some work when it changes, but not in the first `patience` seconds."""

    def __init__(self, patience: float = 1) -> None:
        self._began, self._patience = monotonic(), patience
        self._shown, self._shown_at = _WORKING, 0.0

    def show(self, state: str, detail: str = "") -> None:
        """Report a state. A change in its `detail` is no news."""
        seconds = monotonic() - self._began
        is_due = state != self._shown or seconds - self._shown_at >= _SILENCE
        if is_due and seconds >= self._patience:
            self._shown, self._shown_at = state, seconds
            notice(f"{seconds:5.1f} s  {state}{detail}")


@contextmanager
def ticking() -> Iterator[Callable[[Amount, Amount | None], None]]:
    """Give a `progress` function for `solve`.

    A thread does the printing, so lines also come while a large chain is ordered and checked.
    """
    state, done, ticker = _WORKING, Event(), Ticker()

    def progress(value: Amount, bound: Amount | None) -> None:
        nonlocal state
        state = f"best {value:,}" if bound is None else f"best {value:,}, bound {bound:,}"
        if value == bound:
            state += "; ordering and checking the chain"

    def show() -> None:
        while not done.wait(1):
            ticker.show(state)

    thread = Thread(target=show, daemon=True)
    thread.start()
    try:
        yield progress
    finally:
        done.set()
        thread.join()
