"""The options that say which chains count."""

from argparse import ArgumentParser, Namespace

from kaladont.graph.question import Question


def add_question(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("question").add_argument
    add(
        "--objective",
        choices=["words", "letters"],
        default="words",
        help="what to have the most of (default: words)",
    )
    add("--start", metavar="KEY", help="the first word begins with KEY")
    add("--end", metavar="KEY", help="the last word ends with KEY")
    add("--closed", action="store_true", help="the first word may follow the last")
    add("--undirected", action="store_true", help="take each edge or word either way, but once")
    add("--simple", action="store_true", help="visit no node or key twice")
    add("--first", metavar="WORD", help="begin with WORD")
    add("--last", metavar="WORD", help="end with WORD")
    add("--require", metavar="WORD", action="append", default=[], help="play WORD (repeatable)")
    add("--exclude", metavar="WORD", action="append", default=[], help="avoid WORD (repeatable)")


def question_from(args: Namespace) -> Question:
    return Question(**{name: getattr(args, name) for name in vars(Question())})
