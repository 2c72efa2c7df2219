"""Word tables: what `kaladont words` writes for a list with keys, weights or groups.

Nothing in one is guessed, and the options that made it read it, although its columns have moved.
A file that is not exactly as it would have been written is an ordinary table.
"""

import re
from collections.abc import Mapping

from kaladont.words.cleaning import clean
from kaladont.words.formats.headings import plain
from kaladont.words.formats.quoting import guarded, split, unquoted
from kaladont.words.reading import Cells, Entries, Request

# Never with three decimals, which could pass for a group of thousands.
_WEIGHT = re.compile(r"[0-9]+(?:\.(?:[0-9]{1,2}|[0-9]{4,}))?")


def column_names(headings: Mapping[str, str]) -> dict[str, str]:
    """Head the weights and groups as their source did, unless that heading is taken.

    >>> column_names({"weights": "Count", "groups": "word"})
    {'weights': 'Count', 'groups': 'group'}
    """
    taken, names = {"word", "prefix", "suffix"}, {}
    for use, others in ("weights", ["weight"]), ("groups", ["group", "groups"]):
        if use in headings:
            choices = [" ".join(headings[use].split()), *others]
            names[use] = next(name for name in choices if plain(name) not in taken)
            taken.add(plain(names[use]))
    return names


def read_word_table(data: bytes, name: str, reading: Request) -> Entries | None:
    """Read a word table, or return None if the data is not one that these options would write."""
    asked = {use: str(column) for use, column in reading.beside.items()}
    names = column_names({use: f"column {x}" if x.isdecimal() else x for use, x in asked.items()})
    if reading.keys_from:
        names = {"prefixes": "prefix", "suffixes": "suffix", **names}
    header = _cells(data[: data.find(b"\n")])
    if not header or list(map(plain, header)) != ["word", *map(plain, names.values())]:
        return None
    if reading.keys_from == ("suffix", "prefix") or not data.endswith(b"\n"):
        return None
    rows = list(map(_cells, data.split(b"\n")[1:-1]))
    if not rows or any(len(row) != len(header) for row in rows):
        return None
    words, *others = ([""] + [row[at] for row in rows] for at in range(len(header)))
    columns = dict(zip(names, map(Cells, header[1:], others), strict=True))
    text = "\n".join(words)
    weights = columns["weights"].cells[1:] if reading.weight else []
    if words != sorted(words) or not words[1] or clean(text) != text:
        return None
    if not all(map(_WEIGHT.fullmatch, weights)):
        return None
    frequency = [0, *map(float, weights)] if weights else None
    return Entries(
        name, "word table", text.encode(), frequency=frequency, columns=columns, is_verbatim=True
    )


def _cells(line: bytes) -> list[str]:
    """Return the cells of a line, or none if it is not written as kaladont writes."""
    text = line.decode(errors="replace")
    cells = list(map(unquoted, split(text, ",")))
    is_sound = not re.search(rb"[\0-\x1f\x7f]|\xc2[\x80-\x9f]", line)
    return cells if is_sound and ",".join(map(guarded, cells)).encode() == line else []
