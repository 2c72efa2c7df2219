"""Hunspell dictionaries: a count, then `stem/FLAGS`, in the encoding that the .aff file sets."""

import re
from collections.abc import Callable

from kaladont.words.cleaning import join_entries
from kaladont.words.formats import File
from kaladont.words.formats.decoding import decode
from kaladont.words.reading import Entries, Request

_ENCODINGS = {"microsoft-cp1251": "cp1251", "tis620-2533": "tis-620"}  # as Python names them
# The stem, in which `\/` is a slash; its flags; then any notes on its grammar.
_ENTRY = re.compile(r"((?:\\/|[^/\t])*?)(?:/(\S*).*|\t.*| +(?:\w\w:|#).*)?")


def read_hunspell(file: File, reading: Request) -> Entries:
    stem = file.filename.rpartition(".")[0]
    affixes = file.beside(f"{stem}.aff") or file.beside(f"{stem}.AFF") or b""
    affixes = affixes.removeprefix(b"\xef\xbb\xbf").replace(b"\r", b"\n")
    declared = next(iter(_settings(affixes.decode("latin-1"), "SET")), "")
    encoding = reading.encoding or _ENCODINGS.get(declared.lower(), declared)
    text = decode(file.data, file.name, encoding or None)
    is_no_word = _no_word_test(affixes.decode(text.encoding, "replace"))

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
            comments += [" ".join(line.split())] * bool(line.strip())
            word = ""
        elif entry[2] and is_no_word(entry[2]):
            bound.append(word)
            word = ""
        stems.append(word)
    how = f"Hunspell dictionary in {text.encoding}: stems only, without their inflected forms"
    dropped = {"commented out": comments, "not a word by itself": bound}
    return Entries(file.name, how, join_entries(stems, file.name, "line"), dropped=dropped)


def _settings(affixes: str, name: str) -> list[str]:
    return re.findall(rf"(?m)^[ \t]*(?:{name})[ \t]+(\S+)", affixes)


def _no_word_test(affixes: str) -> Callable[[str], bool]:
    """Return a test for the flags of a stem that is forbidden, or cannot stand alone."""
    marks = set(_settings(affixes, "FORBIDDENWORD|NEEDAFFIX|PSEUDOROOT|ONLYINCOMPOUND"))
    aliases = {
        str(number): flags for number, flags in enumerate(_settings(affixes, "AF")) if number
    }
    kind = next(iter(_settings(affixes, "FLAG")), "")
    one_flag = re.compile({"long": "..", "num": r"\d+"}.get(kind, "."))
    return lambda flags: not marks.isdisjoint(one_flag.findall(aliases.get(flags, flags)))
