"""Figures with a row for each key: its imbalance, its usage, and two lists' difference."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.markers import MarkerStyle

from kaladont.analysis.keys import extremes, joint_table, key_limit, key_table, largest_difference
from kaladont.analysis.subjects import Subject, as_graph, as_result
from kaladont.analysis.terms import doubt, percent, plays
from kaladont.analysis.usage import key_usage
from kaladont.figures import CHAIN_COLOUR, GREY, INK, PALE, SINK_COLOUR, SOURCE_COLOUR
from kaladont.plots.panel import Panel, shown, signed
from kaladont.wording import counted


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


def plot_usage(ax: Axes, result: Subject, top: int | None = None, *, headline: bool = True) -> None:
    """Draw the words that end (left) and begin (right) with each of the `top` busiest keys.

    An undirected graph has one bar for each key: its degree.

    Args:
        ax: The matplotlib Axes to draw on.
        result: A `Result`. A source or a `Graph` is solved first.
        top: How many keys to show. The default depends on the size of `ax`.
        headline: Whether to draw the title and the lines under it.

    >>> from kaladont.figures import new_figure
    >>> ax = new_figure((7, 5)).subplots()
    >>> plot_usage(ax, ["kava", "kasa", "vaza"])
    >>> ax.get_title("left")
    'The longest chain plays 2 of 3 words (66.7%)'
    """
    result = as_result(result)
    panel = Panel(ax, result, headline)
    graph, table, terms = result.graph, key_usage(result), panel.terms
    if graph.question.undirected:
        columns = {1: ("degree", "used")}
        label = f"degree of the {terms.node}"
    else:
        columns = {1: ("out_degree", "used_out"), -1: ("in_degree", "used_in")}
        label = f"← {terms.entering}      {terms.leaving} →"
        if panel.is_small:
            label = f"← {terms.edge}s in      {terms.edge}s out →"
    degrees = table[[available for available, _ in columns.values()]]
    rows = table.loc[degrees.sum(axis=1).nlargest(panel.top(top, usual=24, small=9)).index]

    size, places = panel.set_rows(rows.index), range(len(rows))
    for side, (available, used) in columns.items():
        all_bars = ax.barh(places, side * rows[available], height=0.72, color=PALE)
        used_bars = ax.barh(places, side * rows[used], height=0.72, color=CHAIN_COLOUR)
        for y, (part, whole) in enumerate(zip(rows[used], rows[available], strict=True)):
            text = f"{part:,} of {whole:,}" if whole else "none"
            align = "left" if side > 0 else "right"
            panel.write(text, (side * whole, y), (3 * side, 0), ha=align, size=size)

    reach = max(1, degrees.max(axis=None))
    if graph.question.undirected:
        panel.set_scale(0, 1.35 * reach, lambda x: f"{x:,.0f}")
    else:
        reach *= 2.3 if panel.is_small else 1.55  # room for the numbers beside the bars
        panel.set_scale(-reach, reach, lambda x: f"{abs(x):,.0f}")
    panel.set_label(ax.xaxis, label)
    all_bars.set_label(f"in the {terms.whole}")
    used_bars.set_label("in the chain")
    panel.legend_below(2)
    note = f"The {len(rows)} busiest {terms.node}s." if len(rows) < len(table) else ""
    panel.set_title(plays(result), note or f"Every {terms.node}.", doubt(result))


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
