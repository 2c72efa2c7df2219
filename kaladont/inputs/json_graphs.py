"""Graphs in JSON: records of edges, node-link data, Cytoscape, GraphWalker, and maps."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from kaladont.arrays import Floats
from kaladont.errors import InputError
from kaladont.inputs.coordinates import are_degrees, metres_between, points_of
from kaladont.inputs.edge_rows import is_for_words
from kaladont.inputs.objects import from_records, from_tuples
from kaladont.inputs.table import (
    ENDS,
    Table,
    columns_of,
    from_edges,
    from_export,
    is_undirected,
    keyed_by_labels,
    unused_name,
    with_labels_shown,
)
from kaladont.tables.files import File, choose_part
from kaladont.tables.headings import end_columns
from kaladont.wording import counted
from kaladont.words.reading import Reading

_GEOJSON = ("FeatureCollection", "Feature", "GeometryCollection", "LineString", "MultiLineString")
_DECIMALS = 7  # of a degree, about a centimetre, to which two ends must agree
_OF_A_STEP = ("id", "name", "guard", "weight")  # in GraphWalker
_EDGE_PARTS = ("edges", "links", "arcs", "transitions")


def read_json_graph(value: Any, file: File, reading: Reading) -> Table | None:
    """Return the graph that parsed JSON holds, or None if it may hold words."""
    try:
        table = _read(value, file, reading)
    except RecursionError:
        raise InputError(f"{file.name} is nested too deeply to be a graph.") from None
    except (AttributeError, KeyError, TypeError) as error:
        raise InputError(f"{file.name} is a graph with a missing or odd part: {error}.") from None
    if table is None and reading.format == "edges":
        raise InputError(
            f'{file.name} holds no list of edges. Give JSON such as [{{"source": 1, "target": 2}}].'
        )
    return table


def _read(value: Any, file: File, reading: Reading) -> Table | None:
    """Go down through objects to the list of edges."""
    declared = reading.format == "edges"
    around: dict[str, Any] = {}  # what stands beside the edges, and in the objects that hold them
    while isinstance(value, dict):
        if not reading.column and (table := _read_without_list(value, file)):
            return table
        parts = [key for key, item in value.items() if isinstance(item, list | dict)]
        known = [x for x in parts if str(x).lower() in (*_EDGE_PARTS, "elements", "graphs")]
        if file.part in parts or len(known or parts) == 1:
            part = str(file.part) if file.part in parts else (known or parts)[0]
        elif tables := [part for part in parts if _has_ends(value[part])]:
            part = choose_part(file, "lists", tables)
        else:
            return None
        around, value = around | value, value[part]
        declared = declared or str(part).lower() in _EDGE_PARTS
        if part == "graphs" and isinstance(value, list) and len(value) == 1:
            value = value[0]
    if not isinstance(value, list) or not value:
        return None
    if isinstance(value[0], list):
        if reading.column or not (declared or value[0][:2] == list(ENDS)):
            return None
        return _with_nodes(from_tuples(file.name, "JSON lists", value), around)
    if all(isinstance(item, dict) and isinstance(item.get("data"), dict) for item in value):
        records = [item["data"] for item in value]  # Cytoscape's, among which may be its nodes
        around.setdefault("nodes", [record for record in records if "source" not in record])
        value = [record for record in records if _has_ends([record])]
    if not _has_ends(value):
        return None
    headings, is_node_link = list(map(str, value[0])), "nodes" in around and not reading.column
    if not is_node_link and is_for_words(headings, end_columns(headings) or (0, 1), reading):
        return None
    return _with_nodes(from_records(file.name, "JSON records", value), around)


def _read_without_list(top: dict[str, Any], file: File) -> Table | None:
    """Read an object whose keys show that it is a graph, although it has no list of edges."""
    if top.get("type") in _GEOJSON:
        return _from_geojson(top, file.name)
    if {"stations", "segments"} <= set(top):
        return _from_segments(top, file.name)
    if isinstance(models := top.get("models"), list) and models and "vertices" in models[0]:
        by_name = {str(model.get("name") or at): model for at, model in enumerate(models, 1)}
        if file.part:
            models = [by_name[choose_part(file, "models", list(by_name))]]
        return _from_graphwalker(models, file.name)
    if {"nodes", "adjacency", "directed"} <= set(top):  # networkx lists an edge at both ends
        import networkx as nx

        return _read(nx.node_link_data(nx.adjacency_graph(top)), file, Reading())
    is_nested = all(isinstance(x, list | dict) for x in top.values())
    if file.part or len(top) < 2 or not is_nested or top.keys() & {"nodes", *_EDGE_PARTS}:
        return None
    edges = []
    for node, heads in top.items():  # its neighbours, perhaps with weights or attributes
        pairs: Any = heads.items() if isinstance(heads, dict) else ((x, {}) for x in heads)
        for head, said in pairs:
            edges.append((node, str(head), said if isinstance(said, dict) else {"weight": said}))
    if 2 * sum(head in top for _, head, _ in edges) <= len(edges):
        return None
    return from_edges(file.name, "JSON of neighbours", edges, undirected=None, nodes={})


def _has_ends(value: Any) -> bool:
    first = value[0] if isinstance(value, list) and value else None
    return isinstance(first, dict) and end_columns(list(map(str, first))) is not None


def _hashable(nodes: Any) -> list[Any]:
    """networkx writes a node that is a tuple as a list."""
    return [tuple(_hashable(node)) if isinstance(node, list) else node for node in nodes]


def _with_nodes(table: Table, around: Mapping[str, Any]) -> Table:
    """Add what node-link data says beside its edges."""
    table = replace(table, source=_hashable(table.source), target=_hashable(table.target))
    default = around.get("directed")
    directed = {default if x is None else x for x in table.columns.get("directed", [None])}
    if directed & {True, False} and directed <= {True, False, None}:
        undirected = is_undirected((x is not False for x in directed), table.name)
        table = replace(table, undirected=undirected)
    if isinstance(options := around.get("options"), dict) and options.get("type") == "undirected":
        table = replace(table, undirected=True)  # as graphology says it
    if isinstance(around.get("nodes"), list | dict):
        table = replace(table, nodes=_nodes(around["nodes"], {*table.source, *table.target}))
    if around.get("multigraph") is False:
        table = _without_parallels(table)
    return from_export(table, around.get("graph")) or with_labels_shown(table)


def _nodes(listed: Any, ends: set[Any]) -> dict[Any, Mapping[str, Any]]:
    """Return the attributes of the nodes, by whatever the edges know them by."""
    if isinstance(listed, dict):
        return {node: said for node, said in listed.items() if isinstance(said, dict)}
    records = [x for x in listed if isinstance(x, dict)]
    records = [x["data"] if isinstance(x.get("data"), dict) else x for x in records]
    for field in ("id", "value", "key", "name"):
        known = [x for x in records if field in x and not isinstance(x[field], dict)]
        others = ({k: v for k, v in x.items() if k != field} for x in known)
        nodes = dict(zip(_hashable(x[field] for x in known), others, strict=True))
        if nodes.keys() >= ends or (field == "id" and nodes.keys() & ends):
            return dict(nodes)
    # D3 refers to a node by its position.
    return {at: {"name": x.get("id"), **x} for at, x in enumerate(records) if at in ends}


def _without_parallels(table: Table) -> Table:
    """Outside a multigraph, an edge that is listed again is the same edge, as networkx reads it."""
    last = {}
    for row, ends in enumerate(zip(table.source, table.target, strict=True)):
        last[frozenset(ends) if table.undirected else ends] = row
    again = sorted(set(range(len(table))).difference(last.values()))
    dropped = {"repeated": [f"{table.source[row]}, {table.target[row]}" for row in again]}
    return replace(table.take(list(last.values())), dropped=dropped) if again else table


def _from_graphwalker(models: list[Any], name: str) -> Table:
    """Read test models, in which vertices with the same shared state are one node."""
    nodes: dict[str, Any] = {}
    edges, start = [], None
    for number, model in enumerate(models, 1):
        scope = f"{number}:" if models[1:] else ""
        node = {x["id"]: x.get("sharedState") or f"{scope}{x['id']}" for x in model["vertices"]}
        nodes |= {node[x["id"]]: {"name": x.get("name")} for x in model["vertices"]}
        first = model.get("startElementId")
        for edge in model.get("edges", ()):
            tail, head = edge.get("sourceVertexId"), edge["targetVertexId"]
            if edge.get("id", "") == first or not (tail or first):  # or it has no source
                first = tail or head
            if tail:
                attributes = {k: v for k, v in edge.items() if k in _OF_A_STEP}
                edges.append((node[tail], node[head], attributes))
        start = start or node.get(first)
    table = from_edges(name, "GraphWalker model", edges, undirected=False, nodes=nodes)
    if any(table.columns.get("guard", ())):
        table = table.noting("its guards are not obeyed")
    return keyed_by_labels(replace(table, start=start))


def _from_segments(top: Mapping[str, Any], name: str) -> Table:
    """Read a transit map, in which a station may have another name on each line."""
    nodes, records = {}, []
    for number, station in top["stations"].items():
        called = station["name"]
        each = called.values() if isinstance(called, dict) else [str(called)]
        nodes[number] = {"name": " / ".join(dict.fromkeys(each))}
    for number, segment in top["segments"].items():
        ends = dict(zip(ENDS, map(str, segment["ends"]), strict=False))
        records.append({**ends, "id": number, **{k: v for k, v in segment.items() if k != "ends"}})
    table = from_records(name, "JSON stations and segments", records)
    return keyed_by_labels(replace(table, undirected=True, nodes=nodes))


def _from_geojson(document: Mapping[str, Any], name: str) -> Table:
    """Return the lines of GeoJSON with their properties, `length` in metres and `geometry`.

    Lines are joined where their ends meet, and a node is named by its longitude and latitude.

    >>> table = _from_geojson({"type": "LineString", "coordinates": [[16, 45], [16, 45.5]]}, "a")
    >>> table.source, table.target, table.columns["length"]
    (['16 45'], ['16 45.5'], [55597.542])
    """
    lines, properties, others = [], [], []
    for number, feature in enumerate(document.get("features", [document]), 1):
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
        how += f"; at {counted(missed, 'point')} a line ends within another, and is not joined"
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
