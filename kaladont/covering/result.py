"""A validated cover."""

from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from itertools import pairwise
from typing import TYPE_CHECKING, Any

import numpy as np

from kaladont.arrays import Ints
from kaladont.covering.repeats import CHECKED
from kaladont.covering.walks import NO_WALK, Walk
from kaladont.errors import InputError
from kaladont.graph.edges import Edges
from kaladont.graph.weights import Amount, as_json
from kaladont.inputs.edge_list import EdgeList
from kaladont.inputs.table import unused_name
from kaladont.maps import geojson_text, gpx_text
from kaladont.result import Status, status_of
from kaladont.spreadsheet import format_rows
from kaladont.wording import aligned, counted, exact, outline

if TYPE_CHECKING:
    import networkx as nx
    import pandas as pd
    from matplotlib.axes import Axes


@dataclass(frozen=True, eq=False, repr=False)
class Cover:
    """A route that takes every edge, or chains that do, and a bound below which there is none.

    `value` and `bound` are in the weights' own units, resets included; for chains they count the
    chains. Where there is no route, both are None, and `reason` says why.
    """

    edges: Edges
    needed: Ints  # how often each edge had to be taken
    undirected: bool
    part_noun: str | None  # "case" if resets part the walk, "chain" if it is chains, else None
    walk: Walk = NO_WALK
    value: Amount | None = None
    bound: Amount | None = None
    basis: str = CHECKED  # what the bound rests on
    seconds: float = 0
    reason: str | None = None
    stranded: tuple[str, ...] = ()  # the labels of the edges that keep a route from existing
    interrupted: bool = False

    @property
    def status(self) -> Status:
        # Without a route there is always a `reason` why none exists, which a bound of 0 stands for.
        return status_of(self.value, self.bound or 0)

    @property
    def certified(self) -> bool:
        """Whether the bound was checked here, and does not rest on a library's word."""
        return self.basis == CHECKED

    @property
    def length(self) -> int:
        """The number of steps along edges. A reset is none."""
        return len(self.walk.steps.edge)

    @property
    def resets(self) -> int:
        return self.walk.jumps

    @property
    def times(self) -> Ints:
        """How often each of `edges` is taken."""
        return np.bincount(self.walk.steps.edge, minlength=len(self.needed))

    @cached_property
    def route(self) -> tuple[Any, ...]:
        """Every step: words, or edges turned the way they are walked."""
        return self.edges.chain(self.walk.steps) if self.length else ()

    @property
    def chains(self) -> tuple[tuple[Any, ...], ...]:
        """The route, cut wherever it jumps: its chains, or the steps of its test cases."""
        return self._in_parts(self.route)

    @property
    def cases(self) -> tuple[tuple[str, ...], ...]:
        """The route between resets, as each edge's `label` attribute, or else its whole row."""
        names = self.edges.labels(slice(None))
        if isinstance(self.edges, EdgeList):
            for heading in self.edges.headings:
                if heading.lower() == "label":
                    names = [a or b for a, b in zip(self.edges.cells(heading), names, strict=True)]
        return self._in_parts(tuple(names[edge] for edge in self.walk.steps.edge.tolist()))

    @property
    def start(self) -> Any:
        """The node at which the route begins, or None without one."""
        return self.edges.node_object(self.stops()[0][0]) if self.length else None

    @property
    def end(self) -> Any:
        """The node at which the route ends, after any last reset."""
        if self.length and self.resets == self.walk.parts:
            return self.start
        return self.edges.node_object(self.stops()[1][-1]) if self.length else None

    def stops(self) -> tuple[Ints, Ints]:
        """Return the number of the node that each step leaves, and of the one that it reaches."""
        return self.edges.stops(self.walk.steps)

    def to_frame(self) -> "pd.DataFrame":
        """Return the route as a table, one row a step, with its case or chain from 1."""
        frame = self.edges.to_frame(self.walk.steps)
        if self.part_noun:
            frame[unused_name(self.part_noun, frame.columns)] = self.walk.part + 1
        return frame

    def to_networkx(self) -> "nx.MultiDiGraph":
        """Return the route as a graph with an edge for each step."""
        return self.edges.to_networkx(self.walk.steps)

    def route_text(self) -> str:
        """Return the file that `--route` writes: CSV, or words with an empty line at each jump."""
        edges, steps = self.edges, self.walk.steps
        if not isinstance(edges, EdgeList):
            return "\n".join("".join(f"{word}\n" for word in chain) for chain in self.chains)
        if not self.part_noun:
            return edges.format_chain(steps)
        rows = zip(edges.step_cells(steps), (self.walk.part + 1).tolist(), strict=True)
        headings = (*edges.headings, unused_name(self.part_noun, edges.headings))
        return format_rows([headings, *((*cells, str(part)) for cells, part in rows)])

    def to_gpx(self) -> str:
        """Return the route as a GPX track along the edges' own lines."""
        return gpx_text(self.edges, self.walk.steps, self.walk.part)

    def to_geojson(self) -> str:
        """Return the route as GeoJSON, with a line for each step."""
        return geojson_text(self.edges, self.walk.steps)

    def plot(self, ax: "Axes | None" = None, positions: Mapping[Any, Any] | None = None) -> "Axes":
        """Draw the graph with its repeated edges. `positions` maps each node to its (x, y)."""
        from kaladont.maps.figure import plot_route

        if self.part_noun == "chain" or not self.length:
            raise InputError(
                "There is no route to draw: a figure shows the edges that one repeats."
            )
        best = "cheapest route" if self.status == "optimal" else "route found"
        return plot_route(
            self.edges, self.walk.steps, self.needed, best, self.undirected, ax, positions
        )

    def to_dict(self) -> dict[str, Any]:
        """Return the figures that `--json` prints."""
        edges = self.edges
        figures = {
            "edges": len(edges),
            "required": int(self.needed.sum()),
            **edges.origin.to_dict(),
            "value": as_json(self.value),
            "length": self.length,
            "bound": as_json(self.bound),
            "status": self.status,
            "certified": self.certified,
            "basis": self.basis,
            "seconds": round(self.seconds, 4),
        }
        if self.value is None:
            return figures | {"reason": self.reason, "stranded": list(self.stranded)}
        if self.part_noun == "chain":
            return figures | {"chains": self.value}
        for name, node in ("start", self.start), ("end", self.end):
            figures[name] = node if isinstance(node, str | int) else str(node)
        figures["exact_value"] = format(Decimal(self.value), "f")
        if weights := edges.weights:
            figures |= {"weight": weights.name, "rounded": weights.rounded}
        if self.part_noun == "case":
            figures |= {"resets": self.resets, "cases": list(map(list, self.cases))}
        return figures

    def __repr__(self) -> str:
        rows = {"graph": self.edges.describe()}
        if self.value is None or self.bound is None:
            rows |= {"status": self.status, "reason": str(self.reason)}
        else:
            rows["length"] = self._length_in_words()
            if self.part_noun == "case":
                cases = counted(self.walk.parts, "test case")
                rows["cases"] = f"{cases}, with {counted(self.resets, 'reset')}"
            rows["chains" if self.part_noun == "chain" else "value"] = exact(self.value)
            rows["bound"] = f"{exact(self.bound)} ({self.basis})"
            rows["status"] = self.status + (" (interrupted)" if self.interrupted else "")
            if not self.part_noun:
                leaves, arrives = self.stops()
                rows["route"] = outline(list(map(self.edges.node_object, [leaves[0], *arrives])))
        rows["time"] = f"{self.seconds:.2f} s"
        return aligned(rows)

    def _length_in_words(self) -> str:
        required, times = int(self.needed.sum()), self.times
        optional = int((np.minimum(times, self.edges.copies) - self.needed).sum())
        parts = [f"{required:,} required"] + ([f"{optional:,} optional"] if optional else [])
        parts.append(f"{self.length - required - optional:,} repeated")
        return f"{counted(self.length, self.edges.noun)}: {', '.join(parts)}"

    def _in_parts(self, items: tuple[Any, ...]) -> tuple[tuple[Any, ...], ...]:
        cuts = np.flatnonzero(np.diff(self.walk.part, prepend=-1)).tolist()
        return tuple(items[a:b] for a, b in pairwise([*cuts, len(items)]))
