"""The columns of a table: which holds the words, and what the others are used for."""

from dataclasses import dataclass, replace
from functools import cached_property

from kaladont.errors import InputError
from kaladont.words.formats import headings
from kaladont.words.formats.advice import Ambiguous, Options
from kaladont.words.formats.numbers import is_wordy
from kaladont.words.formats.rows import Row, Rows, cell_at, cells_of, position, shown
from kaladont.words.reading import OPTION_OF, Cells, Entries, Request, excerpt, listing, refusal

_SAMPLE = 200  # rows
_MOST_SHOWN = 4  # columns in one message


@dataclass(frozen=True)
class Grid:
    """A table's header, and its rows with everything but the data blanked."""

    name: str
    header: Row
    rows: Rows
    figures: set[int]  # the columns of numbers

    @cached_property
    def wordy(self) -> dict[int, int]:
        """Each column that holds a word anywhere, with the first row in which it does."""
        first: dict[int, int] = {}
        for at, row in enumerate(self.rows):
            for column, cell in enumerate(row):
                if column not in first and cell and not cell.isdecimal() and is_wordy(cell):
                    first[column] = at
        return first

    def heading(self, column: int) -> str:
        return cell_at(self.header, column)

    def describe(self, column: int) -> str:
        heading = self.heading(column)
        return f"column {column + 1}" + (f" ({excerpt(heading)})" if heading else "")

    def typed(self, column: int) -> str | int:
        """Return what a user types for a column."""
        heading = self.heading(column)
        is_own = heading.isidentifier() and position(self.header, heading) == column
        return heading if is_own and heading != "all" else column + 1

    def find(self, wanted: str | int, option: str) -> int:
        """Return the column that an option names."""
        wanted, width = str(wanted), max(map(len, [self.header, *self.rows]))
        if wanted.isdecimal() and len(wanted) < 10 and 1 <= int(wanted) <= width:
            return int(wanted) - 1
        if (column := position(self.header, wanted)) is not None:
            return column
        first = self.header or next(filter(any, self.rows), ())
        raise InputError(
            f"{self.name} has no column {excerpt(wanted)}. Give {option} a number from 1 to "
            f"{width}, or a heading: the first row is {listing(first)}."
        )

    def beside(self, reading: Request) -> dict[str, int]:
        """Return the columns that are asked for beside the words, by their use."""
        return {use: self.find(wanted, OPTION_OF[use]) for use, wanted in reading.beside.items()}


def word_column(table: Grid, reading: Request) -> int:
    """Return the column that is asked for, or the only one that can be meant."""
    if not any(map(any, table.rows)):
        return 0
    if reading.column is not None:
        return table.find(reading.column, "--column")
    taken = table.beside(reading).values()
    free = [column for column in sorted(table.wordy) if column not in taken] or list(table.wordy)
    headed = [column for column in free if headings.heads_words(table.heading(column))]
    for candidates in (headed, free):
        if len(candidates) == 1:
            return candidates[0]

    if free:
        at, cause = sorted(table.wordy.values())[1], "has words in several columns"
    else:
        at = next(at for at, row in enumerate(table.rows) if any(row))
        cause, free = "has no column of words", sorted(table.figures)
    options: list[Options] = [{"column": table.typed(column)} for column in free[:_MOST_SHOWN]]
    if not table.header:
        options.append({"column": "all"})
    elif free[_MOST_SHOWN:]:
        cause += f", headed {listing(table.header)}"
    raise Ambiguous(table.name, at + 1, shown(table.rows[at]), f"{cause}.", *options)


def with_other_columns(entries: Entries, table: Grid, words: int, reading: Request) -> Entries:
    """Add the columns that are asked for beside the `words`, and say what each is used for."""
    if not entries.lines.strip():
        return entries
    beside, how, frequency = table.beside(reading), [entries.how], None
    how += _check_width(table, is_strict=bool(beside or reading.commonest))
    used = {words, *beside.values()}
    columns = {}
    for use, column in beside.items():
        by_heading = position(table.header, str(reading.beside[use])) == column
        name = table.heading(column) if by_heading else f"column {column + 1}"
        columns[use] = Cells(name, cells_of(table.rows, column))
        if use not in ("weights", "groups"):  # these describe themselves
            how.append(f"{use} from {table.describe(column)}")
    if reading.commonest:
        from kaladont.words.formats.frequencies import find_frequencies

        if found := find_frequencies(table, words, beside.get("weights")):
            frequency = found.values
            used.add(found.column)
            how.append(found.how)
    if unused := sorted(table.figures - used):
        named = ", ".join(map(table.describe, unused[:_MOST_SHOWN]))
        more = " and more" if unused[_MOST_SHOWN:] else ""
        how.append(f"the numbers in {named}{more} are not used, as no --weight names them")
    spare = [
        Cells(str(table.typed(column)), cells_of(table.rows[:_SAMPLE], column))
        for column in range(len(table.header) or max(map(len, table.rows[:_SAMPLE]), default=0))
        if column not in used | table.figures
    ]
    return replace(entries, how="; ".join(how), frequency=frequency, columns=columns, spare=spare)


def _check_width(table: Grid, *, is_strict: bool) -> list[str]:
    """Point out a row that is wider than its header, as `oak,1,250` is: its cells have slipped."""
    width = len(table.header)
    at = next((at for at, row in enumerate(table.rows) if any(row[width:])), None)
    if not width or at is None:
        return []
    if is_strict:
        cause = "has more cells than the header. Quote the cell that holds the separator."
        raise refusal(table.name, at + 1, shown(table.rows[at]), cause)
    return [f"line {at + 1} has more cells than the header"]
