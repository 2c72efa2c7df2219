"""GraphML. networkx's reader would turn undirected edges, and merge those that share an id."""

from typing import Any, NamedTuple
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from kaladont.errors import InputError
from kaladont.inputs.cells import NUMBER, number_from
from kaladont.inputs.export import is_our_export, without_counts
from kaladont.inputs.table import Table, columns_of, unused_name

_TRUTH = {"true": True, "1": True, "false": False, "0": False}


class _Key(NamedTuple):
    """The declaration of an attribute."""

    name: str
    kind: str
    domain: str
    default: str | None


def read_graphml(data: bytes, name: str) -> Table:
    root = _parse(data, name)
    graphs = root.findall("graph")
    if len(graphs) != 1:
        raise InputError(f"{name} holds {len(graphs)} graphs. Give a file with one.")
    if root.find(".//hyperedge") is not None:
        raise InputError(f"{name} has hyperedges. Give a graph whose edges have two ends.")
    keys = {
        key.get("id", ""): _Key(
            key.get("attr.name") or key.get("yfiles.type") or key.get("id", ""),
            key.get("attr.type", "string"),
            key.get("for", "all"),
            key.findtext("default"),
        )
        for key in root.findall("key")
    }
    edges, directions = [], set()
    for graph in root.iter("graph"):  # a node may hold a graph of its own
        default = graph.get("edgedefault", "directed") != "undirected"
        for edge in graph.findall("edge"):
            edges.append(edge)
            directions.add(_TRUTH.get(edge.get("directed", "").lower(), default))
    if len(directions) > 1:
        raise InputError(f"{name} mixes directed and undirected edges. Make them all one kind.")

    columns = columns_of([_attributes(edge, keys) for edge in edges])
    is_ours = is_our_export(_attributes(graphs[0], keys))
    ids = [edge.get("id") for edge in edges]
    if any(ids) and not is_ours and ids != columns.get("id"):
        columns = {unused_name("id", columns): ids, **columns}
    table = Table(
        name,
        "GraphML",
        [edge.get("source") for edge in edges],
        [edge.get("target") for edge in edges],
        columns,
        undirected=directions == {False},
        nodes={node.get("id"): _attributes(node, keys) for node in root.iter("node")},
        in_tuple=tuple(columns),
    )
    return without_counts(table) if is_ours else table


def _parse(data: bytes, name: str) -> Element:
    if b"<!ENTITY" in data.replace(b"\0", b""):
        raise InputError(f"{name} declares XML entities, which are not read. Export it again.")
    try:
        root = ElementTree.fromstring(data.lstrip() if b"\0" not in data[:4] else data)
    except (ElementTree.ParseError, LookupError, ValueError) as error:
        raise InputError(f"{name} is not sound XML ({error}). Mend it.") from None
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
    return root


def _attributes(element: Element, keys: dict[str, _Key]) -> dict[str, Any]:
    found = {
        key.name: _value(key.default, key.kind)
        for key in keys.values()
        if key.default is not None and key.domain in (element.tag, "all")
    }
    for data in element.findall("data"):
        key = keys.get(data.get("key", ""), _Key(data.get("key", ""), "string", "all", None))
        if not len(data):
            found[key.name] = _value(data.text or "", key.kind)
        elif label := data.findtext(f".//{element.tag.title()}Label"):  # as yEd draws it
            found.setdefault("label", label.strip())
    return found


def _value(text: str, kind: str) -> Any:
    """Return text as its declared type. What does not fit stays text, for a message to show."""
    if kind == "boolean":
        return _TRUTH.get(text.strip().lower(), text)
    if kind != "string" and NUMBER.fullmatch(text.strip()):
        return number_from(text.strip())
    return text
