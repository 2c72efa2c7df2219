"""Graphs in JSON: records of edges, node-link data, and stations with segments."""

import json
import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from kaladont.errors import InputError
from kaladont.inputs.cells import number_from
from kaladont.inputs.export import is_our_export, without_counts
from kaladont.inputs.grid import is_for_words
from kaladont.inputs.headings import end_columns
from kaladont.inputs.objects import from_records, from_tuples
from kaladont.inputs.table import ENDS, Table
from kaladont.words.formats.parts import choose_part
from kaladont.words.reading import Reading

_EDGE_PARTS = ("edges", "links", "arcs", "transitions")


def read_json_graph(text: str, name: str, reading: Reading) -> Table | None:
    """Return the graph that JSON holds, or None if it may hold words."""
    top = _parse(text, name)
    if isinstance(top, dict) and {"stations", "segments"} <= set(top) and not reading.column:
        return _from_segments(top, name)
    value, declared = top, reading.format == "edges"
    while isinstance(value, dict):
        parts = [key for key, item in value.items() if isinstance(item, list | dict)]
        known = [part for part in parts if part.lower() in _EDGE_PARTS]
        if reading.part in parts or len(known or parts) == 1:
            part = str(reading.part) if reading.part in parts else (known or parts)[0]
        elif tables := [part for part in parts if _has_ends(value[part])]:
            part = choose_part(name, "lists", tables, reading.part)
        else:
            break
        top, value, declared = value, value[part], declared or part in known

    table = None
    if _has_ends(value):
        headings = list(value[0])
        if not is_for_words(headings, end_columns(headings) or (0, 1), reading):
            table = from_records(value, name, "JSON records")
    elif isinstance(value, list) and value and not reading.column:
        if isinstance(value[0], list) and (declared or value[0][:2] == list(ENDS)):
            table = from_tuples(value, name, "JSON lists")
        elif all(isinstance(item, dict) and _has_ends([item.get("data")]) for item in value):
            table = from_records([item["data"] for item in value], name, "Cytoscape's JSON")
    if table is None:
        if reading.format == "edges":
            raise InputError(
                f'{name} holds no list of edges. Give JSON such as [{{"source": 1, "target": 2}}].'
            )
        return None
    table = replace(table, source=_hashable(table.source), target=_hashable(table.target))
    return _with_nodes(table, top) if isinstance(top, dict) else table


def _parse(text: str, name: str) -> Any:
    """Return JSON or JSON Lines, or None, which leaves the fault to the reader of words."""
    decoder = json.JSONDecoder(parse_float=number_from)
    try:
        return decoder.decode(text)
    except json.JSONDecodeError as error:
        fault = f"{name}, line {error.lineno} is not JSON ({error.msg.lower()}). Mend it."
    except (ValueError, RecursionError, ArithmeticError):
        return None
    try:
        return [decoder.decode(line) for line in text.split("\n") if line.strip()]
    except (ValueError, RecursionError, ArithmeticError):
        if re.search(r'"word"\s*:', text):  # which that reader may yet make out
            return None
        raise InputError(fault) from None


def _has_ends(value: Any) -> bool:
    first = value[0] if isinstance(value, list) and value else None
    return isinstance(first, dict) and end_columns(list(first)) is not None


def _hashable(nodes: Any) -> list[Any]:
    """networkx writes a node that is a tuple as a list."""
    return [tuple(_hashable(node)) if isinstance(node, list) else node for node in nodes]


def _with_nodes(table: Table, top: Mapping[str, Any]) -> Table:
    """Add what node-link data says beside its edges."""
    listed = top["nodes"] if isinstance(top.get("nodes"), list) else []
    records = [node for node in listed if isinstance(node, dict) and "id" in node]
    ids = _hashable(record["id"] for record in records)
    nodes = {
        node: {k: v for k, v in record.items() if k != "id"}
        for node, record in zip(ids, records, strict=True)
        if not isinstance(node, dict)
    }
    table = replace(table, nodes=nodes, undirected=top.get("directed") is False)
    is_ours = isinstance(top.get("graph"), dict) and is_our_export(top["graph"])
    return without_counts(table) if is_ours else table


def _from_segments(top: Mapping[str, Any], name: str) -> Table:
    """Read a transit map. Stations that share a name are told apart by their numbers."""
    try:
        names = {number: _station_name(station) for number, station in top["stations"].items()}
        times = Counter(names.values())
        key = {n: f"{called} ({n})" if times[called] > 1 else called for n, called in names.items()}
        records = []
        for number, segment in top["segments"].items():
            tail, head = (key[str(end)] for end in segment["ends"])
            others = {k: v for k, v in segment.items() if k != "ends"}
            records.append({"source": tail, "target": head, "id": number, **others})
    except (AttributeError, KeyError, TypeError, ValueError):
        raise InputError(
            f"{name} has stations and segments, but not as expected. "
            "Give each station a `name`, and each segment the two stations at its `ends`."
        ) from None
    if not records:
        raise InputError(f"There are no edges in {name}. Give at least one.")
    table = from_records(records, name, "JSON stations and segments")
    return replace(table, undirected=True, nodes={key[n]: {"id": n} for n in key})


def _station_name(station: Mapping[str, Any]) -> str:
    """A station may have another name on each line that serves it."""
    name = station["name"]
    return " / ".join(dict.fromkeys(name.values())) if isinstance(name, dict) else str(name)
