"""The table of graph formats, and the one decision whether a file holds words or edges."""

import re
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from kaladont.errors import InputError
from kaladont.inputs import benchmarks, corberan, dot, edge_rows, exchange
from kaladont.inputs.json_graphs import read_json_graph
from kaladont.inputs.table import Table
from kaladont.tables.files import File
from kaladont.tables.rows import Document
from kaladont.tables.sources import Entries
from kaladont.wording import option
from kaladont.words.layout import document_of, read_entries
from kaladont.words.reading import Request


class Format(NamedTuple):
    name: str  # as --format takes it
    endings: tuple[str, ...]  # of a file's name, which count only where the content does not tell
    read: Callable[[File], Table | None]  # None if, on a closer look, the file is something else
    signature: str  # a regular expression for the beginning of the text


_XML = r"(?s)(?=<).*?<(?:\w+:)?"
FORMATS = (
    Format("graphml", (".graphml",), exchange.read_graphml, rf"{_XML}graphml\b"),
    Format("gexf", (".gexf",), exchange.read_gexf, rf"{_XML}gexf\b"),
    Format(
        "gml", (".gml",), exchange.read_gml, r"(?:(?:#|Creator|Version).*\n\s*)*+graph\s*\[\s*[\w#]"
    ),
    Format(
        "pajek",
        (".net", ".paj"),
        exchange.read_pajek,
        r"(?i)(?:(?:%|\*network).*\n\s*)*+\*vertices\s+\d",
    ),
    Format("dot", (".dot", ".gv"), dot.read_dot, dot.SIGNATURE),
    Format(
        "dimacs",
        (".col", ".clq", ".dimacs", ".gr"),
        benchmarks.read_dimacs,
        r"(?:(?:c\b|[#%]).*\n\s*)*+p(?:[ \t]+[a-z]+)?(?:[ \t]+\d+){2,}[ \t]*\n\s*(?:[a-z]\s|\d+ \d+\n)",
    ),
    Format("hcp", (".hcp",), benchmarks.read_hcp, r"(?:[A-Z_]+ *:.*\n\s*)+[A-Z_]+_SECTION"),
    Format("urpp", (), corberan.read_corberan, r"(?s)NOMBRE *:.*LISTA_ARISTAS"),
    Format("mtx", (".mtx",), benchmarks.read_matrix_market, "%%?MatrixMarket"),
    Format(
        "metis",
        (".graph", ".metis"),
        benchmarks.read_metis,
        r"(?:%.*\n\s*)*+\d+(?:[ \t]+\d+){1,3}[ \t]*\n",
    ),
    # Letters alone may be graph6 too, but are more likely words.
    Format(
        "graph6",
        (".g6", ".s6"),
        benchmarks.read_graph6,
        r">>(?:graph|sparse)6<<|(?::?[A-Za-z]++\n){0,99}+:?[A-Za-z]*+[?@\[-`{-~][?-~]*+(?:\n|\Z)",
    ),
    Format("edgelist", (".edgelist", ".edges"), edge_rows.read_edgelist, edge_rows.SIGNATURE),
    Format("adjlist", (".adjlist",), edge_rows.read_adjlist, r"#.*\n# GMT "),
)
# What is neither words nor a graph that is read.
_REFUSED = {
    "a web page or XML": r"(?i)<(?:\?xml|!doctype|html|table|ul>)",
    "a graph in UCINET's format": r"(?i)dl[\s,]+n[a-z]?\s*=?\s*\d",
    "a graph in Mermaid": r"(?:graph|flowchart) +(?:TD|TB|BT|LR|RL)\b|stateDiagram",
    "a graph in LEDA's or SteinLib's format": r"(?:#.*\n)*+LEDA\.GRAPH|33[dD]32945",
}
_FASTA = r"(?:;.*\n)*[>@].*\n\s*(?i:[ACGTUN]{8,}|[A-Z*-]{40,})\s*(?:\n|\Z)"


def read_file(file: File, reading: Request) -> Table | Entries:
    """Decide whether a file holds edges or words, and read it.

    It holds edges if it is in a graph's format, if it is a table whose header names two ends, or if
    the user says so. Otherwise it holds words, with a warning if they look like edges.
    """
    document = document_of(file, reading)
    file = document.file
    table = read_graph(file, reading)
    if table is None and reading.format in (None, "csv", "json", "edges"):
        table = _read_table(document, reading)
    if table is None and document == Document(file):
        table = _read_by_name(file, reading)
    if table is not None:
        return replace(table, how=file.described(table.how))

    is_told = reading.format or reading.column or reading.separator or reading.phrases
    doubt = None if is_told or document != Document(file) else _doubt(file)
    try:
        entries = read_entries(document, reading)
    except InputError as error:
        if doubt and option("format", "edges") not in str(error):
            raise InputError(f"{error.args[0]} Or else {doubt}.") from None
        raise
    return entries.noting(doubt) if doubt and entries.counts is None else entries


def read_graph(file: File, reading: Request) -> Table | None:
    """Read a file whose content shows one of the `FORMATS`, or for which the user names one."""
    for form in FORMATS:
        if form.name == reading.format:
            return _read_as(form, file, reading) or _not_valid(form, file)
    if file.is_workbook or reading.format == "lines":
        return None
    top = file.head.lstrip()
    # An edge list is read as any table is, once an option says something of its columns.
    is_table = (
        reading.format == "edges"
        or reading.column
        or reading.separator
        or reading.header is not None
    )
    for form in FORMATS if reading.format in (None, "csv", "json", "edges") else ():
        is_overruled = is_table and form.name in ("metis", "edgelist") and " {" not in top[:1000]
        if re.match(form.signature, top) and not is_overruled:
            if (table := _read_as(form, file, reading)) is not None:
                return table
    # `words.fa` may just as well be Persian.
    if re.match(_FASTA, top) or (
        file.is_named(".fa", ".fasta", ".fna", ".fastq") and top.isascii()
    ):
        raise InputError(
            f"{file.name} holds sequences, as FASTA or FASTQ, and neither words nor edges. "
            f"Give its reads or k-mers one a line in a .txt file, with {option('overlap')}."
        )
    for kind, signature in _REFUSED.items():
        if re.match(signature, top):
            raise InputError(f"{file.name} is {kind}, which is not read. Save it as text or CSV.")
    return None


def _read_table(document: Document, reading: Request) -> Table | None:
    if document.sheets is not None:
        return edge_rows.read_workbook(document.sheets, document.file, reading)
    if document.json is not None:
        return read_json_graph(document.json, document.file, reading)
    return edge_rows.read_delimited(document.file, reading)


def _read_by_name(file: File, reading: Request) -> Table | None:
    """Go by the file's name, unless it is a plain list of words, which graph6 alone looks like."""
    form = next((form for form in FORMATS if file.is_named(*form.endings)), None)
    if form is None or reading.format or reading.column or reading.separator:
        return None
    if form.name != "graph6" and not re.search(r"\S[ \t,;]+\S|[{<]", file.head):
        return None
    if form.name == "edgelist":
        return edge_rows.read_delimited(file, replace(reading, format="edges"))
    return _read_as(form, file, reading) or _not_valid(form, file)


def _read_as(form: Format, file: File, reading: Request) -> Table | None:
    table = form.read(file)
    if table is None:
        return None
    for name in ("column", "separator", "header", "part"):
        if getattr(file if name == "part" else reading, name) is not None and (form.name, name) != (
            "graph6",
            "part",
        ):
            raise InputError(f"{file.name} ({table.how}) takes no {option(name)}. Leave it out.")
    if not len(table):
        raise InputError(f"There are no edges in {file.name} ({table.how}).")
    return table


def _not_valid(form: Format, file: File) -> Table:
    raise InputError(
        f"{file.name} is not valid in the format {form.name}. If it is whole, say what it holds, "
        f"as with {option('format', 'edges')} or {option('format', 'lines')}."
    )


def _doubt(file: File) -> str | None:
    """Say why lines may be no words: they begin with names that recur in the other lines.

    What cannot well be words is refused: rows of numbers, and an adjacency matrix.
    """
    lines = [line.strip(" ") for line in file.head.split("\n", 2000)[:-1]] or [file.head]
    lines = [line for line in lines if line and not line.startswith(edge_rows.COMMENT_MARKS)]
    if len(lines) > 1 and all(re.fullmatch("(?i)[ACGTUN]{50,}", line) for line in lines[:-1]):
        return "if the lines are one DNA sequence, cut it into k-mers first"
    mark = edge_rows.delimiter_of(lines[:50])
    split = (
        re.sub(edge_rows.WEIGHT_SIGN, mark, line).split(None if mark == " " else mark)
        for line in lines
    )
    rows = [[cell.strip(' ":') for cell in cells] for cells in split if cells[1:]]
    if len(rows) < 2 or 2 * len(rows) < len(lines):
        return None
    tails, widths = [row[0] for row in rows], {len(row) for row in rows[1:]}
    are_numbers = all(re.fullmatch(r"[-\d.]+", cell) for row in rows[1:] for cell in row)
    is_square = (
        are_numbers
        and widths == {len(rows)}
        and not any(row[at].strip("0.") for at, row in enumerate(rows))
    )
    if len(rows) > 2 and (is_square or tails[1:] in (rows[0][1 : len(rows)], rows[0])):
        raise InputError(
            f"{file.name} is an adjacency matrix, which is not read. "
            "Give one row for each edge, under the headings source,target."
        )
    is_ragged = len(widths) > 1 and (
        max(widths) > 3 or set(tails) & {row[-1] for row in rows if row[2:]}
    )
    reads = option("format", "adjlist" if is_ragged else "edges")
    if are_numbers and mark != "-":
        raise InputError(
            f"{file.name} holds rows of numbers. Give {reads} if they are a graph, "
            f"or {option('format', 'lines')} if each line is a word."
        )
    heads = {cell for row in rows for cell in row[1 : None if is_ragged else 2]}
    is_shared = 4 * len(heads.intersection(tails)) >= min(len(set(tails)), len(heads))
    return f"the lines may be edges, which {reads} reads" if is_shared else None
