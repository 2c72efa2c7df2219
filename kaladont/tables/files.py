"""A file's bytes: reading them within limits, unpacking them, and decoding them."""

import io
import json
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path
from pkgutil import resolve_name
from typing import IO, Any

import numpy as np

from kaladont.errors import InputError
from kaladont.files import MAX_BYTES, StrPath
from kaladont.wording import option

MAX_ENTRIES = 30_000_000  # lines, cells, edges, or the sum of a count table
MAX_LENGTH = 1_000  # characters in one entry
CONTROLS = frozenset(map(chr, [*range(0x20), *range(0x7F, 0xA0)]))
ASCII_LETTERS = frozenset(filter(str.isalpha, map(chr, range(128))))

_LINE_ENDS = frozenset("\r\v\f\x1c\x1d\x1e\x85\u2028\u2029")
_UNSCANNED = "".join([*ASCII_LETTERS, "\n"]).encode()
_PIECE = 1 << 16  # bytes that stay in the processor's cache, and in which a format shows itself
# The first bytes of each packing, and what opens it, which is imported only for such a file.
_PACKED = rb"(?P<gzip>\x1f\x8b)|(?P<xz>\xfd7zXZ)|(?P<bzip2>BZh.1AY&SY)|(?P<zip>PK[\x03\x05])"
_OPENERS = {"gzip": "gzip:open", "xz": "lzma:open", "bzip2": "bz2:open", "zip": "zipfile:ZipFile"}
_OFFICE = b"%PDF-", b"{\\rtf", b"\xd0\xcf\x11\xe0", b"PK\x03\x04"  # the last, if not unpacked
_MAX_PACKINGS = 4
_COMPANION = r"(?:^|/)(?:read.?me|licen[cs]e|copying|notes?$|about$|info$)|\.aff$"


@dataclass(frozen=True, eq=False)
class File:
    """The bytes of a source, and what else may tell its format."""

    name: str  # as messages show it
    data: bytes
    filename: str = ""
    encoding: str | None = None  # as the user, or the format, names it
    part: str | None = None  # the one that is asked for, unless an archive has used it up
    beside: Callable[[str], bytes | None] = lambda _: None  # reads a file of the same folder
    layers: tuple[str, ...] = ()  # what it was packed in

    @property
    def is_workbook(self) -> bool:
        """Whether it is still a zip, once it is `unpacked`."""
        return self.data.startswith(b"PK\x03\x04")

    def is_named(self, *endings: str) -> bool:
        return self.filename.lower().endswith(endings)

    @property
    def codec(self) -> str:
        """The encoding: that of a byte-order mark, else the named one, else Unicode's."""
        detected = json.detect_encoding(self.data)
        is_marked = detected in ("utf-8-sig", "utf-16", "utf-32")
        return detected if is_marked else self.encoding or detected

    @cached_property
    def head(self) -> str:
        """The beginning, well enough to tell the format even if the encoding is wrong."""
        return re.sub("\r\n?", "\n", self._decoded(self.data[:_PIECE], "replace"))

    @property
    def utf8(self) -> bytes:
        """The text in UTF-8, with line feeds, and with no control character but the tab."""
        return self._text_and_characters[0]

    @property
    def characters(self) -> set[str]:
        return self._text_and_characters[1]

    @property
    def text(self) -> str:
        return self.utf8.decode()

    def described(self, how: str) -> str:
        """Put the packing, and an encoding other than UTF-8, before the name of the format."""
        codec = [] if self.codec.startswith("utf-8") else [self.codec]
        return ", ".join([*self.layers, *codec, how])

    @cached_property
    def _text_and_characters(self) -> tuple[bytes, set[str]]:
        data = self._decoded(self.data).encode(errors="backslashreplace").removesuffix(b"\x1a")
        data = self.data if data == self.data else data  # which spares memory
        present = characters(data)
        if ends := present & _LINE_ENDS:
            for end in ("\r\n", *ends):
                data = data.replace(end.encode(), b"\n")
            check_count(count_lines(data), self.name)
        if controls := present & CONTROLS - _LINE_ENDS - {"\t"}:
            at = min(data.find(char.encode()) for char in controls)
            cause = f"holds a control character. Is it binary, or in need of {option('encoding')}?"
            raise refusal_at(self.name, data, at, cause)
        return data, present - _LINE_ENDS

    def _decoded(self, data: bytes, errors: str = "strict") -> str:
        try:
            return data.decode(self.codec, errors)
        except UnicodeDecodeError as error:
            line = len(error.object[: error.start + 1].splitlines())
            raise InputError(
                f"{self.name}, line {line} is not {self.codec.removesuffix('-sig').upper()} text. "
                f"Unless it is binary, name its encoding, as in {option('encoding', 'cp1250')}."
            ) from None
        except (LookupError, ValueError):
            raise InputError(f"There is no encoding named {self.codec!r}. Try cp1250.") from None


def characters(text: bytes) -> set[str]:
    """Return the distinct characters of UTF-8 text, except ASCII letters and the line feed.

    Every later step asks this set before it touches the text, so a plain list pays for one scan.
    """
    rest, found = text.translate(None, _UNSCANNED).decode(), set[int]()
    for at in range(0, len(rest), _PIECE):
        codes = np.frombuffer(rest[at : at + _PIECE].encode("utf-32-le"), np.uint32)
        found.update(np.flatnonzero(np.bincount(codes) > 0).tolist())
    return set(map(chr, found))


# Reading and unpacking.


def open_file(path: StrPath, name: str | None = None) -> File:
    """Return a file unparsed."""
    name, path = name or str(path), Path(path)
    try:
        check_size(path.stat().st_size, name)
        with path.open("rb") as stream:
            data = read_within_limits(stream, name)
    except IsADirectoryError:
        raise InputError(f"{name} is a folder. Name a file.") from None
    except OSError as error:
        raise InputError(f"Cannot read {name}: {error.strerror}.") from None
    return File(name, data, path.name, beside=partial(_beside, path))


def _beside(path: Path, filename: str) -> bytes | None:
    other = path.with_name(filename)
    return open_file(other).data if other.is_file() else None


def unpacked(file: File, encoding: str | None = None, part: str | int | None = None) -> File:
    """Return the file inside any archives, to be read in an encoding. A workbook stays a zip."""
    file = replace(file, encoding=encoding, part=None if part is None else str(part))
    while packed := re.match(_PACKED, file.data):
        packing = str(packed.lastgroup)
        if len(file.layers) == _MAX_PACKINGS:
            raise InputError(f"{file.name} is archives within archives. Unpack it first.")
        try:
            opened = resolve_name(_OPENERS[packing])(io.BytesIO(file.data))
            if packing != "zip":
                filename = re.sub(r"(?i)\.(?:gz|xz|bz2)$", "", file.filename)
                data, layers = read_within_limits(opened, file.name), (*file.layers, packing)
                file = replace(file, data=data, filename=filename, layers=layers)
            elif "xl/workbook.xml" in opened.namelist():
                check_size(sum(member.file_size for member in opened.infolist()), file.name)
                return file
            elif {"[Content_Types].xml", "mimetype"}.isdisjoint(opened.namelist()):
                file = _unzipped(file, opened)
            else:
                break
        except InputError:
            raise
        except Exception as error:  # each of those modules has several errors of its own
            raise InputError(f"Cannot unpack {file.name} as {packing} ({error}).") from None
    if file.data.startswith(_OFFICE):
        raise InputError(f"{file.name} is an office document. Save it as text, CSV or xlsx.")
    return file


def _unzipped(file: File, archive: Any) -> File:
    """Return one file of a zip, and keep at hand the affixes that a Hunspell dictionary needs."""
    names = [name for name in archive.namelist() if not re.search(r"/$|__MACOSX/|(^|/)\.", name)]
    chosen = choose_part(file, "files", names)
    folder, slash, filename = chosen.rpartition("/")
    wanted = [name for name in names if name == chosen or name.lower().endswith(".aff")]
    data = {name: read_within_limits(archive.open(name), file.name) for name in wanted}
    return replace(
        file,
        data=data[chosen],
        filename=filename,
        part=None,
        beside=lambda other: data.get(folder + slash + other),
        layers=(*file.layers, f"{chosen!r} in a zip"),
    )


def choose_part(file: File, kind: str, parts: Sequence[str]) -> str:
    """Return the part that was asked for, or the only one that is not about the others."""
    if file.part in parts:
        return str(file.part)
    if not parts:
        raise InputError(f"There are no words or edges in {file.name}.")
    lists = [part for part in parts if not re.search(_COMPANION, part.lower())] or parts
    if file.part is None and len(lists) == 1:
        return lists[0]
    cause = f"has no part {file.part!r}" if file.part else f"holds {len(parts):,} {kind}"
    raise InputError(f"{file.name} {cause}. Choose with {option('part')}: {listing(parts)}.")


# Limits. Debian's Polish list, 60 MB and 4.3 million words, is far inside them.


def check_size(size: int, name: str) -> None:
    if size > MAX_BYTES:
        raise InputError(f"{name} holds over {MAX_BYTES // 10**6} MB, which is the limit.")


def check_count(count: int, name: str) -> None:
    if count > MAX_ENTRIES:
        raise InputError(f"{name} holds over {MAX_ENTRIES:,} entries, which is the limit.")


def check_lengths(lines: bytes, name: str) -> None:
    # A line that is too long covers one of these windows, so the lines need not be split.
    window = MAX_LENGTH // 2
    for at in range(0, len(lines) - window + 1, window):
        if lines.find(b"\n", at, at + window) < 0:
            start = lines.rfind(b"\n", 0, at) + 1
            line = lines[start : start + 4 * MAX_LENGTH + 4].partition(b"\n")[0]
            if len(line.decode(errors="ignore")) > MAX_LENGTH:
                cause = f"is longer than {MAX_LENGTH:,} characters, which is the limit."
                mend = f"If it holds several words, say what parts them with {option('separator')}."
                raise refusal_at(name, lines, at, f"{cause} {mend}")


def read_within_limits(stream: IO[bytes], name: str) -> bytes:
    """Read a stream to its end, but stop as soon as it has too many bytes or lines."""
    data, lines = io.BytesIO(), 0
    while chunk := stream.read(1 << 20):
        data.write(chunk)
        lines += count_lines(chunk)
        check_size(data.tell(), name)
        check_count(lines, name)
    return data.getvalue()


def count_lines(text: bytes) -> int:
    """Count line feeds, several times faster than `bytes.count` does."""
    return int(np.count_nonzero(np.frombuffer(text, np.uint8) == ord("\n")))


# Showing a file's text in a message.


def refusal(name: str, line: int, text: str, cause: str) -> InputError:
    """Return the error that shows a line of a source, and says what to do about it."""
    return InputError(f"{name}, line {line}: {excerpt(text)} {cause}")


def refusal_at(name: str, text: bytes, offset: int, cause: str) -> InputError:
    """Return the `refusal` of the line that holds an offset."""
    line = text[text.rfind(b"\n", 0, offset) + 1 :].partition(b"\n")[0]
    return refusal(name, text.count(b"\n", 0, offset) + 1, line.decode(errors="replace"), cause)


def excerpt(text: str, most: int = 60) -> str:
    return repr(text if len(text) <= most else text[: most - 3] + "...")


def listing(names: Sequence[str]) -> str:
    return ", ".join(map(excerpt, names[:10])) + (" and more" if names[10:] else "")
