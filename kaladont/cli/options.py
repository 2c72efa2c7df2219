"""The options, and kinds of value, that are the same in every command that has them."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from kaladont.graph.question import Question

Action = Callable[[Namespace], int]


def actions_of(parser: ArgumentParser) -> Callable[[str, str, Action], ArgumentParser]:
    """Return a function that gives a command an action: its name, a sentence, and what it runs."""
    actions = parser.add_subparsers(prog=parser.prog, metavar="ACTION", required=True)

    def add(name: str, about: str, run: Action) -> ArgumentParser:
        summary = about[0].lower() + about[1:].removesuffix(".")
        action = actions.add_parser(name, help=summary, description=about)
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


def add_question(parser: ArgumentParser) -> None:
    """Add an option for each field of `Question`."""
    add = parser.add_argument_group("question").add_argument
    repeatable: dict[str, Any] = {"action": "append", "default": []}
    add(
        "--objective",
        choices=["words", "letters"],
        default="words",
        help="what to have the most of (default: words)",
    )
    add("--start", metavar="KEY", help="begin at this key or node")
    add("--end", metavar="KEY", help="end at this key or node")
    add("--closed", action="store_true", help="end where the chain began")
    add("--undirected", action="store_true", help="take each edge or word either way, but once")
    add("--simple", action="store_true", help="visit no key or node twice")
    add("--first", metavar="WORD", help="begin with this word or edge")
    add("--last", metavar="WORD", help="end with this word or edge")
    add("--require", metavar="WORD", help="take this word or edge (repeatable)", **repeatable)
    add("--exclude", metavar="WORD", help="leave out this word or edge (repeatable)", **repeatable)


def question_from(args: Namespace) -> Question:
    return Question(**{name: getattr(args, name) for name in vars(Question()) if name in args})


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise ArgumentTypeError(f"needs a whole number from 1 up, not {text!r}")
    return int(text)


def _seconds(text: str) -> float:
    with suppress(ValueError):
        if float(text) >= 0:
            return float(text)
    raise ArgumentTypeError(f"a time limit is a number of seconds, 0 or more, not {text!r}")
