"""What all kinds of figure share: a style for each series, the scales, and the legend."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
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

from kaladont.figures import INK, PALETTE, literal, printable
from kaladont.lab.columns import NEED_BASELINE, Labels, label
from kaladont.lab.views import Figure

# One more marker than colours, so that pairs do not soon repeat. They serve in black and white.
_MARKERS = "osD^vP<*"
_MOST_IN_LEGEND = 24
CLAIMED = " (claimed)"  # after a series whose proofs were not checked
CUT_SHORT: dict[str, Any] = {"marker": "x", "color": INK, "linestyle": ""}


class Caption(NamedTuple):
    heading: str
    finding: str  # computed from what is drawn
    notes: Sequence[str]


@dataclass
class Sheet:
    """A figure in the making."""

    figure: matplotlib.figure.Figure
    view: Figure
    labels: Labels
    baseline: str
    strategies: Sequence[str]
    legend: dict[str, dict[str, Any]] = field(default_factory=dict)  # the style of each entry
    last_touches: list[Callable[[], None]] = field(default_factory=list)  # need the final layout

    @property
    def letters(self) -> int:
        """About how many letters fit across the figure."""
        return int(self.figure.get_figwidth() * 72 / (0.58 * matplotlib.rcParams["font.size"]))

    def label(self, column: str) -> str:
        if column in NEED_BASELINE and column not in self.labels:
            return f"{label(column)} against {self.baseline}"
        return label(column, self.labels)

    def styles(self, series: Sequence[str]) -> dict[str, dict[str, Any]]:
        """Return a colour and a marker for each series."""
        plain = [name.removesuffix(CLAIMED) for name in series]
        is_known = set(plain) <= set(self.strategies) and len(self.strategies) <= len(PALETTE)
        order = list(self.strategies if is_known else plain)
        return {
            name: {"color": PALETTE[at % len(PALETTE)], "marker": _MARKERS[at % len(_MARKERS)]}
            for name, at in zip(series, map(order.index, plain), strict=True)
        }

    def grow(self, inches: float) -> None:
        self.figure.set_figheight(self.figure.get_figheight() + inches)

    def finish(self) -> None:
        """Put the legend below the axes, in as many columns as fit."""
        if 0 < len(self.legend) <= _MOST_IN_LEGEND:
            names = [fill(name, self.letters - 10) for name in self.legend]
            widest = max(len(line) for name in names for line in name.splitlines() or [""])
            rows = ceil(len(names) / max(1, self.letters // (widest + 4)))
            handles = [Line2D([], [], **style) for style in self.legend.values()]
            legend = self.figure.legend(
                handles,
                [" "] * len(names),  # matplotlib would drop a name that begins with "_"
                loc="outside lower center",
                ncols=ceil(len(names) / rows),
                columnspacing=1,
                handlelength=1.5,
                handletextpad=0.5,
            )
            for text, name in zip(legend.get_texts(), names, strict=True):
                text.set(text=printable(name), **literal(names))
            self.grow(0.022 * matplotlib.rcParams["font.size"] * rows)
        for touch in self.last_touches:
            touch()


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
