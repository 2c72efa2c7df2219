"""Words available against words played, key by key."""

from matplotlib.axes import Axes

from kaladont.analysis.subjects import Subject, as_result
from kaladont.analysis.terms import doubt, plays
from kaladont.analysis.usage import key_usage
from kaladont.figures import CHAIN_COLOUR, PALE
from kaladont.plots.panel import Panel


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
