"""From a file's bytes to its entries. Each format is a module, imported when a file needs it.

    step                  modules
    unpack                archives, parts
    decode                decoding, with legacy and garbling for text that is not sound
    tell the format       text, foreign for what is no list, layout for more than a word a line
    parse                 lines, numbered, delimited, json_lists and programs, workbook,
                          hunspell and affixes, counts, word_table
    make sense of cells   grid, which asks top for the header and columns for the words
    look at the entries   trimmings takes off what is no part of a word; oddities reports the rest

A step that could go two ways raises `Ambiguous` with the options that might settle it. `advice`
tries each on the file, and words the refusal.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import NamedTuple, TypeVar

from kaladont.errors import InputError
from kaladont.words.formats.advice import Ambiguous, advised
from kaladont.words.formats.oddities import describe_oddities
from kaladont.words.formats.trimmings import without_trimmings
from kaladont.words.limits import check_lengths
from kaladont.words.reading import Entries, Reading, Request

_PACKINGS = {
    b"\x1f\x8b": "gzip",
    b"\xfd7zXZ\0": "xz",
    **{b"BZh%d1AY&SY" % level: "bzip2" for level in range(1, 10)},
    b"PK\x03\x04": "zip",
    b"PK\x05\x06": "zip",
}
_MAX_PACKINGS = 4

AnyReading = TypeVar("AnyReading", bound=Reading)


class File(NamedTuple):
    """The bytes of a source, and what else may tell its format."""

    name: str  # as messages show it
    data: bytes
    filename: str = ""
    beside: Callable[[str], bytes | None] = lambda _: None  # reads a file of the same folder

    @property
    def is_zip(self) -> bool:
        return self.data.startswith(b"PK\x03\x04")

    def is_named(self, *endings: str) -> bool:
        return self.filename.lower().endswith(endings)


def read_file(file: File, reading: Reading) -> Entries:
    """Unpack, decode and parse a file, and say in `how` all that was decided on the way."""
    request = Request.of(reading)
    try:
        return _read(file, request)
    except Ambiguous as doubt:
        raise advised(doubt, partial(_read, file), request) from None


def _read(file: File, reading: Request) -> Entries:
    """Read the entries, take off what is no part of a word, and point out what is still odd."""
    if reading.format == "annotated":
        entries = _parse(file, replace(reading, format=None, phrases=True))
    else:
        entries = _parse(file, reading)
    check_lengths(entries.lines, entries.name)
    if reading.format == "lines" or entries.table is not None:
        return entries
    if reading.format in (None, "annotated") and not entries.is_verbatim:
        entries = without_trimmings(entries, reading)
    return replace(entries, how=entries.how + describe_oddities(entries, reading))


def _parse(file: File, reading: Request) -> Entries:
    file, reading, layers = unpacked(file, reading)
    if file.is_zip:
        from kaladont.words.formats.workbook import read_workbook

        entries = read_workbook(file, reading)
    else:
        from kaladont.words.formats.text import read_text

        entries = read_text(file, reading)
    return replace(entries, how=", ".join([*layers, entries.how]))


def unpacked(file: File, reading: AnyReading) -> tuple[File, AnyReading, list[str]]:
    """Return the file inside any archives, the options that remain, and a name for each layer.

    A file that is still a zip after that is a workbook.
    """
    layers: list[str] = []
    while packing := next((v for k, v in _PACKINGS.items() if file.data.startswith(k)), None):
        from kaladont.words.formats import archives

        if len(layers) == _MAX_PACKINGS:
            raise InputError(f"{file.name} is archives within archives. Unpack it first.")
        if packing != "zip":
            file, layer = archives.decompress(file, packing), packing
        elif archives.is_workbook(file):
            break
        else:
            file, layer = archives.unzip(file, reading.part)
            reading = replace(reading, part=None)
        layers.append(layer)
    return file, reading, layers
