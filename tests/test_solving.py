import subprocess
import sys

import pytest

import kaladont
from kaladont import InputError, Outcome, Question, Rejected, solve

WORDS = ["akcija", "jabuka", "kalodont"]  # arcs 0, 1 and 2


@pytest.mark.parametrize(
    ("outcome", "fault"),
    [
        (Outcome([0, 2]), "does not begin with 'ja'"),
        (Outcome([0, 0]), "more often than it has words"),
        (Outcome([7]), "no such arc"),
        (Outcome([-1]), "no such arc"),
        (Outcome([0, 1], bound=1), "more than its bound"),
        (Outcome([0], bound=1, proof=["close 1"]), "does not rule out a better chain"),
    ],
)
def test_a_wrong_answer_from_a_strategy_never_becomes_a_result(outcome, fault):
    with pytest.raises(Rejected, match=fault):
        solve(WORDS, lambda graph, budget: outcome)


@pytest.mark.parametrize(
    ("outcome", "status"),
    [
        (Outcome([0, 1, 2], 3), "optimal"),
        (Outcome([0, 1, 2]), "feasible"),
        (Outcome([0], 3), "feasible"),
        (Outcome([], 3), "unknown"),
        (Outcome([]), "unknown"),
    ],
)
def test_the_status_follows_from_value_and_bound(outcome, status):
    result = solve(WORDS, lambda graph, budget: outcome)
    assert (result.status, result.certificate) == (status, None)


def test_a_strategy_is_not_asked_a_question_that_it_cannot_honour():
    with pytest.raises(InputError, match="cannot honour closed"):
        solve(WORDS, lambda graph, budget: Outcome([]), Question(closed=True))


def test_words_stay_text_in_a_notebook():
    page = solve(["<script>$x$"])._repr_html_()
    assert "&lt;script&gt;$x$" in page
    assert "<script>" not in page


def test_every_public_name_exists():
    assert all(getattr(kaladont, name).__name__ == name for name in kaladont.__all__)


def test_an_easy_solve_imports_no_heavy_library():
    code = (
        "import sys, kaladont.cli as c; c.main(['solve', 'croatian-counts']); print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "kaladont.proof.checker" in loaded
    assert not {"scipy", "pandas", "rich", "highspy", "pulp", "networkx"} & set(loaded)
