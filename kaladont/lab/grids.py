"""A study's grids become points, one for each combination of values."""

import os
from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

from kaladont.errors import InputError
from kaladont.lab.columns import RESERVED
from kaladont.lab.parameters import parameter_types
from kaladont.lab.plugins import Plugin, find_plugin
from kaladont.lab.schema import blaming, check_key, checked, field_types, fits
from kaladont.strategies import STRATEGIES, strategy_class

_Block = Mapping[str, Any]
_Notes = Mapping[str, str | float]

# Common words, which a user's own option or note of the same name takes over.
_YIELDING = ("weight", "group", "undirected", "simple", "treat", "keys_from")
_YIELDING_SEEDS = ("sample_seed", "strategy_seed")


class Point(NamedTuple):
    place: str  # where in the file, for messages
    values: Mapping[str, Any]
    options: Mapping[str, Any]  # those of the strategy
    notes: _Notes
    plugin: Plugin
    source: Any  # what `load` is given; `values` has its name


def expand_grids(
    shared: _Block, grids: Sequence[_Block], folder: Path, settings: Sequence[str]
) -> list[Point]:
    """Return the points of each grid, which overrides the shared keys. No grid is one grid."""
    points: list[Point] = []
    for number, own in enumerate(grids or [{}], 1):
        place = f"grid {number}" if grids else ""
        with blaming(place):
            notes = _notes(shared) | _notes(own)
            found = list(_expand(place, {**shared, **own}, notes, folder, settings))
            _check_used(own, found)
        points += found
    _check_used(shared, points)
    return points


def _notes(block: _Block) -> dict[str, Any]:
    return dict(checked("notes", block.get("notes", {}), _Notes))


def _expand(
    place: str, grid: dict[str, Any], notes: _Notes, folder: Path, settings: Sequence[str]
) -> Iterator[Point]:
    grid.pop("notes", None)
    strategies = _several("strategy", grid.pop("strategy", "exact"))
    with blaming("strategy"):
        plugins = [find_plugin(strategy, folder) for strategy in strategies]
    takes = [field_types(plugin.load()) for plugin in plugins]
    options = [key for known in takes for key in known]
    types = {
        key: kind
        for key, kind in parameter_types().items()
        if key not in options or key not in (*_YIELDING, *_YIELDING_SEEDS)
    }
    for key in grid:
        if key not in types and key not in options and key not in _built_in_options():
            if key in settings and not place:
                raise InputError(f"{key}: expected a table.")
            if key in settings:
                raise InputError(f"The key {key!r} belongs above the first [[grid]].")
            check_key(key, [*types, *_built_in_options(), *options, *settings, "notes"])
    for name in notes:
        if name in (*types, *options, *RESERVED) and (name not in _YIELDING or name in grid):
            raise InputError(f"notes: {name!r} is already a column. Choose another name.")
    if "source" not in grid:
        raise InputError("The key 'source' is missing. Add one, as in source = \"wordfreq:en\".")
    sources = _sources(grid["source"])
    grid["source"] = list(sources)

    for values in _combinations(grid, types):
        seed = values.get("strategy_seed", values.get("seed"))
        for plugin, known in zip(plugins, takes, strict=True):
            seeded = {"seed": seed} if seed is not None and "seed" in known else {}
            for chosen in _combinations(grid, {k: t for k, t in known.items() if k != "seed"}):
                named = values | {"strategy": plugin.name}
                yield Point(place, named, chosen | seeded, notes, plugin, sources[named["source"]])


def _sources(given: Any) -> dict[str, Any]:
    """Return each source by its name. One that is an object has its name from a mapping."""
    if isinstance(given, Mapping) and given:
        return {
            str(name): os.fspath(source) if isinstance(source, os.PathLike) else source
            for name, source in given.items()
        }
    sources = {}
    for number, source in enumerate(_several("source", given), 1):
        if isinstance(source, str | int | float | Mapping | None):
            sources[checked("source", source, str)] = source
        else:
            sources[f"source {number}"] = source
    return sources


def _several(key: str, value: Any) -> list[Any]:
    if isinstance(value, list) and not value:
        raise InputError(f"{key} = []: give at least one value, or leave the key out.")
    return value if isinstance(value, list) else [value]


def _combinations(grid: _Block, types: Mapping[str, Any]) -> Iterator[dict[str, Any]]:
    axes = {key: _axis(key, value, types[key]) for key, value in grid.items() if key in types}
    return (dict(zip(axes, values, strict=True)) for values in product(*axes.values()))


def _axis(key: str, value: Any, annotation: Any) -> list[Any]:
    """A list is the values to try, unless it is one value, as a list of words is to `require`."""
    is_one = fits(value, annotation) and (key == "keys_from" or not fits(0, annotation))
    return [
        checked(key, item, annotation) for item in ([value] if is_one else _several(key, value))
    ]


def _built_in_options() -> list[str]:
    return sorted({key for name in STRATEGIES for key in field_types(strategy_class(name))})


def _check_used(block: _Block, points: Sequence[Point]) -> None:
    for key in block:
        if key != "notes" and not any(key in p.values or key in p.options for p in points):
            raise InputError(f"No strategy here takes {key!r}. Remove it, or add one that does.")
    for key in ("seed", *_YIELDING_SEEDS):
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
