"""Figures over time: traces, performance profiles (Dolan and Moré, 2002), instances solved."""

from math import ceil
from textwrap import fill

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import LogLocator, MaxNLocator, NullLocator

from kaladont.errors import InputError
from kaladont.figures import INK
from kaladont.lab.charts import CLAIMED, CUT_SHORT, Chart, Sheet, Styles, scale
from kaladont.lab.columns import primal_gap
from kaladont.lab.results import group_names, text
from kaladont.lab.statistics import measured
from kaladont.wording import listed

_MOST_PANELS = 6
_WIDE = 10  # an axis that spans more than this factor is logarithmic
_HIGHEST = 3  # times the best value: the highest bound that is drawn
_EARLIEST = 1e-4  # seconds, the resolution of a trace
_INSTANT = 0.001  # seconds; a ratio to anything less would be the clock's noise
_PROFILE = "A curve is the share of instances on which a strategy is within a factor of the best."
_SOLVED = {
    "time_to_proof": "proved",
    "time_to_target": "at the best known",
    "time_to_first": "with a chain",
}


def draw_traces(sheet: Sheet, runs: pd.DataFrame) -> Chart:
    traced = runs[runs["_trace"].map(len) > 0]
    if traced.empty:
        raise InputError("no run has a trace.")
    traced = traced.assign(_series=_series(sheet, traced))
    times = traced.groupby("_instance", sort=False)["seconds"].sum()
    shown = times.index[times.index.isin(times.nlargest(_MOST_PANELS).index)]
    traced = traced[traced["_instance"].isin(shown)]
    styles = sheet.styles(list(traced["_series"].unique()))

    across = 1 if len(shown) == 1 else 3 if len(shown) > 4 and sheet.letters > 80 else 2
    down, width = ceil(len(shown) / across), sheet.figure.get_figwidth()
    sheet.figure.set_figheight(0.3 + down * width / across * (0.8 if across > 1 else 0.55))
    for number, instance in enumerate(shown, 1):
        axes = sheet.figure.add_subplot(down, across, number)
        _panel(axes, traced[traced["_instance"] == instance], styles)
        title = fill(instance, sheet.letters // across - 7)
        axes.set_title(title, fontsize="medium", fontweight="normal")
    for axes in sheet.figure.axes[-across:]:
        axes.set_xlabel("time (s)")
    for axes in sheet.figure.axes[::across]:
        axes.set_ylabel(sheet.label("value"))

    note = "Each run's best chain is a solid line, with a mark where the run ended."
    if traced["bound"].notna().any():
        styles["bound"] = {"color": INK, "linestyle": "--", "linewidth": 0.9}
        note += f" A bound is dashed, once it is within {_HIGHEST} times the best value."
    if traced["_timed_out"].any():
        styles["met the time limit"] = CUT_SHORT
    sheet.add_legend(styles)
    if len(shown) < len(times):
        note += f" These are the {len(shown)} of {len(times):,} instances that took longest."
    if false := traced["_refuted"].sum():
        note += f" Another run refutes {false:,} of the bounds."
    return Chart("Value and bound over time", _finding(traced), note)


def _series(sheet: Sheet, runs: pd.DataFrame) -> pd.Series:
    return group_names(runs, list(dict.fromkeys(["strategy", *sheet.view.series])), sheet.labels)


def _panel(axes: Axes, runs: pd.DataFrame, styles: Styles) -> None:
    best = runs["value"].max()
    highest = _HIGHEST * best if best > 0 else np.inf  # an early bound may flatten all else
    for run in runs.to_dict("records"):
        points = [*run["_trace"], (run["seconds"], *run["_trace"][-1][1:])]
        trace = pd.DataFrame(points, columns=["at", "value", "bound"], dtype=float)
        at, style = trace["at"].clip(lower=_EARLIEST), styles[run["_series"]]
        axes.step(at, trace["value"], where="post", linewidth=1.1, color=style["color"])
        bound = trace["bound"].mask(trace["bound"] > highest)
        axes.step(at, bound, "--", where="post", linewidth=0.9, color=style["color"])
        ending = style | {"marker": "x"} if run["_timed_out"] else style
        axes.plot(at.iloc[-1], trace["value"].iloc[-1], **ending)
    first = max(_EARLIEST, min(trace[0][0] for trace in runs["_trace"]))
    is_wide = runs["seconds"].max() > _WIDE * first
    scale(axes, "x", runs["seconds"].clip(lower=_EARLIEST), log=is_wide)
    scale(axes, "y", runs["value"], log=False)
    axes.xaxis.set_major_locator(LogLocator(numticks=4) if is_wide else MaxNLocator(2))
    axes.xaxis.set_minor_locator(NullLocator())
    axes.grid()


def _finding(runs: pd.DataFrame) -> str:
    """Name the series with the least primal integral, which is the area above its line."""
    table = runs.pivot_table("primal_integral", "_instance", "_series").dropna()
    if table.shape[1] < 2 or table.empty:
        proved = runs["time_to_proof"].notna().sum()
        return f"The chain meets the bound in {proved:,} of {len(runs):,} runs"
    means = table.mean()
    soonest = listed(list(means.index[means == means.min()]))
    return f"Good chains come soonest from {soonest}, by the mean primal integral here"


def draw_counts(sheet: Sheet, runs: pd.DataFrame) -> Chart:
    """Draw how many instances cost at most x: in seconds, or for a profile times the best cost."""
    costs, note = _costs(sheet, runs)
    if not np.isfinite(costs).any(axis=None):
        raise InputError("no run has values.")
    y, total = sheet.view.y, len(costs)
    if sheet.view.kind == "solved":
        state, solved = _SOLVED.get(y, "finished"), np.isfinite(costs).sum()
        axes = _steps(sheet, costs, start=0.8 * costs.min(axis=None), unit=1)
        label = fill(f"instances {state}, of {total:,}", sheet.letters // 2)
        axes.set(xlabel=sheet.label(y), ylabel=label)
        finding = f"Most instances {state}: {solved.max():,} of {total:,}, by {_leaders(solved)}"
        return Chart(f"Instances {state}, over time", finding, note.strip())

    what = sheet.label(y).removesuffix(" (s)")
    label = f"the best known {what}, as a ratio to the strategy's"
    if y != "value":  # whose costs are ratios already
        costs = costs.div(costs.min(axis="columns"), axis="index").fillna(np.inf)
        label = f"{what}, as a ratio to the best"
    axes = _steps(sheet, costs, start=1, unit=100 / total)
    axes.set(xlabel=fill(label, sheet.letters - 10), ylabel="instances (%)")
    finding = f"No strategy reaches the best known {what} on any instance"
    if (best := (costs == 1).sum()).any():
        finding = f"Most often best or equal best in {what}: {_leaders(best)}"
        finding += f", on {best.max():,} of {total:,} instances"
    return Chart(f"Performance profile of {what}", finding, _PROFILE + note)


def _costs(sheet: Sheet, runs: pd.DataFrame) -> tuple[pd.DataFrame, str]:
    """Return a cost for each instance and series, infinite for a failure, and a note on them."""
    column, values = sheet.view.y, measured(runs, sheet.view.y)
    if column == "value":
        # A chain counts even if the time limit ended the search.
        gaps = pd.Series(map(primal_gap, values["y"], runs["_best"]), runs.index, float)
        cost = 1 / (1 - gaps.where(runs["length"] > 0))
    else:
        cost = values["y"].clip(lower=_INSTANT).mask(values["cut"])
    names = _series(sheet, runs)
    if column == "time_to_proof":
        is_claimed = cost.notna() & runs["certified"].ne(True)
        names = names.mask(is_claimed.groupby(names).transform("any"), names + CLAIMED)
    groups = cost.fillna(np.inf).groupby([runs["_instance"], names], sort=False)
    every = groups.agg(np.median).unstack()[names.unique()]

    note = " Several runs on an instance count by their median." if groups.size().max() > 1 else ""
    if len(never := every.columns[~np.isfinite(every).any()]) and len(never) < every.shape[1]:
        note += f" Not drawn, never having got there: {', '.join(never)}."
        every = every.drop(columns=never)
    costs = every.dropna()
    if np.isinf(costs).any(axis=None):
        note += " Runs that failed or never got there keep a curve below the top."
    if partly := len(every) - len(costs):
        note += f" Left out, as some strategy was not run on them: {partly:,} of the instances."
    if column != "value" and (costs == _INSTANT).any(axis=None):
        note += f" A time under {text(_INSTANT)} s counts as that."
    return costs, note


def _steps(sheet: Sheet, costs: pd.DataFrame, start: float, unit: float) -> Axes:
    """Draw, for each column, how many of its costs are at most x, times `unit`."""
    axes, styles = sheet.figure.subplots(), sheet.styles(list(costs))
    largest = costs[np.isfinite(costs)].max(axis=None)
    end = largest * (largest / start) ** 0.05 if largest > start else 2 * start
    for name, style in styles.items():
        own = np.sort(costs[name])
        x = np.unique([start, *own[np.isfinite(own)], end])
        y = unit * np.searchsorted(own, x, side="right")
        axes.step(x, y, where="post", linewidth=1.2, markevery=max(1, len(x) // 6), **style)
    scale(axes, "x", pd.Series([start, end]), log=end > _WIDE * start)
    scale(axes, "y", pd.Series([len(costs)]), log=False)
    axes.set_ylim(-0.03 * unit * len(costs), 1.03 * unit * len(costs))
    axes.grid()
    sheet.add_legend(styles)
    return axes


def _leaders(counts: pd.Series) -> str:
    return listed(list(counts.index[counts == counts.max()]))
