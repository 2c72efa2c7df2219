"""`Ilp(constrain=...)`: rows of a user's own."""

from dataclasses import replace

import pulp
import pytest

from kaladont import InputError, Question, load, solve
from kaladont.strategies.ilp import Ilp
from tests.islands import islands
from tests.oracle import random_side_problem

WORDS = ["kasa", "kosa", "saka", "kaka", "kakaka", "lomi", "milo", "mimi"]


def at_most(count):
    def constrain(problem, uses):
        problem += pulp.lpSum(use.variable for use in uses) <= count

    return constrain


def rows_for(question):
    """Return the function that asks, by rows, for a question's exclusions and limits."""

    def constrain(problem, uses):
        for use in uses:
            if use.edge in question.exclude:
                problem += use.variable == 0
        sums = {
            "words": pulp.lpSum(use.variable for use in uses),
            "letters": pulp.lpSum(len(use.edge) * use.variable for use in uses),
        }
        for name in sums.keys() & question.at_most:
            problem += sums[name] <= float(question.at_most[name])
        for name in sums.keys() & question.at_least:
            problem += sums[name] >= float(question.at_least[name])

    return constrain


@pytest.mark.parametrize("formulation", ["cuts", "flow"])
def test_rows_that_restate_options_get_the_answer_of_brute_force(formulation):
    for seed in range(formulation == "flow", 160, 2):
        problem = random_side_problem(seed)
        question = problem.question
        at_most, at_least = (
            {name: limit for name, limit in limits.items() if name == "weight"}
            for limits in (question.at_most, question.at_least)
        )
        plain = replace(question, exclude=(), at_most=at_most, at_least=at_least)
        strategy = Ilp(formulation=formulation, constrain=rows_for(question))
        result = solve(problem.edges, strategy, plain)
        if problem.optimum is None:
            assert result.status == "infeasible", seed
        else:
            assert (result.value, result.status) == (problem.optimum, "optimal"), seed
            assert set(result.chain).isdisjoint(question.exclude), seed


@pytest.mark.parametrize("solver", ["highs", "cbc", "cp-sat"])
def test_the_result_says_that_the_model_was_changed(solver):
    result = solve(WORDS, Ilp(solver, constrain=at_most(4)))
    assert (result.length, result.details["changed_model"]) == (4, True)
    assert result.verdict == "claimed optimal for a changed model"
    assert result.certificate is None


def test_subtours_are_still_cut():
    words = islands(4, 5)
    result = solve(words, Ilp(constrain=at_most(1000)))
    assert result.value == result.bound == solve(words).value
    assert result.details["cuts"] > 0


def test_a_row_tells_parallel_edges_apart_by_their_attributes(tmp_path):
    path = tmp_path / "roads.csv"
    path.write_text("source,target,km,toll\na,b,2.5,yes\na,b,2.5,no\nb,a,1,yes\nb,c,4,no\n")
    seen = []

    def no_tolls(problem, uses):
        seen.extend((use.source, use.target, use.weight) for use in uses)
        problem += pulp.lpSum(u.variable for u in uses if u.attributes["toll"] == "yes") == 0

    result = solve(load(path, weight="km"), Ilp(constrain=no_tolls))
    assert (result.value, list(result.to_frame()["toll"])) == (6.5, ["no", "no"])
    assert sorted(seen) == [("a", "b", 2.5), ("a", "b", 2.5), ("b", "a", 1), ("b", "c", 4)]


def test_a_row_may_have_variables_of_its_own():
    def even(problem, uses):
        half = problem.add_variable("half", cat=pulp.LpInteger)
        problem += pulp.lpSum(use.variable for use in uses) == 2 * half

    assert (solve(WORDS).length, solve(WORDS, Ilp(constrain=even)).length) == (5, 4)


def test_a_stopped_run_gives_no_chain_that_breaks_a_row():
    for seconds in 0, 0.2:
        result = solve(islands(2, 40), Ilp(constrain=at_most(7)), time_limit=seconds)
        assert result.length <= 7
        assert result.status != "infeasible"


def new_objective(problem, uses):
    problem.setObjective(pulp.lpSum(2 * use.variable for use in uses))


def halves(problem, uses):
    problem += pulp.lpSum(0.5 * use.variable for use in uses) <= 2


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"constrain": "x <= 1"}, "must be a function"),
        ({"constrain": new_objective}, "not change the objective"),
        ({"constrain": halves, "solver": "cp-sat"}, "only whole"),
    ],
)
def test_what_cannot_be_honoured_is_refused(options, message):
    with pytest.raises(InputError, match=message):
        solve(WORDS, Ilp(**options), Question())
