"""From the points of a study to its runs. Every list is read here, before anything runs."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, is_dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

from kaladont.errors import InputError
from kaladont.graph.edges import Edges
from kaladont.graph.multigraph import Graph, build_graph
from kaladont.graph.question import Question
from kaladont.graph.side import summed_columns
from kaladont.inputs import file_behind, load
from kaladont.lab.grids import Point, beside
from kaladont.lab.log import without_paths
from kaladont.lab.plugins import Plugin
from kaladont.lab.programs import SUPPLIED, CarriedFile, Program
from kaladont.lab.schema import Trial, blaming, build, changed, defaults_of, plain, spell
from kaladont.lab.study import Study
from kaladont.strategies import with_options
from kaladont.strategies.interface import unhonoured
from kaladont.tables.datasets import datasets, locate
from kaladont.wording import did_you_mean
from kaladont.words.languages import CUSTOM
from kaladont.words.reading import Reading
from kaladont.words.rules import Rules


@dataclass(frozen=True)
class Run:
    """One solve, and all that the log says of it beforehand."""

    id: str
    words: Edges  # before sampling, and shared between runs
    trial: Trial
    question: Question
    options: Mapping[str, Any]
    parameters: Mapping[str, Any]
    facts: Mapping[str, Any]  # about the list as sampled
    notes: Mapping[str, Any]
    plugin: Plugin
    file: CarriedFile | None  # the source's own, if a program reads it


class _Instance(NamedTuple):
    graph: Graph
    facts: dict[str, Any]
    sums: dict[str, str]  # a hash of each column that a budget sums, which the list's may lack


class _Options(NamedTuple):
    all: dict[str, Any]
    changed: dict[str, Any]  # from their defaults


def plan(study: Study) -> list[Run]:
    """Return a run for each point. Points that differ in nothing that matters share an id."""
    with blaming(str(study.path)):
        _check_datasets(study)
        _check_names([point.plugin for point in study.points])
        planner, runs = _Planner(study.path.parent), []
        for point in study.points:
            with blaming(point.place):
                runs.append(planner.run_at(point))
    return _with_distinct_names(_with_distinct_names(runs, "source"), "strategy")


class _Planner:
    """Makes runs, reading each list once and drawing each sample once."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._lists: dict[str, Edges] = {}
        self._instances: dict[str, _Instance] = {}
        self._files: dict[Path, CarriedFile] = {}

    def run_at(self, point: Point) -> Run:
        seed = point.values.get("sample_seed", point.values.get("seed", 0))
        trial = build(Trial, {**point.values, "seed": seed})
        reading, rules, question = (build(k, point.values) for k in (Reading, Rules, Question))
        if trial.sample is None:
            trial = replace(trial, seed=0)  # a strategy has its own, among its options
        edges = self._load(trial.source, point.source, rules, reading)
        graph, facts, sums = self._instance(edges, trial, question)
        options = _options(point, graph)
        # The graph's question is spelled as the list is, but lacks what has been done to the graph.
        asked = changed(question) | changed(graph.question)

        # Only what differs from a default is hashed, so a new option leaves old ids as they are.
        game = edges.claimed_rules() or {}
        usual = Rules(rules.name).to_dict() | {"name": Rules().name}
        inputs = {
            "list": _digest(edges),
            "sums": sums,
            "table": getattr(edges, "is_table", False),
            "decimals": graph.decimals,
            "trial": changed(replace(trial, source="")),
            "reading": changed(replace(reading, exclude_file=None)),
            "rules": {name: value for name, value in game.items() if value != usual.get(name)},
            "question": asked,
            "options": options.changed,
        }
        text = json.dumps(plain({k: v for k, v in inputs.items() if v}), sort_keys=True)

        parameters = {"source": "", "strategy": "", "time_limit": trial.time_limit}
        parameters |= changed(trial) | changed(reading) | changed(getattr(edges, "rules", rules))
        parameters |= asked | options.all
        if reading.exclude_file:
            parameters["exclude_file"] = Path(reading.exclude_file).name
        if "seed" in options.all:
            parameters["strategy_seed"] = options.all["seed"]
        if trial.sample is not None:
            parameters["seed"] = parameters["sample_seed"] = trial.seed
        parameters = without_paths(plain(parameters))
        parameters |= {"source": Path(trial.source).name, "strategy": Path(trial.strategy).name}
        if game:
            parameters["overlap"] = game["overlap"]
        program = point.plugin.program
        name = hashlib.sha256(text.encode()).hexdigest()[:16]
        return Run(
            name,
            edges,
            trial,
            question,
            _placeholders(program, point, trial) if program else point.options,
            parameters,
            facts,
            point.notes,
            point.plugin,
            self._file_of(point, trial),
        )

    def _load(self, name: str, source: Any, rules: Rules, reading: Reading) -> Edges:
        key = repr((source if isinstance(source, str) else id(source), rules, reading))
        if key not in self._lists:
            with blaming(spell({"source": name})):
                if isinstance(source, str):
                    if source in ("", "-"):
                        raise InputError("Name a file, a data set, wordfreq:LANG or a family.")
                    source = beside(self._folder, source)
                if excluded := reading.exclude_file:
                    reading = replace(reading, exclude_file=beside(self._folder, excluded))
                edges: Any = _loaded(source, rules, reading)
            # The dropped entries may outweigh the list, and would count in a run's peak memory.
            self._lists[key] = replace(edges, origin=replace(edges.origin, dropped={}))
        return self._lists[key]

    def _file_of(self, point: Point, trial: Trial) -> CarriedFile | None:
        """Return the source's own file, if a program asks for it."""
        if not point.plugin.program or "source" not in point.plugin.program.placeholders:
            return None
        name = beside(self._folder, point.source) if isinstance(point.source, str) else ""
        path = file_behind(name) if name in datasets() else Path(name)
        if trial.sample is not None or not path.is_file():
            raise InputError(
                f"{point.plugin.name} asks for {{source}}, but no file holds just this instance of "
                f"{trial.source}. Give it {{edges}} instead."
            )
        if path not in self._files:
            self._files[path] = CarriedFile.read(path)
        return self._files[path]

    def _instance(self, edges: Edges, trial: Trial, question: Question) -> _Instance:
        key = repr((id(edges), trial.sample, trial.seed, question))
        if key not in self._instances:
            with blaming(spell({"sample": trial.sample})):
                drawn = trial.draw(edges)
            with blaming(spell(question.options())):
                graph = build_graph(drawn, question)
            used = graph.edges
            facts = {"list": _digest(used), "words": len(used), "keys": len(used.keys)}
            if not graph.question.undirected:
                surplus = int(graph.imbalance.clip(min=0).sum())
                facts["imbalance"] = round(100 * surplus / len(used), 3)
            if graph.decimals:
                facts["decimals"] = graph.decimals
            sums = {
                name: hashlib.sha256(column.scaled.tobytes() + b"%d" % column.decimals).hexdigest()
                for name, column in summed_columns(used, graph.question).items()
            }
            self._instances[key] = _Instance(graph, facts, sums)
        return self._instances[key]


def _digest(edges: Edges) -> str:
    """Return the hash of a list. If a user's function cut the keys, no rule tells of them."""
    if (edges.claimed_rules() or {}).get("name") != CUSTOM:
        return edges.digest
    cut = edges.digest, edges.keys, edges.prefix.tolist(), edges.suffix.tolist()
    return hashlib.sha256(json.dumps(cut).encode()).hexdigest()


def _loaded(source: Any, rules: Rules, reading: Reading) -> Edges:
    if not isinstance(source, Edges):
        return load(source, rules, reading)
    if too_late := {*changed(rules), *changed(reading)} - {"weight", "group"}:
        raise InputError(f"It is loaded already. Give {min(too_late)!r} to `load` instead.")
    return load(source, weight=reading.weight, group=reading.group)


def _options(point: Point, graph: Graph) -> _Options:
    """Return a point's options, having checked that its strategy takes them, and the graph."""
    name, kind = point.plugin.name, point.plugin.load()
    if program := point.plugin.program:
        usual = {"seed": 0} if "seed" in program.placeholders else {}
        given = {option: v for option, v in point.options.items() if v != usual.get(option)}
        return _Options(usual | given, given)
    with blaming(spell({"strategy": name, **point.options})):
        try:
            strategy = with_options(kind, point.options, name)
        except (TypeError, ValueError) as error:  # a user's class need not raise InputError
            raise InputError(str(error)) from None
        if unmet := unhonoured(strategy, graph):
            raise InputError(f"It cannot honour {unmet[0]!r}. Give it a [[grid]] of its own.")
    if is_dataclass(kind):
        values = {option: getattr(strategy, option) for option in defaults_of(kind)}
        return _Options(values, changed(strategy))
    defaults = defaults_of(kind)
    given = {option: v for option, v in point.options.items() if v != defaults[option]}
    simple = {option: v for option, v in defaults.items() if isinstance(v, str | int | float)}
    return _Options(simple | given, given)


def _placeholders(program: Program, point: Point, trial: Trial) -> dict[str, Any]:
    """Return the value of each of a program's placeholders that is an option or a parameter."""
    known = {**point.values, "seed": 0, "time_limit": trial.time_limit, **point.options}
    names = [name for name in program.placeholders if name not in SUPPLIED]
    for name in names:
        if known.get(name) is None:
            hint = did_you_mean(name, [*SUPPLIED, *known])
            raise InputError(
                f"commands: {point.plugin.name} has {{{name}}}, which the study gives no value."
                f"{hint} For the text itself, write {{{{{name}}}}}."
            )
    return {name: plain(known[name]) for name in names}


def _check_names(plugins: Sequence[Plugin]) -> None:
    versions = {plugin.name: plugin.versions for plugin in plugins}
    for plugin in plugins:
        if plugin.versions != versions[plugin.name]:
            raise InputError(
                f"strategy: Two different strategies are named {plugin.name!r}. "
                "Rename one, or make the difference an option."
            )


def _check_datasets(study: Study) -> None:
    """Name all the missing data sets at once, so that one round of fetching is enough."""
    missing = []
    for name in dict.fromkeys(p.source for p in study.points if isinstance(p.source, str)):
        if name in datasets() and not (study.path.parent / name).is_file():
            try:
                locate(name)
            except InputError as error:
                missing.append(f"\n  {error}")
    if missing:
        raise InputError(f"source: Nothing was run, for want of lists.{''.join(missing)}")


def _with_distinct_names(runs: Sequence[Run], key: str) -> list[Run]:
    """Number the files that share a name, since the log does not say their folders."""
    paths: dict[str, list[str]] = {}
    for path in dict.fromkeys(getattr(run.trial, key) for run in runs):
        paths.setdefault(Path(path).name, []).append(path)

    def renamed(run: Run) -> Run:
        name = run.parameters[key]
        if len(paths[name]) > 1:
            name += f" ({paths[name].index(getattr(run.trial, key)) + 1})"
        return replace(run, parameters={**run.parameters, key: name})

    return list(map(renamed, runs))
