"""Figures of the best chain: how much of each key it uses, and where it may start and end."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.patches import Rectangle

from kaladont.analysis.keys import extremes
from kaladont.analysis.pairs import ENDPOINTS, best_endpoints, endpoint_bounds
from kaladont.analysis.subjects import Subject, as_result, best_result
from kaladont.analysis.terms import chain_name, doubt, name_of, plays, terms_of
from kaladont.analysis.usage import key_usage
from kaladont.budget import Budget
from kaladont.figures import CHAIN_COLOUR, INK, PALE
from kaladont.plots.panel import Panel, shown
from kaladont.result import Result
from kaladont.wording import counted

_CANDIDATES = 3  # the article tries this many of the largest sources against as many sinks
_ARTICLES_LISTS = ("croatian", "croatian-counts", "rijeci.txt")
_BEST = 5
_SIGNS = "≤ marks an upper bound, a plain number is solved, – has no chain"
MOST_ENDS = 10  # with more, the numbers in the cells are too small to read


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


def plot_endpoints(
    ax: Axes,
    result: Subject,
    top: int | None = None,
    time_limit: float = 60.0,
    *,
    headline: bool = True,
) -> None:
    """Draw the `top` largest sources and sinks, and the starts and ends of the best chains.

    Args:
        ax: The matplotlib Axes to draw on.
        result: A `Result`. A source or a `Graph` is solved first.
        top: How many sources, and how many sinks, to show. The default depends on the size of `ax`.
        time_limit: Seconds for all the solves together.
        headline: Whether to draw the title and the lines under it.

    >>> from kaladont.figures import new_figure
    >>> ax = new_figure((7, 5)).subplots()
    >>> plot_endpoints(ax, ["kava", "vaza"], top=1)
    >>> ax.get_xlabel()
    'end: the largest sinks, then the best ends'
    """
    budget = Budget(time_limit)
    result = best_result(result, ENDPOINTS, budget)
    panel, graph = Panel(ax, result, headline), result.graph
    top = panel.top(top, usual=6, small=3, most=MOST_ENDS)
    best = best_endpoints(result, 1 if panel.is_small else _BEST, budget.remaining)
    sources, sinks = (list(side.index) for side in extremes(graph, top))
    starts = list(dict.fromkeys([*sources, *best.start]))
    ends = list(dict.fromkeys([*sinks, *best.end]))
    grid = endpoint_bounds(graph, starts, ends).clip(upper=result.bound)
    for row in best.itertuples():
        grid.loc[row.start, row.end] = row.bound
    size = _draw_grid(panel, grid, best)

    longest = best[best.length.eq(best.length.max()).fillna(False)]
    rows, columns = grid.index.get_indexer(longest.start), grid.columns.get_indexer(longest.end)
    ax.scatter(columns, rows - 0.3, size**2 * 2 / 3, INK, marker="*", label=chain_name(result))
    tried = grid.loc[sources[:_CANDIDATES], sinks[:_CANDIDATES]]
    is_the_articles = name_of(graph) in _ARTICLES_LISTS and set(map(len, graph.keys)) == {2}
    if is_the_articles and tried.shape == (_CANDIDATES, _CANDIDATES):
        which = "" if panel.is_small else ": the largest sources and sinks"
        frame = Rectangle((-0.5, -0.5), *tried.shape, fill=False, lw=size / 4.5, clip_on=False)
        ax.add_patch(frame).set(edgecolor=INK, label=f"the article's candidates{which}", zorder=3)

    crowded = max(map(len, ends), default=0) * len(ends) > 11 * panel.width
    panel.set_keys(ax.yaxis, starts)
    panel.set_keys(ax.xaxis, ends, rotation=90 if crowded else 0)
    panel.set_label(ax.yaxis, "start", "the largest sources, then the best starts")
    panel.set_label(ax.xaxis, "end", "the largest sinks, then the best ends")
    panel.legend_below(2)
    note = f"{panel.terms.edge.title()}s in the chain: {_SIGNS}."
    finding = _finding(result, longest, 0 if panel.is_small else tried.to_numpy().max(initial=0))
    panel.set_title(finding, note, doubt(result))


def _draw_grid(panel: Panel, grid: pd.DataFrame, best: pd.DataFrame) -> float:
    """Shade the cells and write their numbers. Return the size of the type."""
    colours = LinearSegmentedColormap.from_list("length", ["#F2F8F6", CHAIN_COLOUR])
    # Shaded by rank, since the differences that matter are a few words in many thousands.
    rank = np.unique(grid, return_inverse=True)[1].reshape(grid.shape)
    shades = np.ma.masked_array(rank, grid == 0)
    panel.ax.imshow(shades, cmap=colours, aspect="auto", interpolation="nearest")

    exact = set(best[best.status == "optimal"].set_index(["start", "end"]).index)
    room = 72 * panel.width / len(grid.columns) / len(f"≤{grid.max(axis=None):,}")
    size = min(panel.font + 1, 1.45 * room, 43 * panel.height / len(grid))
    for (y, x), bound in np.ndenumerate(grid.to_numpy()):
        text = f"{bound:,}" if (grid.index[y], grid.columns[x]) in exact else f"≤{bound:,}"
        panel.write(text if bound else "–", (x, y), ha="center", size=size, color="black")
    return size


def _finding(result: Result, longest: pd.DataFrame, candidates_bound: int) -> str:
    if longest.empty:
        return "no chain was found in time"
    start, length = longest.iloc[0][["start", "length"]]
    ends = " or ".join(f'"{shown(end)}"' for end in longest.end[longest.start == start].head(3))
    finding = f"{chain_name(result)}, {counted(length, terms_of(result.graph).edge)}, "
    finding += f'runs from "{shown(start)}" to {ends}'
    if 0 < candidates_bound < length:
        finding += f"; the largest sources and sinks allow at most {candidates_bound:,}"
    return finding
