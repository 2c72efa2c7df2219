"""The two methods of `exact` for simple chains: tables, and the search by SAT."""

import random
import signal
import threading
from dataclasses import replace
from itertools import permutations, product

import networkx as nx
import pytest

from kaladont import Question, Reading, Rules, generate, load, solve, verify
from kaladont.proof.checker import Rejected
from kaladont.strategies.exact import Exact
from tests.oracle import WEIGHTS, Problem, best_value, random_question

PATH = Question(undirected=True, simple=True)
CYCLE = replace(PATH, closed=True)


def simple_problem(seed):
    """Return a problem about simple chains, with loops, parallel edges and opposite arcs."""
    rng = random.Random(seed)
    pairs = rng.choices(list(product("abcdefg"[: rng.randint(2, 7)], repeat=2)), k=seed % 11 + 1)
    weigh = WEIGHTS[rng.choice(list(WEIGHTS))] if rng.random() < 0.5 else lambda _: 1
    weight = {f"{a}{at}{b}": weigh(rng) for at, (a, b) in enumerate(pairs)}
    undirected = rng.random() < 0.5
    if not undirected and rng.random() < 0.5:
        weight |= {f"{word[-1]}x{word[1:-1]}{word[0]}": w for word, w in weight.items()}
    words = sorted(weight)
    question = random_question(seed, words)
    question = replace(question, undirected=undirected, simple=True, objective="words")
    edges = load(words, Rules(overlap=1), weight=weight)
    return Problem(words, edges, question, best_value(words, question, weight))


def with_proof(certificate, bound, steps):
    claim = certificate.splitlines()[1:4]
    return "\n".join(["kaladont-certificate 3", *claim, f"bound {bound}", *steps])


@pytest.mark.parametrize(("tables", "sat"), list(product([True, False], repeat=2)))
def test_simple_chains_equal_brute_force_with_either_method_on_or_off(tables, sat):
    for seed in range(150 if tables or sat else 50):
        problem = simple_problem(seed)
        result = solve(problem.edges, Exact(tables=tables, sat=sat), problem.question)
        assert result.status == ("infeasible" if problem.optimum is None else "optimal"), seed
        assert result.value == (problem.optimum or 0), seed


def test_no_order_and_no_prices_make_tables_prove_a_false_bound():
    for seed in range(200):
        problem, rng = simple_problem(seed), random.Random(seed)
        result = solve(problem.edges, question=problem.question)
        if not problem.optimum:
            continue
        nodes = range(2 + len(result.graph.keys) * (1 if problem.question.undirected else 2))
        best = int(result.graph.weight[result.trail].sum())
        terms = [f"{node}:{rng.randint(-1, 3) * rng.choice([1, best])}" for node in nodes]
        order = map(str, rng.choices(nodes, k=rng.randint(0, 12)))
        step = " ".join(["table", str(rng.randint(0, 3)), *terms, *order])
        forged = with_proof(result.certificate, best - 1, [step])
        with pytest.raises(Rejected, match="step 1 does not rule out"):
            verify(problem.edges, None, forged, problem.question)


@pytest.mark.parametrize(
    ("step", "question", "fault"),
    [
        ("table 1 2 3", Question(undirected=True), "does not apply"),
        ("table", PATH, "malformed"),
        ("table 1 x", PATH, "malformed"),
        ("table 1 -2", PATH, "malformed"),
        ("table -1", PATH, "negative scale"),
        ("table 1 c0:1", PATH, "names what is not there"),
    ],
)
def test_a_damaged_table_step_is_rejected(step, question, fault):
    graph = nx.petersen_graph()
    forged = with_proof(solve(graph, question=question).certificate, 99, [step])
    with pytest.raises(Rejected, match=fault):
        verify(graph, None, forged, question)


def test_a_table_step_needs_version_3_and_no_other_proof_gets_it():
    graph = nx.petersen_graph()
    certificate = solve(graph, question=CYCLE).certificate
    assert certificate.startswith("kaladont-certificate 3")
    assert "\ntable " in certificate
    with pytest.raises(Rejected):
        verify(graph, None, certificate.replace("certificate 3", "certificate 2"), CYCLE)
    assert solve(graph, question=PATH).certificate.startswith("kaladont-certificate 2")


def test_the_checker_refuses_tables_over_its_limits():
    graph = nx.complete_graph(40)
    forged = with_proof(solve(graph, question=CYCLE).certificate, 39, ["table 1 2 3 4"])
    with pytest.raises(Rejected, match="over the limits"):
        verify(graph, None, forged, CYCLE)


@pytest.mark.parametrize(
    ("family", "size", "seed", "optimum"),
    [
        ("maze", 30, 1, 474),
        ("maze", 30, 2, 442),
        ("petersen", 65, 1, 129),
        ("petersen", 101, 1, 201),
        ("divisors", 100, 1, 76),  # OEIS A337125, which counts nodes
        ("divisors", 150, 1, 111),
    ],
)
def test_known_optima_are_proved(family, size, seed, optimum):
    instance = generate(family, size, seed)
    question = replace(PATH, closed=instance.closed, start=instance.start, end=instance.end)
    result = solve(instance, question=question)
    assert result.value == result.bound == optimum


def test_a_maze_whose_arcs_go_both_ways_needs_no_branching():
    arcs = [arc for edge in generate("maze", 30, 2).rows for arc in permutations(edge)]
    result = solve(arcs, question=Question(simple=True, start="1", end="900"))
    assert (result.value, result.bound, "cases" in result.details) == (442, 442, False)


def test_a_hidden_path_through_a_wide_graph_is_found_without_branching():
    result = solve(generate("cubic", 300), Exact(local_search=False), PATH)
    assert (result.value, result.bound, "cases" in result.details) == (299, 299, False)


@pytest.mark.parametrize(
    ("name", "question", "optimum"),
    [
        ("kalp/maze_one", Question(simple=True, start="1", end="1600"), 324),
        ("kalp/maze_two", Question(simple=True, start="1", end="1600"), 304),
        ("kalp/maze_three", Question(simple=True, start="1", end="1600"), 292),
        ("fhcp/graph12", CYCLE, 132),  # narrow
        ("fhcp/graph192", CYCLE, 1146),  # wide
        ("tsplib/alb1000", CYCLE, 1000),
    ],
)
def test_published_graphs_are_proved(dataset, name, question, optimum):
    result = solve(dataset(name), question=question)
    assert result.value == result.bound == optimum


@pytest.mark.parametrize("part", [1, 101, 288])
def test_the_longest_cycle_of_a_snark_misses_one_node(dataset, part):
    result = solve(load(dataset("snarks42"), reading=Reading(part=part)), question=CYCLE)
    assert result.value == result.bound == 41


@pytest.mark.parametrize("strategy", [Exact(tables=False), Exact(sat=False)])
def test_ctrl_c_ends_either_method_with_a_chain_and_a_certified_bound(strategy):
    graph = load(generate("petersen", 1205))
    ctrl_c = threading.Timer(0.1, signal.raise_signal, [signal.SIGINT])

    def progress(value, bound):
        if not ctrl_c.ident:
            ctrl_c.start()

    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        result = solve(graph, strategy, CYCLE, progress=progress)
    finally:
        ctrl_c.cancel()
        signal.signal(signal.SIGINT, previous)
    assert result.interrupted
    assert 0 < result.value <= 2409 <= verify(graph, None, result.certificate, CYCLE).bound
