"""Performance profiles (Dolan and Moré, 2002), and instances solved over time."""

from textwrap import fill

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from kaladont.lab.charts.sheet import CLAIMED, Caption, Sheet, scale
from kaladont.lab.marks import measured
from kaladont.lab.wording import group_names, listed, text

_INSTANT = 0.001  # seconds; a ratio to anything less would be the clock's noise
_SOLVED = {
    "time_to_proof": "proved",
    "time_to_target": "at the best known",
    "time_to_first": "with a chain",
}


def draw_profile(sheet: Sheet, runs: pd.DataFrame) -> Caption | None:
    """Draw the share of instances on which each series is within a factor of the best series."""
    costs, notes = _costs(sheet, runs)
    if not np.isfinite(costs).any(axis=None):
        return None
    ratios = costs.div(costs.min(axis="columns"), axis="index").fillna(np.inf)
    what = sheet.label(sheet.view.y).removesuffix(" (s)")
    axes = _steps(sheet, ratios, start=1, unit=100 / len(ratios))
    axes.set(xlabel=fill(f"{what}, as a ratio to the best", sheet.letters - 10))
    axes.set(ylabel="instances (%)", ylim=(-3, 103))
    if sheet.view.y == "value":
        axes.set_xlabel(f"the best {what}, as a ratio to the strategy's")

    best = (ratios == 1).sum()
    finding = (
        f"Most often best or equal best in {what}: {_leaders(best)}, "
        f"on {best.max():,} of {len(costs):,} instances"
    )
    about = (
        "A curve gives the share of instances on which a strategy is within a factor of the best."
    )
    return Caption(f"Performance profile of {what}", finding, [about, *notes])


def draw_solved(sheet: Sheet, runs: pd.DataFrame) -> Caption | None:
    """Draw how many instances each series has solved, if each is given so many seconds."""
    costs, notes = _costs(sheet, runs)
    if not np.isfinite(costs).any(axis=None):
        return None
    state = _SOLVED.get(sheet.view.y, "finished")
    axes = _steps(sheet, costs, start=0.8 * costs.min(axis=None), unit=1)
    scale(axes, "y", pd.Series([len(costs)]), log=False)
    axes.set(xlabel=sheet.label(sheet.view.y), ylim=(-0.03 * len(costs), 1.03 * len(costs)))
    axes.set_ylabel(fill(f"instances {state}, of {len(costs):,}", sheet.letters // 2))

    solved = np.isfinite(costs).sum()
    finding = f"Most instances {state}: {solved.max():,} of {len(costs):,}, by {_leaders(solved)}"
    return Caption(f"Instances {state}, over time", finding, notes)


def _costs(sheet: Sheet, runs: pd.DataFrame) -> tuple[pd.DataFrame, list[str]]:
    """Return a cost for each instance and series, infinite for a failure, and notes on them."""
    column, values = sheet.view.y, measured(runs, sheet.view.y)
    if column == "value":
        cost = 1 / values["y"]  # and a chain counts even if the time limit ended the search
    else:
        cost = values["y"].clip(lower=_INSTANT).mask(values["cut"])
    names = group_names(runs, list(dict.fromkeys(["strategy", *sheet.view.series])), sheet.labels)
    if column == "time_to_proof":
        is_claimed = cost.notna() & runs["certified"].ne(True)
        names = names.mask(is_claimed.groupby(names).transform("any"), names + CLAIMED)
    groups = cost.fillna(np.inf).groupby([runs["_instance"], names], sort=False)
    every = groups.agg(np.median).unstack()[names.unique()]

    notes = []
    if groups.size().max() > 1:
        notes.append("Several runs on an instance count by their median.")
    if len(never := every.columns[~np.isfinite(every).any()]) and len(never) < every.shape[1]:
        notes.append(f"Not drawn, never having got there: {', '.join(never)}.")
        every = every.drop(columns=never)
    costs = every.dropna()
    if np.isinf(costs).any(axis=None):
        notes.append("Runs that failed or never got there keep a curve below the top.")
    if partly := len(every) - len(costs):
        notes.append(
            f"Left out, as some strategy was not run on them: {partly:,} of the instances."
        )
    if column != "value" and (costs == _INSTANT).any(axis=None):
        notes.append(f"A time under {text(_INSTANT)} s counts as that.")
    return costs, notes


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
    scale(axes, "x", pd.Series([start, end]), log=end > 3 * start)
    axes.grid()
    sheet.legend |= styles
    return axes


def _leaders(counts: pd.Series) -> str:
    return listed(list(counts.index[counts == counts.max()]))
