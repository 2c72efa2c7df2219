"""The cache of indexes. A file's name is a hash of all that went into it, so none is ever stale."""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path

from kaladont import __version__
from kaladont.errors import InputError
from kaladont.files import write_file
from kaladont.ladder.index import VERSION, Index
from kaladont.words.datasets import cache_folder
from kaladont.words.english import CORRECTIONS

_KEPT = 32  # each edit of a list leaves an index behind


def cached(recipe: object, name: str, build: Callable[[], Index]) -> Index:
    """Return the index that a recipe's repr names, building it if it is absent or damaged."""
    tools = __version__, version("wordfreq"), version("spylls"), CORRECTIONS.read_bytes()
    key = hashlib.sha256(repr((recipe, tools)).encode()).hexdigest()[:32]
    path = cache_folder() / "ladders" / f"{key}.v{VERSION}.index"
    with suppress(OSError, InputError):
        index = Index(path.read_bytes(), name)
        index.cached_at = path
        with suppress(OSError):
            path.touch()
        return index
    index = build()
    with suppress(OSError, InputError):  # a cache that cannot be written costs only time
        path.parent.mkdir(parents=True, exist_ok=True)
        write_file(path, index.data)
        index.cached_at = path
        _forget_unused(path.parent)
    return index


def _forget_unused(folder: Path) -> None:
    for path in sorted(folder.glob("*.v*.index"), key=lambda path: -path.stat().st_mtime)[_KEPT:]:
        path.unlink()
