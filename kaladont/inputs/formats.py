"""The table of graph formats: how each is recognised, and how it is read."""

import re
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from kaladont.errors import InputError
from kaladont.inputs import benchmarks
from kaladont.inputs.table import Table
from kaladont.tables.files import File
from kaladont.words.reading import Reading


class Format(NamedTuple):
    name: str  # for --format
    endings: tuple[str, ...]  # of the file's name, which count if no signature fits
    signature: str  # a regular expression for the beginning of the text
    read: Callable[[File], Table | None]  # None if, on a closer look, the file is something else


FORMATS = (
    Format(
        "dimacs",
        (".col", ".clq", ".dimacs"),
        r"(?:[c#%](?:\b|\s).*\n\s*)*+p(?:[ \t]+[a-z]+)?(?:[ \t]+\d+){2,}[ \t]*\n\s*(?:[a-z]\s|\d+ \d+\n)",
        benchmarks.read_dimacs,
    ),
    Format("hcp", (".hcp",), r"(?:[A-Z_]+ *:.*\n\s*)+[A-Z_]+_SECTION", benchmarks.read_hcp),
    Format("mtx", (".mtx",), r"%%?MatrixMarket", benchmarks.read_matrix_market),
    Format(
        "metis",
        (".graph", ".metis"),
        r"(?:%.*\n\s*)*+\d+(?:[ \t]+\d+){1,3}[ \t]*\n",
        benchmarks.read_metis,
    ),
    Format(
        "graph6",
        (".g6", ".s6"),
        r">>(?:graph|sparse)6<<|(?=[^?@\\^_`~]*[?@\\^_`~])(?::?[?-~]+\n){0,9}:?[?-~]+(?:\n|\Z)",
        benchmarks.read_graph6,
    ),
)


def read_graph(file: File, reading: Reading) -> Table | None:
    """Return the graph in a file of one of the `FORMATS`. Content counts for more than the name."""
    top = file.head.lstrip()
    candidates = [form for form in FORMATS if re.match(form.signature, top)]
    candidates += [form for form in FORMATS if file.is_named(*form.endings)]
    for form in candidates:
        if (table := form.read(file)) is not None:
            return replace(table, how=file.described(table.how))
    return None
