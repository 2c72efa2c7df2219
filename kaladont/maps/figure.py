"""A picture of a graph, with a chain or a route on it."""

from collections.abc import Mapping, Sequence
from itertools import compress
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.lines import Line2D
from matplotlib.patches import FancyArrowPatch

from kaladont.arrays import Floats, Ints, Mask, sum_by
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
from kaladont.graph.edges import Edges, Steps
from kaladont.graph.multigraph import Graph
from kaladont.inputs.coordinates import Layout, own_layout, points_of
from kaladont.inputs.edge_list import EdgeList
from kaladont.wording import counted, rounded

MAX_LAID_OUT = 1_000  # nodes without coordinates
_MAX_ARROWS, _MAX_NAMES, _LONGEST_NAME = 600, 30, 12

Positions = Mapping[Any, Any] | None


class _Layer(NamedTuple):
    """Edges that are drawn alike."""

    label: str
    colour: str
    width: float
    times: Ints | Mask  # for each edge: 0 if it is not drawn, and more for a wider line


def plot_chain(
    graph: Graph, steps: Steps, status: str, ax: Axes | None, positions: Positions
) -> Axes:
    """Draw a chain on its graph."""
    edges = graph.edges
    if not len(steps.edge):
        raise InputError("There is no chain to draw.")
    taken = np.bincount(steps.edge, minlength=len(edges.copies)) > 0
    layers = _Layer("not taken", PALE, 1, ~taken), _Layer("taken", BLUE, 2.2, taken)
    best = "best chain" if status == "optimal" else "chain found"
    title = f"The {best} takes {counted(len(steps.edge), edges.noun)}"
    if weights := edges.weights:
        total = graph.amount(weights.scaled[steps.edge].sum())
        title += f", with a total {printable(weights.name)} of {rounded(float(total))}"
    return _plot(edges, steps, layers, title, graph.question.undirected, ax, positions)


def plot_route(
    edges: Edges,
    steps: Steps,
    needed: Ints,
    noun: str,
    undirected: bool,
    ax: Axes | None,
    positions: Positions,
) -> Axes:
    """Draw the edges that a route takes beyond those that it must."""
    times = np.bincount(steps.edge, minlength=len(needed))
    repeats = (times - edges.copies).clip(0)
    layers = (
        _Layer("not taken", PALE, 1, times == 0),
        _Layer("taken once", GREY, 1, (times > 0) & (times == needed)),
        _Layer("optional, and taken", BLUE, 2.2, (times > needed) & (repeats == 0)),
        _Layer("repeated", VERMILION, 2.2, repeats),
    )
    title = f"The {noun} repeats {int(repeats.sum()):,} of its {counted(len(steps.edge), 'step')}"
    return _plot(edges, steps, layers, title, undirected, ax, positions)


def layout_for(edges: Edges, positions: Positions = None) -> Layout | None:
    """Return the given or the graph's own layout, or None if one can be made; or else refuse."""
    if positions is not None:
        nodes = list(map(edges.node_object, range(len(edges.keys))))
        if (points := points_of(map(positions.get, nodes))) is not None:
            return Layout(points)
        lacking = next(node for node in nodes if points_of([positions.get(node)]) is None)
        raise InputError(f"The positions have no (x, y) for {lacking!r}. Give one for each node.")
    layout = own_layout(edges) if isinstance(edges, EdgeList) else None
    if layout is None and len(edges.keys) > MAX_LAID_OUT:
        raise InputError(
            f"{counted(len(edges.keys), edges.node_noun)} are too many to lay out; the limit is "
            f"{MAX_LAID_OUT:,}. Give the nodes the attributes x and y, as GraphML can."
        )
    return layout


def _plot(
    edges: Edges,
    steps: Steps,
    layers: Sequence[_Layer],
    title: str,
    undirected: bool,
    ax: Axes | None,
    positions: Positions,
) -> Axes:
    own = layout_for(edges, positions)
    layout = own or _laid_out(edges)
    is_named = len(edges.keys) <= _MAX_NAMES and max(map(len, edges.keys)) <= _LONGEST_NAME
    pairs = len(np.unique(edges.prefix * len(edges.keys) + edges.suffix))
    as_arrows = not (undirected or steps.turned.any() or layout.lines) and pairs <= _MAX_ARROWS
    with figure_style():
        ax = ax or new_figure((8, 7)).subplots()
        legend = _draw_nodes(ax, edges, steps, layout, is_named)
        for label, colour, width, times in (layer for layer in layers if layer.times.any()):
            lines, counts = _lines(edges, layout, times, undirected)
            widths = width * min(1, 40 / pairs**0.5) * (1 + np.log2(counts) / 4)
            _draw_lines(ax, lines, colour, widths, as_arrows, is_named)
            wider = f" (wider: up to {counts.max():,} times)" if counts.max() > 1 else ""
            legend.append(Line2D([], [], color=colour, linewidth=width, label=label + wider))
        if not layout.lines and (edges.prefix == edges.suffix).any():
            legend.append(_mark("loops", GREY, markersize=10, fillstyle="none"))
        ax.legend(handles=legend, loc="upper center", bbox_to_anchor=(0.5, 0), ncols=len(legend))
        note = "at their own coordinates" if own else "which have no coordinates of their own"
        if isinstance(edges, EdgeList) and "osmid" in edges.headings:
            note += "; map data © OpenStreetMap contributors"
        ax.set_title(
            f"{title}\n{counted(len(edges.keys), edges.node_noun)}, {note}", parse_math=False
        )
        ax.set_aspect(layout.aspect, adjustable="datalim")
        ax.margins(0.06 if is_named else 0.02)
        ax.set_axis_off()
    return ax


def _mark(label: str, colour: str, **style: Any) -> Line2D:
    return Line2D([], [], color=colour, marker="o", linestyle="", label=label, **style)


def _draw_nodes(
    ax: Axes, edges: Edges, steps: Steps, layout: Layout, is_named: bool
) -> list[Line2D]:
    """Draw the nodes, and return the legend for the walk's start and end."""
    xy, (leaves, arrives) = layout.points, edges.stops(steps)
    marked = {int(leaves[0]): ("start", GREEN)}
    marked.setdefault(int(arrives[-1]), ("end", INK))
    size = 0 if layout.lines else min(14, 4000 / len(xy))
    ax.scatter(xy[:, 0], xy[:, 1], s=size, color=INK, linewidths=0, zorder=3)
    for node, (_, colour) in marked.items():
        ax.scatter(xy[node, 0], xy[node, 1], s=90, color=colour, zorder=4)
    for node, key in enumerate(edges.keys if is_named else ()):
        face = marked[node][1] if node in marked else "white"
        box = {"boxstyle": "round", "facecolor": face, "edgecolor": GREY}
        name = ax.annotate(printable(key), xy[node], bbox=box, ha="center", va="center", zorder=5)
        name.set(color="white" if node in marked else INK, parse_math=False)
    return [_mark(*mark) for mark in marked.values()]


def _lines(
    edges: Edges, layout: Layout, times: Ints | Mask, undirected: bool
) -> tuple[list[Floats], Ints]:
    """Return the lines of a layer with their counts. Parallel straight edges share one."""
    chosen = np.flatnonzero(times)
    ends = np.stack([edges.prefix[chosen], edges.suffix[chosen]], axis=1)
    if layout.lines:
        lines = [layout.line(edge, *pair) for edge, pair in zip(chosen.tolist(), ends, strict=True)]
        return lines, times[chosen].astype(np.int64)
    pairs, pair = np.unique(np.sort(ends) if undirected else ends, axis=0, return_inverse=True)
    counts = sum_by(pair.ravel(), times[chosen].astype(np.int64), len(pairs))
    return list(layout.points[pairs]), counts.clip(max=1) if times.dtype == bool else counts


def _draw_lines(
    ax: Axes, lines: Sequence[Floats], colour: str, widths: Floats, as_arrows: bool, is_named: bool
) -> None:
    is_ring = np.array([(line == line[0]).all() for line in lines])
    x, y = np.array([line[0] for line in lines])[is_ring].T
    size = 700 if is_named else 90
    ax.scatter(x, y, s=size, facecolors="none", edgecolors=colour, linewidths=widths[is_ring])
    lines, widths = list(compress(lines, ~is_ring)), widths[~is_ring]
    if not as_arrows:
        ax.add_collection(LineCollection(lines, colors=colour, linewidths=widths, capstyle="round"))
        return
    gap = 13 if is_named else 3
    for (tail, head), width in zip(lines, widths, strict=True):
        arrow = FancyArrowPatch(tail, head, arrowstyle="-|>", shrinkA=gap, shrinkB=gap)
        arrow.set(color=colour, linewidth=width, connectionstyle="arc3,rad=0.12", mutation_scale=10)
        ax.add_patch(arrow)


def _laid_out(edges: Edges) -> Layout:
    import networkx as nx

    graph = nx.empty_graph(len(edges.keys))
    graph.add_edges_from(zip(edges.prefix.tolist(), edges.suffix.tolist(), strict=True))
    # Kamada and Kawai would put the pieces of a graph infinitely far apart.
    is_whole = nx.is_connected(graph)
    places = nx.kamada_kawai_layout(graph) if is_whole else nx.spring_layout(graph, seed=0)
    return Layout(np.array(list(places.values())))
