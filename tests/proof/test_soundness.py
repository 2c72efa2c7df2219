"""Version 2's networks and steps never prove too much, whatever a forger writes."""

import random
import re
from decimal import Decimal
from itertools import product
from pathlib import Path

import numpy as np
import pytest

from kaladont import Question, Rejected, build_graph, load, solve, verify
from kaladont.flow.chains import ChainNetwork
from kaladont.flow.core import Core
from kaladont.flow.subtours import Pieces
from kaladont.proof import checker
from kaladont.proof.verification import checker_network, format_certificate
from kaladont.words.languages import __file__ as LANGUAGES
from kaladont.words.writing import format_list
from tests.oracle import random_problem

SAMPLES = Path(__file__).with_name("version2")


def arcs_of(core):
    network = core.network
    columns = core.nodes[network.tail], core.nodes[network.head], network.weight, network.tag
    return list(zip(*(column.tolist() for column in columns), strict=True))


def every_trail(network):
    """Yield each flow that is a chain, by trying all."""
    free = np.flatnonzero(~network.is_visit)
    for counts in product(*(range(network.upper[arc] + 1) for arc in free)):
        flow = np.zeros_like(network.upper)
        flow[free] = counts
        flow = network.with_visits(flow)
        if network.admits(flow):
            label = Pieces(network, flow).label[network.tail[flow > 0]]
            if not label.any() and (Pieces(network, flow).flow >= flow).all():
                yield flow


def random_cut(rng, arcs, size):
    def some_arcs():
        return [
            ",".join(map(str, arc)) for arc in rng.sample(arcs, rng.randint(1, min(3, len(arcs))))
        ]

    nodes = [str(node) for node in rng.sample(range(size), rng.randint(1, min(3, size)))]
    return rng.choice(
        [
            ["cut", *(f"{arc}:{rng.randint(-1, 3)}" for arc in some_arcs()), *nodes],
            ["bypass", some_arcs()[0], str(rng.randrange(size)), *nodes],
            ["parity", *some_arcs()[: rng.randint(0, 3)], *nodes],
            ["colour", str(rng.randrange(5)), *nodes],
            ["group", *some_arcs()],
        ]
    )


def test_the_checker_and_the_solver_build_the_same_network():
    for seed in range(1000):
        problem = random_problem(seed)
        graph = build_graph(problem.edges, problem.question)
        core, theirs = Core(ChainNetwork(graph).network), checker_network(graph)
        limits = zip(core.network.lower.tolist(), core.network.upper.tolist(), strict=True)
        ours = dict(zip(arcs_of(core), limits, strict=True))
        if any(arc[0] == checker.SOURCE for arc in [*ours, *theirs.upper]):
            assert ours == {a: (theirs.lower[a], n) for a, n in theirs.upper.items()}, seed


def test_every_cut_that_the_checker_accepts_holds_for_every_trail():
    accepted = dict.fromkeys(["cut", "bypass", "parity", "colour", "group"], 0)
    for seed in range(400):
        rng, problem = random.Random(seed), random_problem(seed, most=5)
        graph = build_graph(problem.edges, problem.question)
        core = Core(ChainNetwork(graph).network)
        network, arcs = core.network, arcs_of(core)
        if not problem.optimum or np.prod(network.upper[~network.is_visit] + 1) > 1500:
            continue
        bound = rng.randrange(3)  # colour cuts need hold only for the trails that beat it
        proof = checker.Proof(checker_network(graph), bound)
        trails = np.array(list(every_trail(network)))[:, [arcs.index(arc) for arc in proof.arcs]]
        trails = trails[trails @ [arc[2] for arc in proof.arcs] > bound]
        for _ in range(100):
            kind, *fields = random_cut(rng, arcs, proof.network.size)
            try:
                getattr(proof, kind)(fields)
            except (Rejected, ValueError):
                continue
            accepted[kind] += 1
            constant, terms = proof.cuts[-1]
            sums = constant + sum(factor * trails[:, arc] for arc, factor in terms())
            assert np.all(sums >= 0), (seed, kind, fields)
    assert all(accepted.values())


def forged(steps, rng, arcs, size):
    """Change a number, or put in a cut and lean on it."""
    steps = list(steps)
    at = rng.randrange(len(steps))
    if rng.random() < 0.5:
        number = rng.choice(list(re.finditer(r"-?\d+", steps[at])))
        other = rng.choice([0, 1, -1, int(number[0]) + rng.randint(-2, 2), -int(number[0])])
        steps[at] = steps[at][: number.start()] + str(other) + steps[at][number.end() :]
        return steps
    cuts = sum(step.startswith(("cut", "bypass", "parity", "colour", "group")) for step in steps)
    scale = int(steps[-1].split()[1]) if steps[-1].startswith("close") else 1
    last = f"{steps[-1]} c{cuts}:{scale * rng.randint(1, 3)}"
    return [*steps[:-1], " ".join(random_cut(rng, arcs, size)), last]


def test_no_forgery_proves_a_bound_below_the_optimum():
    for seed in range(200):
        rng, problem = random.Random(seed), random_problem(seed)
        if problem.optimum is None:
            continue
        result = solve(problem.edges, question=problem.question)
        graph, network = result.graph, checker_network(result.graph)
        value = int(graph.weight[result.trail].sum())
        for attempt in range(15):
            steps = forged(result.proof, rng, list(network.upper), network.size)
            false = format_certificate(
                graph, value - 1 if value else None, steps if attempt else result.proof
            )
            with pytest.raises(Rejected):
                verify(problem.edges, None, false, problem.question)


def test_the_checker_alone_accepts_every_answer_from_the_files():
    for seed in range(200):
        problem = random_problem(seed)
        result = solve(problem.edges, question=problem.question)
        listed = format_list(problem.edges).decode()
        said = checker.check(listed, result.chain_text(), result.certificate, LANGUAGES)
        if problem.optimum is None:
            assert said.startswith("No chain exists"), seed
        else:
            assert Decimal(re.match("The chain is worth (.*?),", said)[1]) == problem.optimum, seed


@pytest.mark.parametrize("undirected", [False, True])
def test_the_checker_alone_reads_an_edge_list_with_awkward_text(undirected):
    names = ["=a", 'say "b"', "c, d", "'=e", "-1", "Ž\nž"]
    rng = random.Random(0)
    rows = [
        (*rng.choices(names, k=2), {"km": rng.random(), "line": rng.choice(names)})
        for _ in range(14)
    ]
    edges = load(rows + rows[:2], weight="km", group="line")
    result = solve(
        edges, question=Question(undirected=undirected, exclude=[edges.labels(slice(1))[0]])
    )
    assert checker.check(edges.format_list(), result.chain_text(), result.certificate)


def test_a_list_with_rows_both_ways_verifies_whichever_the_question_names():
    for seed in range(150):
        rng = random.Random(seed)
        edges = load([tuple(rng.choices("abc", k=2)) for _ in range(6)])
        labels = edges.labels(slice(None))
        named = {"first": rng.choice(labels), "last": rng.choice(labels)}
        named |= {"require": [rng.choice(labels)], "exclude": [rng.choice(labels)]}
        question = Question(undirected=True, **dict(rng.sample(sorted(named.items()), 2)))
        result = solve(edges, question=question)
        assert verify(edges, result.chain or None, result.certificate, question), seed
        assert checker.check(edges.format_list(), result.chain_text(), result.certificate), seed


@pytest.mark.parametrize("name", ["weighted", "simple", "bipartite", "grouped"])
def test_a_stored_certificate_of_version_2_still_holds(name):
    texts = [(SAMPLES / f"{name}-{part}.txt").read_text() for part in ("list", "chain", "proof")]
    assert "none is better" in checker.check(*texts)
