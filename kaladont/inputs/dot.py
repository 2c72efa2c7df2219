"""Graphviz's DOT language, parsed by pydot."""

import re
import warnings
from collections.abc import Hashable, Mapping
from dataclasses import replace
from typing import Any

from kaladont.errors import InputError
from kaladont.inputs.cells import cell_text
from kaladont.inputs.table import Table, columns_of
from kaladont.words.reading import refusal

_START = re.compile(r"__start\d*")  # the node whose arrow marks a state machine's initial state
_QUOTED = r'"(?:[^"\\]|\\.)*"'
_NOT_SYNTAX = rf"(?s){_QUOTED}|/\*.*?\*/|(?://|#)[^\n]*|\[(?:{_QUOTED}|[^\]])*\]"

Attributes = dict[str, str]


def read_dot(text: str, name: str) -> Table:
    graph = _parse(text, name)
    undirected = graph["type"].lower() == "graph"
    if ("->" if undirected else "--") in re.sub(_NOT_SYNTAX, " ", text):
        raise InputError(f"{name} mixes directed and undirected edges. Make them all one kind.")
    walker = _Walker()
    walker.visit(graph, {})
    edges = _merged(walker.edges, undirected) if graph["strict"] else walker.edges

    starts = {head for tail, head, _ in edges if _START.fullmatch(tail)}
    if len(starts) > 1:
        raise InputError(f"{name} marks {len(starts)} nodes as the start. Keep one such arrow.")
    edges = [edge for edge in edges if not _START.fullmatch(edge[0])]
    columns = columns_of([attributes for _, _, attributes in edges])
    nodes: dict[Hashable, Attributes] = {
        node: attributes for node, attributes in walker.nodes.items() if not _START.fullmatch(node)
    }
    table = Table(
        name,
        "DOT",
        [tail for tail, _, _ in edges],
        [head for _, head, _ in edges],
        {heading: list(map(cell_text, cells)) for heading, cells in columns.items()},
        undirected=undirected,
        nodes=nodes,
        is_text=True,
        in_tuple=tuple(columns),
    )
    if odd := {"both", "none", "back"}.intersection(() if undirected else columns.get("dir", ())):
        raise InputError(
            f"{name} draws some edges with dir={min(odd)}, so their direction is unclear. "
            "Write each direction as an edge, or make it a `graph`."
        )
    for start in starts:
        table = replace(table, start=start, how=f"DOT, with the start {start!r}")
    return table


def _parse(text: str, name: str) -> Mapping[str, Any]:
    with warnings.catch_warnings(action="ignore"):  # pydot calls pyparsing by its old names
        from pydot.dot_parser import GraphParser
        from pyparsing import ParseBaseException

        try:
            # pydot's own entry point prints its errors, and overlooks whatever follows a graph.
            graphs = GraphParser.parser.parse_string(text, parse_all=True)
        except ParseBaseException as error:
            cause = "is not sound DOT, or begins a part that is not. Mend it."
            raise refusal(name, error.lineno, error.line, cause) from None
        except (RecursionError, TypeError, AssertionError):
            raise InputError(f"Cannot read {name} as DOT. Write it more plainly.") from None
    if len(graphs) != 1:
        raise InputError(f"{name} holds {len(graphs)} graphs. Give a file with one.")
    parsed: Mapping[str, Any] = graphs[0].obj_dict
    return parsed


class _Walker:
    """Gathers nodes and edges from pydot's statements, with the defaults that are in force."""

    def __init__(self) -> None:
        self.nodes: dict[str, Attributes] = {}
        self.edges: list[tuple[str, str, Attributes]] = []
        self._members: dict[int, list[str]] = {}

    def visit(self, graph: Mapping[str, Any], defaults: Attributes) -> list[str]:
        """Read a graph or a subgraph, once, and return its nodes."""
        if id(graph) in self._members:  # the middle of `a -> {b c} -> d` comes twice
            return self._members[id(graph)]
        kinds = (graph[kind].values() for kind in ("nodes", "edges", "subgraphs"))
        statements = [one for kind in kinds for alike in kind for one in alike]
        members: list[str] = []
        for statement in sorted(statements, key=lambda statement: statement["sequence"]):
            given = {
                _unquoted(k): _unquoted(v or "true") for k, v in statement["attributes"].items()
            }
            if "points" in statement:
                tails, heads = (self._end(end, defaults) for end in statement["points"])
                self.edges += [(u, v, defaults | given) for u in tails for v in heads]
                members += tails + heads
            elif "nodes" in statement:
                members += self.visit(statement, defaults)
            elif statement["name"].lower() == "edge":
                defaults = defaults | given
            elif statement["name"].lower() not in ("node", "graph"):
                members += self._end(statement["name"], defaults)
                self.nodes[members[-1]].update(given)
        self._members[id(graph)] = list(dict.fromkeys(members))
        return self._members[id(graph)]

    def _end(self, end: str | Mapping[str, Any], defaults: Attributes) -> list[str]:
        if not isinstance(end, str):
            return self.visit(end, defaults)
        without_port = re.match(rf"(?s){_QUOTED}|<.*>|[^:]*", end)
        assert without_port
        node = cell_text(_unquoted(without_port[0]))
        self.nodes.setdefault(node, {})
        return [node]


def _merged(
    edges: list[tuple[str, str, Attributes]], undirected: bool
) -> list[tuple[str, str, Attributes]]:
    """In a `strict` graph, naming an edge again only adds attributes to it."""
    first: dict[tuple[str, ...], tuple[str, str, Attributes]] = {}
    for edge in edges:
        ends = tuple(sorted(edge[:2])) if undirected else edge[:2]
        first.setdefault(ends, edge)[2].update(edge[2])
    return list(first.values())


def _unquoted(text: str) -> str:
    return text[1:-1].replace('\\"', '"') if text.startswith('"') else text
