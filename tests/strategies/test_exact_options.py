"""`exact` with weights, undirected edges, simple chains and groups, and with its switches."""

from dataclasses import fields, replace
from decimal import Decimal
from itertools import combinations_with_replacement

import networkx as nx
import pytest

from kaladont import InputError, Outcome, Question, Rules, generate, load, solve, verify
from kaladont.strategies.exact import Exact
from tests.islands import OPTIMA, islands
from tests.oracle import WEIGHTS, random_problem

SWITCHES = [field.name for field in fields(Exact)]
ALL_OFF = Exact(**dict.fromkeys(SWITCHES, False))


def assert_solves(problem, strategy="exact", seed=None):
    result = solve(problem.edges, strategy, problem.question)
    if problem.optimum is None:
        assert result.status == "infeasible", seed
    else:
        assert (result.status, result.value) == ("optimal", problem.optimum), seed
    assert verify(problem.edges, result.chain or None, result.certificate, problem.question)
    return result


@pytest.mark.parametrize("block", range(3))
def test_every_combination_of_options_equals_brute_force(block):
    for seed in range(block * 200, (block + 1) * 200):
        assert_solves(random_problem(seed), seed=seed)


@pytest.mark.parametrize("weights", WEIGHTS)
def test_every_kind_of_weight_equals_brute_force(weights):
    for seed in range(2000, 2150):
        assert_solves(random_problem(seed, 11, weights), seed=seed)


@pytest.mark.parametrize("switch", [*SWITCHES, "all"])
def test_the_answers_stay_exact_with_a_switch_off(switch):
    strategy = ALL_OFF if switch == "all" else Exact(**{switch: False})
    for seed in range(3000, 3060):
        assert_solves(random_problem(seed, 11), strategy, seed)
    assert solve(islands(1, 20), strategy).bound == OPTIMA[1, 20]


def test_a_switch_must_be_true_or_false():
    with pytest.raises(InputError, match="narrowing must be true or false"):
        Exact(narrowing="no")


@pytest.mark.parametrize("undirected", [False, True])
def test_huge_weights_are_settled_to_the_last_digit_on_a_graph_that_needs_a_search(undirected):
    words, question = islands(2, 12), Question(undirected=undirected)
    small = {word: sum(map(ord, word)) % 7 for word in words}
    # With a large enough base, more words always win, and the small weights break ties.
    answers = []
    for base in (10**4, 10**12 - 10):
        result = solve(words, question=question, weight={w: base + n for w, n in small.items()})
        assert result.status == "optimal"
        answers.append(divmod(result.value, base))
    assert answers[0] == answers[1]


def test_a_stopped_search_has_a_chain_and_a_certified_bound_under_any_options():
    for seed in range(300):
        problem = random_problem(seed)
        result = solve(problem.edges, question=problem.question, time_limit=0)
        if problem.optimum:
            assert result.value <= problem.optimum <= result.bound, seed
            assert verify(problem.edges, None, result.certificate, problem.question)
            assert result.chain or problem.question.named_words() or result.graph.edges.groups, seed


def test_a_warm_start_is_never_lost():
    for seed in range(200):
        problem = random_problem(seed)
        if problem.optimum is not None:
            best = solve(problem.edges, question=problem.question)
            again = solve(
                problem.edges, ALL_OFF, problem.question, warm_start=best.chain, time_limit=0
            )
            assert again.value == problem.optimum <= again.bound, seed


def test_a_warm_start_is_the_first_incumbent(cli, word_file, tmp_path):
    source, chain = word_file(islands(2, 40)), tmp_path / "chain.txt"
    cli("solve", source, "--chain", chain)
    answer = cli("solve", source, "--warm-start", chain, "--time-limit", 0, "--json").json
    assert answer["trace"][0][1] == answer["value"] == OPTIMA[2, 40]


def test_a_warm_start_stands_in_for_a_worse_chain_and_must_be_valid():
    words = ["akcija", "jabuka", "kalodont"]
    assert solve(words, lambda graph, budget: Outcome([0]), warm_start=words).length == 3
    with pytest.raises(InputError, match=r"warm start.*does not begin with"):
        solve(words, warm_start=words[::-1])


@pytest.mark.parametrize(("most", "optimum"), [(5, 19), (6, 28), (9, 51)])
def test_dominoes_are_played_either_way_but_once(most, optimum):
    dominoes = nx.MultiGraph(list(combinations_with_replacement(range(most + 1), 2)))
    result = solve(dominoes)
    assert (result.length, result.status) == (optimum, "optimal")
    assert all(a[1] == b[0] for a, b in zip(result.chain, result.chain[1:], strict=False))


def test_the_petersen_graph_has_a_hamiltonian_path_but_no_such_cycle():
    simple = Question(simple=True)
    assert solve(nx.petersen_graph(), question=simple).bound == 9
    cycle = solve(nx.petersen_graph(), question=replace(simple, closed=True))
    assert (cycle.value, cycle.bound) == (9, 9)


def test_separate_cycles_are_bounded_without_a_search():
    result = solve(generate("cycles", 200))
    assert (result.value, result.bound, "cases" in result.details) == (100, 100, False)


def test_decimal_weights_add_up_exactly():
    result = solve([(0, 1, 0.1), (1, 2, 0.2), (0, 2, 0.3), (2, 3, 10**12)], weight="weight")
    assert result.value == result.bound == Decimal("1000000000000.3")


@pytest.mark.parametrize("question", [Question(simple=True), Question(undirected=True)])
def test_one_way_links_are_refused_where_they_have_no_meaning(question):
    with pytest.raises(InputError, match="lead to another"):
        solve(load(["관례", "예절"], Rules("kkeutmal")), question=question)
