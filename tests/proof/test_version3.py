"""What version 3 adds never proves too much, and rounding hides nothing."""

import random
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from kaladont import Question, Rejected, build_graph, load, solve, verify
from kaladont.flow.chains import ChainNetwork
from kaladont.flow.core import Core
from kaladont.proof import checker
from kaladont.proof.verification import checker_network, format_certificate
from tests.oracle import random_side_problem
from tests.proof.test_soundness import arcs_of, every_trail, forged


def test_the_checker_and_the_solver_have_the_same_side_constraints():
    for seed in range(400):
        problem = random_side_problem(seed)
        graph = build_graph(problem.edges, problem.question)
        core, theirs = Core(ChainNetwork(graph).network), checker_network(graph)
        arcs, side = arcs_of(core), core.network.side
        if any(arc[0] == checker.SOURCE for arc in [*arcs, *theirs.upper]):
            assert dict(zip(arcs, core.network.upper.tolist(), strict=True)) == theirs.upper, seed
            ours = [({}, most) for most in side.most.tolist()]
            for row, arc, amount in zip(*side.amounts, strict=True):
                ours[row][0][arcs[arc]] = amount
            assert ours == [({a: n for a, n in row.items() if n}, m) for row, m in theirs.side]


def test_every_new_cut_that_the_checker_accepts_holds_for_every_trail():
    accepted = dict.fromkeys(["enter", "parity", "side", "+"], 0)
    for seed in range(500):
        rng, problem = random.Random(seed), random_side_problem(seed, most=5)
        graph = build_graph(problem.edges, problem.question)
        core = Core(ChainNetwork(graph).network)
        network, arcs = core.network, arcs_of(core)
        if problem.optimum is None or np.prod(network.upper[~network.is_visit] + 1) > 600:
            continue
        proof = checker.Proof(checker_network(graph), graph.floor)
        trails = np.array(list(every_trail(network)))[:, [arcs.index(arc) for arc in proof.arcs]]
        names = [",".join(map(str, arc)) for arc in arcs]
        grouped = [name for name, arc in zip(names, arcs, strict=True) if arc[3] > 0] or names
        for _ in range(60):
            nodes = [str(node) for node in rng.choices(range(proof.network.size), k=2)]
            kind, *fields = rng.choice(
                [
                    ["enter", rng.choice(names), *nodes],
                    ["parity", *rng.choices(names, k=rng.randint(0, 2)), *nodes],
                    ["parity", "+".join(rng.choices(grouped, k=2)), nodes[0]],
                    ["side", str(rng.randint(-1, 2))],
                ]
            )
            try:
                getattr(proof, kind)(fields)
            except (Rejected, ValueError, LookupError):
                continue
            accepted["+" if len(set(fields[0].split("+"))) > 1 else kind] += 1
            constant, terms = proof.cuts[-1]
            sums = constant + sum(factor * trails[:, arc] for arc, factor in terms())
            assert np.all(sums >= 0), (seed, kind, fields)
    assert all(accepted.values()), accepted


def test_no_forgery_proves_a_bound_below_the_optimum():
    for seed in range(150):
        rng, problem = random.Random(seed), random_side_problem(seed)
        if problem.optimum is None:
            continue
        result = solve(problem.edges, question=problem.question)
        graph, network = result.graph, checker_network(result.graph)
        value = int(graph.weight[result.trail].sum())
        for bound in [None, value - 1] * 4:
            steps = forged(result.proof, rng, list(network.upper), network.size)
            false = format_certificate(graph, bound, rng.choice([steps, result.proof]))
            with pytest.raises(Rejected):
                verify(problem.edges, None, false, problem.question)


def test_a_certificate_cannot_choose_a_rounding_that_hides_a_better_chain():
    listed = "source,target,w\np,q,0.45\nq,r,0.45\ns,t,0.55\n"
    rounded = load([("p", "q", 0), ("q", "r", 0), ("s", "t", 1)], weight="weight")
    claim = solve(rounded).certificate.replace('"weight": "weight"', '"weight": "w"')
    with pytest.raises(Rejected, match="could hide a better chain"):
        checker.check(listed, "source,target,w\ns,t,0.55\n", claim)


def test_the_verdict_says_how_far_rounded_floats_can_hide_a_better_chain():
    edges = load([("a", "b", 1000 / 3), ("b", "c", 2000 / 7)], weight="weight")
    result = solve(edges, question=Question(at_most={"weight": 500}))
    verdict = checker.check(edges.format_list(), result.chain_text(), result.certificate)
    assert "worth 333.333333, and none is better by more than 0.000001" in verdict


def test_the_manuals_short_checker_proves_the_headline(dataset, tmp_path):
    page = (Path(__file__).parents[2] / "docs" / "proof.md").read_text(encoding="utf-8")
    program = re.search(r"```py\n(.*?)```", page, re.DOTALL)[1]
    result = solve(dataset("croatian"))

    def run(chain, certificate):
        (tmp_path / "chain").write_text(chain, encoding="utf-8")
        (tmp_path / "proof").write_text(certificate)
        command = [sys.executable, "-I", "-c", program, dataset("croatian"), "chain", "proof"]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stdout

    said = run(result.chain_text(), result.certificate)
    assert said == "The chain has 26552 words, and none has more than 26552.\n"
    assert f"`{said.strip()}`" in page
    assert run(result.chain_text() * 2, result.certificate) == ""


@pytest.mark.parametrize("name", ["budget", "negative", "table", "one-way"])
def test_a_stored_certificate_of_version_3_still_holds(name):
    samples = Path(__file__).with_name("version3")
    texts = [(samples / f"{name}-{part}.txt").read_text() for part in ("list", "chain", "proof")]
    assert texts[2].startswith("kaladont-certificate 3")
    assert "none is better" in checker.check(*texts)
