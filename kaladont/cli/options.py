"""The options, and kinds of value, that are the same in every command that has them."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace, _ActionsContainer
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any
from unicodedata import normalize

from kaladont.cli.output import OutputFile, check_outputs
from kaladont.errors import InputError
from kaladont.graph.question import Question
from kaladont.strategies import STRATEGIES, strategy_class
from kaladont.wording import option

Action = Callable[[Namespace], int]

# One for each field of `Question`.
_QUESTION = {
    "--objective NAME": "have the most words (the default) or letters",
    "--start KEY": "begin at this key or node",
    "--end KEY": "end at this key or node",
    "--closed": "end where the chain began",
    "--undirected": "let each edge or word be taken either way",
    "--simple": "visit no key or node twice",
    "--first WORD": "begin with this word or edge",
    "--last WORD": "end with this word or edge",
    "--require WORD ...": "take this word or edge",
    "--exclude WORD ...": "leave out this word or edge",
    "--via KEY ...": "pass through this key or node",
    "--avoid KEY ...": "keep off this key or node",
    "--at-most NAME=N ...": "limit the words, edges, letters, or a column's sum",
    "--at-least NAME=N ...": "demand so many words, edges or letters, or such a sum",
    "--per-group N": "take up to N of each --group (default: 1)",
    "--one-way COLUMN": "marks the one-way edges; the rest go either way",
    "--largest-component": "leave out all the other components",
    "--start-near LAT,LON": "begin at the node nearest to this point",
}

# Each is passed to the strategy's field of that name, but only when it is given.
_STRATEGY = {
    "--candidates N": "multi-pair, bridge-aware: try the top N sources and N sinks (default: 3)",
    "--backend NAME": "balance, multi-pair, bridge-aware: ortools or networkx (default: ortools)",
    "--surcharge N": "bridge-aware: the extra words that removing a bridge costs (default: 1000)",
    "--seed N": "seeds any strategy that takes a seed",
    "--solver NAME": "ilp: highs, cbc, cp-sat, gurobi, or any that PuLP finds (default: highs)",
    "--formulation NAME": "ilp: cuts or flow (default: cuts)",
    "--model FILE": "ilp: write the model, as FILE.lp or FILE.mps",
}
_SWITCHES = dict.fromkeys(("true", "yes", "on"), "true")
_SWITCHES |= dict.fromkeys(("false", "no", "off"), "false")


def add_option(parser: _ActionsContainer, usage: str, about: str, **settings: Any) -> None:
    """Add an option by its usage, with any other `settings` of argparse.

    "--json" is a switch, "--top N" takes a whole number, "--start KEY" takes any text, and
    "--via KEY ..." may be repeated.
    """
    flag, *values = usage.split()
    if not values:
        settings.setdefault("action", "store_true")
    else:
        settings["metavar"] = values[0]
    if values == ["N"]:
        settings.setdefault("type", int)
    if "..." in values:
        settings |= {"action": "append", "default": []}
        about += " (repeatable)"
    parser.add_argument(flag, help=about, **settings)


def actions_of(parser: ArgumentParser) -> Callable[[str, str, Action], ArgumentParser]:
    """Return a function that gives a command an action: its name, a sentence, and what it runs."""
    actions = parser.add_subparsers(prog=parser.prog, metavar="ACTION", required=True)

    def add(name: str, about: str, run: Action) -> ArgumentParser:
        summary = about[0].lower() + about[1:].removesuffix(".")
        action = actions.add_parser(name, help=summary, description=about)
        action.set_defaults(run=run)
        return action

    return add


def add_json(parser: ArgumentParser) -> None:
    add_option(parser, "--json", "print one JSON object")


def add_output(parser: ArgumentParser, flag: str, about: str, *, required: bool = False) -> None:
    add_option(parser, f"{flag} FILE", about, type=OutputFile, required=required)


def add_figure(parser: ArgumentParser, subject: str) -> None:
    add_option(parser, "--figure FILE", f"draw {subject}, as .png, .svg or .pdf", type=_figure_file)


def add_seed(parser: ArgumentParser, default: int | None = None) -> None:
    about = f"fix the random choices (default: {'new each time' if default is None else default})"
    add_option(parser, "--seed N", about, default=default)


def add_time_limit(parser: ArgumentParser, purpose: str, default: float = 60.0) -> None:
    about = f"{purpose} (default: {default:g})"
    add_option(parser, "--time-limit SECONDS", about, type=_seconds, default=default)


def add_question(parser: ArgumentParser, *only: str) -> None:
    """Add an option for each field of `Question`, or for the fields that are named."""
    group = parser.add_argument_group("question")
    for usage, about in _QUESTION.items():
        if not only or _field(usage) in only:
            add_option(group, usage, about)


def question_from(args: Namespace) -> Question:
    asked = _given(args, _QUESTION)
    for name in asked.keys() & {"at_most", "at_least"}:
        asked[name] = pairs(asked[name], option(name), "NAME=N")
    return Question(**asked)


def add_strategy_options(parser: ArgumentParser) -> None:
    add_time_limit(parser, "stop searching after this long, with the best chain so far")
    group = parser.add_argument_group("strategy options")
    for usage, about in _STRATEGY.items():
        add_option(group, usage, about)
    about = "any option of any strategy, yours too; a switch is true or false"
    add_option(group, "--option NAME=VALUE ...", about)


def strategy_options_from(args: Namespace) -> dict[str, Any]:
    options = _given(args, _STRATEGY)
    for given in args.option:
        name, has_value, text = given.partition("=")
        name = name.strip().replace("-", "_")
        if name in options:
            raise InputError(f"The option {name!r} is given twice. Leave one out.")
        options[name] = _value(name, text if has_value else "true", args.strategy)
    if isinstance(options.get("model"), str):
        check_outputs(args, options["model"])
    return options


def _value(name: str, text: str, chosen: str | list[str] | None) -> Any:
    """Read a value as a study file would have it, or else as bare text, by the option's type."""
    import tomllib  # a plain solve needs neither this nor the lab

    from kaladont.lab.schema import checked, field_types, fits

    names = [chosen] if isinstance(chosen, str) else chosen or STRATEGIES
    types = (field_types(strategy_class(each)) for each in names)
    kind = next((known[name] for known in types if name in known), Any)
    with suppress(tomllib.TOMLDecodeError):
        value = tomllib.loads(f"value = {_SWITCHES.get(text.lower(), text)}")["value"]
        if fits(value, kind):
            return checked(name, value, kind)
    return checked(name, text, kind)


def _field(usage: str) -> str:
    return usage.split()[0].removeprefix("--").replace("-", "_")


def _given(args: Namespace, usages: Iterable[str]) -> dict[str, Any]:
    """Return those of some options that have a value."""
    values = vars(args)
    return {name: values[name] for name in map(_field, usages) if values.get(name) is not None}


def pairs(typed: list[str], flag: str, form: str) -> dict[str, str]:
    """Read the values of a repeatable option such as --setting NAME=VALUE."""
    found: dict[str, str] = {}
    for pair in typed:
        name, _, value = normalize("NFC", pair).rpartition("=")
        if name.strip():  # --treat may be given a lone space
            name, value = name.strip(), value.strip() or value
        if not name or "=" in name[1:]:
            raise InputError(f"Write {flag} as {form}, once for each pair, not {pair!r}.")
        if found.setdefault(name, value) != value:
            raise InputError(f"{flag} gives {name!r} two values. Keep one.")
    return found


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise ArgumentTypeError(f"needs a whole number from 1 up, not {text!r}")
    return int(text)


def _figure_file(path: str) -> OutputFile:
    from kaladont.figures import figure_format  # imports matplotlib

    try:
        figure_format(path)
    except InputError as error:
        raise ArgumentTypeError(str(error).removesuffix(".")) from None
    return OutputFile(path)


def _seconds(text: str) -> float:
    with suppress(ValueError):
        if float(text) >= 0:
            return float(text)
    raise ArgumentTypeError(f"a time limit is a number of seconds, 0 or more, not {text!r}")
