"""The figures of a report. Each is drawn twice: for a screen, and for a column of a paper."""

from collections.abc import Callable, Sequence
from textwrap import fill
from typing import Any, NamedTuple

import matplotlib
import matplotlib.figure
import pandas as pd

from kaladont.figures import figure_style, render_figure
from kaladont.lab.charts.over_time import draw_profile, draw_solved, draw_traces
from kaladont.lab.charts.sheet import Caption, Sheet
from kaladont.lab.charts.spreads import draw_spread
from kaladont.lab.columns import Labels
from kaladont.lab.views import Figure

_SCREEN_WIDTH = 8.0  # inches
_PRINT: dict[Any, float] = {"font.size": 7.5, "axes.titlesize": 7.5, "lines.markersize": 3.5}
_KINDS: dict[str | None, Callable[[Sheet, pd.DataFrame], Caption | None]] = {
    "trace": draw_traces,
    "profile": draw_profile,
    "solved": draw_solved,
}


class Chart(NamedTuple):
    heading: str
    finding: str
    svg: bytes
    note: str
    pdf: bytes = b""  # has no title, which in a paper belongs to the caption
    width: float = Figure.width


def draw(
    runs: pd.DataFrame,
    view: Figure,
    baseline: str,
    labels: Labels | None = None,
    strategies: Sequence[str] = (),
) -> Chart | None:
    """Return the figure, or None if no run has the values to draw.

    Each of `strategies` keeps its colour from one figure to the next.
    """
    paint = _KINDS.get(view.kind, draw_spread)

    def sheet(width: float) -> Sheet:
        figure = matplotlib.figure.Figure(figsize=(width, width * 0.6))
        return Sheet(figure, view, labels or {}, baseline, strategies)

    with figure_style():
        screen = sheet(_SCREEN_WIDTH)
        if runs.empty or not (caption := paint(screen, runs)):
            return None
        finding = view.title or caption.finding
        title = fill(finding, 84, break_on_hyphens=False)
        screen.figure.suptitle(title, x=0.01, ha="left", fontsize=11, fontweight="bold")
        screen.grow(0.2 * len(title.splitlines()))
        screen.finish()
        with matplotlib.rc_context(_PRINT):
            paper = sheet(view.width)
            paint(paper, runs)
            paper.finish()
    svg, pdf = render_figure(screen.figure, "svg"), render_figure(paper.figure, "pdf")
    note = " ".join(filter(None, caption.notes))
    return Chart(view.heading or caption.heading, finding, svg, note, pdf, view.width)
