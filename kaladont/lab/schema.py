"""The parameters of a run, which are the fields of what `solve` is given, and their types."""

import json
import math
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, is_dataclass
from decimal import Decimal
from functools import cache
from inspect import isroutine
from types import NoneType
from typing import Any, get_args, get_origin, get_type_hints

from kaladont.errors import InputError
from kaladont.graph.question import Question
from kaladont.strategies import option_defaults
from kaladont.wording import did_you_mean
from kaladont.words.reading import Reading
from kaladont.words.rules import Rules

_TYPES_OF_DEFAULTS = {bool: bool, int: float, float: float, str: str}
_IN_TOML = {  # pydantic's kinds of error, in the words of a study file
    "string_type": "text",
    "int_type": "a whole number",
    "float_type": "a number",
    "bool_type": "true or false",
    "list_type": "a list",
    "dict_type": "a table",
}


def field_types(kind: Any) -> dict[str, Any]:
    """Return the type of each field of a dataclass, or option of a strategy, that TOML can fill."""
    defaults = option_defaults(kind)
    hints = _hints(kind if isinstance(kind, type) or isroutine(kind) else type(kind))
    if not is_dataclass(kind):
        hints = {name: _TYPES_OF_DEFAULTS.get(type(v), Any) for name, v in defaults.items()} | hints
    types = {name: hints.get(name, Any) for name in defaults}
    return {name: hint for name, hint in types.items() if not _is_function(hint)}


@cache
def _hints(kind: Any) -> dict[str, Any]:
    is_plain_class = isinstance(kind, type) and not is_dataclass(kind)
    try:
        return get_type_hints(kind.__init__ if is_plain_class else kind)
    except NameError:  # a user's strategy may annotate with names that it does not import
        return {}


def checked(key: str, value: Any, annotation: Any) -> Any:
    """Return a TOML value if it has a type, or refuse it. TOML has no null, so `false` is None."""
    from pydantic import ValidationError  # here, because every run's process imports this module

    if value is False and NoneType in get_args(annotation) and bool not in get_args(annotation):
        return None
    try:
        # As JSON, a list passes for a tuple and text for a path, which is all that TOML offers.
        _adapter(annotation).validate_json(json.dumps(value, default=lambda _: {}), strict=True)
    except ValidationError as error:
        kinds = (_IN_TOML.get(fault["type"], fault["msg"]) for fault in error.errors())
        wanted = " or ".join(dict.fromkeys(kinds)).replace("Input should be ", "").replace("'", '"')
        raise InputError(f"{spell({key: value})}: expected {wanted}.") from None
    return value


def fits(value: Any, annotation: Any) -> bool:
    """Say whether a TOML value has a type.

    >>> fits(3, float | None), fits(True, int), fits(["a"], Sequence[str])
    (True, False, True)
    """
    try:
        checked("", value, annotation)
    except InputError:
        return False
    return True


def parsed(kind: Any, block: Mapping[str, Any]) -> Any:
    """Make a dataclass of a TOML table. Where it wants a list, one value stands for that list."""
    types, given = field_types(kind), {}
    for key, value in block.items():
        check_key(key, types)
        is_one_for_many = not fits(value, types[key]) and fits([value], types[key])
        given[key] = checked(key, [value] if is_one_for_many else value, types[key])
    return kind(**given)


def check_key(key: str, known: Collection[str], what: str = "key") -> None:
    if key not in known:
        known = sorted(set(known))
        hint = did_you_mean(key, known) or f" Choose from {', '.join(known)}."
        raise InputError(f"There is no {what} {key!r}.{hint}")


def spell(values: Mapping[str, Any]) -> str:
    """Return keys and values much as a study file has them."""
    encode = json.JSONEncoder(ensure_ascii=False, default=str).encode
    return ", ".join(f"{key} = {encode(value)}" for key, value in values.items())


@contextmanager
def blaming(place: str) -> Iterator[None]:
    """Put the place in the study file before the message of any InputError."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}" if place else str(error)) from None


@cache
def _adapter(annotation: Any) -> Any:
    from pydantic import PydanticUserError, TypeAdapter

    try:
        return TypeAdapter(annotation)
    except PydanticUserError:  # a type of the user's own, which their class will judge
        return TypeAdapter(Any)


def _is_function(annotation: Any) -> bool:
    return any(get_origin(part) is Callable for part in (annotation, *get_args(annotation)))


@dataclass(frozen=True)
class Trial:
    """The parameters that only a study has. `seed` draws the sample."""

    source: str = ""
    sample: int | None = None
    strategy: str = "exact"
    seed: int = 0
    repeat: int = 1
    time_limit: float = 60.0

    def __post_init__(self) -> None:
        if not 0 <= self.seed < 2**32:
            raise InputError("A seed is a whole number from 0 to 4294967295.")
        if not 0 <= self.time_limit < math.inf:
            raise InputError("The time limit must be a finite number of seconds.")


def _keys(kind: Any) -> dict[str, str]:
    """Return each field by its key in study files and logs, which is its name as a flag."""
    return {"rules" if (kind, n) == (Rules, "name") else n: n for n in field_types(kind)}


def defaults_of(kind: Any) -> dict[str, Any]:
    """Return the default of each field of a dataclass, or option of a strategy, by key."""
    defaults = option_defaults(kind)
    return {key: defaults[name] for key, name in _keys(kind).items()}


_PARTS = (Trial, Reading, Rules, Question)
SEEDS = ("seed", "sample_seed", "strategy_seed")

# The parameters of a run are all its keys but the strategy's options.
PARAMETER_DEFAULTS = {key: value for part in _PARTS for key, value in defaults_of(part).items()}
PARAMETER_TYPES = {
    **{key: field_types(part)[name] for part in _PARTS for key, name in _keys(part).items()},
    **dict.fromkeys(SEEDS, int),
    # In Python a question may name any object. A study names nodes and edges as text.
    **dict.fromkeys(("start", "end", "first", "last", "one_way"), str | int | None),
    **dict.fromkeys(("require", "exclude"), Sequence[str]),
    **dict.fromkeys(("via", "avoid"), Sequence[str | int]),
    **dict.fromkeys(("at_most", "at_least"), Mapping[str, float]),
    "start_near": str | tuple[float, float] | None,
    "keys_from": str | int | Sequence[str | int],
}


def changed(part: Any) -> dict[str, Any]:
    """Return the fields of a dataclass that differ from their defaults, by key.

    >>> changed(Rules(overlap=3, keep_case=False))
    {'overlap': 3}
    """
    defaults = defaults_of(type(part))
    values = {key: getattr(part, name) for key, name in _keys(type(part)).items()}
    return {key: v for key, v in values.items() if plain(v) != plain(defaults[key])}


def build(kind: Any, point: Mapping[str, Any]) -> Any:
    """Make one of the dataclasses from its keys in a point of the grid."""
    names = {key: name for key, name in _keys(kind).items() if key in point}
    with blaming(spell({key: point[key] for key in names})):
        return kind(**{name: point[key] for key, name in names.items()})


def plain(value: Any) -> Any:
    """Return a value as JSON carries it, with one spelling for equal numbers.

    >>> plain({"limit": 10.0, "words": ("a",), "gap": math.nan})
    {'limit': 10, 'words': ['a'], 'gap': 'nan'}
    """
    if isinstance(value, Mapping):
        return {str(key): plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    if isinstance(value, Decimal):
        value = float(value)
    if isinstance(value, float):
        return int(value) if value.is_integer() else value if math.isfinite(value) else str(value)
    return value if isinstance(value, str | int | None) else str(value)
