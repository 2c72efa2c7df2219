"""A figure of the edges that a route repeats."""

import re
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.lines import Line2D
from matplotlib.patches import FancyArrowPatch

from kaladont.arrays import Floats, Ints, sum_by
from kaladont.errors import InputError
from kaladont.figures import (
    BLUE,
    GREEN,
    GREY,
    INK,
    PALE,
    VERMILION,
    figure_style,
    new_figure,
    printable,
)
from kaladont.inputs.edge_list import EdgeList
from kaladont.wording import counted

if TYPE_CHECKING:
    from kaladont.covering.result import Cover

MAX_LAID_OUT = 1_000  # nodes without coordinates
_MAX_ARROWS, _MAX_NAMES, _LONGEST_NAME = 600, 30, 12
_AXES = ("x", "y"), ("lon", "lat"), ("lng", "lat"), ("longitude", "latitude")
_OF_SOURCE, _OF_TARGET = "source|from|start|1", "target|to|end|2"
_TWO_NUMBERS = r"[(\[]?\s*(-?\d+\.?\d*)\s*[,_ ]\s*(-?\d+\.?\d*)\s*[)\]!]?"
# In the order of drawing: the legend's text, a colour and a width.
_KINDS = (
    ("not taken", PALE, 1.0),
    ("taken once", GREY, 1.0),
    ("optional, and taken", BLUE, 2.2),
    ("repeated", VERMILION, 2.2),
)


def plot_cover(cover: "Cover", ax: Axes | None, positions: Mapping[Any, Any] | None) -> Axes:
    """Draw one line for each pair of nodes, in the colour of the most notable edge between them."""
    edges, times = cover.edges, cover.times
    repeats = (times - edges.copies).clip(0)
    kind = np.select([repeats > 0, times > cover.needed, times > 0], [3, 2, 1])
    ends = np.stack([edges.prefix, edges.suffix], axis=1)
    pairs, pair = np.unique(
        np.sort(ends) if cover.undirected else ends, axis=0, return_inverse=True
    )
    kind_of_pair = np.zeros(len(pairs), dtype=np.int64)
    np.maximum.at(kind_of_pair, pair.ravel(), kind)
    repeats_of_pair = sum_by(pair.ravel(), repeats, len(pairs))

    xy = _given(cover, positions) if positions is not None else _own_coordinates(cover)
    note = (
        "at their own coordinates" if xy is not None else "which have no coordinates of their own"
    )
    if xy is None:
        xy = _laid_out(len(edges.keys), pairs)
    with figure_style():
        ax = ax or new_figure((8, 7)).subplots()
        is_named = len(xy) <= _MAX_NAMES and max(map(len, edges.keys)) <= _LONGEST_NAME
        _draw_nodes(ax, cover, xy, is_named)
        legend = [Line2D([], [], color=GREEN, marker="o", linestyle="", label="start")]
        for number, (label, colour, width) in enumerate(_KINDS):
            if (chosen := kind_of_pair == number).any():
                as_arrows = not cover.undirected and len(pairs) <= _MAX_ARROWS
                widths = width * min(1, 40 / len(pairs) ** 0.5) * _growth(repeats_of_pair[chosen])
                _draw_edges(ax, xy, pairs[chosen], colour, widths, as_arrows, is_named)
                if repeats_of_pair[chosen].max() > 1:
                    label += f" (wider: up to {repeats_of_pair.max():,} times)"
                legend.append(Line2D([], [], color=colour, linewidth=width, label=label))
        if (pairs[:, 0] == pairs[:, 1]).any():
            ring = Line2D([], [], color=GREY, marker="o", markersize=10, fillstyle="none")
            ring.set(linestyle="", label="loops")
            legend.append(ring)
        ax.legend(handles=legend, loc="upper center", bbox_to_anchor=(0.5, 0), ncols=len(legend))
        best = "cheapest route" if cover.status == "optimal" else "route found"
        ax.set_title(
            f"The {best} repeats {int(repeats.sum()):,} of its {counted(cover.length, 'step')}\n"
            f"{counted(len(xy), edges.node_noun)}, {note}"
        )
        ax.set_aspect("equal", adjustable="datalim")
        ax.margins(0.06)
        ax.set_axis_off()
    return ax


def _growth(repeats: Ints) -> Floats:
    return np.asarray(1 + np.log2(repeats.clip(1)) / 4)


def _draw_nodes(ax: Axes, cover: "Cover", xy: Floats, is_named: bool) -> None:
    start = cover.stops()[0][0]
    ax.scatter(xy[:, 0], xy[:, 1], s=min(14, 4000 / len(xy)), color=INK, linewidths=0, zorder=3)
    ax.scatter(xy[start, 0], xy[start, 1], s=90, color=GREEN, zorder=4)
    for node, key in enumerate(cover.edges.keys if is_named else ()):
        is_start = node == start
        box = {"boxstyle": "round", "facecolor": GREEN if is_start else "white", "edgecolor": GREY}
        name = ax.annotate(printable(key), xy[node], bbox=box, ha="center", va="center", zorder=5)
        name.set(color="white" if is_start else INK, parse_math=False)


def _draw_edges(
    ax: Axes, xy: Floats, pairs: Ints, colour: str, widths: Floats, as_arrows: bool, is_named: bool
) -> None:
    is_loop = pairs[:, 0] == pairs[:, 1]
    x, y = xy[pairs[is_loop, 0]].T
    size = 700 if is_named else 90
    ax.scatter(x, y, s=size, facecolors="none", edgecolors=colour, linewidths=widths[is_loop])
    lines, widths = xy[pairs[~is_loop]], widths[~is_loop]
    if not as_arrows:
        ax.add_collection(LineCollection(list(lines), colors=colour, linewidths=widths))
        return
    gap = 13 if is_named else 3
    for (tail, head), width in zip(lines, widths, strict=True):
        arrow = FancyArrowPatch(tail, head, arrowstyle="-|>", shrinkA=gap, shrinkB=gap)
        arrow.set(color=colour, linewidth=width, connectionstyle="arc3,rad=0.12", mutation_scale=10)
        ax.add_patch(arrow)


def _given(cover: "Cover", positions: Mapping[Any, Any]) -> Floats:
    nodes = map(cover.edges.node_object, range(len(cover.edges.keys)))
    points = {node: _point(positions.get(node)) for node in nodes}
    for node in (node for node, point in points.items() if point is None):
        raise InputError(f"The positions have no (x, y) for {node!r}. Give one for each node.")
    return np.array(list(points.values()))


def _own_coordinates(cover: "Cover") -> Floats | None:
    """Return coordinates from the nodes' attributes or names, if all have them."""
    edges = cover.edges
    if not isinstance(edges, EdgeList):
        return None
    said = _node_attributes(edges)
    for x, y in _AXES:
        points = [_point((attributes.get(x), attributes.get(y))) for attributes in said]
        if None not in points:
            xy = np.array(points)
            if y != "y":  # degrees of longitude shrink away from the equator
                xy[:, 0] *= np.cos(np.radians(xy[:, 1].mean()))
            return xy
    for values in ([attributes.get("pos") for attributes in said], edges.keys):
        if None not in (points := list(map(_point, values))):
            return np.array(points)
    return None


def _node_attributes(edges: EdgeList) -> list[dict[str, Any]]:
    """Return each node's attributes in lower case, with those of columns such as `source_x`."""
    nodes = map(edges.node_attributes, range(len(edges.keys)))
    said = [{str(name).lower(): value for name, value in given.items()} for given in nodes]
    for heading in edges.table.columns:
        for side, marks in (edges.prefix, _OF_SOURCE), (edges.suffix, _OF_TARGET):
            if found := re.fullmatch(rf"(?:{marks})_?(\w+)|(\w+?)_?(?:{marks})", heading.lower()):
                for node, cell in zip(side.tolist(), edges.cells(heading), strict=True):
                    said[node].setdefault(found[1] or found[2], cell)
    return said


def _point(value: Any) -> tuple[float, float] | None:
    if isinstance(value, str):
        found = re.fullmatch(_TWO_NUMBERS, value)
        value = found and found.groups()
    try:
        x, y = map(float, value)
    except (TypeError, ValueError):
        return None
    return (x, y) if np.isfinite([x, y]).all() else None


def _laid_out(size: int, pairs: Ints) -> Floats:
    import networkx as nx

    if size > MAX_LAID_OUT:
        raise InputError(
            f"{size:,} nodes are too many to lay out; the limit is {MAX_LAID_OUT:,}. "
            "Give the nodes the attributes x and y, as GraphML can."
        )
    graph = nx.empty_graph(size)
    graph.add_edges_from(pairs.tolist())
    if not nx.is_connected(graph):  # whose pieces would be put infinitely far apart
        return np.array(list(nx.spring_layout(graph, seed=0).values()))
    return np.array(list(nx.kamada_kawai_layout(graph).values()))
