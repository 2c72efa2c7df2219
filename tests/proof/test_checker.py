"""The checker must never accept a false claim, whatever was altered."""

import ast
import random
import re
import shutil
import subprocess
import sys
from itertools import pairwise
from pathlib import Path

import pytest

from kaladont import Question, Rejected, Rules, load_words, solve, verify
from kaladont.proof import checker
from kaladont.strategies.exact import decomposition
from tests.islands import islands
from tests.oracle import brute_force, random_question, random_words

LAST_LETTER = Rules(overlap=1)


def accepts(words, chain, certificate):
    try:
        return bool(checker.check("\n".join(words), "\n".join(chain), certificate))
    except (Rejected, *checker.MALFORMED):
        return False


def proves(words, certificate, question=None):
    try:
        return verify(words, None, certificate, question).bound
    except Rejected:
        return None


def claiming(certificate, bound):
    return re.sub(r"(?m)^bound \d+$", f"bound {bound}", certificate)


def garbled(certificate, rng):
    """Change a few numbers or steps of the proof."""
    lines = certificate.splitlines()
    claim, steps = lines[:5], lines[5:]
    for _ in range(rng.randint(1, 3)):
        at = rng.randrange(len(steps))
        numbers = list(re.finditer(r"-?\d+", steps[at]))
        if rng.random() < 0.7:
            number = rng.choice(numbers)
            other = rng.choice([0, 1, -1, int(number[0]) + rng.randint(-2, 2), -int(number[0])])
            steps[at] = steps[at][: number.start()] + str(other) + steps[at][number.end() :]
        else:
            node, other = rng.randrange(8), rng.randrange(8)
            extra = [f"through {node}", f"around {node}", f"branch {node},{other},1 0", steps[-1]]
            steps.insert(at, rng.choice([*extra, steps[-1].replace("close", "narrow")]))
            steps.append(steps[-1])
    return "\n".join(claim + steps)


@pytest.fixture(scope="module")
def branching():
    """A list whose proof needs every kind of step that a search makes."""
    words = load_words(islands(2, 40))
    result = solve(words)
    assert {"cut", "narrow", "branch", "close"} <= {step.split()[0] for step in result.proof}
    return words, result


def test_no_garbled_proof_shows_a_bound_below_the_optimum(monkeypatch):
    monkeypatch.setattr(decomposition, "_LARGE", 1)
    for seed in range(150):
        rng, strings = random.Random(seed), random_words(seed)
        words, question = load_words(strings, LAST_LETTER), random_question(seed, strings)
        result = solve(words, question=question)
        assert accepts(strings, result.chain, result.certificate), seed
        if optimum := brute_force(strings, question):
            false = claiming(result.certificate, optimum - 1)
            for forgery in [false, *(garbled(false, rng) for _ in range(20))]:
                assert proves(words, forgery, question) is None, seed


def test_a_certificate_does_not_carry_over_to_another_list_even_with_its_hash_mended():
    for seed in range(200):
        strings = random_words(seed)
        result = solve(load_words(strings, LAST_LETTER))
        longer = [*strings, result.end + "q" + random.Random(seed).choice("abc")]
        assert not accepts(longer, result.chain, result.certificate)
        digest = load_words(longer, LAST_LETTER).digest
        forged = result.certificate.replace(result.graph.words.digest, digest)
        assert not accepts(longer, result.chain, forged), seed


def test_an_altered_chain_is_accepted_only_if_it_is_another_best_chain():
    for seed in range(200):
        rng, strings = random.Random(seed), random_words(seed)
        result = solve(load_words(strings, LAST_LETTER))
        chain = list(result.chain)
        at = rng.randrange(len(chain))
        chain[at : at + rng.randint(0, 1)] = rng.choices([*strings, "aqa"], k=rng.randint(0, 1))
        linked = all(a[-1] == b[0] for a, b in pairwise(chain))
        best = linked and len(set(chain) & set(strings)) == len(chain) == result.length
        assert accepts(strings, chain, result.certificate) == best, seed


def test_a_proof_with_any_branch_or_leaf_removed_is_rejected(branching):
    words, result = branching
    lines = result.certificate.splitlines()
    for at, line in enumerate(lines):
        if line.startswith(("branch", "close")):
            assert proves(words, "\n".join(lines[:at] + lines[at + 1 :])) is None


def test_a_branching_proof_cannot_be_garbled_into_a_lower_bound(branching):
    (words, result), rng = branching, random.Random(0)
    false = claiming(result.certificate, result.bound - 1)
    assert [proves(words, garbled(false, rng)) for _ in range(40)] == [None] * 40


@pytest.mark.parametrize(
    "steps",
    [
        "",
        "close 0",
        "close -1",
        "close 1.0 0:1e-9",
        "close 1 0:nan",
        "through 2\nclose 0 0:-1\nclose 0 0:-1",
        "cut 0,2,0:1 0\nclose 1 c0:9",
        "cut 2,3,1:1 3\nclose 1 c0:1",
        "cut 2,3,1:-1 2\nclose 1 c0:1",
        "cut 2,3,1:1 2\nclose 1 c0:-1",
        "believe me",
    ],
)
def test_steps_that_prove_nothing_are_rejected(steps):
    words = load_words(["ab", "ba"], LAST_LETTER)
    claim = claiming(solve(words).certificate, 1).splitlines()[:5]
    assert proves(words, "\n".join([*claim, steps])) is None


def test_a_malformed_question_does_not_empty_the_network():
    claim = claiming(solve(load_words(["ab", "ba"], LAST_LETTER)).certificate, 1).splitlines()[:5]
    claim[3] = 'question {"exclude": [null]}'
    assert not accepts(["ab", "ba"], ["ab"], "\n".join([*claim, "close 0 0:-1"]))


def test_the_checker_imports_only_the_standard_library_and_never_divides_inexactly():
    nodes = list(ast.walk(ast.parse(Path(checker.__file__).read_text(encoding="utf-8"))))
    modules = [n.module for n in nodes if isinstance(n, ast.ImportFrom)]
    modules += [alias.name for n in nodes if isinstance(n, ast.Import) for alias in n.names]
    assert {module.split(".")[0] for module in modules} <= sys.stdlib_module_names
    assert not any(isinstance(node, ast.Div) for node in nodes)


@pytest.mark.parametrize("table", [False, True])
def test_the_checker_runs_alone(table, cli, word_file, tmp_path):
    rows = ["prefix,suffix,count", "a,b,2", "b,a,3", "c,c,4"]
    word_file(rows if table else ["Čaša", "šator", "orah", "x", "ÉTÉ", "orah", "e\u0301te\u0301"])
    cli("solve", tmp_path / "words.txt", "--chain", tmp_path / "c", "--certificate", tmp_path / "p")
    shutil.copy(checker.__file__, tmp_path)

    def run():
        command = [sys.executable, "-I", "-S", "checker.py", "words.txt", "c", "p"]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)

    assert run().stdout.startswith(f"The chain is worth {5 if table else 3}, and none is better.")
    (tmp_path / "p").write_text((tmp_path / "p").read_text().replace("close", "shut"))
    assert (run().returncode, run().stderr[:9]) == (1, "Rejected:")


@pytest.mark.parametrize(
    ("name", "question", "bound"),
    [("open", Question(), 218), ("closed", Question(closed=True), 160)],
)
def test_a_stored_certificate_of_version_1_still_holds(name, question, bound):
    certificate = Path(__file__).with_name("version1").joinpath(f"{name}.txt").read_text()
    assert proves(islands(2, 40), certificate, question) == bound


def test_the_example_in_the_manual_holds():
    page = (Path(__file__).parents[2] / "docs" / "proof.md").read_text(encoding="utf-8")
    certificate = re.search(r"```text\n(.*?)```", page, re.DOTALL)[1]
    assert accepts(["ab", "bc", "cd", "xy", "yx"], ["ab", "bc", "cd"], certificate)
