"""Each run's value and bound over time, in a panel for each instance."""

from math import ceil
from textwrap import fill
from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import LogLocator, NullLocator

from kaladont.figures import INK
from kaladont.lab.charts.sheet import CUT_SHORT, Caption, Sheet, scale
from kaladont.lab.wording import group_names, listed

_MOST_PANELS = 6
_HIGHEST = 3  # times the best value: the highest bound that is drawn
_EARLIEST = 1e-4  # seconds, the resolution of a trace


def draw_traces(sheet: Sheet, runs: pd.DataFrame) -> Caption | None:
    traced = runs[runs["_trace"].map(len) > 0]
    if traced.empty:
        return None
    columns = list(dict.fromkeys(["strategy", *sheet.view.series]))
    traced = traced.assign(_series=group_names(traced, columns, sheet.labels))
    times = traced.groupby("_instance", sort=False)["seconds"].sum()
    shown = times.index[times.index.isin(times.nlargest(_MOST_PANELS).index)]
    traced = traced[traced["_instance"].isin(shown)]
    styles = sheet.styles(list(traced["_series"].unique()))

    across = 1 if len(shown) == 1 else 3 if len(shown) > 4 and sheet.letters > 80 else 2
    down, width = ceil(len(shown) / across), sheet.figure.get_figwidth()
    sheet.figure.set_figheight(0.3 + down * width / across * (0.8 if across > 1 else 0.55))
    for number, instance in enumerate(shown, 1):
        axes = sheet.figure.add_subplot(down, across, number)
        own = traced[traced["_instance"] == instance]
        _panel(axes, own, styles)
        title = fill(instance, sheet.letters // across - 7)
        axes.set_title(title, fontsize="medium", fontweight="normal")
    for axes in sheet.figure.axes[-across:]:
        axes.set_xlabel("time (s)")
    for axes in sheet.figure.axes[::across]:
        axes.set_ylabel(sheet.label("value"))

    sheet.legend |= styles
    if traced["bound"].notna().any():
        sheet.legend["bound"] = {"color": INK, "linestyle": "--", "linewidth": 0.9}
    if traced["_timed_out"].any():
        sheet.legend["met the time limit"] = CUT_SHORT
    notes = ["Each run's best chain is a solid line, with a mark where the run ended."]
    if traced["bound"].notna().any():
        notes.append(f"A bound is dashed, once it is within {_HIGHEST} times the best value.")
    if len(shown) < len(times):
        notes.append(f"These are the {len(shown)} of {len(times):,} instances that took longest.")
    if false := traced["_refuted"].sum():
        notes.append(f"Another run refutes {false:,} of the bounds.")
    return Caption("Value and bound over time", _finding(traced), notes)


def _panel(axes: Axes, runs: pd.DataFrame, styles: dict[str, dict[str, Any]]) -> None:
    for run in runs.to_dict("records"):
        points = [*run["_trace"], (run["seconds"], *run["_trace"][-1][1:])]
        trace = pd.DataFrame(points, columns=["at", "value", "bound"], dtype=float)
        at, style = trace["at"].clip(lower=_EARLIEST), styles[run["_series"]]
        axes.step(at, trace["value"], where="post", linewidth=1.1, color=style["color"])
        axes.step(at, trace["bound"], "--", where="post", linewidth=0.9, color=style["color"])
        ending = style | {"marker": "x"} if run["_timed_out"] else style
        axes.plot(at.iloc[-1], trace["value"].iloc[-1], **ending)
    scale(axes, "x", runs["seconds"].clip(lower=_EARLIEST), log=True)
    scale(axes, "y", runs["value"], log=False)
    axes.xaxis.set_major_locator(LogLocator(numticks=4))
    # An early bound may be so high that it would flatten all else.
    best = runs["value"].max()
    bounds = [bound for trace in runs["_trace"] for *_, bound in trace if bound is not None]
    if max(bounds, default=0) > _HIGHEST * best > 0:
        top = max([best, *(bound for bound in bounds if bound <= _HIGHEST * best)])
        axes.set_ylim(-0.05 * top, 1.1 * top)
    if axes.get_xlim()[1] > 10 * axes.get_xlim()[0]:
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
