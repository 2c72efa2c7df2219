"""Output. Answers go to standard output or to files; notices and progress to standard error.

rich is imported only by the functions that draw with it. Users' text is never read as markup.
"""

import json
import os
import sys
from argparse import Namespace
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from threading import Event, Thread
from time import monotonic
from typing import TYPE_CHECKING, Any, Literal

from kaladont.errors import InputError
from kaladont.files import StrPath, check_writable, write_file

if TYPE_CHECKING:
    from rich.console import Console
    from rich.progress import Progress, ProgressColumn

    from kaladont.covering import Cover
    from kaladont.graph.edges import Edges
    from kaladont.graph.weights import Amount
    from kaladont.result import Result

_GAP = 2  # spaces between two columns
_SILENCE = 5  # seconds without news, after which a line of progress comes all the same
_WORKING = "working"
_MAPS = {".gpx": "GPX", ".geojson": "GeoJSON"}


def print_json(answer: Mapping[str, Any]) -> None:
    print(json.dumps(answer, indent=2, allow_nan=False))


def print_file(content: bytes, path: str | None = None) -> None:
    """Write a file, or without a path print it, byte for byte whatever the locale."""
    if path is None:
        sys.stdout.flush()
        sys.stdout.buffer.write(content)
    else:
        write_file(path, content)


def notice(message: str) -> None:
    try:
        print(message, file=sys.stderr)
    except OSError:  # no answer should be lost for want of a progress line
        discard(sys.stderr.fileno())


def discard(descriptor: int, mode: int = os.O_WRONLY) -> None:
    """Make a file descriptor, open or closed, lead to the null device."""
    null = os.open(os.devnull, mode)
    if null != descriptor:
        os.dup2(null, descriptor)
        os.close(null)
    os.set_inheritable(descriptor, True)


def arrows(ladder: Iterable[str]) -> str:
    return " -> ".join(ladder)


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
def ticking() -> Iterator[Callable[["Amount", "Amount | None"], None]]:
    """Give a `progress` function for `solve`.

    A thread does the printing, so lines also come while a large chain is ordered and checked.
    """
    state, done, ticker = _WORKING, Event(), Ticker()

    def progress(value: "Amount", bound: "Amount | None") -> None:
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


def live_progress(*columns: "ProgressColumn") -> "Progress":
    """Return a display on standard error that leaves no trace, and is off outside a terminal."""
    from rich.progress import Progress

    stderr = _console(stderr=True)
    stderr.quiet = not stderr.is_terminal  # or older releases of rich print a blank line
    return Progress(*columns, console=stderr, transient=True, disable=not stderr.is_terminal)


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print a table, with numbers grouped in thousands and set to the right, and None as a dash.

    Only columns of phrases wrap. Columns that still do not fit go on below, beside the first again.
    """
    from rich import box
    from rich.cells import cell_len
    from rich.table import Table

    rows, console = list(rows), _console()
    columns = [[name, *(_cell(row[at]) for row in rows)] for at, name in enumerate(header)]
    least = [max(map(cell_len, " ".join(column).split()), default=0) for column in columns]
    parts = [[0]]
    for at in range(1, len(columns)):
        if parts[-1][1:] and sum(least[i] + _GAP for i in parts[-1]) + least[at] > console.width:
            parts.append([0])
        parts[-1].append(at)

    for part in parts:
        table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
        fits = sum(least[at] + _GAP for at in part) - _GAP <= console.width
        for at in part:
            numeric = any(type(row[at]) in (int, float) for row in rows)
            whole = fits and not any(" " in cell for cell in columns[at])
            justify: Literal["left", "right"] = "right" if numeric else "left"
            table.add_column(header[at], justify=justify, overflow="fold", no_wrap=whole)
        for row in zip(*(columns[at][1:] for at in part), strict=True):
            table.add_row(*row)
        console.print(table)
        if part is not parts[-1]:
            print()


class OutputFile(str):
    """The name of a file that a command will write. `check_outputs` finds it by this type."""


def check_outputs(args: Namespace, *others: str) -> None:
    """Refuse, before any work, outputs that cannot be written or would destroy another file."""
    outputs = [value for value in vars(args).values() if isinstance(value, OutputFile)]
    if not outputs and not others:
        return
    from kaladont.inputs import file_behind  # imports numpy

    inputs = map(vars(args).get, ("source", "other", "words", "links", "exclude_file"))
    taken = {file_behind(name).resolve(): "the input" for name in inputs if name}
    for path in (*outputs, *others):
        if not path:
            raise InputError("The name of an output file is empty. Name a file.")
        check_writable(path)
        target = Path(path).resolve()
        if target in taken and (target.is_file() or not target.exists()):
            raise InputError(f"Writing {path} would replace {taken[target]}. Name another file.")
        taken[target] = "another output"


def check_walk_files(edges: "Edges", steps: str | None, figure: str | None) -> None:
    """Refuse, before the search, a map or a figure that cannot be made of this graph."""
    if kind := _map_kind(steps):
        from kaladont.maps import on_map  # only graphs need it

        on_map(edges, kind)
    if figure is not None:
        from kaladont.maps.figure import layout_for

        layout_for(edges)


def walk_files(
    found: "Result | Cover", plain_text: Callable[[], str], steps: str | None, figure: str | None
) -> dict[StrPath, str | bytes]:
    """Return the content of the files that show a chain or a route, if there is one."""
    files: dict[StrPath, str | bytes] = {}
    if found.length and steps is not None:
        if _map_kind(steps) == "GPX":
            files[steps] = found.to_gpx()
        elif _map_kind(steps) == "GeoJSON":
            files[steps] = found.to_geojson()
        else:
            files[steps] = plain_text()
    if found.length and figure is not None:
        from matplotlib.figure import Figure

        from kaladont.figures import figure_format, render_figure

        drawn = found.plot().figure
        assert isinstance(drawn, Figure)
        files[figure] = render_figure(drawn, figure_format(figure))
    return files


def _map_kind(path: str | None) -> str | None:
    return _MAPS.get(Path(path or "").suffix.lower())


def _console(*, stderr: bool = False) -> "Console":
    """Return a rich console that prints text as it is, and does not squeeze it in a pipe."""
    from rich.console import Console

    width = None if (sys.stderr if stderr else sys.stdout).isatty() else 200
    return Console(stderr=stderr, markup=False, emoji=False, highlight=False, width=width)


def _cell(value: object) -> str:
    if type(value) is int:
        return f"{value:,}"
    if type(value) is float:
        return f"{value:,.2f}"
    return "-" if value is None else str(value)
