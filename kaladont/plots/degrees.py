"""Each key's in-degree against its out-degree."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from kaladont.analysis.keys import key_table
from kaladont.analysis.subjects import Subject, directed
from kaladont.analysis.terms import Terms
from kaladont.figures import GREY, INK, SINK_COLOUR, SOURCE_COLOUR
from kaladont.plots.panel import Panel, log_ticks, shown

_CROWD = 5000  # more points than this would make a vector file slow to open
_DIRECTIONS = [(1, 0), (0, 1), (-1, 0), (0, -1), (1, 1), (-1, 1), (1, -1), (-1, -1)]


def plot_degrees(
    ax: Axes, graph: Subject, top: int | None = None, *, headline: bool = True
) -> None:
    """Draw every key, on log scales that keep 0, and name the `top` largest sources and sinks.

    Args:
        ax: The matplotlib Axes to draw on.
        graph: A word list or a graph in any form that `load` takes, a `Graph`, or a `Result`.
        top: How many sources, and how many sinks, to name. The default depends on the size of `ax`.
        headline: Whether to draw the title and the lines under it.

    >>> from kaladont.figures import new_figure
    >>> ax = new_figure((7, 5)).subplots()
    >>> plot_degrees(ax, ["kava", "kasa", "vaza"])
    >>> ax.get_xlabel()
    'out-degree: words that begin with the key'
    """
    panel = Panel(ax, directed(graph, "In-degree against out-degree"), headline)
    top, table, terms = panel.top(top, usual=8, small=3), key_table(panel.graph), panel.terms
    groups = {
        "sources": (table[table.imbalance > 0], SOURCE_COLOUR),
        "sinks": (table[table.imbalance < 0], SINK_COLOUR),
        "balanced": (table[table.imbalance == 0], GREY),
    }
    crowded = len(table) > _CROWD
    size = 6 if crowded else 14 if len(table) > 60 else 36
    if panel.is_small:
        size //= 2
    for name, (keys, colour) in groups.items():
        x, y = keys[["out_degree", "in_degree"]].drop_duplicates().to_numpy().T
        label = name if panel.is_small else f"{name} ({len(keys):,})"
        ax.scatter(x, y, size, colour, alpha=0.6, lw=0, rasterized=crowded, label=label)

    reach = 2.5 * max(1, table[["out_degree", "in_degree"]].max(axis=None))
    label = "" if panel.is_small else "balance"
    ax.plot([0, reach], [0, reach], color=GREY, linewidth=0.8, linestyle="--", label=label)
    zero_to_one = 0.6 if panel.is_small else 0.3  # as a part of the length of a power of ten
    ax.set_xscale("symlog", linthresh=1, linscale=zero_to_one)
    ax.set_yscale("symlog", linthresh=1, linscale=zero_to_one)
    for axis in (ax.xaxis, ax.yaxis):
        axis.set_ticks([0, *log_ticks(reach, 5 if panel.is_small else 8)])
        axis.set_major_formatter("{x:,.0f}")
    ax.set(xlim=(-0.6, reach), ylim=(-0.6, reach))
    panel.set_label(ax.xaxis, "out-degree", terms.leaving)
    panel.set_label(ax.yaxis, "in-degree", terms.entering)
    panel.legend_below(4)
    note = f"{terms.node.title()}s with the same degrees share a point."
    panel.set_title(_finding(table, terms), note)
    _name_outliers(panel, table.rename_axis("key"), top, radius=size**0.5 / 2)


def _finding(table: pd.DataFrame, terms: Terms) -> str:
    degrees, keys = table[["out_degree", "in_degree"]], f"{len(table):,} {terms.node}s"
    if lopsided := (degrees.max(axis=1) >= 10 * degrees.min(axis=1).clip(lower=1)).sum():
        verb = "is" if lopsided == 1 else "are"
        return f"{lopsided:,} of {keys} {verb} out of balance by a factor of ten or more"
    if unbalanced := np.count_nonzero(table.imbalance):
        return f"{unbalanced:,} of {keys} begin more {terms.edge}s than they end, or fewer"
    return terms.balanced


def _name_outliers(panel: Panel, table: pd.DataFrame, top: int, radius: float) -> None:
    ranked = table.sort_values("imbalance", key=abs, ascending=False, kind="stable")
    named = ranked.groupby(np.sign(ranked.imbalance)).head(top)
    named = named[(named.imbalance != 0) | (len(table) <= 3 * top)]
    points = named.reset_index().groupby(["out_degree", "in_degree"], sort=False).key.agg(list)
    x, y = points.index.to_frame().to_numpy().T
    panel.ax.scatter(x, y, (2 * radius) ** 2, "none", edgecolors=INK, lw=0.6)

    sharing = table.value_counts(["out_degree", "in_degree"])
    taken = panel.markers(points.index, [radius] * len(points))
    leader = {"arrowstyle": "-", "linewidth": 0.5, "shrinkA": 0, "shrinkB": radius}
    for at, keys in points.items():
        text = ", ".join(map(shown, keys[:3])) + ", …" * int(sharing[at] > len(keys[:3]))
        places = [
            (at, (x * (gap + 3 * len(text)), y * (gap + 4)))
            for gap in (radius + 3, radius + 9, radius + 18, radius + 30)
            for x, y in _DIRECTIONS
        ]
        panel.write_if_free(text, places, taken, arrowprops=leader, size=panel.font)
