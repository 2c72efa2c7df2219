"""Pickling a run for another process, with whatever a notebook defined for it."""

from collections.abc import Callable
from functools import lru_cache
from io import BytesIO
from typing import Any

from cloudpickle import Pickler  # type: ignore[import-untyped]


def pickled(thing: Any) -> bytes:
    """Return a pickle that holds by value what no other process could import."""
    file = BytesIO()
    _Pickler(file).dump(thing)
    return file.getvalue()


class _Pickler(Pickler):  # type: ignore[misc]
    def reducer_override(self, thing: Any) -> Any:
        # cloudpickle sends a cached function by its name, even from a notebook.
        if type(thing) is _CACHED and thing.__module__ == "__main__":
            return _cached, (thing.__wrapped__, thing.cache_parameters())
        return super().reducer_override(thing)


def _cached(function: Callable[..., Any], parameters: dict[str, Any]) -> Any:
    return lru_cache(**parameters)(function)


_CACHED: Any = type(lru_cache(len))
