"""A program as a strategy: its command, the files that it needs, and running it."""

import csv
import re
import shutil
import signal
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from io import StringIO
from pathlib import Path
from typing import Any

import numpy as np

from kaladont.budget import Budget
from kaladont.errors import InputError
from kaladont.graph.edges import Edges
from kaladont.graph.multigraph import Graph, build_graph
from kaladont.graph.question import Question
from kaladont.graph.side import summed_columns
from kaladont.graph.weights import amount
from kaladont.inputs.edge_list import EdgeList
from kaladont.lab.plugins import CarriedFile, Job, Plugin, Timed, short_hash
from kaladont.lab.schema import PARAMETER_TYPES, plain
from kaladont.processes import child, scratch_folder
from kaladont.proof.checker import Rejected
from kaladont.proof.verification import as_walk
from kaladont.result import Result
from kaladont.solving import solve
from kaladont.strategies import STRATEGIES
from kaladont.strategies.interface import Outcome
from kaladont.trace import Point
from kaladont.wording import did_you_mean

_SUPPLIED = ("edges", "chain", "source", "python")  # the placeholders that no study gives a value
_PLACEHOLDER = re.compile(r"\{(\{\w+\}|\w+)\}")  # {{name}} stands for the text {name}
_EVERY_FEATURE = (*vars(Question()), "weight", "group", "negative")


class ProgramError(Exception):
    """A program could not be started, failed, or gave no valid chain."""


@dataclass(frozen=True, kw_only=True)
class Program(Plugin):
    """A command, which runs in its study's folder. Its options are its own placeholders."""

    command: Sequence[str]
    folder: Path
    files: Mapping[int, CarriedFile]  # the arguments that name a file, by their position

    @classmethod
    def of(cls, name: str, command: Sequence[str], folder: Path) -> "Program":
        if name in STRATEGIES:
            raise InputError(f"A built-in strategy is named {name!r} too. Rename your command.")
        if not command:
            raise InputError(f'The command {name} is empty. Write it as ["./rival", "{{edges}}"].')
        files, parts = {}, {f"{name} (arguments)": repr(list(command)).encode()}
        for position, argument in enumerate(command):
            is_on_path = position == 0 and "/" not in argument
            with suppress(OSError, RuntimeError):  # an argument need not be fit for a file's name
                if not is_on_path and (path := folder / Path(argument).expanduser()).is_file():
                    files[position] = CarriedFile.read(path)
        program = cls(name, command=command, folder=folder.absolute(), files=files)
        if program.executable and command[0] != "{python}":  # whose version is logged anyway
            parts[name] = CarriedFile.read(program.executable).data
        parts |= {f"{name} ({file.path.name})": file.data for at, file in files.items() if at}
        return replace(program, versions={part: short_hash(data) for part, data in parts.items()})

    @property
    def placeholders(self) -> list[str]:
        names = (name for argument in self.command for name in _PLACEHOLDER.findall(argument))
        return [name for name in dict.fromkeys(names) if not name.startswith("{")]

    @property
    def executable(self) -> Path | None:
        """The file that the command starts, if this machine has it and may run it."""
        first = self.files[0].path if 0 in self.files else self.command[0]
        found = shutil.which(sys.executable if first == "{python}" else first)
        return Path(found) if found else None

    def option_types(self) -> dict[str, Any]:
        taken = {*_SUPPLIED, *PARAMETER_TYPES} - {"seed"}
        return {name: str | float | bool for name in self.placeholders if name not in taken}

    def outputs(self) -> Sequence[str]:
        return ()

    def options(self, given: Mapping[str, Any], graph: Graph) -> tuple[dict[str, Any], ...]:
        usual = {"seed": 0} if "seed" in self.placeholders else {}
        own = {option: value for option, value in given.items() if value != usual.get(option)}
        return usual | own, own

    def values(self, known: Mapping[str, Any]) -> dict[str, Any]:
        """Return the value of each placeholder that is an option or a parameter."""
        names = [name for name in self.placeholders if name not in _SUPPLIED]
        for name in names:
            if known.get(name) is None:
                raise InputError(
                    f"commands: {self.name} has {{{name}}}, which the study gives no value."
                    f"{did_you_mean(name, [*_SUPPLIED, *known])} "
                    f"For the text itself, write {{{{{name}}}}}."
                )
        return {name: plain(known[name]) for name in names}

    def solve(self, job: Job, timed: Timed) -> Result:
        """Run the program with the clock running, and then score its chain."""
        with scratch_folder() as folder:
            chain, printed = folder / f"chain{chain_suffix(job.edges)}", folder / "printed"
            files = {"edges": folder / "edges.csv", "chain": chain, "python": Path(sys.executable)}
            if "edges" in self.placeholders:
                files["edges"].write_bytes(_as_csv(build_graph(job.edges, job.question)).encode())
            if job.file:
                files["source"] = job.file.here(folder / "source")
            command = self._arguments({**job.options, **files}, folder)
            home = self.folder if self.folder.is_dir() else folder
            try:
                with (
                    printed.open("wb") as out,
                    child(command, cwd=home, stdout=out) as process,
                    timed as times,
                ):
                    status = process.wait()
            except OSError as error:
                raise ProgramError(f"the program could not be started: {error.strerror}") from None
            if status:
                raise ProgramError(f"the program ended with {ending(status)}")
            result = _scored(job, chain if "chain" in self.placeholders else printed)
        trace = [Point(times["seconds"], result.value, None)] if result.length else []
        return replace(result, seconds=times["seconds"], trace=trace)

    def _arguments(self, values: Mapping[str, Any], folder: Path) -> list[str]:
        def filled(found: re.Match[str]) -> str:
            value = found[1] if found[1].startswith("{") else values[found[1]]
            return str(value).lower() if isinstance(value, bool) else str(value)

        arguments = [_PLACEHOLDER.sub(filled, argument) for argument in self.command]
        for position, file in self.files.items():
            path = file.here(folder / f"argument-{position}")
            if position == 0 or path != self.folder / arguments[position]:
                arguments[position] = str(path)
        return arguments


def chain_suffix(edges: Edges) -> str:
    """Return the ending of a file that holds a chain of these edges."""
    return ".csv" if isinstance(edges, EdgeList) else ".txt"


def ending(status: int) -> str:
    """Say how a process ended.

    >>> ending(3)
    'exit status 3'
    """
    if status < 0:
        return f"signal {-status} ({signal.strsignal(-status)})"
    return f"exit status {status}"


def _as_csv(graph: Graph) -> str:
    """Return an instance as an edge list. Words come with the columns that the question uses."""
    edges = graph.edges
    if isinstance(edges, EdgeList):
        return edges.format_list()
    keys = np.array(edges.keys, dtype=object)
    columns: dict[str, Any] = {"source": keys[edges.prefix], "target": keys[edges.suffix]}
    columns["word"] = edges.labels(slice(None))
    weights = {edges.weights.name: edges.weights} if edges.weights else {}
    for name, numbers in (weights | summed_columns(edges, graph.question)).items():
        columns[name] = [amount(n, numbers.decimals) for n in numbers.scaled.tolist()]
    if edges.groups:
        columns[edges.groups.name] = list(map("|".join, edges.groups.of_edge))
    rows, text = list(zip(*columns.values(), strict=True)), StringIO()
    every = np.repeat(np.arange(len(rows)), edges.copies)
    csv.writer(text, lineterminator="\n").writerows([columns, *(rows[at] for at in every)])
    return text.getvalue()


def _scored(job: Job, file: Path) -> Result:
    """Validate a chain as any strategy's is. An empty file says that none was found."""
    if not file.is_file():
        raise ProgramError("the program wrote no file at {chain}")

    def program(graph: Graph, _: Budget) -> Outcome:
        if not file.read_bytes().strip():
            return Outcome([])
        asked = graph.question
        labels = graph.edges.read_chain(file, undirected=asked.undirected, question=asked)
        return Outcome(as_walk(graph, labels).trail if any(labels) else [])

    program.honours = _EVERY_FEATURE  # type: ignore[attr-defined]
    try:
        return solve(job.edges, program, job.question)
    except (InputError, Rejected) as fault:
        reason = str(fault).removeprefix("the program strategy gave a wrong answer: ")
        raise ProgramError(f"the program wrote an invalid chain: {reason}") from None
