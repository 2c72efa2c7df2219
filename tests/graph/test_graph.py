import random
from collections import Counter

import networkx as nx
import numpy as np
import pytest

from kaladont import InputError, Question, Rules, build_graph, load_words, solve
from kaladont.flow.chains import ChainNetwork
from kaladont.flow.core import Core
from kaladont.flow.paths import FAR, Distances
from kaladont.graph.euler import euler_trail
from kaladont.graph.reach import weak_components
from tests.oracle import random_words

LAST_LETTER = Rules(overlap=1)


def random_arcs(seed, size=12):
    rng = np.random.default_rng(seed)
    return rng.integers(size, size=(2, rng.integers(1, 25)))


def test_arcs_count_the_words_by_prefix_suffix_and_worth():
    for seed in range(50):
        words = random_words(seed, most=40)
        graph = build_graph(load_words(words, LAST_LETTER), Question(objective="letters"))
        arcs = zip(graph.prefix, graph.suffix, graph.worth, graph.count, strict=True)
        counted = {(graph.keys[p], graph.keys[s], worth): n for p, s, worth, n in arcs}
        assert counted == Counter((word[0], word[-1], len(word)) for word in words)


def test_a_long_walk_is_put_back_in_order_without_recursion():
    walk = np.random.default_rng(0).integers(30, size=50_000)
    (tail, head), times = np.unique([walk[:-1], walk[1:]], axis=1, return_counts=True)
    trail = euler_trail(tail, head, times, int(walk[0]))
    assert (np.bincount(trail) == times).all()
    assert (head[trail[:-1]] == tail[trail[1:]]).all()


def test_components_and_distances_agree_with_networkx():
    for seed in range(100):
        tail, head = random_arcs(seed)
        potential = np.arange(12) * 7 % 5  # shifting by it makes costs negative, but no cycle's
        cost = np.arange(len(tail)) % 4 + potential[tail] - potential[head]
        graph = nx.MultiDiGraph()
        graph.add_nodes_from(range(12))
        graph.add_weighted_edges_from(zip(tail, head, cost, strict=True))

        lowest = {v: min(part) for part in nx.weakly_connected_components(graph) for v in part}
        assert dict(enumerate(weak_components(12, tail, head))) == lowest
        distance = Distances(12, tail, head, cost).from_node(0)
        reached = {node: d for node, d in enumerate(distance) if d < FAR}
        assert reached == nx.single_source_bellman_ford_path_length(graph, 0)


def test_the_core_of_an_acyclic_list_is_one_arc_worth_the_longest_chain():
    words = load_words(["ab", "bb", "bc", "ac", "cd", "xd"], LAST_LETTER)
    assert Core(ChainNetwork(build_graph(words)).network).network.weight.tolist() == [4]


def test_the_chain_does_not_depend_on_the_order_of_the_lines():
    for seed in range(30):
        words = random_words(seed, most=40)
        shuffled = random.Random(seed).sample(words, len(words))
        one, other = (solve(load_words(w, LAST_LETTER)) for w in (words, shuffled))
        assert (one.chain, one.certificate) == (other.chain, other.certificate)


@pytest.mark.parametrize(
    ("question", "reason"),
    [
        (Question(first="ab", exclude=["ab"]), "'ab' is both asked for and excluded"),
        (Question(exclude=["ab", "bc", "bd", "xy"]), "every word is excluded"),
        (Question(first="ab", start="b"), "'ab' does not begin with 'b'"),
        (Question(last="ab", end="c"), "'ab' does not end with 'c'"),
        (Question(start="c"), "no playable word begins with 'c'"),
        (Question(end="a"), "no playable word ends with 'a'"),
        (Question(start="a", end="y"), "no words lead from 'a' to 'y'"),
        (Question(start="a", end="b", closed=True), "a chain from 'a' to 'b' is not closed"),
        (Question(start="a", require=["xy"]), "no words lead from 'a' to 'xy'"),
        (Question(end="c", require=["bd"]), "no words lead from 'bd' to 'c'"),
        (Question(closed=True, require=["ab"]), "no words lead from 'ab' back to 'a'"),
        (Question(require=["bc", "bd"]), "no chain meets all the conditions at once"),
    ],
)
def test_an_impossible_question_is_infeasible_with_its_reason(question, reason):
    result = solve(load_words(["ab", "bc", "bd", "xy"], LAST_LETTER), question=question)
    assert (result.status, result.details["reason"]) == ("infeasible", reason)


@pytest.mark.parametrize(
    ("question", "hint"),
    [(Question(last="kalodnot"), "Did you mean 'kalodont'"), (Question(start="kx"), "'ka'")],
)
def test_an_unknown_word_or_key_gets_near_matches(question, hint):
    with pytest.raises(InputError, match=hint):
        solve(["jabuka", "kalodont"], question=question)
