"""The bounds on starts, ends and missing words, against brute force."""

from functools import cache
from itertools import product

import pytest

from kaladont import InputError, Question, Rules, build_graph, load_words, solve
from kaladont.analysis import best_endpoints, endpoint_bounds, missing_words
from tests.oracle import brute_force, random_words

# Under the Korean rule, 례 also leads to 예 and 라 to 나, but not the other way round.
KOREAN = str.maketrans("abcdefghxyz", "례예라나가마바사자차카")


def follows(a, b):
    return a[-1] == b[0] or a[-1] + b[0] in ("례예", "라나")


@cache
def instance(seed):
    words = random_words(seed, most=8, duplicates=True)
    if seed % 2:
        words = [word.translate(KOREAN) for word in words]
    rules = Rules("kkeutmal" if seed % 2 else "kaladont", overlap=1, keep_duplicates=True)
    return words, solve(load_words(words, rules))


def assert_rows_are_true(table, pair_columns, truth):
    for row in table.to_dict("records"):
        true = truth.pop(tuple(row[column] for column in pair_columns))
        assert (row["length"] or 0) <= true <= row["bound"]
        assert row["status"] != "optimal" or row["length"] == true
    assert max(truth.values(), default=0) <= table.attrs["others_at_most"]


@pytest.mark.parametrize("seed", range(30))
def test_no_chain_beats_its_pairs_bound_and_optimal_rows_are_optimal(seed):
    words, result = instance(seed)
    bounds = endpoint_bounds(result.graph).stack().to_dict()
    truth = {
        (start, end): brute_force(words, Question(start=start, end=end), follows=follows)
        for start, end in bounds
    }
    assert all(truth[pair] <= bound for pair, bound in bounds.items())
    assert all(
        truth[start, end] for (start, end), bound in bounds.items() if bound and start != end
    )

    table = best_endpoints(result, top=3)
    assert table.length[0] == max(truth.values())
    assert_rows_are_true(table, ("start", "end"), truth)


@pytest.mark.parametrize("seed", range(30))
def test_the_first_missing_word_is_the_one_that_gains_most(seed):
    words, result = instance(seed)
    truth = {
        (prefix, suffix): brute_force([*words, prefix + suffix], follows=follows)
        for prefix, suffix in product(result.graph.keys, repeat=2)
    }
    table = missing_words(result, top=3)
    assert table.gain[0] == max(truth.values()) - result.length
    assert_rows_are_true(table, ("prefix", "suffix"), truth)


def test_no_missing_word_begins_with_the_kana_that_ends_shiritori():
    result = solve(load_words(["みかん", "りす", "すり", "すいか", "ごま"], Rules("shiritori")))
    assert "ん" in result.graph.keys
    assert "ん" not in missing_words(result, top=40).prefix.tolist()


def test_without_time_pairs_keep_their_bounds_and_claim_no_length():
    table = missing_words(solve(["kava", "kakva", "kapa"]), top=2, time_limit=0)
    assert table.status.tolist() == ["unsolved", "unsolved"]
    assert table.length.isna().all()
    assert table.bound[0] == 3


def test_a_table_too_large_keeps_the_highest_bounds_and_counts_what_it_left_out():
    apart = [(f"a{n}", f"b{n}") for n in range(1500)]
    table = endpoint_bounds([*apart, ("x", "y"), ("y", "z")])
    assert (table.shape, table.loc["x", "z"]) == ((100, 100), 2)
    assert table.attrs["left_out"] == 1502**2 - 100**2


def test_a_result_of_another_question_is_refused():
    with pytest.raises(InputError, match="cannot handle end"):
        best_endpoints(solve(["kava", "vaza"], question=Question(end="va")))


def test_the_shiritori_suffix_n_is_not_taken_for_the_prefix():
    graph = build_graph(load_words(["らーめん", "んじゃめな"], Rules("shiritori")))
    assert endpoint_bounds(graph, ["ら"], ["ん"]).to_dict() == {"ん": {"ら": 1}}
