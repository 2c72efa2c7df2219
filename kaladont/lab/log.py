"""A study's folder: the log, one JSON line a run, and the outline of the study as last run.

Logs get published, so they hold no local path and no host name.
"""

import json
import os
import re
import socket
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from kaladont.errors import InputError

FORMAT = 1
LOG, OUTLINE = "runs.jsonl", "study.json"

Record = dict[str, Any]


def read_log(path: Path) -> dict[str, Record]:
    """Return the latest record of each run, by id. A torn last line is not a record."""
    try:
        lines = _whole_lines(path.read_bytes()).split(b"\n")
    except OSError as error:
        raise InputError(
            f"Cannot read the log {path}: {error.strerror}. `kaladont experiment run` writes it."
        ) from None
    records = [
        _parse(line, f"{path}, line {number},", {"id": str, "status": str, "parameters": dict})
        for number, line in enumerate(lines, 1)
        if line.strip()
    ]
    return {record["id"]: record for record in records}


def read_outline(folder: Path) -> Record | None:
    """Return the title, views and runs that the runner noted, if the folder has them."""
    path = folder / OUTLINE
    if not path.is_file():
        return None
    shape = {"title": str, "about": str, "tables": list, "figures": list, "runs": list}
    return _parse(path.read_bytes(), str(path), shape)


@contextmanager
def appending(path: Path, on_wait: Callable[[], None]) -> Iterator[Callable[[Record], None]]:
    """Take the log for this runner alone, mend a torn last line, and give a way to add records."""
    import fcntl

    with _writing(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        file = path.open("a+b", buffering=0)

    def write(data: bytes) -> None:
        with _writing(path):
            while data:
                data = data[file.write(data) :]
            os.fsync(file.fileno())

    with file:
        # The system drops the lock when its holder dies, so it is never stale.
        with _writing(path):
            try:
                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                on_wait()
                fcntl.flock(file, fcntl.LOCK_EX)
        read_log(path)  # a file that is not a sound log must be left as it is
        kept = _whole_lines(path.read_bytes())
        file.truncate(len(kept))
        write(b"\n" if kept and not kept.endswith(b"\n") else b"")
        yield lambda record: write(json.dumps(record, allow_nan=False).encode() + b"\n")


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}. Try another folder.") from None


def _whole_lines(data: bytes) -> bytes:
    end = data.rfind(b"\n") + 1
    try:
        json.loads(data[end:])
    except ValueError:
        if data[end : end + 1] in b"{\0":  # a power cut can leave zeros
            return data[:end]
    return data


def _parse(text: bytes, place: str, shape: Mapping[str, type]) -> Record:
    try:
        record = json.loads(text)
        version = record["format"]
    except (ValueError, LookupError, TypeError):
        record, version = {}, None
    if type(version) is int and version > FORMAT:
        raise InputError(f"{place} has format {version}, from a later release. Upgrade kaladont.")
    if version != FORMAT or not all(isinstance(record.get(k), kind) for k, kind in shape.items()):
        raise InputError(
            f"{place} is damaged, or is not kaladont's. Repair or move it, and run the study again."
        )
    return dict(record)


_ROOT = r"(?:file://|~\w*|\.\.?)?/"
_PATH = re.compile(
    rf"""(?<=['"]){_ROOT}[^'"\n]+(?=['"])"""
    # Unquoted, a path may hold spaces, so it runs on while a slash follows within three words.
    rf"""|(?<![\w/)\]]){_ROOT}[^\s'"]+(?:(?: [^\s'"/]+){{1,3}}/[^\s'"]*)*"""
)


def without_paths(value: Any) -> Any:
    """Blank the paths in a text, or in all the texts of a JSON value.

    >>> without_paths("No such file: '/home/a b/list.txt', 1/2 done")
    "No such file: '<path>', 1/2 done"
    """
    if isinstance(value, dict):
        return {key: without_paths(item) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(without_paths, value))
    return _PATH.sub("<path>", value) if isinstance(value, str) else value


def anonymous(message: str) -> str:
    """Return an error message as one short line that names no path and not this host."""
    host = re.escape(socket.gethostname() or "localhost")
    message = re.sub(rf"(?<!\w){host}(?!\w)", "<host>", without_paths(message[:5000]))
    return " ".join(message.split())[:500]
