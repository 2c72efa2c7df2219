"""Reading small text files, and writing files whole or not at all."""

import json
import os
from collections.abc import Mapping
from pathlib import Path

from kaladont.errors import InputError

StrPath = str | os.PathLike[str]

MAX_BYTES = 500_000_000  # of a list, a chain or a certificate


def read_unicode(path: StrPath, limit: int = MAX_BYTES) -> str:
    """Return the text of a Unicode file of at most `limit` bytes, with plain line feeds."""
    try:
        with Path(path).open("rb") as file:
            too_large = os.fstat(file.fileno()).st_size > limit
            data = b"" if too_large else file.read(limit + 1)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    if too_large or len(data) > limit:
        raise InputError(f"{path} holds over {limit // 10**6} MB, which is the limit.")
    try:
        text = data.decode(json.detect_encoding(data))
    except UnicodeError:
        raise InputError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None
    return text.replace("\r\n", "\n").replace("\r", "\n")


def check_writable(path: StrPath) -> None:
    """Refuse a path that cannot be written, so that a long run need not end in that discovery."""
    target = Path(path)
    if target.is_dir():
        raise InputError(f"Cannot write {path}: it is a folder. Name a file.")
    if not target.parent.is_dir():
        raise InputError(f"Cannot write {path}: its folder does not exist. Create it first.")
    if not os.access(target if target.exists() else target.parent, os.W_OK):
        raise InputError(f"Cannot write {path}: permission denied. Name another file.")


def write_files(contents: Mapping[StrPath, str | bytes]) -> None:
    """Write files (text as UTF-8), replacing none until all of them are safely on disk."""
    drafts: dict[Path, Path] = {}
    path: StrPath = ""
    try:
        for path, content in contents.items():
            check_writable(path)
            data = content.encode() if isinstance(content, str) else content
            if Path(path).exists() and not Path(path).is_file():
                Path(path).write_bytes(data)  # a pipe or a device must not be replaced
                continue
            target = Path(path).resolve()
            draft = drafts[target] = target.with_name(f".kaladont-{os.urandom(6).hex()}.tmp")
            draft.write_bytes(data)
            if target.exists():
                draft.chmod(target.stat().st_mode)
        for path, draft in drafts.items():
            draft.replace(path)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from error
    finally:
        for draft in drafts.values():
            draft.unlink(missing_ok=True)


def write_file(path: StrPath, content: str | bytes) -> None:
    """Write one file, whole or not at all."""
    write_files({path: content})
