import random
from dataclasses import replace

import pytest

from kaladont import InputError, Question, Rules, load, optima, solve
from kaladont.optimal_chains import membership
from kaladont.plots.optima import draw_optima
from tests.optimal_chains.croatian import count_table_verdicts

TOY = ["kava", "kakva", "vaza", "lomi"]


def by_solving(words, word, value):
    played = solve(words, question=Question(require=[word])).value == value
    spared = solve(words, question=Question(exclude=[word])).value == value
    return "sometimes" if played and spared else "always" if played else "never"


@pytest.mark.parametrize("seed", range(2))
def test_verdicts_equal_two_solves_for_each_word(seed):
    rng = random.Random(seed)
    letters = "abcdefghijklmnop"
    ends = [(at, (at + rng.randint(-3, 3)) % 16) for at in rng.choices(range(16), k=36)]
    words = load([letters[a] + rng.choice("xy") + letters[b] for a, b in ends], Rules(overlap=1))
    result = solve(words)
    table = membership(result).to_frame()
    assert list(table.verdict) == [by_solving(words, word, result.value) for word in table.word]


def test_an_equal_flow_that_is_disconnected_is_no_chain():
    # The edge s-t and the cycle x-y-x weigh as much as the chain s-x-y-t.
    edges = [("s", "x"), ("x", "y"), ("y", "t"), ("s", "t"), ("y", "x")]
    result = solve(edges, question=Question(start="s", end="t"))
    assert result.details["flow_bound"] == result.value
    assert membership(result).labels("never") == ["s,t", "y,x"]
    assert optima(result).count == 1


def test_croatian_is_decided_throughout(dataset):
    result = solve(dataset("croatian"))
    table = membership(result)
    tally = table.tally()
    assert tally["undecided"] == 0
    assert tally["always"] < result.length < tally["always"] + tally["sometimes"]
    assert set(table.labels("always")) <= set(result.chain)
    assert set(table.labels("never")).isdisjoint(result.chain)


def test_a_flow_bound_above_the_optimum_is_decided_throughout(dataset):
    best = optima(load(dataset("unixdict"), Rules(overlap=4)))
    assert best.result.details["flow_bound"] > best.value
    assert best.membership.tally()["undecided"] == 0
    assert best.count is not None


def test_a_chain_that_is_not_proved_optimal_decides_only_what_holds_anyway():
    best = optima(solve(TOY, "greedy"))
    assert best.result.status == "feasible"
    assert (best.count, best.at_least) == (None, 1)
    assert best.membership.labels("sometimes") == []
    assert set(best.membership.labels("undecided")) >= {"kava", "kakva"}
    assert "no chain is proved optimal" in repr(best)
    with pytest.raises(InputError, match="Raise time_limit"):
        best.chains()


def test_a_question_without_an_answer_has_no_chains():
    best = optima(TOY, Question(closed=True))
    assert (best.count, best.log10_at_least, list(best.chains()), best.sample(2)) == (
        0,
        None,
        [],
        [],
    )
    assert best.membership.tally()["never"] == 4


def test_ctrl_c_keeps_what_is_known():
    best = optima(replace(solve(["kava", "mava", "vaza", "lomi"]), interrupted=True))
    assert best.interrupted
    assert best.membership.labels("always") == ["vaza"]
    assert best.count in (None, 2)
    assert 1 <= best.at_least <= 2


def test_what_cannot_be_answered_is_refused():
    undirected = Question(undirected=True)
    with pytest.raises(InputError, match="direction"):
        optima(TOY, undirected)
    with pytest.raises(InputError, match="direction"):
        membership(solve(TOY, question=undirected))
    with pytest.raises(InputError, match="alone"):
        optima(solve(TOY), Question(closed=True))
    with pytest.raises(InputError, match="time limit"):
        membership(solve(TOY), -1)
    with pytest.raises(InputError, match="Did you mean 'always'"):
        membership(solve(TOY)).labels("alway")


@pytest.mark.parametrize(
    "asked",
    [{"at_most": {"words": 1}}, {"at_least": {"words": 1}}, {"per_group": 2}, {"via": "va"}],
)
def test_side_constraints_are_refused_by_name(asked):
    words, (name,) = load(TOY, group=len), asked
    with pytest.raises(InputError, match=f"with {name}"):
        optima(words, Question(**asked))
    with pytest.raises(InputError, match=f"with {name}"):
        membership(solve(words, question=Question(**asked)))


def test_negative_weights_are_refused():
    with pytest.raises(InputError, match="negative weights"):
        optima(TOY, weight=lambda word: 4 - len(word))


def test_the_figure_shows_each_verdicts_share():
    ax = draw_optima(TOY).axes[0]
    assert [bars[0].get_width() for bars in ax.containers] == [25, 50, 25]
    assert [label.get_text() for label in ax.get_yticklabels()] == ["(all)", "", "ka", "va", "lo"]


def test_a_count_table_is_decided_throughout():
    tally = count_table_verdicts().tally()
    assert tally == {"always": 5_823, "sometimes": 3_588, "never": 11_088, "undecided": 0}
