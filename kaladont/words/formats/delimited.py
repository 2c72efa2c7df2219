"""CSV, TSV and their kin, and words that a separator parts along a line."""

import re
from dataclasses import replace

from kaladont.words.cleaning import clean_lines
from kaladont.words.formats.advice import Ambiguous
from kaladont.words.formats.grid import EVERY_CELL, read_every_cell, read_grid
from kaladont.words.formats.rows import Rows, split_rows
from kaladont.words.limits import check_count
from kaladont.words.reading import Entries, Request, separated

_LONG_ROW = 20_000  # bytes; no table has rows like that


def read_delimited(data: bytes, delimiter: str, name: str, reading: Request) -> Entries:
    check_count(data.count(delimiter.encode()), name)
    return _read_long_row(data, delimiter, name, reading) or _read(data, delimiter, name, reading)


def _read_long_row(data: bytes, delimiter: str, name: str, reading: Request) -> Entries | None:
    """Read a whole list on one line without making an object for each cell, if it is plain."""
    start = data.rstrip(b"\n").rfind(b"\n") + 1
    mark = delimiter.encode()
    cut = data.find(mark, start + _LONG_ROW)
    if cut < 0 or start > _LONG_ROW or data[start] in b"[({":
        return None
    if data.rstrip(b"\n").endswith(b".") or (b"\t" in data and delimiter != "\t"):
        return None
    if delimiter == " " and any(sign.encode() in data for sign in '.,;:!?"()“”„'):
        return None
    if data.count(b'"', 0, cut) % 2:  # the separator stands within quotes
        return None
    beginning = _read(data[:cut], delimiter, name, reading)
    set_aside = {why: list(beginning.dropped.get(why, ())) for why in ("title", "header")}
    above = [line for line in data[:start].split(b"\n") if line]
    if EVERY_CELL not in beginning.how or len(above) != sum(map(len, set_aside.values())):
        return None
    lines = clean_lines(data[start:].replace(mark, b"\n"), set()).strip(b"\n")
    if b'"' in lines:
        inside = lines[1:-1].replace(b'"\n"', b"\n")
        if b'"' in inside or len(lines) - len(inside) != 2 * lines.count(b"\n") + 2:
            return None
        lines = clean_lines(inside, set())
    entries = read_every_cell(lines, name, reading, set_aside)
    return replace(entries, how=f"{separated(delimiter)}, {entries.how}")


def _read(data: bytes, delimiter: str, name: str, reading: Request) -> Entries:
    text = re.sub(r'\A"?sep=."?(?=\n)', "", data.decode())  # Excel's note of the delimiter
    how = separated(delimiter)
    if delimiter == "|":
        text = re.sub(r"(?m)^[|: ]*---[-|: ]*$", "", text)  # the rule of a Markdown table
    if delimiter == "," and (inner := _without_wrapping(text)):
        text, how = inner, f"{how}, less the brackets or full stop around the list"
    if delimiter == " ":
        # In running text, these marks belong to the sentence, but not the brackets of `oak(2)`.
        bare = re.sub(r'(\w\(\w+\))|(?<!\S)["(“„]+|[.,;:!?")”“]+(?!\S)', r"\1", text)
        rows: Rows = [tuple(line.split()) for line in bare.split("\n")]
        how += ", less punctuation" if bare != text else ""
    elif len(delimiter) > 1:
        rows = [tuple(map(str.strip, line.split(delimiter))) for line in text.split("\n")]
    else:
        rows = _csv_rows(text, delimiter, name)
    flowing = delimiter == " " or (delimiter in ",;" and _is_wrapped(rows))
    entries = read_grid(rows, name, reading, flowing=flowing)
    how, is_csv = f"{how}, {entries.how}", delimiter == ","
    return replace(entries, how=how, point_is_decimal=is_csv, literal_format="csv")


def _without_wrapping(text: str) -> str | None:
    """Return the inside of `[a, b]`, or of one line `a, b.`, if the text is such a list."""
    found = re.fullmatch(r"(\n*)(?:[\[{(]([^\[\]{}()]+)[\]})]|([^.\n]+)\.)\n*", text)
    return found and found[1] + (found[2] or found[3])


def _csv_rows(text: str, delimiter: str, name: str) -> Rows:
    rows: Rows = []
    try:
        for line, cells in split_rows(text, delimiter, name):
            rows += [()] * (line - 1 - len(rows))  # the cell above may run over several lines
            rows.append(tuple(cells))
    except Ambiguous:
        if delimiter != "\t":
            raise
        return [tuple(line.split("\t")) for line in text.split("\n")]  # a cell is too long for csv
    return rows


def _is_wrapped(rows: Rows) -> bool:
    """Say whether this is one list broken over lines, and not columns of which one is empty."""
    rows = [row for row in rows if row]
    ends = [not row[-1] and all(row[:-1]) for row in rows]
    return len(rows) > 1 and all(ends[:-1]) and (not ends[-1] or len(rows[-1]) < len(rows[0]))
