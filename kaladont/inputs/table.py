"""What every reader of graphs hands over: one row an edge, in the order of the source."""

import re
from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import zip_longest
from typing import Any

from kaladont.inputs.cells import NUMBER, cell_text, number_from

ENDS = ("source", "target")


@dataclass(frozen=True, eq=False)
class Table:
    """The edges of a source, before they are labelled and sorted. A missing value is None."""

    name: str
    how: str
    source: Sequence[Hashable]
    target: Sequence[Hashable]
    columns: Mapping[str, Sequence[Any]] = field(default_factory=dict)  # all but the ends
    undirected: bool = False
    nodes: Mapping[Hashable, Mapping[str, Any]] = field(default_factory=dict)  # their attributes
    start: Hashable | None = None  # a state machine's initial state
    dropped: Mapping[str, Collection[str]] = field(default_factory=dict)

    # How the source looked.
    is_text: bool = False  # whether all cells are trimmed text, with numbers yet to be read
    delimiter: str = ""
    respelt: str | None = None  # the column that now has decimal points, whatever the source had
    end_columns: tuple[int, int] = (0, 1)  # where the ends stood among the columns
    unit: str = "edge"  # what messages call a row
    places: Sequence[Any] | None = None  # each row's line or index, if not its number from 1

    # How an edge is given back: its ends, then these columns, then perhaps a dict of attributes.
    in_tuple: tuple[str, ...] = ()
    with_dict: bool = False
    key_column: str | None = None  # the one that holds a networkx multigraph's keys
    indexed: bool = False  # whether `places` is a DataFrame's index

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
            return {name: _typed(cells) for name, cells in self.columns.items()}
        return self.columns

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

    def noting(self, notice: str) -> "Table":
        """Return the table with one more remark for the summary."""
        return replace(self, how=f"{self.how}; {notice}")


def text_table(
    name: str,
    how: str,
    rows: Sequence[Sequence[str]],
    headings: Sequence[str] = (),
    lines: Sequence[int] | None = None,
    *,
    undirected: bool = False,
) -> Table:
    """Take rows of text that begin with their two ends. `headings` name the cells that follow."""
    source, target, *rest = list(zip_longest(*rows, fillvalue="")) or ((), ())
    columns = {
        headings[at] if at < len(headings) else f"column {at + 3}": cells
        for at, cells in enumerate(rest)
    }
    unit = "edge" if lines is None else "line"
    table = Table(name, how, source, target, columns, undirected, unit=unit, places=lines)
    return replace(table, is_text=True, in_tuple=tuple(columns))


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


def _typed(cells: Sequence[str]) -> list[Any]:
    distinct = set(cells) - {""}
    # A leading zero marks a code, such as a postcode.
    if all(NUMBER.fullmatch(cell) and not re.match(r"\+|0[0-9]", cell) for cell in distinct):
        numbers = {cell: number_from(cell) for cell in distinct}
        return list(map(numbers.get, cells))
    return [cell or None for cell in cells]
