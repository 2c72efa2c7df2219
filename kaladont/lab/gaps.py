"""What `compare` found, as a figure: each strategy's gap, and its time."""

from base64 import b64encode
from contextlib import suppress
from math import floor, log10
from textwrap import fill
from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from kaladont.errors import InputError
from kaladont.figures import BLUE, GREY, figure_style, new_figure, render_figure
from kaladont.lab.results import exact_text
from kaladont.wording import listed, rounded


class ComparisonTable(pd.DataFrame):  # type: ignore[misc]
    """The table of `compare`. A notebook shows it with its figure. A slice is a DataFrame."""

    def figure(self) -> Figure:
        """Draw each strategy's gap to the bound, or without one to the best chain, and its time."""
        has_bound = self["gap"].notna().any()
        gap = self["gap" if has_bound else "shortfall"].astype(float).where(self["length"] > 0)
        fell_back = (self["value"] - self["own_value"].astype(float)).fillna(0)
        runs = self.assign(gap=gap, own_gap=gap + fell_back)
        target = "the bound" if has_bound else "the best chain"
        figure = new_figure((8, 1.3 + 0.32 * len(runs)))
        with figure_style():
            gaps, times = figure.subplots(1, 2, sharey=True, width_ratios=(3, 2))
            _bars(gaps, runs["own_gap"], list(map(_gap_label, runs.to_dict("records"))), BLUE)
            _bars(times, runs["seconds"], [f"{rounded(s)} s" for s in runs["seconds"]], GREY)
            gaps.set_yticks(range(len(runs)), runs["strategy"])
            gaps.set(xlabel=f"gap to {target}", ylim=(len(runs) - 0.5, -0.5))
            times.set_xlabel("time (s)")
            figure.suptitle(_finding(runs, target), x=0.01, ha="left", size=11, weight="bold")
        return figure

    def _repr_html_(self) -> str:
        page = pd.DataFrame(self)._repr_html_() or ""
        with suppress(InputError, KeyError):  # no font has a name, or a column has been deleted
            image = b64encode(render_figure(self.figure(), "png")).decode()
            page += f'<img alt="Gaps and times" width="768" src="data:image/png;base64,{image}">'
        return page


def _bars(axes: Axes, values: pd.Series, labels: list[str], colour: str) -> None:
    """Draw labelled bars, on a logarithmic scale if the longest would dwarf another."""
    bars = axes.barh(range(len(values)), values.fillna(0), 0.6, color=colour)
    axes.bar_label(bars, labels, padding=4)
    least, most = values[values > 0].min(), values.max()
    if most > 50 * least:
        axes.set_xscale("symlog", linthresh=10 ** floor(log10(least)), linscale=0.6)
        axes.set_xlim(0, most * (most / least) ** 0.45)
    else:
        axes.set_xlim(0, 1.7 * most if most > 0 else 1)
    axes.xaxis.set_major_formatter("{x:,.10g}")
    axes.tick_params(left=False)


def _gap_label(run: dict[Any, Any]) -> str:
    if pd.isna(run["gap"]):
        return str(run["outcome"])
    if run["own_gap"] > run["gap"]:
        return f"{exact_text(run['own_gap'])} (its fallback: {exact_text(run['gap'])})"
    return exact_text(run["gap"]) + ("" if run["outcome"] == "feasible" else f", {run['outcome']}")


def _finding(runs: pd.DataFrame, target: str) -> str:
    found = runs.dropna(subset="gap")
    if found.empty:
        return "No strategy found a chain"
    least = found["own_gap"].min()
    nearest = found[found["own_gap"] == least]
    how = f"Within {exact_text(least)} of {target}" if least else f"At {target}"
    return fill(f"{how}: {listed(list(nearest['strategy']), 4)}", 84, break_on_hyphens=False)
