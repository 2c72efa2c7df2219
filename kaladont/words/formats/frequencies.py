"""Which column of numbers says how common each word is, for --commonest."""

import math
from typing import NamedTuple

from kaladont.errors import InputError
from kaladont.words.formats import headings
from kaladont.words.formats.columns import Grid
from kaladont.words.formats.numbers import column_values, is_blank
from kaladont.words.formats.rows import cell_at, cells_of, shown
from kaladont.words.reading import refusal


class Frequencies(NamedTuple):
    column: int
    values: list[float]  # for each row: higher for a commoner word, minus infinity if unknown
    how: str


def find_frequencies(table: Grid, words: int, weights: int | None) -> Frequencies | None:
    """Go by counts, else by weights, else by ranks. Return None for the order of the rows."""
    width = len(table.header)
    headed = [at for at in range(width) if at != words and headings.heads_counts(table.heading(at))]
    numeric = [at for at in headed if at in table.figures] or [
        at for at in headed if any(map(math.isfinite, _values(table, at)))
    ]
    if numeric:
        return _read(table, weights if weights in numeric else numeric[0], words)
    if weights is not None:
        return _read(table, weights, words)

    ranks, others = [], []
    for column in sorted(table.figures - {words}):
        given = list(filter(math.isfinite, _values(table, column)))
        if given and headings.heads_ranks(table.heading(column)):
            ranks.append(column)
        elif given and not _numbers_the_rows(given, table.heading(column)):
            others.append(column)
    if len(counts := [column for column in others if _may_count(table, column)]) == 1:
        return _read(table, counts[0], words)
    if ranks:
        return _read(table, ranks[0], words, is_rank=True)
    if others:
        several = "several columns of " if len(others) > 1 else ""
        raise InputError(
            f"Which column counts for --commonest? {table.name} has {several}numbers in "
            f"{' and '.join(map(table.describe, others[:4]))}, but no heading says that they are "
            "counts. Head the right one `count` or `rank`, or make it the weight with --weight."
        )
    return None


def _values(table: Grid, column: int) -> list[float]:
    return column_values(cells_of(table.rows, column))


def _numbers_the_rows(given: list[float], heading: str) -> bool:
    if headings.heads_ids(heading):
        return given == sorted(given)
    return given in ([*range(len(given))], [*range(1, len(given) + 1)])


def _may_count(table: Grid, column: int) -> bool:
    """Numbers are counts if they have no heading or a fitting one, or if they only fall."""
    heading = table.heading(column)
    if not heading or headings.heads_amounts(heading):
        return True
    given = list(filter(math.isfinite, _values(table, column)))
    return given == sorted(given, reverse=True) and not headings.heads_ids(heading)


def _read(table: Grid, column: int, words: int, *, is_rank: bool = False) -> Frequencies:
    values, what = _values(table, column), table.describe(column)
    how = f"the commonest by the {'ranks' if is_rank else 'counts'} in {what}"
    rows = table.rows
    lacking = [at for at, row in enumerate(rows) if values[at] == -math.inf and cell_at(row, words)]
    for at in lacking:
        if not is_blank(cell_at(rows[at], column)):
            cause = f"has no plain number in {what}, which --commonest goes by. Mend or empty it."
            raise refusal(table.name, at + 1, shown(rows[at]), cause)
    if lacking:
        how += f", with {len(lacking):,} that have none, as on line {lacking[0] + 1}, last"
    if is_rank:
        values = [1 / (1 + value) if value >= 0 else 0 for value in values]
    return Frequencies(column, values, how)
