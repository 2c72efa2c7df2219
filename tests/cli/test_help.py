"""The help of every command and action, as it looks in a terminal of 80 columns."""

import re
import shlex
from collections import defaultdict
from contextlib import redirect_stdout
from io import StringIO

import pytest

from kaladont.cli import parse
from kaladont.cli.help import COMMANDS

OPTION = re.compile(r"^  (--[a-z-]+)(?: (\S+))?", re.MULTILINE)


def shown(command, flag):
    with pytest.MonkeyPatch.context() as patch, redirect_stdout(StringIO()) as page:
        patch.setenv("COLUMNS", "80")
        with pytest.raises(SystemExit):
            parse([*command.split(), flag])
    return page.getvalue()


def with_actions(command):
    listing = shown(command, "--help").partition("\nactions:\n")[2].partition("\n\n")[0]
    actions = re.findall(r"^  (\w+)", listing, re.MULTILINE)
    return [command, *(f"{command} {action}" for action in actions)]


ALL = [name for command in COMMANDS for name in with_actions(command)]


@pytest.mark.parametrize("command", ["", *ALL])
def test_help_fits_a_screen_and_has_an_example(command):
    lines = shown(command, "--help").splitlines()
    assert len(lines) <= 45
    assert max(map(len, lines)) <= 80
    examples = [line for line in lines if line.startswith(f"  kaladont {command}")]
    assert examples
    for example in examples:
        assert parse(shlex.split(example)[1:]).run


@pytest.mark.parametrize("command", ALL)
def test_the_full_help_has_the_options_that_the_short_one_counts(command):
    short, full = shown(command, "--help"), shown(command, "--help-all")
    common, every = set(OPTION.findall(short)), set(OPTION.findall(full))
    assert common <= every
    more = re.findall(r"--help-all` lists (\d+) more", short) or [0]
    assert len(every - common) == int(more[0])


def test_an_option_takes_the_same_kind_of_value_in_every_command():
    same = {"FOLDER": "FILE", "WORD": "KEY", "WORDS": "KEY", "EDGE": "KEY"}
    kinds = defaultdict(set)
    for command in ALL:
        for flag, value in OPTION.findall(shown(command, "--help-all")):
            kinds[flag].add(same.get(value, value).partition(".")[0].replace("PAGE", "FILE"))
    assert {flag: values for flag, values in kinds.items() if len(values) > 1} == {}


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("solv words.txt", "Did you mean 'solve'?"),
        ("solve words.txt --wieght km", "Did you mean --weight?"),
        ("ladder solve cold warm --colour", "See `kaladont ladder solve --help-all`."),
        ("ladder", "See `kaladont ladder --help`."),
    ],
)
def test_a_slip_gets_advice(line, advice, cli):
    run = cli(*line.split())
    assert run.status == 2
    assert advice in run.err


@pytest.mark.parametrize(
    ("command", "option"),
    [("optima", "--undirected"), ("cover", "--group 2"), ("game solve", "--weight 2")],
)
def test_an_option_that_a_command_refuses_is_not_listed(command, option, cli, word_file):
    flag = option.split()[0]
    run = cli(*command.split(), word_file(["kava,1", "vaza,2"]), *option.split())
    assert (run.status, flag in run.err) == (2, True)
    assert flag not in shown(command, "--help-all")
