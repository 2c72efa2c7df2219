import csv
import io
import re

import networkx as nx
import pytest

from kaladont.analysis import report
from kaladont.tables import datasets

WORDS = ["kava", "kakva", "vaza", "zaka", "kalodont", "=1+ka", "[red]x", "kg"]

# The bigram multigraph of the Croatian dictionary, as computed by a separate program.
CROATIAN = {
    "words": 159836,
    "keys": 519,
    "key_pairs": 20499,
    "loop_words": 847,
    "weak_components": 8,
    "bridges_in_largest_component": 45,
    "bridges": 46,  # the other one is "wtf", the only word of its component
    "top_sources": {"pr": 13424, "po": 4620, "ne": 4064},
    "top_sinks": {"ic": -14189, "in": -9960, "ov": -9313},
    "dead_endings": 85,
    "game_ending_words": 1155,
    "optimal_ends": [["kn", "cb"], ["kn", "ds"], ["kn", "ea"]],
    "optimal_ends_complete": True,
    "length": 26552,
}
OUTSIDE = ["kg", "mg", "vb", "wtf", "www", "xu", "xxx"]


def rows(text):
    return list(csv.DictReader(io.StringIO(text)))


def test_the_croatian_facts(cli):
    source = "croatian" if datasets.find("croatian") else "croatian-counts"
    facts = cli("stats", source, "--json", "--top", 3).json
    assert {name: facts[name] for name in CROATIAN} == CROATIAN
    outside = OUTSIDE if source == "croatian" else [f"{w[:2]},{w[-2:]}" for w in OUTSIDE]
    assert facts["outside_largest_component"] == outside
    assert facts["top_dead_endings"]["nt"] == 298
    assert sum(facts["fates"].values()) == 159836
    assert facts["missing_words"][0]["length"] == facts["other_missing_words_at_most"] > 26552


def test_the_count_table_has_the_figures_of_the_dictionary(cli):
    table = rows(cli("stats", "croatian-counts", "--table", "summary").out)
    figures = {row["figure"]: int(row["value"]) for row in table}
    assert figures.pop("strong_components") == 191
    assert figures == {name: CROATIAN[name] for name in figures}


def test_the_best_croatian_start_is_only_the_120th_largest_source(cli):
    table = rows(cli("stats", "croatian-counts", "--table", "keys").out)
    imbalance = {row["key"]: int(row["imbalance"]) for row in table}
    assert sorted(imbalance.values(), reverse=True)[119] == imbalance["kn"] == 163


def test_the_story_of_pr(cli):
    told = cli("stats", "croatian-counts", "--key", "PR").out
    assert '"pr" begins 13,426 words and ends 2, so at most 3 of the 13,426 can be played.' in told


def test_the_report_prints_keys_as_they_are(cli, word_file):
    run = cli("stats", word_file(WORDS))
    assert run.status == 0
    assert "The longest chain plays 5 of 8 words (62.5%)." in run.out
    assert "Outside the largest component: [red]x and kg" in run.out


@pytest.mark.parametrize("name", report.TABLES)
@pytest.mark.parametrize("words", [WORDS, ["kg"]], ids=["several", "one"])
def test_every_table_is_csv_in_which_no_cell_is_a_formula(name, words, cli, word_file):
    run = cli("stats", word_file(words), "--table", name)
    table = list(csv.reader(io.StringIO(run.out)))
    assert run.status == 0
    assert len(set(map(len, table))) == 1
    assert not [cell for row in table for cell in row if cell.startswith("=")]


def test_files_are_written_beside_the_report(cli, word_file, tmp_path):
    files = "--csv", tmp_path / "keys.csv", "--graphml", tmp_path / "graph.xml"
    assert cli("stats", word_file(WORDS), *files, "--json").json["words"] == 8
    assert rows((tmp_path / "keys.csv").read_text())[0]["key"] == "'=1"
    assert nx.read_graphml(tmp_path / "graph.xml").edges["ka", "va"]["count"] == 2


def test_a_chain_that_is_not_proved_optimal_is_not_called_the_longest(cli):
    stats = "stats", "family:grid:12", "--time-limit", 0
    assert "is not proved optimal (bound " in cli(*stats).out
    assert "not proved optimal" in cli(*stats, "--table", "fates").err
    facts = cli(*stats, "--json").json
    assert (facts["optimal_ends"], facts["optimal_ends_complete"]) == ([], False)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--key", "kq"], "begins or ends with 'kq'"),
        (["--avoid", "ka", "--avoid", "va", "--avoid", "[r", "--avoid", "kg"], "is excluded"),
        (["--top", "0"], "a whole number from 1 up"),
        (["--time-limit", "-1"], "number of seconds"),
        (["--table", "keys", "--json"], "Leave out one"),
        (["--table", "fates", "--key", "ka"], "--table words"),
        (["--table", "joint"], "Name a second"),
        (["words.txt", "--key", "ka"], "only the joint table"),
        (["--csv", "words.txt"], "would replace the input"),
    ],
)
def test_bad_options_get_a_plain_message(options, message, cli, word_file, monkeypatch):
    monkeypatch.chdir(word_file(WORDS).parent)
    run = cli("stats", "words.txt", *options)
    assert (run.status, run.out) == (2, "")
    assert message in run.err


ROADS = ["source,target,km,name", "A,B,1.5,x", "B,C,2,y", "C,A,1,z", "A,D,9,x", "E,F,1,w"]


@pytest.mark.parametrize(
    ("options", "chain", "not_analysed"),
    [
        ([], "The longest chain takes 4 of 5", []),
        (["--weight", "km"], "The heaviest chain takes 4 of 5", ["endpoints"]),
        (["--group", "name"], "The longest chain takes 3 of 5", ["endpoints"]),
        (["--simple"], "The longest simple chain takes 3 of 5", ["endpoints"]),
        (["--undirected"], "The longest chain takes 4 of 5", ["imbalance", "optima", "endpoints"]),
    ],
)
def test_a_graph_gets_all_that_is_meaningful(options, chain, not_analysed, cli, word_file):
    stats = "stats", word_file(ROADS, "roads.csv"), *options
    told = cli(*stats).out.partition("\n")[2]
    assert told.startswith(chain)
    assert "Where the edges go" in told
    assert ("Largest sources" in told) == ("imbalance" not in not_analysed)
    assert not re.search(r"word|key|prefix|suffix", told.partition("Not analysed")[0])

    facts = cli(*stats, "--json").json
    assert [part for part in facts["not_analysed"] if part != "missing_words"] == not_analysed
    assert all(reason in told for reason in facts["not_analysed"].values())
    assert (facts["words"], sum(facts["fates"].values())) == (5, 5)
    assert cli(*stats, "--key", "A", "--json").json["story"].startswith('"A" ')


def test_two_sources_give_the_joint_table(cli, word_file):
    both = "stats", word_file(["kava", "kasa"], "a.txt"), word_file(["=1ka"], "b.txt")
    both += ("--format", "lines")
    assert 'differ most at "ka", whose imbalance is +100% of a.txt' in cli(*both).out
    table = rows(cli(*both, "--table", "joint").out)
    assert [(row["key"], row["difference"]) for row in table[:2]] == [
        ("ka", "200.0"),
        ("'=1", "-100.0"),
    ]
    assert cli(*both, "--json", "--top", 1).json["top"][0]["in_degree_2"] == 1


def test_the_report_tells_which_words_all_optimal_chains_share(cli, word_file):
    stats = "stats", word_file(["kava", "kakva", "vaza", "lomi"])
    tally = {"always": 1, "sometimes": 2, "never": 1, "undecided": 0}
    assert cli(*stats, "--json").json["optima"] == tally
    assert re.search(r"in every one +1\s+in some +2\s+in none +1\s+Starts", cli(*stats).out)
    table = rows(cli(*stats, "--table", "optima").out)
    assert [row["word"] for row in table if row["verdict"] == "always"] == ["vaza"]


def test_a_huge_list_that_has_no_time_left_skips_the_pairs_and_says_so(cli, word_file):
    edges = word_file(["source,target", *(f"a{n},b{n}" for n in range(10_001))], "edges.csv")
    skipped = cli("stats", edges, "--time-limit", 0, "--json").json["not_analysed"]
    assert list(skipped) == ["optima", "endpoints", "missing_words"]
    assert all(reason.startswith("Time ran out") for reason in skipped.values())


def test_a_budget_is_honoured_and_blamed(cli, word_file):
    asked = word_file(ROADS, "roads.csv"), "--at-most", "km=3"
    facts = cli("stats", *asked, "--json").json
    assert (facts["length"], facts["fates"]["blocked_by_limit"]) == (2, 3)
    assert "also limited by --at-most." in " ".join(cli("explain", *asked).out.split())
