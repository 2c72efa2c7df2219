import random
import signal

import pytest

from kaladont import Question, Rules, load_words, solve, verify
from kaladont.strategies.exact import Exact
from tests.islands import OPTIMA, islands
from tests.oracle import brute_force, random_question, random_words

LAST_LETTER = Rules(overlap=1, keep_duplicates=True)


@pytest.mark.parametrize("block", range(3))
def test_exact_equals_brute_force_under_any_question(block):
    for seed in range(block * 250, (block + 1) * 250):
        words = random_words(seed, duplicates=seed % 3 == 0)
        question = random_question(seed, words)
        result = solve(load_words(words, LAST_LETTER), "exact", question)
        assert result.value == brute_force(words, question) == result.bound, seed
        assert ("reason" in result.details) == (result.status == "infeasible")


def test_exact_equals_the_integer_program_on_lists_too_long_for_brute_force():
    for seed in range(40):
        words = islands(seed, 3 + seed % 5, size=4)
        question = random_question(seed, words, overlap=2)
        exact, ilp = (solve(words, name, question) for name in ("exact", "ilp"))
        assert exact.value == exact.bound == ilp.value == ilp.bound, seed


@pytest.mark.parametrize(("instance", "optimum"), OPTIMA.items())
def test_islands_are_proved(instance, optimum):
    words = islands(*instance)
    result = solve(words)
    assert result.details["flow_bound"] > result.value == optimum
    assert verify(words, result.chain, result.certificate).bound == optimum


def test_branching_alone_proves_that_a_cycle_must_miss_a_node():
    cycle = Question(undirected=True, simple=True, closed=True)
    result = solve("family:petersen:11:1", Exact(tables=False, sat=False), cycle)
    assert (result.value, result.bound) == (21, 21)
    assert "\nbranch " in result.certificate


def two_scripts():
    rng = random.Random(0)
    alphabets = [("abcdefghijklmnopqrst", 900), ("абвгдежзиклмнопрстуф", 600)]
    return [["".join(rng.choices(a, k=5)) for _ in range(n)] for a, n in alphabets]


@pytest.mark.parametrize("closed", [False, True])
def test_a_list_in_two_scripts_is_as_good_as_the_better_of_them(closed):
    question, (latin, cyrillic) = Question(closed=closed), two_scripts()
    apart = [solve(load_words(w, LAST_LETTER), question=question) for w in (latin, cyrillic)]
    together = solve(load_words(latin + cyrillic, LAST_LETTER), question=question)
    assert together.value == together.bound == max(result.value for result in apart)
    assert "\naround " in together.certificate


def test_a_large_subtour_is_cut_away_in_few_rounds_without_dividing_the_problem():
    latin, cyrillic = two_scripts()
    words, rounds = load_words(latin + cyrillic, LAST_LETTER), []
    result = solve(words, Exact(structure=False), progress=lambda *state: rounds.append(state))
    assert result.status == "optimal"
    assert len({bound for _, bound in rounds}) < 12


def test_with_no_time_there_is_still_a_chain_and_a_certified_bound():
    words = islands(2, 40)
    result = solve(words, time_limit=0)
    assert 0 < result.value <= OPTIMA[2, 40] < result.bound
    assert verify(words, None, result.certificate).bound == result.bound


@pytest.mark.parametrize("reports", [1, 3, 6, 7])
def test_ctrl_c_returns_the_best_chain_so_far_with_a_certified_bound(reports):
    words, seen = islands(2, 40), []

    def progress(value, bound):
        seen.append((value, bound))
        if len(seen) == reports:
            signal.raise_signal(signal.SIGINT)

    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        result = solve(words, progress=progress)
    finally:
        signal.signal(signal.SIGINT, previous)
    assert result.interrupted == (len(seen) >= reports)
    assert all(0 < value <= OPTIMA[2, 40] <= bound for value, bound in seen)
    assert result.value <= OPTIMA[2, 40] <= verify(words, None, result.certificate).bound


def test_a_stray_is_spliced_in_before_any_search():
    # The flow prefers the long path to the cycle's short approach, and keeps the cycle as a stray.
    words = ["ab", "bc", "cd", "xy", "yx", "xay", "yax", "xby", "ybx"]
    result = solve(load_words(words, LAST_LETTER), time_limit=0)
    assert (result.details["flow_bound"], result.value) == (9, 6)
