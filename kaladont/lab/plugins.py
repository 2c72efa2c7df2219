"""A study's strategies: finding each, carrying it to a worker, and telling when it was edited."""

import os
import pickle
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass, field, is_dataclass
from dis import Instruction, get_instructions
from functools import lru_cache, partial
from hashlib import sha256
from importlib import import_module
from inspect import isfunction, signature, unwrap
from io import BytesIO
from pathlib import Path
from types import CodeType, FunctionType
from typing import Any, NamedTuple

import numpy as np
from cloudpickle import Pickler  # type: ignore[import-untyped]

from kaladont.errors import InputError
from kaladont.graph.edges import Edges
from kaladont.graph.multigraph import Graph
from kaladont.graph.question import Question
from kaladont.lab.schema import changed, defaults_of, field_types
from kaladont.result import Result
from kaladont.solving import solve
from kaladont.strategies import STRATEGIES, module_from, name_of, strategy_class, with_options
from kaladont.strategies.interface import Strategy, unhonoured

Timed = AbstractContextManager[Mapping[str, float]]  # a block in which the run's clock runs

_SOLVING = ("kaladont.strategies.", "kaladont.flow.", "kaladont.graph.reach")  # built-in modules


class CarriedFile(NamedTuple):
    """A file as it was when the study began. It travels with a run, so no disk need be shared."""

    path: Path
    data: bytes

    @classmethod
    def read(cls, path: Path) -> "CarriedFile":
        try:
            return cls(path.absolute(), path.read_bytes())
        except OSError as error:
            raise InputError(f"Cannot read {path}: {error.strerror}.") from None

    def here(self, spare: Path) -> Path:
        """Return the file itself if this machine has it unchanged, and else a copy in `spare`."""
        with suppress(OSError):
            if self.path.read_bytes() == self.data:
                return self.path
        spare.mkdir()
        copy = spare / self.path.name
        copy.write_bytes(self.data)
        copy.chmod(0o700)
        return copy


class Job(NamedTuple):
    """What a run's process needs, besides its strategy."""

    edges: Edges
    question: Question
    time_limit: float
    options: Mapping[str, Any]  # for a program, the values of its placeholders
    file: CarriedFile | None = None  # the source's own, if a program asks for it


@dataclass(frozen=True)
class Plugin:
    """A strategy's class or function, in a form that another process or machine can load.

    A file travels as its text, so editing it while a study runs changes no run of that study.
    """

    name: str  # as the study has it, and part of a run's id
    versions: Mapping[str, str] = field(default_factory=dict)  # a hash for each of the user's files
    file: CarriedFile | None = None
    given: Any = None  # the function, class or object itself, which `pickled` can send

    def load(self) -> Any:
        if self.file:
            return getattr(module_from(*self.file), self.name.rpartition(":")[2])
        return strategy_class(self.name) if self.given is None else self.given

    def option_types(self) -> dict[str, Any]:
        return field_types(self.load())

    def outputs(self) -> Sequence[str]:
        """Return the options that name a file to write."""
        return ["model"] if self.name.split()[0] == "ilp" else getattr(self.load(), "outputs", ())

    def options(self, given: Mapping[str, Any], graph: Graph) -> tuple[dict[str, Any], ...]:
        """Check that the strategy takes these. Return all its options, and those not by default."""
        kind = self.load()
        try:
            strategy = with_options(kind, given, self.name)
        except (TypeError, ValueError) as error:  # a user's class need not raise InputError
            raise InputError(str(error)) from None
        if unmet := unhonoured(strategy, graph):
            raise InputError(f"It cannot honour {unmet[0]!r}. Give it a [[grid]] of its own.")
        defaults = defaults_of(kind)
        if is_dataclass(kind):
            return {option: getattr(strategy, option) for option in defaults}, changed(strategy)
        own = {option: value for option, value in given.items() if value != defaults[option]}
        return {k: v for k, v in defaults.items() if isinstance(v, str | int | float)} | own, own

    def solve(self, job: Job, timed: Timed) -> Result:
        strategy = with_options(self.load(), job.options, self.name)
        self._import_ahead(strategy)
        prepare = getattr(strategy, "prepare", None)
        if callable(prepare) and not signature(prepare).parameters:
            prepare()
        with timed:
            return solve(job.edges, strategy, job.question, time_limit=job.time_limit)

    def _import_ahead(self, strategy: Strategy) -> None:
        """Import whatever a strategy's code imports, and so on through its own modules."""
        function: Any = unwrap(strategy)
        function = function if isfunction(function) else type(strategy).__call__
        home = getattr(function, "__module__", "")
        module = compile(self.file.data, "", "exec") if self.file else _module_code(home)
        waiting, seen = [getattr(function, "__code__", None), module], {home}
        for code in filter(None, waiting):
            for name in sorted(set(_imports(code)) - seen):
                seen.add(name)
                with suppress(Exception):  # the strategy may never get there, or expect the failure
                    import_module(name)
                if name in self.versions or name.startswith(_SOLVING):
                    waiting.append(_module_code(name))


def find_plugin(strategy: Any, folder: Path) -> Plugin:
    """Find a strategy by its name, looking first in the study's folder, or take it as an object."""
    if callable(strategy):
        return _from_object(name_of(strategy), strategy)
    if not isinstance(strategy, str):
        raise InputError(f"Expected a strategy's name, not {strategy!r}.")
    if strategy in STRATEGIES:
        return Plugin(strategy)

    home, _, attribute = strategy.rpartition(":")
    if home == "__main__":  # a notebook or a script, which no worker can import
        return _from_object(attribute, strategy_class(strategy))
    if home.endswith(".py"):
        strategy = f"{os.path.normpath(home)}:{attribute}"
        path = folder / os.path.expanduser(home)  # noqa: PTH111 (Path's may raise)
        if not path.is_file() and Path(home).is_file():
            path = Path(home)
    else:
        path = folder / f"{home}.py"
    if home.endswith(".py") or path.is_file():
        strategy_class(f"{path}:{attribute}")  # says what is wrong, if anything is
        return Plugin(strategy, _file_versions(path, path.stem), CarriedFile.read(path.resolve()))

    is_package_beside = home and (folder / home.partition(".")[0]).is_dir()
    if is_package_beside and str(folder.resolve()) not in sys.path:
        sys.path.append(str(folder.resolve()))
    strategy_class(strategy)
    return Plugin(strategy, _module_versions(home))


def _from_object(name: str, strategy: Any) -> Plugin:
    try:
        pickled(strategy)
    except (pickle.PicklingError, TypeError) as error:
        raise InputError(
            f"Cannot send {name} to a run's process: {error}. "
            "Move it to a file, and name it as ./file.py:Name."
        ) from None
    kind = type(strategy) if is_dataclass(strategy) and not isinstance(strategy, type) else strategy
    module = getattr(kind, "__module__", "")
    if name in STRATEGIES and module.startswith("kaladont."):
        if constrain := getattr(strategy, "constrain", None):  # which is no option that TOML has
            own = _from_object(name_of(constrain), constrain)
            return Plugin(f"{name} ({own.name})", own.versions, given=strategy)
        return Plugin(name, given=strategy)
    if module != "__main__" and getattr(sys.modules.get(module), name, None) is kind:
        return Plugin(f"{module}:{name}", _module_versions(module), given=strategy)
    if name in STRATEGIES:
        raise InputError(f"A built-in strategy is named {name!r} too. Rename yours.")
    definition = "\n".join(_definition(kind, set()))
    return Plugin(name, {name: short_hash(definition.encode())}, given=strategy)


def _module_versions(module: str) -> dict[str, str]:
    file = getattr(sys.modules.get(module), "__file__", None)
    return _file_versions(Path(file), module) if file else {}


def _file_versions(path: Path, name: str) -> dict[str, str]:
    """Hash a file, and the files beside it that it imports, directly or through each other."""
    versions, waiting = {}, [(name, path)]
    while waiting:
        name, file = waiting.pop()
        with suppress(OSError, SyntaxError, ValueError):
            if name not in versions:
                versions[name] = short_hash(source := file.read_bytes())
                imports = _imports(compile(source, file, "exec"))
                others = {module.rpartition(".")[2] for module in imports}
                waiting += [(other, path.with_name(f"{other}.py")) for other in sorted(others)]
    return versions


def _module_code(name: str) -> CodeType | None:
    """Return the code of a module that has been imported, if it has any."""
    loader: Any = getattr(sys.modules.get(name), "__loader__", None)
    with suppress(AttributeError, ImportError):
        return loader.get_code(name)  # type: ignore[no-any-return]
    return None


def _instructions(code: CodeType) -> Iterator[Instruction]:
    """Yield the instructions of some code, and of the functions and classes that it defines."""
    yield from get_instructions(code)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _instructions(constant)


def _imports(code: CodeType) -> Iterator[str]:
    """Yield every name that code and its functions import, which may be a module's."""
    module = ""
    for step in _instructions(code):
        if step.opname == "IMPORT_NAME":
            yield (module := step.argval)
        elif step.opname == "IMPORT_FROM":
            yield f"{module}.{step.argval}"


def _definition(thing: Any, seen: set[int]) -> Iterator[str]:
    """Describe what was defined in a notebook, with all that it uses from there.

    Neither its text nor its pickle would do: a class there has no text to be found, and a pickle
    differs from one session to the next.
    """
    if isinstance(thing, str | bytes | int | float | None):
        yield repr(thing)
    elif isinstance(thing, set | frozenset):
        yield repr(sorted(map(repr, thing)))
    else:
        for part in _parts_of(thing, seen):
            yield from _definition(part, seen)


def _parts_of(thing: Any, seen: set[int]) -> Iterable[Any]:
    if isinstance(thing, list | tuple | dict):
        return thing.items() if isinstance(thing, dict) else thing
    if isinstance(thing, np.ndarray | np.generic):
        return [thing.tolist()]
    if isinstance(thing, CodeType):
        return [thing.co_code, thing.co_names, thing.co_consts]
    if isinstance(thing, partial):
        return [thing.func, thing.args, thing.keywords]
    if isinstance(thing, property):
        return [thing.fget]
    if hasattr(thing, "__wrapped__"):  # a static method, a cache, or a function compiled by numba
        return [thing.__wrapped__]
    kind = thing if isinstance(thing, type | FunctionType) else type(thing)
    has_file = kind.__module__ != "__main__" and "<" not in kind.__qualname__  # as in <lambda>
    if has_file or id(thing) in seen:
        return []
    seen.add(id(thing))
    if isinstance(thing, FunctionType):
        names = (s.argval for s in _instructions(thing.__code__) if s.opname == "LOAD_GLOBAL")
        enclosed = [cell.cell_contents for cell in thing.__closure__ or ()]
        used = map(thing.__globals__.get, names)
        return [thing.__code__, thing.__defaults__, thing.__kwdefaults__, *used, *enclosed]
    if isinstance(thing, type):
        kept = ("__call__", "__init__", "__post_init__")
        members = {k: v for k, v in vars(thing).items() if k in kept or not k.startswith("__")}
        return [members, thing.__bases__]
    return [type(thing), getattr(thing, "__dict__", None)]


def short_hash(data: bytes) -> str:
    return sha256(data).hexdigest()[:10]


def pickled(thing: Any) -> bytes:
    """Return a pickle that holds by value what no other process could import."""
    file = BytesIO()
    _Pickler(file).dump(thing)
    return file.getvalue()


class _Pickler(Pickler):  # type: ignore[misc]
    def reducer_override(self, thing: Any) -> Any:
        # cloudpickle sends a cached function by its name, even from a notebook.
        if type(thing) is type(lru_cache(len)) and thing.__module__ == "__main__":
            return lru_cache(**thing.cache_parameters()), (thing.__wrapped__,)
        return super().reducer_override(thing)
