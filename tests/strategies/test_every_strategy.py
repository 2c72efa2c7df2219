"""What every strategy in the table owes. `solve` validates each chain on the way."""

import json
import random
import signal
from decimal import Decimal
from functools import cache

import pytest

from kaladont import InputError, Question, Rules, build_graph, load, load_words, solve
from kaladont.budget import Budget
from kaladont.strategies import STRATEGIES, make_strategy, strategy_class
from kaladont.strategies.interface import EVERYTHING
from tests.islands import OPTIMA, islands
from tests.oracle import WEIGHTS, best_value, brute_force, random_words

pytestmark = pytest.mark.parametrize("name", STRATEGIES)

AWKWARD = {
    "one word": ["ab"],
    "one loop": ["aa"],
    "only loops": ["aa", "axa", "bb"],
    "already balanced": ["ab", "bc", "ca", "aa"],
    "two circuits": ["ab", "ba", "cd", "de", "ec"],
    "no word follows another": ["ab", "cd", "ef"],
    "the largest source cannot reach the largest sink": ["ab", "axb", "ac", "dc", "de", "fe", "ge"],
}


def last_letter(words):
    return load_words(words, Rules(overlap=1, keep_duplicates=True))


def assert_brackets(result, optimum):
    assert 1 <= result.value <= optimum
    assert result.bound is None or optimum <= result.bound


@pytest.mark.parametrize("words", AWKWARD.values(), ids=AWKWARD)
def test_an_awkward_list_gets_a_chain(name, words):
    assert_brackets(solve(last_letter(words), name), brute_force(words))


def test_chain_and_bound_bracket_brute_force(name):
    for seed in range(50):
        words = random_words(seed, duplicates=seed % 2)
        assert_brackets(solve(last_letter(words), name), brute_force(words))


def test_one_way_links_are_followed_one_way(name):
    # 례 may be followed by 예, and 리 by 이, but not the other way round.
    def follows(a, b):
        return a[-1] == b[0] or a[-1] + b[0] in ("례예", "리이")

    korean = Rules("kkeutmal", keep_duplicates=True)
    words = ["관례"] * 3 + ["예절", "관절"] * 2
    assert solve(load_words(words, korean), name).chain == ("관례", "예절")
    for seed in range(40):
        rng = random.Random(seed)
        words = ["".join(rng.choices("례예리이가", k=2)) for _ in range(rng.randint(1, 8))]
        result = solve(load_words(words, korean), name)
        assert_brackets(result, brute_force(words, follows=follows))
        assert name != "ilp" or result.status == "optimal"


def test_a_count_table_gets_a_chain(name, word_file):
    table = word_file(["prefix,suffix,count", "a,b,40", "b,a,30", "b,b,5"], "counts.csv")
    assert solve(table, name).length >= 65


def test_the_order_of_the_lines_does_not_change_the_chain(name):
    words = islands(4, 5)
    shuffled = random.Random(0).sample(words, len(words))
    assert solve(words, name).chain == solve(shuffled, name).chain


def test_with_no_time_there_is_still_a_chain_and_no_false_bound(name):
    assert_brackets(solve(islands(1, 20), name, time_limit=0), OPTIMA[1, 20])


def test_ctrl_c_leaves_the_best_chain_so_far(name):
    def interrupted(graph, budget):
        signal.raise_signal(signal.SIGINT)
        return make_strategy(name)(graph, budget)

    result = solve(islands(3, 80), interrupted)
    assert result.interrupted
    assert_brackets(result, OPTIMA[3, 80])


@pytest.mark.parametrize("weight", [None, lambda word: Decimal(len(word)) / 8])
def test_the_figures_survive_json(name, weight):
    figures = solve(islands(4, 5), name, weight=weight).to_dict()
    assert json.loads(json.dumps(figures, allow_nan=False)) == figures


def test_each_improvement_is_reported(name):
    graph, reports = build_graph(load(islands(4, 5))), []
    outcome = make_strategy(name)(graph, Budget(progress=lambda *report: reports.append(report)))
    values = [value for value, _ in reports]
    assert values == sorted(values)
    assert values[-1] == len(outcome.trail)
    assert outcome.bound in (None, reports[-1][1])


@cache
def weighted_words(kind, seed):
    words, rng = random_words(seed, 9), random.Random(seed)
    weight = {word: WEIGHTS[kind](rng) for word in words}
    return last_letter(words), weight, best_value(words, Question(), weight)


@pytest.mark.parametrize("kind", WEIGHTS)
def test_chain_and_bound_bracket_brute_force_with_weights(name, kind):
    for seed in range(12):
        words, weight, optimum = weighted_words(kind, seed)
        result = solve(words, name, weight=weight)
        assert result.chain, seed
        assert result.value == sum(weight[word] for word in result.chain) <= optimum, seed
        assert result.bound is None or optimum <= result.bound, seed


def test_a_heavy_edge_is_preferred_to_many_light_ones(name):
    edges = [("a", "b", 1), ("a", "b", 1.5), ("b", "a", 1), ("x", "y", 7.5)]
    assert solve(edges, name).length == 3
    assert solve(edges, name, weight="weight").value == Decimal("7.5")


def test_an_edge_list_gets_a_chain_of_its_own_edges(name):
    for seed in range(20):
        words = random_words(seed, duplicates=True)
        pairs = [(ord(word[0]), ord(word[-1])) for word in words]
        result = solve(pairs, name)
        assert_brackets(result, brute_force(words))
        assert {(edge[0], edge[1]) for edge in result.chain} <= set(pairs), seed


@pytest.mark.parametrize("feature", EVERYTHING)
def test_a_feature_is_honoured_or_refused(name, feature):
    words = ["ab", "axxb", "ba", "bc", "cc", "dc"]
    asked = {
        "objective": "letters",
        "start": "c",
        "end": "a",
        "closed": True,
        "first": "bc",
        "last": "ba",
        "require": ["dc"],
        "exclude": ["ba"],
        "undirected": True,
        "simple": True,
    }
    question = Question(**{feature: asked[feature]}) if feature in asked else Question()
    weight = {word: 9 if word == "dc" else 1 for word in words} if feature == "weight" else None
    group = {word: [word[0]] for word in words} if feature == "group" else None

    def run():
        return solve(last_letter(words), name, question, weight=weight, group=group)

    if feature in getattr(strategy_class(name), "honours", ()):
        optimum = best_value(words, question, weight, group)
        assert optimum != brute_force(words)  # so a strategy cannot pass by ignoring the feature
        assert_brackets(run(), optimum)
    else:
        with pytest.raises(InputError, match=f"cannot honour {feature}"):
            run()
