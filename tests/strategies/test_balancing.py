import random
from itertools import product

import networkx as nx
import numpy as np
import pytest

from kaladont import InputError, Rules, build_graph, load_words, solve
from kaladont.budget import Budget
from kaladont.strategies.balancing import Balance, BridgeAware, MultiPair
from kaladont.strategies.balancing.balancer import Balancer, strong_bridges
from tests.islands import islands
from tests.oracle import WEIGHTS, random_words


def last_letter(words):
    return load_words(words, Rules(overlap=1, keep_duplicates=True))


def column(result, *names):
    return [tuple(row[name] for name in names) for row in result.details["pairs"]]


def balanced_subsets(words, start, end):
    for choice in product([0, 1], repeat=len(words)):
        kept = [word for word, keep in zip(words, choice, strict=True) if keep]
        if sorted([w[0] for w in kept] + [end]) == sorted([w[-1] for w in kept] + [start]):
            yield kept


def test_the_croatian_pairs_give_the_known_figures():
    result = solve("croatian-counts", MultiPair())
    rows = column(result, "start", "end", "balanced", "length")
    assert len(rows) == 9
    assert set(rows) >= {
        ("pr", "ic", 26571, 26549),
        ("pr", "in", 26570, 26548),
        ("po", "ic", 26569, 26547),
        ("ne", "in", 26567, 26545),
    }
    assert [result.details[name] for name in ("outside", "balanced", "stranded")] == [7, 26571, 22]
    assert (result.length, result.bound) == (26549, None)


@pytest.mark.parametrize("kind", [MultiPair, BridgeAware])
def test_both_backends_pay_the_same_for_every_pair(kind):
    for words in [islands(5, 8), *(last_letter(random_words(seed, 25)) for seed in range(40))]:
        costs = [
            column(solve(words, kind(backend=backend)), "start", "end", "cost")
            for backend in ("ortools", "networkx")
        ]
        assert costs[0] == costs[1]


def test_no_smaller_removal_balances_the_words():
    for seed in range(60):
        words = random_words(seed, most=8)
        result = solve(last_letter(words), MultiPair())
        whole = nx.Graph((word[0], word[-1]) for word in words)
        for start, end, balanced in column(result, "start", "end", "balanced"):
            inside = [w for w in words if w[0] in nx.node_connected_component(whole, start)]
            sizes = map(len, balanced_subsets(inside, start, end))
            assert balanced == max(sizes, default=None), seed


@pytest.mark.parametrize("backend", ["ortools", "networkx"])
@pytest.mark.parametrize("kind", WEIGHTS)
def test_no_lighter_removal_balances_weighted_words(backend, kind):
    for seed in range(15):
        words, rng = random_words(seed, most=8), random.Random(seed)
        weight = {word: WEIGHTS[kind](rng) for word in words}
        result = solve(last_letter(words), MultiPair(backend=backend), weight=weight)
        whole = nx.Graph((word[0], word[-1]) for word in words)
        for start, end, cost in column(result, "start", "end", "cost"):
            inside = [w for w in words if w[0] in nx.node_connected_component(whole, start)]
            costs = [
                sum(weight[word] for word in inside if word not in kept)
                for kept in balanced_subsets(inside, start, end)
            ]
            assert cost == (float(min(costs)) if costs else None), seed
        assert float(result.value) == max(v for (v,) in column(result, "value") if v is not None)


@pytest.mark.parametrize("weight", ["0.001", 10**12])
@pytest.mark.parametrize("surcharge", [1, 10**9])
def test_the_surcharge_does_not_depend_on_the_unit_of_weight(weight, surcharge):
    counts = {"sx": 9, "xt": 9, "xy": 1, "yh": 1, "hh": 5, "hx": 1, "yp": 2, "pq": 2, "qx": 2}
    words = last_letter([word for word, count in counts.items() for _ in range(count)])
    result = solve(words, BridgeAware(1, surcharge=surcharge), weight=lambda _: weight)
    assert column(result, "length") == [(6,), (10,)]


def test_an_infeasible_pair_is_a_row_and_a_reachable_sink_stands_in():
    words = last_letter(["ab", "axb", "ac", "dc", "de", "fe", "ge"])
    rows = column(solve(words, Balance()), "start", "end", "feasible", "length")
    assert rows == [("a", "e", False, None), ("a", "b", True, 1)]


def test_the_sweep_stops_when_time_is_up():
    assert len(solve("croatian-counts", MultiPair(20), time_limit=0).details["pairs"]) == 1


def test_the_surcharge_gains_nothing_on_the_croatian_list():
    result = solve("croatian-counts", BridgeAware())
    assert result.details["surcharged"] <= result.details["plain"] == result.length == 26549


def test_strong_bridges_are_the_arcs_whose_removal_splits_a_strong_component():
    for seed in range(60):
        graph = nx.gnm_random_graph(7, 4 + seed % 12, seed=seed, directed=True)
        arcs, whole = list(graph.edges), nx.number_strongly_connected_components(graph)
        splits = [
            nx.number_strongly_connected_components(nx.restricted_view(graph, [], [arc])) > whole
            for arc in arcs
        ]
        assert strong_bridges(*np.array(arcs).T, Budget()).tolist() == splits, seed


def test_the_search_for_bridges_stops_when_time_is_up():
    assert strong_bridges(np.array([0, 1]), np.array([1, 0]), Budget(0)) is None


def test_a_surcharge_on_undirected_bridges_would_change_nothing():
    balancer = Balancer(build_graph(load_words(islands(6, 8))), "ortools")
    arcs = list(zip(balancer.tail.tolist(), balancer.head.tolist(), strict=True))
    bridges = set(map(frozenset, nx.bridges(nx.Graph(arcs))))
    dear = np.array([frozenset(arc) in bridges for arc in arcs])
    plain, surcharged = balancer.priced(), balancer.priced(1000 * dear)
    pairs = [pair for pair in product(balancer.keys[::4], repeat=2) if plain(*pair)]
    assert bridges
    assert pairs
    assert [plain(*pair).words for pair in pairs] == [surcharged(*pair).words for pair in pairs]


@pytest.mark.parametrize(
    "options", [{"candidates": 0}, {"candidates": 2.0}, {"backend": "igraph"}, {"surcharge": -1}]
)
def test_a_bad_option_is_refused_by_name(options):
    with pytest.raises(InputError, match=next(iter(options))):
        BridgeAware(**options)
