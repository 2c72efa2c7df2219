"""The inner loops as machine code, by numba, and the cache that keeps it between runs."""

import ctypes
import hashlib
import struct
from collections.abc import Callable, Sequence
from functools import cache, partial
from inspect import getmembers, isfunction
from pathlib import Path
from typing import Any

import numba
import numpy as np
from numba import types
from numba.extending import register_jitable

from kaladont.arrays import Floats, Ints
from kaladont.strategies.local_search.inner import depth_first, methods, state

Compiled = dict[Callable[..., None], Callable[..., None]]  # for each loop, its compiled form

_MODULES = depth_first, methods, state
# Arrays become bare pointers: numba's arrays would have their references counted at every call.
_TYPES = {
    int: types.int64,
    float: types.float64,
    Ints: types.CPointer(types.int64),
    Floats: types.CPointer(types.float64),
}


def from_cache() -> Compiled | None:
    """Return the compiled loops, or None if they are not cached, or the cache is damaged."""
    try:
        return _loops(cached=True) if _checksum_file().read_text() == _checksum() else None
    except (OSError, ValueError, RuntimeError):  # numba's RuntimeError: no folder can be written
        return None
    except numba.TypingError:  # they were cached for another processor, or by another version
        return None


def compile_loops() -> Compiled:
    """Compile the loops, and cache them if there is a folder for it."""
    _register_functions()
    try:
        checksum = _checksum_file()
        if not checksum.exists() or checksum.read_bytes() != _checksum().encode():
            for path in _cached_files():
                path.unlink(missing_ok=True)
        compiled = _loops(cached=True)
        checksum.write_text(_checksum())
    except (OSError, RuntimeError):
        return _loops(cached=False)
    return compiled


def _run(search: Any, task: Any) -> None:
    methods.run(search[0], task[0])


def _explore(traversal: Any) -> None:
    depth_first.explore(traversal[0])


def _loops(*, cached: bool) -> Compiled:
    """Make each loop a C function that takes pointers to its named tuples, laid out as structs."""
    compiled: Compiled = {}
    for loop, entry in (methods.run, _run), (depth_first.explore, _explore):
        kinds = [kind for name, kind in loop.__annotations__.items() if name != "return"]
        signature = types.void(*(types.CPointer(_struct_type(kind)) for kind in kinds))
        compiled[loop] = partial(_call, numba.cfunc(signature, cache=cached)(entry))
    return compiled


def _struct_type(kind: type) -> Any:
    return types.NamedTuple([_TYPES[hint] for hint in kind.__annotations__.values()], kind)


def _call(function: Any, *arguments: Any) -> None:
    prototype = ctypes.CFUNCTYPE(None, *[ctypes.c_char_p] * len(arguments))
    prototype(function.address)(*map(_as_struct, arguments))


def _as_struct(fields: Any) -> bytes:
    codes = {int: "q", float: "d"}
    layout = "".join(codes.get(hint, "P") for hint in fields.__annotations__.values())
    values = [field.ctypes.data if isinstance(field, np.ndarray) else field for field in fields]
    return struct.pack(layout, *values)


@cache
def _register_functions() -> None:
    """Let compiled code call the inner functions. Before this, only cached code can be had."""
    for module in _MODULES:
        for _, function in getmembers(module, isfunction):
            if function.__module__ == module.__name__:
                register_jitable(error_model="numpy", no_cfunc_wrapper=True)(function)


def _checksum_file() -> Path:
    return Path(numba.njit(cache=True)(_run).stats.cache_path, "compiling.sha256")


def _cached_files() -> Sequence[Path]:
    return sorted(_checksum_file().parent.glob("compiling.*.nb[ic]"))


def _checksum() -> str:
    """Hash the loops' source and their cached code. numba itself checks neither."""
    paths = [*(Path(str(module.__file__)) for module in _MODULES), *_cached_files()]
    return hashlib.sha256(b"".join(path.read_bytes() for path in paths)).hexdigest()
