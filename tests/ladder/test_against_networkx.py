"""Small random graphs, where networkx and plain enumeration know every answer."""

from itertools import combinations, product

import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kaladont.ladder import Route, check_ladder, find_ladder, graph_stats, letter_graph
from kaladont.ladder.graph import Grade, WordGraph
from kaladont.ladder.neighbours import with_resizing

LETTERS = ["a", "_", "ж", "x\u0301", "😀"]
spellings = st.sets(st.lists(st.sampled_from(LETTERS), min_size=1, max_size=3).map(tuple))


@st.composite
def graphs(draw, largest=9):
    """Return a graph with random frequencies, and the same graph in networkx."""
    size, chance = draw(st.integers(2, largest)), np.random.default_rng(draw(st.integers(0, 10**6)))
    pairs = np.array(list(combinations(range(size), 2)))
    pairs = pairs[chance.random(len(pairs)) < chance.uniform(1, 4) / size]
    words = [f"w{row}" for row in range(size)]
    frequency, grade = chance.integers(0, 700, size), np.full(size, Grade.COMMON)
    network = nx.empty_graph(words)
    network.add_edges_from((words[a], words[b]) for a, b in pairs)
    return WordGraph("random", words, pairs.T, frequency, grade, "link"), network


def edges(graph):
    return sorted(tuple(sorted(graph.spelled(pair))) for pair in graph.edges.T.tolist())


def one_apart(a, b, resize):
    if len(a) == len(b):
        return sum(x != y for x, y in zip(a, b, strict=True)) == 1
    short, long = sorted([a, b], key=len)
    return resize and short in combinations(long, len(long) - 1)


@given(spellings, st.booleans())
def test_buckets_and_the_judge_agree_with_comparing_all_pairs(words, resize):
    graph = letter_graph(map("".join, words))
    graph = with_resizing(graph) if resize else graph
    pairs = {
        tuple(sorted(map("".join, pair))): one_apart(*pair, resize)
        for pair in combinations(words, 2)
    }
    assert edges(graph) == sorted(filter(pairs.get, pairs))
    assert {pair: check_ladder(graph, pair).valid for pair in pairs} == pairs


@given(graphs(largest=40))
def test_shortest_ladders_are_those_of_networkx_with_the_commonest_first(pair):
    graph, network = pair
    answer = find_ladder(graph, "w0", "w1")
    joined = nx.has_path(network, "w0", "w1")
    expected = sorted(map(tuple, nx.all_shortest_paths(network, "w0", "w1"))) if joined else []
    assert sorted(answer.ladders()) == expected
    assert answer.count == len(expected)
    assert answer.ladder == next(answer.ladders(), None)
    if expected:
        assert commonness(graph, answer.ladder) == max(commonness(graph, e) for e in expected)


def commonness(graph, ladder):
    return sum(graph.frequency[graph.rows[word]] for word in ladder)


@settings(max_examples=60)
@given(graphs(), st.data())
def test_routes_give_the_simple_paths_of_networkx(pair, data):
    graph, network = pair
    start, end = data.draw(st.tuples(*[st.sampled_from(graph.words)] * 2))
    avoid = data.draw(st.sets(st.sampled_from(graph.words), max_size=1)) - {start, end}
    network.remove_nodes_from(avoid)
    paths = list(map(tuple, nx.all_simple_paths(network, start, end)))
    for via, steps in product([None, *network], [None, *range(len(graph) + 1)]):
        fitting = [path for path in paths if via is None or via in path]
        size = min(map(len, fitting), default=0) if steps is None else steps + 1
        expected = sorted(path for path in fitting if len(path) == size)
        answer = find_ladder(graph, start, end, Route(steps, via, avoid))
        assert sorted(answer.ladders()) == expected
        assert answer.ladder in (expected or [None])
        assert answer.status == ("found" if expected else "none")
        if steps is None and expected:
            assert answer.count == len(expected)
            assert commonness(graph, answer.ladder) == max(commonness(graph, e) for e in expected)


@given(graphs(largest=40))
def test_stats_are_those_of_networkx(pair):
    graph, network = pair
    stats = graph_stats(graph)
    islands = list(nx.connected_components(network))
    assert (stats.words, stats.edges) == (len(network), network.number_of_edges())
    assert (stats.components, stats.largest_component) == (len(islands), max(map(len, islands)))
    assert stats.isolated == nx.number_of_isolates(network)
    assert stats.density == pytest.approx(nx.density(network))
    assert stats.diameter == max(nx.diameter(network.subgraph(island)) for island in islands)
    if stats.edges:
        assert nx.shortest_path_length(network, *stats.hardest) == stats.diameter
