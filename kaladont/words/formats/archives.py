"""Compressed files: gzip, xz, bzip2 and zip."""

import bz2
import gzip
import io
import lzma
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import PurePosixPath
from typing import IO, cast

from kaladont.errors import InputError
from kaladont.words.formats import File
from kaladont.words.formats.parts import choose_part
from kaladont.words.limits import check_size, read_within_limits

_STREAMS = {"gzip": gzip.open, "xz": lzma.open, "bzip2": bz2.open}
_DAMAGE = OSError, EOFError, ValueError, zlib.error, lzma.LZMAError, zipfile.BadZipFile
_ENCRYPTED = 1  # a flag of a zip's member


def decompress(file: File, packing: str) -> File:
    """Return the file inside a gzip, xz or bzip2 stream."""
    with _unpacking(file.name, packing):
        stream = cast(IO[bytes], _STREAMS[packing](io.BytesIO(file.data)))  # type: ignore[operator]
        data = read_within_limits(stream, file.name)
    filename = file.filename
    if file.is_named(".gz", ".xz", ".bz2"):
        filename = filename.rpartition(".")[0]
    return file._replace(data=data, filename=filename)


def is_workbook(file: File) -> bool:
    """Say whether a zip is an xlsx workbook, and refuse the other office documents."""
    with _unpacking(file.name, "zip"):
        archive = zipfile.ZipFile(io.BytesIO(file.data))
    names = archive.namelist()
    if "xl/workbook.xml" in names:
        check_size(sum(member.file_size for member in archive.infolist()), file.name)
        return True
    if {"[Content_Types].xml", "mimetype"}.intersection(names):
        raise InputError(f"{file.name} is an office document. Save it as text, CSV or xlsx.")
    return False


def unzip(file: File, part: str | None) -> tuple[File, str]:
    """Return one file of a zip, and a name for this step."""
    with _unpacking(file.name, "zip"):
        archive = zipfile.ZipFile(io.BytesIO(file.data))
    names = [name for name in archive.namelist() if not _is_litter(name)]
    chosen = choose_part(file.name, "files", names, part)

    def beside(filename: str) -> bytes | None:
        path = chosen[: chosen.rfind("/") + 1] + filename
        if path not in names:
            return None
        member = archive.getinfo(path)
        if member.flag_bits & _ENCRYPTED:
            raise InputError(f"{file.name} needs a password. Unpack it first.")
        check_size(member.file_size, file.name)
        with _unpacking(file.name, "zip"):
            return read_within_limits(archive.open(member), file.name)

    filename = chosen.rpartition("/")[2]
    inner = File(file.name, beside(filename) or b"", filename, beside)
    return inner, f"{chosen!r} in a zip"


def _is_litter(name: str) -> bool:
    return name.endswith("/") or "__MACOSX/" in name or PurePosixPath(name).name.startswith(".")


@contextmanager
def _unpacking(name: str, packing: str) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except (*_DAMAGE, NotImplementedError, OverflowError) as error:
        raise InputError(
            f"Cannot unpack {name} as {packing} ({error}). Fetch it again, or unpack it yourself."
        ) from None
