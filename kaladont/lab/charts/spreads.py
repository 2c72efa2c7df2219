"""One column against another: lines, rows of dots, box plots and scatters."""

from textwrap import fill
from typing import Any

import matplotlib
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.cbook import boxplot_stats
from matplotlib.ticker import NullLocator

from kaladont.figures import GREY, INK, PALE
from kaladont.lab.charts.sheet import CUT_SHORT, Chart, Sheet, Styles, scale
from kaladont.lab.columns import NEED_BASELINE, exact_mean
from kaladont.lab.naming import capital, exact_text, group_names, is_numeric, text
from kaladont.lab.results import cut_short, is_result, measured
from kaladont.lab.statistics import interval
from kaladont.lab.views import Figure
from kaladont.wording import listed


def draw_spread(sheet: Sheet, runs: pd.DataFrame) -> Chart | None:
    view, axes = sheet.view, sheet.figure.subplots()
    is_number = len(view.x) == 1 and is_numeric(runs[view.x[0]])
    kind = (view.kind or "line") if is_number or view.kind == "box" else "dots"
    points = _points(sheet, runs, kind)
    if points.empty:
        return None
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
    elif kind == "box":
        finding = _ranking(points, x, y, "median")
    elif kind == "scatter":
        finding = _correlation(points, x, y)
    else:
        finding = (_trend if kind == "line" else _ranking)(_units(points), x, y)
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
    return Chart(f"{capital(y)} by {x}", finding, note.strip())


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


def _units(points: pd.DataFrame) -> pd.DataFrame:
    """Average the runs of each instance, where a mark stands for several instances."""
    is_single = points.groupby(["x", "series"])["instance"].transform("nunique") == 1
    unit = points["instance"].where(~is_single, points.index.astype(str))
    return points.groupby(["x", "series", unit], sort=False)["y"].agg(exact_mean).reset_index()


def _means(points: pd.DataFrame, view: Figure) -> pd.DataFrame:
    """Return one series' mean `y` at each `x`, with the `low` and `high` end of its band or bar."""
    rows = [
        (x, y.mean(), *(interval(y.to_numpy()) if view.interval else (y.min(), y.max())))
        for x, y in _units(points).groupby("x")["y"]
    ]
    return pd.DataFrame(rows, columns=["x", "y", "low", "high"])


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
            means = _means(own, sheet.view)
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
            own = _means(own, view)
            axes.fill_between(own["x"], own["low"], own["high"], fc=(style["color"], 0.2))
        axes.plot(own["x"], own["y"], linestyle="-" if kind == "line" else "", **style)
    axes.plot(points["x"][points["cut"]], points["y"][points["cut"]], **CUT_SHORT)
    for side in "xy":
        scale(axes, side, points[side], log=side in view.log)
    ticks = np.unique(points["x"])
    if kind == "line" and "x" in view.log and _are_apart(ticks, sheet.letters):
        axes.set_xticks(ticks, [exact_text(float(tick)) for tick in ticks])
        axes.xaxis.set_minor_locator(NullLocator())
    axes.grid(axis="y")


def _explanation(points: pd.DataFrame, kind: str, view: Figure) -> str:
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


def _are_apart(ticks: Any, letters: int) -> bool:
    """Say whether each of these values has room for its label on a logarithmic axis."""
    if len(ticks) < 2 or ticks[0] <= 0:
        return False
    gaps = np.diff(np.log(ticks))
    return bool(gaps.min() / gaps.sum() > 1.6 * (1 + len(f"{ticks[-1]:,.15g}")) / letters)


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


def _trend(points: pd.DataFrame, x: str, y: str) -> str:
    """Compare the two ends of each line."""
    lines = points.groupby(["series", "x"])["y"].agg(exact_mean).groupby("series")
    first, last = lines.first(), lines.last()
    span = f"As {x} goes from {text(points['x'].min())} to {text(points['x'].max())}, {y}"
    moves = (last - first).map(lambda d: "rises" if d > 0 else "falls" if d < 0 else "ends level")
    if len(moves) == 1:
        return f"{span} {moves.iloc[0]}, from {text(first.iloc[0])} to {text(last.iloc[0])}"
    how = [f"{move} for {listed(list(own.index))}" for move, own in moves.groupby(moves)]
    if len(how) == 1:
        how = [f"{moves.iloc[0]} for every series"]
    return f"{span} {'; '.join(how)}. It ends highest for {_extreme(last, last.max())}"


def _ranking(points: pd.DataFrame, x: str, y: str, statistic: str = "mean") -> str:
    """Name the lowest and the highest of the groups."""
    table = points.pivot_table("y", "x", "series", sort=False)
    # Averaging over series that some groups lack would not compare like with like.
    shared = table.dropna(axis="columns")
    alike = points if shared.empty else points[points["series"].isin(shared.columns)]
    average = exact_mean if statistic == "mean" else statistic
    means = alike.groupby("x", sort=False)["y"].agg(average)
    subject = capital(f"{statistic} {y}" if len(points) > len(table) else y)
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
    return f"{capital(y)} {verb} {x}: rank correlation {rho:.2f} over {len(points):,} runs"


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
