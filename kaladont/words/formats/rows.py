"""Rows of cells, as every tabular format hands them over."""

from collections.abc import Sequence

from kaladont.words.formats.headings import plain

Row = tuple[str, ...]
Rows = list[Row]  # one for each line, so that a position tells a line's number


def cell_at(row: Row, column: int) -> str:
    return row[column].strip() if column < len(row) else ""


def cells_of(rows: Rows, column: int) -> list[str]:
    return [row[column] if column < len(row) else "" for row in rows]


def position(header: Row, heading: str) -> int | None:
    """Return the column that has a heading, in any case."""
    headings = list(map(plain, header))
    return headings.index(plain(heading)) if plain(heading) in headings else None


def shown(row: Sequence[str]) -> str:
    """Return a row as one printable line."""
    text = ", ".join(filter(None, map(str.strip, row)))
    return "".join(char if char.isprintable() else " " for char in text)
