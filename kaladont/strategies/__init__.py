"""Ways to find a long chain, and the table of their names."""

import sys
from collections.abc import Mapping
from dataclasses import MISSING, fields, is_dataclass, replace
from functools import cache, partial, update_wrapper
from hashlib import sha256
from importlib import import_module
from inspect import signature
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Any, cast

from kaladont.errors import InputError
from kaladont.wording import did_you_mean

if TYPE_CHECKING:
    from kaladont.strategies.interface import Strategy

# Each is a frozen dataclass whose fields are its options, imported only when asked for.
STRATEGIES = {
    "greedy": "kaladont.strategies.greedy:Greedy",
    "balance": "kaladont.strategies.balancing:Balance",
    "multi-pair": "kaladont.strategies.balancing:MultiPair",
    "bridge-aware": "kaladont.strategies.balancing:BridgeAware",
    "local-search": "kaladont.strategies.local_search:LocalSearch",
    "ilp": "kaladont.strategies.ilp:Ilp",
    "exact": "kaladont.strategies.exact:Exact",
}
ADDED_FOLDERS: set[str] = set()  # to sys.path, for the sake of users' files


def strategy_class(name: str) -> Any:
    """Return the class or function behind a name in the table, `./file.py:Name` or `module:name`.

    >>> strategy_class("greedy").__name__
    'Greedy'
    """
    home, _, attribute = STRATEGIES.get(name, name).rpartition(":")
    is_file = home.endswith(".py")
    if not attribute or not home or (home.startswith(".") and not is_file):
        hint = did_you_mean(name, STRATEGIES) or (
            f" Choose from {', '.join(STRATEGIES)}, or name your own as ./file.py:Name."
        )
        raise InputError(f"There is no strategy named {name!r}.{hint}")
    module = _from_file(Path(home)) if is_file else _from_module(home, attribute)
    if not hasattr(module, attribute):
        hint = did_you_mean(attribute, vars(module))
        raise InputError(f"Cannot load the strategy {name!r}: {home} has no {attribute!r}.{hint}")
    if not callable(found := getattr(module, attribute)):
        raise InputError(f"{name} is not a strategy. Name a function of a graph and a budget.")
    return found


def option_names(name: str) -> list[str]:
    """Return the options that a strategy takes.

    >>> option_names("multi-pair")
    ['candidates', 'backend']
    """
    return list(option_defaults(strategy_class(name)))


def option_defaults(kind: Any) -> dict[str, Any]:
    """Return each option of a strategy's class or function, with its default or `MISSING`.

    A class's options are its constructor's arguments. A function's follow the graph and the budget.
    """
    if is_dataclass(kind):
        return {
            f.name: f.default_factory() if callable(f.default_factory) else f.default
            for f in fields(kind)
            if f.init
        }
    try:
        parameters = list(signature(kind).parameters.values())
    except ValueError:  # compiled code may have no signature
        return {}
    return {
        p.name: MISSING if p.default is p.empty else p.default
        for p in (parameters if isinstance(kind, type) else parameters[2:])
        if p.kind in (p.POSITIONAL_OR_KEYWORD, p.KEYWORD_ONLY)
    }


def make_strategy(strategy: str | None = None, /, **options: Any) -> "Strategy":
    """Return a strategy with its options set, refusing any that it does not have.

    >>> make_strategy("greedy", seed=3)
    Greedy(seed=3)
    """
    name = options.pop("name") if strategy is None else strategy  # or else `name` is an option
    return with_options(strategy_class(name), options, name)


def with_options(kind: Any, options: Mapping[str, Any], name: str) -> "Strategy":
    """Make a strategy of a class, a function or another strategy. `name` is for messages."""
    defaults = option_defaults(kind)
    for option in options:
        if option not in defaults:
            takes = f"It takes {', '.join(defaults)}." if defaults else "It takes none."
            raise InputError(f"The {name} strategy has no option {option!r}. {takes}")
    strategy: Any = kind
    if is_dataclass(kind) and not isinstance(kind, type):
        strategy = replace(kind, **options)
    elif lacking := [key for key in defaults if defaults[key] is MISSING and key not in options]:
        raise InputError(f"The {name} strategy needs a value for its option {lacking[0]!r}.")
    elif isinstance(kind, type):
        strategy = kind(**options)
    elif options:
        strategy = update_wrapper(partial(kind, **options), kind)  # keeps its name and `honours`
    if not callable(strategy):
        raise InputError(f"{name} is not a strategy. Give it a __call__(self, graph, budget).")
    return cast("Strategy", strategy)


def name_of(strategy: "Strategy") -> str:
    """Return a strategy's name in the table, or else its own."""
    kind: Any = strategy.func if isinstance(strategy, partial) else strategy
    if not hasattr(kind, "__name__"):
        kind = type(kind)
    names = {home: name for name, home in STRATEGIES.items()}
    return names.get(f"{kind.__module__}:{kind.__name__}", str(kind.__name__))


@cache
def module_from(path: Path, source: bytes) -> ModuleType:
    """Return the module that this text of a user's file defines. An edited file is run again.

    The file may import its neighbours, as a script may. Its module has a name of its own, so a
    file called `random.py` hides nothing.
    """
    if str(path.parent) not in sys.path:
        sys.path.append(str(path.parent))
        ADDED_FOLDERS.add(str(path.parent))
    module = ModuleType(f"_strategy_{sha256(bytes(path)).hexdigest()[:10]}")
    module.__file__ = str(path)
    sys.modules[module.__name__] = module  # dataclasses look their module up
    exec(compile(source, path, "exec"), vars(module))
    return module


def _from_file(path: Path) -> ModuleType:
    try:
        source = path.read_bytes()
    except OSError as error:
        raise InputError(f"Cannot read the strategy's file {path}: {error.strerror}.") from None
    try:
        return module_from(path.resolve(), source)
    except Exception as error:  # the user's file may raise anything
        raise InputError(f"Cannot load {path}: {type(error).__name__}: {error}.") from error


def _from_module(module: str, attribute: str) -> ModuleType:
    try:
        return import_module(module)
    except (ImportError, SyntaxError) as error:
        raise InputError(
            f"Cannot load the strategy '{module}:{attribute}': {error}. "
            f"Check PYTHONPATH, or name its file, as in ./{module}.py:{attribute}."
        ) from None
