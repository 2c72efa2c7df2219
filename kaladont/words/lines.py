"""One word a line, perhaps under a title, or with a rank, a bullet or a count beside it."""

import re
from dataclasses import replace
from functools import partial
from itertools import islice

from kaladont.tables.files import count_lines, refusal_at
from kaladont.tables.headings import heads
from kaladont.tables.rows import Sheet
from kaladont.tables.sources import Entries
from kaladont.wording import option
from kaladont.words.columns import LACKS_NUMBER, looks_like_title, unless_header, with_sheet
from kaladont.words.reading import Ambiguous, Request

_NUMBER = r"[-+]?\d[\d.,']*(?:[eE][-+]?\d+)?"
_DASH = "(?:-|–|—|=)"
# Each pattern matches at a line feed, and captures the number if there is one.
_BEFORE = (
    rf"\n(?:[#(\[]?({_NUMBER})(?:[)\]:]? (?:{_DASH} )?|(?:(?<=\.)|[):])(?=[^\d\s]))"
    r"|(?:[-*+]|•|–|·) )(?=.)"
).encode()
_AFTER = rf"(?: (?:{_DASH} |[:=] ?)?|[:=] ?)[(\[]?({_NUMBER})%?[)\]]?(?=\n)".encode()
# The digits and spaces at either end of a line.
_RUNS = rb"(?m)^\d+(?: \d+){0,7}(?= )", rb"(?m)(?<=[ (\[:=])\d+(?: \d+){0,7}(?=%?[)\]]?$)"
_MOST_NUMBERS = 8  # on one side of a word
_MOST_TITLES = 5
_SAMPLE = 300  # lines


def sample_of(data: bytes) -> list[str]:
    """Return all the lines of a short file, and evenly spread lines of a long one."""
    step = len(data) // _SAMPLE if len(data) > 40 * _SAMPLE else 0
    lines, at, line = [], 0, re.compile(rb"(?m)^[ \t]*\S.{0,2000}")
    while found := line.search(data, at):
        lines.append(found[0].decode(errors="ignore").strip())
        at = max(data.find(b"\n", found.end()) + 1 or len(data), at + step)
    return lines


def read_lines(data: bytes, name: str, reading: Request, *, in_sheet: bool = False) -> Entries:
    """Take clean lines as entries. A heading such as `word` is a header only `in_sheet`."""
    how, dropped = "one word a line", dict[str, list[str]]()
    may_guess = reading.header is not False and reading.format != "lines"
    if may_guess and (end := _end_of_titles(data, in_sheet)):
        dropped["title"] = [line for line in data[:end].decode().split("\n") if line]
        data, in_sheet = _blank_to(data, end), True
    first, end = _first_line(data)
    is_heading = heads(first, "words")
    if (reading.header and (is_heading or not dropped)) or (may_guess and in_sheet and is_heading):
        dropped["header"], data = [first], _blank_to(data, end)
    elif may_guess and first and not reading.header and (in_sheet or is_heading):
        how += f"; {unless_header(first)}"
    return Entries(name, how, data, dropped)


def _first_line(data: bytes) -> tuple[str, int]:
    """Return the first line that is not blank, with any underlining left out, and its end."""
    found = re.match(rb"\n*(.*)(?:\n[-=_]{3,}(?=\n))?", data)
    assert found
    return found[1].decode(), found.end()


def _end_of_titles(data: bytes, in_sheet: bool) -> int:
    """Return the end of a title, or of a few phrases above a heading such as `word`, or else 0."""
    found = re.match(rb"((?:\n*[^ :\n]*[ :].*\n){1,5})(\n*)(.+)\n", data[:2000])
    if found and (in_sheet or found[2]) and heads(found[3].decode(), "words"):
        return found.end(1)
    first, end = _first_line(data)
    is_underlined = not data.endswith(first.encode(), 0, end)
    if first.isdecimal():  # some lists begin with their own length
        is_title = first == str(count_lines(data[end:].strip()) + 1)
    elif first.endswith(":") or is_underlined:
        is_title = data.find(b":\n", end) < 0 and bool(data[end:].strip())
    elif is_title := " " in first and data.startswith(b"\n\n", end):
        rest = data[end:].strip()  # which must be unlike it
        is_title = b"\n\n" not in rest and 4 * rest.count(b" ") < count_lines(rest)
    return end if is_title else 0


def _blank_to(data: bytes, end: int) -> bytes:
    return b"\n" * data.count(b"\n", 0, end) + data[end:]


def check_not_a_paragraph(data: bytes, name: str) -> None:
    """Refuse lines that mostly hold several words, unless they are plainly names."""
    sample = sample_of(data)
    spaced = [line for line in sample if " " in line]
    spaces = sum(line.count(" ") for line in spaced)
    if not spaced or (len(spaced) < 0.75 * len(sample) and spaces < 1.5 * len(sample)):
        return
    names = sum(line[0].isupper() and line.rpartition(" ")[2].istitle() for line in spaced)
    if len(sample) > 1 and names >= 0.75 * len(spaced) and spaces < 2 * len(spaced):
        return
    widest = max(spaced, key=lambda line: line.count(" "))
    raise Ambiguous(
        refusal_at(name, data, data.find(widest.encode()), "may be several words or one entry."),
        *([{"format": "annotated"}] if any(mark in widest for mark in "([<（") else []),
        {"separator": "space"},
        {"separator": "space", "column": 1},
        {"format": "lines"},
    )


# Lines with a rank, a bullet or a count beside the word: `3. word`, `- word`, `word 1,250`.


def read_numbered(data: bytes, name: str, reading: Request) -> Entries | None:
    """Take off what stands beside the word in nearly every line. None if nothing does."""
    data, grouped = _with_digits_joined(data, name, reading)
    if not (patterns := _number_patterns(data, name, reading)):
        return None
    data, titles = _without_titles(data, patterns, name, reading)
    words, column = b"\n" + data + b"\n", 0
    for pattern in patterns:
        first = re.search(pattern, words)
        column += bool(pattern == _BEFORE and first and first[1])  # a rank, and not a bullet
        words = _strip(pattern, words)
    sides = {_BEFORE: "before", _AFTER: "after"}
    where = " and ".join(side for pattern, side in sides.items() if pattern in patterns)
    how = f"one word a line, less the number or bullet {where} it{grouped}"
    entries = Entries(name, how, words[1:-1], {"title": titles})
    sheet = partial(_numbered_sheet, data, patterns, name, titles)
    if reading.commonest or reading.beside:
        return with_sheet(entries, sheet(), column, reading)
    notice = f", which counts only with {option('weight')}" if _AFTER in patterns else ""
    return replace(entries, how=how + notice, sheet=sheet, column=column)


def _with_digits_joined(data: bytes, name: str, reading: Request) -> tuple[bytes, str]:
    """Make one number of `1 234` where it cannot be two columns, and return a remark if so."""
    remark = ""
    for runs in _RUNS if re.search(rb" \d{3}(?<=\d \d{3})", data) else ():
        found = re.findall(runs, data)
        spaced = [run for run in found if b" " in run]
        # As columns, they would be equally many on each line, and none would begin with a zero.
        has_zero = any(b" 0" in run for run in spaced)
        are_no_columns = has_zero or len({run.count(b" ") for run in found}) > 1
        if are_no_columns and all(re.fullmatch(rb"\d{1,3}(?: \d{3})*", run) for run in found):
            if len(spaced) == 1 and not has_zero and reading.format != "numbered":
                cause = "has digits that may be one number or two."
                fault = refusal_at(name, data, data.find(spaced[0]), cause)
                raise Ambiguous(fault, {"format": "numbered"})
            data = re.sub(runs, lambda run: run[0].replace(b" ", b""), data)
            remark = f" (with {spaced[0].decode()} as one number)"
    return data, remark


def _number_patterns(data: bytes, name: str, reading: Request) -> list[bytes]:
    """Return a pattern for each number that the lines carry, outermost first."""
    sample, is_declared = sample_of(data), reading.format == "numbered"
    lines, patterns = [f"\n{line}\n".encode() for line in sample], list[bytes]()
    for pattern in (_AFTER, _BEFORE):
        for _ in range(_MOST_NUMBERS):
            hits = [at for at, line in enumerate(lines) if re.search(pattern, line)]
            titles = hits[0] if hits and hits[0] <= min(_MOST_TITLES, len(hits) - 1) else 0
            share = len(hits) / (len(lines) - titles) if hits else 0
            if 0.5 <= share < 0.8 and len(hits) > 2 and not is_declared:
                cause = "has a number that many other lines lack."
                fault = refusal_at(name, data, data.find(sample[hits[0]].encode()), cause)
                raise Ambiguous(fault, {"format": "numbered"}, {"format": "lines"})
            if share < 0.8 and not (hits and is_declared and not patterns):
                break
            patterns.append(pattern)
            lines = [_strip(pattern, line) for line in lines]
    return [_AFTER, _BEFORE] if is_declared and not patterns else patterns


def _without_titles(
    data: bytes, patterns: list[bytes], name: str, reading: Request
) -> tuple[bytes, list[str]]:
    """Blank the lines above the first that carries every number."""
    titles, end = list[str](), 0
    may_guess = reading.header or (reading.header is None and reading.format != "numbered")
    for line in islice(re.finditer(b".+", data), _MOST_TITLES if may_guess else 0):
        title = line[0].decode()
        if titles or not reading.header:
            if all(re.search(pattern, b"\n%s\n" % line[0]) for pattern in patterns):
                break
            if not (data.startswith(b"\n\n", line.end()) or looks_like_title(title)):
                fault = refusal_at(name, data, line.start(), LACKS_NUMBER)
                raise Ambiguous(fault, {"header": True}, {"header": False})
        titles, end = [*titles, title], line.end()
    return _blank_to(data, end), titles


def _numbered_sheet(data: bytes, patterns: list[bytes], name: str, titles: list[str]) -> Sheet:
    """Take the word and its numbers as the columns of a table, which the last title may head."""
    text = b"\n" + data + b"\n"
    numbers: dict[bytes, list[list[str]]] = {_BEFORE: [], _AFTER: []}
    for pattern in patterns:
        found = (re.search(pattern, b"\n%s\n" % line) for line in text[1:-1].split(b"\n"))
        numbers[pattern].append([((match and match[1]) or b"").decode() for match in found])
        text = _strip(pattern, text)
    before = filter(any, numbers[_BEFORE])  # a bullet is no column
    columns = [*before, text[1:-1].decode().split("\n"), *reversed(numbers[_AFTER])]
    header = tuple(titles[-1].split()) if titles else ()
    rows = list(zip(*columns, strict=True))
    return Sheet(name, "", rows, header if len(header) == len(columns) else (), " ")


def _strip(pattern: bytes, text: bytes) -> bytes:
    return re.sub(pattern, b"\n" if pattern == _BEFORE else b"", text)
