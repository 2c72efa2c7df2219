"""A report's figures: what all kinds share, and the lines, dots, box plots and scatters.

Each is drawn twice: for a screen, and for a paper's column.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from math import ceil
from textwrap import fill
from typing import Any, NamedTuple

import matplotlib
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.cbook import boxplot_stats
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator
from pandas.api.types import is_any_real_numeric_dtype as is_numeric

from kaladont import figures
from kaladont.errors import InputError
from kaladont.figures import GREY, INK, PALE, PALETTE
from kaladont.lab import views
from kaladont.lab.columns import NEED_BASELINE, Labels, label
from kaladont.lab.results import exact_mean, exact_text, group_names, text
from kaladont.lab.statistics import cut_short, interval, is_result, measured, units
from kaladont.wording import listed, sentence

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
    width: float = 0  # of the PDF


@dataclass
class Sheet:
    """A figure in the making."""

    view: views.Figure
    labels: Labels
    baseline: str
    strategies: Sequence[str]  # each keeps its colour from one figure to the next
    figure: Figure = field(default_factory=Figure)

    def draw(self, paint: Callable[["Sheet", pd.DataFrame], Chart], runs: pd.DataFrame) -> Chart:
        """Return what `paint` draws, as SVG and PDF."""
        view = self.view
        with figures.figure_style():
            self.figure = Figure((_SCREEN_WIDTH, 0.6 * _SCREEN_WIDTH))
            chart = paint(self, runs)
            add_title(self.figure, finding := view.title or chart.finding)
            svg = figures.render_figure(self.figure, "svg")
            with matplotlib.rc_context(_PRINT):
                self.figure = Figure((view.width, 0.6 * view.width))
                paint(self, runs)
        pdf = figures.render_figure(self.figure, "pdf")
        return Chart(view.heading or chart.heading, finding, chart.note, svg, pdf, view.width)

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
        for entry, name in zip(legend.get_texts(), names, strict=True):
            entry.set(text=figures.printable(name), **figures.literal(names))
        inches = 0.022 * matplotlib.rcParams["font.size"] * rows
        self.figure.set_figheight(self.figure.get_figheight() + inches)


def add_title(figure: Figure, finding: str) -> None:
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


def draw_spread(sheet: Sheet, runs: pd.DataFrame) -> Chart:
    """Draw one column against another."""
    view, axes = sheet.view, sheet.figure.subplots()
    is_number = len(view.x) == 1 and is_numeric(runs[view.x[0]])
    kind = (view.kind or "line") if is_number or view.kind == "box" else "dots"
    points = _points(sheet, runs, kind)
    if points.empty:
        raise InputError("no run has values.")
    styles = sheet.styles(list(points["series"].unique()))
    x, y = ", ".join(map(sheet.label, view.x)), sheet.label(view.y)
    if kind in ("dots", "box"):
        _rows(sheet, axes, points, kind, styles)
        axes.set(xlabel=fill(y, sheet.letters * 2 // 3), ylabel=None)
    else:
        _plane(sheet, axes, points, kind, styles)
        axes.set(xlabel=x, ylabel=fill(y, sheet.letters // 2))
    line = {"linestyle": "-" if kind == "line" else ""}
    legend = {name: style | line for name, style in styles.items()} if len(styles) > 1 else {}

    if view.y in NEED_BASELINE and points["effect"].notna().any():
        finding = _effects(points, sheet.baseline)
    elif kind == "scatter":
        finding = _correlation(points, x, y)
    elif kind == "line":
        finding = _trend(_marks(points, view), x, y)
    elif kind == "box":
        finding = _ranking(points, f"median {y}", "median")
    else:
        is_averaged = points["x"].duplicated().any()
        finding = _ranking(_marks(points, view), f"mean {y}" if is_averaged else y, exact_mean)
    if cut := points["cut"].sum():
        legend[cut_short(view.y).partition(",")[0]] = CUT_SHORT
        finding += f"; {cut:,} of {len(points):,} runs {cut_short(view.y)}"
    sheet.add_legend(legend)
    if kind == "scatter" and view.names:
        _write_names(axes, points)
    note = _explanation(points, kind, view)
    if lacking := len(runs) - len(points):
        note += f" Not drawn, having failed or lacking a value: {lacking:,} of the runs."
    if view.y == "bound" and (false := runs["_refuted"].sum()):
        note += f" Another run refutes {false:,} of these bounds."
    return Chart(f"{sentence(y)} by {x}", finding, note.strip())


def _points(sheet: Sheet, runs: pd.DataFrame, kind: str) -> pd.DataFrame:
    view, labels = sheet.view, sheet.labels
    points = measured(runs, view.y).assign(
        x=group_names(runs, view.x, labels) if kind in ("dots", "box") else runs[view.x[0]],
        series=group_names(runs, view.series, labels),
        name=group_names(runs, view.names, labels).str.removeprefix("wordfreq:"),
        effect=runs.get("effect"),
        instance=runs["_instance"],
        variant=runs["_variant"],
    )
    if is_result(view.y) and points.groupby(["x", "series"])["variant"].nunique().max() > 1:
        points["series"] = group_names(runs, [*view.series, "strategy"], labels)  # never pooled
    return points.dropna(subset=["x", "y"])


def _marks(points: pd.DataFrame, view: views.Figure) -> pd.DataFrame:
    """Return each series' mean `y` at each `x`, with the `low` and `high` end of its band."""
    marks = []
    for (x, series), own in points.groupby(["x", "series"], sort=False):
        y = units(own["y"].to_numpy(), own["instance"])
        low, high = interval(y) if view.interval else (y.min(), y.max())
        marks.append((x, series, exact_mean(y), low, high))
    return pd.DataFrame(marks, columns=["x", "series", "y", "low", "high"])


def _rows(sheet: Sheet, axes: Axes, points: pd.DataFrame, kind: str, styles: Styles) -> None:
    """Draw a row for each group. They lie on their side, to leave room for long names."""
    groups = list(points["x"].unique())
    names = [fill(name, sheet.letters // 3 + 4, break_on_hyphens=False) for name in groups]
    each = 0.9 if kind == "box" else 0.5  # lines of text for a series
    lines = max(1.5 + each * min(len(styles), 8), *(1.2 * len(n.splitlines()) for n in names))
    row = lines * matplotlib.rcParams["font.size"] / 72
    sheet.figure.set_figheight(min(40, max(1.6, 0.7 + row * len(groups))))

    height = 0.8 / len(styles)  # of one series in a row
    for at, (series, style) in enumerate(styles.items()):
        own = points[points["series"] == series]
        own = own.assign(x=own["x"].map(groups.index) - 0.4 + (at + 0.5) * height)
        if kind == "box":
            _boxes(axes, own, 0.8 * height, style["color"])
        else:
            means = _marks(own, sheet.view)
            axes.hlines(means["x"], means["low"], means["high"], style["color"], linewidth=1)
            axes.plot(means["y"], means["x"], linestyle="", **style)
        axes.plot(own["y"][own["cut"]], own["x"][own["cut"]], **CUT_SHORT, markeredgewidth=0.7)
    scale(axes, "x", points["y"], log="y" in sheet.view.log)
    axes.set_yticks(range(len(groups)), names)
    axes.set_ylim(len(groups) - 0.5, -0.5)
    for edge in range(1, len(groups)):
        axes.axhline(edge - 0.5, color=GREY, linewidth=0.3)
    axes.grid(axis="x", color=PALE)


def _boxes(axes: Axes, points: pd.DataFrame, height: float, colour: str) -> None:
    """Draw one series' boxes, and its runs."""
    for row, values in points.groupby("x")["y"]:
        (box,) = boxplot_stats(values.to_numpy())
        axes.hlines(row, box["whislo"], box["whishi"], INK, linewidth=0.6)
        axes.barh(row, box["iqr"], height, box["q1"], fc=(colour, 0.25), ec=INK, lw=0.6)
        axes.vlines(box["med"], row - height / 2, row + height / 2, INK, linewidth=1.4)
    whole = points[~points["cut"]]
    axes.plot(whole["y"], whole["x"], ".", color=colour, alpha=0.6)
    axes.use_sticky_edges = False  # or a box's end would be the axis's end


def _plane(sheet: Sheet, axes: Axes, points: pd.DataFrame, kind: str, styles: Styles) -> None:
    view = sheet.view
    for series, style in styles.items():
        own = points[points["series"] == series]
        if kind == "line":
            own = _marks(own, view).sort_values("x")
            axes.fill_between(own["x"], own["low"], own["high"], fc=(style["color"], 0.2))
        axes.plot(own["x"], own["y"], linestyle="-" if kind == "line" else "", **style)
    axes.plot(points["x"][points["cut"]], points["y"][points["cut"]], **CUT_SHORT)
    for side in "xy":
        scale(axes, side, points[side], log=side in view.log)
    # A logarithmic axis has few ticks of its own, so label the swept values if they have room.
    ticks = np.unique(points["x"])
    if kind == "line" and axes.get_xscale() == "log" and len(ticks) > 1:
        names, gaps = [exact_text(float(tick)) for tick in ticks], np.diff(np.log(ticks))
        if sheet.letters * gaps.min() / gaps.sum() > 1.6 * (1 + len(names[-1])):
            axes.set_xticks(ticks, names)
            axes.set_xticks([], minor=True)
    axes.grid(axis="y")


def _explanation(points: pd.DataFrame, kind: str, view: views.Figure) -> str:
    if kind == "box":
        return (
            "A box spans the quartiles, with the median inside, and whiskers reach the runs within "
            "1.5 times its length. Each run is a mark."
        )
    if kind == "scatter" or not points.duplicated(["x", "series"]).any():
        return ""
    instances = points.groupby(["x", "series"])["instance"].nunique().max()
    unit = "instances" if instances > 1 else "runs"
    spread = "is a 95% bootstrap interval" if view.interval else "spans them"
    return f"A mark is a mean over {unit}, and its band or bar {spread}."


def _write_names(axes: Axes, points: pd.DataFrame) -> None:
    """Name each point on its first free side, or not at all if it has none."""
    axes.margins(0.07)
    axes.figure.draw_without_rendering()  # type: ignore[union-attr]
    marks = axes.transData.transform(points[["x", "y"]].to_numpy(float))
    taken: list[Any] = []
    sides = (5, 0, "left", "center"), (-5, 0, "right", "center"), (0, 5, "center", "bottom")
    for x, y, name in points[["x", "y", "name"]].itertuples(index=False):
        for dx, dy, ha, va in (*sides, (0, -5, "center", "top")):
            written = axes.annotate(
                name, (x, y), (dx, dy), textcoords="offset points", ha=ha, va=va, fontsize="small"
            )
            written.set_in_layout(False)
            box = written.get_window_extent()
            is_free = not box.count_overlaps(taken) and not box.padded(4).count_contains(marks)
            if is_free and axes.bbox.count_contains(box.corners()) == 4:
                taken.append(box)
                break
            written.remove()


# Titles, computed from the points that a figure shows, and the names of its axes.


def _trend(marks: pd.DataFrame, x: str, y: str) -> str:
    """Compare the two ends of each line."""
    lines = marks.sort_values("x").groupby("series")["y"]
    first, last = lines.first(), lines.last()
    span = f"As {x} goes from {text(marks['x'].min())} to {text(marks['x'].max())}, {y}"
    moves = (last - first).map(lambda d: "rises" if d > 0 else "falls" if d < 0 else "ends level")
    if len(moves) == 1:
        return f"{span} {moves.iloc[0]}, from {text(first.iloc[0])} to {text(last.iloc[0])}"
    how = [f"{move} for {listed(list(own.index))}" for move, own in moves.groupby(moves)]
    if len(how) == 1:
        how = [f"{moves.iloc[0]} for every series"]
    return f"{span} {'; '.join(how)}. It ends highest for {_extreme(last, last.max())}"


def _ranking(points: pd.DataFrame, y: str, average: Any) -> str:
    """Name the lowest and the highest of the groups."""
    table = points.pivot_table("y", "x", "series", sort=False)
    # Averaging over series that some groups lack would not compare like with like.
    shared = table.dropna(axis="columns")
    alike = points if shared.empty else points[points["series"].isin(shared.columns)]
    means, subject = alike.groupby("x", sort=False)["y"].agg(average), sentence(y)
    if 0 < shared.shape[1] < table.shape[1]:
        subject += f" over {listed(list(shared))}"
    if means.nunique() == 1:
        return f"{subject} is {text(means.iloc[0])} for {listed(list(means.index))}"
    lowest, highest = _extreme(means, means.min()), _extreme(means, means.max())
    return f"{subject} is lowest for {lowest} and highest for {highest}"


def _correlation(points: pd.DataFrame, x: str, y: str) -> str:
    """Give Spearman's coefficient, which does not suppose a straight line."""
    if len(points) < 3 or min(points["x"].nunique(), points["y"].nunique()) < 2:
        return f"Too few distinct points to relate {y} to {x}"
    rho = points["x"].rank().corr(points["y"].rank())
    verb = "hardly follows" if abs(rho) < 0.3 else "rises with" if rho > 0 else "falls with"
    return f"{sentence(y)} {verb} {x}: rank correlation {rho:.2f} over {len(points):,} runs"


def _effects(points: pd.DataFrame, baseline: str) -> str:
    """Count the runs that beat the baseline, and those that lose to it."""
    count = points["effect"].value_counts()
    longer, equal, shorter = (count.get(name, 0) for name in ("longer", "equal", "shorter"))
    return (
        f"Against {baseline}, the chain is longer in {longer:,} of {count.sum():,} cases, "
        f"equal in {equal:,} and shorter in {shorter:,}"
    )


def _extreme(values: "pd.Series[float]", value: float) -> str:
    return f"{listed(list(values.index[values == value]))} ({text(value)})"
