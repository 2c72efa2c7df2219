"""A study's grids become points, one for each combination of values, ranges and patterns."""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from fnmatch import fnmatchcase
from glob import glob
from itertools import product
from math import prod
from pathlib import Path
from typing import Any, NamedTuple

from kaladont.errors import InputError
from kaladont.lab.columns import RESERVED
from kaladont.lab.plugins import Plugin, find_plugin
from kaladont.lab.programs import Program
from kaladont.lab.schema import SEEDS, blaming, check_key, checked, fits, parameter_types
from kaladont.strategies import STRATEGIES
from kaladont.tables.datasets import datasets

MOST_RUNS = 100_000

Block = Mapping[str, Any]
Blocks = Sequence[Block]
_Notes = Mapping[str, str | float]

# The keys of a study that are no parameters of its runs.
SETTINGS = {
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
    "grid": Blocks,
    "table": Blocks,
    "figure": Blocks,
    "test": Blocks,
}
_RANGE = re.compile(r"(\d{1,18})\.\.(\d{1,18})")
_MAKER = re.compile(r"(overlaps:|ladders:\d+:|)(.*)", re.S)  # how a graph is made, and from what
# Common words, which a user's own option or note of the same name takes over.
_YIELDING = (
    *("weight", "group", "undirected", "simple", "treat", "keys_from", "at_most", "at_least"),
    *("per_group", "via", "avoid", "one_way", "largest_component", "start_near"),
)


class Point(NamedTuple):
    place: str  # where in the file, for messages
    values: Mapping[str, Any]
    options: Mapping[str, Any]  # those of the strategy
    notes: _Notes
    plugin: Plugin
    source: Any  # what `load` is given; `values` has its name


class Grid:
    """One [[grid]] with the keys that it inherits, checked but not yet expanded."""

    def __init__(
        self, place: str, shared: Block, own: Block, folder: Path, commands: Block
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
            if key not in known and key in SETTINGS and key in self.own:
                raise InputError(f"The key {key!r} belongs above the first [[grid]].")
            if key not in known:
                built_in = [key for name in STRATEGIES for key in Plugin(name).option_types()]
                check_key(key, [*known, *built_in, *SETTINGS, "notes"])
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


def expand(shared: Block, grids: Sequence[Grid]) -> list[Point]:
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


def _plugin(strategy: Any, folder: Path, commands: Block) -> Plugin:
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


def _axes(keys: Block, types: Block, but: str = "") -> dict[str, list[Any]]:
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


def _check_used(block: Block, points: Sequence[Point]) -> None:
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
