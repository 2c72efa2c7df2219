"""Rows of cells, from any format: setting titles, header and total aside, and taking the words."""

import math
import re
from collections import Counter
from itertools import islice

from kaladont.errors import InputError
from kaladont.words.cleaning import join_entries
from kaladont.words.formats import headings
from kaladont.words.formats.columns import Grid, with_other_columns, word_column
from kaladont.words.formats.numbers import FIGURE, column_values, is_figure, is_wordy
from kaladont.words.formats.rows import Row, Rows, cells_of, shown
from kaladont.words.formats.top import Top, find_top
from kaladont.words.formats.trimmings import without_ranks_and_quotes
from kaladont.words.reading import Entries, Request, excerpt

EVERY_CELL = "every cell"

_SAMPLE = 200
_SPREADSHEET_ERROR = re.compile(r"#(?:N/A|DIV/0!|NAME\?|(?:NULL|NUM|REF|VALUE|SPILL|CALC)!)")


def read_grid(
    rows: Rows, name: str, reading: Request, *, flowing: bool = False, header: Row = ()
) -> Entries:
    """Take the words out of rows. In `flowing` text, several words on a row are all entries.

    A `header` is given by a format that names its columns apart from its rows.
    """
    filled = list(islice((at for at, row in enumerate(rows) if any(row)), _SAMPLE))
    figures = _figure_columns([rows[at] for at in filled])
    is_named = reading.column or reading.beside
    flowing = flowing and not figures and not is_named
    if header or (flowing and not reading.header):
        top = Top([])
    else:
        top = find_top(rows, filled, figures, name, reading)
    dropped = {"title": [shown(rows[at]) for at in top.titles]}
    if top.header is not None:
        header = rows[top.header]
        dropped["header"] = [shown(header)]
    start = 1 + max([*top.titles, -1 if top.header is None else top.header])
    rows = [()] * start + rows[start:]
    if top.header is not None and (figures or len(header) > 1) and header in rows:
        dropped["header"] *= 1 + rows.count(header)  # files joined end to end
        rows = [() if row == header else row for row in rows]
    if (total := _find_total(rows, figures)) is not None:
        dropped["total"], rows[total] = [shown(rows[total])], ()

    table = Grid(name, header, rows, figures)
    body = [rows[at] for at in filled if at >= start]
    if (
        reading.column == "all"
        or flowing
        or (not is_named and _has_no_columns(table, body, reading))
    ):
        lines = join_entries((cell for row in rows for cell in row if cell), name)
        return read_every_cell(lines, name, reading, dropped)
    return _read_column(table, reading, dropped)


def read_every_cell(
    lines: bytes, name: str, reading: Request, dropped: dict[str, list[str]]
) -> Entries:
    """Take clean cells, one a line, as entries, unless they are numbers."""
    if reading.beside:
        raise InputError("With --column all, no column is left for weights, groups or keys.")
    if any(digit in lines for digit in b"0123456789"):
        figure, text = re.compile(rf"(?m)^{FIGURE}$"), lines.decode()
        dropped["number"], lines = figure.findall(text), figure.sub("", text).encode()
    lines, less = without_ranks_and_quotes(_without_errors(lines, dropped), reading)
    return Entries(name, EVERY_CELL + less, lines, dropped=dropped)


def _read_column(table: Grid, reading: Request, dropped: dict[str, list[str]]) -> Entries:
    column = word_column(table, reading)
    words = cells_of(table.rows, column)
    if "" in words:
        dropped["without a word"] = [
            shown(row) for row, word in zip(table.rows, words, strict=True) if not word and any(row)
        ]
    lines = _without_errors(join_entries(words, table.name, "line"), dropped)
    lines, less = without_ranks_and_quotes(lines, reading)
    how = table.describe(column) + less
    first = re.search(b".+", lines)
    if first and not table.header and not table.figures and reading.header is None:
        how += f"; the first, {excerpt(first[0].decode())}, is a word unless you give --header"
    entries = Entries(table.name, how, lines, dropped=dropped)
    return with_other_columns(entries, table, column, reading)


def _has_no_columns(table: Grid, body: Rows, reading: Request) -> bool:
    """Say whether the words run along one row, or along rows of any length."""
    if table.header or len(table.wordy) < 2:
        return False
    is_ragged = len(set(map(len, body))) > 1
    return len(body) == 1 or bool(reading.separator and is_ragged and not table.figures)


def _without_errors(lines: bytes, dropped: dict[str, list[str]]) -> bytes:
    if b"#" not in lines:
        return lines
    error = re.compile(rf"(?m)^{_SPREADSHEET_ERROR.pattern}$".encode())
    dropped["spreadsheet error"] = list(map(bytes.decode, error.findall(lines)))
    return error.sub(b"", lines)


def _figure_columns(rows: Rows) -> set[int]:
    """Return the columns that mostly hold numbers, judging by the lower half of a sample."""
    votes: Counter[int] = Counter()
    lower = rows[len(rows) // 2 :]
    for row in lower:
        for column, cell in enumerate(row):
            votes[column] += is_figure(cell) - is_wordy(cell)
    return {column for column, lead in votes.items() if 3 * lead > len(lower)}


def _find_total(rows: Rows, figures: set[int]) -> int | None:
    """Return the position of a last row that only adds up the others."""
    last = next((at for at in reversed(range(len(rows))) if any(rows[at])), 0)
    if not last or not any(map(headings.heads_total, rows[last])):
        return None
    for column in figures:
        *counts, total = column_values(cells_of(rows[: last + 1], column))
        if math.isclose(total, sum(filter(math.isfinite, counts)), rel_tol=1e-3):
            return last
    return None
