"""The arc routing instances of Corberán, Plana and Sanchis."""

import re

from kaladont.errors import InputError
from kaladont.inputs.table import Table, text_table
from kaladont.tables.files import File

_EDGE = re.compile(r"\(\s*(\d+)\s*,\s*(\d+)\s*\)\s*coste\s+(\d+)(?:\s+(\d+))?")
_COUNT = re.compile(r"^\s*ARISTAS_(?:NO)?REQ\s*:\s*(\d{1,18})", re.MULTILINE)


def read_corberan(file: File) -> Table:
    r"""Return the undirected edges, with the columns `cost` and `required`.

    >>> read_corberan(File("a", b"LISTA_ARISTAS_REQ :\n( 1, 2) coste 7 7")).edge(0)
    ('1', '2', 7, 1)
    """
    text, name = file.text, file.name
    rows, lines, required = [], [], "1"
    for number, line in enumerate(map(str.strip, text.splitlines()), 1):
        if line.startswith("LISTA_ARISTAS"):
            required = "0" if "NOREQ" in line else "1"
        elif line.startswith("("):
            found = _EDGE.fullmatch(line)
            if not found or found[4] not in (None, found[3]):
                raise InputError(f"{name}, line {number}: give an edge with one cost both ways.")
            rows.append([*found.groups()[:3], required])
            lines.append(number)
    if (promised := sum(map(int, _COUNT.findall(text)))) not in (0, len(rows)):
        raise InputError(f"{name} declares {promised:,} edges, and lists {len(rows):,}.")
    headings = "cost", "required"
    return text_table(name, "a rural postman instance", rows, headings, lines, undirected=True)
