import tomllib
from pathlib import Path

import pytest

from kaladont import solve, verify
from kaladont.proof import checker

KNOWN = tomllib.loads(Path(__file__).with_name("known_results.toml").read_text())
ROWS = KNOWN["easy"] + KNOWN["hard"] + KNOWN["questions"]


@pytest.mark.parametrize("row", ROWS, ids=lambda row: f"{row['source']} {row['options']}")
def test_the_known_optimum_is_found_and_its_certificate_verifies(row, cli, dataset, tmp_path):
    dataset(row["source"])
    files = "--chain", tmp_path / "chain", "--certificate", tmp_path / "certificate"
    arguments = row["source"], *row["options"].split(), *files, "--json"

    solved = cli("solve", *arguments).json
    assert (solved["value"], solved["status"]) == (row["optimum"], "optimal")
    assert solved["flow_bound"] == row.get("flow_bound", row["optimum"])
    assert cli("verify", *arguments).json["bound"] == row["optimum"]


@pytest.mark.parametrize(
    "row", KNOWN["graphs"], ids=lambda row: f"{row['source']} {row['options']}"
)
def test_a_known_graph_is_solved_and_the_checker_alone_accepts_it(row, cli, dataset, tmp_path):
    if needs := row.get("needs", row["source"]):
        dataset(needs)
    listed, chain, certificate = (tmp_path / name for name in ("list", "chain", "certificate"))
    options = row["options"].split()
    arguments = row["source"], *options, "--chain", chain, "--certificate", certificate, "--json"

    solved = cli("solve", *arguments, "--time-limit", 600).json
    assert (solved["value"], solved["status"]) == (row["optimum"], "optimal")
    assert cli("verify", *arguments).json["bound"] == row["optimum"]
    reading = [option for option in options if option not in ("--simple", "--undirected")]
    cli("words", row["source"], *reading, "--output", listed)
    assert checker.check(
        *(path.read_text(encoding="utf-8") for path in (listed, chain, certificate))
    )


TILES = {"aeilnorstu": 1, "dg": 2, "bcmp": 3, "fhvwy": 4, "k": 5, "jx": 8, "qz": 10}


def test_the_best_scrabble_chain_is_certified(dataset):
    def score(word):
        return sum(value for letter in word for tiles, value in TILES.items() if letter in tiles)

    result = solve(dataset("unixdict"), weight=score)
    verdict = verify(dataset("unixdict"), result.chain, result.certificate, weight=score)
    assert verdict.value == verdict.bound == KNOWN["weighted"]["scrabble"]


def test_weights_from_a_hundred_thousand_to_a_billion_are_certified(cli, dataset, word_file):
    words = dataset("google-10000").read_text().split()
    rows = (f"{word},{10**9 // line}" for line, word in enumerate(words, 1))
    table = word_file(["word,zipf", *rows], "zipf.csv")
    answer = cli("solve", table, "--weight", "zipf", "--json").json
    assert answer["value"] == answer["bound"] == KNOWN["weighted"]["zipf"]
    assert answer["certified"]
