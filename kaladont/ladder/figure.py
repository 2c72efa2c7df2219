"""A figure of the breadth-first search's levels, with a ladder marked."""

from collections import Counter
from collections.abc import Collection, Sequence
from itertools import islice, pairwise

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from kaladont.errors import InputError
from kaladont.figures import CHAIN_COLOUR, GREY, INK, PALE, figure_style, literal, printable
from kaladont.ladder.graph import Grade, WordGraph
from kaladont.ladder.solving import ShortestLadders
from kaladont.wording import counted

__all__ = ["plot_levels"]

_LONGEST = 120
_ABREAST = 6  # words named on one level, unless the ladder itself has more there


def plot_levels(graph: WordGraph, ladder: Sequence[str], avoid: Collection[str] = ()) -> Figure:
    """Draw the shortest ladders level by level, beside the number of words on each level.

    Args:
        graph: The graph of the words, from `load_index(...).graph`, `letter_graph` or `load_links`.
        ladder: The ladder to mark. The search starts from its first word.
        avoid: Words that the search keeps off.

    >>> from kaladont.ladder import letter_graph
    >>> graph = letter_graph(["cat", "cot", "dot", "dog"])
    >>> len(plot_levels(graph, ["cat", "cot", "dot", "dog"]).axes)
    2
    """
    if not 0 < len(ladder) <= _LONGEST:
        raise InputError(
            f"A figure holds 1 to {_LONGEST} words, not {len(ladder):,}. Leave it out."
        )
    rows = graph.rows_of(*ladder)
    avoided = graph.rows_among(avoid)
    level = graph.distances(rows[0], avoided)
    shortest = ShortestLadders(graph, rows[0], rows[-1], avoided)
    named = _named(graph, rows, level, shortest)

    sizes = Counter(level.values())
    steps = len(shortest.layers) - 1
    found = f"{counted(shortest.count, 'shortest ladder')} of {counted(steps, 'step')}"
    title = f"{ladder[0]} to {ladder[-1]}: {found}"
    letters = max(len(graph.words[row]) for names in named for row in names)
    width = max(4.5, max(map(len, named)) * (0.3 + 0.09 * letters))
    with figure_style():
        figure = Figure(figsize=(width + 3, 1.3 + 0.42 * len(named)))
        left, right = figure.subplots(1, 2, sharey=True, width_ratios=[width, 2.5])
        figure.suptitle(printable(title), x=0.01, ha="left", weight="bold", **literal([title]))
        _draw_words(left, graph, named, rows)
        bars = right.barh(
            range(len(named)), [sizes[at] for at in range(len(named))], 0.6, color=GREY
        )
        right.bar_label(bars, fmt="{:,.0f}", padding=3)
        right.set(xlabel="all words on the level", xticks=[], xmargin=0.2)
        right.spines["bottom"].set_visible(False)
    return figure


def _named(
    graph: WordGraph, ladder: list[int], level: dict[int, int], shortest: ShortestLadders
) -> list[list[int]]:
    """Return the words to name on each level: the ladder's amid whole shortest ladders that fit."""
    named: list[list[int]] = [[] for _ in range(max(level[row] for row in ladder) + 1)]
    for row in ladder:
        named[level[row]].append(row)
    offensive = graph.below(Grade.RARE)
    for other in islice(shortest, 1000):
        new = [row for row in other if row not in named[level[row]]]
        if all(len(named[level[row]]) < _ABREAST and row not in offensive for row in new):
            for row in new:
                names = named[level[row]]
                names.insert(len(names) if len(names) % 2 else 0, row)
    return named


def _draw_words(axes: Axes, graph: WordGraph, named: list[list[int]], ladder: list[int]) -> None:
    place = {
        row: (at - (len(names) - 1) / 2, level)
        for level, names in enumerate(named)
        for at, row in enumerate(names)
    }
    fonts = literal(graph.words[row] for row in place)
    for row, (x, y) in place.items():
        for near in graph.neighbours[row]:
            if near in place and place[near][1] == y + 1:
                axes.plot([x, place[near][0]], [y, y + 1], color=PALE, linewidth=1, zorder=1)
        fill, ink = (CHAIN_COLOUR, "white") if row in ladder else ("white", INK)
        box = {"boxstyle": "round,pad=0.25", "facecolor": fill, "edgecolor": PALE}
        word = printable(graph.words[row])
        axes.text(x, y, word, ha="center", va="center", color=ink, bbox=box, **fonts)
    for one, other in pairwise(ladder):
        axes.plot(*zip(place[one], place[other], strict=True), color=CHAIN_COLOUR, linewidth=2)
    reach = max(map(len, named)) / 2
    axes.set(xlim=(-reach, reach), ylim=(len(named) - 0.5, -0.5), xticks=[])
    axes.set(yticks=range(len(named)), ylabel="steps from the first word")
    axes.set_xlabel("the ladder (green), and the shortest ladders that fit")
    axes.spines["bottom"].set_visible(False)
