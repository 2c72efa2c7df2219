"""A program written against a release keeps working, and so does what a release stored.

released.toml lists what a program may use. released/ holds small sources, and the chains,
certificates and exports that 53b7891 wrote for them. Never regenerate those.
"""

import inspect
import re
import tomllib
from pathlib import Path
from pkgutil import resolve_name

import numpy as np
import pytest

import kaladont
from kaladont import (
    Budget,
    Outcome,
    Question,
    Reading,
    Rules,
    build_graph,
    game,
    lab,
    ladder,
    load_words,
    solve,
)
from kaladont.optimal_chains import membership
from kaladont.strategies import make_strategy
from kaladont.strategies.greedy import Greedy

RELEASES = tomllib.loads(Path(__file__).with_name("released.toml").read_text())
SAMPLES = Path(__file__).with_name("released")
WORDS = ["akcija", "jabuka", "kalodont", "orah"]
RUNGS = ["cold", "cord", "card", "ward", "warm"]

# How a program comes by an object of each class.
EXAMPLES = {
    "Budget": Budget,
    "Comparison": lambda: lab.compare(WORDS, ["greedy"]),
    "Cover": lambda: kaladont.cover([(1, 2), (2, 1)]),
    "EdgeList": lambda: kaladont.load([(1, 2)]),
    "Graph": lambda: build_graph(load_words(WORDS)),
    "Index": lambda: ladder.load_index(SAMPLES / "ladder.txt"),
    "LadderGame": lambda: ladder.Game(ladder.letter_graph(RUNGS), "cold", "warm"),
    "LadderResult": lambda: ladder.find_ladder(ladder.letter_graph(RUNGS), "cold", "warm"),
    "LadderStats": lambda: ladder.graph_stats(ladder.letter_graph(RUNGS)),
    "LadderVerdict": lambda: ladder.check_ladder(ladder.letter_graph(RUNGS), RUNGS),
    "LongestLadder": lambda: kaladont.longest_ladder(ladder.letter_graph(RUNGS)),
    "Match": lambda: game.Match(load_words(WORDS)),
    "Membership": lambda: membership(solve(WORDS)),
    "Optima": lambda: kaladont.optima(WORDS),
    "Outcome": lambda: Outcome([]),
    "Page": lambda: kaladont.explore(WORDS),
    "Point": lambda: solve(WORDS).trace[0],
    "Puzzle": lambda: ladder.make_puzzle(ladder.letter_graph(RUNGS), 3),
    "Question": Question,
    "Reading": Reading,
    "Result": lambda: solve(WORDS),
    "Route": ladder.Route,
    "Rules": Rules,
    "Solution": lambda: game.solve_game(WORDS),
    "Verdict": lambda: kaladont.verify(WORDS, ["orah"]),
    "WordGraph": lambda: ladder.letter_graph(RUNGS),
    "WordList": lambda: load_words(WORDS),
}


def released(section):
    """Run a test on each entry of a section of released.toml, in every release."""
    entries = [
        pytest.param(name, entry, id=f"{release}-{name}")
        for release, sections in RELEASES.items()
        for name, entry in sections.get(section, {}).items()
    ]
    return pytest.mark.parametrize(("name", "entry"), entries)


def fields(value, prefix=""):
    """Name the fields of a JSON value: `runs.bound` is the `bound` of an object under `runs`."""
    if isinstance(value, list):
        return {name for item in value for name in fields(item, prefix)}
    if isinstance(value, dict):
        nested = (fields(item, f"{prefix}{key}.") for key, item in value.items())
        return {prefix + key for key in value}.union(*nested)
    return set()


@pytest.fixture(autouse=True)
def among_the_samples(monkeypatch, tmp_path):
    monkeypatch.chdir(SAMPLES)
    monkeypatch.setenv("KALADONT_CACHE", str(tmp_path))


@released("commands")
def test_a_released_command_has_its_flags(name, entry, cli, capsys):
    with pytest.raises(SystemExit):
        cli(*name.split(), "--help-all")
    listed = re.findall(r"--[a-z-]+", capsys.readouterr().out)
    assert set(entry) - set(listed) == set()


@released("json")
def test_a_released_command_prints_its_fields(name, entry, cli, tmp_path):
    answer = cli(*(word.format(tmp=tmp_path) for word in name.split()), "--json").json
    assert set(entry) - fields(answer) == set()


@released("certificates")
def test_a_stored_chain_and_certificate_still_verify(name, entry, cli):
    stored = "--chain", f"{name}.chain", "--certificate", f"{name}.proof"
    answer = cli("verify", *entry["source"].split(), *stored, "--json").json
    assert answer["accepted"], answer["reason"]
    assert answer["value"] == answer["bound"] == entry["value"]


@released("names")
def test_a_released_module_has_its_names(name, entry):
    module = resolve_name(f"{name}:")
    assert [attribute for attribute in entry if not hasattr(module, attribute)] == []


@released("arguments")
def test_a_released_function_takes_its_arguments_by_place_and_by_name(name, entry):
    signature = inspect.signature(resolve_name(name))
    names = [argument.rstrip("=") for argument in entry]
    by_place = names[: names.index("*")] if "*" in names else names

    assert list(signature.bind_partial(*by_place).arguments) == by_place
    signature.bind(**{name: None for name in names if name != "*"})
    signature.bind(**{name: None for name in entry if name[-1] not in "*="})


@released("attributes")
def test_a_released_object_has_its_attributes(name, entry):
    example = EXAMPLES[name]()
    assert [attribute for attribute in entry if not hasattr(example, attribute)] == []


@released("strategies")
def test_a_released_strategy_takes_its_options(name, entry):
    strategy = make_strategy(name, **entry)
    assert {option: getattr(strategy, option) for option in entry} == entry


def test_a_result_has_its_released_types_and_fields():
    result = solve(words=WORDS, strategy="exact", question=Question(first="Jabuka"))
    assert result.chain == ("jabuka", "kalodont")
    assert [type(n) for n in (result.length, result.value, result.bound)] == [int] * 3
    assert (
        result.to_dict().items()
        >= {
            "strategy": "exact",
            "words": 4,
            "objective": "words",
            "length": 2,
            "value": 2,
            "bound": 2,
            "status": "optimal",
            "certified": True,
            "start": "ja",
            "end": "nt",
            "flow_bound": 2,
        }.items()
    )
    none = solve(WORDS, question=Question(closed=True))
    assert (none.chain, none.value, none.bound, none.status) == ((), 0, 0, "infeasible")


def test_a_strategy_is_made_from_its_name_by_place_or_by_name():
    assert make_strategy("greedy", seed=3) == make_strategy(name="greedy", seed=3) == Greedy(3)


def test_a_strategy_written_for_the_release_still_runs():
    def heaviest_word(graph, budget):
        assert graph.words.spellings[0] == "akcija"
        budget.report(int(graph.worth.max()))
        return Outcome([np.argmax(graph.worth * (graph.count > 0))])

    heaviest_word.honours = ("objective",)
    seen = []
    question = Question("letters")
    result = solve(WORDS, heaviest_word, question, progress=lambda *state: seen.append(state))
    assert (result.chain, seen) == (("kalodont",), [(8, None)])
    assert build_graph(load_words(WORDS), question).arc("kalodont") == result.trail[0]
