"""Budgets, negative weights, several edges a group, and keys to pass or avoid."""

import re
from decimal import Decimal

import pytest

from kaladont import solve, verify
from kaladont.proof import checker
from kaladont.words.languages import __file__ as LANGUAGES
from kaladont.words.writing import format_list
from tests.oracle import random_side_problem


def assert_solves(problem, seed):
    result = solve(problem.edges, question=problem.question)
    if problem.optimum is None:
        assert (result.status, result.bound) == ("infeasible", 0), seed
    else:
        assert (result.status, result.value) == ("optimal", problem.optimum), seed
    assert verify(problem.edges, result.chain or None, result.certificate, problem.question)
    return result


@pytest.mark.parametrize("block", range(3))
def test_exact_equals_brute_force_and_the_checker_alone_agrees(block):
    for seed in range(block * 150, (block + 1) * 150):
        problem = random_side_problem(seed)
        result = assert_solves(problem, seed)
        listed = format_list(problem.edges).decode()
        said = checker.check(listed, result.chain_text(), result.certificate, LANGUAGES)
        if problem.optimum is None:
            assert said.startswith("No chain exists"), seed
        else:
            assert Decimal(re.match("The chain is worth (.*?),", said)[1]) == problem.optimum, seed


@pytest.mark.parametrize("weights", ["huge", "mixed"])
def test_budgets_of_twelve_digits_hold_to_the_last(weights):
    for seed in range(1000, 1100):
        assert_solves(random_side_problem(seed, weights=weights), seed)
