"""Figures of the imbalance alone, for which nothing is solved."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.markers import MarkerStyle

from kaladont.analysis.keys import (
    extremes,
    joint_table,
    key_letters,
    key_limit,
    key_table,
    largest_difference,
    letter_grids,
    letter_table,
)
from kaladont.analysis.subjects import Subject, as_graph, directed
from kaladont.analysis.terms import Terms, percent
from kaladont.figures import GREY, INK, PALE, SINK_COLOUR, SOURCE_COLOUR
from kaladont.plots.panel import Panel, log_ticks, shown, signed
from kaladont.wording import counted

_CROWD = 5000  # more points than this would make a vector file slow to open
_DIRECTIONS = [(1, 0), (0, 1), (-1, 0), (0, -1), (1, 1), (-1, 1), (1, -1), (-1, -1)]
_CELL = 0.44  # inches: columns of this width leave room for numbers


def plot_imbalance(
    ax: Axes, graph: Subject, top: int | None = None, *, headline: bool = True
) -> None:
    """Draw the `top` largest sources and as many sinks, with the words each begins and ends.

    Args:
        ax: The matplotlib Axes to draw on.
        graph: A word list or a graph in any form that `load` takes, a `Graph`, or a `Result`.
        top: How many sources, and how many sinks, to show. The default depends on the size of `ax`.
        headline: Whether to draw the title and the lines under it.

    >>> from kaladont.figures import new_figure
    >>> ax = new_figure((7, 5)).subplots()
    >>> plot_imbalance(ax, ["kava", "kasa", "vaza"])
    >>> ax.get_xlabel()
    'imbalance: words that the key begins, less words that it ends'
    """
    panel = Panel(ax, graph, headline)
    top, graph, terms = panel.top(top, usual=12, small=5), panel.graph, panel.terms
    table, (sources, sinks) = key_table(graph), extremes(graph, top)
    rows = table.loc[[*sources.index, *sinks.index[::-1]]] if len(sources) else table.head(top)

    colours = [SOURCE_COLOUR if value > 0 else SINK_COLOUR for value in rows.imbalance]
    ax.barh(range(len(rows)), rows.imbalance, color=colours, height=0.72)
    size = panel.set_rows(rows.index)
    for y, row in enumerate(rows.itertuples()):
        side, near, far = (1, "left", "right") if row.imbalance >= 0 else (-1, "right", "left")
        panel.write(signed(row.imbalance), (row.imbalance, y), (3 * side, 0), ha=near, size=size)
        degrees = f"begins {row.out_degree:,}, ends {row.in_degree:,}"
        if panel.is_small:
            degrees = f"out {row.out_degree:,}, in {row.in_degree:,}"
        panel.write(degrees, (0, y), (-4 * side, 0), ha=far, color=GREY, size=size)

    reach = (1.7 if panel.is_small else 1.3) * max(1, rows.imbalance.abs().max())
    panel.set_scale(-reach, reach, signed)
    meaning = f"{terms.edge}s that the {terms.node} begins, less {terms.edge}s that it ends"
    panel.set_label(ax.xaxis, "imbalance", meaning)
    if len(sources):
        key = sources.index[0]
        finding = key_limit(graph, key).replace(f'"{key}"', f'"{shown(key)}"', 1)
        panel.set_title(finding, "The largest sources (blue) and sinks (orange).")
    else:
        panel.set_title(terms.balanced, "There are no sources or sinks.")


def plot_difference(
    ax: Axes, first: Subject, second: Subject, top: int | None = None, *, headline: bool = True
) -> None:
    """Draw the imbalance in two lists, as shares of their words, at the `top` most unlike keys.

    Args:
        ax: The matplotlib Axes to draw on.
        first: A word list or a graph in any form that `load` takes, a `Graph`, or a `Result`.
        second: Another, in any of the same forms.
        top: How many keys to show. The default depends on the size of `ax`.
        headline: Whether to draw the title and the lines under it.

    >>> from kaladont.figures import new_figure
    >>> ax = new_figure((7, 5)).subplots()
    >>> plot_difference(ax, ["kava", "kasa"], ["kava", "ruka"])
    >>> ax.get_xlabel()
    'imbalance, as a share of the words'
    """
    panel = Panel(ax, first, headline)
    graphs, terms = (panel.graph, as_graph(second)), panel.terms
    table = joint_table(*graphs)
    rows, names = table.head(panel.top(top, usual=20, small=8)), table.attrs["names"]
    size, places = panel.set_rows(rows.index), np.arange(len(rows))

    ax.hlines(places, rows.percent_1, rows.percent_2, color=PALE, linewidth=2.5, zorder=1)
    for share, name, marker in zip((rows.percent_1, rows.percent_2), names, "oD", strict=True):
        colours = np.select([share > 0, share < 0], [SOURCE_COLOUR, SINK_COLOUR], GREY).tolist()
        style = MarkerStyle(marker, "full" if marker == "o" else "none")
        ax.scatter(share, places, (0.8 * size) ** 2, colours, marker=style, zorder=3)
        # The legend tells the lists apart by shape alone, since colour means source or sink.
        # A label that begins with an underscore would be left out of it, hence the space.
        label = " " + shown(name, 18 if panel.is_small else 40).replace("␣", " ")
        ax.plot([], [], marker, color=INK, fillstyle=style.get_fillstyle(), label=label)

    reach = 1.1 * rows[["percent_1", "percent_2"]].abs().max(axis=None) or 1
    panel.set_scale(-reach, reach, percent)
    panel.set_label(ax.xaxis, f"imbalance, as a share of the {terms.edge}s")
    panel.legend_below(2)

    sizes = (counted(len(graph.edges), terms.edge) for graph in graphs)
    source = " ".join(map("{}: {}.".format, names, sizes))
    note = "Sources are blue, and sinks orange."
    panel.set_title(f"The two {largest_difference(table)}", note, source=source)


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


def plot_heatmap(
    ax: Axes, graph: Subject, top: int | None = None, *, headline: bool = True
) -> None:
    """Draw a cell for each pair of the `top` busiest first and second letters.

    Args:
        ax: The matplotlib Axes to draw on.
        graph: A word list or a graph in any form that `load` takes, a `Graph`, or a `Result`.
        top: How many letters to show on each side. The default depends on the size of `ax`.
        headline: Whether to draw the title and the lines under it.

    >>> from kaladont.figures import new_figure
    >>> ax = new_figure((7, 5)).subplots()
    >>> plot_heatmap(ax, ["kava", "kasa", "vaza"])
    >>> ax.get_xlabel()
    'second letter of the key'
    """
    panel = Panel(ax, graph, headline)
    top, graph = panel.top(top, usual=36, small=14 if headline else 18), panel.graph
    table, node = letter_table(graph), panel.terms.node
    (grid,) = letter_grids([graph], top)
    rows, columns = grid.axes

    scale = panel.imbalance_scale(table.imbalance.abs().max(), shrink=0.8)
    ax.imshow(grid, aspect="auto", interpolation="nearest", cmap=scale.cmap).set_norm(scale.norm)
    size = min(panel.font, 60 * panel.height / len(rows))
    panel.set_keys(ax.yaxis, rows, size=size)
    panel.set_keys(ax.xaxis, columns, size=size)
    one_letter = list(columns) == [""]
    panel.set_label(ax.yaxis, node if one_letter else f"first letter of the {node}")
    panel.set_label(ax.xaxis, "" if one_letter else f"second letter of the {node}")
    if len(columns) * _CELL <= panel.width:
        for (first, second), value in grid.stack().dropna().items():
            at = columns.get_loc(second), rows.get_loc(first)
            ink = "white" if abs(np.asarray(scale.norm(value)) - 0.5) > 0.35 else "black"
            panel.write(signed(value), at, ha="center", size=min(7, size), color=ink)

    notes, left_out = [], ""
    if grid.isna().any(axis=None):
        notes.append(f"White: no such {node}.")
    if summed := bool(key_letters(graph).more.any()):
        notes.append(f"Longer {node}s are added up by their first two letters.")
    if grid.count().sum() < len(table):
        left_out = f"Letters outside the {top} busiest are left out."
    most, least = table.imbalance.idxmax(), table.imbalance.idxmin()
    source, sink = (
        f'"{shown(a + b)}{"…" * (summed and b != "")}" ({signed(table.imbalance[a, b])})'
        for a, b in (most, least)
    )
    finding = f"the largest source is {source}, the largest sink {sink}"
    if most == least:
        finding = "every pair of letters is in balance" if summed else panel.terms.balanced
    panel.set_title(finding, " ".join(notes), left_out)
