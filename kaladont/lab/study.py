"""Reading a study, from a TOML file or a dict: its settings, its points and its views."""

import os
import re
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict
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
from kaladont.lab.schema import SEEDS, blaming, check_key, checked, fits, parameter_types
from kaladont.lab.views import VIEWS, check_column, parse_view
from kaladont.strategies import STRATEGIES
from kaladont.tables.datasets import datasets

VERSION = 1
MOST_RUNS = 100_000

_Block = Mapping[str, Any]
Spec = StrPath | _Block
_Blocks = Sequence[_Block]
_Notes = Mapping[str, str | float]

# The keys of a study that are no parameters of its runs.
_SETTINGS = {
    "version": int | str,
    "title": str,
    "about": str,
    "certificates": bool,
    "chains": bool,
    "grace": float,
    "best_known": str,
    "baseline": str | Mapping[str, str | float | bool],
    "compare": str,
    "commands": Mapping[str, Sequence[str]],
    "labels": Mapping[str, str],
    "grid": _Blocks,
    "table": _Blocks,
    "figure": _Blocks,
    "test": _Blocks,
}
_RANGE = re.compile(r"(\d{1,18})\.\.(\d{1,18})")
_MAKER = re.compile(r"(overlaps:|ladders:\d+:|)(.*)", re.S)  # how a graph is made, and from what
# Common words, which a user's own option or note of the same name takes over.
_YIELDING = (
    *("weight", "group", "undirected", "simple", "treat", "keys_from", "at_most", "at_least"),
    *("per_group", "via", "avoid", "one_way", "largest_component", "start_near"),
)
# A user's strategy may have an option of such a name. Unless it holds tables, it is that option.
_YIELDING_SETTINGS = ("test", "labels", "commands", "chains", "best_known")
_REPORTING: _Block = {"about": "", "baseline": None, "compare": "value", "labels": {}}  # defaults


class Point(NamedTuple):
    place: str  # where in the file, for messages
    values: Mapping[str, Any]
    options: Mapping[str, Any]  # those of the strategy
    notes: _Notes
    plugin: Plugin
    source: Any  # what `load` is given; `values` has its name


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
    held_back = [key for key in _YIELDING_SETTINGS if not fits(document.get(key), _Block | _Blocks)]
    settings = _pop_settings(document, [key for key in _SETTINGS if key not in held_back])
    if not settings.get("grace", 0) >= 0:
        raise InputError("grace: expected a number of seconds.")

    blocks, commands, grids = settings.pop("grid", []), settings.pop("commands", {}), []
    for number, own in enumerate(blocks or [{}], 1):
        place = f"grid {number}" if blocks else ""
        with blaming(place):
            grids.append(_Grid(place, document, own, path.parent, commands))
    options = {option for grid in grids for option in grid.options}
    settings |= _pop_settings(document, [key for key in held_back if key not in options])
    points = _expand(document, grids)
    if "best_known" in settings:
        with blaming("best_known"):
            table = beside(path.parent, settings.pop("best_known"))
            rows = best_known_notes([point.values for point in points], table)
        points = [p._replace(notes={**p.notes, **row}) for p, row in zip(points, rows, strict=True)]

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
            value, kind = document.pop(key), _SETTINGS[key]
            is_lone_block = kind == _Blocks and isinstance(value, dict)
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


class _Grid:
    """One [[grid]] with the keys that it inherits, checked but not yet expanded."""

    def __init__(
        self, place: str, shared: _Block, own: _Block, folder: Path, commands: _Block
    ) -> None:
        self.place, self.own, self._keys = place, own, {**shared, **own}
        self._keys.pop("notes", None)
        above, below = (checked("notes", keys.get("notes", {}), _Notes) for keys in (shared, own))
        self._notes = above | below
        strategies = _several("strategy", self._keys.pop("strategy", "exact"))
        with blaming("strategy"):
            self._plugins = [_plugin(strategy, folder, commands) for strategy in strategies]
        self._takes = [plugin.option_types() for plugin in self._plugins]
        self.options = {key for types in self._takes for key in types}
        yielded = self.options & {*_YIELDING, *SEEDS} - {"seed"}
        self._types = {key: t for key, t in parameter_types().items() if key not in yielded}
        self._check_names()
        self._sources = _sources(self._keys["source"], folder)
        self._axes = _axes(self._keys | {"source": list(self._sources)}, self._types)
        # A strategy's seed is not an axis of its own, but follows the study's.
        self._option_axes = [_axes(self._keys, types, but="seed") for types in self._takes]

    def _check_names(self) -> None:
        """Refuse a key that means nothing here, and a note that would hide a column."""
        known = [*self._types, *self.options]
        for key in self._keys:
            if key not in known and key in _SETTINGS and key in self.own:
                raise InputError(f"The key {key!r} belongs above the first [[grid]].")
            if key not in known:
                built_in = [key for name in STRATEGIES for key in Plugin(name).option_types()]
                check_key(key, [*known, *built_in, *_SETTINGS, "notes"])
        for name in self._notes:
            if name in (*known, *RESERVED) and (name not in _YIELDING or name in self._keys):
                raise InputError(f"notes: {name!r} is already a column. Choose another name.")
        if "source" not in self._keys:
            raise InputError("The key 'source' is missing. Add one, such as source = 'words.txt'.")

    @property
    def size(self) -> int:
        variants = sum(prod(map(len, axes.values())) for axes in self._option_axes)
        return prod(map(len, self._axes.values())) * variants

    def points(self) -> Iterator[Point]:
        strategies = list(zip(self._plugins, self._option_axes, self._takes, strict=True))
        for values in _combinations(self._axes):
            seed = values.get("strategy_seed", values.get("seed"))
            source = self._sources[values["source"]]
            for plugin, axes, takes in strategies:
                named = values | {"strategy": plugin.name}
                seeded = {"seed": seed} if "seed" in takes and seed is not None else {}
                for options in _combinations(axes):
                    yield Point(self.place, named, options | seeded, self._notes, plugin, source)


def _expand(shared: _Block, grids: Sequence[_Grid]) -> list[Point]:
    """Return the points of all grids, refusing too many of them, and any key that none uses."""
    _check_size(sum(grid.size for grid in grids))
    points: list[Point] = []
    for grid in grids:
        own = list(grid.points())
        with blaming(grid.place):
            _check_used(grid.own, own)
        points += own
    _check_used(shared, points)
    return points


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


def _axes(keys: _Block, types: _Block, but: str = "") -> dict[str, list[Any]]:
    """Return the values to try for each of the keys that has a type."""
    return {
        key: _axis(key, v, types[key]) for key, v in keys.items() if key in types and key != but
    }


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


def _check_used(block: _Block, points: Sequence[Point]) -> None:
    for key in block:
        if key != "notes" and not any(key in p.values or key in p.options for p in points):
            raise InputError(f"No strategy here takes {key!r}. Remove it, or add one that does.")
    for key in SEEDS:
        if key in block and not any(key in _seeds_used(point) for point in points):
            raise InputError(
                f"Nothing here uses {key!r}: it draws no sample, and seeds no strategy. "
                "To time a run again, use repeat = [1, 2, 3]."
            )


def _seeds_used(point: Point) -> set[str]:
    used = set(point.options) - {"seed"}
    if point.values.get("sample"):
        used.add("sample_seed" if "sample_seed" in point.values else "seed")
    if "seed" in point.options:
        used.add("strategy_seed" if "strategy_seed" in point.values else "seed")
    return used
