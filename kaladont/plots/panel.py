"""The Axes that a figure is given, and the type and wording that fit its size."""

import textwrap
from collections.abc import Callable, Iterable
from typing import Any

from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.ticker import MaxNLocator
from matplotlib.transforms import ScaledTranslation

from kaladont.analysis.terms import name_of, sentence, terms_of
from kaladont.figures import GREY, INK, literal, printable
from kaladont.graph.multigraph import Graph
from kaladont.plots.parts import MOST_KEYS, check_top, shown, write
from kaladont.wording import counted

_POINTS = 72  # in an inch
_ROOMY = (4.4, 3.2)  # inches of Axes, below which a panel is small, like a column of a paper
_SMALL_HEADLINE = 0.5  # inches that a headline takes from a small panel


class Panel:
    """An Axes, measured before anything is drawn. A small one gets fewer keys and shorter text."""

    def __init__(self, ax: Axes, headline: bool) -> None:
        self.ax, self._headline = ax, headline
        box, whole, dpi = ax.get_position(original=True), ax.figure.bbox, ax.figure.dpi
        self.width, self.height = box.width * whole.width / dpi, box.height * whole.height / dpi
        self.is_small = self.width < _ROOMY[0] or self.height < _ROOMY[1]
        self.font = 6.5 if self.is_small else 8.0  # points, for labels inside the Axes
        if self.is_small and headline:
            self.height = max(self.height - _SMALL_HEADLINE, self.height / 2)
        self.fit_ticks(ax)

    def fit_ticks(self, ax: Axes) -> None:
        """Shrink the numbers on the axes of a small panel. A large one keeps the style's sizes."""
        if self.is_small:
            ax.tick_params(labelsize=self.font + 1)

    def top(self, asked: int | None, usual: int, small: int, most: int = MOST_KEYS) -> int:
        """Return how many keys to show: as asked, or as many as suit the size."""
        if asked is None:
            return small if self.is_small else usual
        check_top(asked, most)
        return asked

    def set_label(self, axis: Axis, name: str, meaning: str = "") -> None:
        """Name an axis, and say what it means if there is room."""
        if self.is_small:
            axis.set_label_text(name, size=self.font + 1)
        else:
            axis.set_label_text(f"{name}: {meaning}" if meaning else name)

    def set_keys(self, axis: Axis, keys: Iterable[str], **properties: Any) -> None:
        """Label the positions 0, 1, 2, ... of an axis with keys."""
        labels = [shown(key, 8) if self.is_small else shown(key) for key in keys]
        axis.set_ticks(range(len(labels)), labels, **literal(labels), **properties)
        axis.set_tick_params(length=0)

    def set_title(self, graph: Graph, finding: str, note: str = "", caveat: str = "") -> None:
        """State the finding, and under it the list, what is shown, and what must not be missed."""
        terms = terms_of(graph)
        sizes = f"{counted(len(graph.edges), terms.edge)} on {counted(len(graph.keys), terms.node)}"
        self.set_headline(sentence(finding), f"{name_of(graph)}: {sizes}.", note, caveat)

    def set_headline(self, finding: str, source: str, note: str = "", caveat: str = "") -> None:
        """Write the title and the lines under it, unless headlines are off."""
        if not self._headline:
            return
        size, per_inch = (8, 13.5) if self.is_small else (11, 12)  # points, and letters
        title = textwrap.fill(printable(finding), max(1, int(per_inch * self.width)))
        parts = [source, caveat] if self.is_small else [source, note, caveat]
        below = printable(" ".join(filter(None, parts)))
        lines = textwrap.wrap(below, max(1, int(17.5 * self.width)))
        place = {"xycoords": "axes fraction", "va": "bottom"}
        gap = self.font - 1
        write(self.ax, "\n".join(lines), (0, 1), (0, gap), color=GREY, size=self.font, **place)
        pad = 2 * gap - 1 + 1.25 * self.font * len(lines)
        self.ax.set_title(title, loc="left", pad=pad, size=size, weight="bold", **literal([title]))

    def legend_below(self, columns: int) -> None:
        """Put the legend under the x axis and its labels, which must be in place."""
        ax = self.ax
        labels = ax.xaxis.get_tightbbox() or ax.bbox
        inches = (labels.y0 - ax.bbox.y0) / ax.figure.dpi
        under = ax.transAxes + ScaledTranslation(0, inches, ax.figure.dpi_scale_trans)
        legend = ax.legend(
            loc="upper center",
            bbox_to_anchor=(0.5, 0),
            bbox_transform=under,
            ncols=columns,
            frameon=False,
            fontsize=self.font if self.is_small else None,
            borderaxespad=0.1,
            columnspacing=1,
            handletextpad=0.4,
            handlelength=1.4,
        )
        for text in legend.get_texts():
            text.set(**literal([text.get_text()]))

    def set_scale(self, low: float, high: float, label: Callable[[float], str]) -> None:
        """Run the x axis between two values, with a line at 0 and ticks at whole numbers."""
        self.ax.set_xlim(low, high)
        self.ax.axvline(0, color=INK, linewidth=0.8)
        ticks = MaxNLocator(4 if self.is_small else 8, integer=True, steps=[1, 2, 5, 10])
        self.ax.xaxis.set_major_locator(ticks)
        self.ax.xaxis.set_major_formatter(lambda x, _: label(x))

    def fit_rows(self, rows: int) -> float:
        """Run rows down the Axes, and return the size of type that fits in one."""
        self.ax.set_ylim(rows - 0.4, -0.6)
        return min(self.font, 0.75 * _POINTS * self.height / rows)
