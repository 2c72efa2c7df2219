"""Rows of cells, as every tabular format hands them over."""

import csv
import io
import re
from collections.abc import Iterator, Sequence

from kaladont.words.formats.advice import Ambiguous
from kaladont.words.formats.headings import plain
from kaladont.words.formats.quoting import without_guards

Row = tuple[str, ...]
Rows = list[Row]  # one for each line, so that a position tells a line's number
Line = tuple[int, Sequence[str]]  # a row's number and its cells

_STAND_IN = "\x1f"  # for a separator of several characters; decoding lets no such character by


def split_rows(text: str, delimiter: str, name: str) -> Iterator[Line]:
    """Yield each row with the number of the line on which it begins."""
    text = without_guards(text)
    if delimiter == " ":
        text = re.sub(r"(?m) +$", "", text.replace("\t", " "))
    elif len(delimiter) > 1:
        text, delimiter = text.replace(delimiter, _STAND_IN), _STAND_IN
    has_quoting = True
    if '"' in text:
        mark = re.escape(delimiter)
        cell = rf'(?<![^\n{mark}])( *"(?:[^"]|"")*+")'
        if delimiter != " " and '" ' in text:  # padding after a quoted cell
            text = re.sub(rf"{cell} *", r"\1", text)
        if delimiter == "\t" and re.search(
            r'(?m)(?:^|\t) *"', re.sub(rf"{cell}(?![^\n\t])", "", text)
        ):
            has_quoting = False  # most programs write tabs without quoting
    reader = csv.reader(
        io.StringIO(text),
        delimiter=delimiter,
        skipinitialspace=True,
        strict=True,
        quoting=csv.QUOTE_MINIMAL if has_quoting else csv.QUOTE_NONE,
    )
    line = 1
    try:
        for row in reader:
            yield line, row
            line = reader.line_num + 1
    except csv.Error:
        shown_line, cause = text.split("\n")[line - 1], "has a stray quote or an endless cell."
        raise Ambiguous(name, line, shown_line, cause, {"format": "lines"}) from None


def cell_at(row: Row, column: int) -> str:
    return row[column].strip() if column < len(row) else ""


def cells_of(rows: Rows, column: int) -> list[str]:
    return [row[column] if column < len(row) else "" for row in rows]


def position(header: Sequence[str], heading: str) -> int | None:
    """Return the column that has a heading, as it is written or else in any case."""
    if heading in header:
        return header.index(heading)
    headings = list(map(plain, header))
    return headings.index(plain(heading)) if plain(heading) in headings else None


def shown(row: Sequence[str]) -> str:
    """Return a row as one printable line."""
    text = ", ".join(filter(None, map(str.strip, row)))
    return "".join(char if char.isprintable() else " " for char in text)
