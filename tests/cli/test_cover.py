import pytest

PARK = ["from,to,km,must", "a,b,0.2,1", "b,c,0.3,1", "c,a,0.4,1", "=d,c,0.1,1", "=d,a,9,0"]
DOOR = 'digraph { __start0 -> shut; shut -> open [label="push"]; shut -> broken [label="kick"] }'


def test_a_route_is_written_as_walked(cli, word_file, tmp_path):
    route, figure = tmp_path / "route.csv", tmp_path / "route.svg"
    options = "--undirected", "--weight", "km", "--required", "must", "--start", "=d", "--open"
    run = cli("cover", word_file(PARK), *options, "--route", route, "--figure", figure, "--json")
    assert [run.json[name] for name in ("value", "bound", "length", "status")] == [
        1,
        1,
        4,
        "optimal",
    ]
    assert route.read_text().splitlines()[:2] == ["source,target,km,must", '"\'=d",c,0.1,1']
    assert "<svg" in figure.read_text()


def test_the_summary_says_what_the_bound_rests_on(cli, word_file):
    assert "(on PyMatching's word)" in cli("cover", word_file(PARK), "--undirected").out
    assert "(proof checked)" in cli("cover", word_file(PARK[:4])).out


def test_resets_part_a_tour_into_test_cases(cli, word_file, tmp_path):
    door = word_file([DOOR], "door.dot")
    answer = cli("cover", door, "--reset", "0.5", "--route", tmp_path / "r.csv", "--json").json
    assert (answer["value"], answer["length"], answer["resets"]) == (3, 2, 2)
    assert (answer["cases"], answer["end"]) == ([["kick"], ["push"]], "shut")
    rows = ["source,target,label,case", "shut,broken,kick,1", "shut,open,push,2"]
    assert (tmp_path / "r.csv").read_text().splitlines() == rows
    assert cli("cover", door, "--reset", 1).out.endswith("case 1\n  kick\n\ncase 2\n  push\n")


def test_without_a_route_the_answer_is_no_and_nothing_is_written(cli, word_file, tmp_path):
    run = cli("cover", word_file([DOOR]), "--route", tmp_path / "route.csv")
    assert (run.status, (tmp_path / "route.csv").exists()) == (1, False)
    assert "'shut,broken,kick'" in run.out
    assert "There is a route under --reset COST" in run.out


def test_chains_of_words_are_parted_by_empty_lines(cli, word_file, tmp_path):
    words = word_file(["jabuka", "kalodont", "orah"])
    assert (
        cli("cover", words, "--chains", "--route", tmp_path / "games", "--json").json["chains"] == 2
    )
    assert (tmp_path / "games").read_text() == "jabuka\nkalodont\n\norah\n"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--reset", "soon", "--start", "a"], "--reset: the weight 'soon' is not a number"),
        (["--chains", "--figure", "x.png"], "Leave out --figure"),
        (["--required", "mast"], "Did you mean 'must'?"),
        (["--required", "km"], "line 2"),
    ],
)
def test_bad_usage_is_refused(options, message, cli, word_file):
    run = cli("cover", word_file(PARK), *options)
    assert (run.status, run.out) == (2, "")
    assert message in run.err
