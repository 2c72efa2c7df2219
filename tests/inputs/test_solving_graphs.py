import subprocess
import sys
from decimal import Decimal

import networkx as nx
import pandas as pd
import pytest

from kaladont import Question, load, solve, verify
from kaladont.proof import checker

ROWS = [("=a", "b, c", "1.50"), ("b, c", 'say "d"', "2"), ("=a", 'say "d"', "0"), ("#e", "=a", "4")]


def test_a_graphs_edges_are_chained_and_not_the_names_of_its_nodes():
    graph = nx.MultiDiGraph([("ab", "cd"), ("ab", "cd"), ("cd", "ab"), ("bc", "ab")])
    result = solve(graph, question=Question(last=("ab", "cd", 1)))
    assert result.chain == (("bc", "ab", 0), ("ab", "cd", 0), ("cd", "ab", 0), ("ab", "cd", 1))
    assert verify(graph, result.chain).length == verify(graph, result.to_frame()).length == 4


@pytest.mark.parametrize("canonical", [False, True])
def test_the_stand_alone_checker_reads_a_plain_list_and_the_canonical_one(canonical, tmp_path):
    files = [tmp_path / name for name in ("list.csv", "chain.csv", "certificate")]
    frame = pd.DataFrame(ROWS, columns=["from", "to", "km"]).replace(
        "#e", "#e" if canonical else "e"
    )
    files[0].write_text(load(frame).format_list() if canonical else frame.to_csv(index=False))
    result = solve(files[0], question=Question(undirected=True), weight="km")
    files[1].write_text(result.chain_text())
    files[2].write_text(result.certificate)
    run = subprocess.run([sys.executable, "-I", checker.__file__, *files], capture_output=True)
    assert (result.value, run.stderr) == (Decimal("7.5"), b"")
    assert b"worth 7.5" in run.stdout


def test_sling_blade_runner_has_328_titles(dataset):
    result = solve(f"overlaps:{dataset('movies')}", question=Question(simple=True))
    assert (result.length, result.status) == (327, "optimal")
