"""The options, and kinds of value, that are the same in every command that has them."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable
from contextlib import suppress
from unicodedata import normalize

from kaladont.cli.output import OutputFile
from kaladont.errors import InputError
from kaladont.graph.question import Question
from kaladont.wording import option

Action = Callable[[Namespace], int]

# Each field of `Question`: what its option takes, and what it means in every command.
_QUESTION = {
    "objective": ("NAME", "have the most words (the default) or letters"),
    "start": ("KEY", "begin at this key or node"),
    "end": ("KEY", "end at this key or node"),
    "closed": (None, "end where the chain began"),
    "undirected": (None, "let each edge or word be taken either way"),
    "simple": (None, "visit no key or node twice"),
    "first": ("WORD", "begin with this word or edge"),
    "last": ("WORD", "end with this word or edge"),
    "require": ("WORD", "take this word or edge"),
    "exclude": ("WORD", "leave out this word or edge"),
    "via": ("KEY", "pass through this key or node"),
    "avoid": ("KEY", "keep off this key or node"),
    "at_most": ("NAME=N", "limit the words, edges, letters, or a column's sum"),
    "at_least": ("NAME=N", "the same, from below"),
    "per_group": ("N", "take up to N of each --group (default: 1)"),
    "one_way": ("COLUMN", "marks the one-way edges; the rest go either way"),
    "largest_component": (None, "leave out all the other components"),
    "start_near": ("LAT,LON", "begin at the node nearest to this point"),
}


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


def add_output(parser: ArgumentParser, flag: str, about: str, *, required: bool = False) -> None:
    parser.add_argument(flag, type=OutputFile, metavar="FILE", help=about, required=required)


def add_figure(parser: ArgumentParser, subject: str) -> None:
    about = f"draw {subject}, as .png, .svg or .pdf"
    parser.add_argument("--figure", type=_figure_file, metavar="FILE", help=about)


def add_seed(parser: ArgumentParser, default: int | None = None) -> None:
    about = f"fix the random choices (default: {'new each time' if default is None else default})"
    parser.add_argument("--seed", type=int, default=default, metavar="N", help=about)


def add_time_limit(parser: ArgumentParser, purpose: str, default: float = 60.0) -> None:
    parser.add_argument(
        "--time-limit",
        type=_seconds,
        default=default,
        metavar="SECONDS",
        help=f"{purpose} (default: {default:g})",
    )


def add_question(parser: ArgumentParser, *only: str) -> None:
    """Add an option for each field of `Question`, or for the fields that are named."""
    group = parser.add_argument_group("question")
    defaults = vars(Question())
    for name in only or _QUESTION:
        metavar, about = _QUESTION[name]
        flag = f"--{name.replace('_', '-')}"
        if isinstance(defaults[name], bool):
            group.add_argument(flag, action="store_true", help=about)
        elif isinstance(defaults[name], tuple | dict):
            group.add_argument(flag, action="append", metavar=metavar, help=f"{about} (repeatable)")
        else:
            kind = positive if name == "per_group" else str
            group.add_argument(flag, type=kind, metavar=metavar, help=about)


def question_from(args: Namespace) -> Question:
    asked = {name: value for name in _QUESTION if (value := vars(args).get(name)) is not None}
    for name in asked.keys() & {"at_most", "at_least"}:
        asked[name] = pairs(asked[name], option(name), "NAME=N")
    return Question(**asked)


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
