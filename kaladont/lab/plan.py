"""From the points of a study to its runs. Every list is read here, before anything runs."""

import hashlib
import json
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from kaladont.errors import InputError
from kaladont.graph.edges import Edges
from kaladont.graph.multigraph import Graph, build_graph
from kaladont.graph.question import Question
from kaladont.graph.side import summed_columns
from kaladont.inputs import file_behind, load
from kaladont.lab.log import without_paths
from kaladont.lab.plugins import CarriedFile, Job, Plugin
from kaladont.lab.programs import Program
from kaladont.lab.schema import Trial, blaming, build, changed, plain, spell
from kaladont.lab.study import Point, Study, beside
from kaladont.tables.datasets import datasets, locate
from kaladont.words.languages import CUSTOM
from kaladont.words.reading import Reading
from kaladont.words.rules import Rules


class Run(NamedTuple):
    """One solve, and all that the log says of it beforehand."""

    id: str
    plugin: Plugin
    job: Job
    parameters: dict[str, Any]
    facts: Mapping[str, Any]  # about the list as sampled
    notes: Mapping[str, Any]


class _Instance(NamedTuple):
    edges: Edges  # as sampled
    graph: Graph
    facts: dict[str, Any]
    sums: dict[str, str]  # a hash of each column that a budget sums, which the list's may lack


def plan(study: Study) -> list[Run]:
    """Return a run for each point. Points that differ in nothing that matters share an id."""
    with blaming(str(study.path)):
        _check_datasets(study)
        _check_names(study)
        planner, runs = _Planner(study.path.parent), []
        for point in study.points:
            with blaming(point.place):
                runs.append(planner.run_at(point))
    for key in ("source", "strategy"):
        names = _distinct_names(point.values[key] for point in study.points)
        for run, point in zip(runs, study.points, strict=True):
            run.parameters[key] = names[point.values[key]]
    return runs


class _Planner:
    """Makes runs, reading each list once and drawing each sample once."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._lists: dict[str, Edges] = {}
        self._instances: dict[str, _Instance] = {}
        self._read_file = cache(CarriedFile.read)

    def run_at(self, point: Point) -> Run:
        seed = point.values.get("sample_seed", point.values.get("seed", 0))
        trial = build(Trial, {**point.values, "seed": seed})
        reading, rules, question = (build(k, point.values) for k in (Reading, Rules, Question))
        if trial.sample is None:
            trial = replace(trial, seed=0)  # a strategy has its own, among its options
        edges = self._load(trial.source, point.source, rules, reading)
        drawn, graph, facts, sums = self._instance(edges, trial, question)
        with blaming(spell({"strategy": trial.strategy, **point.options})):
            options, own_options = point.plugin.options(point.options, graph)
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
            "options": own_options,
        }
        text = json.dumps(plain({k: v for k, v in inputs.items() if v}), sort_keys=True)

        parameters = {"source": "", "strategy": "", "time_limit": trial.time_limit}
        parameters |= changed(trial) | changed(reading) | changed(getattr(edges, "rules", rules))
        parameters |= asked | options
        if reading.exclude_file:
            parameters["exclude_file"] = Path(reading.exclude_file).name
        if "seed" in options:
            parameters["strategy_seed"] = options["seed"]
        if trial.sample is not None:
            parameters["seed"] = parameters["sample_seed"] = trial.seed
        if game:
            parameters["overlap"] = game["overlap"]
        job = Job(drawn, question, trial.time_limit, point.options)
        if isinstance(point.plugin, Program):
            job = self._for_program(point.plugin, job, point, trial)
        name = hashlib.sha256(text.encode()).hexdigest()[:16]
        return Run(name, point.plugin, job, without_paths(plain(parameters)), facts, point.notes)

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

    def _for_program(self, program: Program, job: Job, point: Point, trial: Trial) -> Job:
        """Give a job what a program's placeholders stand for."""
        known = {**point.values, "seed": 0, "time_limit": trial.time_limit, **point.options}
        job = job._replace(options=program.values(known))
        if "source" not in program.placeholders:
            return job
        name = beside(self._folder, point.source) if isinstance(point.source, str) else ""
        path = file_behind(name) if name in datasets() else Path(name)
        if trial.sample is not None or not path.is_file():
            raise InputError(
                f"{program.name} asks for {{source}}, but no file holds just this instance of "
                f"{trial.source}. Give it {{edges}} instead."
            )
        return job._replace(file=self._read_file(path))

    def _instance(self, edges: Edges, trial: Trial, question: Question) -> _Instance:
        key = repr((id(edges), trial.sample, trial.seed, question))
        if key not in self._instances:
            with blaming(spell({"sample": trial.sample})):
                drawn = edges if trial.sample is None else edges.sample(trial.sample, trial.seed)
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
            self._instances[key] = _Instance(drawn, graph, facts, sums)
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


def _check_names(study: Study) -> None:
    versions: dict[str, Mapping[str, str]] = {}
    for plugin in (point.plugin for point in study.points):
        if versions.setdefault(plugin.name, plugin.versions) != plugin.versions:
            raise InputError(f"Two different strategies are named {plugin.name!r}. Rename one.")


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


def _distinct_names(paths: Iterable[str]) -> dict[str, str]:
    """Return the name of each file. Namesakes are numbered, since the log does not say folders."""
    namesakes: dict[str, list[str]] = {}
    for path in dict.fromkeys(paths):
        namesakes.setdefault(Path(path).name, []).append(path)
    return {
        path: f"{name} ({number})" if len(own) > 1 else name
        for name, own in namesakes.items()
        for number, path in enumerate(own, 1)
    }
