"""Graphs that are already in Python: networkx graphs, DataFrames, and lists of pairs."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import chain, islice
from numbers import Number
from typing import TYPE_CHECKING, Any

from kaladont.errors import InputError
from kaladont.inputs.cells import cell_text
from kaladont.inputs.export import is_our_export, without_counts
from kaladont.inputs.grid import assumed_header
from kaladont.inputs.headings import end_columns
from kaladont.inputs.table import ENDS, Table, columns_of, named_columns, unused_name
from kaladont.words import limits
from kaladont.words.cleaning import join_entries
from kaladont.words.reading import Entries, Reading, listing
from kaladont.words.sources import is_instance

if TYPE_CHECKING:
    from kaladont.families import Instance

_GIVE = "Give a networkx graph, a DataFrame, a list of pairs, a list of words, or a path."


def read_object(source: Any, reading: Reading) -> Table | Entries | Iterable[str]:
    """Return a graph's table, or else the words that the source holds, or refuse it."""
    if is_instance(source, "networkx", "Graph"):
        return _from_networkx(source)
    if is_instance(source, "pandas", "DataFrame"):
        return _from_frame(source, reading)
    if is_instance(source, "kaladont.families", "Instance"):
        return from_instance(source, "the instance")
    _refuse_if_unclear(source)
    items = iter(source)
    first = list(islice(items, 1))
    if not first or not isinstance(first[0], tuple | list | Mapping):
        return chain(first, items)
    if hasattr(source, "shape"):
        raise _unclear(source, "list(it) if it holds edges")
    edges = [*first, *islice(items, limits.MAX_ENTRIES)]
    limits.check_count(len(edges), "the list")
    if isinstance(first[0], Mapping):
        return from_records(edges, "the list", "Python dicts")
    return from_tuples(edges, "the list", "Python tuples")


def from_instance(instance: "Instance", name: str) -> Table | Entries:
    """Take what `generate` made."""
    if instance.words:
        return Entries(name, "generated", join_entries(instance.words, name))
    if not instance.rows:
        return Table(name, "generated", [], [])
    columns = [(h, [row[at] for row in instance.rows]) for at, h in enumerate(instance.header)]
    table = _from_columns(columns, (0, 1), name, "generated")
    return replace(table, undirected=instance.undirected)


def _refuse_if_unclear(source: Any) -> None:
    kind = type(source).__name__
    if "Edge" in kind and type(source).__module__.startswith("networkx"):
        raise InputError("A view of edges does not say all about them. Give the graph itself.")
    if len(getattr(source, "shape", [0])) != 1:
        raise _unclear(source, "it.tolist() for edges, or networkx.DiGraph(it) for a matrix")
    if not isinstance(source, Iterable) or isinstance(source, bytes | bytearray):
        raise InputError(f"Cannot read words or edges from {kind}. {_GIVE}")
    # Words with their counts are a word list. Any other mapping may be meant as adjacency.
    if isinstance(source, Mapping) and kind != "NodeView":
        for word, count in source.items():
            if not isinstance(word, str) or not isinstance(count, Number | None):
                raise _unclear(source, "networkx.DiGraph(it) for a graph, or list(it) for words")


def _unclear(source: object, instead: str) -> InputError:
    return InputError(f"Cannot tell what this {type(source).__name__} means. Give {instead}.")


def from_tuples(edges: Sequence[Any], name: str, how: str) -> Table:
    """Read (u, v), (u, v, weight), (u, v, label), (u, v, attributes) or (u, v, key, attributes)."""
    width = len(edges[0])
    for at, edge in enumerate(edges, 1):
        if not isinstance(edge, tuple | list) or len(edge) != width or width < 2:
            raise InputError(
                f"{name}, entry {at}: {repr(edge)[:60]} is not an edge like the first. "
                "Give pairs such as ('a', 'b'), or triples such as ('a', 'b', 2.5)."
            )
    if _is_header(edges):
        columns = [(heading, [e[at] for e in edges[1:]]) for at, heading in enumerate(edges[0])]
        table = _from_columns(columns, (0, 1), name, f"{how} under a header")
        return replace(table, places=range(2, len(edges) + 1))
    source, target, *rest = ([edge[at] for edge in edges] for at in range(width))
    attributes = {}
    if with_dict := bool(rest) and all(isinstance(value, Mapping) for value in rest[-1]):
        attributes = columns_of(rest.pop())
    names = [f"column {at + 3}" for at in range(len(rest))]
    if hasattr(edges[0], "_fields"):
        names = list(edges[0]._fields[2 : 2 + len(rest)])
    elif len(rest) == 1:
        is_text = all(isinstance(v, str) and not v[:1].isdecimal() for v in rest[0])
        names = [unused_name("key" if with_dict else "label" if is_text else "weight", attributes)]
    named = named_columns([*zip(names, rest, strict=True), *attributes.items()])
    in_tuple = tuple(named)[: len(rest)]
    return Table(
        name,
        how,
        source,
        target,
        named,
        in_tuple=in_tuple,
        with_dict=with_dict,
        key_column=in_tuple[0] if with_dict and len(rest) == 1 else None,
    )


def from_records(records: Sequence[Any], name: str, how: str) -> Table:
    """Read mappings such as {"source": "a", "target": "b", "km": 2}."""
    for at, record in enumerate(records, 1):
        if not isinstance(record, Mapping):
            raise InputError(f"{name}, entry {at}: {repr(record)[:60]} is not a record of an edge.")
    headings = list(dict.fromkeys(heading for record in records for heading in record))
    ends = end_columns(list(map(str, headings)))
    if ends is None:
        raise _no_ends(name, headings)
    columns = [(heading, [record.get(heading) for record in records]) for heading in headings]
    return _from_columns(columns, ends, name, how)


def _is_header(rows: Sequence[Any]) -> bool:
    """Say whether rows begin with a header, as those of `csv.reader` do."""
    ends = tuple(rows[0][:2])
    if len(rows) < 2 or tuple(str(end).lower() for end in ends) not in (ENDS, ("from", "to")):
        return False
    return not any(isinstance(node, str) and node in ends for row in rows[1:] for node in row[:2])


def _from_networkx(graph: Any) -> Table:
    is_multi = graph.is_multigraph()
    edges = list(graph.edges(keys=True, data=True) if is_multi else graph.edges(data=True))
    columns = columns_of([edge[-1] for edge in edges])
    key = unused_name("key", columns) if is_multi else None
    if key:
        columns = {key: [edge[2] for edge in edges], **columns}
    table = Table(
        "the graph",
        f"networkx {type(graph).__name__}",
        [edge[0] for edge in edges],
        [edge[1] for edge in edges],
        columns,
        undirected=not graph.is_directed(),
        nodes={node: dict(attributes) for node, attributes in graph.nodes(data=True)},
        in_tuple=(key,) if key else (),
        key_column=key,
    )
    return without_counts(table) if is_our_export(graph.graph) else table


def _from_frame(frame: Any, reading: Reading) -> Table:
    name, index = "the DataFrame", frame.index.tolist()
    if all(level is not None and level not in frame.columns for level in frame.index.names):
        frame = frame.reset_index()  # OSMnx keeps the ends there
    headings = [cell_text(str(heading)) for heading in frame.columns]
    ends = None if reading.column else end_columns(headings)
    if ends is None and reading.format != "edges":
        raise _no_ends(name, headings)
    if ends is None:
        ends = assumed_header([(1, headings)], "", name, replace(reading, header=True)).ends
    series = (frame.iloc[:, at] for at in range(len(headings)))
    values = (cells.astype(object).where(cells.notna(), None).tolist() for cells in series)
    table = _from_columns(list(zip(headings, values, strict=True)), ends, name, "pandas")
    return replace(table, unit="row", places=index, indexed=True)


def _from_columns(
    columns: Sequence[tuple[Any, Sequence[Any]]], ends: tuple[int, int], name: str, how: str
) -> Table:
    others = named_columns(column for at, column in enumerate(columns) if at not in ends)
    source, target = (columns[at][1] for at in ends)
    return Table(name, how, source, target, others, end_columns=ends, in_tuple=tuple(others))


def _no_ends(name: str, headings: Iterable[object]) -> InputError:
    has = listing(list(map(str, headings)))
    return InputError(
        f"Cannot find the ends of the edges in {name}, which has {has}. "
        "Name two columns 'source' and 'target'. For words, give the one column that holds them."
    )
