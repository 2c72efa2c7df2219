"""From bytes in any encoding, with any line ending, to UTF-8 with line feeds."""

import codecs
import re
from collections import deque
from typing import NamedTuple

from kaladont.errors import InputError
from kaladont.words.cleaning import CONTROLS, characters, decode_in_pieces
from kaladont.words.formats.garbling import is_garbled
from kaladont.words.limits import check_count, count_lines
from kaladont.words.reading import line_at, refusal

_MARKS = {  # UTF-32's mark begins with UTF-16's, so it comes first
    codecs.BOM_UTF32_LE: "UTF-32-LE",
    codecs.BOM_UTF32_BE: "UTF-32-BE",
    codecs.BOM_UTF16_LE: "UTF-16-LE",
    codecs.BOM_UTF16_BE: "UTF-16-BE",
    codecs.BOM_UTF8: "UTF-8",
}
_LINE_ENDS = frozenset("\r\v\f\x1c\x1d\x1e\x85\u2028\u2029")
_LEGACY = "cp1250", "cp1252", "iso-8859-2", "cp1251"


class Text(NamedTuple):
    data: bytes
    present: set[str]  # `characters` of the data, or more
    encoding: str


def decode(data: bytes, name: str, named: str | None) -> Text:
    """Decode by the byte-order mark, else as named, else as Unicode. No legacy code is guessed."""
    mark = next((mark for mark in _MARKS if data.startswith(mark)), b"")
    encoding = _MARKS.get(mark) or named or _wide_encoding(data) or "UTF-8"
    data = data.removeprefix(mark)
    try:
        if encoding != "UTF-8":
            data = data.decode(encoding).encode()
        elif not _is_utf8(data):
            data.decode()  # for the place of the fault
    except UnicodeError as error:
        raise _undecodable(data, name, encoding, error) from None
    except (LookupError, ValueError):
        raise InputError(
            f"There is no encoding named {encoding!r}. Try one such as {', '.join(_LEGACY)}."
        ) from None

    data = data.removesuffix(b"\x1a")  # DOS ended its files so
    present = characters(data)
    if "\r" in present:
        data = data.replace(b"\r\n", b"\n")
    if ends := present & _LINE_ENDS:
        for end in ends:
            data = data.replace(end.encode(), b"\n")
        check_count(count_lines(data), name)
    if "\0" in present:
        raise _binary(name)
    if controls := present & CONTROLS - _LINE_ENDS - {"\t"}:
        line = line_at(data, min(data.find(char.encode()) for char in controls))
        raise refusal(name, *line, "holds a control character. Remove it, or check --encoding.")
    if not named:
        _check_not_garbled(data, present, name)
    return Text(data, present - _LINE_ENDS, encoding)


def _is_utf8(data: bytes) -> bool:
    try:
        deque(decode_in_pieces(data), maxlen=0)
    except UnicodeError:
        return False
    return True


def _wide_encoding(data: bytes) -> str | None:
    """Recognise UTF-16 or UTF-32 without a mark, by the side on which its zero bytes lie."""
    head = data[:4096]
    if b"\0" not in head:
        return None
    zeros = [head[at::4].count(0) for at in range(4)]
    if len(head) // 4 in (zeros[0], zeros[3]) and b"\0\0" in head:
        return "UTF-32-LE" if zeros[3] > zeros[0] else "UTF-32-BE"
    even, odd = zeros[0] + zeros[2], zeros[1] + zeros[3]
    encoding = "UTF-16-LE" if odd > even else "UTF-16-BE"
    # One stray zero in UTF-8 text must not turn the whole of it into Chinese.
    lopsided = abs(odd - even) > max(2, len(head) // 100)
    readable = re.search("[\r\n,]", head.decode(encoding, "replace"))
    return encoding if lopsided and readable else None


def _undecodable(data: bytes, name: str, encoding: str, error: UnicodeError) -> InputError:
    if re.match("(?i)utf.?(16|32)", encoding) or not isinstance(error, UnicodeDecodeError):
        return InputError(f"{name} is not sound {encoding} text. Save it again as UTF-8.")
    if b"\0" in data:
        return _binary(name)
    from kaladont.words.formats.legacy import readings

    line = len(data[: error.start + 1].splitlines())
    start = max(data.rfind(b"\n", 0, error.start) + 1, error.start - 100)
    advice = readings(data[start : start + 4096]) or "--encoding NAME"
    return InputError(f"{name}, line {line} is not {encoding} text. Name its encoding: {advice}.")


def _binary(name: str) -> InputError:
    return InputError(
        f"{name} is a binary file, or text that needs --encoding. "
        "Give a text, CSV, JSON or xlsx file."
    )


def _check_not_garbled(data: bytes, present: set[str], name: str) -> None:
    """Refuse text that an earlier program decoded wrongly and saved so."""
    if "\ufffd" in present:
        at = data.find("\ufffd".encode())
    elif all(char.isascii() or char.islower() for char in present):
        return  # garbling brings capitals and symbols
    else:
        first = re.search(rb"[\x80-\xff]", data)
        at = first.start() if first else len(data)
        words = re.split("[ \t\n,;]+", data[at : at + 4096].decode(errors="ignore"))
        if not is_garbled([word for word in words if not word.isascii()][:20]):
            return
    raise refusal(
        name,
        *line_at(data, at),
        "was garbled by an earlier change of encoding. "
        "Export the list again, or take it as it is with --encoding utf-8.",
    )
