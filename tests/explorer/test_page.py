"""What the page holds and says, without a browser."""

import json
import re
from collections import Counter
from html import unescape

import networkx as nx
import pytest

from kaladont import InputError, Question, build_graph, explore, load, solve
from tests.oracle import random_words


def data_of(page):
    return json.loads(re.search(r'<script id="data"[^>]*>(.*?)</script>', page.html)[1])


@pytest.mark.parametrize("seed", range(8))
def test_the_pages_numbers_are_those_of_the_words_and_their_chain(seed):
    lists = [random_words(seed + offset, most=30) for offset in (0, 100)]
    results = [solve(words) for words in lists]
    data = data_of(explore(*results))
    keys = data["keys"]
    assert set(keys) == {key for words in lists for word in words for key in (word[:2], word[-2:])}

    for number, (words, result, side) in enumerate(zip(lists, results, data["sides"], strict=True)):
        for name, some, end in (
            ("out_degree", words, slice(2)),
            ("in_degree", words, slice(-2, None)),
            ("used_out", result.chain, slice(2)),
            ("used_in", result.chain, slice(-2, None)),
        ):
            assert side[name] == [sum(word[end] == key for word in some) for key in keys]
        by_key = zip(*(fate["by_key"] for fate in side["fates"]), strict=True)
        assert list(map(sum, by_key)) == side["out_degree"]
        totals = [fate["source"] + fate["balanced"] + fate["sink"] for fate in side["fates"]]
        assert (totals[0], sum(totals)) == (result.length, len(words))

        for at, key in enumerate(keys):
            imbalance = side["out_degree"][at] - side["in_degree"][at]
            if letters := data["letters"]:
                assert (letters["heat"][number][letters["cell"][at]] or 0) == imbalance
            story, begun = side["stories"].get(str(at), {}), {w for w in words if w[:2] == key}
            onward, played = Counter(word[-2:] for word in begun), begun & set(result.chain)
            nothing = {"some": [], "all": 0}
            neighbours = story.get("next", nothing)
            assert all(onward[keys[other]] == count for other, count in neighbours["some"])
            assert [n for _, n in neighbours["some"]] == [n for _, n in onward.most_common(5)]
            assert neighbours["all"] == len(onward)
            for part, expected in (("played_out", played), ("unplayed_out", begun - played)):
                assert set(story.get(part, nothing)["some"]) <= expected
                assert story.get(part, nothing)["all"] == len(expected)
            if stretch := story.get("stretch"):
                assert stretch["words"] == list(result.chain[stretch["after"] :][:5])
            assert bool(stretch) == bool(played)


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


def test_a_large_graph_tells_of_its_busiest_nodes_and_says_what_it_left_out():
    page = explore([("hub", leaf) for leaf in range(3004)])
    data = data_of(page)
    assert (data["keys"][0], len(data["sides"][0]["stories"])) == ("hub", 3000)
    assert "The other 5 give their numbers alone." in page.left_out[0]
    assert page.left_out[0] in page.html


def test_a_question_is_named_as_a_limit_of_the_chain():
    page = explore(solve(["kava", "vaza"], question=Question(end="va")))
    assert "The chain is also limited by end." in unescape(page.html)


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
