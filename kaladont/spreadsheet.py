"""CSV that a spreadsheet opens without taking any text for a formula."""

import re
from collections.abc import Iterable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas as pd

# Text that a spreadsheet might compute. It may be behind apostrophes, so that a guard can come off.
_FORMULA = r"'*\s*[=+@-]"
_NEGATIVE = r"-[0-9]+(?:\.[0-9]+)?"
_NEEDS_QUOTES = re.compile(r'[,"\r\n]')
_PASSED_OVER = re.compile(r"^[\s#%]|^//|\s$| # ")  # by a reader, as padding or as a comment


def is_formula(text: str) -> bool:
    return bool(re.match(_FORMULA, text)) and not re.fullmatch(_NEGATIVE, text)


def quoted(text: str, *, always: bool = False) -> str:
    """Return a cell of CSV, in quotes if it holds a comma, a quote or a line break."""
    return '"' + text.replace('"', '""') + '"' if always or _NEEDS_QUOTES.search(text) else text


def guarded(text: str) -> str:
    """Return a cell that reads back as it was, with an apostrophe before a formula."""
    if is_formula(text):
        return quoted(f"'{text}", always=True)
    return quoted(text, always=bool(_PASSED_OVER.search(text)))


def without_guards(table: str) -> str:
    """Take the apostrophes of `guarded` off all the cells of a table."""
    return re.sub(rf"""(?<![^\n,;\t|])"'(?={_FORMULA})""", '"', table) if "\"'" in table else table


def format_rows(rows: Iterable[Iterable[str]]) -> str:
    """Return rows of text as CSV that kaladont and its checker read back.

    >>> print(format_rows([["=x", "-3", "#1"]]), end="")
    "'=x",-3,"#1"
    """
    return "".join(",".join(map(guarded, row)) + "\n" for row in rows)


def to_csv(frame: "pd.DataFrame") -> str:
    """Return a table as CSV. Missing values are empty, and the index is written if it has a name.

    >>> import pandas as pd
    >>> print(to_csv(pd.DataFrame({"key": ["=x", "ic"], "imbalance": [2, -3]})), end="")
    key,imbalance
    '=x,2
    ic,-3
    """
    if any(name is not None for name in frame.index.names):
        frame = frame.reset_index()
    rows = frame.astype(object).where(frame.notna(), "").to_numpy().tolist()
    return "".join(",".join(map(_reported, row)) + "\n" for row in [list(frame.columns), *rows])


def _reported(cell: object) -> str:
    is_risky = isinstance(cell, str) and re.match(_FORMULA, cell) and not cell.startswith("'")
    return quoted(f"'{cell}" if is_risky else str(cell))
