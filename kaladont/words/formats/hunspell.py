"""Hunspell dictionaries: a count, then `stem/FLAGS`, in the encoding that the .aff file sets."""

import re

from kaladont.words.cleaning import join_entries
from kaladont.words.formats import File
from kaladont.words.formats.affixes import Affixes, settings
from kaladont.words.formats.decoding import decode
from kaladont.words.reading import Entries, Request

_ENCODINGS = {"microsoft-cp1251": "cp1251", "tis620-2533": "tis-620"}  # as Python names them
# The stem, in which `\/` is a slash; its flags; then any notes on its grammar.
_ENTRY = re.compile(r"((?:\\/|[^/\t])*?)(?:/(\S*).*|\t.*| +(?:\w\w:|#).*)?")


def read_hunspell(file: File, reading: Request) -> Entries:
    stem = file.filename.rpartition(".")[0]
    affixes = file.beside(f"{stem}.aff") or file.beside(f"{stem}.AFF") or b""
    affixes = affixes.removeprefix(b"\xef\xbb\xbf").replace(b"\r", b"\n")
    declared = next(iter(settings(affixes.decode("latin-1"), "SET")), "")
    encoding = reading.encoding or _ENCODINGS.get(declared.lower(), declared)
    is_utf8 = encoding.lower() in ("utf-8", "utf8")
    text = decode(
        _with_byte_flags(file.data) if is_utf8 else file.data, file.name, encoding or None
    )
    flags = Affixes(_text(affixes) if is_utf8 else affixes.decode(text.encoding, "replace"))

    lines = text.data.decode().split("\n")
    first = next((at for at, line in enumerate(lines) if line.strip()), 0)
    if re.fullmatch(r"\s*\d+(?:[\s#].*)?", lines[first]):
        lines[first] = ""
    stems, comments, bound = [], [], []
    for line in lines:
        entry = _ENTRY.fullmatch(line.strip())
        assert entry
        word = entry[1].replace(r"\/", "/")
        if line.startswith(("#", "\t", "/")):
            if line.strip():
                comments.append(" ".join(line.split()))
            word = ""
        elif entry[2] and not flags.is_word(word, entry[2]):
            bound.append(word)
            word = ""
        stems.append(word)
    how = f"Hunspell dictionary in {text.encoding}: stems only, without their inflected forms"
    dropped = {"commented out": comments, "not a word by itself": bound}
    return Entries(file.name, how, join_entries(stems, file.name, "line"), dropped=dropped)


def _with_byte_flags(data: bytes) -> bytes:
    """Flags are single bytes unless the .aff file says otherwise, even among words in UTF-8."""
    try:
        data.decode()
    except UnicodeError:
        return re.sub(rb"/[^ \t\r\n]+", lambda flags: _text(flags[0]).encode(), data)
    return data


def _text(data: bytes) -> str:
    """Decode UTF-8, and let a private character stand for each byte that is no text."""
    text = data.decode(errors="surrogateescape")
    return re.sub("[\udc80-\udcff]", lambda byte: chr(ord(byte[0]) + 0x1000), text)
