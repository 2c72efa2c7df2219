"""Summary tables. A cell is marked if it holds failures, time-outs or different strategies."""

from collections.abc import Sequence
from typing import NamedTuple

import pandas as pd

from kaladont.lab.columns import FAILURES, MAY_NEVER_COME, MEASURES, Labels, label
from kaladont.lab.marks import is_result, measured, with_private
from kaladont.lab.statistics import NAMES, RESAMPLES, centre, interval, units
from kaladont.lab.views import Table
from kaladont.lab.wording import (
    capital,
    counted,
    exact_text,
    group_names,
    is_numeric,
    listed,
    text,
)

_AMOUNTS = ("value", "bound", "gap", "shortfall", "change")  # one run's is given with all decimals
_MARKS = {
    "†": "† Runs that the time limit stopped: the time is a lower bound, and the result is the "
    "best so far.",
    "§": "§ Runs that never got there, each counted at its time limit.",
    "‡": "‡ Pools different strategies or variants. Add strategy to the rows to part them.",
    "¶": "¶ Holds a false bound: another run found a better chain.",
}


class Summary(NamedTuple):
    heading: str
    header: Sequence[str]
    numeric: Sequence[bool]
    rows: Sequence[Sequence[str]]
    note: str = ""
    naming: int = 1  # how many of the first columns name a row


def summarise(runs: pd.DataFrame, table: Table, labels: Labels | None = None) -> Summary:
    """Return a table as text, with a note that says what its numbers and marks are."""
    runs = with_private(runs)
    spread = group_names(runs, table.columns, labels)
    cells = [(group, value) for group in spread.unique() for value in table.values]
    header = [label(name, labels) for name in table.rows]
    for group, value in cells:
        is_enough = group and len(table.values) == 1
        header.append(group if is_enough else f"{group} {label(value, labels)}".strip())

    rows, parts, marks = [], [], set()
    for _, line in runs.groupby(list(table.rows), dropna=False, sort=False):
        row = [_row_name(name, line[name].iloc[0]) for name in table.rows]
        for group, value in cells:
            part = line[spread[line.index] == group]
            row.append(_cell(part, value, table))
            if is_numeric(runs[value]) and not part.empty:
                parts.append(part[~part["status"].isin(FAILURES)])
                marks |= set(row[-1])
        rows.append(row)

    numeric = [is_numeric(runs[name]) for name in (*table.rows, *(value for _, value in cells))]
    named = [label(value, labels) for value in table.values]
    subject = ", ".join(named) if len(named) < 3 else "results"
    heading = table.heading or f"{capital(subject)} by {listed(header[: len(table.rows)])}"
    notes = [_method(parts, table, labels), *(_MARKS[mark] for mark in _MARKS if mark in marks)]
    return Summary(heading, header, numeric, rows, " ".join(filter(None, notes)), len(table.rows))


def _row_name(column: str, value: object) -> str:
    if column == "sample" and pd.isna(value):
        return "whole list"
    return text(value) if column in MEASURES else exact_text(value)


def _cell(runs: pd.DataFrame, name: str, table: Table) -> str:
    if not is_numeric(runs[name]):
        values = runs["_outcome" if name == "status" else name].dropna()
        if values.nunique() == 1 and len(values) == len(runs) and name != "effect":
            return text(values.iloc[0])
        return counted(values) or "–"

    failed = runs["status"][runs["status"].isin(FAILURES) & is_result(name)]
    if len(failed) == len(runs):
        return ", ".join(failed.unique()) or "–"
    values = measured(runs, name)
    cut, mark = int(values["cut"].sum()), "§" if name in MAY_NEVER_COME else "†"
    if name in MAY_NEVER_COME and cut == len(runs):
        return "never"
    cell, remarks = _number(values["y"], runs["_instance"], name, table), []
    if cut == len(runs):
        cell += mark
    elif cut:
        remarks.append(f"{cut:,}{mark}")
    if is_result(name) and runs["_variant"].nunique() > 1:
        cell += "‡"
    if name == "bound" and runs["_refuted"].any():
        cell += "¶"
    if len(failed):
        remarks.append(counted(failed))
    return f"{cell} ({', '.join(remarks)})" if remarks else cell


def _number(values: pd.Series, instances: pd.Series, name: str, table: Table) -> str:
    statistic, known = table.statistic_of(name), values.dropna()
    if known.empty:
        return "–"
    is_exact = name in _AMOUNTS or not (name in MEASURES or is_result(name))
    if is_exact and known.nunique() == 1 and not table.level:
        return exact_text(float(known.iloc[0]))
    if statistic in ("min", "max"):
        return text(centre(known, statistic))
    sample = units(known, instances)
    number = text(round(centre(sample, statistic, table.shift), 12))
    if table.level and is_result(name):
        low, high = interval(sample, table.level, statistic, table.shift)
        if not pd.isna(low):
            return f"{number} [{text(round(low, 12))}, {text(round(high, 12))}]"
    return number


def _method(parts: Sequence[pd.DataFrame], table: Table, labels: Labels | None) -> str:
    """Say what the numbers are, unless each is one run's."""
    if max(map(len, parts), default=1) <= 1:
        return ""
    columns: dict[str, list[str]] = {}
    for value in table.values:
        if is_numeric(parts[0][value]):
            statistic = table.statistic_of(value)
            shift = f" (shift {exact_text(table.shift)})" if statistic == "shifted-geomean" else ""
            name = NAMES.get(statistic, statistic) + shift
            columns.setdefault(name, []).append(label(value, labels))
    instances = [part["_instance"].nunique() for part in parts]
    unit = "instances" if max(instances) > 1 else "runs"
    sizes = set(instances if max(instances) > 1 else map(len, parts)) - {0}
    over = f"{'up to ' if len(sizes) > 1 else ''}{max(sizes):,} {unit}"
    if len(columns) == 1:
        note = f"A number is the {next(iter(columns))} of {over}."
    else:
        kinds = "; ".join(f"the {name} of {' and '.join(of)}" for name, of in columns.items())
        note = f"Over {over}: {kinds}."
    has_seeds = any(len(part) > count > 1 for part, count in zip(parts, instances, strict=True))
    if has_seeds and not set(columns) <= {"minimum", "maximum"}:
        note += " The runs on one instance are averaged first."
    if table.level:
        note += (
            f" Brackets hold {table.level * 100:g}% percentile bootstrap intervals, from "
            f"{RESAMPLES:,} resamples of the {unit}, where there are at least three."
        )
    return note
