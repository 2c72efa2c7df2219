"""A table of best known values, whose rows become notes on the runs of their instances."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from kaladont.errors import InputError
from kaladont.inputs import file_behind
from kaladont.lab.columns import LISTED
from kaladont.lab.schema import PARAMETER_DEFAULTS, plain
from kaladont.tables.cells import NUMBER, is_blank, read_decimals
from kaladont.tables.files import open_file
from kaladont.tables.rows import shown, split_text

_Row = Mapping[str, str]

# Runs that differ only in these are on the same instance, unless `seed` draws their samples.
_OF_THE_RUN = ("strategy", "time_limit", "repeat", "strategy_seed", "seed")


def best_known_notes(points: Sequence[Mapping[str, Any]], path: str) -> list[dict[str, Any]]:
    """Return, for the parameters of each run, the row of its instance as notes.

    A row names a source as the study does, or by its file's name, with or without the ending. A
    column that is named after one of the study's parameters tells a source's instances apart.
    """
    rows: dict[str, list[_Row]] = {}
    for row in _read(path):
        rows.setdefault(row["source"], []).append(row)
    parameters = {key for values in points for key in values} - {"source", *_OF_THE_RUN}
    if "sample" in parameters:
        parameters.add("seed")
    instances: dict[int, dict[str, str]] = {}  # of each row

    def notes(values: Mapping[str, Any]) -> dict[str, Any]:
        file, instance = file_behind(values["source"]), _instance(values)
        names = values["source"], Path(values["source"]).name, file.name, file.stem
        named = next((rows[name] for name in names if name in rows), [])
        if not (own := [row for row in named if _is_about(row, values, parameters)]):
            return {}
        if any(row != own[0] for row in own):
            raise InputError(f"{path} has several rows for {file.name}. Keep one.")
        first = instances.setdefault(id(own[0]), instance)
        if keys := sorted({key for key, _ in first.items() ^ instance.items()}):
            remedy = "Give each its path" if "source" in keys else f"Add a column {keys[0]!r}"
            raise InputError(f"One row of {path} fits several instances of {file.name}. {remedy}.")
        return {
            LISTED + name: float(cell) if NUMBER.fullmatch(cell) else cell
            for name, cell in own[0].items()
            if name != "source" and name not in parameters and not is_blank(cell)
        }

    found = list(map(notes, points))
    if not instances:
        example = Path(points[0]["source"]).name
        raise InputError(f"No row of {path} is for an instance of this study, such as {example}.")
    return found


def _read(path: str) -> list[_Row]:
    text = open_file(path).text
    delimiter = max(",;\t", key=text.lstrip().partition("\n")[0].count)
    header, *lines = [*filter(any, split_text(text, delimiter, path).rows)] or [()]
    names = [name.lower() for name in header]
    if not {"source", "value"} <= set(names):
        raise InputError(f"{path} needs a header with the columns source and value.")
    if long := [cells for cells in lines if any(cells[len(names) :])]:
        raise InputError(f"{path}: the row {shown(long[0])!r} has more cells than the header.")
    rows = [dict.fromkeys(names, "") | dict(zip(names, cells, strict=False)) for cells in lines]
    values, _ = read_decimals([row["value"] for row in rows], lambda _: path, delimiter)
    for row, value in zip(rows, values, strict=True):
        row["value"] = value
        if not is_blank(value) and not NUMBER.fullmatch(value):
            raise InputError(f"{path}: the value of {row['source']}, {value!r}, is no number.")
    return list(rows)


def _instance(point: Mapping[str, Any]) -> dict[str, str]:
    """Return the parameters that make a point's instance, but for those at their defaults."""
    values = {key: value for key, value in point.items() if key not in _OF_THE_RUN}
    seed = values.pop("sample_seed", point.get("seed", 0))
    if values.get("sample"):
        values["seed"] = seed
    return {key: _text(v) for key, v in values.items() if v != PARAMETER_DEFAULTS.get(key)}


def _is_about(row: _Row, point: Mapping[str, Any], parameters: set[str]) -> bool:
    """Say whether a row has a point's parameters. An empty cell stands for the default."""
    if point.get("sample") and "sample" not in row:
        return False
    usual = {key: _text(PARAMETER_DEFAULTS.get(key)) for key in parameters & row.keys()}
    return all((row[k] or v).lower() == _text(point.get(k, v)).lower() for k, v in usual.items())


def _text(value: Any) -> str:
    return "" if value is None else str(plain(value))
