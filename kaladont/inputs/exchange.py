"""The formats in which graph editors exchange graphs: GraphML, GEXF, GML and Pajek.

networkx reads GML. Its readers of the others would turn undirected edges, merge edges that share an
id, and pass over Pajek's lists, so these are read here.
"""

import re
from dataclasses import replace
from typing import Any, NamedTuple
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from kaladont.errors import InputError
from kaladont.inputs.table import (
    Table,
    from_edges,
    from_export,
    is_undirected,
    keyed_by_labels,
    text_table,
    unused_name,
    with_labels_shown,
)
from kaladont.tables.cells import NUMBER, number_from
from kaladont.tables.files import File, check_count, refusal
from kaladont.tables.rows import uncommented

_TRUTH = {"true": True, "1": True, "false": False, "0": False}


class _Key(NamedTuple):
    """The declaration of an attribute."""

    name: str
    kind: str = "string"
    domain: str = "all"
    default: str | None = None

    def value(self, text: str) -> Any:
        """Return text as its declared type. What does not fit stays text, for a message to show."""
        if self.kind == "boolean":
            return _TRUTH.get(text.strip().lower(), text)
        is_number = self.kind != "string" and NUMBER.fullmatch(text.strip())
        return number_from(text.strip()) if is_number else text


def read_graphml(file: File) -> Table:
    root, graph = _parse_xml(file)
    if root.find(".//hyperedge") is not None:
        raise InputError(f"{file.name} has hyperedges. Give a graph whose edges have two ends.")
    keys = {
        key.get("id", ""): _Key(
            key.get("attr.name") or key.get("yfiles.type") or key.get("id", ""),
            key.get("attr.type", "string"),
            key.get("for", "all"),
            key.findtext("default"),
        )
        for key in root.findall("key")
    }

    def attributes(element: Element) -> dict[str, Any]:
        found = _defaults(element, keys)
        for data in element.findall("data"):
            key = keys.get(data.get("key", "")) or _Key(data.get("key", ""))
            if not len(data):
                found[key.name] = key.value(data.text or "")
            elif label := data.findtext(f".//{element.tag.title()}Label"):  # as yEd draws it
                found.setdefault("label", label.strip())
        return found

    edges, ids, directed = [], [], []
    for part in root.iter("graph"):  # a node may hold a graph of its own
        default = part.get("edgedefault") != "undirected"
        for edge in part.findall("edge"):
            edges.append((edge.get("source"), edge.get("target"), attributes(edge)))
            ids.append(edge.get("id"))
            directed.append(_TRUTH.get(edge.get("directed", "").lower(), default))
    is_stated = "edgedefault" in graph.attrib or not all(directed)
    undirected = is_undirected(directed, file.name) if is_stated else None
    nodes = {node.get("id"): attributes(node) for node in root.iter("node")}
    table = from_edges(file.name, "GraphML", edges, undirected, nodes)
    if exported := from_export(table, attributes(graph)):
        return exported
    if any(ids) and ids != table.columns.get("id"):
        columns = {unused_name("id", table.columns): ids, **table.columns}
        table = replace(table, columns=columns, in_tuple=tuple(columns))
    return with_labels_shown(table)


def read_gexf(file: File) -> Table:
    _, graph = _parse_xml(file)
    keys = {
        f"{group.get('class')} {key.get('id')}": _Key(
            key.get("title") or key.get("id", ""),
            key.get("type", "string"),
            group.get("class", ""),
            key.findtext("default"),
        )
        for group in graph.findall("attributes")
        for key in group.findall("attribute")
    }

    def attributes(element: Element) -> dict[str, Any]:
        found = _defaults(element, keys)
        found |= {name: text for name, text in element.items() if name in ("id", "label")}
        if weight := element.get("weight"):
            found["weight"] = _Key("weight", "float").value(weight)
        for position in element.findall("position"):
            found |= {x: _Key(x, "float").value(position.get(x, "")) for x in "xy"}
        for given in element.findall("attvalues/attvalue"):
            known_as = given.get("for") or given.get("id", "")
            key = keys.get(f"{element.tag} {known_as}") or _Key(known_as)
            found[key.name] = key.value(given.get("value", ""))
        return found

    edges = [(x.get("source"), x.get("target"), attributes(x)) for x in graph.iter("edge")]
    if any("weight" in said for _, _, said in edges):  # it is 1 where it is left out
        edges = [(tail, head, {"weight": 1} | said) for tail, head, said in edges]
    kinds = (edge.get("type", graph.get("defaultedgetype")) for edge in graph.iter("edge"))
    undirected = is_undirected((kind == "directed" for kind in kinds), file.name)
    nodes = {node.get("id"): attributes(node) for node in graph.iter("node")}
    return keyed_by_labels(from_edges(file.name, "GEXF", edges, undirected, nodes))


def _parse_xml(file: File) -> tuple[Element, Element]:
    """Return the root, without namespaces, and its one graph."""
    name, data = file.name, file.text if file.encoding else file.data  # XML declares its encoding
    if b"<!ENTITY" in file.data.replace(b"\0", b""):
        raise InputError(f"{name} declares XML entities, which are not read. Export it again.")
    try:
        root = ElementTree.fromstring(data if b"\0" in file.data[:4] else data.lstrip())
    except (ElementTree.ParseError, LookupError, ValueError) as error:
        raise InputError(f"{name} is not valid XML ({error}).") from None
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
    graphs = root.findall("graph")
    if len(graphs) != 1:
        raise InputError(f"{name} holds {len(graphs)} graphs. Give a file with one.")
    return root, graphs[0]


def _defaults(element: Element, keys: dict[str, _Key]) -> dict[str, Any]:
    mine = (key for key in keys.values() if key.domain in (element.tag, "all"))
    return {key.name: key.value(key.default) for key in mine if key.default is not None}


def read_gml(file: File) -> Table:
    """Read GML, in which a graph is undirected unless it says otherwise."""
    import networkx as nx

    # GML allows parallel edges, whatever their keys, and line breaks in text. networkx does not.
    text = re.sub(r'#.*|"[^"]*"|\bmultigraph\s+[01]\b|\bkey\b', _for_networkx, file.text)
    text = re.sub(r'(?m)^((?:[^"\n]|"[^"]*")*?\bgraph\s*\[)', r"\1 multigraph 1 ", text, count=1)
    try:
        graph = nx.parse_gml(text, label=None)
    except Exception as error:  # networkx passes on whatever a malformed part makes it raise
        cause = str(error)[:100].partition("\n")[0]
        raise InputError(f"{file.name} is not valid GML: {cause}.") from None
    edges, nodes = list(graph.edges(data=True)), dict(graph.nodes(data=True))
    return keyed_by_labels(from_edges(file.name, "GML", edges, not graph.is_directed(), nodes))


def _for_networkx(token: re.Match[str]) -> str:
    if token[0].startswith('"'):
        return token[0].replace("\n", " ")
    return "edge_key" if token[0] == "key" else ""


def read_pajek(file: File) -> Table:
    """Read a file's first network, whose arcs or edges are pairs, lists or a matrix."""
    nodes: dict[str, dict[str, Any]] = {}
    rows: list[list[str]] = []
    section, directed, above = "", set(), 0
    for number, line in uncommented(file.text, ("%",)):
        tokens = re.findall(r'"([^"]*)"|(\S+)', re.sub(r"^\d+:\s*(?=\S)", "", line))
        cells = [quoted or bare for quoted, bare in tokens]
        before = len(rows)
        if line.startswith("*"):
            section, above = cells[0].lower(), 0
            if nodes and not section.startswith(("*arcs", "*edges", "*matrix")):
                break  # a partition, a vector or another network
            if section == "*vertices" and cells[1:] and cells[1].isdecimal():
                check_count(int(cells[1][:18]), file.name)
                nodes = {str(node + 1): {} for node in range(int(cells[1]))}
        elif section == "*vertices":
            nodes[cells[0]] = dict(zip(("label", "x", "y"), cells[1:], strict=False))
        elif section == "*matrix":
            above += 1
            first = len(nodes) - len(cells) + 1  # in two modes, the columns are the later nodes
            rows += [[str(above), str(at), x] for at, x in enumerate(cells, first) if x.strip("0.")]
        elif section.endswith("list"):
            rows += [[cells[0], other] for other in cells[1:]]
        elif len(cells) > 1:
            rows.append(cells[: 3 if cells[2:] and NUMBER.fullmatch(cells[2]) else 2])
        else:
            raise refusal(file.name, number, line, "is not a line of Pajek.")
        if len(rows) > before:
            directed.add(not section.startswith("*edges"))
    if any(row[2:] for row in rows):  # a weight is 1 where it is left out
        rows = [[*row, "1"][:3] for row in rows]
    table = text_table(file.name, "Pajek", rows, ["weight"], is_undirected(directed, file.name))
    return keyed_by_labels(replace(table, nodes=nodes))
