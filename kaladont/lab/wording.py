"""Values and groups of runs as text, for tables, axes and titles."""

import math
from collections.abc import Sequence
from numbers import Real
from typing import Any

import pandas as pd

from kaladont.lab.columns import Labels, label

# The columns whose values say nothing alone, as "nt" does not.
_TAKE_WORDS = ("start", "end", "first", "last", "require", "exclude", "weight", "pattern")


def is_numeric(column: "pd.Series[Any]") -> bool:
    return bool(pd.api.types.is_numeric_dtype(column) and column.dtype != bool)


def text(value: Any) -> str:
    """Write whole numbers in full, and others to three figures or to one decimal.

    >>> [text(v) for v in (26552.0, 26547.25, 0.012345, 1.5, None, True)]
    ['26,552', '26,547.2', '0.0123', '1.5', '–', 'yes']
    """
    if pd.isna(value):
        return "–"
    if pd.api.types.is_bool(value):
        return "yes" if value else "no"
    if not isinstance(value, Real) or not math.isfinite(value):
        return str(value)
    number = float(value)
    decimals = max(1, 2 - math.floor(math.log10(abs(number) or 1)))
    return f"{number:,.{decimals}f}".rstrip("0").rstrip(".")


def exact_text(value: Any) -> str:
    """Write a parameter unrounded, so that two of its values never look alike."""
    return f"{value:,.15g}" if isinstance(value, float) and not pd.isna(value) else text(value)


def group_names(
    runs: pd.DataFrame, columns: Sequence[str], labels: Labels | None = None, usual: str = "default"
) -> pd.Series:
    """Name each run by its values in some columns, as in "ilp, cbc" or "overlap 3"."""

    def part(column: str, value: Any) -> str:
        if pd.isna(value):
            return "whole list" if column == "sample" else ""
        if pd.api.types.is_bool(value):
            return label(column, labels) if value else ""
        is_clear = isinstance(value, str) and column not in _TAKE_WORDS
        return exact_text(value) if is_clear else f"{label(column, labels)} {exact_text(value)}"

    rows = runs[list(columns)].astype(object).to_numpy()
    names = [", ".join(filter(None, map(part, columns, row))) for row in rows]
    return pd.Series([name or (usual if columns else "") for name in names], runs.index, object)


def capital(phrase: str) -> str:
    return phrase[:1].upper() + phrase[1:]


def listed(names: Sequence[str]) -> str:
    """Join up to three names, and count the rest.

    >>> listed("ab"), listed("abcde")
    ('a and b', 'a, b and 3 more')
    """
    names = [*names[:2], f"{len(names) - 2} more"] if len(names) > 3 else list(names)
    comma = "; " if any("," in name for name in names) else ", "
    return " and ".join(filter(None, [comma.join(names[:-1]), names[-1]]))


def counted(column: "pd.Series[Any]") -> str:
    """Say how often each value occurs, as in "3 optimal, 1 feasible"."""
    return ", ".join(f"{n:,} {text(value)}" for value, n in column.value_counts().items())
