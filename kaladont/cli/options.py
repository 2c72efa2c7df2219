"""The options, and kinds of value, that are the same in every command that has them."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from kaladont.errors import InputError
from kaladont.graph.question import Question
from kaladont.wording import option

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


def add_figure(parser: ArgumentParser, subject: str) -> None:
    about = f"draw {subject}, as .png, .svg or .pdf"
    parser.add_argument("--figure", type=_figure_file, metavar="FILE", help=about)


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
    add("--via", metavar="KEY", help="pass through this key or node (repeatable)", **repeatable)
    add("--avoid", metavar="KEY", help="keep off this key or node (repeatable)", **repeatable)
    add(
        "--at-most",
        metavar="NAME=N",
        help="limit the chain's words, edges or letters, or its sum of a column (repeatable)",
        **repeatable,
    )
    add("--at-least", metavar="NAME=N", help="the same, from below (repeatable)", **repeatable)
    add(
        "--per-group",
        type=positive,
        default=1,
        metavar="N",
        help="take up to N of each --group (default: 1)",
    )
    add_streets(parser)


def add_streets(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("streets").add_argument
    add("--one-way", metavar="COLUMN", help="marks the one-way edges; the rest go either way")
    add("--largest-component", action="store_true", help="leave out all the other components")
    add("--start-near", metavar="LAT,LON", help="begin at the node nearest to this point")


def question_from(args: Namespace) -> Question:
    asked = {name: getattr(args, name) for name in vars(Question()) if name in args}
    for name in asked.keys() & {"at_most", "at_least"}:
        asked[name] = _limits(option(name), asked[name])
    return Question(**asked)


def _limits(flag: str, typed: list[str]) -> dict[str, str]:
    limits: dict[str, str] = {}
    for limit in typed:
        name, _, number = map(str.strip, limit.rpartition("="))
        if not name:
            raise InputError(f"Write {flag} as NAME=N, such as words=20, not {limit!r}.")
        if limits.setdefault(name, number) != number:
            raise InputError(f"{flag} gives {name!r} two limits. Keep one.")
    return limits


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise ArgumentTypeError(f"needs a whole number from 1 up, not {text!r}")
    return int(text)


def _figure_file(path: str) -> str:
    from kaladont.figures import figure_format  # imports matplotlib

    try:
        figure_format(path)
    except InputError as error:
        raise ArgumentTypeError(str(error).removesuffix(".")) from None
    return path


def _seconds(text: str) -> float:
    with suppress(ValueError):
        if float(text) >= 0:
            return float(text)
    raise ArgumentTypeError(f"a time limit is a number of seconds, 0 or more, not {text!r}")
