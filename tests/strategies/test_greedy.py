import pytest

from kaladont import InputError, Rules, load, solve
from kaladont.strategies.greedy import Greedy
from tests.islands import islands


def test_a_dead_end_is_saved_for_last():
    assert solve(["kalodont", "kasa", "saka"], Greedy()).chain == ("kasa", "saka", "kalodont")


def test_the_chain_ends_only_when_no_word_can_follow():
    words = islands(1, 20)
    chain = solve(words, Greedy()).chain
    assert not [word for word in words if word not in chain and word[:2] == chain[-1][-2:]]


def test_the_croatian_chain_has_its_known_length():
    assert solve("croatian-counts", Greedy()).length == 18176


def test_an_edge_is_judged_by_its_own_weight_and_that_of_its_replies():
    edges = [("a", "b", 5), ("a", "c", 3), ("a", "d", 1), ("c", "e", 3), ("d", "e", 4)]
    assert solve(edges, Greedy(), weight="weight").value == 6


def test_every_arc_of_a_hub_gets_its_turn():
    star = [edge for leaf in range(1, 2200) for edge in [(0, leaf), (leaf, 0)]]
    assert solve(star, Greedy()).length == len(star)


def test_every_arc_that_a_one_way_link_leads_to_gets_its_turn():
    others = [chr(code) for code in range(ord("자"), ord("자") + 2200)]
    words = [word for other in others for word in ["예" + other, other + "례"]]
    assert solve(load(words, Rules("kkeutmal")), Greedy()).length == len(words)


def test_the_seed_breaks_ties():
    assert len({solve(islands(1, 20), Greedy(seed)).chain for seed in range(5)}) > 1


@pytest.mark.parametrize("seed", [-1, 2**32, 1.5, "1", True])
def test_a_bad_seed_is_refused(seed):
    with pytest.raises(InputError, match="seed must be a whole number"):
        Greedy(seed)
