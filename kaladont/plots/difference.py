"""The keys at which two lists differ most."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from kaladont.analysis.keys import joint_table, largest_difference, percent
from kaladont.analysis.subjects import Subject, as_graph, terms_of
from kaladont.figures import GREY, INK, PALE, SINK_COLOUR, SOURCE_COLOUR, printable
from kaladont.plots.panel import Panel, shown
from kaladont.wording import counted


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
    panel = Panel(ax, headline)
    top, graphs = panel.top(top, usual=20, small=8), (as_graph(first), as_graph(second))
    table, terms = joint_table(*graphs), terms_of(graphs[0])
    rows = table.head(top)
    names = [printable(name) for name in table.attrs["names"]]
    size, places = panel.fit_rows(len(rows)), np.arange(len(rows))

    ax.hlines(places, rows.percent_1, rows.percent_2, color=PALE, linewidth=2.5, zorder=1)
    area = (0.8 * size) ** 2
    for share, marker, is_filled, name in (
        (rows.percent_1, "o", True, names[0]),
        (rows.percent_2, "D", False, names[1]),
    ):
        colours = np.select([share > 0, share < 0], [SOURCE_COLOUR, SINK_COLOUR], GREY).tolist()
        fill = colours if is_filled else "none"
        ax.scatter(
            share, places, area, marker=marker, facecolors=fill, edgecolors=colours, zorder=3
        )
        # The legend tells the lists apart by shape alone, since colour means source or sink.
        # A label that begins with an underscore would be left out of it, hence the space.
        label = " " + shown(name, 18 if panel.is_small else 40).replace("␣", " ")
        ax.plot([], [], marker, color=INK, fillstyle="full" if is_filled else "none", label=label)

    reach = 1.1 * rows[["percent_1", "percent_2"]].abs().max(axis=None) or 1
    panel.set_scale(-reach, reach, percent)
    ax.xaxis.set_major_locator(MaxNLocator(4 if panel.is_small else 8, steps=[1, 2, 5, 10]))
    panel.set_label(ax.xaxis, f"imbalance, as a share of the {terms.edge}s")
    panel.set_label(ax.yaxis, terms.node)
    panel.set_keys(ax.yaxis, rows.index, size=size + 1)
    panel.legend_below(2)

    sizes = [
        f"{name}: {counted(len(graph.edges), terms.edge)}."
        for name, graph in zip(names, graphs, strict=True)
    ]
    note = "Sources are blue, and sinks orange."
    panel.set_headline(f"The two {largest_difference(table)}", " ".join(sizes), note)
