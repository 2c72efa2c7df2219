"""Reading a study, from a TOML file or a dict: its settings, its points and its views."""

import os
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from kaladont.errors import InputError
from kaladont.files import StrPath
from kaladont.lab.best_known import with_best_known
from kaladont.lab.columns import COLUMNS, DETAILS, MEASURES, NEED_BASELINE
from kaladont.lab.grids import SETTINGS, Block, Blocks, Grid, Point, beside, expand
from kaladont.lab.schema import blaming, check_key, checked, fits, parameter_types
from kaladont.lab.views import VIEWS, check_column, parse_view

VERSION = 1

Spec = StrPath | Mapping[str, Any]

# A user's strategy may have an option of such a name. Unless it holds tables, it is that option.
_YIELDING = ("test", "labels", "commands", "chains", "best_known")
_REPORTING: Block = {"about": "", "baseline": None, "compare": "value", "labels": {}}  # defaults


class Study(NamedTuple):
    path: Path  # for a dict, a name in the current folder
    points: Sequence[Point]
    outline: dict[str, Any]  # the settings and views of its report, which change no run's id
    certificates: bool = False
    chains: bool = False
    grace: float = 10.0


def read_study(path: Spec) -> Study:
    """Read a study from a file, or from a dict with the same keys, and refuse any mistake.

    >>> study = read_study({"source": "croatian-counts", "strategy": "greedy", "seed": range(3)})
    >>> len(study.points)
    3
    """
    if isinstance(path, Mapping):
        return _parse(Path("study"), _as_toml(path))
    try:
        document = tomllib.loads(Path(path).read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise InputError(f"Cannot read the study {path}: {error.strerror}.") from None
    except ValueError as error:
        raise InputError(f"{path} is not a TOML file in UTF-8: {error}.") from None
    with blaming(str(path)):
        return _parse(Path(path), document)


def _as_toml(value: Any) -> Any:
    """Copy a dict, with tuples, ranges, arrays and paths as TOML would give them."""
    if isinstance(value, Mapping):
        # Sources given by name are the user's own objects, and stay as they are.
        return {
            str(key): item if key == "source" and isinstance(item, Mapping) else _as_toml(item)
            for key, item in value.items()
        }
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, list | tuple | range):
        return list(map(_as_toml, value))
    return os.fspath(value) if isinstance(value, os.PathLike) else value


def _parse(path: Path, document: dict[str, Any]) -> Study:
    if (version := str(document.pop("version", VERSION))) != str(VERSION):
        remedy = "Upgrade kaladont" if version.isdecimal() else f"Write `version = {VERSION}`"
        raise InputError(f"This release reads version {VERSION}, not {version!r}. {remedy}.")
    held_back = [key for key in _YIELDING if not fits(document.get(key), Block | Blocks)]
    settings = _pop_settings(document, [key for key in SETTINGS if key not in held_back])
    if not settings.get("grace", 0) >= 0:
        raise InputError("grace: expected a number of seconds.")

    blocks, commands, grids = settings.pop("grid", []), settings.pop("commands", {}), []
    for number, own in enumerate(blocks or [{}], 1):
        place = f"grid {number}" if blocks else ""
        with blaming(place):
            grids.append(Grid(place, document, own, path.parent, commands))
    options = {option for grid in grids for option in grid.options}
    settings |= _pop_settings(document, [key for key in held_back if key not in options])
    points = expand(document, grids)
    if "best_known" in settings:
        with blaming("best_known"):
            points = with_best_known(points, beside(path.parent, settings.pop("best_known")))

    outline = {key: settings.pop(key, v) for key, v in {"title": path.stem, **_REPORTING}.items()}
    inputs = [*parameter_types(), *options, *{name for point in points for name in point.notes}]
    with blaming("baseline"):
        _check_baseline(outline["baseline"], points, inputs)
    with blaming("compare"):
        check_column(outline["compare"], list(MEASURES))
    columns = [c for c in (*inputs, *COLUMNS) if outline["baseline"] or c not in NEED_BASELINE]
    for key, kind in VIEWS.items():
        outline[f"{key}s"] = views = []
        for number, block in enumerate(settings.pop(key, []), 1):
            with blaming(f"{key} {number}"):
                views.append(asdict(parse_view(kind, block, columns)))
    return Study(path, points, outline, **settings)


def _pop_settings(document: dict[str, Any], keys: Sequence[str]) -> dict[str, Any]:
    settings = {}
    for key in keys:
        if key in document:
            value, kind = document.pop(key), SETTINGS[key]
            is_lone_block = kind == Blocks and isinstance(value, dict)
            settings[key] = checked(key, [value] if is_lone_block else value, kind)
    return settings


def _check_baseline(baseline: Any, points: Sequence[Point], inputs: Sequence[str]) -> None:
    if isinstance(baseline, str):
        is_note = any(fits(point.notes.get(baseline), float) for point in points)
        if not is_note and not baseline.startswith(DETAILS):
            raise InputError(f"No grid has a number named {baseline!r} in its notes.")
    else:
        for key in baseline or ():
            check_key(key, inputs, "parameter")
