"""Text that holds something other than words: web pages, DNA sequences and graphs."""

import re

from kaladont.errors import InputError
from kaladont.words.formats import File

_OTHER_GRAPHS = {
    "GML": r"(?:(?:#|Creator|Version).*\n\s*)*graph\s*\[\s",
    "GEXF": r"(?s)<.{0,2000}?gexf\b",
    "Pajek": r"(?i)(?:(?:%|\*network).*\n\s*)*\*vertices +\d",
    "DIMACS": r"(?:c\b.*\n\s*)*p +(?:sp|edge|col|max|min) +\d+ +\d",
    "Matrix Market": r"%%MatrixMarket",
    "Mermaid": r"(?:graph|flowchart) +(?:TD|TB|BT|LR|RL)\b|stateDiagram",
}
_FASTA = r"(?:;.*\n)*[>@].*\n\s*(?i:[ACGTUN]{8,}|[A-Z*-]{40,})\s*(?:\n|\Z)"
_BASES = re.compile(rb"(?i)\n*[ACGTUN]{50}")  # sequences are wrapped at 50 letters or more


def refuse_foreign(file: File, top: str) -> None:
    """Refuse a file whose name, or whose beginning `top`, shows that it is no list."""
    # `words.fa` may just as well be Persian.
    is_named_fasta = file.is_named(".fa", ".fasta", ".fna", ".fastq") and top.isascii()
    if is_named_fasta or (top.startswith((">", "@", ";")) and re.match(_FASTA, top)):
        raise InputError(
            f"{file.name} holds sequences, as FASTA or FASTQ, and neither words nor edges. "
            "Give its reads or k-mers one a line in a .txt file, with --overlap N."
        )
    if top[:200].replace("\n", "").isalpha():  # which spares a plain list the patterns
        return
    if top[:9].lower().startswith(("<?xml", "<!doctype", "<html", "<table", "<ul>")):
        raise InputError(f"{file.name} is a web page or XML. Give the list as text, CSV or JSON.")
    for kind, signature in _OTHER_GRAPHS.items():
        if re.match(signature, top):
            raise InputError(
                f"{file.name} is a graph in the {kind} format, which is not read. "
                "Save it as GraphML, DOT or an edge list; networkx reads most formats."
            )


def describe_bases(head: bytes) -> str:
    """Return a notice if lines may be one wrapped sequence. Long k-mers look just the same."""
    if not _BASES.match(head) or head.upper().translate(None, b"ACGTUN\n"):
        return ""
    if len(set(map(len, head.split()[:-1]))) > 1:
        return ""
    return "; if the lines are one DNA sequence, cut it into k-mers first"
