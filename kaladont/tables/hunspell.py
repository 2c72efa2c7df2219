"""Hunspell dictionaries: a count, then `stem/FLAGS`, in the encoding that the .aff file sets."""

import re
from collections import defaultdict
from contextlib import suppress
from dataclasses import replace

from kaladont.tables.cells import join_entries
from kaladont.tables.files import File
from kaladont.tables.sources import Entries

_ENCODINGS = {"microsoft-cp1251": "cp1251", "tis620-2533": "tis-620"}  # as Python names them
# The stem, in which `\/` is a slash; its flags; then any notes on its grammar.
_ENTRY = r"((?:\\/|[^/\t])*?)(?:/(\S*).*|\t.*| +(?:\w\w:|#).*)?"


def is_hunspell(file: File) -> bool:
    has_length = re.match(r"\s*\d+[ \t]*[\n#]", file.head)
    if not has_length and not file.is_named(".dic"):
        return False
    flagged = len(re.findall(r"(?m)^[^\s,;/]+/\S", file.head))
    if file.is_named(".dic"):
        return bool(has_length or flagged or file.beside(file.filename[:-3] + "aff"))
    return flagged > 0 and 5 * flagged >= file.head.count("\n")


def read_hunspell(file: File) -> Entries:
    stem = file.filename.rpartition(".")[0]
    affixes = file.beside(f"{stem}.aff") or file.beside(f"{stem}.AFF") or b""
    affixes = affixes.removeprefix(b"\xef\xbb\xbf").replace(b"\r", b"\n")
    declared = next(iter(_settings(affixes.decode("latin-1"), "SET")), "")
    file = replace(file, encoding=file.encoding or _ENCODINGS.get(declared.lower(), declared))
    if is_utf8 := str(file.encoding).lower() in ("utf-8", "utf8"):
        # Flags are single bytes unless the .aff file says otherwise, even among words in UTF-8.
        data = re.sub(rb"/[!-~]*+[\x80-\xff][^ \t\r\n]*", lambda x: _text(x[0]).encode(), file.data)
        file = replace(file, data=data)
    lines = file.text.split("\n")
    flags = Affixes(_text(affixes) if is_utf8 else affixes.decode(file.codec, "replace"))

    first = next((at for at, line in enumerate(lines) if line.strip()), 0)
    if re.fullmatch(r"\s*\d+(?:[\s#].*)?", lines[first]):
        lines[first] = ""
    stems, comments, bound, pattern = [], [], [], re.compile(_ENTRY)
    for line in lines:
        entry = pattern.fullmatch(line.strip())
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
    how = f"Hunspell dictionary in {file.codec}: stems only, without their inflected forms"
    dropped = {"commented out": comments, "not a word by itself": bound}
    return Entries(file.name, how, join_entries(stems, file.name, "line"), dropped=dropped)


def _text(data: bytes) -> str:
    """Decode UTF-8, and let a private character stand for each byte that is no text."""
    text = data.decode(errors="surrogateescape")
    return re.sub("[\udc80-\udcff]", lambda byte: chr(ord(byte[0]) + 0x1000), text)


def _settings(affixes: str, name: str) -> list[str]:
    """Return the first value of each line of a setting."""
    return re.findall(rf"(?m)^[ \t]*(?:{name})[ \t]+([^ \t\n]+)", affixes)


class Affixes:
    r"""The flags that keep a stem from being a word by itself.

    A stem that needs an affix is still a word if one of its affixes changes nothing. French
    dictionaries mark the singular so.

    >>> affixes = Affixes("NEEDAFFIX !\nSFX S Y 2\nSFX S 0 0 [^s]\nSFX S 0 s [^s]\n")
    >>> affixes.is_word("chat", "S!"), affixes.is_word("chat", "!"), affixes.is_word("os", "S!")
    (True, False, False)
    """

    def __init__(self, text: str) -> None:
        kind = next(iter(_settings(text, "FLAG")), "")
        self._one_flag = re.compile({"long": "..", "num": r"\d+"}.get(kind, "."))
        self._aliases = {str(n): flags for n, flags in enumerate(_settings(text, "AF")) if n}
        self._never = set(_settings(text, "FORBIDDENWORD|ONLYINCOMPOUND"))
        self._needy = set(_settings(text, "NEEDAFFIX|PSEUDOROOT"))
        unfinished = self._never | self._needy | set(_settings(text, "CIRCUMFIX"))

        # For each flag, the stems that one of its affixes leaves as they are.
        self._unchanged: dict[str, list[re.Pattern[str]]] = defaultdict(list)
        for line in text.split("\n") if self._needy else ():
            fields = line.split()
            if len(fields) >= 4 and fields[0] in ("PFX", "SFX"):
                side, flag, removed, added, condition = [*fields, "."][:5]
                added, _, further = added.partition("/")
                if removed == added and unfinished.isdisjoint(self._flags(further)):
                    with suppress(re.error):
                        self._unchanged[flag].append(_stems(side, removed, condition))

    def is_word(self, stem: str, flags: str) -> bool:
        each = self._flags(flags)
        if not self._never.isdisjoint(each):
            return False
        if self._needy.isdisjoint(each):
            return True
        return any(stems.match(stem) for flag in each for stems in self._unchanged.get(flag, ()))

    def _flags(self, flags: str) -> list[str]:
        return self._one_flag.findall(self._aliases.get(flags, flags))


def _stems(side: str, removed: str, condition: str) -> re.Pattern[str]:
    """Return a pattern for the stems that an affix applies to. Conditions know `.` and `[]`."""
    fits = "".join(char if char in ".[^]" else re.escape(char) for char in condition)
    has = "" if removed == "0" else re.escape(removed)
    return re.compile(f"(?={has}){fits}" if side == "PFX" else f"(?=.*{has}$).*{fits}$")
