import signal

import pytest

from kaladont import Outcome, Question
from kaladont.lab import compare
from kaladont.strategies import STRATEGIES
from kaladont.strategies.greedy import Greedy

WORDS = ["kasa", "kosa", "sat", "koko", "www"]


@pytest.fixture
def plug_in(monkeypatch):
    """Make a function available as the strategy `signal:mine`."""
    return lambda function: monkeypatch.setattr(signal, "mine", function, raising=False)


def test_every_strategy_is_held_against_the_bound(cli, word_file):
    run = cli("compare", word_file(WORDS), "--json")
    runs = {row["strategy"]: row for row in run.json["runs"]}
    assert (run.status, list(runs), run.json["bound"]) == (0, list(STRATEGIES), 3)
    assert [runs["balance"][name] for name in ("length", "gap", "balanced")] == [2, 1, 3]
    assert runs["ilp"]["gap"] == runs["exact"]["gap"] == 0
    assert all(name in run.err for name in STRATEGIES)


def test_the_table_shows_keys_as_text(cli, word_file):
    table = word_file(["prefix,suffix,count", "[bold],[/x],1"], "table.csv")
    lines = [line.split() for line in cli("compare", table).out.splitlines()]
    assert ["balance", "1", "0", "1", "0", "[bold]", "[/x]"] in [line[:7] for line in lines]


def test_an_option_reaches_only_the_strategies_that_take_it(cli, word_file):
    runs = cli("compare", word_file(WORDS), "--solver", "cbc", "--json").json["runs"]
    assert [row["solver"] for row in runs if "solver" in row] == ["cbc"]


def test_strategies_that_cannot_honour_the_question_are_skipped(cli, word_file):
    run = cli("compare", word_file(WORDS), "--end", "sa", "--json")
    lengths = {row["strategy"]: row["length"] for row in run.json["runs"]}
    assert lengths == {"local-search": 2, "ilp": 2, "exact": 2}
    assert "Skipped greedy: it cannot honour --end." in run.err


def test_an_impossible_question_exits_1(cli, word_file):
    run = cli("compare", word_file(WORDS), "--start", "at")
    assert (run.status, run.out.count("infeasible")) == (1, 2)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--strategy exact --seed 1", "has an option 'seed'"),
        ("--strategy greedy --closed", "can honour the question"),
        ("--strategy gredy", "Did you mean 'greedy'"),
        ("--candidates 0", "from 1 up"),
    ],
)
def test_bad_usage_is_refused_before_anything_runs(cli, word_file, options, message):
    run = cli("compare", word_file(WORDS), *options.split())
    assert (run.status, run.out) == (2, "")
    assert message in run.err
    assert "Running" not in run.err


def test_ctrl_c_skips_the_remaining_strategies(cli, word_file, plug_in):
    plug_in(lambda graph, budget: signal.raise_signal(signal.SIGINT) or Outcome([0]))
    strategies = "--strategy", "signal:mine", "--strategy", "exact"
    answer = cli("compare", word_file(WORDS), *strategies, "--json").json
    assert (len(answer["runs"]), answer["skipped"]) == (1, {"exact": "interrupted"})


def test_a_bound_that_another_chain_beats_is_rejected(cli, word_file, plug_in):
    plug_in(lambda graph, budget: Outcome([0], bound=1))
    run = cli("compare", word_file(WORDS), "--strategy", "signal:mine", "--strategy", "exact")
    assert run.status == 2
    assert "a bound of 1, but exact found a chain worth 3" in run.err


def test_the_table_tells_a_certified_optimum_from_a_claimed_one(cli, word_file):
    out = cli("compare", word_file(WORDS), "--strategy", "ilp", "--strategy", "exact").out
    assert 0 < out.index("claimed optimal") < out.index("certified optimal")


def test_a_weighted_graph_is_compared_in_its_own_units(cli, word_file, plug_in):
    plug_in(lambda graph, budget: Outcome([0]))
    roads = word_file(["source,target,km", "a,b,0.25", "c,b,1.5"], "roads.csv")
    arguments = roads, "--weight", "km", "--undirected", "--strategy", "signal:mine"
    run = cli("compare", *arguments, "--strategy", "exact", "--json")
    assert (run.json["bound"], run.json["runs"][0]["gap"]) == (1.75, 0)
    assert "cannot honour --undirected or --weight" in run.err
    assert "1.75" in cli("compare", *arguments, "--strategy", "exact").out


def test_in_python_it_is_a_table_of_labelled_strategies():
    table = compare(WORDS, {"mine": Greedy(seed=2), "best": "exact"}).set_index("strategy")
    assert list(table.index) == ["mine", "best"]
    assert table["gap"]["mine"] == 3 - table["length"]["mine"]
    assert list(table["time_to_proof"].notna()) == [False, True]

    table = compare(WORDS, ["balance", "exact"], Question(closed=True))
    assert (list(table["strategy"]), list(table.attrs["skipped"])) == (["exact"], ["balance"])


def test_any_option_of_a_built_in_strategy_can_be_set_by_name(cli, word_file):
    options = "--option", "solver=cbc", "--option", "local-search=false"
    both = "--strategy", "ilp", "--strategy", "exact"
    ilp, exact = cli("compare", word_file(WORDS), *both, *options, "--json").json["runs"]
    assert (ilp["solver"], exact["status"]) == ("cbc", "optimal")
    assert (
        "expected true or false" in cli("compare", word_file(WORDS), "--option", "splicing=2").err
    )


def test_the_figure_names_each_strategy_and_a_bad_name_is_refused_first(cli, word_file, tmp_path):
    arguments = "compare", word_file(WORDS), "--strategy", "balance", "--strategy", "exact"
    assert cli(*arguments, "--figure", tmp_path / "gaps.svg").status == 0
    figure = (tmp_path / "gaps.svg").read_text()
    assert all(
        text in figure for text in ("At the bound: exact", "balance", "0, certified optimal")
    )
    refused = cli(*arguments, "--figure", tmp_path / "gaps.txt")
    assert (refused.status, "Running" in refused.err) == (2, False)


def test_a_notebook_draws_the_table_but_not_a_part_of_it():
    table = compare(WORDS, ["greedy", "balance"])
    assert "<table" in table._repr_html_()
    assert "<img" in table._repr_html_()
    assert "<img" not in table[["strategy", "gap"]]._repr_html_()


def test_a_method_that_lost_to_its_fallback_does_not_look_like_a_tie(cli, tmp_path):
    both = "--strategy", "bridge-aware", "--strategy", "exact"
    out = cli("compare", "croatian-counts", *both, "--figure", tmp_path / "gaps.svg").out
    assert "26,546" in out
    assert "By itself bridge-aware is 3 behind the plain sweep" in out
    assert "6 (its fallback: 3)" in (tmp_path / "gaps.svg").read_text()


def test_a_negative_optimum_is_not_refuted_by_finding_no_chain():
    def nothing(graph, budget):
        return Outcome([])

    nothing.honours = ["weight", "negative"]
    table = compare([("a", "b", -2), ("b", "c", -3)], [nothing, "exact", "greedy"], weight="weight")
    assert list(table["shortfall"].fillna(-1)) == [-1, 0]
    assert (table["value"][1], table["gap"][1]) == (-2, 0)
    assert "negative weights" in table.attrs["skipped"]["greedy"]
