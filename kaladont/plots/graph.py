"""The keys as a network, on a circle so that no two can cover each other."""

from collections import defaultdict
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.patches import Circle, FancyArrowPatch

from kaladont.analysis.structure import word_counts
from kaladont.analysis.subjects import Subject, as_result
from kaladont.analysis.terms import WORDS, doubt, plays
from kaladont.analysis.usage import word_fates
from kaladont.arrays import Floats, Ints
from kaladont.figures import CHAIN_COLOUR, GREY, INK, PALE
from kaladont.graph.multigraph import Graph
from kaladont.plots.panel import Panel, Point, shown
from kaladont.result import Result
from kaladont.wording import counted

SMALL = 100  # the most words that are drawn whole, with their chain
_SPELLED = 15  # the longest chain whose words are written out; the others too, if as few
_HEAVIEST = 50


def plot_graph(
    ax: Axes, subject: Subject, top: int | None = None, *, headline: bool = True
) -> None:
    """Draw the `top` busiest keys and their heaviest arcs, with sources on the left.

    Given a source or a result of up to 100 words and `top` keys, draw all of it, and its chain.

    Args:
        ax: The matplotlib Axes to draw on.
        subject: A word list or a graph in any form that `load` takes, a `Graph`, or a `Result`.
        top: How many keys to show. The default depends on the size of `ax`.
        headline: Whether to draw the title and the lines under it.

    >>> from kaladont.figures import new_figure
    >>> ax = new_figure((7, 5)).subplots()
    >>> plot_graph(ax, ["kava", "kasa", "vaza"])
    >>> ax.get_title("left")
    'The longest chain plays 2 of 3 words (66.7%)'
    """
    panel = Panel(ax, subject, headline)
    top, graph = panel.top(top, usual=30, small=12), panel.graph
    table = pd.DataFrame({"key": graph.keys, "degree": graph.out_degree + graph.in_degree})
    table["imbalance"] = 0 if graph.question.undirected else graph.imbalance
    if not isinstance(subject, Graph) and len(table) <= top and len(graph.edges) <= SMALL:
        _plot_whole(panel, as_result(subject if isinstance(subject, Result) else graph), table)
    else:
        _plot_busiest(panel, table, top)


def _plot_busiest(panel: Panel, table: pd.DataFrame, top: int) -> None:
    terms = panel.terms
    ranked = table.nlargest(top, "degree").sort_values("imbalance", ascending=False, kind="stable")
    ring = _Ring(panel, pd.concat([ranked.iloc[::2], ranked.iloc[1::2].iloc[::-1]]))
    counts = ring.counts
    drawn = (counts == counts.max(axis=0)) | (counts == counts.max(axis=1, keepdims=True))
    drawn.flat[np.argsort(-counts, axis=None, kind="stable")[:_HEAVIEST]] = True
    for a, b in np.argwhere(drawn & (counts > 0)):
        ring.arrow(a, b, color=GREY, alpha=0.5, lw=0.3 + 4 * counts[a, b] / counts.max())

    named = ranked if len(ranked) < len(table) else ranked.nlargest(1, "degree")
    subject = f'"{shown(named.key.iloc[0])}" is'
    subject = f"the {len(named)} busiest {terms.node}s are" if len(named) > 1 else subject
    ends = "prefixes and suffixes" if terms is WORDS else "ends of edges"
    finding = f"{subject} {named.degree.sum() / max(1, table.degree.sum()):.0%} of all {ends}"
    most = counted(counts.max(), terms.edge)
    note = f"Lines join the pairs with the most {terms.edge}s, up to {most}."
    panel.set_title(finding, f"{ring.note} {note}")


def _plot_whole(panel: Panel, result: Result, table: pd.DataFrame) -> None:
    graph, (edge, turned) = result.graph, result.steps
    ends = np.stack([graph.edges.prefix, graph.edges.suffix], axis=1)
    # The chain's keys go once round the ring in playing order, and the others fill the gaps.
    played = pd.unique(np.where(turned[:, np.newaxis], ends[edge, ::-1], ends[edge]).ravel())
    groups = played, table.index.difference(played)
    turn = pd.concat(pd.Series(np.linspace(0, 1, len(g), endpoint=False), g) for g in groups)
    keys = table.loc[turn.sort_values(kind="stable").index]
    arrows = np.stack([keys.index.get_indexer(end) for end in (graph.prefix, graph.suffix)], axis=1)
    steps = defaultdict(list)
    for step, arc in enumerate(result.trail, 1):
        steps[tuple(arrows[arc])].append(step)

    ring = _Ring(panel, keys)
    for a, b in np.argwhere(ring.counts):
        width = min(4, 0.6 * ring.counts[a, b])
        if (a, b) in steps:
            ring.arrow(a, b, color=CHAIN_COLOUR, lw=width + 1, zorder=2)
        else:
            ring.arrow(a, b, color=GREY, alpha=0.6, lw=width)
    panel.set_title(plays(result), f"{ring.note} The chain is green.", doubt(result))

    taken, unplayed = panel.markers(ring.place, ring.radius), defaultdict(list)
    is_spelled = panel.terms is WORDS and result.length <= _SPELLED
    if is_spelled and len(graph.edges) - result.length <= _SPELLED:
        for word in word_fates(result).query("used < copies").word:
            unplayed[tuple(arrows[graph.arc(word)])].append(shown(word, 20))
    for a, b in steps | unplayed:
        numbers = steps.get((a, b), [])
        texts = [", ".join(map(str, numbers[:3])) + (", …" if len(numbers) > 3 else "")]
        if is_spelled:
            words = [f"{n} {shown(result.chain[n - 1], 20)}" for n in numbers]
            texts.insert(0, "\n".join(words + unplayed.get((a, b), [])))
        places = [(ring.along(a, b, t), (0, 0)) for t in (0.5, 0.4, 0.6, 0.3, 0.7, 0.2, 0.8)]
        style = {"zorder": 4, "size": panel.font, "color": INK if numbers else GREY}
        for text in filter(None, texts):  # the words if there is room, or else only their numbers
            if panel.write_if_free(text, places, taken, **style):
                break


class _Ring:
    """Keys drawn clockwise from the left, and the arrows between them, by position on the ring."""

    def __init__(self, panel: Panel, keys: pd.DataFrame) -> None:
        self._ax = ax = panel.ax
        graph = panel.graph
        self._arrow_style = "-" if graph.question.undirected else "-|>"
        angle = np.pi - 2 * np.pi * (np.arange(len(keys)) + 0.5) / len(keys)
        self.place: Floats = np.stack([np.cos(angle), np.sin(angle)], axis=1)
        busy = np.sqrt(keys.degree / max(1, keys.degree.max())).to_numpy()
        self.radius: Floats = 2 + 4 * busy if panel.is_small else 3 + 9 * busy  # points
        self.counts: Ints = word_counts(graph)[keys.index][:, keys.index].toarray()

        colours: Any = PALE
        if not graph.question.undirected:
            scale = panel.imbalance_scale(keys.imbalance.abs().max(), shrink=0.6, pad=0.01)
            colours = scale.to_rgba(keys.imbalance.to_numpy())
        x, y = self.place.T
        ax.scatter(x, y, (2 * self.radius) ** 2, colours, edgecolors=INK, lw=0.6, zorder=3)
        for key, at, radius, turn in zip(keys.key, self.place, self.radius, angle, strict=True):
            label = shown(key, 8)
            if len(label) <= 4:
                offset = at * (radius + panel.font * np.array([5 + 3 * len(label), 9]) / 8)
                panel.write(label, at, offset, ha="center", size=panel.font)
            else:  # set along the radius, so that neighbours keep clear
                side = "left" if at[0] >= 0 else "right"
                slant = np.degrees(turn) + 180 * (at[0] < 0)
                text = panel.write(label, at, at * (radius + 4), ha=side, size=panel.font)
                text.set(rotation=slant, rotation_mode="anchor")
        reach = 1.3 if keys.key.str.len().max() <= 4 else 1.45
        if panel.is_small:  # labels take more of a small ring's room
            reach **= 1.6
        ax.set(xlim=(-reach, reach), ylim=(-reach, reach), aspect="equal", anchor="NW")
        ax.set_axis_off()

        links = keys.index.get_indexer(graph.links.ravel()).reshape(-1, 2)
        links = links[(links >= 0).all(axis=1)]
        for a, b in links:
            self.arrow(a, b, color=INK, linestyle=":", lw=0.8)
        self.note = "Size shows degree."
        if len(links):
            self.note += " Dotted arrows are sound changes."

    def arrow(self, a: int, b: int, **style: Any) -> None:
        if a == b:
            self._ax.add_patch(Circle(tuple(0.9 * self.place[a]), 0.085, fill=False, **style))
            return
        style |= {"shrinkA": self.radius[a], "shrinkB": self.radius[b] + 1, "mutation_scale": 9}
        arrow = FancyArrowPatch(self.place[a], self.place[b], arrowstyle=self._arrow_style, **style)
        arrow.set_connectionstyle("arc3", rad=self._bend(a, b))
        self._ax.add_patch(arrow)

    def _bend(self, a: int, b: int) -> float:
        """Curve inwards, clear of the keys in between, and by less one way than the other."""
        clockwise = 2 * ((b - a) % len(self.place)) <= len(self.place)
        return 0.15 if clockwise else -0.3

    def along(self, a: int, b: int, t: float) -> Point:
        """Return the point a fraction of the way along an arrow, a quadratic Bézier curve."""
        dx, dy = chord = self.place[b] - self.place[a]
        x, y = self.place[a] + t * chord + 2 * t * (1 - t) * self._bend(a, b) * np.array([dy, -dx])
        return (x, y) if a != b else (x * (0.6 + 0.4 * t), y * (0.6 + 0.4 * t))
