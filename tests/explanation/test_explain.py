"""`explain` against the published figures and brute force, and on lists with little to explain."""

from collections import Counter
from decimal import Decimal
from itertools import permutations

import networkx as nx
import pytest

from kaladont import InputError, Question, Rules, build_graph, explain, load
from kaladont.explanation.null_models import shuffled_letters, shuffled_suffixes
from tests.oracle import best_value, brute_force, random_problem, random_side_problem, random_words

TOY = ["ruka", "kava", "vaza", "zamka", "kapa", "papa", "kasa", "kalodont"]
CROATIAN = {
    "words": 159836,
    "degree_bound": 46885,
    "outside": 7,
    "balanced": 26571,
    "stranded": 22,
    "balance": 26549,
    "multi_pair": 26549,
    "bridge_aware": 26546,
    "ilp": 26552,
    "optimum": 26552,
    "outside_words": ["kg", "mg", "vb", "wtf", "www", "xu", "xxx"],
    "won": 5,
    "lost": 2,
}


def told(source, **options):
    return " ".join(explain(source, **options).text().split())


def test_the_croatian_dictionary(cli, dataset):
    found = cli("explain", dataset("croatian"), "--json").json
    assert {name: found[name] for name in CROATIAN} == CROATIAN
    assert all(word[:2] == word[-2:] for word in found["stranded_words"])
    assert "knepr" in found["won_words"]
    assert found["shuffled_suffixes"] == pytest.approx(25_450, rel=0.02)
    assert found["shuffled_letters"] == pytest.approx(155_000, rel=0.02)


@pytest.mark.parametrize("seed", range(16))
def test_every_figure_and_word_agrees_with_brute_force(seed):
    words = random_words(seed, most=10, duplicates=seed % 2)
    explanation = explain(load(words, Rules(overlap=1, keep_duplicates=True)), null_models=False)
    found, chain = explanation.to_dict(), Counter(explanation.runs["balance"].chain)
    begin, end = (Counter(word[at] for word in words) for at in (0, -1))
    assert found["degree_bound"] == 1 + (begin & end).total()
    assert found["optimum"] == found["ilp"] == brute_force(words)
    assert found["balance"] <= found["multi_pair"] <= found["optimum"] <= found["degree_bound"]

    graph = nx.MultiGraph([(word[0], word[-1]) for word in words])
    largest = max(graph.subgraph(part).size() for part in nx.connected_components(graph))
    assert found["outside"] == len(words) - largest
    assert found["outside"] == sum(word in found["outside_words"] for word in words)

    assert found["balanced"] == explanation.runs["balance"].details["balanced"]
    visited = {word[at] for word in chain for at in (0, -1)}
    assert visited.isdisjoint(word[0] for word in found["stranded_words"])

    best = Counter(explanation.best.chain)
    assert found["won_words"] == sorted(best - chain)
    assert found["lost_words"] == sorted(chain - best)
    assert found["won"] - found["lost"] == found["optimum"] - found["balance"]
    if not seed % 2:  # no optimal chain shares more words with that of balancing
        bonus = {word: 100 + (word in chain) for word in words}
        assert best_value(words, Question(), bonus) % 100 == (best & chain).total()


@pytest.mark.parametrize("seed", range(24))
def test_any_question_is_answered_and_the_degree_bound_holds(seed):
    make = random_side_problem if seed % 2 else random_problem
    problem = make(seed, most=6, weights=["small", "decimal", None][seed % 3])
    graph = build_graph(problem.edges, problem.question)
    if not graph.count.any():
        with pytest.raises(InputError, match="Every word is excluded"):
            explain(graph)
        return
    explanation = explain(graph)
    found, best = explanation.to_dict(), explanation.best
    assert (best.value if best.length else None) == problem.optimum
    assert best.length <= found["degree_bound"]
    assert (found["balance"] is None) == ("balance" in found["not_analysed"])
    assert explanation.page().finding in " ".join(explanation.text().split())

    row = next(line for line in explanation.text().splitlines() if "degree bound" in line)
    if set(best.chain).isdisjoint(found["outside_words"]):
        assert best.value <= Decimal(row.split()[3].replace(",", ""))


@pytest.mark.parametrize("seed", range(5))
def test_shuffled_suffixes_keep_every_degree(seed):
    graph = build_graph(load(random_words(seed, most=30), Rules(overlap=1)))
    shuffled = shuffled_suffixes(graph, seed)
    assert sorted(zip(shuffled.out_degree, shuffled.in_degree, strict=True)) == sorted(
        zip(graph.out_degree, graph.in_degree, strict=True)
    )


def test_shuffled_letters_keep_every_word_and_even_out_the_imbalance():
    graph = build_graph(load([f"a{''.join(p)}z" for p in permutations("bcdefg")], Rules(overlap=1)))
    shuffled = shuffled_letters(graph, 0)
    assert (len(shuffled.edges), len(shuffled.keys)) == (720, 8)
    assert abs(shuffled.imbalance).max() < 50 < graph.imbalance.max()


def test_the_seed_alone_decides_the_draw():
    words = random_words(3, most=40) + random_words(4, most=40)
    forward, backward = (load(each, Rules(overlap=1)) for each in (words, words[::-1]))
    assert told(forward, seed=1) == told(backward, seed=1)
    counts = {tuple(shuffled_suffixes(build_graph(forward), seed).count) for seed in range(4)}
    assert len(counts) > 1


@pytest.mark.parametrize(
    ("source", "sayings"),
    [
        (TOY, ["Stranded: papa.", "Won: kapa, papa and ruka.", "Given up: kalodont."]),
        (["kava", "vaza", "zaka"], ["Every key is balanced.", "Nothing is lost"]),
        (["kava", "vaka", "lomi", "milo"], ["Outside it: lomi and milo.", "No: every key is"]),
        (["kava", "kasa", "lomi"], ["No word can follow another."]),
        (["kava", "kasa", "kapa", "lomi", "mina"], ["It lies outside the largest component."]),
        (nx.complete_graph(4), ["degree bound −1 5", "Balancing cannot handle undirected edges."]),
    ],
)
def test_it_says_what_is_the_matter_with_each_list(source, sayings):
    text = told(source)
    assert [saying for saying in sayings if saying not in text] == []


def test_a_weighted_graph_is_explained_in_its_weight():
    roads = [("a", "b", 1.5), ("b", "c", 2), ("a", "c", 9), ("a", "d", 4), ("x", "y", 0.25)]
    explanation = explain(load(roads, weight="weight"))
    text = " ".join(explanation.text().split())
    assert "all edges 16.75 largest component −0.25 16.50" in text
    assert "degree bound −5.50 11.00" in text
    assert "word" not in text
    found = explanation.to_dict()
    assert [found[name] for name in ("balance", "bridge_aware", "ilp", "optimum")] == [9] * 4
    assert "no letters to shuffle" in found["not_analysed"]["shuffled_letters"]


def test_a_sound_change_counts_in_the_degree_bound():
    found = explain(load(["관례", "예절", "절대"], Rules("kkeutmal"))).to_dict()
    assert (found["degree_bound"], found["optimum"], found["outside"]) == (3, 3, 0)


def test_without_time_nothing_is_called_the_optimum():
    explanation = explain("family:grid:12", time_limit=0)
    found = explanation.to_dict()
    assert (found["optimum"], found["unproved"], found["ilp"]) == (None, ["exact"], None)
    assert "best found" in explanation.text()
    assert "Certified" not in explanation.text()


def test_the_command_prints_one_screen_and_writes_the_page(cli, word_file, tmp_path):
    run = cli("explain", word_file(TOY), "--output", tmp_path / "page.html")
    assert run.status == 0
    assert len(run.out.splitlines()) <= 30
    page = (tmp_path / "page.html").read_text(encoding="utf-8")
    assert "Stranded: papa." in page
    assert str(tmp_path) not in page


@pytest.mark.parametrize(
    ("options", "message"),
    [(["--seed", "-1"], "whole number"), (["--output", "words.txt"], "would replace the input")],
)
def test_bad_options_are_refused(options, message, cli, word_file, monkeypatch):
    monkeypatch.chdir(word_file(TOY).parent)
    run = cli("explain", "words.txt", *options)
    assert (run.status, run.out) == (2, "")
    assert message in run.err
