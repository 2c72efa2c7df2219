"""Figures of a source, a graph or a result.

Each function draws on the Axes that it is given, and `draw` makes a whole figure.

>>> draw("usage", ["kava", "kasa", "vaza"]).axes[0].get_title("left")
'The longest chain plays 2 of 3 words (66.7%)'
"""

from collections.abc import Callable
from typing import Any

from matplotlib.figure import Figure

from kaladont.analysis.subjects import Subject, as_graph, as_result, loaded
from kaladont.budget import Budget
from kaladont.errors import InputError, check_choice
from kaladont.figures import figure_style, new_figure
from kaladont.plots.chain import MOST_ENDS, plot_endpoints, plot_usage
from kaladont.plots.graph import SMALL, plot_graph
from kaladont.plots.imbalance import plot_degrees, plot_difference, plot_heatmap, plot_imbalance
from kaladont.plots.optima import plot_optima
from kaladont.plots.panel import MOST_KEYS, check_top
from kaladont.wording import option

__all__ = [
    "draw",
    "plot_degrees",
    "plot_difference",
    "plot_endpoints",
    "plot_graph",
    "plot_heatmap",
    "plot_imbalance",
    "plot_optima",
    "plot_usage",
]


_WIDTH = 7.0  # inches: the text of a page
_SIDES = (2.5, 40.0)  # the least and the most inches on a side

# Each kind's function, and its figure's height.
KINDS: dict[str, tuple[Callable[..., None], float]] = {
    "imbalance": (plot_imbalance, 5.5),
    "degrees": (plot_degrees, 6.5),
    "heatmap": (plot_heatmap, 6.5),
    "usage": (plot_usage, 6.0),
    "endpoints": (plot_endpoints, 6.0),
    "optima": (plot_optima, 6.0),
    "graph": (plot_graph, 6.5),
    "difference": (plot_difference, 5.5),  # the one figure of two sources
}


def draw(
    kind: str,
    words: Subject,
    other: Subject | None = None,
    *,
    top: int | None = None,
    time_limit: float = 60.0,
    size: tuple[float, float] | None = None,
    headline: bool = True,
) -> Figure:
    """Return a figure that a notebook displays: of one source, or of two sources' difference.

    A source is solved first if the figure shows a chain.

    Args:
        kind: "imbalance", "degrees", "heatmap", "usage", "endpoints", "optima", "graph" or
            "difference".
        words: A word list or a graph in any form that `load` takes, a `Graph`, or a `Result`.
        other: The second source, for "difference".
        top: How many keys to show or name. The default depends on the kind and the size.
        time_limit: Seconds for any solving.
        size: The width and the height, in inches.
        headline: Whether to draw the title. A figure that gets a caption needs none.

    >>> draw("difference", ["kava"], ["vaka"], size=(3.4, 2.8), headline=False).axes[0].get_xlabel()
    'imbalance, as a share of the words'
    """
    check_figure(kind, sources=1 if other is None else 2, top=top, size=size)
    plot, height = KINDS[kind]
    options: dict[str, Any] = {"top": top, "headline": headline}
    if kind in ("endpoints", "optima"):
        options["time_limit"] = time_limit
    subject = loaded(words) if kind == "graph" else words
    if kind == "usage" or (kind == "graph" and len(as_graph(subject).edges) <= SMALL):
        subject = as_result(subject, Budget(time_limit))
    if other is not None:
        options["second"] = other
    with figure_style():
        figure = new_figure(size or (_WIDTH, height))
        plot(figure.subplots(), subject, **options)
    return figure


def check_figure(
    kind: str, sources: int, top: int | None, size: tuple[float, float] | None
) -> None:
    """Refuse a figure that cannot be drawn, before a long read or solve."""
    check_choice("kind of figure", kind, KINDS)
    if kind == "difference" and sources != 2:
        raise InputError(f"The {kind} figure compares two sources. Name a second.")
    if kind != "difference" and sources != 1:
        raise InputError(f"The {kind} figure is of one source. To compare two, draw difference.")
    if top is not None:
        check_top(top, MOST_ENDS if kind == "endpoints" else MOST_KEYS)
    least, most = _SIDES
    if size is not None and not (len(size) == 2 and all(least <= side <= most for side in size)):
        raise InputError(
            f"Give {option('size')} as a width and a height from {least} to {most:g} inches."
        )
