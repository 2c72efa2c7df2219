"""Every table takes every kind of subject, and is right about it or refuses it."""

import re

import networkx as nx
import pandas as pd
import pytest

from kaladont import InputError, Question, Rules, analysis, build_graph, explore, load, solve
from tests.oracle import random_side_problem, random_words

WORDS = ["ruka", "kava", "vaza", "zamka", "kapa", "papa", "kasa", "kalodont"]
PAIRS = [(word[:2], word[-2:]) for word in WORDS]
NOT_TABLES = {"joint_table", "key_story", "to_graphml", "to_networkx"}
TABLES = [getattr(analysis, name) for name in analysis.__all__ if name not in NOT_TABLES]
OF_PAIRS = [analysis.best_endpoints, analysis.endpoint_bounds, analysis.missing_words]


@pytest.mark.parametrize("table", TABLES)
def test_a_source_its_graph_and_its_result_give_the_same_table(table):
    expected = table(WORDS)
    for subject in (load(WORDS), build_graph(load(WORDS)), solve(WORDS)):
        pd.testing.assert_frame_equal(table(subject), expected)


@pytest.mark.parametrize("table", TABLES)
def test_a_graph_gives_the_numbers_of_its_words_in_terms_of_edges(table):
    expected = table(WORDS)
    for source in (PAIRS, nx.DiGraph(PAIRS), pd.DataFrame(PAIRS, columns=["source", "target"])):
        found = table(source).drop(columns="row", errors="ignore")  # a DataFrame's own index
        assert not re.search("word|key|prefix|suffix", found.to_csv())
        numbers = [sorted(t.select_dtypes("number").to_numpy().tolist()) for t in (found, expected)]
        assert numbers[0] == numbers[1]


def test_the_gain_of_a_missing_word_is_over_the_longest_chain_not_a_greedy_one():
    greedy = solve("croatian-counts", "greedy")
    assert greedy.length < 26552
    best = analysis.missing_words(greedy, top=1).iloc[0]
    assert (best.gain, best.length, best.status) == (10, 26562, "optimal")


def test_a_poor_chain_does_not_pass_for_the_best_of_its_ends():
    poor = solve(WORDS, "balance")
    assert poor.length < 6
    pd.testing.assert_frame_equal(analysis.best_endpoints(poor), analysis.best_endpoints(WORDS))
    assert "not proved optimal" in analysis.key_story(poor, "ka")
    assert analysis.fates(poor).attrs["status"] == "feasible"


def test_no_gain_is_claimed_over_a_chain_that_is_not_proved_optimal():
    table = analysis.missing_words(solve(WORDS, "balance"), top=1, time_limit=0)
    assert table.gain.isna().all()


@pytest.mark.parametrize("table", OF_PAIRS)
@pytest.mark.parametrize(
    ("subject", "feature"),
    [
        (load(WORDS, weight=len), "weights"),
        (load(WORDS, group=len), "groups"),
        (nx.Graph(PAIRS), "undirected edges"),
        (build_graph(load(WORDS), Question(simple=True)), "simple paths"),
    ],
)
def test_the_bounds_on_pairs_refuse_what_they_do_not_hold_for(table, subject, feature):
    with pytest.raises(InputError, match=f"cannot handle {feature}"):
        table(subject)


@pytest.mark.parametrize("table", [analysis.dead_endings, analysis.letter_table])
def test_an_undirected_graph_has_no_direction_to_tabulate(table):
    with pytest.raises(InputError, match="cannot handle undirected edges"):
        table(nx.Graph(PAIRS))


@pytest.mark.parametrize("seed", range(10))
def test_an_undirected_graph_has_the_degrees_and_components_of_networkx(seed):
    graph = nx.MultiGraph([(word[0], word[-1]) for word in random_words(seed)])
    result = solve(graph)
    usage, numbers = analysis.key_usage(result), analysis.summary(result).value
    assert usage.degree.to_dict() == dict(graph.degree)
    in_chain = nx.MultiGraph([step[:2] for step in result.chain]).degree
    assert usage.used[usage.used > 0].to_dict() == dict(in_chain)
    assert numbers["odd_nodes"] == sum(degree % 2 for _, degree in graph.degree)
    assert numbers["weak_components"] == nx.number_connected_components(graph)
    fates = analysis.fates(result).edges
    unreachable = sum(a not in dict(in_chain) and b not in dict(in_chain) for a, b in graph.edges())
    assert fates.to_dict() == {
        "used": result.length,
        "blocked": graph.size() - result.length - unreachable,
        "unreachable": unreachable,
    }


@pytest.mark.parametrize("seed", range(10))
def test_a_simple_chain_keeps_within_one_word_a_key(seed):
    words = load(random_words(seed), Rules(overlap=1))
    usage = analysis.key_usage(build_graph(words, Question(simple=True)))
    assert (usage.used_out <= usage.playable_out).all()
    assert (usage.playable_out == usage.out_degree.clip(upper=1)).all()


def test_fates_are_weighed_too():
    edges = load([("a", "b", 0.5), ("b", "c", 0.25), ("a", "d", 2), ("x", "y", 0)], weight="weight")
    table = analysis.fates(edges)
    assert table.edges.tolist() == [1, 1, 0, 2]
    assert table.weight.tolist() == [2, 0.5, 0, 0.25]


def test_a_word_whose_group_is_used_up_is_not_blamed_on_its_keys():
    lemmas = {"ab": "one", "bc": "two", "cd": "three", "dz": "two"}
    table = analysis.word_fates(load(list(lemmas), Rules(overlap=1), group=lemmas))
    assert table.fate.tolist() == ["used", "used", "used", "blocked_by_group"]


def test_the_joint_table_has_every_key_of_both_lists_in_shares_of_each():
    table = analysis.joint_table(["kava", "kasa", "kapa", "ruka"], solve(["vaka"]))
    assert table.index.tolist() == ["ka", "va", "pa", "ru", "sa"]
    assert table.loc["ka"].tolist() == [3, 1, 2, 50, 0, 1, -1, -100, 150]
    assert table.loc["ru", ["out_degree_2", "difference"]].tolist() == [0, 25]
    assert table.attrs["names"] == ["the list (1)", "the list (2)"]


def test_a_group_blocks_its_words_only_when_it_is_full():
    words = load(
        ["ab", "bc", "cd", "xy"], Rules(overlap=1), group=lambda word: word < "c" or "x" in word
    )
    fates = [analysis.word_fates(solve(words, question=Question(per_group=n))).fate for n in (2, 3)]
    assert [each.iloc[-1] for each in fates] == ["blocked_by_group", "unreachable"]


def test_a_word_that_would_break_a_limit_is_not_blamed_on_its_keys():
    result = solve(["kava", "vaza", "zagonetka"], question=Question(at_most={"letters": 12}))
    assert analysis.word_fates(result).fate.tolist() == ["used", "used", "blocked_by_limit"]


@pytest.mark.parametrize("seed", range(12))
def test_side_constraints_are_honoured_or_refused_by_every_table_and_page(seed):
    problem = random_side_problem(seed, most=6)
    result = solve(problem.edges, question=problem.question)
    assert analysis.fates(result).words.sum() == result.graph.count.sum()
    refusals = []
    for make in (*TABLES, explore):
        try:
            make(result)
        except InputError as error:
            refusals.append(str(error))
    assert all(re.search("cannot handle|is excluded", refusal) for refusal in refusals)
