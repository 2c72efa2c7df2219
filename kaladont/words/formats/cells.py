"""The typed cells of a workbook or of JSON, which hold a count table or a column of words."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from kaladont.words.cleaning import visible
from kaladont.words.formats.counts import table_in
from kaladont.words.formats.grid import read_grid
from kaladont.words.reading import Entries, Request


def read_cells(
    cells: Iterable[Iterable[object]], name: str, reading: Request, header: Sequence[object] = ()
) -> Entries:
    """Read rows of values. A `header` is given if the format names the columns apart from them."""
    rows, headings = [tuple(map(_text, row)) for row in cells], tuple(map(_text, header))
    if table := table_in([headings, *rows] if header else rows, name, reading):
        return table
    rows = [tuple(visible(cell).strip() for cell in row) for row in rows]
    entries = read_grid(rows, name, reading, header=headings)
    return replace(entries, point_is_decimal=True, literal_format="csv")


def _text(cell: object) -> str:
    return "" if cell is None or isinstance(cell, list | dict) else str(cell)
