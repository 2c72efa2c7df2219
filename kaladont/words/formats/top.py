"""The top of a table: which rows are titles, and which is the header."""

from collections import Counter
from typing import NamedTuple

from kaladont.words.formats import headings
from kaladont.words.formats.numbers import is_figure, is_wordy
from kaladont.words.formats.rows import Row, Rows, cell_at, position, shown
from kaladont.words.reading import Request

_TOP = 20  # rows among which the header stands


class Top(NamedTuple):
    """Positions among a table's rows."""

    titles: list[int]
    header: int | None = None


def find_top(rows: Rows, filled: list[int], figures: set[int], name: str, reading: Request) -> Top:
    """Judge by the first rows that are `filled`, and by the columns that hold `figures`."""
    if reading.header is False or not filled:
        return Top([])
    width = {at: sum(map(bool, rows[at])) for at in filled}
    usual = Counter(width[at] for at in filled[len(filled) // 2 :]).most_common(1)[0][0]
    top = filled[: min(_TOP, len(filled) - 1)]
    if not top and (reading.header or _is_header_alone(rows[filled[0]])):
        return Top([], filled[0])

    def is_data(at: int) -> bool:
        has_figure = any(is_figure(cell_at(rows[at], column)) for column in figures)
        return width[at] > 1 and (has_figure or not figures)

    def is_set_apart(at: int) -> bool:
        return not any(rows[at + 1]) and all(map(any, rows[at + 2 : at + 5][-2:]))

    def is_header(at: int) -> bool:
        return _is_header(rows[at], [rows[below] for below in filled if below > at], reading)

    # Rows above the first that looks like data. Without numbers to go by, that one is included.
    lead = next((n for n, at in enumerate(filled[:_TOP]) if is_data(at)), 0)
    if usual == 1 and not figures:
        lead = next((n + 1 for n, at in enumerate(top[:3]) if is_set_apart(at)), 0)
        if lead and " " not in shown(rows[top[0]]):
            lead = 0
    if figures:
        over_figures = [at for at in top if any(is_wordy(cell_at(rows[at], c)) for c in figures)]
        known = list(filter(is_header, over_figures))
        headers = known[:1] or [at for at in over_figures if at in top[:lead]][-1:]
        headers = headers or list(filter(is_header, top[:lead]))
    else:
        near = [at for n, at in enumerate(top) if n <= lead or (n < 6 and not any(rows[at - 1]))]
        headers = [at for at in near if width[at] >= usual and is_header(at)]
    if reading.header and not headers:
        headers = top[:lead][-1:] if figures and lead else filled[lead : lead + 1]
    if headers:
        return Top([at for at in top if at < headers[0]], headers[0])
    for at in top[:lead]:
        if not (is_set_apart(at) or headings.looks_like_title(shown(rows[at]))):
            if figures and len(filled) > 2 * lead and usual > 1:
                raise headings.title_or_word(name, at + 1, shown(rows[at]))
            return Top([])
    return Top(top[:lead])


def _is_header(row: Row, below: Rows, reading: Request) -> bool:
    wanted = [str(column) for column in (reading.column, *reading.beside.values()) if column]
    if named := [column for column in wanted if not column.isdecimal() and column != "all"]:
        return any(position(row, heading) is not None for heading in named)
    if reading.column == "all":
        return False
    return (
        any(map(headings.heads_words, row))
        or headings.are_headings(row)
        or _is_in_another_script(row, below)
    )


def _is_header_alone(row: Row) -> bool:
    """A file of one row is more often a list, so that row must also head some words."""
    return headings.are_headings(row) and any(map(headings.heads_words, row))


def _is_in_another_script(row: Row, below: Rows) -> bool:
    """Say whether an ASCII row stands above a column of words that has no ASCII at all."""
    if len(below) < 2 or sum(map(bool, row)) < 2 or not "".join(row).isascii():
        return False
    columns = ([cell_at(other, at) for other in below] for at, cell in enumerate(row) if cell)
    return any(all(cell and min(cell) > "\x7f" for cell in column) for column in columns)
