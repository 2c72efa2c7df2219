"""Showing on standard error how a long solve is going."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import Event, Thread
from time import monotonic

from kaladont.cli.output import notice
from kaladont.graph.weights import Amount

_CHANGED, _UNCHANGED = 1, 5  # seconds between two lines, with news and without


@contextmanager
def ticking() -> Iterator[Callable[[Amount, Amount | None], None]]:
    """Give a `progress` function for `solve`.

    A thread does the printing, so lines also come while a large chain is ordered and checked.
    """
    state, done = "working", Event()

    def progress(value: Amount, bound: Amount | None) -> None:
        nonlocal state
        state = f"best {value:,}" if bound is None else f"best {value:,}, bound {bound:,}"
        if value == bound:
            state += "; ordering and checking the chain"

    def show() -> None:
        began, shown, shown_at = monotonic(), state, 0.0
        while not done.wait(_CHANGED):
            seconds = monotonic() - began
            if state != shown or seconds - shown_at >= _UNCHANGED:
                shown, shown_at = state, seconds
                notice(f"{seconds:5.1f} s  {shown}")

    thread = Thread(target=show, daemon=True)
    thread.start()
    try:
        yield progress
    finally:
        done.set()
        thread.join()
