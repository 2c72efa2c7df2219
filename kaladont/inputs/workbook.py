"""Edge lists in Excel workbooks."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from itertools import islice
from typing import Any

from openpyxl.utils.escape import unescape

from kaladont.errors import InputError
from kaladont.inputs.cells import cell_text
from kaladont.inputs.grid import assumed_header, body_under, is_for_words, table_of
from kaladont.inputs.headings import TOP, Header, end_columns
from kaladont.inputs.table import Table
from kaladont.words.formats import File
from kaladont.words.formats.parts import choose_part
from kaladont.words.formats.rows import Line
from kaladont.words.formats.workbook import open_book
from kaladont.words.limits import check_count
from kaladont.words.reading import Reading


def read_sheet(file: File, reading: Reading) -> Table | None:
    """Return the edges in a workbook, or None if it may hold words, or is damaged."""
    try:
        if reading.format != "edges" and (reading.column or _has_one_column(file)):
            return None  # which spares a word list being opened twice
        with warnings.catch_warnings(action="ignore"):  # about styles, which are not read
            return _edges_in(open_book(file, data_only=True), file.name, reading)
    except InputError:
        raise
    except Exception:  # openpyxl passes on whatever its zip and XML readers raise
        return None


def _has_one_column(file: File) -> bool:
    """Say whether every cell at the top of every sheet is marked as standing in column A."""
    archive = zipfile.ZipFile(io.BytesIO(file.data))
    sheets = [name for name in archive.namelist() if name.startswith("xl/worksheets/")]
    tops = (archive.open(name).read(1 << 16) for name in sheets)
    return not any(re.search(rb'<(?:\w+:)?c\b(?![^>]*\br="A\d)[^>]*>', top) for top in tops)


def _edges_in(book: Any, name: str, reading: Reading) -> Table | None:
    tops = {sheet.title: list(islice(_lines(sheet, name), TOP)) for sheet in book.worksheets}
    headers = {title: found for title, top in tops.items() if (found := _header(top, reading))}
    titles = list(headers)
    if reading.format == "edges" and (reading.part or not headers):
        titles = [title for title, top in tops.items() if top]
    if not titles or reading.part not in (None, *titles):
        return None
    title = choose_part(name, "sheets", titles, reading.part)
    header = headers.get(title) or assumed_header(tops[title], "", name, reading)
    body = body_under(header, _lines(book[title], name), name)
    return table_of(header, body, name, f"xlsx, sheet {title!r}, ")


def _header(top: list[Line], reading: Reading) -> Header | None:
    if reading.column or reading.header is False:
        return None
    for line, cells in top:
        if ends := end_columns(cells):
            return None if is_for_words(cells, ends, reading) else Header(line, "", cells, ends)
    return None


def _lines(sheet: Any, name: str) -> Iterator[Line]:
    """Yield the rows that hold something, as text."""
    seen = 0
    for line, row in enumerate(sheet.values, 1):
        check_count(seen := seen + max(len(row), 1), name)
        if any(cells := list(map(_text, row))):
            yield line, cells


def _text(cell: object) -> str:
    if isinstance(cell, str):
        return cell_text(unescape(cell))
    return "" if cell is None else cell_text(cell) or str(cell)
