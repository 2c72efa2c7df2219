"""What the page holds and says, without a browser."""

import json
import re
from collections import Counter
from html import unescape

import networkx as nx
import pytest

from kaladont import InputError, Question, Rules, build_graph, explore, load, solve
from kaladont.explorer import content
from tests.oracle import random_words


def data_of(page):
    return json.loads(re.search(r'<script id="data"[^>]*>(.*?)</script>', page.html)[1])


@pytest.mark.parametrize("seed", range(8))
def test_the_pages_numbers_are_those_of_the_words_and_their_chain(seed):
    lists = [random_words(seed + offset, most=30) for offset in (0, 100)]
    results = [solve(load(words, Rules(overlap=1))) for words in lists]
    data = data_of(explore(*results))
    keys = data["keys"]
    assert set(keys) == {word[at] for words in lists for word in words for at in (0, -1)}

    for words, result, side in zip(lists, results, data["sides"], strict=True):
        for name, some, end in (
            ("out_degree", words, 0),
            ("in_degree", words, -1),
            ("used_out", result.chain, 0),
            ("used_in", result.chain, -1),
        ):
            assert side[name] == [sum(word[end] == key for word in some) for key in keys]
        by_key = zip(*(fate["by_key"] for fate in side["fates"]), strict=True)
        assert list(map(sum, by_key)) == side["out_degree"]
        totals = [fate["sources"] + fate["balanced"] + fate["sinks"] for fate in side["fates"]]
        assert (totals[0], sum(totals)) == (result.length, len(words))

        for at, key in enumerate(keys):
            imbalance = side["out_degree"][at] - side["in_degree"][at]
            assert (side["heat"][data["cell"][at]] or 0) == imbalance
            story, begun = side["stories"].get(str(at), {}), {w for w in words if w[0] == key}
            onward = Counter(word[-1] for word in begun)
            assert all(onward[keys[other]] == count for other, count in story.get("next", []))
            assert [n for _, n in story.get("next", [])] == [n for _, n in onward.most_common(5)]
            assert set(story.get("played_out", [])) <= begun & set(result.chain)
            assert set(story.get("unplayed_out", [])) <= begun - set(result.chain)


@pytest.mark.parametrize(
    ("source", "finding"),
    [
        (["kava", "vaza"], "All 2 words in the list fit in one chain."),
        (["kava", "kasa"], "Only 1 of the 2 words in the list fits in one chain."),
        (["kg"], "In the list, the longest chain plays 1 of 1 word (100%)."),
        (
            nx.DiGraph([(1, 2), (2, 3), (1, 4)]),
            "Only 2 of the 3 edges in the graph fit in one chain.",
        ),
    ],
)
def test_the_page_opens_on_its_finding(source, finding):
    assert unescape(re.search("<h1>(.*)</h1>", explore(source).html)[1]) == finding


def test_a_chain_that_is_not_proved_optimal_is_not_said_to_be_all_that_fits():
    page = explore(solve(["kava", "kasa", "vaza"], "greedy"))
    assert "the best chain found" in page.finding
    assert "not proved optimal" in page.html


def test_a_list_too_large_keeps_its_busiest_keys_and_says_what_it_left_out(monkeypatch):
    for limit, value in {"MOST_KEYS": 3, "MOST_STORIES": 1, "MOST_LETTERS": 2}.items():
        monkeypatch.setattr(content, limit, value)
    page = explore(["kava", "kakva", "kasa", "vaza", "ruka"])
    data = data_of(page)
    (side,) = data["sides"]
    assert (data["keys"], list(side["stories"])) == (["ka", "va", "ru"], ["0"])
    assert sum(fate["sources"] + fate["balanced"] + fate["sinks"] for fate in side["fates"]) == 5
    assert len(page.left_out) == 3
    assert "Of 5 keys, the 2 least busy cannot be searched for" in page.html


def test_a_page_is_the_same_whatever_the_order_of_the_words():
    words = ["kava", "kakva", "kasa", "vaza", "ruka"]
    assert explore(words).html == explore(words[::-1]).html


def test_an_undirected_graph_is_refused_and_nothing_is_written(tmp_path):
    graph = build_graph(load(["kava"]), Question(undirected=True))
    with pytest.raises(InputError, match="cannot handle undirected edges"):
        explore(graph, output=tmp_path / "page.html")
    assert not list(tmp_path.iterdir())


def test_a_question_without_an_answer_is_told_and_one_without_words_is_refused():
    assert "no chain answers" in explore(solve(["kava"], question=Question(start="va"))).finding
    with pytest.raises(InputError, match="Every word is excluded"):
        explore(solve(["kava"], question=Question(exclude=["kava"])))
