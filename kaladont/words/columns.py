"""The words of a table: its titles, header and total, the column of words, and count tables."""

import math
import re
from collections import Counter
from collections.abc import Mapping
from copy import copy
from dataclasses import replace
from functools import partial

from kaladont.errors import InputError
from kaladont.spreadsheet import format_rows
from kaladont.tables.cells import (
    FIGURE,
    NUMBER,
    clean,
    is_figure,
    is_wordy,
    join_entries,
    number_from,
    read_decimals,
    visible,
)
from kaladont.tables.files import CONTROLS, File, check_count, excerpt
from kaladont.tables.headings import are_headings, column_number, count_columns, heads, plain
from kaladont.tables.rows import Sheet, shown, split_text, width
from kaladont.tables.sources import Entries
from kaladont.wording import option
from kaladont.words.reading import Ambiguous, Request, option_for

LACKS_NUMBER = "lacks the number that the other lines have, and may be a heading or a word."

_TOP = 20  # rows among which the header stands
_MOST_SHOWN = 4  # columns in one message
_SPREADSHEET_ERROR = r"#(?:N/A|DIV/0!|NAME\?|(?:NULL|NUM|REF|VALUE|SPILL|CALC)!)"
_RANK = r"(?:[#(]?\d+[.)](?!\d)|(?:[-*]|•|–) ) ?(?=.)"
_QUOTES = ("'", "'"), ("“", "”"), ("„", "“"), ("‘", "’"), ("«", "»"), ("「", "」")


def read_sheet(sheet: Sheet, reading: Request, *, flowing: bool = False) -> Entries:
    """Take the words out of a table. In `flowing` text, several words on a row are all entries."""
    if not sheet.delimiter:  # text was cleaned before it was split
        rows = [tuple(visible(cell).strip() for cell in row) for row in sheet.rows]
        sheet = replace(sheet, rows=rows)
    is_named = reading.column or reading.beside
    flowing = flowing and not sheet.figures and not is_named
    if not sheet.header and (reading.header or (reading.header is None and not flowing)):
        sheet = _without_top(sheet, reading)
    sheet = _without_total(sheet)
    if not (flowing or is_named or sheet.header):  # words along one row, or rows of any length
        is_ragged = len({len(sheet.rows[at]) for at in sheet.filled}) > 1 and not sheet.figures
        if len(sheet.filled) == 1 or (reading.separator and is_ragged):
            flowing = len(_wordy_columns(sheet)) > 1
    if flowing or reading.column == "all":
        cells = (cell for row in sheet.rows for cell in row if cell)
        return read_cells(sheet, join_entries(cells, sheet.name), None, reading)
    if not sheet.filled:
        return Entries(sheet.name, sheet.how, dropped=sheet.dropped)

    column = _word_column(sheet, reading)
    words = sheet.cells(column)
    entries = read_cells(sheet, join_entries(words, sheet.name, sheet.unit), column, reading)
    if not sheet.header and not sheet.figures and reading.header is None:
        entries = entries.noting(unless_header(next(filter(None, words), "")))
    return with_sheet(entries, sheet, column, reading)


def unless_header(first: str) -> str:
    return f"the first, {excerpt(first)}, is a word unless you give {option('header', True)}"


def read_cells(sheet: Sheet, lines: bytes, column: int | None, reading: Request) -> Entries:
    """Take clean cells, one a line, as entries: those of a column, or else all of a table's.

    Numbers among all the cells are dropped, and so are a spreadsheet's errors. A rank, a bullet or
    quotes are taken off if every cell has them.
    """
    dropped, no_words = dict(sheet.dropped), {"spreadsheet error": _SPREADSHEET_ERROR}
    if column is not None:
        how = f"{sheet.how}, {sheet.describe(column)}"
        lacking = (row for row in sheet.rows if not (column < len(row) and row[column]))
        dropped["without a word"] = list(map(shown, filter(any, lacking)))
    elif reading.beside:
        raise InputError(f"With {option('column', 'all')}, no column is left for anything else.")
    else:
        how, no_words = f"{sheet.how}, every cell", {"number": FIGURE.pattern, **no_words}
    if any(mark in lines for mark in b"#0123456789"):
        for why, pattern in no_words.items():
            whole_line, text = re.compile(f"(?m)^{pattern}$"), lines.decode()
            dropped[why] = whole_line.findall(text)
            lines = whole_line.sub("", text).encode() if dropped[why] else lines
    if not reading.format and _all_match(_RANK, lines):
        lines = re.sub(f"(?m)^{_RANK}".encode(), b"", lines)
        how += ", less the rank or bullet before each word"
    for left, right in _QUOTES:
        if _all_match(f"{left}.*{right}$", lines):
            lines = re.sub(f"(?m)^{left} ?(.*?) ?{right}$".encode(), rb"\1", lines)
    return Entries(sheet.name, how, lines, dropped, format="csv")


def _all_match(pattern: str, lines: bytes) -> bool:
    return bool(re.search(b".", lines)) and not re.search(f"(?m)^(?!{pattern}).".encode(), lines)


def with_sheet(entries: Entries, sheet: Sheet, words: int, reading: Request) -> Entries:
    """Keep the table beside the entries, and say what its other columns are used for."""
    if headed := len(sheet.header):  # the cells of `oak,1,250` have slipped
        at = next((at for at, row in enumerate(sheet.rows) if any(row[headed:])), None)
        if at is not None and (reading.beside or reading.commonest):
            raise sheet.refusal(at, "has more cells than the header. Is a quote missing?")
        if at is not None:
            entries = entries.noting(f"line {at + 1} has more cells than the header")
    beside = _columns_beside(sheet, reading)
    for use, column in beside.items():
        if use not in ("weight", "group"):  # these describe themselves
            entries = entries.noting(f"{use} from {sheet.describe(column)}")
    if not reading.commonest and (unused := sorted(sheet.figures - {words, *beside.values()})):
        named = ", ".join(map(sheet.describe, unused[:_MOST_SHOWN]))
        named += " and more" if unused[_MOST_SHOWN:] else ""
        notice = f"the numbers in {named} are not used, as no {option('weight')} names them"
        entries = entries.noting(notice)
    return replace(entries, sheet=partial(copy, sheet), column=words, beside=beside)


def _columns_beside(sheet: Sheet, reading: Request) -> dict[str, int]:
    return {use: sheet.find(wanted, option_for(use)) for use, wanted in reading.beside.items()}


def _wordy_columns(sheet: Sheet) -> dict[int, int]:
    """Return each column that holds a word anywhere, with the first row in which it does."""
    first: dict[int, int] = {}
    for at, row in enumerate(sheet.rows):
        for column, cell in enumerate(row):
            if column not in first and cell and not cell.isdecimal() and is_wordy(cell):
                first[column] = at
    return first


def _word_column(sheet: Sheet, reading: Request) -> int:
    """Return the column that is asked for, or the only one that can be meant."""
    if reading.column is not None:
        return sheet.find(reading.column, option("column"))
    wordy = _wordy_columns(sheet)
    free = sorted(wordy.keys() - _columns_beside(sheet, reading).values()) or list(wordy)
    headed = [column for column in free if heads(sheet.headings[column], "words")]
    for candidates in (headed, free):
        if len(candidates) == 1:
            return candidates[0]
    at = sorted(wordy.values())[1] if free else sheet.filled[0]
    cause = "has words in several columns" if free else "has no column of words"
    choices = [typed(sheet, column) for column in free or sorted(sheet.figures)][:_MOST_SHOWN]
    choices += [] if sheet.header else ["all"]
    raise Ambiguous(sheet.refusal(at, f"{cause}."), *({"column": x} for x in choices))


def typed(sheet: Sheet, column: int) -> str | int:
    """Return what a user types for a column."""
    heading = sheet.headings[column]
    is_own = heading.isidentifier() and column_number(sheet.header, heading) == column
    return heading if is_own and heading != "all" else column + 1


def amounts(sheet: Sheet, column: int) -> list[float]:
    """Read a column of counts or shares, with minus infinity for no number."""
    cells = [cell.rstrip("%) ") for cell in sheet.cells(column)]
    texts, _ = read_decimals(cells, sheet.place, whole=True)
    return [float(text) if NUMBER.fullmatch(text) else -math.inf for text in texts]


# The top and the bottom of a table.


def _without_top(sheet: Sheet, reading: Request) -> Sheet:
    """Take out the header, if there is one, and the titles above it or above the data."""
    rows, above = sheet.rows, _above_the_data(sheet)
    top = _header_row(sheet, above, reading)
    if top is None:
        doubtful = [at for at in above if not _is_set_apart(sheet, at)]
        doubtful = [at for at in doubtful if not looks_like_title(shown(rows[at]))]
        if doubtful and sheet.figures and sheet.usual_width > 1:
            fault = sheet.refusal(doubtful[0], LACKS_NUMBER)
            raise Ambiguous(fault, {"header": True}, {"header": False})
        return sheet if doubtful else sheet.without(above, "title")
    header, headers = rows[top], [top]
    if sheet.figures or len(header) > 1:  # files that were joined end to end repeat it
        headers = [at for at, row in enumerate(rows) if row == header]
    sheet = sheet.without([at for at in sheet.filled if at < headers[0]], "title")
    return replace(sheet.without(headers, "header"), header=header)


def _above_the_data(sheet: Sheet) -> list[int]:
    """Return the rows above the first that has several cells, and a number where others have."""
    rows, top = sheet.rows, sheet.filled[:_TOP]
    if sheet.usual_width == 1 and not sheet.figures:  # only phrases that are set apart
        ends = [n + 1 for n, at in enumerate(top[:-1][:3]) if _is_set_apart(sheet, at)]
        return top[: ends[0]] if ends and " " in shown(rows[top[0]]) else []
    for n, at in enumerate(top):
        has_number = any(map(is_figure, _among_figures(sheet, at))) or not sheet.figures
        if has_number and width(rows[at]) > 1:
            return top[:n]
    return []


def _header_row(sheet: Sheet, above: list[int], reading: Request) -> int | None:
    """Return the first row that says that it is a header, or else the one that stands like one."""
    rows, filled = sheet.rows, sheet.filled
    if len(filled) == 1 and not reading.header:  # a file of one row is more often a list
        row = rows[filled[0]]
        return filled[0] if are_headings(row) and any(heads(x, "words") for x in row) else None
    top = filled[:-1][:_TOP]
    if sheet.figures:
        over_figures = [at for at in top if any(map(is_wordy, _among_figures(sheet, at)))]
        headers = [at for at in over_figures if _is_header(sheet, at, reading)]
        headers += [at for at in reversed(above) if at in over_figures]
        headers += [at for at in above if _is_header(sheet, at, reading)]
    else:
        near = top[: len(above) + 1] + [at for at in top[:6] if not any(rows[at - 1])]
        full = [at for at in near if width(rows[at]) >= sheet.usual_width]
        headers = [at for at in full if _is_header(sheet, at, reading)]
    if reading.header:
        headers += above[-1:] if sheet.figures and above else filled[len(above) :]
    return next(iter(headers), None)


def _is_header(sheet: Sheet, at: int, reading: Request) -> bool:
    """Say whether a row has a heading that an option names or that is usual, or is in ASCII."""
    row, below = sheet.rows[at], [sheet.rows[other] for other in sheet.filled if other > at]
    wanted = [str(column) for column in (reading.column, *reading.beside.values()) if column]
    if named := [column for column in wanted if not column.isdecimal() and column != "all"]:
        return any(column_number(row, heading) is not None for heading in named)
    if reading.column == "all":
        return False
    if are_headings(row) or any(heads(cell, "words") for cell in row):
        return True
    if len(below) < 2 or width(row) < 2 or not "".join(row).isascii():
        return False
    columns = zip(*below, strict=False)  # of which one must be in another script
    return any(all(min(cell, default="") > "\x7f" for cell in column) for column in columns)


def _among_figures(sheet: Sheet, at: int) -> list[str]:
    return [cell for column, cell in enumerate(sheet.rows[at]) if column in sheet.figures]


def _is_set_apart(sheet: Sheet, at: int) -> bool:
    """Say whether a blank row follows, in a table that is not double-spaced."""
    return not any(sheet.rows[at + 1]) and all(map(any, sheet.rows[at + 2 : at + 5][-2:]))


def looks_like_title(line: str) -> bool:
    """Judge a line that stands above numbered ones, and has no number itself."""
    return bool(re.search(r"[ :]|^[-=_\d]+$", line)) or heads(line, "words")


def _without_total(sheet: Sheet) -> Sheet:
    """Take out a last row that only adds up the others."""
    rows = sheet.rows
    last = next((at for at in reversed(range(len(rows))) if any(rows[at])), 0)
    if last and any(heads(cell, "total") for cell in rows[last]):
        for column in sheet.figures:
            *counts, total = amounts(sheet, column)[: last + 1]
            if math.isclose(total, sum(filter(math.isfinite, counts)), rel_tol=1e-3):
                return sheet.without([last], "total")
    return sheet


# The two tables that `kaladont words` writes.


def read_count_table(sheet: Sheet, reading: Request) -> Entries | None:
    """Read rows of prefix, suffix and count, if the table has that header. Equal pairs add up."""
    rows = sheet.rows
    top = next((at for at in sheet.filled[:_TOP] if count_columns(rows[at])), -1)
    header = sheet.header if top < 0 else rows[top]
    columns, has_words = count_columns(header), "word" in map(plain, header)
    is_one_long_row = len(header) >= 10 and len(sheet.filled) == 1
    if not columns or is_one_long_row or (has_words and (reading.column or reading.beside)):
        return None
    prefixes, suffixes, cells = map(sheet.cells, columns)
    texts, how = read_decimals(cells, sheet.place, sheet.delimiter)
    numbers = {text: number_from(text) for text in set(texts) if NUMBER.fullmatch(text)}
    dropped: dict[str, list[str]] = {"title": [], "commented out": [], "total": []}
    counts: Counter[tuple[str, str]] = Counter()
    total = 0
    for at, row in enumerate(rows):
        if at == top or not "".join(row).strip():
            continue
        prefix, suffix, count = visible(prefixes[at]), visible(suffixes[at]), numbers.get(texts[at])
        has_keys = prefix and suffix and CONTROLS.isdisjoint(prefix + suffix)
        # `#ab,cd,1` is a comment, but `#a,cd,1` has two keys.
        if row[0].lstrip().startswith("#") and (count is None or len(prefix) > len(suffix)):
            dropped["commented out"].append(shown(row))
        elif at < top or (count is None and count_columns(row)):
            dropped["title"].append(shown(row))
        elif count == total and not suffix and heads(prefix, "total"):
            dropped["total"].append(shown(row))
        elif not has_keys or any(row[len(header) :]):
            raise sheet.refusal(at, "is not a prefix, a suffix and a count. Is a quote missing?")
        elif count is None or count < 0 or count != int(count):
            raise sheet.refusal(at, f"has the count {excerpt(cells[at])}. Write a whole number.")
        else:
            check_count(total := total + int(count), sheet.name)
            counts[prefix, suffix] += int(count)
    if has_words:
        how += f"; its words count only with {option('column', 'word')}"
    return Entries(sheet.name, f"count table{how}", dropped=dropped, counts=+counts)


def written_headings(given: Mapping[str, str]) -> dict[str, str]:
    """Head a word table's weights and groups as their source did, unless that heading is taken.

    >>> written_headings({"weight": "Count", "group": "word"})
    {'weight': 'Count', 'group': 'group'}
    """
    taken, names = {"word", "prefix", "suffix"}, {}
    for use in filter(given.__contains__, ("weight", "group")):
        choices = " ".join(given[use].split()), use, f"{use}s"
        names[use] = next(name for name in choices if plain(name) not in taken)
        taken.add(plain(names[use]))
    return names


def read_word_table(file: File, reading: Request) -> Entries | None:
    """Read a table exactly as these options would have written it, or return None.

    Nothing in one is guessed, and the options that made it read it, though its columns have moved.
    """
    if not file.data.startswith(b"word") or reading.keys_from == ("suffix", "prefix"):
        return None
    if not reading.beside and b"\n\"'" not in file.data:  # then only a guard would have made one
        return None
    asked = {use: re.sub(r"^(?=\d+$)", "column ", str(x)) for use, x in reading.beside.items()}
    keys = {"prefixes": "prefix", "suffixes": "suffix"} if reading.keys_from else {}
    beside = keys | written_headings(asked)
    wanted = ["word", *map(plain, beside.values())]
    try:
        sheet = split_text(file.text, ",", file.name)
    except InputError:
        return None
    header, *rows = sheet.rows
    if list(map(plain, header[: len(wanted)])) != wanted or set(map(len, rows)) != {len(header)}:
        return None
    words = ["", *(row[0] for row in rows)]
    text, numbers = "\n".join(words), (cell for row in rows for cell in row[len(wanted) :])
    if words != sorted(words) or clean(text) != text or not all(map(NUMBER.fullmatch, numbers)):
        return None
    if not words[1] or format_rows(sheet.rows) != file.text:
        return None
    entries = Entries(file.name, "word table", text.encode(), is_verbatim=True)
    table = partial(replace, sheet, rows=[(), *rows], header=header)
    return replace(entries, sheet=table, beside={use: at for at, use in enumerate(beside, 1)})
