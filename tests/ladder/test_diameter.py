"""The diameter where bounding alone does not find it, and where time runs out."""

import itertools
import random

import networkx as nx
import numpy as np
import pytest
from scipy.sparse.csgraph import shortest_path

from kaladont.ladder import graph_stats, letter_graph
from kaladont.ladder.graph import WordGraph, ratings


def networks(seed):
    rng = random.Random(seed)
    yield nx.random_regular_graph(3, 2 * rng.randint(60, 350), seed)
    yield nx.cycle_graph(rng.randint(110, 150))
    yield nx.complete_bipartite_graph(3, 120)  # hubs
    yield nx.disjoint_union_all([nx.gnm_random_graph(150, 500, seed), nx.path_graph(9 + seed)])


@pytest.mark.parametrize("seed", range(3))
def test_the_bounds_are_true_all_the_way_and_meet(seed):
    for network in networks(seed):
        words = [f"{n:04}" for n in sorted(network)]
        graph = WordGraph("", words, np.array(network.edges).T, *ratings(words, None))
        matrix = nx.to_scipy_sparse_array(network, sorted(network)).toarray()
        distance = shortest_path(matrix, "D", unweighted=True)
        widest, seen = distance[np.isfinite(distance)].max(), []
        stats = graph_stats(graph, on_progress=seen.append)
        assert stats.diameter == stats.diameter_bound == widest
        assert all(distance[known.pair] == known.steps <= widest <= known.bound for known in seen)


def test_all_strings_of_a_length_are_that_length_apart():
    stats = graph_stats(letter_graph(map("".join, itertools.product("abcdefgh", repeat=4))))
    assert (stats.words, stats.diameter, stats.diameter_bound) == (4096, 4, 4)


def test_a_time_limit_leaves_bounds_and_says_so(cli, word_file):
    words = word_file(map("".join, itertools.product("abc", repeat=3)))
    options = "ladder", "stats", "--words", words, "--time-limit", 0
    assert "at least 3 (aaa to bbb), at most 6: stopped by --time-limit" in cli(*options).out
    assert cli(*options, "--json").json["diameter_bound"] == 6
