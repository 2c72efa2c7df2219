"""The options that say which words or edges to read, and how."""

from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from dataclasses import fields

from kaladont.cli.output import notice
from kaladont.cli.rule_options import add_rules, rules_from
from kaladont.graph.edges import Edges
from kaladont.inputs import load
from kaladont.tables.rows import SEPARATORS
from kaladont.words.reading import FORMATS, Reading


def add_source(parser: ArgumentParser) -> None:
    """Add SOURCE, and the options for its rules and for reading it."""
    parser.add_argument(
        "source",
        metavar="SOURCE",
        help="a word list or a graph: a file, - for standard input, a data set such as croatian, "
        "english, wordfreq:LANG, overlaps:SOURCE or family:NAME:SIZE[:SEED]",
    )
    add_rules(parser)
    add = parser.add_argument_group("weights and groups").add_argument
    add("--weight", metavar="COLUMN", help="the column that gives each its weight")
    add("--group", metavar="COLUMN", help="take at most one for each value of COLUMN")
    add_reading(parser)


def add_reading(parser: ArgumentParser) -> None:
    """Add an option for each field of `Reading`, and --show-dropped."""
    add = parser.add_argument_group("reading, where the file does not say").add_argument
    add("--encoding", metavar="NAME", help="the file's encoding, if it is not Unicode")
    add("--format", metavar="NAME", help=f"{', '.join(FORMATS)}; lines takes each line as it is")
    add(
        "--separator", metavar="TEXT", help=f"what parts words: {', '.join(SEPARATORS)} or any text"
    )
    add("--column", metavar="NAME", help="the column of words: a heading, a number from 1, or all")
    add("--header", action=BooleanOptionalAction, help="whether the first row is a header")
    add("--part", metavar="NAME", help="a file in a zip, a sheet, a JSON key, or the Nth graph")
    add("--show-dropped", action="store_true", help="list dropped entries on standard error")

    add = parser.add_argument_group("filters").add_argument
    add("--min-length", type=int, metavar="N", help="keep words of at least N letters")
    add("--letters-only", action="store_true", help="drop words with digits, spaces or punctuation")
    add("--pattern", metavar="REGEX", help="keep words that match from end to end")
    add("--exclude-file", metavar="FILE", help="drop the words that this list holds")
    add("--commonest", type=int, metavar="N", help="keep the N commonest words")


def reading_from(args: Namespace) -> Reading:
    """Return the fields of `Reading` that the command offers: ladders have no --weight."""
    names = [option.name for option in fields(Reading)]
    return Reading(**{name: getattr(args, name) for name in names if name in args})


def words_from(args: Namespace) -> Edges:
    """Load SOURCE, which may be a word list or a graph."""
    words = load(args.source, rules_from(args), reading_from(args))
    if args.show_dropped:
        show_dropped(words)
    return words


def show_dropped(words: Edges) -> None:
    """List each dropped entry after its reason and a tab."""
    for why, lost in words.origin.dropped.items():
        notice("\n".join(f"{why}\t{entry}" for entry in lost))
