"""A program written against a release keeps working. released.toml lists what it may use."""

import inspect
import re
import tomllib
from importlib import import_module
from pathlib import Path

import numpy as np
import pytest

import kaladont
from kaladont import Budget, Outcome, Question, Reading, Rules, build_graph, load_words, solve
from kaladont.strategies import make_strategy
from kaladont.strategies.greedy import Greedy

RELEASED = tomllib.loads(Path(__file__).with_name("released.toml").read_text())
WORDS = ["akcija", "jabuka", "kalodont", "orah"]


@pytest.mark.parametrize(("command", "flags"), RELEASED["commands"].items())
def test_a_released_command_has_its_flags(command, flags, cli, capsys):
    with pytest.raises(SystemExit):
        cli(*command.split(), "--help")
    assert set(flags) <= set(re.findall(r"--[a-z-]+", capsys.readouterr().out))


@pytest.mark.parametrize(("name", "arguments"), RELEASED["arguments"].items())
def test_a_released_function_takes_its_arguments_by_place_and_by_name(name, arguments):
    module, _, attribute = name.rpartition(".")
    signature = inspect.signature(getattr(import_module(module), attribute))
    names = [argument.rstrip("=") for argument in arguments]
    by_place = names[: names.index("*")] if "*" in names else names

    assert list(signature.bind_partial(*by_place).arguments) == by_place
    signature.bind(**{name: None for name in names if name != "*"})
    signature.bind(**{name: None for name in arguments if name[-1] not in "*="})


@pytest.mark.parametrize(("kind", "attributes"), RELEASED["attributes"].items())
def test_a_released_object_has_its_attributes(kind, attributes):
    result = solve(WORDS)
    made = result, result.graph, load_words(WORDS), Question(), Rules(), Reading(), Budget()
    (example,) = (x for x in (*made, Outcome([])) if isinstance(x, getattr(kaladont, kind)))
    assert [name for name in attributes if not hasattr(example, name)] == []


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
