"""The words of a table: its titles, header and total, the column of words, and count tables."""

import math
import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from copy import copy
from dataclasses import replace
from functools import partial

from kaladont.errors import InputError
from kaladont.spreadsheet import format_rows
from kaladont.tables.cells import FIGURE, NUMBER, is_figure, is_wordy, number_from, read_decimals
from kaladont.tables.cleaning import clean, join_entries, visible
from kaladont.tables.files import CONTROLS, File, check_count, excerpt
from kaladont.tables.headings import are_headings, column_number, count_columns, heads, plain
from kaladont.tables.rows import Row, Sheet, shown, split_text
from kaladont.tables.sources import Entries
from kaladont.wording import option
from kaladont.words.notices import without_ranks_and_quotes
from kaladont.words.reading import Ambiguous, Request, option_for

_TOP = 20  # rows among which the header stands
_MOST_SHOWN = 4  # columns in one message
_SPREADSHEET_ERROR = r"#(?:N/A|DIV/0!|NAME\?|(?:NULL|NUM|REF|VALUE|SPILL|CALC)!)"


def read_sheet(sheet: Sheet, reading: Request, *, flowing: bool = False) -> Entries:
    """Take the words out of a table. In `flowing` text, several words on a row are all entries."""
    if not sheet.delimiter:  # text was cleaned before it was split
        rows = [tuple(visible(cell).strip() for cell in row) for row in sheet.rows]
        sheet = replace(sheet, rows=rows)
    is_named = reading.column or reading.beside
    flowing = flowing and not sheet.figures and not is_named
    sheet = _body(sheet, reading, has_top=not sheet.header and bool(reading.header or not flowing))
    wordy = _wordy_columns(sheet)
    if not (is_named or sheet.header) and len(wordy) > 1:  # along one row, or rows of any length
        is_ragged = len({len(sheet.rows[at]) for at in sheet.filled}) > 1 and not sheet.figures
        flowing = flowing or len(sheet.filled) == 1 or bool(reading.separator and is_ragged)
    if flowing or reading.column == "all":
        cells = (cell for row in sheet.rows for cell in row if cell)
        return every_cell(sheet, join_entries(cells, sheet.name), reading)
    if not sheet.filled:
        return Entries(sheet.name, sheet.how, dropped=sheet.dropped)

    column = _word_column(sheet, wordy, reading)
    words, dropped = sheet.cells(column), dict(sheet.dropped)
    lacking = (row for row, word in zip(sheet.rows, words, strict=True) if not word and any(row))
    dropped["without a word"] = list(map(shown, lacking))
    lines = join_entries(words, sheet.name, sheet.unit)
    if b"#" in lines:
        lines = _without(_SPREADSHEET_ERROR, "spreadsheet error", lines, dropped)
    lines, less = without_ranks_and_quotes(lines, reading)
    entries = Entries(sheet.name, f"{sheet.how}, {sheet.describe(column)}{less}", lines, dropped)
    if not sheet.header and not sheet.figures and reading.header is None:
        entries = entries.noting(unless_header(next(filter(None, words), "")))
    return with_sheet(entries, sheet, column, reading)


def unless_header(first: str) -> str:
    return f"the first, {excerpt(first)}, is a word unless you give {option('header', True)}"


def title_or_word(fault: Callable[[str], InputError]) -> Ambiguous:
    cause = "lacks the number that the other lines have, and may be a heading or a word."
    return Ambiguous(fault(cause), {"header": True}, {"header": False})


def every_cell(sheet: Sheet, lines: bytes, reading: Request) -> Entries:
    """Take a table's clean cells, one a line, as entries, unless they are numbers."""
    if reading.beside:
        raise InputError(f"With {option('column', 'all')}, no column is left for anything else.")
    dropped = dict(sheet.dropped)
    if re.search(rb"[#0-9]", lines):
        lines = _without(FIGURE.pattern, "number", lines, dropped)
        lines = _without(_SPREADSHEET_ERROR, "spreadsheet error", lines, dropped)
    lines, less = without_ranks_and_quotes(lines, reading)
    return Entries(sheet.name, f"{sheet.how}, every cell{less}", lines, dropped)


def _without(pattern: str, why: str, lines: bytes, dropped: dict[str, list[str]]) -> bytes:
    whole_line, text = re.compile(rf"(?m)^{pattern}$"), lines.decode()
    dropped[why] = whole_line.findall(text)
    return whole_line.sub("", text).encode() if dropped[why] else lines


def with_sheet(entries: Entries, sheet: Sheet, words: int, reading: Request) -> Entries:
    """Keep the table beside the entries, and say what its other columns are used for."""
    entries = replace(entries, sheet=partial(copy, sheet), column=words)
    if width := len(sheet.header):  # the cells of `oak,1,250` have slipped
        at = next((at for at, row in enumerate(sheet.rows) if any(row[width:])), None)
        if at is not None and (reading.beside or reading.commonest):
            raise sheet.refusal(at, "has more cells than the header. Is a quote missing?")
        if at is not None:
            entries = entries.noting(f"line {at + 1} has more cells than the header")
    beside = {use: sheet.find(wanted, option_for(use)) for use, wanted in reading.beside.items()}
    for use, column in beside.items():
        if use not in ("weight", "group"):  # these describe themselves
            entries = entries.noting(f"{use} from {sheet.describe(column)}")
    if not reading.commonest and (unused := sorted(sheet.figures - {words, *beside.values()})):
        named = ", ".join(map(sheet.describe, unused[:_MOST_SHOWN]))
        named += " and more" if unused[_MOST_SHOWN:] else ""
        notice = f"the numbers in {named} are not used, as no {option('weight')} names them"
        entries = entries.noting(notice)
    return entries


def _wordy_columns(sheet: Sheet) -> dict[int, int]:
    """Return each column that holds a word anywhere, with the first row in which it does."""
    first: dict[int, int] = {}
    for at, row in enumerate(sheet.rows):
        for column, cell in enumerate(row):
            if column not in first and cell and not cell.isdecimal() and is_wordy(cell):
                first[column] = at
    return first


def _word_column(sheet: Sheet, wordy: Mapping[int, int], reading: Request) -> int:
    """Return the column that is asked for, or the only one that can be meant."""
    if reading.column is not None:
        return sheet.find(reading.column, option("column"))
    taken = [sheet.find(wanted, option_for(use)) for use, wanted in reading.beside.items()]
    free = [column for column in sorted(wordy) if column not in taken] or list(wordy)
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


def _body(sheet: Sheet, reading: Request, *, has_top: bool) -> Sheet:
    """Blank the titles, the header and a last row that only adds up the others."""
    rows, header, dropped = list(sheet.rows), sheet.header, dict(sheet.dropped)
    titles, top = _titles_and_header(sheet, reading) if has_top else ([], None)
    dropped["title"] = [shown(rows[at]) for at in titles]
    for at in titles:
        rows[at] = ()
    if top is not None:
        header, rows[top] = rows[top], ()
        dropped["header"] = [shown(header)]
        if (sheet.figures or len(header) > 1) and header in rows:  # files joined end to end
            dropped["header"] *= 1 + rows.count(header)
            rows = [() if row == header else row for row in rows]
    last = next((at for at in reversed(range(len(rows))) if any(rows[at])), 0)
    if last and any(heads(cell, "total") for cell in rows[last]):
        for column in sheet.figures:
            *counts, total = amounts(replace(sheet, rows=rows[: last + 1]), column)
            if math.isclose(total, sum(filter(math.isfinite, counts)), rel_tol=1e-3):
                dropped["total"], rows[last] = [shown(rows[last])], ()
    return replace(sheet, rows=rows, header=header, dropped=dropped)


def _titles_and_header(sheet: Sheet, reading: Request) -> tuple[list[int], int | None]:
    """Return their positions, judging by the first rows and by the columns of numbers."""
    rows, filled, figures = sheet.rows, sheet.filled, sheet.figures
    if reading.header is False or not filled:
        return [], None
    width = {at: sum(map(bool, rows[at])) for at in filled}
    usual = Counter(width[at] for at in filled[len(filled) // 2 :]).most_common(1)[0][0]
    top = filled[: min(_TOP, len(filled) - 1)]
    if not top:  # a file of one row is more often a list
        row = rows[filled[0]]
        is_header = reading.header or (are_headings(row) and any(heads(x, "words") for x in row))
        return [], filled[0] if is_header else None

    def among_figures(at: int) -> list[str]:
        return [cell for column, cell in enumerate(rows[at]) if column in figures]

    def is_set_apart(at: int) -> bool:
        return not any(rows[at + 1]) and all(map(any, rows[at + 2 : at + 5][-2:]))

    def heads_table(at: int) -> bool:
        return _is_header(rows[at], [rows[below] for below in filled if below > at], reading)

    # Rows above the first that looks like data. Without numbers to go by, that one is included.
    wide = (at for at in filled[:_TOP] if width[at] > 1)
    data = (at for at in wide if not figures or any(map(is_figure, among_figures(at))))
    lead = filled.index(next(data, filled[0]))
    if usual == 1 and not figures:
        apart = (n + 1 for n, at in enumerate(top[:3]) if is_set_apart(at))
        lead = next(apart, 0) if " " in shown(rows[top[0]]) else 0
    if figures:
        over_figures = [at for at in top if any(map(is_wordy, among_figures(at)))]
        headers = list(filter(heads_table, over_figures))
        headers = headers or [at for at in over_figures if at in top[:lead]][-1:]
        headers = headers or list(filter(heads_table, top[:lead]))
    else:
        near = [at for n, at in enumerate(top) if n <= lead or (n < 6 and not any(rows[at - 1]))]
        headers = [at for at in near if width[at] >= usual and heads_table(at)]
    if reading.header and not headers:
        headers = top[:lead][-1:] if figures and lead else filled[lead : lead + 1]
    if headers:
        return [at for at in top if at < headers[0]], headers[0]
    for at in top[:lead]:
        if not (is_set_apart(at) or looks_like_title(shown(rows[at]))):
            if figures and len(filled) > 2 * lead and usual > 1:
                raise title_or_word(partial(sheet.refusal, at))
            return [], None
    return top[:lead], None


def _is_header(row: Row, below: Sequence[Row], reading: Request) -> bool:
    wanted = [str(column) for column in (reading.column, *reading.beside.values()) if column]
    if named := [column for column in wanted if not column.isdecimal() and column != "all"]:
        return any(column_number(row, heading) is not None for heading in named)
    if reading.column == "all":
        return False
    if are_headings(row) or any(heads(cell, "words") for cell in row):
        return True
    # Or else a row in ASCII stands above a column of words in another script.
    if len(below) < 2 or sum(map(bool, row)) < 2 or not "".join(row).isascii():
        return False
    columns = zip(*below, strict=False)
    return any(all(min(cell, default="") > "\x7f" for cell in column) for column in columns)


def looks_like_title(line: str) -> bool:
    """Judge a line that stands above numbered ones, and has no number itself."""
    return bool(re.search(r"[ :]|^[-=_\d]+$", line)) or heads(line, "words")


# The two tables that `kaladont words` writes.


def read_count_table(sheet: Sheet, reading: Request) -> Entries | None:
    """Read rows of prefix, suffix and count, if the table has that header. Equal pairs add up."""
    rows, header, top = sheet.rows, sheet.header, -1
    if not header and sheet.filled:
        top = next((at for at in sheet.filled[:_TOP] if count_columns(rows[at])), 0)
        header = rows[top]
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
        prefix, suffix = visible(prefixes[at]), visible(suffixes[at])
        count = numbers.get(texts[at])
        # `#ab,cd,1` is a comment, but `#a,cd,1` has two keys.
        if row[0].lstrip().startswith("#") and (count is None or len(prefix) > len(suffix)):
            dropped["commented out"].append(shown(row))
        elif at < top or (count is None and count_columns(row)):
            dropped["title"].append(shown(row))
        elif count == total and not suffix and heads(prefix, "total"):
            dropped["total"].append(shown(row))
        elif (
            not (prefix and suffix)
            or any(row[len(header) :])
            or not CONTROLS.isdisjoint(prefix + suffix)
        ):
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
    for use in [use for use in ("weight", "group") if use in given]:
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
    keys = ["prefix", "suffix"] if reading.keys_from else []
    wanted = ["word", *keys, *map(plain, written_headings(asked).values())]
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
    table = partial(replace, sheet, rows=[(), *rows], header=header)
    return Entries(file.name, "word table", text.encode(), sheet=table, is_verbatim=True)
