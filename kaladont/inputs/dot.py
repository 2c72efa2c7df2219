"""Graphviz's DOT language, read by Graphviz's own parser."""

import os
import re
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from tempfile import TemporaryFile
from typing import Any

from kaladont.errors import InputError
from kaladont.inputs.table import Edge, Table, from_edges, is_undirected, with_labels_shown
from kaladont.tables.cells import cell_text
from kaladont.tables.files import File

MAX_EDGES = 5_000_000  # as `{a b} -> {c d}` multiplies out

_COMMENT = r"//[^\n]*+|#[^\n]*+|/\*(?s:.*?)\*/"
_QUOTED = r'"(?:[^"\\]|\\(?s:.))*+"'
_HTML = r"<(?:[^<>]|<(?:[^<>]|<[^<>]*+>)*+>)*+>"
_ID = rf"{_QUOTED}|{_HTML}|(?:[\w.]|[^\0-\x7f])+"
_ATTRIBUTES = rf"\[(?:{_QUOTED}|{_HTML}|{_COMMENT}|[^\]])*+\]"
_START = re.compile(r"__start\d*")  # the node whose arrow marks a state machine's initial state


def read_dot(file: File) -> Table:
    name, text = file.name, _prepared(file.text)
    _check_size(text, name)
    nodes, edges, default = _parse(text, name)
    starts = {head for tail, head, _ in edges if _START.fullmatch(tail)}
    if len(starts) > 1:
        raise InputError(f"{name} marks {len(starts)} nodes as the start. Keep one such arrow.")
    edges = [edge for edge in edges if not _START.fullmatch(edge[0])]
    arrows = {attributes.get("dir") or default for _, _, attributes in edges}
    if odd := arrows & ({"back"} if default == "none" else {"back", "both"}):
        raise InputError(
            f"{name} draws some edges with dir={min(odd)}, so their direction is unclear. "
            "Write each direction as an edge."
        )
    how = "DOT" + "".join(f", with the start {start!r}" for start in starts)
    undirected = is_undirected((arrow not in ("none", "both") for arrow in arrows), name)
    nodes = {node: said for node, said in nodes.items() if not _START.fullmatch(node)}
    table = from_edges(name, how, edges, undirected, nodes)
    table = replace(table, columns=table.texts, is_text=True, start=min(starts, default=None))
    return with_labels_shown(table)


def _prepared(text: str) -> str:
    """Rewrite what Graphviz would not give back as it was written.

    A port would become an attribute, an HTML label would lose its brackets, an empty value would
    pass for none, and a name that begins with % would be lost.
    """

    def value(found: re.Match[str]) -> str:
        if found[0].startswith("<"):
            return '"' + found[0].replace('"', '\\"') + '"'
        return '" "' if found[0] == '""' else found[0]

    def statement(found: re.Match[str]) -> str:
        token = found[0]
        if token.startswith("["):
            return re.sub(f"{_QUOTED}|{_COMMENT}|{_HTML}", value, token)
        if token.startswith(('"', "<")):
            return '" ' + token[1:] if token.startswith('"%') else token
        return " " + "\n" * token.count("\n")

    return re.sub(rf"{_ATTRIBUTES}|{_QUOTED}|{_HTML}|{_COMMENT}|:\s*(?:{_ID})", statement, text)


def _check_size(text: str, name: str) -> None:
    """Refuse what follows the graph, and too many edges, before the parser makes them."""
    names = edges = 0
    tails = size = 0  # the nodes before the arrow, and those in the latest operand
    opened: list[tuple[str, int, int]] = []
    named: Counter[str] = Counter()  # a subgraph keeps its nodes when it is opened again
    previous = ""
    tokens = rf"{_ATTRIBUTES}|((?:(?i:subgraph)\s*(?:{_ID})?\s*)?\{{|{_ID}|--|->|[}},])"
    for found in re.finditer(tokens, text):
        token = found[1] or ";"
        if previous == "}" and not opened:
            line = text.count("\n", 0, found.start()) + 1
            raise InputError(f"{name} goes on after its graph, at line {line}. Give one graph.")
        if token in ("--", "->"):
            tails = size
        elif previous not in ("--", "->", ",") and token != ",":
            tails = 0
        if token.endswith("{"):
            opened.append(("".join(token.split()[1:]).rstrip("{"), names, tails))
        elif token == "}" and opened:
            subgraph, first, tails = opened.pop()
            size = named[subgraph] = names - first + (named[subgraph] if subgraph else 0)
            edges += tails * size
        elif token not in ("--", "->", ",", ";"):
            names, size, edges = names + 1, size + 1 if previous == "," else 1, edges + tails
        previous = token
    if edges > MAX_EDGES:
        raise InputError(f"{name} makes over {MAX_EDGES:,} edges, which is the limit for DOT.")


def _parse(text: str, name: str) -> tuple[dict[str, dict[str, str]], list[Edge], str]:
    """Return the nodes, the edges, and the value of `dir` for an edge that has none."""
    from pygraphviz import graphviz as gv  # under `AGraph`, which makes an object of each value

    def attributes(item: Any, declared: list[Any]) -> dict[str, str]:
        values = ((gv.agattrname(symbol), gv.agxget(item, symbol)) for symbol in declared)
        return {_text(heading): _text(value) for heading, value in values if value}

    graph, complaint = _read(gv.agread, text)
    try:
        if complaint or graph is None:
            raise InputError(f"{name} is not valid DOT: {complaint or 'it has no graph'}.")
        next_symbols = (partial(gv.agnxtattr, graph, kind) for kind in (gv.AGNODE, gv.AGEDGE))
        of_nodes, of_edges = (list(_each(partial(after, None), after)) for after in next_symbols)
        nodes: dict[str, dict[str, str]] = {}
        edges: list[Edge] = []
        for node in _each(partial(gv.agfstnode, graph), partial(gv.agnxtnode, graph)):
            tail = _text(gv.agnameof(node))
            nodes[tail] = attributes(node, of_nodes)
            for edge in _each(partial(gv.agfstout, graph, node), partial(gv.agnxtout, graph)):
                key = {"key": _text(gv.agnameof(edge))} if gv.agnameof(edge) else {}
                head = _text(gv.agnameof(gv.aghead(edge)))
                edges.append((tail, head, attributes(edge, of_edges) | key))
        return nodes, edges, "forward" if gv.agisdirected(graph) else "none"
    finally:
        if graph is not None:
            gv.agclose(graph)


def _read(agread: Callable[..., Any], text: str) -> tuple[Any, str]:
    """Return the graph, if any, and the first error or warning, which Graphviz only prints."""
    with TemporaryFile() as source, TemporaryFile() as log:
        source.write(text.encode())
        source.seek(0)
        graph, standard_error = None, os.dup(2)
        os.dup2(log.fileno(), 2)
        try:
            with suppress(ValueError):
                graph = agread(source, None)
        finally:
            os.dup2(standard_error, 2)
            os.close(standard_error)
        log.seek(0)
        return graph, _text(log.readline(200)).partition(": ")[2]


def _each(first: Callable[[], Any], after: Callable[[Any], Any]) -> Iterator[Any]:
    """Walk one of Graphviz's lists."""
    with suppress(StopIteration):
        item = first()
        while item:
            yield item
            item = after(item)


def _text(value: bytes | None) -> str:
    return cell_text((value or b"").decode(errors="replace"))
