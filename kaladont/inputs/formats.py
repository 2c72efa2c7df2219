"""The table of graph formats, and the one decision whether a file holds words or edges."""

import re
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from kaladont.errors import InputError
from kaladont.inputs import benchmarks, dot, edge_rows, exchange
from kaladont.inputs.json_graphs import read_json_graph
from kaladont.inputs.table import Table
from kaladont.tables.files import File
from kaladont.tables.rows import Document, uncommented
from kaladont.tables.sources import Entries
from kaladont.wording import option
from kaladont.words.layout import document_of, read_entries
from kaladont.words.reading import Request


class Format(NamedTuple):
    name: str  # as --format takes it
    read: Callable[[File], Table | None]  # None if, on a closer look, the file is something else
    signature: str  # a regular expression for the beginning of the text
    endings: str = ""  # of a file's name, which count only where the content does not tell


FORMATS = (
    Format("graphml", exchange.read_graphml, exchange.GRAPHML, ".graphml"),
    Format("gexf", exchange.read_gexf, exchange.GEXF, ".gexf"),
    Format("gml", exchange.read_gml, exchange.GML, ".gml"),
    Format("pajek", exchange.read_pajek, exchange.PAJEK, ".net .paj"),
    Format("dot", dot.read_dot, dot.DOT, ".dot .gv"),
    Format("dimacs", benchmarks.read_dimacs, benchmarks.DIMACS, ".col .clq .dimacs .gr"),
    Format("hcp", benchmarks.read_hcp, benchmarks.TSPLIB, ".hcp"),
    Format("urpp", benchmarks.read_urpp, "(?s)NOMBRE *:.*LISTA_ARISTAS"),
    Format("mtx", benchmarks.read_matrix_market, "%%?MatrixMarket", ".mtx"),
    Format("metis", benchmarks.read_metis, benchmarks.METIS, ".graph .metis"),
    Format("graph6", benchmarks.read_graph6, benchmarks.GRAPH6, ".g6 .s6"),
    Format("edgelist", edge_rows.read_edgelist, edge_rows.EDGELIST),
    Format("adjlist", edge_rows.read_adjlist, "#.*\n# GMT ", ".adjlist"),
)
# What is neither words nor a graph that is read.
_REFUSED = {
    "a web page or XML": r"(?i)<(?:\?xml|!doctype|html|table|ul>)",
    "a graph in UCINET's format": r"(?i)dl[\s,]+n[a-z]?\s*=?\s*\d",
    "a graph in Mermaid": r"(?:graph|flowchart) +(?:TD|TB|BT|LR|RL)\b|stateDiagram",
    "a graph in LEDA's or SteinLib's format": r"(?:#.*\n)*+LEDA\.GRAPH|33[dD]32945",
    "a graph in the Trivial Graph Format": r"(?:\d+(?: .*)?\n)++#\n\d+ \d",
    "a graph in digraph6": r">>digraph6<<|&[A-Za-z]*+[?@\[-`{-~][?-~]*+\n",
}
_FASTA = r"(?:;.*\n)*[>@].*\n\s*(?i:[ACGTUN]{8,}|[A-Z*-]{40,})\s*(?:\n|\Z)"
_GUESSED = (None, "csv", "json", "edges")  # under these formats, the content still counts
_SAMPLE = 2_000  # lines


def read_file(file: File, reading: Request, *, expect_words: bool = False) -> Table | Entries:
    """Decide whether a file holds edges or words, and read it.

    It holds edges if it is in a graph's format, if it is a table whose header names two ends, or if
    the user says so. Otherwise it holds words, with a warning if they look like edges. Where we
    `expect_words`, any table may hold them.
    """
    document = document_of(file, reading)
    file, is_text = document.file, document.sheets is None and document.json is None
    is_told = reading.format or reading.column or reading.separator
    table = _read_by_content(file, reading) if document.sheets is None else None
    if table is None and reading.format in _GUESSED and not expect_words:
        table = _read_table(document, reading)
    if table is None and is_text and not is_told:
        table = _read_by_name(file, reading)
    if table is not None:
        return replace(table, how=file.described(table.how))

    may_be_edges = not (is_told or reading.phrases)
    options = _options_for_edges(file) if may_be_edges and is_text else None
    try:
        entries = read_entries(document, reading)
    except InputError as error:
        if options or (may_be_edges and "column" in str(error)):
            advice = options or option("format", "edges")
            raise InputError(f"{error.args[0]} For an edge list, give {advice}.") from None
        raise
    if re.match(r"(?:[ACGTUNacgtun]{50,}\n){2}", file.head):
        return entries.noting("if the lines are one DNA sequence, cut it into k-mers first")
    if options and entries.counts is None:
        return entries.noting(f"the lines may be edges, which {options} reads")
    return entries


def _read_by_content(file: File, reading: Request) -> Table | None:
    """Read a file for which the user names one of the `FORMATS`, or whose beginning shows one."""
    for form in FORMATS:
        if form.name == reading.format:
            return _read_as(form, file, reading)
    if reading.format not in _GUESSED:
        return None
    top = file.head.lstrip()
    for form in FORMATS:
        # A few rows of numbers may be valid METIS by chance.
        is_overruled = form.name == "metis" and (reading.format or reading.column)
        if re.match(form.signature, top) and not is_overruled:
            table = form.read(file)
            if table is not None:
                return _checked(table, form, file, reading)
    is_named_fasta = file.is_named(".fa", ".fasta", ".fna", ".fastq")  # or Persian
    if re.match(_FASTA, top) or (is_named_fasta and top.isascii()):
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
    is_plain = not re.search(r"\S[ \t,;]+\S|[{<]", file.head)
    for form in FORMATS:
        if file.is_named(*form.endings.split()) and (form.name == "graph6" or not is_plain):
            return _read_as(form, file, reading)
    return None


def _read_as(form: Format, file: File, reading: Request) -> Table:
    table = form.read(file)
    if table is None:
        raise InputError(
            f"{file.name} is not valid in the format {form.name}. If it is whole, say what it "
            f"holds, as with {option('format', 'edges')} or {option('format', 'lines')}."
        )
    return _checked(table, form, file, reading)


def _checked(table: Table, form: Format, file: File, reading: Request) -> Table:
    """Refuse the options that a format would ignore."""
    given = {name: getattr(reading, name) for name in ("column", "separator", "header")}
    for name, value in (given | {"part": None if form.name == "graph6" else file.part}).items():
        if value is not None:
            raise InputError(f"{file.name} ({table.how}) takes no {option(name)}. Leave it out.")
    if not len(table):
        raise InputError(f"There are no edges in {file.name} ({table.how}).")
    return table


def _options_for_edges(file: File) -> str | None:
    """Return the options that read lines as edges, if the names in them recur as nodes do.

    What cannot well be words is refused: rows of numbers, and an adjacency matrix.
    """
    top = "\n".join(file.head.split("\n", _SAMPLE)[:_SAMPLE])
    lines = [line for _, line in uncommented(top, edge_rows.COMMENT_MARKS)]
    mark = edge_rows.delimiter_of(lines[:50])
    if 2 * sum(mark in line for line in lines) <= max(len(lines), 2):
        return None
    are_lists = all(re.match(r"\S+:(?: |$)", line) for line in lines)
    if are_lists:
        rows = list(map(edge_rows.neighbours, lines))
    else:
        lines = [re.sub(edge_rows.WEIGHT_SIGN, mark, line) for line in lines if mark in line]
        split = (line.split(None if mark == " " else mark) for line in lines)
        rows = [[cell.strip(' "') for cell in cells] for cells in split]
    tails, rest = [row[0] for row in rows], rows[1:]
    are_numbers = mark != "-" and all(re.fullmatch(r"[-\d.]+", x) for row in rest for x in row)
    if len(rows) > 2 and _is_matrix(rows):
        raise InputError(
            f"{file.name} is an adjacency matrix, which is not read. "
            "Give one row for each edge, under the headings source,target."
        )
    # The first line may give the sizes, and the last may be cut short.
    widths = {len(row) for row in rest[:-1]} | {max(map(len, rows))}
    are_lists = are_lists or (mark == " " and len(widths) > 1)
    as_edges = option("format", "adjlist" if are_lists else "edges")
    if are_numbers:
        raise InputError(
            f"{file.name} holds rows of numbers. Give {as_edges} if they are a graph, "
            f"or {option('format', 'lines')} if each line is a word."
        )
    for column in 1, 2:  # a relation may stand between the two ends
        heads = {cell for row in rows for cell in row[column : None if are_lists else column + 1]}
        if heads and 4 * len(heads.intersection(tails)) >= min(len(set(tails)), len(heads)):
            return as_edges if column == 1 else f"{as_edges} {option('column', '1,3')}"
    return None


def _is_matrix(rows: list[list[str]]) -> bool:
    """Say whether rows are a square with zeros on its diagonal, or named as its columns."""
    names = [row[0] for row in rows[1:]]
    if rows[0][-len(names) :] == names:
        return all(len(row) == len(rows) for row in rows[1:])
    return all(len(row) == len(rows) and row[at] in ("0", "0.0") for at, row in enumerate(rows))
