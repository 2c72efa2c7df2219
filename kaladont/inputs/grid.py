"""Rows of text, from CSV or a workbook, as a table of edges."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from kaladont.errors import InputError
from kaladont.inputs.cells import NUMBER
from kaladont.inputs.headings import Header, end_columns
from kaladont.inputs.table import ENDS, Table, named_columns
from kaladont.wording import counted
from kaladont.words.formats.headings import heads_copies, heads_total, heads_words, plain
from kaladont.words.formats.rows import Line, position, shown
from kaladont.words.reading import Reading, excerpt, listing, refusal

_ALSO_HEAD_EDGES = ("name", "names", "text", "naziv", "ime")


def is_for_words(headings: Sequence[str], ends: tuple[int, int], reading: Reading) -> bool:
    """Say whether a table with columns for two ends is still a word list or a count table."""
    if reading.format == "edges":
        return False
    if reading.column or reading.header is False:
        return True
    used = {plain(str(column)) for column in (reading.weight, reading.group) if column}
    others = {plain(h) for at, h in enumerate(headings) if at not in ends} - used
    if any(map(heads_copies, others)) and plain(headings[ends[0]]) == "prefix":
        return True
    if max(ends) == 1:
        return "word" in others
    return any(heads_words(heading) and heading not in _ALSO_HEAD_EDGES for heading in others)


def assumed_header(top: Sequence[Line], delimiter: str, name: str, reading: Reading) -> Header:
    """Return the header of rows that were declared to be edges. Its line is 0 if there is none."""
    if not top:
        raise InputError(f"There are no edges in {name}. Give at least one.")
    line, first = top[0][0], [cell.strip() for cell in top[0][1]]
    wanted = [part.strip() for part in str(reading.column).split(",")] if reading.column else []
    named = [part for part in (*wanted, reading.weight, reading.group) if isinstance(part, str)]
    numeric = [
        at
        for at in range(len(first))
        if top[1:] and all(at < len(row) and _is_number(row[at]) for _, row in top[1:])
    ]
    has_header = reading.header
    if has_header is None:
        has_header = (
            end_columns(first) is not None
            or any(not part.isdecimal() and plain(part) in map(plain, first) for part in named)
            or any(at > 1 and first[at] and not _is_number(first[at]) for at in numeric)
        )
    cells = first
    if not has_header:
        width = max(len(row) for _, row in top)
        cells = [f"column {at + 1}" for at in range(width)]
        if width == 3 and _is_number(first[-1]) and not reading.column:
            cells[2] = "weight"
    ends = [column_number(cells, part) for part in wanted] if reading.column else [0, 1]
    if len(cells) < 2:
        cause = "has one cell, and an edge has two ends. Say what parts them with --separator."
        raise refusal(name, line, shown(first), cause)
    if len(ends) != 2 or ends[0] is None or ends[1] is None or ends[0] == ends[1]:
        raise InputError(
            f"In an edge list, --column names both ends, such as '1,2'. "
            f"The columns of {name} are {listing(cells)}."
        )
    return Header(line if has_header else 0, delimiter, cells, (ends[0], ends[1]))


def column_number(headings: Sequence[str], wanted: object) -> int | None:
    """Return the position of the column that has a heading, or a number from 1."""
    text = str(wanted).strip()
    if isinstance(wanted, str) and (at := position(headings, text)) is not None:
        return at
    if text.isdecimal() and len(text) < 10 and 1 <= int(text) <= len(headings):
        return int(text) - 1
    return None


class Body(NamedTuple):
    """The rows below a header."""

    cells: list[str]  # row after row: a million small lists would keep the collector busy
    lines: Sequence[int]  # each row's number
    short: Sequence[int] = ()  # those of the rows that were filled up with empty cells
    dropped: Mapping[str, list[str]] = {}


def body_under(header: Header, lines: Iterable[Line], name: str) -> Body:
    """Gather the rows that are edges, and refuse those that are neither edges nor remarks."""
    width, (tail, head) = len(header.cells), header.ends
    dropped: dict[str, list[str]] = {"title": [], "total": []}
    cells: list[str] = []
    numbers, short = [], []
    for line, row in lines:
        if (
            len(row) != width
            or line <= header.line
            or not (row[tail].strip() and row[head].strip())
        ):
            filled = [cell.strip() for cell in row if cell.strip()]
            if not filled or line == header.line:
                continue
            if line < header.line:
                dropped["title"].append(shown(row))
                continue
            if "".join(row[width:]).strip():
                cause = (
                    f"has more than {width} cells. Put a cell in quotes if it holds a separator."
                )
                raise refusal(name, line, shown(row), cause)
            if any(header.cells[len(row) :]):
                short.append(line)
            row = [*row, *[""] * width][:width]
            if not (row[tail].strip() and row[head].strip()):
                if not heads_total(filled[0]):
                    cause = "lacks one of an edge's ends. Add it, or put # before a remark."
                    raise refusal(name, line, shown(row), cause)
                dropped["total"].append(shown(row))
                continue
        cells += row
        numbers.append(line)
    return Body(cells, numbers, short, dropped)


def table_of(header: Header, body: Body, name: str, how: str) -> Table:
    """Take the rows below a header as edges."""
    width, (tail, head) = len(header.cells), header.ends
    cells, numbers, short, dropped = body
    columns = [list(map(str.strip, cells[at::width])) for at in range(width)]
    others = [
        (heading or f"column {at + 1}", columns[at])
        for at, heading in enumerate(header.cells)
        if at not in header.ends and (heading or any(columns[at]))
    ]
    named = named_columns(others)
    kept = [at for at, h in enumerate(header.cells) if at in header.ends or h or any(columns[at])]
    table = Table(
        name,
        f"{how}edge list",
        columns[tail],
        columns[head],
        named,
        dropped=dropped,
        is_text=True,
        delimiter=header.delimiter,
        end_columns=(kept.index(tail), kept.index(head)),
        unit="line",
        places=numbers,
        in_tuple=tuple(named),
    )
    ends = header.cells[tail], header.cells[head]
    if not header.line and numbers:
        first = excerpt(shown(cells[:width]))
        table = table.noting(f"the first row, {first}, is an edge unless you give --header")
    elif tuple(map(plain, ends)) != ENDS:
        table = replace(table, how=f"{table.how}, from {excerpt(ends[0])} to {excerpt(ends[1])}")
    if short:
        table = table.noting(f"{counted(len(short), 'row')} with too few cells, as line {short[0]}")
    return _without_repeated_headers(table, *ends)


def _without_repeated_headers(table: Table, tail: str, head: str) -> Table:
    """Drop the headers of files that were joined end to end, unless those names are nodes."""
    if head not in table.target:
        return table
    pairs = list(zip(table.source, table.target, strict=True))
    headers = {(tail, head), (f"\ufeff{tail}", head)}
    rows = [row for row, pair in enumerate(pairs) if pair not in headers]
    if not rows or any(tail in pairs[row] or head in pairs[row] for row in rows):
        return table
    repeated = [f"{tail}, {head}"] * (len(table) - len(rows))
    return replace(table.take(rows), dropped={**table.dropped, "header": repeated})


def _is_number(cell: str) -> bool:
    return bool(NUMBER.fullmatch(cell.strip().replace(",", ".")))
