"""The graphs that `kaladont stats` exports, in which one edge stands for many."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from kaladont.errors import InputError
from kaladont.inputs.table import Table
from kaladont.words.limits import check_count

_FORMATS = ("kaladont graph 1", "kaladont graph 2")


def is_our_export(attributes: Mapping[str, Any]) -> bool:
    """Judge a graph by its own attributes, and refuse a version that is yet to come."""
    version = str(attributes.get("format"))
    if version.startswith("kaladont graph") and version not in _FORMATS:
        raise InputError(f"This graph is in the format {version!r}. Upgrade kaladont to read it.")
    return version in _FORMATS


def without_counts(table: Table) -> Table:
    """Give each node its `key` back, and repeat each edge as often as its `count` says."""
    if any(table.columns.get("link", ())):
        raise InputError(
            f"{table.name} has one-way links between keys, which an edge list cannot hold. "
            "Use the word list itself, with its rules."
        )
    counts = table.columns.get("count", [1] * len(table))
    for row, count in enumerate(counts):
        if type(count) is not int or count < 0:
            raise InputError(f"{table.place(row)}: the count {count!r} is no whole number.")
    check_count(sum(counts), table.name)
    key = {node: attributes.get("key", node) for node, attributes in table.nodes.items()}
    columns = {
        name: cells for name, cells in table.columns.items() if name not in ("count", "link")
    }
    table = replace(
        table,
        how=f"{table.how}, with counts" if "count" in table.columns else table.how,
        source=[key.get(node, node) for node in table.source],
        target=[key.get(node, node) for node in table.target],
        nodes={key[node]: attributes for node, attributes in table.nodes.items()},
        columns=columns,
        in_tuple=tuple(name for name in table.in_tuple if name in columns),
    )
    return table.take([row for row, count in enumerate(counts) for _ in range(count)])
