"""One column against another, with seaborn: lines, rows of dots, box plots and scatters."""

from textwrap import fill
from typing import Any

import matplotlib
import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.cbook import boxplot_stats
from matplotlib.ticker import NullLocator

from kaladont.figures import GREY, INK, PALE
from kaladont.lab import findings
from kaladont.lab.charts.sheet import CUT_SHORT, Caption, Sheet, scale
from kaladont.lab.columns import NEED_BASELINE
from kaladont.lab.marks import cut_short, is_result, measured
from kaladont.lab.statistics import interval
from kaladont.lab.views import Figure
from kaladont.lab.wording import capital, exact_text, group_names, is_numeric

_FINDINGS = {"line": findings.trend, "scatter": findings.correlation}


def draw_spread(sheet: Sheet, runs: pd.DataFrame) -> Caption | None:
    view, axes = sheet.view, sheet.figure.subplots()
    is_number = len(view.x) == 1 and is_numeric(runs[view.x[0]])
    kind = (view.kind or "line") if is_number or view.kind == "box" else "dots"
    points = _points(sheet, runs, kind)
    if points.empty:
        return None
    styles = sheet.styles(list(points["series"].unique()))
    hues = {
        "hue": "series",
        "hue_order": list(styles),
        "palette": [style["color"] for style in styles.values()],
        "legend": False,
        "ax": axes,
    }
    markers = [style["marker"] for style in styles.values()]
    x, y = ", ".join(map(sheet.label, view.x)), sheet.label(view.y)
    if kind in ("dots", "box"):
        _rows(sheet, axes, points, kind, hues, markers)
        axes.set(xlabel=fill(y, sheet.letters * 2 // 3), ylabel=None)
    else:
        _plane(sheet, axes, points, kind, hues, markers)
        axes.set(xlabel=x, ylabel=fill(y, sheet.letters // 2))
    if len(styles) > 1:
        line = "-" if kind == "line" else ""
        sheet.legend |= {name: style | {"linestyle": line} for name, style in styles.items()}

    if view.y in NEED_BASELINE and points["effect"].notna().any():
        finding = findings.effects(points, sheet.baseline)
    elif kind == "box":
        finding = findings.ranking(points, x, y, "median")
    else:
        shown = points if kind == "scatter" else _units(points)
        finding = _FINDINGS.get(kind, findings.ranking)(shown, x, y)
    if cut := points["cut"].sum():
        sheet.legend[cut_short(view.y).partition(",")[0]] = CUT_SHORT
        finding += f"; {cut:,} of {len(points):,} runs {cut_short(view.y)}"
    notes = [_explanation(points, kind, view)]
    if lacking := len(runs) - len(points):
        notes.append(f"Not drawn, having failed or lacking a value: {lacking:,} of the runs.")
    if view.y == "bound" and (false := runs["_refuted"].sum()):
        notes.append(f"Another run refutes {false:,} of these bounds.")
    return Caption(f"{capital(y)} by {x}", finding, notes)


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
    return points.groupby(["x", "series", unit], sort=False)["y"].mean().reset_index()


def _errorbar(view: Figure) -> Any:
    return interval if view.interval else ("pi", 100)


def _rows(
    sheet: Sheet, axes: Axes, points: pd.DataFrame, kind: str, hues: dict[str, Any], markers: Any
) -> None:
    """Draw a row for each group. They lie on their side, to leave room for long names."""
    groups, many = list(points["x"].unique()), len(markers)
    names = [_broken(name, sheet.letters // 3 + 4) for name in groups]
    each = 0.9 if kind == "box" else 0.5  # lines of text for a series
    lines = max(1.5 + each * min(many, 8), *(1.2 * len(name.splitlines()) for name in names))
    row = lines * matplotlib.rcParams["font.size"] / 72
    sheet.figure.set_figheight(min(40, max(1.6, 0.7 + row * len(groups))))

    layout = {"x": "y", "y": "x", "order": groups, "orient": "y", **hues}
    strips = layout | {"dodge": many > 1, "jitter": False}
    size = matplotlib.rcParams["lines.markersize"]
    if kind == "box":
        _boxes(axes, points, groups, hues)
        sns.stripplot(points[~points["cut"]], size=0.6 * size, alpha=0.6, **strips)
    else:
        sns.pointplot(
            _units(points),
            dodge=0.8 - 0.8 / many,  # as far apart as a strip plot sets them
            errorbar=_errorbar(sheet.view),
            markers=markers,
            markersize=size,
            linestyle="none",
            linewidth=1,
            **layout,
        )
    if points["cut"].any():
        crosses = strips | {"palette": [INK] * many, "marker": "x", "linewidth": 0.7, "zorder": 5}
        sns.stripplot(points[points["cut"]], size=0.9 * size, **crosses)
    scale(axes, "x", points["y"], log="y" in sheet.view.log)
    axes.set_yticks(range(len(groups)), names)
    axes.set_ylim(len(groups) - 0.5, -0.5)
    for edge in range(1, len(groups)):
        axes.axhline(edge - 0.5, color=GREY, linewidth=0.3)
    axes.grid(axis="x", color=PALE)


def _broken(name: str, width: int) -> str:
    """Break a name that is too long for a line, first at its first comma."""
    parts = name.replace(", ", ",\n", 1).split("\n") if len(name) > width else [name]
    return "\n".join(fill(part, width) for part in parts)


def _boxes(axes: Axes, points: pd.DataFrame, groups: list[str], hues: dict[str, Any]) -> None:
    """Draw the boxes where a strip plot puts their runs. seaborn's own use a deprecated call."""
    width = 0.8 / len(hues["hue_order"])
    for (group, series), values in points.groupby(["x", "series"])["y"]:
        at = hues["hue_order"].index(series)
        row = groups.index(group) - 0.4 + (at + 0.5) * width
        (box,) = boxplot_stats(values.to_numpy())
        axes.hlines(row, box["whislo"], box["whishi"], INK, linewidth=0.6)
        fill_colour = hues["palette"][at], 0.25
        axes.barh(row, box["iqr"], 0.8 * width, box["q1"], fc=fill_colour, ec=INK, lw=0.6)
        axes.vlines(box["med"], row - 0.4 * width, row + 0.4 * width, INK, linewidth=1.4)
    axes.use_sticky_edges = False  # or a box's end would be the axis's end


def _plane(
    sheet: Sheet, axes: Axes, points: pd.DataFrame, kind: str, hues: dict[str, Any], markers: Any
) -> None:
    view = sheet.view
    layout = {"x": "x", "y": "y", "style": "series", "style_order": hues["hue_order"], **hues}
    if kind == "line":
        sns.lineplot(
            _units(points), errorbar=_errorbar(view), markers=markers, dashes=False, **layout
        )
    else:
        sns.scatterplot(points, markers=markers, **layout)
        if view.names:
            sheet.last_touches.append(lambda: _write_names(axes, points))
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
    unit = (
        "instances" if points.groupby(["x", "series"])["instance"].nunique().max() > 1 else "runs"
    )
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
