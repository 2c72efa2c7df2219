"""A study's strategies: finding each, carrying it to a worker, and telling when it was edited."""

import ast
import os
import pickle
import sys
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, is_dataclass
from dis import get_instructions
from functools import partial
from hashlib import sha256
from pathlib import Path
from types import CodeType, FunctionType
from typing import Any

import numpy as np

from kaladont.errors import InputError
from kaladont.strategies import STRATEGIES, name_of, strategy_class
from kaladont.strategies.from_file import module_from


@dataclass(frozen=True)
class Plugin:
    """A strategy's class or function, in a form that another process or machine can load.

    A file travels as its text, so editing it while a study runs changes no run of that study.
    """

    name: str  # as the study has it, and part of a run's id
    versions: Mapping[str, str] = field(default_factory=dict)  # a hash for each of the user's files
    path: Path | None = None
    source: bytes = b""
    given: Any = None  # the function, class or object itself, which `sending` can pickle

    def load(self) -> Any:
        if self.given is not None:
            return self.given
        if self.path:
            return getattr(module_from(self.path, self.source), self.name.rpartition(":")[2])
        return strategy_class(self.name)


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
        return Plugin(strategy, _file_versions(path, path.stem), path.resolve(), path.read_bytes())

    is_package_beside = home and (folder / home.partition(".")[0]).is_dir()
    if is_package_beside and str(folder.resolve()) not in sys.path:
        sys.path.append(str(folder.resolve()))
    strategy_class(strategy)
    return Plugin(strategy, _module_versions(home))


def _from_object(name: str, strategy: Any) -> Plugin:
    # Imported here, because every run's process imports this module.
    from kaladont.lab.sending import pickled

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
        return Plugin(name, given=strategy)
    if module != "__main__" and getattr(sys.modules.get(module), name, None) is kind:
        return Plugin(f"{module}:{name}", _module_versions(module), given=strategy)
    if name in STRATEGIES:
        raise InputError(f"A built-in strategy is named {name!r} too. Rename yours.")
    definition = "\n".join(_definition(kind, set()))
    return Plugin(name, {name: _hash(definition.encode())}, given=strategy)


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
                versions[name] = _hash(source := file.read_bytes())
                waiting += [(other, path.with_name(f"{other}.py")) for other in _imports(source)]
    return versions


def _imports(source: bytes) -> Iterator[str]:
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.ImportFrom) and node.module:
            yield node.module.rpartition(".")[2]
        elif isinstance(node, ast.Import | ast.ImportFrom):
            yield from (alias.name for alias in node.names)


def _definition(thing: Any, seen: set[int]) -> Iterator[str]:
    """Describe what was defined in a notebook, with all that it uses from there.

    Neither its text nor its pickle would do: a class there has no text to be found, and a pickle
    differs from one session to the next.
    """
    parts: list[Any] = []
    if isinstance(thing, str | bytes | int | float | None):
        yield repr(thing)
    elif isinstance(thing, set | frozenset):
        yield repr(sorted(map(repr, thing)))
    elif isinstance(thing, list | tuple):
        parts = list(thing)
    elif isinstance(thing, dict):
        parts = list(thing.items())
    elif isinstance(thing, CodeType):
        parts = [thing.co_code, thing.co_names, thing.co_consts]
    elif isinstance(thing, partial):
        parts = [thing.func, thing.args, thing.keywords]
    elif isinstance(thing, property):
        parts = [thing.fget]
    elif hasattr(thing, "__wrapped__"):  # a static method, a cache, or a function compiled by numba
        parts = [thing.__wrapped__]
    elif isinstance(thing, np.ndarray | np.generic):
        parts = [thing.tolist()]
    elif id(thing) not in seen and _is_unfiled(thing):
        seen.add(id(thing))
        parts = _parts_of(thing)
    for part in parts:
        yield from _definition(part, seen)


def _is_unfiled(thing: Any) -> bool:
    kind = thing if isinstance(thing, type | FunctionType) else type(thing)
    return kind.__module__ == "__main__" or "<" in kind.__qualname__  # <locals> or <lambda>


def _parts_of(thing: Any) -> list[Any]:
    if isinstance(thing, FunctionType):
        used = [thing.__globals__.get(name) for name in _globals_of(thing.__code__)]
        enclosed = [cell.cell_contents for cell in thing.__closure__ or ()]
        return [thing.__code__, thing.__defaults__, thing.__kwdefaults__, used, enclosed]
    if isinstance(thing, type):
        kept = ("__call__", "__init__", "__post_init__")
        members = {k: v for k, v in vars(thing).items() if k in kept or not k.startswith("__")}
        return [members, thing.__bases__]
    return [type(thing), getattr(thing, "__dict__", None)]


def _globals_of(code: CodeType) -> Iterator[str]:
    yield from (step.argval for step in get_instructions(code) if step.opname == "LOAD_GLOBAL")
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _globals_of(constant)


def _hash(data: bytes) -> str:
    return sha256(data).hexdigest()[:10]
