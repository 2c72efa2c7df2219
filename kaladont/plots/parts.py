"""What the figures share: keys as labels, and labels that keep clear of each other."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.text import Annotation, Text
from matplotlib.transforms import Bbox

from kaladont.analysis.terms import terms_of
from kaladont.errors import InputError
from kaladont.figures import literal, printable
from kaladont.graph.multigraph import Graph
from kaladont.result import Result

Point = tuple[float, float]

_LONGEST = 12  # a count table's keys can be of any length
MOST_KEYS = 40  # more would not stay legible on a page


def check_top(top: int, most: int = MOST_KEYS) -> None:
    if not 1 <= top <= most:
        raise InputError(f"This figure has room for a --top from 1 to {most}, not {top}.")


def shown(key: str, longest: int = _LONGEST) -> str:
    """Return a key as a label, with its spaces visible, and without its middle if it is long."""
    label = printable(key).replace("\n", r"\n").replace(" ", "␣")
    half = longest // 2
    return label if len(label) <= longest else f"{label[: half - 1]}…{label[-half:]}"


def signed(number: float) -> str:
    return f"{number:+,.0f}".replace("-", "−") if number else "0"


def balanced(graph: Graph) -> str:
    terms = terms_of(graph)
    return f"every {terms.node} begins as many {terms.edge}s as it ends"


def caveat(result: Result) -> str:
    return "" if result.status in ("optimal", "infeasible") else "The chain is not proved optimal."


def write(ax: Axes, text: str, at: Point, offset: Point = (0, 0), **properties: Any) -> Annotation:
    """Write text, as it is, some points away from a place."""
    defaults = {"size": 8, "va": "center", "textcoords": "offset points", **literal([text])}
    return ax.annotate(text, at, offset, **defaults | properties)


def write_if_free(
    ax: Axes, text: str, places: Iterable[tuple[Point, Point]], taken: list[Bbox], **properties: Any
) -> bool:
    """Write text at the first place and offset where it covers nothing taken, if there is one."""
    ground = {"boxstyle": "round,pad=0.1", "facecolor": "white", "linewidth": 0, "alpha": 0.85}
    label = write(ax, text, (0, 0), ha="center", bbox=ground, in_layout=False, **properties)
    for at, offset in places:
        label.xy, label.xyann = at, offset
        label.get_window_extent()  # moves the text, but would count its leader line too
        box = Text.get_window_extent(label).padded(ax.figure.dpi / 72)
        anchor = ax.transData.transform(at)
        leader = [Bbox([xy, xy + 1]) for xy in np.linspace(anchor, box.corners().mean(axis=0), 9)]
        in_the_way = [other for other in taken if not other.contains(*anchor)]
        crosses = any(point.count_overlaps(in_the_way) for point in leader)
        inside = all(ax.bbox.contains(*xy) for xy in box.corners())
        if inside and not crosses and not box.count_overlaps(taken):
            taken += [box, *leader[4:]]
            return True
    label.remove()
    return False


def around(ax: Axes, at: Point, points: float) -> Bbox:
    """Return the square on the page that a marker of this radius takes."""
    centre = ax.transData.transform(at)
    return Bbox([centre, centre]).padded(points * ax.figure.dpi / 72)


def settle(ax: Axes) -> None:
    """Lay the figure out, so that what is measured next will stay where it is."""
    ax.figure.figure.draw_without_rendering()
