"""The options, and kinds of value, that are the same in every command that has them."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable
from contextlib import suppress

Action = Callable[[Namespace], int]


def actions_of(parser: ArgumentParser) -> Callable[[str, str, Action], ArgumentParser]:
    """Return a function that gives a command an action: its name, a sentence, and what it runs."""
    actions = parser.add_subparsers(title="actions", metavar="ACTION", required=True)

    def add(name: str, about: str, run: Action) -> ArgumentParser:
        summary = about[0].lower() + about[1:].removesuffix(".")
        action = actions.add_parser(name, help=summary, description=about, allow_abbrev=False)
        action.set_defaults(run=run, parser=action)
        return action

    return add


def add_json(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print one JSON object")


def add_time_limit(parser: ArgumentParser, purpose: str, default: float = 60.0) -> None:
    parser.add_argument(
        "--time-limit",
        type=_seconds,
        default=default,
        metavar="SECONDS",
        help=f"{purpose} (default: {default:g})",
    )


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise ArgumentTypeError(f"needs a whole number from 1 up, not {text!r}")
    return int(text)


def _seconds(text: str) -> float:
    with suppress(ValueError):
        if float(text) >= 0:
            return float(text)
    raise ArgumentTypeError(f"a time limit is a number of seconds, 0 or more, not {text!r}")
