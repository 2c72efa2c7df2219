from collections import Counter

import networkx as nx
import pytest

from kaladont import Rules, build_graph, load_words
from kaladont.analysis import (
    bridges,
    components,
    dead_endings,
    game_ending_words,
    key_table,
    letter_table,
    summary,
    to_networkx,
)
from tests.oracle import random_words


def graph_of(words, *name, **rules):
    return build_graph(load_words(words, Rules(*name, **rules)))


@pytest.mark.parametrize("seed", range(25))
def test_degrees_components_and_bridges_agree_with_networkx(seed):
    words = random_words(seed, most=25, duplicates=True)
    graph = graph_of(words, overlap=1, keep_duplicates=True)
    multi = nx.MultiDiGraph([(word[0], word[-1]) for word in words])

    table = key_table(graph).join(components(graph))
    assert table.out_degree.to_dict() == dict(multi.out_degree)
    assert table.in_degree.to_dict() == dict(multi.in_degree)
    for kind, parts in (
        ("weak", nx.weakly_connected_components(multi)),
        ("strong", nx.strongly_connected_components(multi)),
    ):
        ours = [set(part.index) for _, part in table.groupby(f"{kind}_component")]
        assert sorted(map(sorted, ours)) == sorted(map(sorted, parts))
        sizes = [multi.subgraph(part).size() for part in ours]
        assert sizes == sorted(sizes, reverse=True)

    expected = sorted(map(sorted, nx.bridges(nx.Graph(multi))))
    assert bridges(graph)[["key", "other_key"]].to_numpy().tolist() == expected
    assert summary(graph).value["loop_words"] == nx.number_of_selfloops(multi)
    edges = {(a, b): count for a, b, count in to_networkx(graph).edges(data="count")}
    assert edges == Counter(multi.edges())


def test_a_one_way_link_revives_an_ending_and_joins_components_in_its_own_direction_only():
    linked, unlinked = (graph_of(w, "kkeutmal") for w in (["관례", "예절"], ["노예", "례장"]))
    assert game_ending_words(linked).word.tolist() == ["예절"]
    assert summary(linked).value["weak_components"] == 1
    assert to_networkx(linked).edges["례", "예"] == {"count": 0, "link": True}
    assert dead_endings(unlinked).words.to_dict() == {"예": 1, "장": 1}
    assert summary(unlinked).value["weak_components"] == 2


@pytest.mark.parametrize(
    ("overlap", "expected"),
    [(1, {("k", ""): 2, ("a", ""): -2}), (3, {("k", "a"): 2, ("a", "v"): -1, ("a", "s"): -1})],
)
def test_letters_add_up_the_keys_at_any_overlap(overlap, expected):
    assert letter_table(graph_of(["kava", "kasa"], overlap=overlap)).imbalance.to_dict() == expected


def test_every_edge_of_a_star_is_a_bridge_but_those_of_a_triangle():
    table = bridges([*((0, leaf) for leaf in range(1, 2001)), (1, 2)])
    assert set(table.other_node) == set(map(str, range(3, 2001)))
