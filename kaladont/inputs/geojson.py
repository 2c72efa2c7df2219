"""GeoJSON (RFC 7946): each line is an edge, and lines are joined where their ends meet."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from kaladont.arrays import Floats
from kaladont.errors import InputError
from kaladont.inputs.coordinates import are_degrees, metres_between, points_of
from kaladont.inputs.table import Table, columns_of, unused_name
from kaladont.wording import counted

_DECIMALS = 7  # of a degree, about a centimetre, to which two ends must agree


def read_geojson(document: Mapping[str, Any], name: str) -> Table:
    """Return the lines with their properties, their `length` in metres and their `geometry`.

    A node is named by its longitude and latitude.

    >>> table = read_geojson({"type": "LineString", "coordinates": [[16, 45], [16, 45.5]]}, "a")
    >>> table.source, table.target, table.columns["length"]
    (['16 45'], ['16 45.5'], [55597.542])
    """
    features = document.get("features", [document])
    if not isinstance(features, list):
        raise InputError(f"{name} is not valid GeoJSON: its 'features' are not a list.")
    lines, properties, others = [], [], []
    for number, feature in enumerate(features, 1):
        try:
            found = list(_lines(feature.get("geometry", feature)))
            properties += [dict(feature.get("properties") or {})] * len(found)
        except (AttributeError, LookupError, TypeError, ValueError):
            raise InputError(f"{name} is not valid GeoJSON (feature {number}).") from None
        lines += found
        if not found:
            others.append(f"feature {number}")
    if not lines:
        raise InputError(f"{name} has no lines, which would be its edges. Give LineStrings.")
    if not all(map(are_degrees, lines)):
        raise InputError(f"{name} is not in longitude and latitude. Save it as EPSG:4326.")

    spelt = [[f"{_degrees(x)} {_degrees(y)}" for x, y in line.tolist()] for line in lines]
    columns = columns_of(properties)
    columns.pop("geometry", None)
    length = unused_name("length", columns)
    columns[length] = [round(float(metres_between(a[:-1], a[1:]).sum()), 3) for a in lines]
    in_tuple = tuple(columns)
    columns["geometry"] = [f"LINESTRING ({', '.join(points)})" for points in spelt]
    source, target = [points[0] for points in spelt], [points[-1] for points in spelt]
    how = f"GeoJSON lines, with their metres in {length!r}"
    ends = {*source, *target}
    passed = {point for points in spelt for point in set(points) - {points[0], points[-1]}}
    if missed := len(ends & passed):
        how += (
            f"; at {counted(missed, 'point')} a line ends within another, and is not joined to it"
        )
    dropped = {"without a line": others}
    return Table(name, how, source, target, columns, dropped=dropped, in_tuple=in_tuple)


def _lines(geometry: Mapping[str, Any] | None) -> Iterator[Floats]:
    if geometry is None:
        return
    if geometry["type"] == "GeometryCollection":
        for part in geometry["geometries"]:
            yield from _lines(part)
    elif geometry["type"] in ("LineString", "MultiLineString"):
        is_single, given = geometry["type"] == "LineString", geometry["coordinates"]
        for positions in filter(None, [given] if is_single else given):
            line = points_of(position[:2] for position in positions)
            if line is None or len(line) < 2:
                raise ValueError
            yield line


def _degrees(number: float) -> str:
    return np.format_float_positional(round(number, _DECIMALS) + 0.0, trim="-")  # never -0
