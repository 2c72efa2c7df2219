"""Reading a study, from a TOML file or a dict: its settings, its points and its views."""

import os
import re
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from fnmatch import fnmatchcase
from glob import glob
from itertools import product
from math import prod
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from kaladont.errors import InputError
from kaladont.files import StrPath
from kaladont.lab.best_known import best_known_notes
from kaladont.lab.columns import COLUMNS, DETAILS, MEASURES, NEED_BASELINE, RESERVED
from kaladont.lab.plugins import Plugin, find_plugin
from kaladont.lab.programs import Program
from kaladont.lab.schema import PARAMETER_TYPES, SEEDS, blaming, check_key, checked, fits, parsed
from kaladont.lab.views import VIEWS, check_column, parse_view
from kaladont.strategies import STRATEGIES
from kaladont.tables.datasets import datasets

VERSION = 1
MOST_RUNS = 100_000

_Block = Mapping[str, Any]
_Blocks = Sequence[_Block]
Spec = StrPath | _Block
_Notes = Mapping[str, str | float]

_RANGE = re.compile(r"(\d{1,18})\.\.(\d{1,18})")
_MAKER = re.compile(r"(overlaps:|ladders:\d+:|)(.*)", re.S)  # how a graph is made, and from what
# Parameters and settings whose names an older study may use for an option or a note of its own.
_YIELDING = {
    *("weight", "group", "undirected", "simple", "treat", "keys_from", "at_most", "at_least"),
    *("per_group", "via", "avoid", "one_way", "largest_component", "start_near"),
    *("sample_seed", "strategy_seed", "test", "labels", "commands", "chains", "best_known"),
}


@dataclass(frozen=True)
class Settings:
    """The keys of a study that are no parameters of its runs."""

    title: str = ""
    about: str = ""
    baseline: str | Mapping[str, str | float | bool] | None = None
    compare: str = "value"
    labels: Mapping[str, str] = field(default_factory=dict)
    best_known: str = ""
    commands: Mapping[str, Sequence[str]] = field(default_factory=dict)
    certificates: bool = False
    chains: bool = False
    grace: float = 10.0
    grid: _Blocks = ()
    table: _Blocks = ()
    figure: _Blocks = ()
    test: _Blocks = ()

    def __post_init__(self) -> None:
        if not self.grace >= 0:
            raise InputError("grace: expected a number of seconds.")


_SETTINGS = list(asdict(Settings()))


class Point(NamedTuple):
    """One combination of a grid's values."""

    place: str  # where in the file, for messages
    values: Mapping[str, Any]
    options: Mapping[str, Any]  # those of the strategy
    notes: _Notes
    plugin: Plugin
    source: Any  # what `load` is given; `values` has its name


class Study(NamedTuple):
    path: Path  # for a dict, a name in the current folder
    settings: Settings
    points: Sequence[Point]
    outline: dict[str, Any]  # the settings and views of its report, which change no run's id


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
    # A key such as `chains = 4` is a setting only if no strategy has an option of that name.
    unsure = {k for k in _YIELDING & set(document) if not fits(document[k], _Block | _Blocks)}
    given = {key: document.pop(key) for key in _SETTINGS if key in document and key not in unsure}
    points = _expand(document, parsed(Settings, given), path.parent)
    unsure -= {option for point in points for option in point.options}
    given |= {key: document.pop(key) for key in _SETTINGS if key in unsure}
    _check_used(document, points)
    settings = parsed(Settings, {"title": path.stem} | given)

    if settings.best_known:
        with blaming("best_known"):
            table = beside(path.parent, settings.best_known)
            rows = best_known_notes([point.values for point in points], table)
        points = [p._replace(notes={**p.notes, **row}) for p, row in zip(points, rows, strict=True)]
    return Study(path, settings, points, _outline(settings, points))


def _outline(settings: Settings, points: Sequence[Point]) -> dict[str, Any]:
    """Return what the report needs, checked against the columns that the runs will have."""
    inputs = set(PARAMETER_TYPES).union(*({*point.options, *point.notes} for point in points))
    baseline = settings.baseline
    with blaming("baseline"):
        if isinstance(baseline, Mapping):
            for key in baseline:
                check_key(key, inputs, "parameter")
        elif baseline and not baseline.startswith(DETAILS):
            notes = (point.notes.get(baseline) for point in points)
            if not any(isinstance(note, int | float) for note in notes):
                raise InputError(f"No grid has a number named {baseline!r} in its notes.")
    with blaming("compare"):
        check_column(settings.compare, MEASURES)

    kept = ("title", "about", "baseline", "compare", "labels")
    outline = {key: getattr(settings, key) for key in kept}
    columns = [name for name in (*inputs, *COLUMNS) if baseline or name not in NEED_BASELINE]
    for key, kind in VIEWS.items():
        outline[f"{key}s"] = views = []
        for number, block in enumerate(getattr(settings, key), 1):
            with blaming(f"{key} {number}"):
                views.append(asdict(parse_view(kind, block, columns)))
    return outline


def _expand(shared: _Block, settings: Settings, folder: Path) -> list[Point]:
    """Return the points of every grid. A study without a [[grid]] has one that adds nothing."""
    points: list[Point] = []
    for number, own in enumerate(settings.grid or [{}], 1):
        place = f"grid {number}" if settings.grid else ""
        with blaming(place):
            notes = checked("notes", shared.get("notes", {}), _Notes)
            notes = notes | checked("notes", own.get("notes", {}), _Notes)
            keys = {**shared, **own, "notes": notes}
            strategies = _several("strategy", keys.pop("strategy", "exact"))
            with blaming("strategy"):
                plugins = [_plugin(each, folder, settings.commands) for each in strategies]
            grid = list(_grid(place, keys, plugins, folder, earlier=len(points)))
            _check_used(own, grid)
        points += grid
    return points


def _grid(
    place: str, keys: _Block, plugins: Sequence[Plugin], folder: Path, earlier: int
) -> Iterator[Point]:
    """Yield a grid's points, unless they are too many to follow those of the `earlier` grids."""
    takes = [plugin.option_types() for plugin in plugins]
    options = {option for types in takes for option in types}
    parameters = {k: v for k, v in PARAMETER_TYPES.items() if k not in options & _YIELDING}
    for name in keys["notes"]:
        yields = name in _YIELDING and name not in (*keys, *SEEDS)
        if name in (*parameters, *options, *RESERVED) and not yields:
            raise InputError(f"notes: {name!r} is already a column. Choose another name.")
    if "source" not in keys:
        raise InputError("The key 'source' is missing. Add one, such as source = 'words.txt'.")

    sources = _sources(keys["source"], folder)
    axes = _axes({**keys, "source": list(sources)}, parameters)
    # A strategy's seed is not an axis of its own, but follows the study's.
    unseeded = {key: value for key, value in keys.items() if key != "seed"}
    option_axes = [_axes(unseeded, types) for types in takes]
    variants = sum(prod(map(len, own.values())) for own in option_axes)
    _check_size(earlier + variants * prod(map(len, axes.values())))

    for values in _combinations(axes):
        seed, source = values.get("strategy_seed", values.get("seed")), sources[values["source"]]
        for plugin, types, own in zip(plugins, takes, option_axes, strict=True):
            named = values | {"strategy": plugin.name}
            seeded = {"seed": seed} if "seed" in types and seed is not None else {}
            for chosen in _combinations(own):
                yield Point(place, named, chosen | seeded, keys["notes"], plugin, source)


def _check_used(block: _Block, points: Sequence[Point]) -> None:
    """Refuse a key that has no effect on any of these points."""
    used = {"notes"}.union(*map(_keys_used, points))
    if (key := next((key for key in block if key not in used), None)) is None:
        return
    if key in _SETTINGS:
        raise InputError(f"The key {key!r} belongs above the first [[grid]].")
    if key in SEEDS:
        raise InputError(
            f"Nothing here uses {key!r}: it draws no sample, and seeds no strategy. "
            "To time a run again, use repeat = [1, 2, 3]."
        )
    plugins = {point.plugin.name: point.plugin for point in points}.values()
    options = [k for plugin in (*plugins, *map(Plugin, STRATEGIES)) for k in plugin.option_types()]
    check_key(key, [*PARAMETER_TYPES, *options, *_SETTINGS, "notes"])
    raise InputError(f"No strategy here takes {key!r}. Remove it, or add one that does.")


def _keys_used(point: Point) -> set[str]:
    used = (point.values.keys() - SEEDS) | (point.options.keys() - {"seed"})
    if point.values.get("sample"):
        used.add("sample_seed" if "sample_seed" in point.values else "seed")
    if "seed" in point.options:
        used.add("strategy_seed" if "strategy_seed" in point.values else "seed")
    return used


def beside(folder: Path, name: str) -> str:
    """Prefer a file beside the study, so that the two can move together."""
    maker, file = _MAKER.findall(name)[0]
    path = folder / os.path.expanduser(file)  # noqa: PTH111 (Path's may raise)
    return maker + str(path) if path.is_file() else name


def _plugin(strategy: Any, folder: Path, commands: _Block) -> Plugin:
    if commands and isinstance(strategy, str) and ":" not in strategy:
        check_key(strategy, [*STRATEGIES, *commands], "strategy named")
        if strategy in commands:
            return Program.of(strategy, commands[strategy], folder)
    return find_plugin(strategy, folder)


def _sources(given: Any, folder: Path) -> dict[str, Any]:
    """Return each source by its name. One that is an object has its name from a mapping."""
    if isinstance(given, Mapping) and given:
        return {str(k): os.fspath(s) if isinstance(s, os.PathLike) else s for k, s in given.items()}
    sources: dict[str, Any] = {}
    for number, source in enumerate(_several("source", given), 1):
        if isinstance(source, str | int | float | Mapping | None):
            pattern = checked("source", source, str)
            with blaming("source"):
                sources |= {name: name for name in _matches(pattern, folder)}
        else:
            sources[f"source {number}"] = source
    return sources


def _matches(source: str, folder: Path) -> list[str]:
    """Return the sources that a name stands for: itself, or those of its ranges or its pattern."""
    maker, name = _MAKER.findall(source)[0]
    if (folder / name).is_file() or Path(name).is_file():
        return [source]
    if ranges := [_range(found) for found in _RANGE.finditer(name)]:
        _check_size(prod(map(len, ranges)))
        filled = (_RANGE.sub(str(number), source, count=1) for number in ranges[0])
        return [match for each in filled for match in _matches(each, folder)]
    if not set("*?[") & set(name):
        return [source]
    pattern = os.path.expanduser(name)  # noqa: PTH111
    for root in (folder, Path()):
        matched = glob(pattern, root_dir=root, recursive=True)  # noqa: PTH207 (it may be absolute)
        if names := [file for file in matched if (root / file).is_file()]:
            break
    else:
        names = [dataset for dataset in datasets() if "/" in name and fnmatchcase(dataset, name)]
    if not names:
        raise InputError(f"No file beside the study, and no data set, matches {source!r}.")
    names.sort(key=lambda name: re.sub(r"\d+", lambda n: n[0].zfill(20), name))  # g2 before g10
    return [maker + name for name in names]


def _range(found: re.Match[str]) -> range:
    numbers = range(int(found[1]), int(found[2]) + 1)
    if not numbers:
        raise InputError(f"The range {found[0]} is empty. Put the lower number first.")
    _check_size(len(numbers))
    return numbers


def _check_size(runs: int) -> None:
    if runs > MOST_RUNS:
        raise InputError(f"That makes {runs:,} runs, and a study may have {MOST_RUNS:,}. Split it.")


def _several(key: str, value: Any) -> list[Any]:
    if isinstance(value, list) and not value:
        raise InputError(f"{key} = []: give at least one value, or leave the key out.")
    return value if isinstance(value, list) else [value]


def _axes(keys: _Block, types: _Block) -> dict[str, list[Any]]:
    """Return the values to try for each of the keys that has a type."""
    return {key: _axis(key, value, types[key]) for key, value in keys.items() if key in types}


def _axis(key: str, value: Any, annotation: Any) -> list[Any]:
    """A list is the values to try, unless it is one value, as a list of words is to `require`."""
    is_one = fits(value, annotation) and (key == "keys_from" or not fits(0, annotation))
    takes_ranges = key == "part" or (fits(0, annotation) and not fits("0..1", annotation))
    values: list[Any] = []
    for item in [value] if is_one else _several(key, value):
        if takes_ranges and isinstance(item, str) and (found := _RANGE.fullmatch(item)):
            with blaming(key):
                values += _range(found)
                _check_size(len(values))
        else:
            values.append(checked(key, item, annotation))
    return values


def _combinations(axes: Mapping[str, Sequence[Any]]) -> Iterator[dict[str, Any]]:
    return (dict(zip(axes, values, strict=True)) for values in product(*axes.values()))
