import json
import os
import shutil
import subprocess
import sys
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
import pytest

import kaladont
from kaladont import Budget, InputError, Question, build_graph, load, solve
from kaladont.flow.chains import ChainNetwork
from kaladont.flow.core import Core
from kaladont.flow.subtours import Pieces
from kaladont.strategies.local_search import LocalSearch, good_chain, prepare
from kaladont.strategies.local_search.landscape import Landscape
from tests.oracle import random_problem, random_side_problem

PATH = Question(undirected=True, simple=True)
solved_problem = cache(random_problem)


@pytest.fixture
def in_python(monkeypatch):
    """Run the inner loops uncompiled, where a place out of range is an error."""
    monkeypatch.setenv("NUMBA_DISABLE_JIT", "1")


def network_of(edges, question=None):
    return ChainNetwork(build_graph(edges, question or Question())).network


def is_chain(network, flow):
    return network.admits(flow) and (Pieces(network, flow).trail() == flow).all()


def test_small_problems_are_nearly_all_solved_under_every_option(in_python):
    missed = []
    for seed in range(200):
        problem = solved_problem(seed)
        result = solve(problem.edges, LocalSearch(effort=30), question=problem.question)
        assert bool(result.length) == (problem.optimum is not None), seed
        if result.length and result.value != problem.optimum:
            assert result.value < problem.optimum, seed
            missed.append(seed)
    assert len(missed) <= 2, missed


def test_no_time_is_enough_for_a_chain_that_requires_no_edge(in_python):
    for seed in range(500):
        problem = solved_problem(seed)
        question = problem.question
        if question.require or (question.simple and question.named_words()):
            continue
        chains = ChainNetwork(build_graph(problem.edges, question))
        flow = good_chain(chains.network, Budget(0))
        found = flow is not None and len(chains.trail(flow)) > 0
        assert found == (problem.optimum is not None), seed


def test_chains_keep_the_tightened_limits_of_a_core(in_python):
    for seed in range(200):
        rng, problem = np.random.default_rng(seed), solved_problem(seed)
        network = network_of(problem.edges, problem.question)
        if len(network.tail):
            network = Core(network).network
        closed, forced = rng.random((2, len(network.tail))) < [[0.15], [0.04]]
        upper = np.maximum(network.upper - closed, network.lower)
        network = replace(network, upper=upper, lower=network.lower | (forced & (upper > 0)))
        flow = good_chain(network, Budget(), seed, effort=20)
        assert flow is None or is_chain(network, flow), seed


@pytest.mark.parametrize(
    ("source", "question", "optimum"),
    [
        ("grid:40", Question(), 324),
        ("cycles:200", Question(), 100),
        ("islands:20", Question(), 109),
        ("streets:20", Question(undirected=True), 32_150),
        ("cubic:1000", PATH, 999),
        ("sparse:400", PATH, 257),
        ("holes:20", PATH, 296),
        ("petersen:35", replace(PATH, closed=True), 69),
    ],
)
def test_every_family_comes_within_two_percent(source, question, optimum):
    prepare()
    edges = load(f"family:{source}", weight="weight" if "streets" in source else None)
    assert (
        0.98 * optimum <= solve(edges, LocalSearch(effort=20), question=question).value <= optimum
    )


@pytest.mark.parametrize(("source", "question"), [("islands:12", None), ("holes:10", PATH)])
def test_compiled_loops_give_the_same_chain_as_python(source, question, request):
    network = network_of(load(f"family:{source}"), question)
    prepare()
    compiled = good_chain(network, Budget(), seed=3, effort=2)
    request.getfixturevalue("in_python")
    assert (good_chain(network, Budget(), seed=3, effort=2) == compiled).all()
    assert (good_chain(network, Budget(), seed=3, effort=0) != compiled).any()


def test_a_long_path_is_improved_and_each_gain_reported():
    prepare()
    network, values = network_of(load("family:sparse:2000"), PATH), []
    flow = good_chain(network, Budget(), effort=3, report=values.append)
    assert is_chain(network, flow)
    assert values == sorted(set(values))
    assert values[0] < 0.98 * 1294 <= values[-1] == network.weight @ flow


def test_a_start_is_never_lost(in_python):
    network = network_of(load("family:grid:8"))
    start = good_chain(network, Budget(), effort=3)
    again = good_chain(network, Budget(0), seed=1, start=start)
    assert network.weight @ again >= network.weight @ start


def test_no_time_is_enough_for_the_croatian_optimum():
    network = network_of(load("croatian-counts"))
    assert network.weight @ good_chain(network, Budget(0)) == 26_552


def test_crossover_takes_the_better_side_of_each_difference():
    # Between a and b, and again between b and c, there is a short way and a long one.
    edges = [tuple(pair) for pair in ["ab", "ax", "xb", "bm", "mc", "my", "yc"]]
    graph = build_graph(load(edges))
    chains = ChainNetwork(graph)
    names = [graph.keys[u] + graph.keys[v] for u, v in zip(graph.prefix, graph.suffix, strict=True)]

    def flow(*path):
        return chains.flow(np.array([names.index(name) for name in path]))

    mixed = Landscape(chains.network).crossover(
        flow("ax", "xb", "bm", "mc"), flow("ab", "bm", "my", "yc")
    )
    assert (mixed == flow("ax", "xb", "bm", "my", "yc")).all()


def test_small_problems_with_side_constraints_are_mostly_solved(in_python):
    problems = [random_side_problem(seed) for seed in range(80)]
    results = [solve(p.edges, LocalSearch(effort=10), p.question) for p in problems]
    pairs = [(r, p) for r, p in zip(results, problems, strict=True) if p.optimum is not None]
    solved = sum(result.length > 0 and result.value == problem.optimum for result, problem in pairs)
    assert solved >= 0.8 * len(pairs)


def test_a_round_trip_fills_its_budget():
    question = Question(undirected=True, closed=True, start="5_5", at_most={"weight": 3000})
    result = solve("family:streets:20", LocalSearch(effort=2), question, weight="weight")
    assert 2900 <= result.value <= 3000


def test_small_inputs_and_dictionaries_do_not_load_numba():
    script = (
        "import sys, kaladont\n"
        "kaladont.solve('croatian-counts', 'local-search')\n"
        "kaladont.solve('family:grid:4', 'local-search')\n"
        "sys.exit('numba' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0


def test_a_damaged_cache_is_not_run_and_the_slow_search_is_announced(tmp_path):
    prepare()
    shutil.copytree(Path(kaladont.__file__).parent, tmp_path / "kaladont")
    for path in tmp_path.rglob("*.nbc"):
        path.write_bytes(path.read_bytes()[:1000])
    command = [sys.executable, "-m", "kaladont", "solve", "family:grid:30", "--json"]
    command += ["--strategy", "local-search", "--time-limit", "1.5"]
    copy = os.environ | {"PYTHONPATH": str(tmp_path), "NUMBA_CACHE_DIR": ""}
    run = subprocess.run(
        command, cwd=tmp_path, env=copy, capture_output=True, text=True, check=True
    )
    assert json.loads(run.stdout)["length"] > 0
    assert "has not been compiled" in run.stderr


@pytest.mark.parametrize("options", [{"seed": -1}, {"effort": 0.5}, {"effort": "much"}])
def test_bad_options_are_refused(options):
    with pytest.raises(InputError, match="whole number"):
        LocalSearch(**options)
