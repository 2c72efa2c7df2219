"""Recognising the header of an edge list, which tells it from a word list."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

TOP = 30  # rows among which the header stands, not counting comments
DELIMITERS = "\t,;| "
COMMENT_MARKS = ("#", "%", "//")

_PROSE = 8  # more words than this on a line are a sentence, and no headings
_PAIRS = (
    "source/target src/dst src/dest src/tgt src/trg source/destination source/dest source/sink "
    "origin/destination origin/dest from/to tail/head parent/child prefix/suffix state/nextstate "
    "1/2 a/b u/v start/end von/nach quelle/ziel izvor/cilj izvor/odredište"
)
# What may stand beside the words of a pair, as in `from_node` and `node1`.
_NOUN = r"(?:node|vertex|state|station|stop|city|airport|point|junction|end)?(?:id|name|key)?"
_NEED_A_NOUN = ("1", "a")


class Header(NamedTuple):
    line: int  # from 1
    delimiter: str
    cells: Sequence[str]
    ends: tuple[int, int]  # the positions of the source and the target


def find_header(text: str, delimiter: str | None) -> Header | None:
    """Find the line near the top that names the two ends of an edge.

    >>> find_header("My map\\n\\nkm;To;From\\n3;b;a\\n", None)
    Header(line=3, delimiter=';', cells=['km', 'To', 'From'], ends=(2, 1))
    """
    above: list[str] = []
    commented = None
    for number, line in _top_lines(text):
        is_comment = line.lstrip().startswith(COMMENT_MARKS)
        for mark in [delimiter] if delimiter else DELIMITERS:
            if mark not in line:
                continue
            cells = _cells(line.lstrip("#%/ ") if _is_disguised(line, mark) else line, mark)
            ends = end_columns(cells)
            if ends is None or (mark == " " and (sorted(ends) != [0, 1] or len(cells) > _PROSE)):
                continue
            if _is_disguised(line, mark):  # as SNAP and numpy write it
                commented = Header(number, mark, cells, ends)
            elif not _are_edges_too(above, mark, cells, ends):
                return Header(number, mark, cells, ends)
            break
        if not is_comment:
            above.append(line)
    if commented and above and len(_cells(above[0], commented.delimiter)) > 1:
        return commented
    return None


def _are_edges_too(above: list[str], mark: str, cells: list[str], ends: tuple[int, int]) -> bool:
    """Say whether the lines above a supposed header are no titles. `u,v` may just be an edge."""
    if mark == " ":
        return bool(above)
    width = sum(map(bool, cells))
    as_wide = sum(sum(map(bool, _cells(line, mark))) >= width for line in above)
    return as_wide > (2 if cells[ends[0]].lower() == "source" else 0)


def end_columns(headings: Sequence[str]) -> tuple[int, int] | None:
    """Return the positions of the source and the target among some headings, if both are there.

    >>> end_columns(["id", "From node", "To node"]), end_columns(["name", "start", "end"])
    ((1, 2), None)
    """
    names = [re.sub(r"[\W_]", "", heading).lower() for heading in headings]
    found = []
    for rank, pair in enumerate(_PAIRS.split()):
        first, second = pair.split("/")
        for at, name in enumerate(names):
            if first not in name or not re.fullmatch(f"{_NOUN}{first}{_NOUN}", name):
                continue
            before, _, after = (
                name.rpartition(first) if name.endswith(first) else name.partition(first)
            )
            other, is_bare = before + second + after, name == first
            if other not in names or (first in _NEED_A_NOUN and not before):
                continue
            ends = at, names.index(other)
            if is_bare and first == "start" and max(ends) > 1:  # as likely times as places
                continue
            if is_bare and first == "from" and abs(ends[0] - ends[1]) > 1 and min(ends) > 1:
                continue  # two words of a list that runs along the line
            found.append((ends != (0, 1), rank, len(name), ends))
    return min(found)[-1] if found else None


def _top_lines(text: str) -> Iterator[tuple[int, str]]:
    seen = 0
    for number, found in enumerate(re.finditer(r"(?m)^.*", text), 1):
        if line := found[0].strip(" "):
            yield number, line
            seen += not line.startswith(COMMENT_MARKS)
        if seen == TOP:
            return


def _is_disguised(line: str, mark: str) -> bool:
    """Say whether a line is a comment, and not a header whose first column is headed `#`."""
    return line.startswith(COMMENT_MARKS) and (mark == " " or not line[1:].startswith(mark))


def _cells(line: str, mark: str) -> list[str]:
    import csv

    if len(mark) > 1 or '"' not in line:
        return [cell.strip() for cell in line.split(None if mark == " " else mark)]
    try:
        row = next(csv.reader([line], delimiter=mark, skipinitialspace=True))
    except csv.Error:
        return []
    return [cell.strip() for cell in row]
