"""A report's tables as text. A cell is marked if it holds failures, time-outs or a mixture."""

from collections.abc import Collection, Sequence
from itertools import product
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from pandas.api.types import is_any_real_numeric_dtype as is_numeric

from kaladont.arrays import Ints
from kaladont.errors import InputError
from kaladont.lab import statistics
from kaladont.lab.columns import FAILURES, MAY_NEVER_COME, MEASURES, MORE_IS_BETTER, Labels, label
from kaladont.lab.results import difference, exact_text, frequencies, group_names, text
from kaladont.lab.statistics import cut_short, is_result, measured
from kaladont.lab.views import PairedTest, Statistic, Table
from kaladont.wording import listed, sentence

_AMOUNTS = ("value", "bound", "gap", "shortfall", "change")  # one run's is given with all decimals
_SIZES = ("value", "length")
_LIMITS = ("bound", "best_known")
_STATISTICS = {
    "shifted-geomean": "shifted geometric mean (shift {})",
    "min": "minimum",
    "max": "maximum",
    "std": "standard deviation",
}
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
    bold: Collection[tuple[int, int]] = ()  # cells, by row and column


class _Cell(NamedTuple):
    text: str
    merit: float = -np.inf  # the more the better; by default it cannot be the best of its row


def summarise(runs: pd.DataFrame, table: Table, labels: Labels) -> Summary:
    """Return a table as text, with a note that says what its numbers and marks are."""
    runs = runs.reset_index(drop=True)
    spread = group_names(runs, table.columns, labels).to_numpy()
    groups = list(dict.fromkeys(spread))
    beside = [_Column(runs, name, "mean", table) for name in table.beside]
    values = [
        _Column(runs, name, statistic, table)
        for name in table.values
        for statistic in table.statistics_of(name)[: None if is_numeric(runs[name]) else 1]
    ]
    header = [label(name, labels) for name in (*table.rows, *table.beside)]
    for group, column in product(groups, values):
        is_enough = group and len(table.values) == 1
        parts = [group, "" if is_enough else label(column.name, labels)]
        if sum(other.name == column.name for other in values) > 1:
            parts.append(column.statistic)
        header.append(" ".join(filter(None, parts)))

    naming = len(table.rows) + len(beside)
    is_contest = table.bold and len(groups) > 1 and {"strategy", "variant"} & set(table.columns)
    rows: list[list[str]] = []
    bold = set()
    for key, line in runs.groupby(list(table.rows), dropna=False, sort=False):
        members = line.index.to_numpy()
        cells = [c.cell(members[spread[members] == group]) for group, c in product(groups, values)]
        for at, cell in enumerate(cells if is_contest else ()):
            rivals = cells[at % len(values) :: len(values)]
            if cell.merit == max(rival.merit for rival in rivals) > -np.inf:
                bold.add((len(rows), naming + at))
        cells = [column.cell(members) for column in beside] + cells
        rows.append([*map(_row_name, table.rows, key), *(cell.text for cell in cells)])

    shown = [*table.rows, *(column.name for column in (*beside, *values * len(groups)))]
    named = [label(value, labels) for value in table.values]
    subject = ", ".join(named) if len(named) < 3 else "results"
    heading = table.heading or f"{sentence(subject)} by {listed(header[: len(table.rows)])}"
    marks = {mark for column in (*beside, *values) for mark in column.marks}
    notes = [_method(values, table, labels), "The best in each row is in bold." if bold else ""]
    note = " ".join(filter(None, notes + [_MARKS[mark] for mark in _MARKS if mark in marks]))
    numeric = [is_numeric(runs[name]) for name in shown]
    return Summary(heading, header, numeric, rows, note, len(table.rows), bold)


def _row_name(column: str, value: object) -> str:
    if column == "sample" and pd.isna(value):
        return "whole list"
    return text(value) if column in MEASURES else exact_text(value)


class _Column:
    """Writes the cells of one column, and keeps what the table's note must explain."""

    def __init__(self, runs: pd.DataFrame, name: str, statistic: Statistic, table: Table) -> None:
        self.name, self.statistic, self._table = name, statistic, table
        self._runs = {column: runs[column].to_numpy() for column in runs}
        self._is_numeric = is_numeric(runs[name])
        self._y, self._cut = (values.to_numpy() for _, values in measured(runs, name).items())
        self._failed = runs["status"].isin(FAILURES).to_numpy() & is_result(name)
        self.marks: set[str] = set()
        self.sizes: set[tuple[int, int]] = set()  # the runs and the instances behind each number

    def cell(self, part: Ints) -> _Cell:
        """Return the cell for the runs at these positions."""
        name = self.name
        if not self._is_numeric:
            return _Cell(self._words(part))
        failures = self._runs["status"][part[self._failed[part]]]
        if len(failures) == len(part):
            return _Cell(", ".join(dict.fromkeys(failures)) or "–")
        cut, mark = self._cut[part].sum(), "§" if name in MAY_NEVER_COME else "†"
        if cut == len(part) and name in MAY_NEVER_COME:
            return _Cell("never")

        number, cell = self._number(part[~np.isnan(self._y[part])])
        has_chain = (self._runs["length"][part].astype(float) > 0).any()
        if name in _SIZES and not has_chain:
            cell = "no chain"
        cell += (mark if cut == len(part) else "") + self._marks_of(part)
        remarks = [
            f"{cut:,}{mark}" if 0 < cut < len(part) else "",
            frequencies(pd.Series(failures)) if len(failures) else "",
            "new record" if name in _SIZES and self._runs["_new_record"][part].any() else "",
            "conflict" if name in _LIMITS and self._runs["_conflict"][part].any() else "",
        ]
        if any(remarks):
            cell += f" ({', '.join(filter(None, remarks))})"
        self.marks |= _MARKS.keys() & set(cell)

        has_direction = name in MEASURES and is_result(name) and self.statistic != "std"
        is_whole = not len(failures) and has_chain and not np.isnan(number)
        if not has_direction or not is_whole or (cut == len(part) and name.endswith("seconds")):
            return _Cell(cell)
        return _Cell(cell, number if name in MORE_IS_BETTER else -number)

    def _words(self, part: Ints) -> str:
        values = pd.Series(self._runs["_outcome" if self.name == "status" else self.name][part])
        if values.nunique() == 1 and values.notna().all() and self.name != "effect":
            return text(values.iloc[0])
        return frequencies(values) or "–"

    def _marks_of(self, part: Ints) -> str:
        outcomes = self._runs["_outcome"][part]
        applies = {
            "‡": is_result(self.name) and len(set(self._runs["_variant"][part])) > 1,
            "*": self.name == "time_to_proof" and any(o.startswith("claimed") for o in outcomes),
            "¶": self.name == "bound" and self._runs["_refuted"][part].any(),
        }
        return "".join(mark for mark in applies if applies[mark])

    def _number(self, known: Ints) -> tuple[float, str]:
        """Return the statistic of the runs that have a value, and its text."""
        name, table, statistic, values = self.name, self._table, self.statistic, self._y[known]
        if len(known) < (2 if statistic == "std" else 1):
            return np.nan, "–"
        instances = self._runs["_instance"][known]
        self.sizes.add((len(known), len(set(instances))))
        is_exact = name in _AMOUNTS or not (name in MEASURES or is_result(name))
        if is_exact and values.min() == values.max() and not table.level and statistic != "std":
            return values[0], exact_text(float(values[0]))
        if statistic in ("min", "max"):
            return (extreme := statistics.centre(values, statistic)), text(extreme)
        sample = statistics.units(values, instances)
        number = statistics.centre(sample, statistic, table.shift)
        level = table.level if is_result(name) else 0
        return number, text(number) + _brackets(sample, level, statistic, table.shift)


def _brackets(sample: Any, level: float, statistic: Statistic = "mean", shift: float = 1) -> str:
    """Return a confidence interval to follow a number, if one is wanted and there is one."""
    low, high = statistics.interval(sample, level, statistic, shift) if level else (np.nan, np.nan)
    return "" if np.isnan(low) else f" [{text(low)}, {text(high)}]"


def _method(values: Sequence[_Column], table: Table, labels: Labels) -> str:
    """Say what the numbers are, unless each is one run's."""
    sizes = {size for column in values for size in column.sizes}
    if all(runs == 1 for runs, _ in sizes):
        return ""
    columns: dict[str, list[str]] = {}
    for column in (column for column in values if column.sizes):
        kind = _STATISTICS.get(column.statistic, column.statistic).format(exact_text(table.shift))
        columns.setdefault(kind, []).append(label(column.name, labels))
    unit = "instances" if any(instances > 1 for _, instances in sizes) else "runs"
    counts = {instances if unit == "instances" else runs for runs, instances in sizes}
    over = f"{'up to ' if len(counts) > 1 else ''}{max(counts):,} {unit}"
    kinds = "; ".join(f"the {kind} of {' and '.join(of)}" for kind, of in columns.items())
    note = f"Over {over}: {kinds}."
    if len(columns) == 1:
        note = f"A number is the {next(iter(columns))} of {over}."
    has_seeds = any(runs > instances > 1 for runs, instances in sizes)
    if has_seeds and not set(columns) <= {"minimum", "maximum"}:
        note += " The runs on one instance are averaged first."
    if table.level:
        note += (
            f" Brackets hold {table.level * 100:g}% percentile bootstrap intervals, from "
            f"{statistics.RESAMPLES:,} resamples of the {unit}, where there are at least three."
        )
    return note


def paired_table(
    runs: pd.DataFrame, test: PairedTest, first: str, others: Sequence[str], labels: Labels
) -> Summary:
    """Test `first` against each of the others, all named as in the column `strategy`."""
    values = measured(runs, test.value).assign(instance=runs["_instance"], name=runs["strategy"])
    means = values.pivot_table("y", "instance", "name", statistics.centre, dropna=False)
    means = means.reindex(columns=[first, *others])
    is_more_better = test.value in MORE_IS_BETTER
    rows, p_values = [], []
    for other in others:
        ahead = difference(means[first], means[other]).dropna()
        if len(ahead):
            wins, ties, losses, p = statistics.paired(ahead if is_more_better else -ahead)
            counts = map(text, (len(ahead), wins, ties, losses))
            mean = text(statistics.centre(ahead)) + _brackets(ahead, 0.95)
            rows.append([other, *counts, mean, _p(p)])
            p_values.append(p)
    if not rows:
        raise InputError(f"{first} meets no other.")

    header = ["against", "instances", "wins", "ties", "losses", "mean difference", "p"]
    better = "more" if is_more_better else "less"
    note = (
        f"A win is an instance on which {first} has {better} than the other, with seeds averaged. "
        "The difference is its number less the other's, with a 95% bootstrap interval. p is from "
        "Wilcoxon's signed-rank test, two-sided and without the ties."
    )
    if len(rows) > 1:
        header.append("p (Holm)")
        rows = [[*row, _p(p)] for row, p in zip(rows, statistics.holm(p_values), strict=True)]
        note += f" Holm's method adjusts it for the {len(rows)} tests."
    tested = values[values["name"].isin([first, *others])]
    if cut := tested["cut"].sum():
        note += f" Included are {cut:,} of {len(tested):,} runs that {cut_short(test.value)}."
    if lost := tested["y"].isna().sum():
        note += f" Left out, having failed or lacking a value: {lost:,} of the runs."
    heading = test.heading or f"Paired test of {first}: {label(test.value, labels)}"
    return Summary(heading, header, [False] + [True] * (len(header) - 1), rows, note)


def _p(value: float) -> str:
    return "< 0.0001" if value < 1e-4 else f"{value:.2g}"
