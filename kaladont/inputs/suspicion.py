"""Files without the header of an edge list that may be graphs all the same."""

from kaladont.errors import InputError
from kaladont.inputs.headings import COMMENT_MARKS
from kaladont.words.reading import Reading

_DELIMITERS = "\t", ";", "->", ",", " "
_SAMPLE = 2_000  # lines


def may_be_edges(head: str, name: str, reading: Reading) -> bool:
    """Say whether lines begin with two cells, of which the second is often another line's first.

    What cannot well be words is refused: such pairs of numbers, and an adjacency matrix.
    """
    if reading.format or reading.column or reading.separator:
        return False
    lines = [line.strip(" ") for line in head.split("\n", _SAMPLE)[:_SAMPLE]]
    lines = [line for line in lines if line and not line.startswith(COMMENT_MARKS)]
    mark = next((m for m in _DELIMITERS if lines[1:] and all(m in x for x in lines[:-1])), None)
    if mark is None:
        return False
    split = (line.split(None if mark == " " else mark) for line in lines if mark in line)
    rows = [[cell.strip(' "') for cell in cells] for cells in split]
    firsts = [row[0] for row in rows]
    if len(rows) > 2 and rows[0][1 : len(rows)] == firsts[1:]:
        raise InputError(
            f"{name} is an adjacency matrix, which is not read. "
            "Give one row for each edge, under the headings source,target."
        )
    tails, heads = set(firsts), {row[1] for row in rows if row[1:]}
    shared = len(tails & heads) / min(len(tails), len(heads) or 1)
    if shared >= 0.5 and all(node.isdecimal() for node in tails | heads):
        raise InputError(
            f"{name} holds pairs of numbers. Give --format edges if they are the ends of edges, "
            "or --format lines if each line is a word."
        )
    return shared >= 0.25
