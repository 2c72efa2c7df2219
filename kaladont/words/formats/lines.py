"""One entry a line: the plain list, and the title or heading that may stand above it."""

import re

from kaladont.words.formats.headings import heads_words
from kaladont.words.limits import count_lines
from kaladont.words.reading import Entries, Request, excerpt

# A first line that says `--format lines`. It is the ASCII record separator, which `str.strip`
# takes for white space, so the stand-alone checker sees a blank line.
VERBATIM = b"\x1e\n"


def read_lines(data: bytes, name: str, reading: Request, *, in_sheet: bool = False) -> Entries:
    """Take clean lines as entries. A heading such as `word` is a header only `in_sheet`."""
    how, dropped = "one word a line", dict[str, list[str]]()
    guess = reading.header is not False and reading.format != "lines"
    first, end = _first_line(data)
    if guess and (above := _end_of_titles(data, in_sheet)):
        dropped["title"] = [line for line in data[:above].decode().split("\n") if line]
        data = _blank_to(data, above)
        first, end = _first_line(data)
        in_sheet = True
    if reading.header or (guess and in_sheet and heads_words(first)):
        if heads_words(first) or not dropped:
            dropped["header"], data = [first], _blank_to(data, end)
    elif guess and first and (in_sheet or heads_words(first)):
        how += f"; the first, {excerpt(first)}, is a word unless you give --header"
    return Entries(name, how, data, dropped=dropped)


def _first_line(data: bytes) -> tuple[str, int]:
    """Return the first line that is not blank, with any underlining left out, and its end."""
    found = re.match(rb"\n*(.*)(?:\n[-=_]{3,}(?=\n))?", data)
    assert found
    return found[1].decode(), found.end()


def _end_of_titles(data: bytes, in_sheet: bool) -> int:
    """Return the end of a title, or of a few phrases above a heading such as `word`, or else 0."""
    found = re.match(rb"((?:\n*[^ :\n]*[ :].*\n){1,5})(\n*)(.+)\n", data[:2000])
    if found and (in_sheet or found[2]) and heads_words(found[3].decode()):
        return found.end(1)
    first, end = _first_line(data)
    return end if _is_title(first, data, end) else 0


def _is_title(first: str, data: bytes, end: int) -> bool:
    if first.isdecimal():  # some lists begin with their own length
        return first == str(count_lines(data[end:].strip()) + 1)
    if first.endswith(":") or not data.endswith(first.encode(), 0, end):  # or it is underlined
        return data.find(b":\n", end) < 0 and bool(data[end:].strip())
    if " " not in first or not data.startswith(b"\n\n", end):
        return False
    rest = data[end:].strip()  # set apart, and unlike what follows
    return b"\n" in rest and b"\n\n" not in rest and 4 * rest.count(b" ") < count_lines(rest)


def _blank_to(data: bytes, end: int) -> bytes:
    return b"\n" * data.count(b"\n", 0, end) + data[end:]
