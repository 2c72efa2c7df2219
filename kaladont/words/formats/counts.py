"""Count tables: rows of prefix, suffix and count, under a header that names them in any order."""

import re
from collections import Counter
from functools import cache

from kaladont.errors import InputError
from kaladont.words import limits
from kaladont.words.cleaning import visible
from kaladont.words.formats.headings import heads_copies, heads_total, plain
from kaladont.words.formats.numbers import whole_number
from kaladont.words.formats.quoting import split, unquoted
from kaladont.words.formats.rows import Rows, shown
from kaladont.words.reading import Entries, Request, excerpt, refusal
from kaladont.words.tables import HEADER

_TOP = 50  # lines among which the header stands
_NOT_A_ROW = "is not a prefix, a suffix and a count. Quote a key that is a space or holds a comma."


def read_count_table(text: str, name: str, reading: Request) -> Entries | None:
    """Read a count table, or return None if the text has no such header."""
    lines = text.split("\n")
    for at, line in enumerate(lines[:_TOP]):
        for delimiter in [reading.delimiter] if reading.delimiter else ",;\t| ":
            header = split(line.strip() if delimiter == " " else line, delimiter)
            if _is_header(header) and (len(header) < 10 or any(lines[at + 1 :])):
                rows = [split(line, delimiter) for line in lines]
                return table_in(rows, name, reading, delimiter)
    return None


def table_in(rows: Rows, name: str, reading: Request, delimiter: str = "") -> Entries | None:
    """Read rows as a count table, if they have its header. Rows for the same pair add up."""
    top = next((at for at, row in enumerate(rows[:_TOP]) if _is_header(row)), None)
    if top is None:
        return None
    header = _headings(rows[top])
    if "word" in header and (reading.column or reading.beside or "count" not in header):
        return None
    if "count" not in header:
        raise InputError(
            f"{name} has a prefix and a suffix but no count, so it is an edge list, "
            "and has no words. Head its counts `count`, if it has any."
        )
    columns = [header.index(heading) for heading in HEADER]
    dropped = {"title": [shown(row) for row in rows[:top] if shown(row)], "commented out": []}
    records, total, key_fault = [], 0, cache(_key_fault)
    for line, row in enumerate(rows[top + 1 :], top + 2):
        if not "".join(row).strip(' "') and not any('" ' in cell for cell in row):
            continue
        prefix, suffix, count = (row[at] if at < len(row) else "" for at in columns)
        copies = whole_number(unquoted(count), delimiter)
        if row[0].lstrip().startswith("#") and (copies is None or len(prefix) > len(suffix)):
            dropped["commented out"].append(shown(row))
        elif copies is None and _is_header(row):
            dropped["title"].append(shown(row))
        elif copies == total and not unquoted(suffix) and heads_total(unquoted(prefix)):
            dropped["total"] = [shown(row)]
        elif (
            fault := key_fault(prefix)
            or key_fault(suffix)
            or _count_fault(count, copies, row[len(header) :])
        ):
            raise refusal(name, line, (delimiter or ",").join(row), fault)
        else:
            limits.check_count(total := total + (copies or 0), name)
            records += [(prefix, suffix, copies)] if copies else []

    # Spaces outside quotes are padding, unless they are what makes all keys equally long.
    keys = {key for record in records for key in record[:2]}
    padded = len({len(unquoted(key, trim=False)) for key in keys}) > 1
    trim = padded or len({len(unquoted(key)) for key in keys}) == 1
    spelt = {key: visible(unquoted(key, trim=trim)) for key in keys}
    counts: Counter[tuple[str, str]] = Counter()
    for prefix, suffix, copies in records:
        counts[spelt[prefix], spelt[suffix]] += copies
    how = "count table" + ("; its words count only with --column word" if "word" in header else "")
    return Entries(name, how, table=counts, dropped=dropped)


def _key_fault(cell: str) -> str | None:
    if not visible(unquoted(cell)):
        return _NOT_A_ROW
    if re.search("[\0-\x1f\x7f-\x9f\ud800-\udfff]", cell.strip()):
        return "has a control character in a key. Remove it."
    if len(cell) > limits.MAX_LENGTH:
        return f"has a key longer than {limits.MAX_LENGTH:,} characters, which is the limit."
    return None


def _count_fault(count: str, copies: int | None, extra: tuple[str, ...]) -> str | None:
    if "".join(extra).strip():
        return _NOT_A_ROW
    if copies is None:
        return f"has the count {excerpt(count)}. Write a whole number from 0 up, in digits alone."
    return None


def _is_header(row: tuple[str, ...]) -> bool:
    headings = set(_headings(row))
    is_edge_list = headings >= {"prefix", "suffix", "weight"}
    return headings >= set(HEADER) or is_edge_list


def _headings(row: tuple[str, ...]) -> list[str]:
    headings = [plain(visible(unquoted(cell))) for cell in row]
    if "count" in headings:
        return headings
    return ["count" if heads_copies(x) else x for x in headings]
