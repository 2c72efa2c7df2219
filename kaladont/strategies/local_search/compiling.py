"""The inner loops as machine code, by numba."""

import hashlib
from collections.abc import Callable
from functools import cache
from inspect import getmembers, isfunction
from pathlib import Path
from typing import Any, get_args

import numba
from numba.core import event, types
from numba.core.typing.templates import AttributeTemplate
from numba.extending import (
    infer_getattr,
    intrinsic,
    lower_getattr_generic,
    models,
    register_jitable,
    register_model,
)

from kaladont.arrays import Ints
from kaladont.strategies.local_search.inner import (
    cycles,
    depth_first,
    kicks,
    methods,
    pieces,
    state,
)

Loop = Callable[[Any], None]
Compiled = dict[Loop, Callable[[Ints], None]]  # each takes the addresses of its loop's arrays

_MODULES = cycles, depth_first, kicks, methods, pieces, state
_LOOPS: dict[Loop, type] = {methods.run: state.Search, depth_first.explore: depth_first.Tour}
_OPTIONS: dict[str, Any] = {"_nrt": False, "error_model": "numpy"}  # nothing is allocated or raised


def from_cache() -> Compiled | None:
    """Return the compiled loops, or None if that would mean compiling them."""
    try:
        with event.install_listener("numba:compile", _Refusal()):
            return compile_loops(cached=True)
    except _NotCachedError:
        return None


def compile_loops(*, cached: bool) -> Compiled:
    """Compile the loops. If they are to be `cached` and no folder allows it, raise RuntimeError."""
    if numba.config.DISABLE_JIT:
        return {}
    version = _register_functions()
    return {loop: _compile(loop, kind, version, cached) for loop, kind in _LOOPS.items()}


class _NotCachedError(Exception):
    pass


class _Refusal(event.Listener):  # type: ignore[misc]
    def on_start(self, event: Any) -> None:
        raise _NotCachedError

    def on_end(self, event: Any) -> None:
        pass


@cache
def _register_functions() -> str:
    """Let compiled code call the inner functions, and return a hash of their source."""
    digest = hashlib.sha256()
    for module in _MODULES:
        digest.update(Path(str(module.__file__)).read_bytes())
        for _, function in getmembers(module, isfunction):
            if function.__module__ == module.__name__:
                register_jitable(**_OPTIONS)(function)
    return digest.hexdigest()


def _compile(loop: Loop, kind: type, version: str, cached: bool) -> Any:
    def entry(addresses: Ints) -> None:
        _ = version  # the cache sees changes only to this file, and to what the function refers to
        loop(_as_table(addresses, kind))

    entry.__qualname__ = loop.__name__  # names its files in the cache
    return numba.njit("void(int64[::1])", cache=cached, **_OPTIONS)(entry)


class _Table(types.Type):  # type: ignore[misc]
    """A named tuple of arrays, as one pointer to the addresses of their data.

    numba would hand every function a copy of all the arrays' descriptions, which makes the code
    slow to run and several times slower to compile.
    """

    def __init__(self, kind: type) -> None:
        self.fields = {name: get_args(hint)[1] for name, hint in kind.__annotations__.items()}
        super().__init__(kind.__name__)


register_model(_Table)(models.OpaqueModel)


@intrinsic  # type: ignore[untyped-decorator]
def _as_table(_: Any, addresses: Any, kind: Any) -> Any:
    table = _Table(kind.instance_class)

    def generate(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        data = context.make_array(addresses)(context, builder, arguments[0]).data
        return builder.bitcast(data, context.get_value_type(table))

    return table(addresses, kind), generate


@infer_getattr
class _FieldType(AttributeTemplate):  # type: ignore[misc]
    key = _Table

    def generic_resolve(self, table: _Table, name: str) -> Any:
        return types.CPointer(getattr(types, table.fields[name]))


@lower_getattr_generic(_Table)  # type: ignore[untyped-decorator]
def _field(context: Any, builder: Any, table: _Table, value: Any, name: str) -> Any:
    pointer = context.get_value_type(types.CPointer(getattr(types, table.fields[name])))
    addresses = builder.bitcast(value, context.get_value_type(types.CPointer(types.int64)))
    place = context.get_constant(types.int64, list(table.fields).index(name))
    address = builder.load(builder.gep(addresses, [place]))
    address.set_metadata("invariant.load", builder.module.add_metadata([]))
    return builder.inttoptr(address, pointer)
