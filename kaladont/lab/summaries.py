"""Summary tables. A cell is marked if it holds failures, time-outs or different strategies."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from kaladont.arrays import Ints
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
    "*": "* Holds proofs that are a strategy's claim, and were not checked.",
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
    runs = with_private(runs).reset_index(drop=True)
    spread = group_names(runs, table.columns, labels).to_numpy()
    cells = [(group, value) for group in dict.fromkeys(spread) for value in table.values]
    header = [label(name, labels) for name in table.rows]
    for group, value in cells:
        is_enough = group and len(table.values) == 1
        header.append(group if is_enough else f"{group} {label(value, labels)}".strip())

    numbers = {name: _Numbers(runs, name, table) for name in table.values if is_numeric(runs[name])}
    rows = []
    for key, line in runs.groupby(list(table.rows), dropna=False, sort=False):
        row, members = list(map(_row_name, table.rows, key)), line.index.to_numpy()
        for group, value in cells:
            part = members[spread[members] == group]
            row.append(numbers[value].cell(part) if value in numbers else _text(runs, value, part))
        rows.append(row)

    numeric = [is_numeric(runs[name]) for name in (*table.rows, *(value for _, value in cells))]
    named = [label(value, labels) for value in table.values]
    subject = ", ".join(named) if len(named) < 3 else "results"
    heading = table.heading or f"{capital(subject)} by {listed(header[: len(table.rows)])}"
    marks = {mark for column in numbers.values() for mark in column.marks}
    notes = [_method(numbers, table, labels), *(_MARKS[mark] for mark in _MARKS if mark in marks)]
    return Summary(heading, header, numeric, rows, " ".join(filter(None, notes)), len(table.rows))


def _row_name(column: str, value: object) -> str:
    if column == "sample" and pd.isna(value):
        return "whole list"
    return text(value) if column in MEASURES else exact_text(value)


def _text(runs: pd.DataFrame, name: str, part: Ints) -> str:
    values = runs["_outcome" if name == "status" else name].iloc[part].dropna()
    if values.nunique() == 1 and len(values) == len(part) and name != "effect":
        return text(values.iloc[0])
    return counted(values) or "–"


class _Size(NamedTuple):
    runs: int
    instances: int


class _Numbers:
    """Writes the cells of one numeric column, and keeps what the table's note must explain."""

    def __init__(self, runs: pd.DataFrame, name: str, table: Table) -> None:
        self._name, self._table = name, table
        self._y, self._cut = (values.to_numpy() for _, values in measured(runs, name).items())
        self._status, self._instance, self._variant, self._refuted = (
            runs[column].to_numpy() for column in ("status", "_instance", "_variant", "_refuted")
        )
        self._failed = runs["status"].isin(FAILURES).to_numpy() & is_result(name)
        self._claimed = runs["_outcome"].str.startswith("claimed").to_numpy(bool)
        self.marks: set[str] = set()
        self.sizes: set[_Size] = set()

    def cell(self, part: Ints) -> str:
        """Return the cell for the runs at these positions."""
        failures = self._status[part[self._failed[part]]]
        if len(failures) == len(part):
            return ", ".join(dict.fromkeys(failures)) or "–"
        cut, mark = self._cut[part].sum(), "§" if self._name in MAY_NEVER_COME else "†"
        if cut == len(part) and self._name in MAY_NEVER_COME:
            return "never"

        cell, remarks = self._number(part[~np.isnan(self._y[part])]), []
        if cut == len(part):
            cell += mark
        elif cut:
            remarks.append(f"{cut:,}{mark}")
        if is_result(self._name) and len(set(self._variant[part])) > 1:
            cell += "‡"
        if self._name == "time_to_proof" and self._claimed[part].any():
            cell += "*"
        if self._name == "bound" and self._refuted[part].any():
            cell += "¶"
        if len(failures):
            remarks.append(counted(pd.Series(failures)))
        if remarks:
            cell += f" ({', '.join(remarks)})"
        self.marks |= _MARKS.keys() & set(cell)
        return cell

    def _number(self, known: Ints) -> str:
        if not len(known):
            return "–"
        name, table, values = self._name, self._table, self._y[known]
        self.sizes.add(_Size(len(known), len(set(self._instance[known]))))
        is_exact = name in _AMOUNTS or not (name in MEASURES or is_result(name))
        if is_exact and values.min() == values.max() and not table.level:
            return exact_text(float(values[0]))
        statistic = table.statistic_of(name)
        if statistic in ("min", "max"):
            return text(centre(values, statistic))
        sample = units(values, self._instance[known])
        # Rounding keeps a shift that was added and taken off from leaving a trace.
        number = text(round(centre(sample, statistic, table.shift), 12))
        if table.level and is_result(name):
            low, high = np.round(interval(sample, table.level, statistic, table.shift), 12)
            if not np.isnan(low):
                return f"{number} [{text(low)}, {text(high)}]"
        return number


def _method(numbers: Mapping[str, _Numbers], table: Table, labels: Labels | None) -> str:
    """Say what the numbers are, unless each is one run's."""
    sizes = {size for column in numbers.values() for size in column.sizes}
    if all(size.runs == 1 for size in sizes):
        return ""
    columns: dict[str, list[str]] = {}
    for value in numbers:
        statistic = table.statistic_of(value)
        shift = f" (shift {exact_text(table.shift)})" if statistic == "shifted-geomean" else ""
        columns.setdefault(NAMES.get(statistic, statistic) + shift, []).append(label(value, labels))
    unit = "instances" if any(size.instances > 1 for size in sizes) else "runs"
    counts = {getattr(size, unit) for size in sizes}
    over = f"{'up to ' if len(counts) > 1 else ''}{max(counts):,} {unit}"
    if len(columns) == 1:
        note = f"A number is the {next(iter(columns))} of {over}."
    else:
        kinds = "; ".join(f"the {name} of {' and '.join(of)}" for name, of in columns.items())
        note = f"Over {over}: {kinds}."
    has_seeds = any(size.runs > size.instances > 1 for size in sizes)
    if has_seeds and not set(columns) <= {"minimum", "maximum"}:
        note += " The runs on one instance are averaged first."
    if table.level:
        note += (
            f" Brackets hold {table.level * 100:g}% percentile bootstrap intervals, from "
            f"{RESAMPLES:,} resamples of the {unit}, where there are at least three."
        )
    return note
