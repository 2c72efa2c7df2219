"""Graphs that are already in Python: networkx graphs, DataFrames, and lists of pairs."""

import sys
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import chain, islice
from numbers import Number
from typing import Any

from kaladont.errors import InputError
from kaladont.families import Instance
from kaladont.inputs.edge_rows import assumed_header
from kaladont.inputs.table import (
    ENDS,
    Table,
    columns_of,
    from_columns,
    from_edges,
    from_export,
    named_columns,
    unused_name,
)
from kaladont.tables import files
from kaladont.tables.cells import cell_text
from kaladont.tables.headings import end_columns, heads
from kaladont.tables.rows import Sheet, as_text
from kaladont.tables.sources import Entries, from_strings
from kaladont.words.columns import read_sheet
from kaladont.words.reading import Request


def read_object(source: Any, reading: Request) -> Table | Entries:
    """Return a graph's table, or else the words that the source holds, or refuse it."""
    if _is_instance(source, "networkx", "Graph"):
        return _from_networkx(source)
    if _is_instance(source, "pandas", "DataFrame"):
        return _from_frame(source, reading)
    if isinstance(source, Instance):
        return from_instance(source, "the instance")
    if instead := _clearer_than(source):
        raise _unclear(source, instead)
    items = iter(source)
    first = list(islice(items, 1))
    if not first or not isinstance(first[0], tuple | list | Mapping):
        return from_strings(chain(first, items), "the list", "Python strings")
    if hasattr(source, "shape"):
        raise _unclear(source, "list(it) if it holds edges")
    edges = [*first, *islice(items, files.MAX_ENTRIES)]
    files.check_count(len(edges), "the list")
    if isinstance(first[0], Mapping):
        return from_records("the list", "Python dicts", edges)
    return from_tuples("the list", "Python tuples", edges)


def _is_instance(source: object, module: str, kind: str) -> bool:
    """Test for a library's class without importing the library."""
    return module in sys.modules and isinstance(source, getattr(sys.modules[module], kind))


def _clearer_than(source: Any) -> str | None:
    """Say what to give in place of an object that could mean several things, or nothing."""
    kind = type(source).__name__
    if "Edge" in kind and type(source).__module__.startswith("networkx"):
        return "the graph itself"
    if len(getattr(source, "shape", [0])) != 1:
        return "it.tolist() for edges, or networkx.DiGraph(it) for a matrix"
    if not isinstance(source, Iterable) or isinstance(source, bytes | bytearray):
        give = "Give a networkx graph, a DataFrame, a list of pairs, a list of words, or a path."
        raise InputError(f"Cannot read words or edges from {kind}. {give}")
    # Words with their counts are a word list. Any other mapping may be meant as adjacency.
    if isinstance(source, Mapping) and kind != "NodeView":
        for word, count in source.items():
            if not isinstance(word, str) or not isinstance(count, Number | None):
                return "networkx.DiGraph(it) for a graph, or list(it) for words"
    return None


def _unclear(source: object, instead: str) -> InputError:
    return InputError(f"Cannot tell what this {type(source).__name__} means. Give {instead}.")


def from_instance(instance: Instance, name: str) -> Table | Entries:
    """Take what `generate` made."""
    if instance.words:
        return from_strings(instance.words, name, "generated")
    headings = instance.header or ENDS
    table = from_columns(name, "generated", headings, _transposed(instance.rows, len(headings)))
    return replace(table, undirected=instance.undirected)


def from_tuples(name: str, how: str, edges: Sequence[Any]) -> Table:
    """Read (u, v), (u, v, weight), (u, v, label), (u, v, attributes) or (u, v, key, attributes)."""
    width = len(edges[0])
    for at, edge in enumerate(edges, 1):
        if not isinstance(edge, tuple | list) or len(edge) != width or width < 2:
            raise InputError(
                f"{name}, entry {at}: {repr(edge)[:60]} is not an edge like the first. "
                "Give pairs such as ('a', 'b'), or triples such as ('a', 'b', 2.5)."
            )
    if _is_header(edges):
        table = from_columns(name, f"{how} under a header", edges[0], _transposed(edges[1:], width))
        return replace(table, places=range(2, len(edges) + 1))
    source, target, *rest = _transposed(edges, width)
    with_dict = bool(rest) and all(isinstance(value, Mapping) for value in rest[-1])
    attributes = columns_of(rest.pop()) if with_dict else {}
    names = [f"column {at + 3}" for at in range(len(rest))]
    if hasattr(edges[0], "_fields"):
        names = list(edges[0]._fields[2 : 2 + len(rest)])
    elif len(rest) == 1:
        is_text = all(isinstance(v, str) and not v[:1].isdecimal() for v in rest[0])
        names = [unused_name("key" if with_dict else "label" if is_text else "weight", attributes)]
    columns = named_columns([*zip(names, rest, strict=True), *attributes.items()])
    in_tuple = tuple(columns)[: len(rest)]
    table = Table(name, how, source, target, columns, in_tuple=in_tuple, with_dict=with_dict)
    return replace(table, key_column=in_tuple[0]) if with_dict and len(rest) == 1 else table


def _transposed(rows: Sequence[Any], width: int) -> list[list[Any]]:
    return [[row[at] for row in rows] for at in range(width)]


def _is_header(rows: Sequence[Any]) -> bool:
    """Say whether rows begin with a header, as those of `csv.reader` do."""
    ends = tuple(rows[0][:2])
    if len(rows) < 2 or tuple(str(end).lower() for end in ends) not in (ENDS, ("from", "to")):
        return False
    return not any(isinstance(node, str) and node in ends for row in rows[1:] for node in row[:2])


def from_records(name: str, how: str, records: Sequence[Any]) -> Table:
    """Read mappings such as {"source": "a", "target": "b", "km": 2}."""
    for at, record in enumerate(records, 1):
        if not isinstance(record, Mapping):
            raise InputError(f"{name}, entry {at}: {repr(record)[:60]} is not a record of an edge.")
    headings = list(dict.fromkeys(heading for record in records for heading in record))
    ends = end_columns(list(map(str, headings)))
    if set(ENDS) <= set(headings):  # beside which `start` and `end` are attributes
        ends = headings.index("source"), headings.index("target")
    if ends is None:
        raise _no_ends(name, headings)
    columns = ([record.get(heading) for record in records] for heading in headings)
    return from_columns(name, how, headings, columns, ends)


def _from_networkx(graph: Any) -> Table:
    nodes = {node: dict(attributes) for node, attributes in graph.nodes(data=True)}
    how, undirected = f"networkx {type(graph).__name__}", not graph.is_directed()
    table = from_edges("the graph", how, list(graph.edges(data=True)), undirected, nodes)
    table = replace(table, in_tuple=())  # a step is what `graph.edges` takes
    if graph.is_multigraph():
        heading = unused_name("key", table.columns)
        columns = {heading: [key for _, _, key in graph.edges], **table.columns}
        table = replace(table, columns=columns, in_tuple=(heading,), key_column=heading)
    return from_export(table, graph.graph) or table


def _from_frame(frame: Any, reading: Request) -> Table | Entries:
    name, index, own = "the DataFrame", frame.index.tolist(), frame.shape[1]
    if all(level is not None and level not in frame.columns for level in frame.index.names):
        frame = frame.reset_index()  # OSMnx keeps the ends there
    headings = tuple(cell_text(str(heading)) for heading in frame.columns)
    values = [_frame_cells(frame.iloc[:, at]) for at in range(len(headings))]
    ends = None if reading.column else end_columns(headings)
    if ends is None and reading.format == "edges":
        ends = assumed_header(Sheet(name, "", [headings]), replace(reading, header=True)).ends
    if ends is None:
        if not reading.column and not any(heads(heading, "words") for heading in headings):
            raise _no_ends(name, headings)
        rows = list(map(as_text, zip(*values, strict=True)))
        return read_sheet(Sheet(name, "pandas", rows, headings, unit="row"), reading)
    table = from_columns(name, "pandas", headings, values, ends)
    if min(ends) >= len(headings) - own:  # columns are counted without the index
        table = replace(table, order=table.order[-own:])
    return replace(table, unit="row", places=index)


def _frame_cells(column: Any) -> list[Any]:
    if str(column.dtype).lower() in ("float16", "float32"):  # whose 0.1 is not a float's 0.1
        column = column.astype(str).where(column.notna()).astype(float)
    cells: list[Any] = column.astype(object).where(column.notna(), None).tolist()
    return cells


def _no_ends(name: str, headings: Iterable[object]) -> InputError:
    has = files.listing(list(map(str, headings)))
    return InputError(
        f"Cannot find the ends of the edges in {name}, which has {has}. "
        "Name two columns 'source' and 'target'. For words, head one column 'word'."
    )
