"""Telling a graph's file from a word list by its beginning. Each reader is imported if needed."""

import re
from dataclasses import replace
from typing import TYPE_CHECKING

from kaladont.errors import InputError
from kaladont.inputs.headings import end_columns, find_header
from kaladont.tables import files
from kaladont.words.formats import File
from kaladont.words.formats.decoding import decode
from kaladont.words.formats.foreign import refuse_foreign
from kaladont.words.reading import Reading

if TYPE_CHECKING:
    from kaladont.inputs.table import Table

_HEAD = 1 << 16  # bytes in which a format shows itself
_DOT = (
    r"(?is)(?:\s|//[^\n]*+|#[^\n]*+|/\*.*?\*/)*+"  # comments
    r'(?:strict\s+)?(?:di)?graph\b\s*(?:"[^"]*"|[\w.]+)?\s*\{'
)
_GRAPH_KEYS = (
    r'"(?:nodes|edges|links|arcs|transitions|stations|segments)"\s*:\s*[\[{]|\[\s*\[\s*"source"'
)
_NOT_JSON = r"(?m)^ *(?:```|//).*"  # Markdown's fences, and comments
_MOST_KEYS = 50  # of a record in JSON


def read_graph(file: File, reading: Reading) -> "Table | None":
    """Return the graph in a file that has been unpacked, or None if it may hold words."""
    if reading.format not in (None, "csv", "json", "edges"):
        return None
    if file.is_zip:
        from kaladont.inputs.workbook import read_sheet

        return read_sheet(file, reading)
    from kaladont.inputs import formats

    part = reading.part and str(reading.part)
    opened = files.File(file.name, file.data, file.filename, reading.encoding, part)
    if (found := formats.read_graph(opened, reading)) is not None:
        return found
    head = head_of(file.data, reading.encoding)
    top = head.lstrip()
    if top.startswith("<") and (file.is_named(".graphml") or re.search(r"<(\w+:)?graphml\b", top)):
        from kaladont.inputs.graphml import read_graphml

        return read_graphml(file.data, file.name)
    if "{" in top and (file.is_named(".dot", ".gv") or re.match(_DOT, top)):
        from kaladont.inputs.dot import read_dot

        return read_dot(_decoded(file, reading)[0], file.name)
    if top.startswith(("```", "//")):
        top = re.sub(_NOT_JSON, "", top).lstrip()
    if top.startswith(("[", "{")) and (file.is_named(".json", ".jsonl") or _is_json(top)):
        if reading.format != "edges" and not _has_edge_keys(top):
            return None
        from kaladont.inputs.json_graphs import read_json_graph

        return read_json_graph(
            re.sub(_NOT_JSON, "", _decoded(file, reading)[0]), file.name, reading
        )
    if reading.format != "edges" and not _has_edge_header(head, reading):
        return None
    refuse_foreign(file, top)
    from kaladont.inputs.delimited import read_delimited

    if reading.part:
        raise InputError(f"{file.name} has no parts to choose from. Leave out --part.")
    text, encoding = _decoded(file, reading)
    table = read_delimited(text, file.name, reading)
    return table if encoding == "UTF-8" else replace(table, how=f"{encoding}, {table.how}")


def head_of(data: bytes, encoding: str | None) -> str:
    """Return the beginning of a file as text, well enough to see its format in any encoding."""
    head = data[:_HEAD]
    if b"\0" in head:  # UTF-16 or UTF-32, in which ASCII is itself and zeros
        head, encoding = head.replace(b"\0", b""), None
    for mark in (b"\xef\xbb\xbf", b"\xff\xfe", b"\xfe\xff"):
        head = head.removeprefix(mark)
    try:
        text = head.decode(encoding or "utf-8", "replace")
    except (LookupError, ValueError):
        return ""  # decoding in earnest will say what is wrong
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _is_json(top: str) -> bool:
    return bool(re.match(r'[\[{][\s\[{]*["\d]', top))


def _has_edge_keys(top: str) -> bool:
    """Say whether JSON is worth parsing as a graph. A list of words would be parsed twice."""
    if re.search(_GRAPH_KEYS, top):
        return True
    keys = dict.fromkeys(re.findall(r'"([^"\n]{1,30})"\s*:', top))
    has_records = top.startswith("[") or top.count("{") > 1 or len(keys) < _MOST_KEYS
    return has_records and end_columns(list(keys)[:_MOST_KEYS]) is not None


def _decoded(file: File, reading: Reading) -> tuple[str, str]:
    text = decode(file.data, file.name, reading.encoding)
    return text.data.decode(), text.encoding


def _has_edge_header(head: str, reading: Reading) -> bool:
    header = find_header(head, reading.delimiter)
    if header is None:
        return False
    from kaladont.inputs.grid import is_for_words

    below = "".join(head.split("\n")[header.line :][:10])
    if not below.strip() and header.ends != (0, 1):
        return False  # a list of words along one line
    return not is_for_words(header.cells, header.ends, reading)
