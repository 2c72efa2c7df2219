"""Excel workbooks."""

import io
import warnings
from dataclasses import replace
from itertools import islice
from typing import Any

import openpyxl
from openpyxl.utils.escape import unescape

from kaladont.errors import InputError
from kaladont.words.formats import File
from kaladont.words.formats.cells import read_cells
from kaladont.words.formats.parts import choose_part
from kaladont.words.limits import check_count
from kaladont.words.reading import TRIAL_ROWS, Entries, Request

_FORMULA = object()  # stands in a cell until its value has been looked up


def read_workbook(file: File, reading: Request) -> Entries:
    try:
        with warnings.catch_warnings(action="ignore"):  # about styles, which are not read
            book = open_book(file, data_only=False)
            titles = [sheet.title for sheet in book.worksheets if _is_used(sheet)]
            title = choose_part(file.name, "sheets", titles, reading.part)
            rows, has_formulas = _rows(book[title], file.name, reading)
            uncomputed = []
            if has_formulas:
                uncomputed = _put_values(rows, open_book(file, data_only=True)[title])
    except InputError:
        raise
    except Exception as error:  # openpyxl passes on whatever its zip and XML readers raise
        raise InputError(
            f"{file.name} is a damaged workbook ({type(error).__name__}). Save it again, or as CSV."
        ) from None
    entries = read_cells(rows, file.name, reading)
    how = f"xlsx, sheet {title!r}, {entries.how}"
    if uncomputed:
        how += f"; {uncomputed[0]} is a formula that was never computed: save the file from Excel"
    dropped = {**entries.dropped, "formula without a value": uncomputed}
    return replace(entries, how=how, dropped=dropped, unit="row")


def open_book(file: File, *, data_only: bool) -> Any:
    """Open a workbook for its formulas or for their stored values: openpyxl gives only one."""
    book = openpyxl.load_workbook(io.BytesIO(file.data), read_only=True, data_only=data_only)
    for sheet in book.worksheets:
        sheet.reset_dimensions()  # some programs record too small a size, which would cut the list
    return book


def _is_used(sheet: Any) -> bool:
    return any(cell is not None for row in sheet.values for cell in row)


def _rows(sheet: Any, name: str, reading: Request) -> tuple[list[list[object]], bool]:
    """Return the values of a sheet's cells, and whether some are formulas."""
    rows, cells, has_formulas = [], 0, False
    for row in islice(sheet.rows, TRIAL_ROWS if reading.trial else None):
        check_count(cells := cells + max(len(row), 1), name)
        rows.append([_FORMULA if cell.data_type == "f" else _value(cell) for cell in row])
        has_formulas = has_formulas or _FORMULA in rows[-1]
    return rows, has_formulas


def _put_values(rows: list[list[object]], sheet: Any) -> list[str]:
    """Put each formula's stored value in its place, and return the cells that have none."""
    uncomputed = []
    for row, cells in zip(rows, sheet.rows, strict=False):
        for at, cell in enumerate(cells):
            if row[at] is _FORMULA:
                row[at] = _value(cell)
                if cell.value is None and cell.data_type == "n":  # empty text has another type
                    uncomputed.append(f"cell {cell.coordinate}")
    return uncomputed


def _value(cell: Any) -> object:
    return unescape(cell.value) if isinstance(cell.value, str) else cell.value
