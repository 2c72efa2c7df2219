"""The table of graph formats, and the one decision whether a file holds words or edges.

A reader is imported only when a file needs it, so that a word list waits for none of them.
"""

import re
from dataclasses import replace
from pkgutil import resolve_name
from typing import TYPE_CHECKING, NamedTuple

from kaladont.errors import InputError
from kaladont.tables.files import File
from kaladont.tables.rows import Document
from kaladont.tables.sources import Entries
from kaladont.wording import option
from kaladont.words.layout import document_of, read_entries
from kaladont.words.reading import Request

if TYPE_CHECKING:
    from kaladont.inputs.table import Table


class Format(NamedTuple):
    name: str  # as --format takes it
    reader: str  # a function from a file to its table, or to None if the file is something else
    signature: str  # a regular expression for the beginning of the text
    endings: str = ""  # of a file's name, which count only where the content does not tell


_XML = r"(?s)(?=<).*?<(?:\w+:)?"
_GML = r"(?:(?:#|Creator|Version).*\n\s*)*+graph\s*\[\s*[\w#]"
_PAJEK = r"(?i)(?:(?:%|\*network).*\n\s*)*+\*vertices\s+\d"
_SPACE = r"(?:\s|//.*|#.*|/\*(?s:.*?)\*/)*+"
_DOT = rf'(?i){_SPACE}(?:strict\s+)?(?:di)?graph\b\s*(?:"[^"]*"|[^\s{{]+)?{_SPACE}\{{'
_DIMACS = r"(?:(?:c\b|[#%]).*\n\s*)*+p(?![ \t]+w?cnf)(?:[ \t]+[a-z]+)?(?:[ \t]+\d+){2,}[ \t]*\n"
_METIS = r"(?:%.*\n\s*)*+\d+(?:[ \t]+\d+){1,3}[ \t]*\n"
_SIX = r"[A-Za-z]*+[?@\[-`{-~][?-~]*+(?:\n|\Z)"  # a line of letters alone is more likely a word
_GRAPH6 = rf">>(?:graph|sparse)6<<|(?::?[A-Za-z]++\n){{0,99}}+:?{_SIX}"
_WITH_DICT = r"(?:#.*\n)*+(?![\[{])(?:[^\s,;]+[ \t,;]+){2}\{.*\}[ \t]*(?:\n|\Z)"
FORMATS = (
    Format("graphml", "exchange:read_graphml", rf"{_XML}graphml\b", ".graphml"),
    Format("gexf", "exchange:read_gexf", rf"{_XML}gexf\b", ".gexf"),
    Format("gml", "exchange:read_gml", _GML, ".gml"),
    Format("pajek", "exchange:read_pajek", _PAJEK, ".net .paj"),
    Format("dot", "dot:read_dot", _DOT, ".dot .gv"),
    Format("dimacs", "benchmarks:read_dimacs", _DIMACS, ".col .clq .dimacs .gr"),
    Format("hcp", "benchmarks:read_hcp", r"(?:[A-Z_]+ *:.*\n\s*)+[A-Z_]+_SECTION", ".hcp"),
    Format("urpp", "benchmarks:read_urpp", "(?s)NOMBRE *:.*LISTA_ARISTAS"),
    Format("mtx", "benchmarks:read_matrix_market", "%%?MatrixMarket", ".mtx"),
    Format("metis", "benchmarks:read_metis", _METIS, ".graph .metis"),
    Format("graph6", "benchmarks:read_graph6", _GRAPH6, ".g6 .s6"),
    Format("edgelist", "edge_rows:read_edgelist", _WITH_DICT),
    Format("adjlist", "edge_rows:read_adjlist", "#.*\n# GMT ", ".adjlist"),
)
# What is neither words nor a graph that is read.
_REFUSED = {
    "a web page or XML": r"(?i)<(?:\?xml|!doctype|html|table|ul>)",
    "a graph in UCINET's format": r"(?i)dl[\s,]+n[a-z]?\s*=?\s*\d",
    "a graph in Mermaid": r"(?:graph|flowchart) +(?:TD|TB|BT|LR|RL)\b|stateDiagram",
    "a graph in LEDA's or SteinLib's format": r"(?:#.*\n)*+LEDA\.GRAPH|33[dD]32945",
    "a graph in the Trivial Graph Format": r"(?:\d+(?: .*)?\n)++#\n\d+ \d",
    "a graph in digraph6": f">>digraph6<<|&{_SIX}",
}
_FASTA = r"(?:;.*\n)*[>@].*\n\s*(?i:[ACGTUN]{8,}|[A-Z*-]{40,})\s*(?:\n|\Z)"
_GUESSED = (None, "csv", "json", "edges")  # under these formats, the content still counts


def read_file(file: File, reading: Request, *, expect_words: bool = False) -> "Table | Entries":
    """Decide whether a file holds edges or words, and read it.

    It holds edges if it is in a graph's format, if it is a table whose header names two ends, or if
    the user says so. Otherwise it holds words, with a warning if they look like edges. Where we
    `expect_words`, any table may hold them.
    """
    document = document_of(file, reading)
    file, is_text = document.file, document.sheets is None and document.json is None
    is_told = reading.format or reading.column or reading.separator
    is_plain = not is_told and _is_plain(file.head[:1000])
    form = next((form for form in FORMATS if form.name == reading.format), None)
    table = None
    if reading.format in _GUESSED:
        _refuse_sequences(file)
        if not is_plain:
            table = _read_by_content(document, reading, expect_words)
    if table is None and is_text and not is_told:
        form = next((form for form in FORMATS if file.is_named(*form.endings.split())), None)
    # A plain list of words is one under any name, but graph6 may look like it.
    if form and (form.name == "graph6" or not is_plain):
        table = _read_as(form, file, reading)
        if table is None:
            raise InputError(
                f"{file.name} is not valid in the format {form.name}. If it is whole, say what it "
                f"holds, as with {option('format', 'edges')} or {option('format', 'lines')}."
            )
    if table is not None:
        return replace(table, how=file.described(table.how))
    return _read_words(document, reading, may_be_edges=not (is_plain or is_told or reading.phrases))


def _is_plain(top: str) -> bool:
    """Say whether the top of a file has one word a line, and nothing that a graph needs."""
    has_few_hyphens = 2 * top.count("-") <= top.count("\n")
    return has_few_hyphens and bool(re.fullmatch(r"(?:[^\W_]|['’&.\n-])*", top))


def _refuse_sequences(file: File) -> None:
    top = file.head.lstrip()
    is_named_fasta = file.is_named(".fa", ".fasta", ".fna", ".fastq")  # or Persian
    if re.match(_FASTA, top) or (is_named_fasta and top.isascii()):
        raise InputError(
            f"{file.name} holds sequences, as FASTA or FASTQ, and neither words nor edges. "
            f"Give its reads or k-mers one a line in a .txt file, with {option('overlap')}."
        )


def _read_by_content(document: Document, reading: Request, expect_words: bool) -> "Table | None":
    """Read a file whose beginning shows one of the `FORMATS`, or else a table of edges."""
    file, top = document.file, "" if document.sheets else document.file.head.lstrip()
    for form in FORMATS:
        if form.name == "metis" and (reading.format or reading.column):
            continue  # a few rows of numbers may be valid METIS by chance
        if re.match(form.signature, top) and (table := _read_as(form, file, reading)) is not None:
            return table
    for kind, signature in _REFUSED.items():
        if re.match(signature, top):
            raise InputError(f"{file.name} is {kind}, which is not read. Save it as text or CSV.")
    if expect_words:
        return None
    if document.json is not None:
        from kaladont.inputs.json_graphs import read_json_graph

        return read_json_graph(document.json, file, reading)
    from kaladont.inputs import edge_rows

    if document.sheets is not None:
        return edge_rows.read_workbook(document.sheets, file, reading)
    return edge_rows.read_delimited(file, reading)


def _read_as(form: Format, file: File, reading: Request) -> "Table | None":
    """Read a file in a format, and refuse the options that the format would ignore."""
    table: Table | None = resolve_name(f"kaladont.inputs.{form.reader}")(file)
    given = {name: getattr(reading, name) for name in ("column", "separator", "header")}
    for name, value in (given | {"part": None if form.name == "graph6" else file.part}).items():
        if table is not None and value is not None:
            raise InputError(f"{file.name} ({table.how}) takes no {option(name)}. Leave it out.")
    return table


def _read_words(document: Document, reading: Request, *, may_be_edges: bool) -> Entries:
    """Read a file as words, and name the options that read it as edges if it looks like them."""
    options = None
    if may_be_edges and document.sheets is None and document.json is None:
        from kaladont.inputs.edge_rows import options_for_edges

        options = options_for_edges(document.file)
    try:
        entries = read_entries(document, reading)
    except InputError as error:
        if options or (may_be_edges and "column" in str(error)):
            advice = options or option("format", "edges")
            raise InputError(f"{error.args[0]} For an edge list, give {advice}.") from None
        raise
    if re.match(r"(?:[ACGTUNacgtun]{50,}\n){2}", document.file.head):
        return entries.noting("if the lines are one DNA sequence, cut it into k-mers first")
    if options and entries.counts is None:
        return entries.noting(f"the lines may be edges, which {options} reads")
    return entries
