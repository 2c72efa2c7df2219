"""Edge lists as CSV, TSV and their kin."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice
from operator import methodcaller

from kaladont.errors import InputError
from kaladont.inputs.grid import Body, assumed_header, body_under, table_of
from kaladont.inputs.headings import COMMENT_MARKS, TOP, Header, find_header
from kaladont.inputs.table import Table
from kaladont.words.formats.rows import Line, split_rows
from kaladont.words.limits import check_count
from kaladont.words.reading import Reading, separated

_DECORATION = r'(?m)\A"?sep=."?$|^```\w*$|^[|:+ ]*---[-|:+ ]*$'  # Excel's and Markdown's
_COMMENT = r"(?m)^ *(?:#|%|//)| # "


def read_delimited(text: str, name: str, reading: Reading) -> Table:
    """Read an edge list that has a known header, or was declared with --format edges."""
    if text.startswith(("sep=", '"sep=')) or "```" in text or "---" in text:
        text = re.sub(_DECORATION, "", text)
    header = None
    if not reading.column and reading.header is not False:
        header = read_header(text, reading.delimiter, name)
    delimiter = header.delimiter if header else reading.delimiter or _delimiter(text)
    check_count(text.count(delimiter), name)
    if delimiter == " " and re.search(r" \{.*\}$", text[:4096], re.M):
        raise InputError(
            f"{name} has a dict of attributes on each line. Read it with networkx.read_edgelist, "
            "or write it again with data=False or data=['weight']."
        )

    comments: list[str] = []
    rows: Iterable[Line] = split_rows(text, delimiter, name)
    if any(mark in text for mark in COMMENT_MARKS) and re.search(_COMMENT, text):
        rows = list(
            _without_comments(rows, text, delimiter, header.line if header else 0, comments)
        )
    if header is None:
        rows = list(rows)
        top = islice((line for line in rows if "".join(line[1]).strip()), TOP)
        header = assumed_header(list(top), delimiter, name, reading)
    body = None if comments else _regular_body(text, header)
    table = table_of(
        header, body or body_under(header, rows, name), name, f"{separated(delimiter)} "
    )
    return replace(table, dropped={"commented out": comments, **table.dropped})


def read_header(text: str, delimiter: str | None, name: str) -> Header | None:
    """Find the header, whose headings may be quoted, and may then run over several lines."""
    header = find_header(text, delimiter)
    if header is None:
        return None
    lines = text.split("\n", header.line + TOP)[header.line - 1 :][:TOP]
    if '"' not in lines[0] or lines[0].startswith(COMMENT_MARKS):
        return header
    top = "\n" * (header.line - 1) + "\n".join(lines)
    cells = next(row for _, row in split_rows(top, header.delimiter, name) if row)
    return header._replace(cells=[cell.strip() for cell in cells])


def _regular_body(text: str, header: Header) -> Body | None:
    """Split a file all at once, if it is a header and then only whole rows without quotes."""
    mark, width = header.delimiter, len(header.cells)
    if header.line != 1 or mark == " " or len(mark) > 1 or '"' in text:
        return None
    lines = text.rstrip("\n").split("\n")[1:]
    if set(map(methodcaller("count", mark), lines)) != {width - 1}:
        return None
    cells = mark.join(lines).split(mark)
    if not all(all(map(str.strip, cells[end::width])) for end in header.ends):
        return None
    return Body(cells, range(2, len(lines) + 2))


def _delimiter(text: str) -> str:
    """Return what parts the cells of every line at the top."""
    lines = (line.strip() for line in text[: 1 << 16].split("\n"))
    top = list(islice((x for x in lines if x and not x.startswith(COMMENT_MARKS)), TOP))
    bare = [re.sub(r'"[^"]*"', "", line) for line in top]
    for delimiter in ("\t", ";", "|", "->", "→", ","):
        if 2 * sum(delimiter in line for line in bare) > len(bare):
            spaced = all(re.fullmatch(r"[^ ,]+ +[^ ,]+ +\d+(,\d+)?", line) for line in bare)
            return " " if spaced else delimiter
    return " "


def _without_comments(
    rows: Iterable[Line], text: str, delimiter: str, header_line: int, comments: list[str]
) -> Iterator[Line]:
    """Pass on the rows that are no comments, and add the others to `comments`."""
    lines = text.split("\n")
    # Where `#` begins the names of nodes, as with hashtags, it takes a space to begin a comment.
    tags = {m for m in COMMENT_MARKS if re.search(rf"{re.escape(delimiter)} *{m}\w", text)}
    for number, row in rows:
        line = lines[number - 1].strip(" ")
        mark = next((mark for mark in COMMENT_MARKS if line.startswith(mark)), None)
        is_name = mark in tags and line[len(mark or "") :][:1].isalnum() and number > header_line
        if number == header_line:
            yield number, row
        elif mark and not is_name:
            comments.append(line)
        elif " # " in line and '"' not in line:
            kept, _, remark = line.partition(" # ")
            comments.append(f"# {remark}")
            yield number, kept.split(None if delimiter == " " else delimiter)
        else:
            yield number, row
