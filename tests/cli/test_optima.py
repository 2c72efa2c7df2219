import math

import pytest
from flint import fmpz

TOY = ["kava", "kakva", "vaza", "lomi"]
CHAINS = [["kakva", "vaza"], ["kava", "vaza"]]


def test_json_has_the_count_and_the_verdicts(cli, word_file):
    run = cli("optima", word_file(TOY), "--json", "--list", 5, "--sample", 3, "--seed", 7)
    expected = {"value": 2, "count": 2, "always": 1, "sometimes": 2, "never": 1, "undecided": 0}
    assert run.status == 0
    assert expected.items() <= run.json.items()
    assert run.json["log10_at_least"] == 0.301029
    assert sorted(run.json["chains"]) == CHAINS
    assert [chain in CHAINS for chain in run.json["samples"]] == [True] * 3
    assert run.json["uniform"]


def test_the_summary_lists_chains_and_names_the_distribution(cli, word_file):
    out = cli("optima", word_file(TOY), "--list", 1, "--sample", 2).out
    assert "exactly 2" in out
    assert "uniform over all optimal chains" in out
    assert out.count(" → vaza\n") == 3


def test_a_closed_question_says_how_rotations_count(cli, word_file):
    out = cli("optima", word_file(["kasa", "saka"]), "--closed").out
    assert "exactly 2 (rotations count as different chains)" in out


def test_weighted_edges_are_listed_with_their_cells(cli, word_file):
    path = word_file(["source,target,km", "A,B,0.5", "B,C,1", "A,C,1.5", "C,D,0"], "roads.csv")
    answer = cli("optima", path, "--weight", "km", "--list", 9, "--json").json
    assert (answer["value"], answer["count"], answer["sometimes"]) == (1.5, 4, 4)
    assert [["A", "C", "1.5"], ["C", "D", "0"]] in answer["chains"]


def test_a_count_too_long_for_a_json_reader_is_a_string_of_digits(cli, word_file):
    path = word_file(["source,target,name", *(f"a,a,n{at}" for at in range(2000))], "loops.csv")
    assert fmpz(cli("optima", path, "--json").json["count"]) == math.factorial(2000)
    assert "(5,736 digits)" in cli("optima", path).out


def test_the_table_and_the_figure_are_written_with_text_as_text(cli, word_file, tmp_path):
    path = word_file(["source,target", "=1+1,$x$", "$x$,c"], "graph.csv")
    table, figure = tmp_path / "table.csv", tmp_path / "figure.svg"
    assert cli("optima", path, "--csv", table, "--figure", figure).status == 0
    assert table.read_text().splitlines() == [
        "edge,source,target,copies,verdict",
        '"$x$,c",$x$,c,1,always',
        "\"'=1+1,$x$\",'=1+1,$x$,1,always",
    ]
    assert "Every edge is in every optimal chain" in figure.read_text()


def test_no_chain_is_the_answer_no(cli, word_file):
    run = cli("optima", word_file(TOY), "--closed", "--json", "--list", 2)
    assert (run.status, run.json["count"], run.json["chains"]) == (1, 0, [])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--undirected"], "Leave out --undirected"),
        (["--seed", 3], "Give --sample"),
        (["--sample", 1, "--seed", -1], "--seed must be"),
        (["--list", 0], "from 1 up"),
        (["--figure", "figure.txt"], ".png, .svg or .pdf"),
    ],
)
def test_bad_options_are_refused(cli, word_file, options, message):
    run = cli("optima", word_file(TOY), *options)
    assert (run.status, run.out) == (2, "")
    assert message in run.err


def test_the_input_is_not_overwritten(cli, word_file):
    path = word_file(TOY)
    assert cli("optima", path, "--csv", path).status == 2
    assert path.read_text().split() == TOY


def test_a_two_way_street_is_walked_once_in_either_direction(cli, word_file):
    path = word_file(["source,target,oneway", "a,b,yes", "b,c,no", "c,a,no", "c,d,no"], "town.csv")
    answer = cli("optima", path, "--one-way", "oneway", "--json").json
    assert (answer["value"], answer["count"]) == (4, 2)  # d-c-a-b-c and c-a-b-c-d
