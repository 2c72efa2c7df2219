"""The figures, tables and tests of a study that asks for none."""

from collections.abc import Sequence

import pandas as pd

from kaladont.lab.columns import LISTED
from kaladont.lab.naming import is_numeric
from kaladont.lab.views import Figure, Kind, PairedTest, Table

_MANY = 6  # instances: the fewest on which a paired test can reach p < 0.05


def default_figures(runs: pd.DataFrame, factors: Sequence[str]) -> list[Figure]:
    """Put a swept number on the x axis if there is one, and otherwise compare strategies.

    Where strategies meet on an instance, their lengths look alike, so the shortfall is shown.
    """
    is_contest, is_large = _is_contest(runs), runs["_instance"].nunique() >= _MANY
    y = "shortfall_percent" if is_contest else _size(runs)
    swept = [name for name in factors if is_numeric(runs[name]) and runs[name].nunique() > 2]
    if is_contest and not (swept and runs["strategy"].nunique() == 1):
        series = ["instance"] if runs["_instance"].nunique() > 1 and not is_large else []
        kind: Kind | None = "box" if is_large else None
        figures = [Figure(["strategy"], v, series, kind, ["y"]) for v in (y, "seconds")]
    else:
        x = swept[:1] or factors
        series = [name for name in factors if name not in x]
        if swept[:1] == ["sample"]:
            x = ["words"]  # which the whole list has too
        figures = [Figure(x, y, series), Figure(x, "seconds", series, log=["y"])]
    if runs["_trace"].map(len).any():
        figures.append(Figure(kind="trace"))
    if is_contest and is_large:
        is_reached = runs["time_to_target"].notna().any()
        figures.append(Figure(kind="profile", y="time_to_target" if is_reached else "value"))
        if runs["time_to_proof"].notna().any():
            figures.append(Figure(kind="solved"))
    return figures


def default_tables(runs: pd.DataFrame, factors: Sequence[str]) -> list[Table]:
    """Begin, if there is anything to compare, with the table that papers print."""
    size = _size(runs)
    if not _is_contest(runs):
        return [Table(factors, [size, "bound", "status", "seconds"])]
    tables = [
        Table(["instance"], [size], ["strategy"], beside=["best_known"]),
        Table(factors, [size, "shortfall", "bound", "status", "seconds"]),
    ]
    if runs["_instance"].nunique() > 1:
        overall = Table(
            ["strategy"],
            ["shortfall_percent", "seconds", "status"],
            heading="Over all instances",
            statistic={"seconds": "shifted-geomean"},
            interval=True,
        )
        tables.insert(1, overall)
    return tables


def default_tests(runs: pd.DataFrame) -> list[PairedTest]:
    """Test the study's first strategy against the rest."""
    has_rivals = runs.groupby("_instance")["_variant"].nunique().max() > 1
    is_worthwhile = has_rivals and runs["_instance"].nunique() >= _MANY
    return [PairedTest([runs["_variant"].iloc[0]])] if is_worthwhile else []


def _is_contest(runs: pd.DataFrame) -> bool:
    """Say whether a strategy is set against another, or against a table of best known values."""
    return f"{LISTED}value" in runs or runs.groupby("_instance")["_variant"].nunique().max() > 1


def _size(runs: pd.DataFrame) -> str:
    """Return the column that the strategies maximise."""
    return "value" if (runs["value"] - runs["length"]).abs().max() > 0 else "length"
