"""What all kinds of figure share. Each is drawn twice: for a screen, and for a paper's column."""

from collections.abc import Callable, Sequence
from math import ceil
from textwrap import fill
from typing import Any, NamedTuple

import matplotlib
import matplotlib.figure
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from kaladont.figures import INK, PALETTE, figure_style, literal, printable, render_figure
from kaladont.lab.columns import NEED_BASELINE, Labels, label
from kaladont.lab.views import Figure

# One more marker than colours, so that pairs do not soon repeat. They serve in black and white.
_MARKERS = "osD^vP<*"
_MOST_IN_LEGEND = 24
_SCREEN_WIDTH = 8.0  # inches
_PRINT: dict[Any, float] = {"font.size": 7.5, "axes.titlesize": 7.5, "lines.markersize": 3.5}
CLAIMED = " (claimed)"  # after a series whose proofs were not checked
CUT_SHORT: dict[str, Any] = {"marker": "x", "color": INK, "linestyle": ""}


Styles = dict[str, dict[str, Any]]  # of each series


class Chart(NamedTuple):
    heading: str
    finding: str  # computed from what is drawn
    note: str
    svg: bytes = b""
    pdf: bytes = b""  # has no title, which in a paper belongs to the caption
    width: float = Figure.width


class Sheet:
    """A figure in the making. Each of `strategies` keeps its colour from one figure to the next."""

    def __init__(
        self, view: Figure, labels: Labels, baseline: str, strategies: Sequence[str]
    ) -> None:
        self.view, self.labels, self.baseline, self.strategies = view, labels, baseline, strategies
        self.figure = matplotlib.figure.Figure()

    def draw(
        self, paint: Callable[["Sheet", pd.DataFrame], Chart | None], runs: pd.DataFrame
    ) -> Chart | None:
        """Return what `paint` draws, as SVG and PDF, or None if no run has the values for it."""
        view = self.view
        with figure_style():
            self._begin(_SCREEN_WIDTH)
            if runs.empty or not (chart := paint(self, runs)):
                return None
            add_title(self.figure, finding := view.title or chart.finding)
            svg = render_figure(self.figure, "svg")
            with matplotlib.rc_context(_PRINT):
                self._begin(view.width)
                paint(self, runs)
        pdf = render_figure(self.figure, "pdf")
        return Chart(view.heading or chart.heading, finding, chart.note, svg, pdf, view.width)

    def _begin(self, width: float) -> None:
        self.figure = matplotlib.figure.Figure(figsize=(width, width * 0.6))

    @property
    def letters(self) -> int:
        """About how many letters fit across the figure."""
        return int(self.figure.get_figwidth() * 72 / (0.58 * matplotlib.rcParams["font.size"]))

    def label(self, column: str) -> str:
        if column in NEED_BASELINE and column not in self.labels:
            return f"{label(column)} against {self.baseline}"
        return label(column, self.labels)

    def styles(self, series: Sequence[str]) -> Styles:
        """Return a colour and a marker for each series."""
        plain = [name.removesuffix(CLAIMED) for name in series]
        is_known = set(plain) <= set(self.strategies) and len(self.strategies) <= len(PALETTE)
        order = list(self.strategies if is_known else plain)
        return {
            name: {"color": PALETTE[at % len(PALETTE)], "marker": _MARKERS[at % len(_MARKERS)]}
            for name, at in zip(series, map(order.index, plain), strict=True)
        }

    def add_legend(self, entries: Styles) -> None:
        """Put the legend below the axes, in as many columns as fit."""
        if not 0 < len(entries) <= _MOST_IN_LEGEND:
            return
        names = [fill(name, self.letters - 10) for name in entries]
        widest = max(len(line) for name in names for line in name.split("\n"))
        rows = ceil(len(names) / max(1, self.letters // (widest + 4)))
        legend = self.figure.legend(
            [Line2D([], [], **style) for style in entries.values()],
            [" "] * len(names),  # matplotlib would drop a name that begins with "_"
            loc="outside lower center",
            ncols=ceil(len(names) / rows),
            columnspacing=1,
            handlelength=1.5,
            handletextpad=0.5,
        )
        for text, name in zip(legend.get_texts(), names, strict=True):
            text.set(text=printable(name), **literal(names))
        inches = 0.022 * matplotlib.rcParams["font.size"] * rows
        self.figure.set_figheight(self.figure.get_figheight() + inches)


def add_title(figure: matplotlib.figure.Figure, finding: str) -> None:
    """Write a finding above a figure, which grows to make room for it."""
    title = fill(finding, 84, break_on_hyphens=False)
    figure.suptitle(title, x=0.01, ha="left", fontsize=11, fontweight="bold")
    figure.set_figheight(figure.get_figheight() + 0.2 * len(title.splitlines()))


def scale(axes: Axes, side: str, values: pd.Series, *, log: bool) -> None:
    """Give the x or the y axis a scale and ticks that suit these values."""
    axis, set_scale = getattr(axes, f"{side}axis"), getattr(axes, f"set_{side}scale")
    if log and values.any():
        if values.min() > 0:
            set_scale("log")
        else:  # a logarithm has no room for zero, so the scale is linear near it
            near = 10 ** np.floor(np.log10(values[values != 0].abs().min()))
            set_scale("symlog", linthresh=near, linscale=0.6)
            if values.min() == 0:
                axes.set(**{f"{side}lim": (-0.3 * near, 1.5 * values.max())})
    elif (values % 1 == 0).all():
        axis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10]))
    axis.set_major_formatter("{x:,.10g}")
    axes.set_axisbelow(True)
