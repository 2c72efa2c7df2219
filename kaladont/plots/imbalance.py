"""Diverging bars of the largest sources and sinks."""

from matplotlib.axes import Axes

from kaladont.analysis.keys import extremes, key_limit, key_table
from kaladont.analysis.subjects import Subject
from kaladont.figures import GREY, SINK_COLOUR, SOURCE_COLOUR
from kaladont.plots.panel import Panel, shown, signed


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
