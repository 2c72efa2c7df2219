"""The keys at which two lists differ most."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.markers import MarkerStyle

from kaladont.analysis.keys import joint_table, largest_difference
from kaladont.analysis.subjects import Subject, as_graph
from kaladont.analysis.terms import percent
from kaladont.figures import GREY, INK, PALE, SINK_COLOUR, SOURCE_COLOUR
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
