"""Where a graph's nodes lie, and the line that each edge follows."""

import re
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

from kaladont.arrays import Floats
from kaladont.errors import InputError
from kaladont.inputs.labelling import LabelledEdges

EARTH_RADIUS = 6_371_009  # metres, on average
LINE_COLUMNS = ("geometry", "wkt", "geom", "the_geom")

_AXES = ("x", "y"), ("lon", "lat"), ("lng", "lat"), ("longitude", "latitude")
_OF_SOURCE, _OF_TARGET = "source|from|start|1", "target|to|end|2"
_TWO_NUMBERS = r"[(\[]?\s*([-+]?\d+\.?\d*)\s*[,_ ]\s*([-+]?\d+\.?\d*)\s*[)\]!]?"
_LINESTRING = re.compile(r"(?:MULTI)?LINESTRING[ ZM]*\(+([^()]+)\)+", re.IGNORECASE)


class Layout(NamedTuple):
    """A point (x, y) for each node, and perhaps the line of each edge."""

    points: Floats
    lines: Sequence[Floats | None] = ()  # from end to end, in either direction; None if straight
    in_degrees: bool = False  # whether x is a longitude and y a latitude

    @property
    def aspect(self) -> float:
        """How much longer a unit of y is than one of x: longitudes close up towards the poles."""
        return float(1 / np.cos(np.radians(self.points[:, 1].mean()))) if self.in_degrees else 1

    def line(self, edge: int, leaves: int, arrives: int) -> Floats:
        """Return the points along an edge, from one of its nodes to the other."""
        line = self.lines[edge] if self.lines else None
        if line is None:
            return self.points[[leaves, arrives]]
        first, last = np.linalg.norm(line[[0, -1]] - self.points[leaves], axis=1)
        return line if first <= last else line[::-1]


def own_layout(edges: LabelledEdges) -> Layout | None:
    """Return the layout that a graph's attributes or names give, if they place every node."""
    lines, attributes = _lines(edges), _node_attributes(edges)
    for x, y in _AXES:
        points = points_of((node.get(x), node.get(y)) for node in attributes)
        if points is not None:
            is_map = y != "y" or bool(lines) or "osmid" in edges.headings
            return Layout(points, lines, is_map and are_degrees(points))
    if lines and (points := _ends_of_lines(edges, lines)) is not None:
        return Layout(points, lines, are_degrees(points))
    for values in ([node.get("pos") for node in attributes], edges.keys):
        if (points := points_of(values)) is not None:
            return Layout(points)
    return None


def map_layout(edges: LabelledEdges, purpose: str) -> Layout:
    """Return a graph's layout in longitude and latitude, or refuse for want of one."""
    layout, name = own_layout(edges), edges.origin.name
    if layout is None or not (layout.in_degrees or "x" in _node_attributes(edges)[0]):
        raise InputError(
            f"{purpose} needs coordinates, and {name} does not have them for every node. "
            "Give each node a 'lon' and a 'lat', or each edge a 'geometry'."
        )
    if not are_degrees(layout.points):
        raise InputError(
            f"{purpose} needs longitudes and latitudes, and {name} has other coordinates. "
            "Save it unprojected (EPSG:4326)."
        )
    return layout


def points_of(values: Iterable[Any]) -> Floats | None:
    """Read pairs of numbers, or texts that hold two. Return None if any value is neither.

    >>> points_of([(1, "2"), "3_4", "(5, 6.5)"]).tolist(), points_of(["Split"])
    ([[1.0, 2.0], [3.0, 4.0], [5.0, 6.5]], None)
    """
    points = []
    for value in values:
        found = re.fullmatch(_TWO_NUMBERS, value.strip()) if isinstance(value, str) else None
        try:
            x, y = found.groups() if found else [] if isinstance(value, str) else value
            points.append((float(x), float(y)))
        except (TypeError, ValueError):
            return None
    return np.array(points) if np.isfinite(points).all() else None


def are_degrees(points: Floats) -> bool:
    """Say whether points can be longitudes and latitudes."""
    return bool((abs(points) <= (180, 90)).all())


def metres_between(here: Floats, there: Floats) -> Floats:
    """Return great-circle distances between points (longitude, latitude), by the haversine.

    >>> round(metres_between(np.array([0, 0]), np.array([0, 1])))
    111195
    """
    (lon1, lat1), (lon2, lat2) = np.radians(here).T, np.radians(there).T
    across = np.cos(lat1) * np.cos(lat2) * np.sin((lon2 - lon1) / 2) ** 2
    haversine = np.minimum(np.sin((lat2 - lat1) / 2) ** 2 + across, 1)
    return 2 * EARTH_RADIUS * np.arcsin(np.sqrt(haversine))  # type: ignore[no-any-return]


def _lines(edges: LabelledEdges) -> list[Floats | None]:
    """Read the edges' geometry: well-known text, or shapely's objects, which print as that."""
    for heading, cells in edges.table.columns.items():
        if heading.lower() in LINE_COLUMNS:
            lines = [_line(str(cells[row])) for row in edges.row_of_edge.tolist()]
            if any(line is not None for line in lines):
                return lines
    return []


def _line(text: str) -> Floats | None:
    found = _LINESTRING.fullmatch(text.strip())
    return points_of(point.split()[:2] for point in found[1].split(",")) if found else None


def _ends_of_lines(edges: LabelledEdges, lines: Sequence[Floats | None]) -> Floats | None:
    points = np.full((len(edges.keys), 2), np.nan)
    for prefix, suffix, line in zip(edges.prefix, edges.suffix, lines, strict=True):
        if line is not None:
            points[[prefix, suffix]] = line[[0, -1]]
    return None if np.isnan(points).any() else points


def _node_attributes(edges: LabelledEdges) -> list[dict[str, Any]]:
    """Return each node's attributes in lower case, with those of columns such as `source_x`."""
    nodes = map(edges.node_attributes, range(len(edges.keys)))
    attributes = [{str(name).lower(): value for name, value in node.items()} for node in nodes]
    for heading in edges.table.columns:
        for side, marks in (edges.prefix, _OF_SOURCE), (edges.suffix, _OF_TARGET):
            if found := re.fullmatch(rf"(?:{marks})_?(\w+)|(\w+?)_?(?:{marks})", heading.lower()):
                for node, cell in zip(side.tolist(), edges.cells(heading), strict=True):
                    attributes[node].setdefault(found[1] or found[2], cell)
    return attributes
