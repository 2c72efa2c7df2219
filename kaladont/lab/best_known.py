"""A table of best known values, whose rows become notes on the runs of their instances."""

import csv
import io
from collections.abc import Mapping, Sequence
from contextlib import suppress
from math import isfinite
from pathlib import Path
from typing import Any

from kaladont.errors import InputError
from kaladont.files import read_unicode
from kaladont.lab.columns import LISTED
from kaladont.lab.grids import Point
from kaladont.lab.schema import PARAMETER_DEFAULTS, plain

_Row = Mapping[str, str]

# Runs that differ only in these are on the same instance, unless `seed` draws their samples.
_OF_THE_RUN = ("strategy", "time_limit", "repeat", "strategy_seed", "seed")


def with_best_known(points: Sequence[Point], path: str) -> list[Point]:
    """Note on each point the row of its instance, if it has one.

    A row names a source as the study does, or by its file's name, with or without the ending. A
    column that is named after one of the study's parameters tells a source's instances apart.
    """
    rows: dict[str, list[_Row]] = {}
    for row in _read(path):
        rows.setdefault(row["source"], []).append(row)
    parameters = {key for point in points for key in point.values} - {"source"}
    instances: dict[int, dict[str, str]] = {}  # of each row

    def noted(point: Point) -> Point:
        instance, source = _instance(point), Path(point.values["source"])
        named = rows.get(instance["source"]) or rows.get(source.name) or rows.get(source.stem, [])
        own = [row for row in named if _is_about(row, point, parameters)]
        if not own:
            return point
        if any(row != own[0] for row in own):
            raise InputError(f"{path} has several rows for {source.name}. Keep one.")
        first = instances.setdefault(id(own[0]), instance)
        if differing := sorted({key for key, _ in first.items() ^ instance.items()}):
            remedy = (
                "Give its folder" if "source" in differing else f"Add a column {differing[0]!r}"
            )
            raise InputError(
                f"One row of {path} fits several instances of {source.name}. {remedy}."
            )
        cells = {k: v for k, v in own[0].items() if v and k != "source" and k not in parameters}
        notes = {LISTED + name: _number_or_text(cell) for name, cell in cells.items()}
        return point._replace(notes={**point.notes, **notes})

    points = list(map(noted, points))
    if not instances:
        example = Path(points[0].values["source"]).name
        raise InputError(f"No row of {path} is for an instance of this study, such as {example}.")
    return points


def _read(path: str) -> list[_Row]:
    header, *lines = [*filter(any, csv.reader(io.StringIO(read_unicode(path))))] or [[]]
    header = [name.strip().lower() for name in header]
    if not {"source", "value"} <= set(header):
        raise InputError(f"{path} needs a header with the columns source and value.")
    rows: list[_Row] = []
    for cells in lines:
        row = dict.fromkeys(header, "") | dict(zip(header, map(str.strip, cells), strict=False))
        if any(cells[len(header) :]):
            raise InputError(f"{path}: the row of {row['source']} has more cells than the header.")
        if row["value"] and isinstance(_number_or_text(row["value"]), str):
            raise InputError(
                f"{path}: the value of {row['source']}, {row['value']!r}, is no number."
            )
        rows.append(row)
    return rows


def _instance(point: Point) -> dict[str, str]:
    """Return the parameters that make a point's instance, but for those at their defaults."""
    values = {key: value for key, value in point.values.items() if key not in _OF_THE_RUN}
    seed = values.pop("sample_seed", point.values.get("seed", 0))
    if values.get("sample"):
        values["seed"] = seed
    return {key: _text(v) for key, v in values.items() if v != PARAMETER_DEFAULTS.get(key)}


def _is_about(row: _Row, point: Point, parameters: set[str]) -> bool:
    """Say whether a row has a point's parameters. An empty cell stands for the default."""
    if point.values.get("sample") and "sample" not in row:
        return False
    for key in parameters & row.keys():
        default = _text(PARAMETER_DEFAULTS.get(key))
        value = _text(point.values[key]) if key in point.values else default
        if (row[key] or default).lower() != value.lower():
            return False
    return True


def _text(value: Any) -> str:
    return "" if value is None else str(plain(value))


def _number_or_text(cell: str) -> str | float:
    with suppress(ValueError):
        if isfinite(number := float(cell)):
            return number
    return cell
