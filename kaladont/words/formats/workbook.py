"""Excel workbooks."""

import io
import warnings
from dataclasses import replace
from typing import Any

import openpyxl
from openpyxl.utils.escape import unescape

from kaladont.errors import InputError
from kaladont.words.formats import File
from kaladont.words.formats.cells import read_cells
from kaladont.words.formats.parts import choose_part
from kaladont.words.limits import check_count
from kaladont.words.reading import Entries, Request


def read_workbook(file: File, reading: Request) -> Entries:
    try:
        with warnings.catch_warnings(action="ignore"):  # about styles, which are not read
            book = openpyxl.load_workbook(io.BytesIO(file.data), read_only=True, data_only=True)
            titles = [sheet.title for sheet in book.worksheets if _is_used(sheet)]
            title = choose_part(file.name, "sheets", titles, reading.part)
            rows = _rows(book[title], file.name)
    except InputError:
        raise
    except Exception as error:  # openpyxl passes on whatever its zip and XML readers raise
        raise InputError(
            f"{file.name} is a damaged workbook ({type(error).__name__}). Save it again, or as CSV."
        ) from None
    entries = read_cells(rows, file.name, reading)
    return replace(entries, how=f"xlsx, sheet {title!r}, {entries.how}")


def _is_used(sheet: Any) -> bool:
    sheet.reset_dimensions()  # some programs record too small a size, which would cut the list
    return any(cell is not None for row in sheet.values for cell in row)


def _rows(sheet: Any, name: str) -> list[list[object]]:
    rows, cells = [], 0
    for row in sheet.values:
        check_count(cells := cells + max(len(row), 1), name)
        rows.append([unescape(cell) if isinstance(cell, str) else cell for cell in row])
    return rows
