"""The code and the processor that a run ran on."""

import hashlib
import platform
import re
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path

import kaladont
from kaladont.lab.plugins import Plugin, find_plugin

_LIBRARIES = ("numpy", "scipy", "ortools", "networkx", "pulp", "highspy", "numba")


def versions(strategy: str | Plugin) -> dict[str, str]:
    """Return the versions in use. A hash of the source tells apart edits between releases."""
    source = _digest(Path(kaladont.__file__).parent.rglob("*.py"))
    plugin = find_plugin(strategy, Path()) if isinstance(strategy, str) else strategy
    return {"kaladont": f"{kaladont.__version__}+{source}", **_installed(), **plugin.versions}


@cache
def cpu_model() -> str:
    with suppress(OSError):
        if named := re.search(r"^model name\s*: (.+)", Path("/proc/cpuinfo").read_text(), re.M):
            return named[1]
    return platform.processor() or platform.machine()


@cache
def _installed() -> dict[str, str]:
    found = {"python": platform.python_version()}
    for library in _LIBRARIES:
        with suppress(PackageNotFoundError):
            found[library] = version(library)
    return found


def _digest(files: Iterable[Path]) -> str:
    digest = hashlib.sha256()
    for file in sorted(files):
        with suppress(OSError):  # an editor's lock file, say
            digest.update(file.read_bytes())
    return digest.hexdigest()[:10]
