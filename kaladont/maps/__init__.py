"""A walk on a map: as GPX or GeoJSON here, and as a picture in `figure`."""

import json
import re
from collections.abc import Iterator
from decimal import Decimal
from html import escape
from numbers import Integral, Real
from pathlib import PurePath
from typing import Any

import numpy as np

from kaladont.arrays import Ints
from kaladont.errors import InputError
from kaladont.graph.edges import Edges, Steps
from kaladont.inputs.coordinates import LINE_COLUMNS, Layout, map_layout
from kaladont.inputs.edge_list import EdgeList
from kaladont.inputs.table import unused_name

_GPX = '<gpx version="1.1" creator="kaladont" xmlns="http://www.topografix.com/GPX/1/1">'
_NOT_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def on_map(edges: Edges, kind: str) -> tuple[EdgeList, Layout]:
    """Return a graph with its longitudes and latitudes, or refuse to write this kind of file."""
    if not isinstance(edges, EdgeList):
        raise InputError(f"{kind} needs coordinates, and {edges.origin.name} is a word list.")
    return edges, map_layout(edges, kind)


def gpx_text(edges: Edges, steps: Steps, part: Ints | None = None) -> str:
    """Return one track, with a segment for each part. A street's name marks where it is entered.

    >>> from kaladont import load
    >>> edges = load([("a", "b", {"name": "Ilica", "geometry": "LINESTRING (16 45, 15.9 45)"})])
    >>> print(gpx_text(edges, Steps(np.array([0]), np.array([True]))))  # doctest: +ELLIPSIS
    <?xml ...
    <trkpt lat="45.0000000" lon="15.9000000"><name>Ilica</name></trkpt>
    <trkpt lat="45.0000000" lon="16.0000000"></trkpt>
    </trkseg>...
    """
    edges, layout = on_map(edges, "GPX")
    names = edges.cells("name") if "name" in edges.headings else [""] * len(edges.copies)
    parts = [0] * len(steps.edge) if part is None else part.tolist()
    segments: dict[int, list[list[Any]]] = {}
    street = ""
    for edge, number, line in zip(steps.edge, parts, _lines(edges, layout, steps), strict=True):
        points = segments.setdefault(number, [[*line[0], ""]])
        if names[edge] != street:
            street = points[-1][2] = names[edge]
        points += [[*point, ""] for point in line[1:]]

    lines = ['<?xml version="1.0" encoding="UTF-8"?>', _GPX, "<trk>"]
    lines.append(_name(PurePath(edges.origin.name).name))
    for points in segments.values():
        lines.append("<trkseg>")
        lines += [f'<trkpt lat="{y:.7f}" lon="{x:.7f}">{_name(n)}</trkpt>' for x, y, n in points]
        lines.append("</trkseg>")
    return "\n".join([*lines, "</trk>", "</gpx>\n"])


def geojson_text(edges: Edges, steps: Steps) -> str:
    """Return a feature for each step: its line as it is walked, its number and its attributes."""
    edges, layout = on_map(edges, "GeoJSON")
    step_heading, features = unused_name("step", edges.headings), []
    walked = zip(steps.edge, *edges.stops(steps), _lines(edges, layout, steps), strict=True)
    for step, (edge, leaves, arrives, line) in enumerate(walked, 1):
        properties = {
            step_heading: step,
            "source": edges.keys[leaves],
            "target": edges.keys[arrives],
        }
        for name, value in edges.attributes(edge).items():
            if not (layout.lines and name.lower() in LINE_COLUMNS):
                properties[name] = _plain(value)
        geometry = {"type": "LineString", "coordinates": line}
        feature = {"type": "Feature", "properties": properties, "geometry": geometry}
        features.append(json.dumps(feature))
    return '{"type": "FeatureCollection", "features": [\n' + ",\n".join(features) + "\n]}\n"


def _lines(edges: Edges, layout: Layout, steps: Steps) -> Iterator[list[list[float]]]:
    for edge, leaves, arrives in zip(steps.edge, *edges.stops(steps), strict=True):
        yield layout.line(edge, leaves, arrives).tolist()


def _name(text: str) -> str:
    return text and f"<name>{escape(_NOT_XML.sub(' ', text))}</name>"


def _plain(value: Any) -> Any:
    """Return an attribute as JSON can carry it."""
    if isinstance(value, list | tuple):
        return list(map(_plain, value))
    if isinstance(value, bool | np.bool_):
        return bool(value)
    if isinstance(value, Integral):
        return int(value)
    if isinstance(value, Real | Decimal):
        return float(value) if np.isfinite(float(value)) else None
    return str(value)
