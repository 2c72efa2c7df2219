"""What the figures share: an Axes with type and wording that fit its size, and labels."""

import textwrap
from collections.abc import Callable, Iterable, Sequence
from math import ceil
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.cm import ScalarMappable
from matplotlib.colors import LinearSegmentedColormap, SymLogNorm
from matplotlib.text import Annotation, Text
from matplotlib.ticker import MaxNLocator
from matplotlib.transforms import Bbox, ScaledTranslation

from kaladont.analysis.subjects import Subject, as_graph, require_edges
from kaladont.analysis.terms import name_of, terms_of
from kaladont.errors import InputError
from kaladont.figures import GREY, INK, SINK_COLOUR, SOURCE_COLOUR, literal, printable
from kaladont.wording import counted, option, sentence

Point = tuple[float, float]

MOST_KEYS = 40  # more would not stay legible on a page
_LONGEST = 12  # a count table's keys can be of any length
_POINTS = 72  # in an inch
_ROOMY = (4.4, 3.2)  # inches of Axes, below which a panel is small, like a column of a paper
_SMALL_HEADLINE = 0.5  # inches that a headline takes from a small panel


class Panel:
    """An Axes, measured before anything is drawn. A small one gets fewer keys and shorter text."""

    def __init__(self, ax: Axes, subject: Subject, headline: bool) -> None:
        self.ax, self.graph, self._headline = ax, as_graph(subject), headline
        require_edges(self.graph)
        self.terms = terms_of(self.graph)
        box, whole, dpi = ax.get_position(original=True), ax.figure.bbox, ax.figure.dpi
        self.width, self.height = box.width * whole.width / dpi, box.height * whole.height / dpi
        self.is_small = self.width < _ROOMY[0] or self.height < _ROOMY[1]
        self.font = 6.5 if self.is_small else 8.0  # points, for labels inside the Axes
        if self.is_small and headline:
            self.height = max(self.height - _SMALL_HEADLINE, self.height / 2)
        # A large panel keeps the sizes of the user's style for its ticks.
        self._ticks: dict[str, Any] = {"labelsize": self.font + 1} if self.is_small else {}
        ax.tick_params(**self._ticks)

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

    def set_title(self, finding: str, note: str = "", caveat: str = "", source: str = "") -> None:
        """State the finding, and under it the list, what is shown, and what must not be missed."""
        if not self._headline:
            return
        graph, terms = self.graph, self.terms
        sizes = f"{counted(len(graph.edges), terms.edge)} on {counted(len(graph.keys), terms.node)}"
        source = source or f"{name_of(graph)}: {sizes}."
        size, per_inch = (8, 13.5) if self.is_small else (11, 12)  # points, and letters
        title = textwrap.fill(printable(sentence(finding)), max(1, int(per_inch * self.width)))
        parts = [source, caveat] if self.is_small else [source, note, caveat]
        below = printable(" ".join(filter(None, parts)))
        lines = textwrap.wrap(below, max(1, int(17.5 * self.width)))
        place = {"xycoords": "axes fraction", "va": "bottom"}
        gap = self.font - 1
        self.write("\n".join(lines), (0, 1), (0, gap), color=GREY, size=self.font, **place)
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
        """Run the x axis between two values, with a line at 0 and, if it reaches 1, whole ticks."""
        self.ax.set_xlim(low, high)
        self.ax.axvline(0, color=INK, linewidth=0.8)
        ticks = MaxNLocator(4 if self.is_small else 8, integer=high >= 1, steps=[1, 2, 5, 10])
        self.ax.xaxis.set_major_locator(ticks)
        self.ax.xaxis.set_major_formatter(lambda x, _: label(x))

    def set_rows(self, keys: Sequence[str]) -> float:
        """Run a row for each key down the Axes, and return the size of type that fits in one."""
        size = min(self.font, 0.75 * _POINTS * self.height / len(keys))
        self.set_keys(self.ax.yaxis, keys, size=size + 1)
        self.set_label(self.ax.yaxis, self.terms.node)
        self.ax.set_ylim(len(keys) - 0.4, -0.6)
        return size

    def write(self, text: str, at: Point, offset: Point = (0, 0), **properties: Any) -> Annotation:
        """Write text, as it is, some points away from a place."""
        defaults = {"size": 8, "va": "center", "textcoords": "offset points", **literal([text])}
        return self.ax.annotate(text, at, offset, **defaults | properties)

    def write_if_free(
        self, text: str, places: Iterable[tuple[Point, Point]], taken: list[Bbox], **properties: Any
    ) -> bool:
        """Write text at the first place and offset where it covers nothing taken, if any."""
        ground = {"boxstyle": "round,pad=0.1", "facecolor": "white", "linewidth": 0, "alpha": 0.85}
        label = self.write(text, (0, 0), ha="center", bbox=ground, in_layout=False, **properties)
        for at, offset in places:
            label.xy, label.xyann = at, offset
            label.get_window_extent()  # moves the text, but would count its leader line too
            box = Text.get_window_extent(label).padded(self.ax.figure.dpi / 72)
            anchor = self.ax.transData.transform(at)
            leader = [
                Bbox([xy, xy + 1]) for xy in np.linspace(anchor, box.corners().mean(axis=0), 9)
            ]
            in_the_way = [other for other in taken if not other.contains(*anchor)]
            crosses = any(point.count_overlaps(in_the_way) for point in leader)
            inside = all(self.ax.bbox.contains(*xy) for xy in box.corners())
            if inside and not crosses and not box.count_overlaps(taken):
                taken += [box, *leader[4:]]
                return True
        label.remove()
        return False

    def markers(self, points: Iterable[Point], radii: Iterable[float]) -> list[Bbox]:
        """Lay the figure out, and return the squares that markers will take on the page."""
        self.ax.figure.figure.draw_without_rendering()
        pairs = zip(map(self.ax.transData.transform, points), radii, strict=False)
        return [Bbox([xy, xy]).padded(radius * self.ax.figure.dpi / 72) for xy, radius in pairs]

    def imbalance_scale(self, largest: int, **bar: Any) -> ScalarMappable:
        """Return colours from sinks to sources, logarithmic on each side, and draw their bar."""
        largest = max(1, largest)
        colours = LinearSegmentedColormap.from_list(
            "imbalance", [SINK_COLOUR, "#EEEEEE", SOURCE_COLOUR]
        )
        scale = ScalarMappable(SymLogNorm(1, 0.3, vmin=-largest, vmax=largest), colours)
        ticks = log_ticks(largest, 3 if self.is_small else 5)
        ticks = [tick for tick in ticks if tick > 1 or largest < 100]  # 1 would crowd 0
        ticks += [0, *(-tick for tick in ticks)]
        colour_bar = self.ax.figure.colorbar(scale, ax=self.ax, ticks=ticks, **bar)
        colour_bar.ax.yaxis.set_major_formatter(lambda value, _: signed(value))
        colour_bar.minorticks_off()
        colour_bar.ax.tick_params(**self._ticks)
        self.set_label(colour_bar.ax.yaxis, "imbalance", "sinks below 0, sources above")
        return scale


def log_ticks(largest: float, most: int) -> list[int]:
    """Return at most `most` ticks up to a number: 1, 2, 5, 10 and so on, or else powers of ten."""
    ticks = [m * 10**power for power in range(19) for m in (1, 2, 5) if m * 10**power <= largest]
    return ticks if len(ticks) <= most else ticks[::3][:: -ceil(len(ticks) / 3 / most)]


def check_top(top: int, most: int = MOST_KEYS) -> None:
    if not 1 <= top <= most:
        raise InputError(f"This figure has room for a {option('top')} from 1 to {most}, not {top}.")


def shown(key: str, longest: int = _LONGEST) -> str:
    """Return a key as a label, with its spaces visible, and without its middle if it is long."""
    label = printable(key).replace("\n", r"\n").replace(" ", "␣")
    half = longest // 2
    return label if len(label) <= longest else f"{label[: half - 1]}…{label[-half:]}"


def signed(number: float) -> str:
    return f"{number:+,.0f}".replace("-", "−") if number else "0"
