"""The options that choose and tune a strategy."""

from argparse import ArgumentParser, Namespace
from contextlib import suppress
from typing import Any

from kaladont.cli.options import add_time_limit
from kaladont.cli.output import check_outputs
from kaladont.errors import InputError
from kaladont.strategies import STRATEGIES, strategy_class

# Each becomes --name, and is passed to the strategy's field of that name only when given.
_OPTIONS: dict[str, dict[str, Any]] = {
    "candidates": {
        "type": int,
        "metavar": "N",
        "help": "multi-pair, bridge-aware: try the top N sources and N sinks (default: 3)",
    },
    "backend": {
        "metavar": "NAME",
        "help": "balance, multi-pair, bridge-aware: ortools or networkx (default: ortools)",
    },
    "surcharge": {
        "type": int,
        "metavar": "WORDS",
        "help": "bridge-aware: the extra cost of removing a bridge (default: 1000)",
    },
    "seed": {"type": int, "metavar": "N", "help": "seeds any strategy that takes a seed"},
    "solver": {
        "metavar": "NAME",
        "help": "ilp: highs, cbc, cp-sat, gurobi, or any that PuLP finds (default: highs)",
    },
    "formulation": {"metavar": "NAME", "help": "ilp: cuts or flow (default: cuts)"},
    "model": {"metavar": "FILE", "help": "ilp: write the model, as FILE.lp or FILE.mps"},
}
_SWITCHES = dict.fromkeys(("true", "yes", "on"), "true")
_SWITCHES |= dict.fromkeys(("false", "no", "off"), "false")


def add_strategy_options(parser: ArgumentParser) -> None:
    add_time_limit(parser, "stop searching after this long, with the best chain so far")
    add = parser.add_argument_group("strategy options").add_argument
    for name, keywords in _OPTIONS.items():
        add(f"--{name}", **keywords)
    add(
        "--option",
        action="append",
        default=[],
        metavar="NAME=VALUE",
        help="any option of any strategy, yours too; a switch is true or false (repeatable)",
    )


def strategy_options_from(args: Namespace) -> dict[str, Any]:
    options = {name: getattr(args, name) for name in _OPTIONS if getattr(args, name) is not None}
    for given in args.option:
        name, has_value, text = given.partition("=")
        name = name.strip().replace("-", "_")
        if name in options:
            raise InputError(f"The option {name!r} is given twice. Leave one out.")
        options[name] = _value(name, text if has_value else "true", args.strategy)
    if isinstance(options.get("model"), str):
        check_outputs(args, options["model"])
    return options


def _value(option: str, text: str, chosen: str | list[str] | None) -> Any:
    """Read a value as a study file would have it, or else as bare text, by the option's type."""
    import tomllib  # a plain solve needs neither this nor the lab

    from kaladont.lab.schema import checked, field_types, fits

    names = [chosen] if isinstance(chosen, str) else chosen or STRATEGIES
    types = (field_types(strategy_class(name)) for name in names)
    kind = next((known[option] for known in types if option in known), Any)
    with suppress(tomllib.TOMLDecodeError):
        value = tomllib.loads(f"value = {_SWITCHES.get(text.lower(), text)}")["value"]
        if fits(value, kind):
            return checked(option, value, kind)
    return checked(option, text, kind)
