"""Lines with a rank, a bullet or a count beside the word: `3. word`, `- word`, `word 1,250`."""

import re
from dataclasses import replace
from itertools import islice

from kaladont.words.formats.advice import Ambiguous
from kaladont.words.formats.headings import looks_like_title, title_or_word
from kaladont.words.limits import count_lines
from kaladont.words.reading import Entries, Request, line_at

_NUMBER = r"[-+]?\d[\d.,']*(?:[eE][-+]?\d+)?"
_DASH = "(?:-|–|—|=)"
# Each pattern matches at a line feed, in bytes, and captures the number if there is one.
_BEFORE = (
    rf"\n(?:[#(\[]?({_NUMBER})(?:[)\]:]? (?:{_DASH} )?|(?:(?<=\.)|[):])(?=[^\d\s]))"
    r"|(?:[-*+]|•|–|·) )(?=.)"
).encode()
_AFTER = rf"(?: (?:{_DASH} |[:=] ?)?|[:=] ?)[(\[]?({_NUMBER})%?[)\]]?(?=\n)".encode()
# The digits and spaces at either end of a line, in a text with a line feed at both ends.
_RUNS = rb"\n(\d+(?: \d+){0,7})(?= )", rb"(?<=[ (\[:=])(\d+(?: \d+){0,7})(?=%?[)\]]?\n)"
_MOST_NUMBERS = 8  # on one side of a word
_MOST_TITLES = 5


def read_numbered(data: bytes, sample: list[str], name: str, reading: Request) -> Entries | None:
    """Take off what stands beside the word in nearly every line. None if nothing does."""
    grouped = ""
    for runs in _RUNS:
        if example := _grouped_by_spaces(data, runs, name, reading):
            data, grouped = _close_up(data, runs), f" (with {example} as one number)"
            sample = _close_up("\n".join(sample).encode(), runs).decode().split("\n")
    patterns = _patterns(data, sample, name, reading)
    if not patterns:
        return None
    text, titles = _without_titles(b"\n" + data + b"\n", patterns, name, reading)
    before, after = list[list[str]](), list[list[str]]()
    for pattern in patterns:
        if reading.commonest or reading.weight:
            found = (re.search(pattern, b"\n%s\n" % line) for line in text[1:-1].split(b"\n"))
            numbers = [((match and match[1]) or b"").decode() for match in found]
            (before if pattern == _BEFORE else after).append(numbers)
        text = _strip(pattern, text)
    sides = {_BEFORE: "before", _AFTER: "after"}
    where = " and ".join(side for pattern, side in sides.items() if pattern in patterns)
    how = f"one word a line, less the number or bullet {where} it{grouped}"
    entries = Entries(name, how, text[1:-1], dropped={"title": titles})
    if not (before or after):
        notice = ", which counts only with --weight" if _AFTER in patterns else ""
        return replace(entries, how=how + notice)
    return _as_table(entries, before, after, reading)


def _as_table(
    entries: Entries, before: list[list[str]], after: list[list[str]], reading: Request
) -> Entries:
    """Take the word and its numbers as the columns of a table, which the last title may head."""
    from kaladont.words.formats.columns import Grid, with_other_columns

    titles = entries.dropped["title"]
    before = list(filter(any, before))  # a bullet is no column
    columns = [*before, entries.lines.decode().split("\n"), *reversed(after)]
    header = tuple(titles[-1].split()) if titles else ()
    figures = set(range(len(columns))) - {len(before)}
    rows = list(zip(*columns, strict=True))
    table = Grid(entries.name, header if len(header) == len(columns) else (), rows, figures)
    return with_other_columns(entries, table, len(before), reading)


def _grouped_by_spaces(data: bytes, runs: bytes, name: str, reading: Request) -> str | None:
    """Return a number such as `1 234`, if the runs are all of that kind and cannot be columns."""
    if not re.search(rb" \d{3}(?<=\d \d{3})", data):
        return None
    found = re.findall(runs, b"\n" + data + b"\n")
    if not all(re.fullmatch(rb"\d{1,3}(?: \d{3})*", run) for run in set(found)):
        return None
    spaced = [run for run in found if b" " in run]
    if padded := [run for run in spaced if b" 0" in run]:
        return str(padded[0].decode())
    if len({run.count(b" ") for run in found}) < 2:
        return None
    if len(spaced) == 1 and 2 * len(found) > count_lines(data) and reading.format != "numbered":
        raise Ambiguous(
            name,
            *line_at(data, data.find(spaced[0])),
            "has digits that may be one number or two. "
            "If some are part of the word, part it from its number with a tab.",
            {"format": "numbered"},
        )
    return str(spaced[0].decode())


def _close_up(data: bytes, runs: bytes) -> bytes:
    return re.sub(runs, lambda run: run[0].replace(b" ", b""), b"\n" + data + b"\n")[1:-1]


def _strip(pattern: bytes, text: bytes) -> bytes:
    return re.sub(pattern, b"\n" if pattern == _BEFORE else b"", text)


def _patterns(data: bytes, sample: list[str], name: str, reading: Request) -> list[bytes]:
    """Return a pattern for each number that the lines carry, outermost first."""
    lines, patterns = [f"\n{line}\n".encode() for line in sample], list[bytes]()
    for pattern in (_AFTER, _BEFORE):
        for _ in range(_MOST_NUMBERS):
            hits = [bool(re.search(pattern, line)) for line in lines]
            if not any(hits):
                break
            first, total = hits.index(True), sum(hits)
            titles = first if first <= min(_MOST_TITLES, total - 1) else 0
            share = total / (len(lines) - titles)
            if reading.format == "numbered" and not patterns:
                share = 1
            if share < 0.8:
                if share >= 0.5 and total > 2 and reading.format != "numbered":
                    raise Ambiguous(
                        name,
                        *line_at(data, data.find(sample[first].encode())),
                        "has a number that many other lines lack.",
                        {"format": "numbered"},
                        {"format": "lines"},
                    )
                break
            patterns.append(pattern)
            lines = [_strip(pattern, line) for line in lines]
    if reading.format == "numbered":
        return patterns or [_AFTER, _BEFORE]
    return patterns


def _without_titles(
    text: bytes, patterns: list[bytes], name: str, reading: Request
) -> tuple[bytes, list[str]]:
    """Blank the lines above the first that carries every number."""
    titles: list[str] = []
    if reading.header is False or (reading.format == "numbered" and not reading.header):
        return text, titles
    end = 0
    for line in islice(re.finditer(rb"\n.+(?=\n)", text), _MOST_TITLES):
        title = line[0].decode().strip()
        declared = reading.header and not titles
        if not declared and all(re.search(pattern, line[0] + b"\n") for pattern in patterns):
            break
        set_apart = text.startswith(b"\n\n", line.end())
        if not (declared or set_apart or looks_like_title(title)):
            raise title_or_word(name, *line_at(text[1:], line.start()))
        titles.append(title)
        end = line.end()
    return b"\n" * text.count(b"\n", 0, end) + text[end:], titles
