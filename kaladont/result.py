"""A validated answer."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from kaladont.arrays import Ints
from kaladont.graph.edges import Steps
from kaladont.graph.multigraph import Graph
from kaladont.graph.weights import Amount, as_json
from kaladont.proof.verification import format_certificate
from kaladont.trace import Point
from kaladont.wording import SHOWN, aligned, counted, exact, outline

if TYPE_CHECKING:
    import networkx as nx
    import pandas as pd
    from matplotlib.axes import Axes

Status = Literal["optimal", "feasible", "infeasible", "unknown"]


def status_of(value: Amount | None, bound: Amount | None) -> Status:
    """Derive a status from a validated chain's value, or None, and a bound.

    >>> status_of(3, 3), status_of(3, None), status_of(None, 0), status_of(None, 3)
    ('optimal', 'feasible', 'infeasible', 'unknown')
    """
    if value is not None:
        return "optimal" if value == bound else "feasible"
    return "infeasible" if bound == 0 else "unknown"


@dataclass(frozen=True, eq=False, repr=False)
class Result:
    """A chain that has been validated, and what is known about better ones.

    `value` and `bound` are in the weights' own units: `Decimal` if the weights have decimals.
    """

    graph: Graph
    strategy: str
    trail: Ints  # the graph's arc for each step of the chain
    steps: Steps  # its edge, and its direction
    bound: Amount | None
    proof: Sequence[str] | None  # already accepted by the checker
    details: Mapping[str, Any]  # the strategy's own figures
    seconds: float
    interrupted: bool = False
    trace: Sequence[Point] = ()
    phases: Mapping[str, float] = field(default_factory=dict)  # seconds, if the limit was passed

    @cached_property
    def chain(self) -> tuple[Any, ...]:
        """The words in order, or the edges turned the way they are walked."""
        return self.graph.edges.chain(self.steps)

    @property
    def length(self) -> int:
        return len(self.trail)

    @property
    def value(self) -> Amount:
        """The objective: edges, letters or weight."""
        return self.graph.amount(self.graph.weight[self.trail].sum())

    @property
    def start(self) -> Any:
        """The node at which the chain begins, or None without a chain."""
        edges = self.graph.edges
        return edges.node_object(edges.stops(self.steps)[0][0]) if self.length else None

    @property
    def end(self) -> Any:
        """The node at which the chain ends, or None without a chain."""
        edges = self.graph.edges
        return edges.node_object(edges.stops(self.steps)[1][-1]) if self.length else None

    @property
    def status(self) -> Status:
        return status_of(self.value if self.length else None, self.bound)

    @property
    def verdict(self) -> str:
        """The status as it is printed: only `claimed` if it rests on a bound without a proof."""
        is_claimed = self.proof is None and self.status in ("optimal", "infeasible")
        verdict = f"claimed {self.status}" if is_claimed else self.status
        return f"{verdict} for a changed model" if self.details.get("changed_model") else verdict

    @cached_property
    def certificate(self) -> str | None:
        """The text that proves `bound` to the checker, if the strategy gave a proof."""
        if self.proof is None or self.bound is None:
            return None
        if not self.length and self.bound == 0 and (self.graph.weight <= 0).any():
            return format_certificate(self.graph, None, self.proof)  # 0 would leave lighter ones
        scaled = Decimal(self.bound).scaleb(self.graph.decimals)
        return format_certificate(self.graph, int(scaled), self.proof)

    def to_frame(self) -> "pd.DataFrame":
        """Return the chain as a table, one row a step."""
        return self.graph.edges.to_frame(self.steps)

    def to_networkx(self) -> "nx.MultiDiGraph":
        """Return the chain as a graph, whose edges have their attributes and their `step`."""
        return self.graph.edges.to_networkx(self.steps)

    def chain_text(self) -> str:
        """Return the file that `--chain` writes: a word a line, or CSV for an edge list."""
        return self.graph.edges.format_chain(self.steps) if self.length else ""

    def to_gpx(self) -> str:
        """Return the chain as a GPX track along the edges' own lines."""
        from kaladont.maps import gpx_text  # only graphs need it

        return gpx_text(self.graph.edges, self.steps)

    def to_geojson(self) -> str:
        """Return the chain as GeoJSON, with a line for each step."""
        from kaladont.maps import geojson_text

        return geojson_text(self.graph.edges, self.steps)

    def plot(self, ax: "Axes | None" = None, positions: Mapping[Any, Any] | None = None) -> "Axes":
        """Draw the chain on its graph. `positions` maps each node to its (x, y)."""
        from kaladont.maps.figure import plot_chain

        return plot_chain(self.graph, self.steps, self.status, ax, positions)

    def to_dict(self) -> dict[str, Any]:
        """Return the figures that `--json` prints."""
        edges = self.graph.edges
        figures = {
            "strategy": self.strategy,
            "words": len(edges),
            **edges.origin.to_dict(),
            "objective": "weight" if edges.weights else self.graph.question.objective,
            "length": self.length,
            "value": as_json(self.value),
            "bound": as_json(self.bound),
            "status": self.status,
            "certified": self.proof is not None,
            "start": _plain(self.start),
            "end": _plain(self.end),
            "seconds": round(self.seconds, 4),
            "trace": [[at, as_json(value), as_json(bound)] for at, value, bound in self.trace],
        }
        if weights := edges.weights:
            figures["weight"] = weights.name
            figures["decimals"], figures["rounded"] = weights.decimals, weights.rounded
            figures["exact_value"] = format(Decimal(self.value), "f")
        return figures | {name: v for name, v in self.details.items() if name not in figures}

    def __repr__(self) -> str:
        return aligned(self._summary())

    def _repr_html_(self) -> str:
        from html import escape

        # The classes keep Jupyter from typesetting whatever lies between two dollar signs.
        row = '<tr><th>{}</th><td style="text-align:left">{}</td></tr>'
        rows = (row.format(escape(name), escape(text)) for name, text in self._summary().items())
        return f'<table class="tex2jax_ignore mathjax_ignore">{"".join(rows)}</table>'

    def _summary(self) -> dict[str, str]:
        edges = self.graph.edges
        rows = {"list": edges.describe(), "strategy": self.strategy}
        if self.length:
            rows["length"] = counted(self.length, edges.noun)
            if self.graph.question.objective == "letters":
                rows["length"] += f", {counted(int(self.value), 'letter')}"
            if edges.weights:
                rows["value"] = exact(self.value)
        if self.bound is not None and self.status != "infeasible":
            basis = "on the solver's word" if self.proof is None else "proof checked"
            rows["bound"] = f"{exact(self.bound)} ({basis})"
        rows["status"] = self.verdict
        if self.interrupted:
            rows["status"] += " (interrupted)"
        if self.length:
            rows["chain"] = self._outline()
        for name, figure in self.details.items():
            if isinstance(figure, int | float | str) and name != "changed_model":
                text = f"{figure:,}" if type(figure) is int else str(figure)
                rows.setdefault(name.replace("_", " "), text)
        rows["time"] = f"{self.seconds:.2f} s"
        if self.phases:
            rows["spent on"] = ", ".join(f"{what} {s:.1f} s" for what, s in self.phases.items())
        return rows

    def _outline(self) -> str:
        """Return both ends of the chain: its words, or the nodes that its edges pass."""
        shown = np.arange(self.length)
        if self.length > 2 * SHOWN + 1:  # making every step of a long chain would take seconds
            shown = np.append(shown[: SHOWN + 1], shown[-SHOWN - 1 :])
        steps = Steps(self.steps.edge[shown], self.steps.turned[shown])
        stops: Sequence[Any] = self.graph.edges.chain(steps)
        if not isinstance(stops[0], str):
            stops = [self.start, *(edge[1] for edge in stops)]
        return outline(stops)


def _plain(node: object) -> object:
    return node if isinstance(node, str | int | None) else str(node)
