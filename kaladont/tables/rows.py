"""Rows of cells, from delimited text, a workbook or JSON."""

import ast
import csv
import io
import json
import re
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain, islice
from typing import Any, NamedTuple

from kaladont.errors import InputError
from kaladont.spreadsheet import without_guards
from kaladont.tables.cells import cell_text, is_figure, is_wordy, number_from
from kaladont.tables.files import File, check_count, excerpt, listing, refusal
from kaladont.tables.headings import column_number
from kaladont.wording import option

Row = tuple[str, ...]
SEPARATORS = {"tab": "\t", "space": " ", "comma": ",", "semicolon": ";"}

_SAMPLE = 200  # rows by which a column is judged
_STAND_IN = "\x1f"  # for a separator of several characters; decoding lets no such character by
# Excel's note of the delimiter, and Markdown's fences and rules.
_DECORATION = r'(?m)\A"?sep=."?$|^```\w*$|^[|:+ ]*---[-|:+ ]*$'
# A bracket alone is not enough: `[` and `[[` are shell commands, and stand first in their list.
_JSON = r"""\s*(?:(?://|```).*\n\s*)*[\[{][\s\[{]*(?:["']|(?:[\d.]+|null)\s*,|[\]}]\s*\Z)"""
# A program up to the bracket that opens a list of strings, and the lines that may come before it.
_DECLARATION = (
    r""" *(?:[\w$][^"'`\n]{0,120}(?:=|<-)|export default|c(?=\())[^"'`\n]{0,60}?"""
    r"""(?=[\[({]\s*(?:(?://|#).*\s+)?["'])"""
)
_PROGRAM = rf"(?:\s*(?:(?:import|from|package|use|using)\b|//|#|/?\*|<\?).*)*+\s*{_DECLARATION}"
_TOKEN = (
    r"""("(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|[^"'/#\[\](){}]+)|//.*|#.*|/\*(?s:.*?)\*/|(.)"""
)


@dataclass(frozen=True, eq=False, repr=False)
class Sheet:
    """A table of text. It has a row for each line of its source, so a position tells the line."""

    name: str
    how: str
    rows: Sequence[Row]
    header: Row = ()  # once it is known, and taken out of the rows
    delimiter: str = ""  # none for the typed cells of a workbook, JSON or a DataFrame
    unit: str = "line"  # what messages call a row
    dropped: Mapping[str, list[str]] = field(default_factory=dict)

    @cached_property
    def filled(self) -> list[int]:
        """The positions of the first rows that hold something."""
        return list(islice((at for at, row in enumerate(self.rows) if any(row)), _SAMPLE))

    @cached_property
    def figures(self) -> set[int]:
        """The columns that mostly hold numbers, judging by the lower half of those rows."""
        votes: Counter[int] = Counter()
        lower = self.filled[len(self.filled) // 2 :]
        for at in lower:
            for column, cell in enumerate(self.rows[at]):
                votes[column] += is_figure(cell) - is_wordy(cell)
        return {column for column, lead in votes.items() if 3 * lead > len(lower)}

    @cached_property
    def usual_width(self) -> int:
        """The number of cells that most rows in that lower half have filled."""
        widths = Counter(width(self.rows[at]) for at in self.filled[len(self.filled) // 2 :])
        return max(widths, key=widths.__getitem__, default=0)

    @cached_property
    def headings(self) -> Row:
        """A heading for every column, which is empty where it has none."""
        return self.header + ("",) * (max(map(len, self.rows), default=0) - len(self.header))

    def cells(self, column: int) -> list[str]:
        return [row[column] if column < len(row) else "" for row in self.rows]

    def without(self, positions: Iterable[int], why: str) -> "Sheet":
        """Return the table with some rows blanked, and noted as dropped."""
        rows, lost = list(self.rows), []
        for at in positions:
            lost.append(shown(rows[at]))
            rows[at] = ()
        return replace(self, rows=rows, dropped={**self.dropped, why: lost}) if lost else self

    def find(self, wanted: str | int, use: str) -> int:
        """Return the column that an option names, by its heading or its number from 1."""
        column = column_number(self.headings, wanted)
        if column is None:
            first = self.header or next(filter(any, self.rows), ())
            raise InputError(
                f"{self.name} has no column {excerpt(str(wanted))}. Give {use} a number from 1 to "
                f"{len(self.headings)}, or a heading: the first row is {listing(first)}."
            )
        return column

    def describe(self, column: int) -> str:
        heading = self.headings[column]
        return f"column {column + 1}" + (f" ({excerpt(heading)})" if heading else "")

    def place(self, at: int) -> str:
        return f"{self.name}, {self.unit} {at + 1}"

    def refusal(self, at: int, cause: str) -> InputError:
        return InputError(f"{self.place(at)}: {excerpt(shown(self.rows[at]))} {cause}")


class Document(NamedTuple):
    """A file, parsed as far as that needs no knowledge of what it holds."""

    file: File
    sheets: Mapping[str, Sheet] | None = None  # of a workbook, those that have cells
    json: Any = None


def parse(file: File, form: str | None = None) -> Document:
    """Parse a workbook or JSON. Other text waits until its delimiter is known."""
    if file.is_workbook:
        return Document(file, sheets=_read_workbook(file))
    is_json = file.is_named(".json", ".jsonl", ".geojson", ".cyjs") or re.match(
        f"{_JSON}|{_PROGRAM}", file.head
    )
    if form == "json" or (is_json and form in (None, "annotated", "edges")):
        return Document(file, json=_read_json(file))
    return Document(file)


def width(row: Row) -> int:
    return len(row) - row.count("")


def shown(row: Sequence[str]) -> str:
    """Return a row as one printable line."""
    text = ", ".join(filter(None, map(str.strip, row)))
    return "".join(char if char.isprintable() else " " for char in text)


def as_text(cells: Iterable[object]) -> Row:
    """Return the typed cells of a workbook, JSON or a DataFrame as a row."""
    return tuple(cell if isinstance(cell, str) else cell_text(cell) for cell in cells)


# Delimited text.


def split_text(text: str, delimiter: str, name: str, *, trim: bool = True) -> Sheet:
    """Split CSV and its kin. Spaces outside quotes are padding, unless `trim` is off."""
    check_count(text.count(delimiter), name)
    if text.startswith(("sep=", '"sep=')) or "```" in text or "---" in text:
        text = re.sub(_DECORATION, "", text)
    text, mark = without_guards(text), delimiter
    if delimiter == " ":
        text, trim = text.replace("\t", " "), True
    elif len(delimiter) > 1:
        text, mark = text.replace(delimiter, _STAND_IN), _STAND_IN
    end = "\n" + re.escape(mark)
    in_quotes = rf'(?<![^{end}]) *+("(?:[^"]|"")*+")'
    if mark == " ":
        text = re.sub(r"(?m)(?<! ) ++$", "", text)
    elif trim and (f" {mark}" in text or " \n" in text or text.endswith(" ")):
        text = re.sub(rf"{in_quotes}|(?<! ) ++(?![^{end}])", r"\1", text)
    quoting: Any = csv.QUOTE_MINIMAL
    if mark == "\t" and '"' in text:  # most programs do not quote between tabs
        unquoted = re.sub(rf"{in_quotes}(?![^{end}])", "", text)
        quoting = csv.QUOTE_NONE if re.search(r'(?m)(?:^|\t) *"', unquoted) else quoting
    lines = io.StringIO(text)
    reader = csv.reader(lines, delimiter=mark, skipinitialspace=trim, strict=True, quoting=quoting)
    rows: list[Row] = []
    try:
        for row in reader:
            rows.append(tuple(row))
            while len(rows) < reader.line_num:  # a cell ran over several lines
                rows.append(())
    except csv.Error:
        cause = f"has a stray quote or a huge cell. Mend it, or try {option('format', 'lines')}."
        raise refusal(name, len(rows) + 1, text.split("\n")[len(rows)], cause) from None
    called = next((name for name, x in SEPARATORS.items() if x == delimiter), repr(delimiter))
    return Sheet(name, f"{called}-separated", rows, delimiter=delimiter)


def uncommented(text: str, marks: tuple[str, ...]) -> Iterator[tuple[int, str]]:
    """Yield the number and the text of each line that is neither blank nor a comment."""
    for number, line in enumerate(map(str.strip, text.split("\n")), 1):
        if line and not line.startswith(marks):
            yield number, line


def top_rows(head: str, delimiter: str | None) -> Iterator[tuple[int, str, str, Row]]:
    """Split the first lines in each way that might show a header.

    Yield a line's position, its text, a delimiter that it has, and its cells.
    """
    seen = 0
    for at, line in enumerate(head.split("\n")):
        for mark in [delimiter] if delimiter else "\t,;| ":
            if mark in line.strip(" "):
                cells = line.split(None if mark == " " else mark)
                if '"' in line and len(mark) == 1:
                    cells = next(csv.reader([line], delimiter=mark, skipinitialspace=True))
                yield at, line.strip(" "), mark, tuple(map(str.strip, cells))
        seen += bool(line.strip()) and not line.startswith(("#", "%", "//"))
        if seen == 30:
            return


# Workbooks.


def _read_workbook(file: File) -> dict[str, Sheet]:
    from openpyxl.utils.escape import unescape

    stored = written = _workbook_cells(file, formulas=True)
    if any(cell.data_type == "f" for rows in written.values() for cell in chain(*rows)):
        stored = _workbook_cells(file, formulas=False)
    sheets = {}
    for title, cells in stored.items():
        uncomputed = [
            f"cell {formula.coordinate}"
            for formula, cell in zip(chain(*written[title]), chain(*cells), strict=True)
            if formula.data_type == "f" and cell.value is None and cell.data_type == "n"
        ]
        rows = [tuple(map(unescape, as_text(cell.value for cell in row))) for row in cells]
        if any(map(any, rows)) or uncomputed:
            how, dropped = f"xlsx, sheet {title!r}", {"formula without a value": uncomputed}
            sheets[title] = Sheet(file.name, how, rows, unit="row", dropped=dropped)
    return sheets


def _workbook_cells(file: File, *, formulas: bool) -> dict[str, list[Any]]:
    """Return each sheet's cells, with formulas or their stored values: openpyxl gives only one."""
    from openpyxl import load_workbook

    sheets: dict[str, list[Any]] = {}
    count = 0
    try:
        with warnings.catch_warnings(action="ignore"):  # about styles, which are not read
            book = load_workbook(io.BytesIO(file.data), read_only=True, data_only=not formulas)
            for sheet in book.worksheets:
                sheet.reset_dimensions()  # some programs record too small a size
                for row in sheet.rows:
                    check_count(count := count + max(len(row), 1), file.name)
                    sheets.setdefault(sheet.title, []).append(row)
    except InputError:
        raise
    except Exception as error:  # openpyxl passes on whatever its zip and XML readers raise
        raise InputError(f"{file.name} is a damaged workbook. Save it again, or as CSV.") from error
    return sheets


# JSON.


def _read_json(file: File) -> Any:
    """Parse JSON, JSON Lines, or a list that was copied from a program."""
    text = file.text
    check_count(text.count(","), file.name)
    if "//" in text or "```" in text:
        text = re.sub(r"(?m)^ *(?:```|//).*", "", text)
    decoder = json.JSONDecoder(parse_float=number_from)
    try:
        return decoder.decode(text)
    except json.JSONDecodeError as error:
        line = text[max(text.rfind("\n", 0, error.pos) + 1, error.pos - 30) :].partition("\n")[0]
        fault = refusal(file.name, error.lineno, line, f"is not JSON ({error.msg.lower()}).")
    except (ValueError, RecursionError, ArithmeticError):
        raise InputError(f"{file.name} is nested too deeply, or has an endless number.") from None
    with suppress(ValueError, RecursionError, ArithmeticError):
        return [decoder.decode(line) for line in text.split("\n") if line.strip()]
    literal = _list_in_program(text, file.name)
    try:
        with warnings.catch_warnings(action="ignore"):  # about odd escapes
            return ast.literal_eval(literal or "")
    except (SyntaxError, ValueError, TypeError, RecursionError, MemoryError):
        raise fault from None


def _list_in_program(text: str, name: str) -> str | None:
    """Return the one list that a program declares, without comments, as Python would write it.

    >>> _list_in_program("w = {'a', /* b */ 'c'}; f(w)", "my.js")
    "['a',  'c']"
    """
    program = re.match(_PROGRAM, text)
    code = text[program.end() :] if program else text.strip()
    kept, depth = [], 0
    for token in re.finditer(_TOKEN, code):
        kept.append(token[1] or token[2] or "")
        depth += (token[2] in ("[", "(", "{")) - (token[2] in ("]", ")", "}"))
        if depth == 0:
            break
    if depth or not kept or (not program and token.end() < len(code)):
        return None
    if re.search(f"(?m)^{_DECLARATION}", code[token.end() :]):
        raise InputError(f"{name} is a program with several lists. Keep only one.")
    inside = "".join(kept[1:-1])
    if re.search(r"""["']\s+["']""", re.sub(r"""(["'])(?:\\.|(?!\1).)*\1""", r"\1", inside)):
        return None  # Python would join two strings that lack their comma
    is_object = kept[0] == "{" and re.match(r"""\s*(["']).*?\1\s*:""", inside)
    return f"{{{inside}}}" if is_object else f"[{inside}]"
