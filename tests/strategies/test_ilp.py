import math
import random
from functools import cache
from itertools import combinations_with_replacement
from string import ascii_lowercase

import pulp
import pytest

from kaladont import InputError, Question, Reading, Rules, load, solve
from kaladont.strategies.ilp import Ilp
from kaladont.strategies.ilp.solvers import INFEASIBLE, Answer, Solver
from tests.islands import OPTIMA, islands
from tests.oracle import WEIGHTS, best_value, brute_force, random_problem, random_side_problem

pytestmark = pytest.mark.filterwarnings("error::UserWarning")  # a user would see them raw

FORMULATIONS = ["cuts", "flow"]
SOLVERS = ["highs", "cbc", "cp-sat", "scip", "gurobi"]
# For larger lists. On small ones, every solver meets both formulations.
EACH_ONCE = [*((solver, "cuts") for solver in SOLVERS), ("highs", "flow")]


def ilp(solver, formulation="cuts"):
    try:
        return Ilp(solver, formulation)
    except InputError:
        if solver in ("gurobi", "scip"):
            pytest.skip(f"{solver} is not installed")
        raise


@cache
def small_islands(question):
    lists = [islands(seed, 2, size=2) for seed in range(3)]
    return [(words, brute_force(words, question, overlap=2)) for words in lists]


@pytest.fixture(params=SOLVERS)
def solver(request):
    return request.param


@pytest.fixture
def unaided(monkeypatch):
    """Take local search away, so that the program must find each chain by itself."""
    monkeypatch.setattr("kaladont.strategies.ilp.rounds.good_chain", lambda *_, **__: None)


@cache
def solved_problem(make, seed, weights):
    return make(seed, weights=weights)


def assert_settles(strategy, seed, weights=None, make=random_problem):
    problem = solved_problem(make, seed, weights)
    result = solve(problem.edges, strategy, problem.question)
    if problem.optimum is None:
        assert result.status == "infeasible", seed
    else:
        assert (result.value, result.status) == (problem.optimum, "optimal"), seed


@pytest.mark.parametrize("formulation", FORMULATIONS)
def test_every_combination_of_options_gets_the_answer_of_brute_force(solver, formulation, unaided):
    for seed in range(80 if solver == "highs" else 10):
        assert_settles(ilp(solver, formulation), seed)


@pytest.mark.parametrize("weights", WEIGHTS)
def test_every_kind_of_weight_gets_the_answer_of_brute_force(solver, weights, unaided):
    for seed in range(1000, 1030 if solver == "highs" else 1006):
        assert_settles(ilp(solver, FORMULATIONS[seed % 2]), seed, weights)


def test_side_constraints_and_negative_weights_get_the_answer_of_brute_force(solver):
    for seed in range(150 if solver == "highs" else 8):
        assert_settles(ilp(solver, FORMULATIONS[seed % 2]), seed, make=random_side_problem)


@pytest.mark.parametrize("weights", WEIGHTS)
def test_a_limit_on_every_kind_of_weight_is_kept_to_the_last_digit(weights):
    for seed in range(1000, 1015):
        assert_settles(Ilp(), seed, weights, make=random_side_problem)


def test_the_last_of_eighteen_digits_decides(solver, unaided):
    words = [a + b for a in "abc" for b in "abcd"]
    for seed in range(4):
        rng = random.Random(seed)
        leading = [rng.randrange(10**16) for _ in range(2)]
        scaled = {word: rng.choice(leading) + rng.randrange(3) for word in words}
        edges = load(words, Rules(overlap=1), weight={w: f"{n}e-5" for w, n in scaled.items()})
        question = Question(simple=True, closed=seed % 2)
        result = solve(edges, ilp(solver), question)
        assert result.value == result.bound
        assert result.value * 10**5 == best_value(words, question, scaled)
        assert result.details["stages"] > 2


def test_long_weights_on_twenty_islands_are_settled_as_exact_settles_them():
    words, rng = islands(1, 20), random.Random(0)
    edges = load(words, weight={word: 10**12 - rng.randrange(10) for word in words})
    result = solve(edges, Ilp())
    assert (result.length, result.status) == (OPTIMA[1, 20], "optimal")
    assert result.value == solve(edges).value


@pytest.mark.parametrize("answer", [INFEASIBLE, Answer(False, 1.0), Answer(False, math.nan)])
def test_a_bound_that_a_known_chain_refutes_is_not_believed(monkeypatch, answer):
    faulty = Solver("faulty", lambda *_: answer)
    monkeypatch.setattr("kaladont.strategies.ilp.find_solver", lambda _: faulty)
    result = solve(["kasa", "saka", "lomi", "kalodont"], Ilp(), Question(first="kasa", end="nt"))
    assert (result.value, result.bound) == (3, 4)


def test_local_search_and_the_program_together_get_the_answer_of_brute_force():
    for seed in range(2000, 2060):
        assert_settles(Ilp(), seed)


def test_a_network_without_arcs_has_no_chain(cli, word_file, tmp_path):
    options = "--overlap", "1", "--closed", "--require", "aa", "--require", "bb", "--exclude", "bb"
    for formulation, name in zip(FORMULATIONS, ["empty.lp", "empty.mps"], strict=True):
        strategy = "--strategy", "ilp", "--formulation", formulation, "--model", tmp_path / name
        run = cli("solve", word_file(["aa", "bb"]), *options, *strategy, "--json")
        assert run.json["status"] == "infeasible"


@pytest.mark.parametrize(("highest", "optimum"), [(5, 19), (9, 51)])
def test_dominoes_get_their_known_optimum(solver, highest, optimum):
    dominoes = list(combinations_with_replacement(range(highest + 1), 2))
    result = solve(dominoes, ilp(solver), Question(undirected=True))
    assert result.value == result.bound == optimum


@pytest.mark.parametrize(
    ("name", "optimum"), [("nyc-subway", "829139"), ("sleeping-giant", "26.10")]
)
def test_the_longest_ride_and_the_longest_hike_are_found(dataset, name, optimum):
    result = solve(dataset(name), Ilp(), Question(undirected=True), weight="distance")
    assert (str(result.value), result.status) == (optimum, "optimal")


def test_a_grid_of_streets_gets_its_known_optimum():
    result = solve("family:streets:20:1", Ilp(), Question(undirected=True), weight="weight")
    assert result.value == result.bound == 32150


def test_one_form_of_each_czech_lemma_gets_its_known_optimum(dataset):
    result = solve(load(dataset("czech-lemmas"), reading=Reading(column=2), group=1), Ilp())
    assert result.value == result.bound == 2665


def test_scrabble_scores_get_their_known_optimum(dataset):
    points = [1, 3, 3, 2, 1, 4, 2, 4, 1, 8, 5, 1, 3, 1, 1, 3, 10, 1, 1, 1, 1, 4, 4, 8, 4, 10]
    tiles = dict(zip(ascii_lowercase, points, strict=True))
    result = solve(dataset("unixdict"), Ilp(), weight=lambda w: sum(tiles.get(c, 0) for c in w))
    assert result.value == result.bound == 53985


def test_weights_of_nine_digits_get_their_known_optimum(dataset):
    words = dataset("google-10000").read_text().split()
    result = solve(words, Ilp(), weight={w: 10**9 // line for line, w in enumerate(words, 1)})
    assert result.value == result.bound == 5623864413


@pytest.mark.parametrize("formulation", FORMULATIONS)
@pytest.mark.parametrize("question", [Question(), Question(closed=True)], ids=["open", "closed"])
def test_small_islands_get_the_answer_of_brute_force(solver, formulation, question, unaided):
    strategy = ilp(solver, formulation)
    for words, optimum in small_islands(question):
        result = solve(words, strategy, question)
        assert result.value == result.bound == optimum, words


@pytest.mark.parametrize(("solver", "formulation"), EACH_ONCE)
def test_twenty_islands_get_their_known_optimum(solver, formulation, unaided):
    result = solve(islands(1, 20), ilp(solver, formulation))
    assert result.value == result.bound == OPTIMA[1, 20]
    assert (result.details["cuts"] > 0) == (formulation == "cuts")
    assert result.certificate is None


@pytest.mark.parametrize(("closed", "optimum"), [(False, 26552), (True, 26542)])
def test_the_croatian_optimum_is_found(closed, optimum, unaided):
    result = solve("croatian-counts", Ilp(), Question(closed=closed))
    assert (result.length, result.status) == (optimum, "optimal")


@pytest.mark.parametrize(("solver", "formulation"), EACH_ONCE)
def test_a_solver_stopped_early_leaves_a_chain_and_a_true_bound(solver, formulation):
    result = solve(islands(2, 40), ilp(solver, formulation), time_limit=0.3)
    assert 1 <= result.value <= OPTIMA[2, 40] <= result.bound


def test_a_run_with_no_time_still_answers_a_question_that_requires_no_word():
    for seed in range(120):
        problem = solved_problem(random_problem, seed, None)
        result = solve(problem.edges, Ilp(), problem.question, time_limit=0)
        if result.bound is not None:
            assert result.value <= (problem.optimum or 0) <= result.bound, seed
        if set(result.graph.features()).isdisjoint(["require", "group"]):
            assert bool(result.chain) == (problem.optimum is not None), seed


def test_a_stopped_run_on_the_croatian_list_is_as_good_as_local_search():
    stopped = solve("croatian-counts", Ilp(), time_limit=0)
    assert stopped.value >= solve("croatian-counts", "local-search", time_limit=0).value


def test_no_model_is_built_once_time_is_up():
    assert solve(islands(1, 20), Ilp(), time_limit=0).details["variables"] == 0


def test_a_solver_is_found_by_the_name_that_pulp_gives_it(monkeypatch):
    monkeypatch.setattr(pulp.COIN_CMD, "defaultPath", lambda _: pulp.PULP_CBC_CMD.pulp_cbc_path)
    result = solve(islands(1, 20), Ilp("coin_cmd"))
    assert (result.details["solver"], result.value, result.bound) == ("COIN_CMD", 109, 109)
    assert solve(["kasa"], Ilp("coin"), Question(closed=True)).status == "infeasible"


def test_a_missing_solver_is_told_how_to_install(monkeypatch):
    monkeypatch.setattr(pulp.MOSEK, "available", lambda _: False)
    with pytest.raises(InputError, match="pip install mosek"):
        Ilp("mosek")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"solver": "hihgs"}, "Did you mean 'highs'"),
        ({"formulation": "mtz"}, "'cuts' or 'flow'"),
        ({"model": "model.txt"}, r"\.lp or \.mps"),
        ({"model": "no/such/folder/model.lp"}, "folder does not exist"),
    ],
)
def test_a_bad_option_is_refused(options, message):
    with pytest.raises(InputError, match=message):
        Ilp(**options)
