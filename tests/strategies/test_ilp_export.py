"""The LP and MPS files of `--model`, loaded and solved by three solvers that did not write them."""

import json
import re
import subprocess

import highspy
import pulp
import pytest

from kaladont import Question, load, solve
from kaladont.strategies.ilp import Ilp
from tests.islands import islands


def by_highs(path):
    highs = highspy.Highs()
    highs.silent()
    assert highs.readModel(str(path)) == highspy.HighsStatus.kOk
    highs.run()
    assert highs.getModelStatus() == highspy.HighsModelStatus.kOptimal
    return highs.getObjectiveValue()


def by_cbc(path):
    command = [pulp.PULP_CBC_CMD.pulp_cbc_path, path, "-max", "-solve"]
    log = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert "Optimal solution found" in log
    return float(re.search(r"Objective value: +(\S+)", log)[1])


def by_scip(path):
    model = pytest.importorskip("pyscipopt").Model()
    model.hideOutput()
    model.readProblem(str(path))
    model.optimize()
    assert model.getStatus() == "optimal"
    return model.getObjVal()


@pytest.fixture(params=["model.lp", "model.mps"])
def path(request, tmp_path):
    return tmp_path / request.param


@pytest.mark.parametrize("optimum_of", [by_highs, by_cbc, by_scip])
@pytest.mark.parametrize("formulation", ["cuts", "flow"])
def test_the_exported_model_has_the_same_optimum(path, formulation, optimum_of):
    result = solve([*islands(4, 5), "čaša"], Ilp(formulation=formulation, model=path))
    assert round(optimum_of(path)) == result.value == result.bound


@pytest.mark.parametrize("optimum_of", [by_highs, by_cbc, by_scip])
def test_every_feature_and_any_name_of_a_node_can_be_exported(path, optimum_of):
    odd = "ROWS\nSubject To " + "ž" * 2000
    edges = [(odd, "b", 250.5), ("b", "c", 1), ("c", odd, 2), ("c", "d", 3), ("d", "d", 9)]
    edges = load(edges, weight="weight", group=lambda source, *_: source)
    question = Question(undirected=True, simple=True, closed=True)
    result = solve(edges, Ilp(formulation="flow", model=path), question)
    assert round(optimum_of(path)) == 10 * result.value == 2535
    assert "units of 1e-1" in path.read_text()


def with_row(path, words, limit):
    """Add a row on some words to an LP file, as a user would: by the names in its comments."""
    text = path.read_text()
    legend = re.findall(r'(?m)^\\ (edge_\d+) (".*")$', text)
    names = [name for name, word in legend if json.loads(word) in words]
    row = f"mine: {' + '.join(names)} <= {limit}"
    path.write_text(text.replace("Subject To\n", f"Subject To\n{row}\n"))
    return path


@pytest.mark.parametrize("question", [Question(), Question(first="kaka", last="kakaka")])
def test_a_row_added_to_the_file_counts_each_loop_and_each_end(tmp_path, question):
    words, path = ["kaka", "kakaka", "kamaka", "karika", "kasa", "saka"], tmp_path / "model.lp"
    solve(words, Ilp(model=path), question)
    assert round(by_highs(with_row(path, words, 3))) == 3


def test_a_row_added_to_the_file_lets_no_subtour_in(tmp_path):
    words, path = ["kasa", "salo", "lomi", "milo"], tmp_path / "model.lp"
    assert solve(words, Ilp(model=path)).value == 4
    assert round(by_highs(with_row(path, ["salo"], 0))) == 2


@pytest.mark.parametrize("optimum_of", [by_highs, by_cbc, by_scip])
def test_negative_weights_and_limits_are_exported(path, optimum_of):
    edges = load([("a", "b", -2), ("b", "c", -3), ("c", "c", -1)], weight="weight")
    result = solve(edges, Ilp(model=path), Question(at_least={"edges": 2}))
    assert round(optimum_of(path)) == result.value == -4


def test_long_weights_are_written_in_full_and_without_the_stages(path):
    edges = [("a", "b", "999999999999.12345"), ("a", "c", "999999999999.12344")]
    assert solve(edges, Ilp(model=path), weight="weight").details["stages"] > 1
    text = path.read_text()
    assert "99999999999912345" in text
    assert "window" not in text


def test_the_flow_model_is_whole_even_with_no_time(cli, word_file, tmp_path):
    source, path = word_file(islands(4, 5)), tmp_path / "model.MPS"
    options = "--strategy", "ilp", "--formulation", "flow", "--time-limit", "0"
    cli("solve", source, *options, "--model", path)
    assert round(by_highs(path.rename(tmp_path / "lower.mps"))) == solve(source).value
