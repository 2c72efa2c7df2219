"""Budgets, negative weights, several edges a group, and keys to pass or avoid."""

import re
from decimal import Decimal

import pytest

from kaladont import InputError, Question, Rejected, Rules, load, solve, verify
from kaladont.proof import checker
from kaladont.words.languages import __file__ as LANGUAGES
from kaladont.words.writing import format_list
from tests.oracle import random_side_problem
from tests.strategies.test_exact_options import assert_solves


@pytest.mark.parametrize("block", range(3))
def test_exact_equals_brute_force_and_the_checker_alone_agrees(block):
    for seed in range(block * 150, (block + 1) * 150):
        problem = random_side_problem(seed)
        result = assert_solves(problem, seed=seed)
        listed = format_list(problem.edges).decode()
        said = checker.check(listed, result.chain_text(), result.certificate, LANGUAGES)
        if problem.optimum is None:
            assert said.startswith("No chain exists"), seed
        else:
            assert Decimal(re.match("The chain is worth (.*?),", said)[1]) == problem.optimum, seed


@pytest.mark.parametrize("weights", ["huge", "mixed"])
def test_budgets_of_twelve_digits_hold_to_the_last(weights):
    for seed in range(1000, 1100):
        assert_solves(random_side_problem(seed, weights=weights), seed=seed)


# From a separate integer program with subtour cuts.
KNOWN = [
    ("pokemon646", "--overlap 1 --objective letters --at-most words=20", 195),
    ("pokemon646", "--overlap 1 --at-most letters=500", 91),
    ("croatian", "--objective letters --at-most words=1000", 15318),
    ("google-10000", "--at-most letters=1000", 372),
    ("family:streets:8:3", "--undirected --weight weight --at-most edges=25", 1921),
    ("family:streets:5:3", "--undirected --closed --start 0_0 --at-most weight=600", 12),
]


@pytest.mark.parametrize(("source", "options", "optimum"), KNOWN)
def test_a_known_optimum_is_certified(source, options, optimum, cli, dataset):
    if not source.startswith("family:"):
        dataset(source)
    answer = cli("solve", source, *options.split(), "--json").json
    assert (answer["value"], answer["bound"], answer["certified"]) == (optimum, optimum, True)


def test_words_with_a_penalty_of_seven_letters_are_certified(dataset):
    result = solve(dataset("google-10000"), weight=lambda word: len(word) - 7)
    assert (result.value, result.verdict) == (729, "optimal")


def test_streets_with_a_toll_of_55_are_certified():
    streets = load("family:streets:8:3")
    rows = [
        (*streets.keys_of(label), n)
        for label, n in zip(
            streets.labels(slice(None)),
            (streets.numbers("weight").scaled - 55).tolist(),
            strict=True,
        )
    ]
    result = solve(rows, weight="weight", question=Question(undirected=True))
    assert (result.value, result.verdict) == (852, "optimal")


ROADS = "source,target,km,toll\na,b,1.5,-2\nb,c,2,3\nc,a,4,1\nc,d,0.25,-1\n"


@pytest.fixture
def roads(tmp_path):
    (tmp_path / "roads.csv").write_text(ROADS)
    return tmp_path / "roads.csv"


def test_a_certificate_for_one_budget_is_rejected_for_another(roads):
    short, long = Question(at_most={"km": 4}), Question(at_most={"km": 8})
    result = solve(roads, question=short)
    assert (result.length, solve(roads, question=long).length) == (3, 4)
    assert "none is better" in checker.check(ROADS, result.chain_text(), result.certificate)
    with pytest.raises(Rejected, match="was made with"):
        verify(roads, result.chain, result.certificate, long)

    mended = result.certificate.replace('"km": "4"', '"km": "8"')
    with pytest.raises(Rejected, match="does not rule out"):
        verify(roads, result.chain, mended, long)
    with pytest.raises(Rejected, match="does not rule out"):
        checker.check(ROADS, result.chain_text(), mended)


@pytest.mark.parametrize(
    ("question", "fault"),
    [
        (Question(at_most={"km": 3.4}), "more than 3.4 km"),
        (Question(at_least={"edges": 3}), "less than 3 edges"),
        (Question(via="d"), "does not pass 'd'"),
        (Question(avoid="c"), "passes 'c'"),
    ],
)
def test_a_chain_that_breaks_a_side_constraint_is_rejected(roads, question, fault):
    with pytest.raises(Rejected, match=fault):
        verify(roads, [("a", "b"), ("b", "c")], question=question)


def test_an_optimum_can_be_negative_and_the_checker_alone_says_so(roads):
    result = solve(roads, weight="toll", question=Question(start="c", end="d"))
    assert (result.length, result.value) == (4, 1)
    result = solve(roads, weight="toll", question=Question(start="c", end="d", avoid="a"))
    assert (result.value, result.bound, result.status) == (-1, -1, "optimal")
    assert "worth -1," in checker.check(ROADS, result.chain_text(), result.certificate)
    with pytest.raises(Rejected):
        checker.check(ROADS, "", result.certificate)


def test_a_certificate_is_of_version_3_only_if_it_must_be(roads):
    assert solve(roads, weight="km").certificate.startswith("kaladont-certificate 2\n")
    result = solve(roads, question=Question(via="d"))
    assert result.certificate.startswith("kaladont-certificate 3\n")
    older = result.certificate.replace("certificate 3", "certificate 2")
    with pytest.raises(Rejected, match="not understood"):
        checker.check(ROADS, result.chain_text(), older)


def test_a_name_that_is_no_column_or_a_cell_that_is_no_number_is_named(roads):
    with pytest.raises(InputError, match="miles"):
        solve(roads, question=Question(at_most={"miles": 4}))
    roads.write_text(ROADS.replace("0.25", "far"))
    with pytest.raises(InputError, match=r"line 5.*'far'"):
        solve(roads, question=Question(at_most={"km": 4}))
    with pytest.raises(InputError, match="needs a number"):
        Question(at_most={"km": "far"})
    with pytest.raises(InputError, match="needs groups"):
        solve(roads, question=Question(per_group=2))


def test_a_word_tables_column_is_a_budget(cli, word_file, tmp_path):
    table = word_file(["word,cost", "akcija,5", "jabuka,1", "kasa,1", "saka,2"], "words.csv")
    listed, chain, proof = (tmp_path / name for name in ("list", "chain", "proof"))
    files = "--chain", chain, "--certificate", proof
    assert cli("solve", table, "--at-most", "cost=4", *files, "--json").json["value"] == 3
    cli("words", table, "--numbers", "cost", "--output", listed)
    assert "worth 3," in checker.check(*(path.read_text() for path in (listed, chain, proof)))


def test_a_stopped_search_keeps_a_true_bound():
    for seed in range(100):
        problem = random_side_problem(seed)
        result = solve(problem.edges, question=problem.question, time_limit=0)
        if problem.optimum is not None:
            assert result.status != "infeasible", seed
            assert result.bound is None or problem.optimum <= result.bound, seed


def test_keys_with_one_way_links_take_budgets_too():
    words = load(["관례", "예절", "절약", "약관"], Rules("kkeutmal"))
    assert solve(words, question=Question(closed=True, at_least={"words": 4})).length == 4
    assert solve(words, question=Question(closed=True, at_most={"words": 3})).status == "infeasible"
    assert solve(words, question=Question(avoid="예")).chain == ("절약", "약관", "관례")
