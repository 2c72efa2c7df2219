import io
import re
from collections import Counter
from xml.etree import ElementTree

import networkx as nx
import pytest

from kaladont import Question, Rules, build_graph, load, solve
from kaladont.analysis import to_graphml, to_networkx
from tests.oracle import random_words

AWKWARD = ["<&ђа", '" ђа', "'aka", "ka=c", "=c😀x", "ka'a", "a ka", "<&-ђа"]


def read_back(subject, tmp_path, **options):
    (tmp_path / "graph.graphml").write_bytes(to_graphml(subject))
    return load(tmp_path / "graph.graphml", **options)


def pairs(edges):
    counts = Counter()
    for prefix, suffix, copies in zip(edges.prefix, edges.suffix, edges.copies, strict=True):
        counts[edges.node_object(prefix), edges.node_object(suffix)] += copies
    return counts


def assert_ids_are_distinct_tokens(data):
    for tag in ("key", "node", "edge"):
        elements = ElementTree.fromstring(data).findall(f".//{{*}}{tag}[@id]")
        ids = [element.get("id") for element in elements]
        assert len(set(ids)) == len(ids)
        assert all(re.fullmatch(r"[A-Za-z0-9_.:\-а-џ]+", name) for name in ids)


def test_ids_are_tokens_and_valid_ones_stay_as_they_are():
    data = to_graphml(AWKWARD)
    assert_ids_are_distinct_tokens(data)
    network = nx.read_graphml(io.BytesIO(data))
    assert network.graph["format"] == "kaladont graph 2"
    assert network.nodes["ђа"]["imbalance"] == -3
    assert network.edges["_x003C__x0026_", "ђа"]["count"] == 2
    assert network.nodes["_x0027_a"]["key"] == network.nodes["_x0027_a"]["label"] == "'a"


@pytest.mark.parametrize("words", [AWKWARD, *(random_words(seed, 30) for seed in range(5))])
def test_a_word_list_reads_back_as_the_same_graph(words, tmp_path):
    edges = load(words)
    for again in (read_back(edges, tmp_path), load(to_networkx(edges))):
        assert pairs(again) == pairs(edges)
        assert solve(again).length == solve(edges).length


def test_escaping_never_merges_two_nodes(tmp_path):
    edges = load([("'", "_x0027_"), ("a\x01", r"a\x01"), ("_x0027__", "a\uffff")])
    assert_ids_are_distinct_tokens(to_graphml(edges))
    again = read_back(edges, tmp_path)
    assert (len(again.keys), len(again)) == (6, 3)
    assert pairs(again)["'", "_x0027_"] == 1


@pytest.mark.parametrize("kind", [nx.MultiDiGraph, nx.MultiGraph])
def test_a_graph_keeps_each_edge_and_its_attributes(kind, tmp_path):
    graph = kind()
    graph.add_node("New York", label="NYC", key="its own", x=1.5)
    graph.add_edge("New York", "b", km=2.5, **{"road name": "<A1>", "count": 7, "link": True})
    graph.add_edge("New York", "b", km=4.0)
    graph.add_edge("b", "b", km=1.25)
    assert list(to_networkx(graph).edges(keys=True, data=True)) == list(
        graph.edges(keys=True, data=True)
    )

    assert_ids_are_distinct_tokens(to_graphml(graph))
    again = read_back(graph, tmp_path, weight="km")
    assert (pairs(again), again.undirected) == (pairs(load(graph)), kind is nx.MultiGraph)
    assert sorted(again.weights.scaled) == [125, 250, 400]
    network = to_networkx(again)
    road = {"key": 0, "km": 2.5, "road name": "<A1>", "count_2": 7, "link_2": True}
    assert road in network["New York"]["b"].values()
    assert {"label": "NYC", "key_2": "its own", "x": 1.5}.items() <= network.nodes[
        "New York"
    ].items()


def test_nodes_keep_their_types_and_excluded_edges_are_left_out():
    graph = build_graph(load([(1, 2), (2, (3, 4)), (1, 5)]), Question(exclude=[(1, 5)]))
    assert set(to_networkx(graph).edges()) == {(1, 2), (2, (3, 4))}


def test_words_played_as_dominoes_are_an_undirected_graph():
    network = to_networkx(
        build_graph(load(["ab", "ba"], Rules(overlap=1)), Question(undirected=True))
    )
    assert (network.is_directed(), network.edges["b", "a"]) == (False, {"count": 2})
