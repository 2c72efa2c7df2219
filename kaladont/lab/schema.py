"""Checking the values of a study against type annotations, with pydantic."""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import is_dataclass
from functools import cache
from inspect import isroutine
from types import NoneType
from typing import Any, get_args, get_origin, get_type_hints

from kaladont.errors import InputError
from kaladont.strategies import option_defaults
from kaladont.wording import did_you_mean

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


def fits(value: Any, annotation: Any) -> bool:
    """Say whether a TOML value has a type. TOML has no null, so `false` stands for None.

    >>> fits(3, float | None), fits(True, int), fits(["a"], Sequence[str])
    (True, False, True)
    """
    return not _expected(value, annotation)


def checked(key: str, value: Any, annotation: Any) -> Any:
    """Return a value as its dataclass wants it, or refuse it."""
    if expected := _expected(value, annotation):
        raise InputError(f"{spell({key: value})}: expected {expected}.")
    return None if _is_unset(value, annotation) else value


def check_key(key: str, known: Sequence[str], what: str = "key") -> None:
    if key not in known:
        hint = did_you_mean(key, known) or f" Choose from {', '.join(sorted(known))}."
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


def _expected(value: Any, annotation: Any) -> str:
    """Say what a value should have been, or nothing if it will do."""
    from pydantic import ValidationError  # here, because every run's process imports this module

    if _is_unset(value, annotation):
        return ""
    try:
        # As JSON, a list passes for a tuple and text for a path, which is all that TOML offers.
        _adapter(annotation).validate_json(json.dumps(value, default=lambda _: {}), strict=True)
    except ValidationError as error:
        kinds = (_IN_TOML.get(fault["type"], fault["msg"]) for fault in error.errors())
        return " or ".join(dict.fromkeys(kinds)).replace("Input should be ", "").replace("'", '"')
    return ""


@cache
def _adapter(annotation: Any) -> Any:
    from pydantic import PydanticUserError, TypeAdapter

    try:
        return TypeAdapter(annotation)
    except PydanticUserError:  # a type of the user's own, which their class will judge
        return TypeAdapter(Any)


def _is_unset(value: Any, annotation: Any) -> bool:
    parts = get_args(annotation)
    return value is False and NoneType in parts and bool not in parts


def _is_function(annotation: Any) -> bool:
    return any(get_origin(part) is Callable for part in (annotation, *get_args(annotation)))
