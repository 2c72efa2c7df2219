"""What every reader of graphs hands over: one row an edge, in the order of the source."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from kaladont.errors import InputError
from kaladont.tables.cells import cell_text, typed_cells
from kaladont.tables.files import check_count

ENDS = ("source", "target")

Edge = tuple[Any, Any, Mapping[Any, Any]]  # its ends and its attributes
Nodes = Mapping[Any, Mapping[str, Any]]  # the attributes of each

_EXPORTS = ("kaladont graph 1", "kaladont graph 2")


@dataclass(frozen=True, eq=False)
class Table:
    """The edges of a source, before they are labelled and sorted. A missing value is None."""

    name: str
    how: str
    source: Sequence[Any]
    target: Sequence[Any]
    columns: Mapping[str, Sequence[Any]] = field(default_factory=dict)  # all but the ends
    undirected: bool | None = None  # None if the source does not say: they are then directed
    nodes: Nodes = field(default_factory=dict)
    start: Any = None  # a state machine's initial state
    dropped: Mapping[str, Collection[str]] = field(default_factory=dict)

    # How the source looked.
    is_text: bool = False  # whether all cells are trimmed text, with numbers yet to be read
    delimiter: str = ""
    respelt: tuple[str, ...] = ()  # the columns that have decimal points, whatever the source had
    order: Sequence[str] = ()  # of the columns with the `ENDS`, if those did not come first
    shows_labels: bool = False  # whether results name a node by its label, as its id means nothing
    unit: str = "edge"  # what messages call a row: "edge", "line", or "row" in a DataFrame
    places: Sequence[Any] | None = None  # each row's line or index, if not its number from 1

    # How an edge is given back: its ends, then these columns, then perhaps a dict of attributes.
    in_tuple: tuple[str, ...] = ()
    with_dict: bool = False
    key_column: str | None = None  # the one that holds a networkx multigraph's keys

    def __len__(self) -> int:
        return len(self.source)

    def place(self, row: int) -> str:
        """Say where a row is, for a message."""
        at = row + 1 if self.places is None else self.places[row]
        if self.unit == "edge":
            return f"{self.name}, edge {at} ({self.source[row]!r} to {self.target[row]!r})"
        return f"{self.name}, {self.unit} {at}"

    @cached_property
    def texts(self) -> Mapping[str, Sequence[str]]:
        """The columns as labels spell them."""
        if self.is_text:
            return self.columns
        return {name: list(map(cell_text, cells)) for name, cells in self.columns.items()}

    @cached_property
    def values(self) -> Mapping[str, Sequence[Any]]:
        """The columns as users get them: in a file, a column of numbers becomes numbers."""
        if self.is_text:
            return {name: typed_cells(cells) for name, cells in self.columns.items()}
        return self.columns

    @cached_property
    def labels(self) -> dict[Any, str]:
        """The label, or else the name, of each node that shares it with no other."""
        for heading in ("label", "name", "Label", "Name"):
            labels = {node: cell_text(said.get(heading)) for node, said in self.nodes.items()}
            times = Counter(labels.values())
            if unique := {node: text for node, text in labels.items() if text and times[text] == 1}:
                return unique
        return {}

    def shown(self, node: Any) -> Any:
        """Return a node as results name it."""
        return self.labels.get(node, node) if self.shows_labels else node

    def attributes(self, row: int) -> dict[str, Any]:
        """Return the values that an edge has."""
        cells = ((name, cells[row]) for name, cells in self.values.items())
        return {name: v for name, v in cells if v is not None and name != self.key_column}

    def edge(self, row: int, *, turned: bool = False) -> tuple[Any, ...]:
        """Return an edge as its source would name it."""
        ends = self.source[row], self.target[row]
        rest = [self.values[name][row] for name in self.in_tuple]
        if self.with_dict:
            rest.append(self.attributes(row))
        return (*(ends[::-1] if turned else ends), *rest)

    def take(self, rows: Sequence[int]) -> "Table":
        """Return some rows, which may repeat."""

        def some(cells: Sequence[Any]) -> list[Any]:
            return [cells[row] for row in rows]

        return replace(
            self,
            source=some(self.source),
            target=some(self.target),
            columns={name: some(cells) for name, cells in self.columns.items()},
            places=some(range(1, len(self) + 1) if self.places is None else self.places),
        )

    def with_column(self, name: str, cells: Sequence[Any]) -> "Table":
        """Return the table with one column added or replaced."""
        if self.is_text:
            cells = list(map(cell_text, cells))
        return replace(self, columns={**self.columns, name: cells})

    def renamed(self, new_name: Mapping[Any, Any]) -> "Table":
        """Return the table with other names for some of its nodes."""
        return replace(
            self,
            source=[new_name.get(node, node) for node in self.source],
            target=[new_name.get(node, node) for node in self.target],
            nodes={new_name.get(node, node): said for node, said in self.nodes.items()},
            start=new_name.get(self.start, self.start),
        )

    def noting(self, notice: str) -> "Table":
        """Return the table with one more remark for the summary."""
        return replace(self, how=f"{self.how}; {notice}")


def text_table(
    name: str,
    how: str,
    rows: Sequence[Sequence[str]],
    headings: Sequence[str] = (),
    undirected: bool | None = False,
) -> Table:
    """Take rows of text that begin with their two ends. `headings` name the cells that follow."""
    width = max(map(len, rows), default=2)
    names = [*ENDS, *headings, *(f"column {at + 1}" for at in range(2 + len(headings), width))]
    columns = [[row[at] if at < len(row) else "" for row in rows] for at in range(width)]
    table = from_columns(name, how, names[:width], columns)
    return replace(table, undirected=undirected, is_text=True)


def from_columns(
    name: str,
    how: str,
    headings: Iterable[object],
    columns: Iterable[Sequence[Any]],
    ends: tuple[int, int] = (0, 1),
) -> Table:
    """Take headed columns, of which two are the ends. Gephi's `Type` may state the direction."""
    headed = list(zip(headings, columns, strict=True))
    others = named_columns(column for at, column in enumerate(headed) if at not in ends)
    order = list(others)
    for position, end in sorted(zip(ends, ENDS, strict=True)):
        order.insert(position, end)
    undirected = None
    for heading in others.keys() & {"Type", "type", "directed"}:
        words = ("true", "false") if heading == "directed" else ("directed", "undirected")
        said = {str(cell).lower() for cell in others[heading]}
        # A column of yes and no that is mixed is left for --one-way.
        if said and said <= set(words) and (len(said) == 1 or heading != "directed"):
            undirected = is_undirected((word == words[0] for word in said), name)
    source, target = (headed[at][1] for at in ends)
    return Table(name, how, source, target, others, undirected, order=order, in_tuple=tuple(others))


def from_edges(
    name: str, how: str, edges: Sequence[Edge], undirected: bool | None, nodes: Nodes
) -> Table:
    """Take edges with their attributes, in an order of columns that no order of edges changes."""
    columns = columns_of([edge[2] for edge in edges])
    source, target = ([edge[side] for edge in edges] for side in (0, 1))
    return Table(name, how, source, target, columns, undirected, nodes, in_tuple=tuple(columns))


def is_undirected(directed: Iterable[bool], name: str) -> bool:
    """Return what a source says of all its edges, given whether each is directed."""
    kinds = set(directed)
    if len(kinds) > 1:
        raise InputError(f"{name} mixes directed and undirected edges. Make them all one kind.")
    return kinds == {False}


def with_labels_shown(table: Table) -> Table:
    """Show the labels of a file's nodes if all have one, and the ids are only serial numbers.

    The ids stay the keys, which certificates hold.
    """
    if not table.labels:
        return table
    ids = {str(node): node for node in {*table.source, *table.target}}
    for text, node in ids.items():
        serial, label = re.fullmatch(r"\D{0,5}\d+(?:::n\d+)*", text), table.labels.get(node)
        if not serial or not label or label in ids or re.search(r"[<{\\]", label):  # or is markup
            return table
    if all(table.labels[node].endswith(text) for text, node in ids.items()):
        return table
    return replace(table, shows_labels=True)


def keyed_by_labels(table: Table) -> Table:
    """Name the nodes by their labels, if all have one, where ids are only references.

    Nodes that share a label are told apart by their ids, as in `Canal St (12)`.
    """
    labels = {node: cell_text(x.get("label") or x.get("name")) for node, x in table.nodes.items()}
    if not all(map(labels.get, {*table.source, *table.target})):
        return table
    times = Counter(labels.values())
    key = {node: x if x and times[x] == 1 else f"{x} ({node})" for node, x in labels.items()}
    nodes = {node: {**said, "id": node} for node, said in table.nodes.items()}
    return replace(table, nodes=nodes).renamed(key)


def unused_name(wanted: str, taken: Iterable[str]) -> str:
    """Return a heading that no other column has.

    >>> unused_name("km", ["km"]), unused_name("source", [])
    ('km_2', 'source_2')
    """
    used = {*ENDS, *taken}
    name, number = wanted, 1
    while name in used:
        number += 1
        name = f"{wanted}_{number}"
    return name


def named_columns(columns: Iterable[tuple[object, Sequence[Any]]]) -> dict[str, Sequence[Any]]:
    """Give each column a heading of its own, as text."""
    named: dict[str, Sequence[Any]] = {}
    for heading, cells in columns:
        named[unused_name(cell_text(str(heading)) or "column", named)] = cells
    return named


def columns_of(records: Sequence[Mapping[Any, Any]]) -> dict[str, Sequence[Any]]:
    """Turn each edge's attributes into columns, in an order that no order of edges changes."""
    names = sorted({name for record in records for name in record}, key=str)
    return named_columns((name, [record.get(name) for record in records]) for name in names)


def from_export(table: Table, about: Any) -> Table | None:
    """Undo the export of `kaladont stats`, if a graph's own attributes say that it is one.

    Each node gets its `key` back, and each edge is repeated as often as its `count` says.
    """
    version = str(about.get("format")) if isinstance(about, Mapping) else ""
    if not version.startswith("kaladont graph"):
        return None
    if version not in _EXPORTS:
        raise InputError(f"This graph is in the format {version!r}. Upgrade kaladont to read it.")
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
    table = table.renamed({node: said.get("key", node) for node, said in table.nodes.items()})
    how = f"{table.how}, with counts" if "count" in table.columns else table.how
    columns = {name: x for name, x in table.columns.items() if name not in ("count", "link")}
    in_tuple = tuple(name for name in table.in_tuple if name in columns)
    table = replace(table, how=how, columns=columns, order=(), in_tuple=in_tuple)
    return table.take([row for row, count in enumerate(counts) for _ in range(count)])
