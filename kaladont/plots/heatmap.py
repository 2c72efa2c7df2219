"""Imbalance by the first and second letter of the key."""

import numpy as np
from matplotlib.axes import Axes

from kaladont.analysis.keys import key_letters, letter_grids, letter_table
from kaladont.analysis.subjects import Subject
from kaladont.plots.panel import Panel, shown, signed

_CELL = 0.44  # inches: columns of this width leave room for numbers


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
