"""The graph for other tools."""

import io
import re
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from functools import cache
from typing import Any
from xml.etree import ElementTree

import networkx as nx
import numpy as np

from kaladont.analysis.keys import key_table
from kaladont.analysis.structure import word_counts
from kaladont.analysis.subjects import Subject, as_graph
from kaladont.graph.multigraph import Graph, allowed_copies
from kaladont.inputs.edge_list import EdgeList
from kaladont.inputs.table import unused_name

FORMAT = "kaladont graph 2"
_RESERVED = ("count", "link")  # the edge attributes to which the format gives a meaning
_NOT_XML = re.compile("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")


def to_networkx(graph: Subject) -> nx.Graph:
    """Return the graph, with the columns of `key_table` on its nodes.

    A word list gives an edge for each pair of keys, whose `count` is its number of words. One-way
    links are edges with `link` set. Any other source gives a multigraph with its own nodes, edges
    and attributes.

    Args:
        graph: A word list or a graph in any form that `load` takes, a `Graph`, or a `Result`.

    >>> list(to_networkx(["kava", "kakva"]).edges(data=True))
    [('ka', 'va', {'count': 2})]
    """
    graph = as_graph(graph)
    nodes = [graph.edges.node_object(node) for node in range(len(graph.keys))]
    network = _network(graph, nodes)
    if isinstance(graph.edges, EdgeList):
        for tail, head, values in _rows(graph, graph.edges, nodes):
            key = values.pop(graph.edges.table.key_column or "", None)
            if key is None or network.has_edge(tail, head, key):  # two directions, now undirected
                key = network.new_edge_key(tail, head)
            network.add_edges_from([(tail, head, key, values)])
    return network


def to_graphml(graph: Subject) -> bytes:
    """Return the graph of `to_networkx` as GraphML, which `load` reads back.

    A node's name is in its attribute `key`. Its id is the same, except for the characters that the
    schema forbids in an id. The few that XML forbids altogether are spelled out everywhere.

    Args:
        graph: A word list or a graph in any form that `load` takes, a `Graph`, or a `Result`.

    >>> nodes = nx.read_graphml(io.BytesIO(to_graphml(["'aka"]))).nodes
    >>> dict(nodes(data="key"))
    {'_x0027_a': "'a", 'ka': 'ka'}
    """
    graph = as_graph(graph)
    ids = _distinct(graph.keys, _as_token)
    network = _network(graph, ids)
    network.graph["format"] = FORMAT
    for node, key in zip(ids, _distinct(graph.keys, _as_xml), strict=True):
        values = network.nodes[node]
        if values.get("key") == key:  # it was read from such an export
            del values["key"]
        written = _writable(values, ["key"])
        values.clear()
        values.update({"key": key, "label": key} | written)
    if isinstance(graph.edges, EdgeList):
        for number, (tail, head, values) in enumerate(_rows(graph, graph.edges, ids)):
            network.add_edges_from([(tail, head, f"e{number}", _writable(values, _RESERVED))])
    document = io.BytesIO()
    # The ids of attributes are tokens too, which a user's own headings need not be.
    nx.write_graphml_xml(network, document, named_key_ids=not network.is_multigraph())
    return document.getvalue()


def _network(graph: Graph, nodes: Sequence[Hashable]) -> nx.Graph:
    """Return a word list's graph on these nodes, or for any other source its nodes alone."""
    keys, undirected = key_table(graph).to_dict("records"), graph.question.undirected
    if isinstance(graph.edges, EdgeList):
        network = nx.MultiGraph() if undirected else nx.MultiDiGraph()
        for at, node in enumerate(nodes):
            network.add_nodes_from([(node, {**graph.edges.node_attributes(at), **keys[at]})])
        return network
    network = nx.Graph(format=FORMAT) if undirected else nx.DiGraph(format=FORMAT)
    network.add_nodes_from(zip(nodes, keys, strict=True))
    network.add_edges_from(((nodes[a], nodes[b]) for a, b in graph.links), count=0, link=True)
    for (prefix, suffix), count in word_counts(graph).todok().items():
        network.add_edge(nodes[prefix], nodes[suffix], count=int(count))
    return network


def _rows(graph: Graph, edges: EdgeList, nodes: Sequence[Any]) -> Iterator[tuple[Any, Any, Any]]:
    """Yield the ends and the attributes of each edge that the question allows."""
    edge = np.repeat(np.arange(len(edges.copies)), edges.copies)
    kept = allowed_copies(edges, graph.question)[edge] > 0
    columns = edges.prefix[edge], edges.suffix[edge], edges.rows
    for tail, head, row in np.stack(columns, axis=1)[kept].tolist():
        values = ((name, cells[row]) for name, cells in edges.table.values.items())
        yield nodes[tail], nodes[head], {name: v for name, v in values if v is not None}


def _writable(values: Mapping[Any, Any], reserved: Iterable[str]) -> dict[str, Any]:
    """Return attributes in GraphML's types, with other names for those that are reserved."""
    written: dict[str, Any] = {}
    for name, value in values.items():
        heading = _as_xml(str(name))
        if heading in reserved:
            heading = unused_name(heading, map(str, values))
        if isinstance(value, int | float | np.number | np.bool_):
            written[heading] = np.asarray(value).item()
        elif value is not None:
            written[heading] = _as_xml(str(value))
    return written


def _distinct(keys: Sequence[str], spell: Callable[[str], str]) -> list[str]:
    """Spell each key. One that is changed by that never takes the name of another."""
    taken, names = set(keys), []
    for key in keys:
        name = spell(key)
        while name != key and name in taken:
            name += "_"
        taken.add(name)
        names.append(name)
    return names


def _as_xml(text: str) -> str:
    return _NOT_XML.sub(lambda found: ascii(found[0])[1:-1], text)


def _as_token(key: str) -> str:
    """Return a key as an NMTOKEN, escaping characters as SQL/XML does."""
    return "".join(c if _is_name_character(c) else f"_x{ord(c):04X}_" for c in key) or "_"


@cache
def _is_name_character(character: str) -> bool:
    """Ask the XML parser. Its list is the strict one, which schema validators use too."""
    if character == ":":  # allowed, but the parser would look for a namespace
        return True
    try:
        return ElementTree.fromstring(f"<a{character}a/>").tag == f"a{character}a"
    except (ElementTree.ParseError, ValueError):
        return False
