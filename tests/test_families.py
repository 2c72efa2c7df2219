import hashlib

import networkx as nx
import pytest

import kaladont
from kaladont import InputError
from kaladont.families import FAMILIES, NAMES, generate

# The known answers were computed on files with these SHA-256 hashes.
HASHES = {
    ("grid", 60, 1): "aa66d69ea896b3cc",
    ("grid", 7, 3): "72f7ede4b83c4a7a",
    ("cycles", 200, 1): "2b6ed49c41e60588",
    ("cycles", 7, 3): "921e2c697ff00df0",
    ("streets", 20, 1): "c10a0f1a94d636fe",
    ("streets", 7, 3): "8e77ccf54a726d4e",
    ("cubic", 1000, 1): "9501684020f8e7b2",
    ("cubic", 7, 3): "7d31cf619f11f2b9",
    ("sparse", 2000, 1): "c678733cf130e028",
    ("sparse", 7, 3): "03372163b551c0b8",
    ("holes", 30, 1): "df6768699ad61c6f",
    ("holes", 7, 3): "5cb52afbef0db863",
    ("petersen", 35, 1): "db619f363ce3f219",
    ("petersen", 7, 3): "e5c31888cc4ea8b6",
    ("maze", 40, 2): "5d0140d0033a4f07",
    ("maze", 7, 3): "a106e3d8a5502e3d",
    ("divisors", 200, 1): "a07a464c9ee14fef",
    ("divisors", 7, 3): "9f869d81dbe1de8b",
    ("islands", 20, 1): "4ece3df14b64dce6",
    ("islands", 7, 3): "93d1141a4a32b260",
}


@pytest.mark.parametrize(("name", "size", "seed"), HASHES)
def test_output_never_changes(cli, name, size, seed):
    run = cli("generate", name, size, "--seed", seed)
    assert (run.status, run.err) == (0, "")
    assert hashlib.sha256(run.out.encode()).hexdigest().startswith(HASHES[name, size, seed])


def test_every_family_is_pinned():
    assert {name for name, _, _ in HASHES} == set(FAMILIES)


def test_the_seed_is_1_unless_given(cli):
    assert kaladont.generate("grid", 5) == generate("grid", 5, 1) != generate("grid", 5, 2)
    assert cli("generate", "grid", 5).out == generate("grid", 5).text()


@pytest.mark.parametrize("name", NAMES)
def test_the_least_size_gives_an_instance(name):
    instance = generate(name, FAMILIES[name.removesuffix("-split")].least)
    assert instance.rows or instance.words
    assert all(len(row) == len(instance.header) for row in instance.rows)


def test_petersen_5_is_the_petersen_graph():
    assert nx.is_isomorphic(nx.Graph(generate("petersen", 5).rows), nx.petersen_graph())


def test_a_split_family_is_the_same_graph_with_one_arc_through_each_node():
    plain, split = generate("holes", 6), generate("holes-split", 6)
    assert (plain.undirected, plain.simple) == (True, True)
    assert (split.undirected, split.simple) == (False, False)
    graph = nx.Graph(plain.rows)
    through = [(f"{node}_in", f"{node}_out") for node in graph]
    between = [(f"{tail}_out", f"{head}_in") for tail, head in graph.to_directed().edges]
    assert sorted(split.rows) == sorted(through + between)


def test_a_written_file_comes_with_the_options_of_its_question(cli, tmp_path):
    path = tmp_path / "petersen.csv"
    run = cli("generate", "petersen", 5, "--output", path)
    assert path.read_text() == generate("petersen", 5).text()
    assert run.err == f"Wrote 15 edges to {path}. Solve it with --undirected --simple --closed.\n"


def test_a_maze_is_asked_from_corner_to_corner(cli, tmp_path):
    run = cli("generate", "maze", 5, "--output", tmp_path / "maze.csv")
    assert run.err.endswith("Solve it with --undirected --simple --start 1 --end 25.\n")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("gird", 5), "Did you mean 'grid'?"),
        (("grid-split", 5), "not 'grid-split'"),
        (("grid", 1), "from 2 to 2,000, not 1"),
        (("grid", 2.5), "whole number"),
        (("islands", 113), "from 1 to 112"),
        (("grid", 5, -1), "seed must be a whole number from 0 up"),
    ],
)
def test_bad_arguments_are_refused(arguments, message):
    with pytest.raises(InputError, match=message):
        generate(*arguments)
