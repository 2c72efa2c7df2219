"""The options that say which words or edges to read, how, and under which rules."""

from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from dataclasses import fields

from kaladont.cli.options import add_question, pairs, question_from
from kaladont.cli.output import notice
from kaladont.graph.edges import Edges
from kaladont.graph.multigraph import Graph, build_graph
from kaladont.inputs import load
from kaladont.tables.rows import SEPARATORS
from kaladont.words.languages import LANGUAGES
from kaladont.words.reading import FORMATS, Reading
from kaladont.words.rules import Rules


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


def add_sources(parser: ArgumentParser, second: str | None = None) -> None:
    """Add SOURCE, a second one if it has a purpose, and the options that apply to both."""
    add_source(parser)
    parser.set_defaults(other=None)
    if second:
        parser.add_argument("other", nargs="?", metavar="SOURCE", help=f"a second source, {second}")
    add_question(parser)


def add_rules(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("rules").add_argument
    add(
        "--rules",
        default=Rules.name,
        metavar="NAME",
        help=f"the game: {', '.join(LANGUAGES)} (default: {Rules.name})",
    )
    add(
        "--overlap",
        type=int,
        metavar="K",
        help="letters that link two words (default: the game's own, 2 in kaladont)",
    )
    settings = (f"{', '.join(v.choices)} in {k}" for k, v in LANGUAGES.items() if v.choices)
    add(
        "--setting",
        action="append",
        default=[],
        metavar="NAME=VALUE",
        help=f"a house rule (repeatable): {'; '.join(settings)}",
    )
    add(
        "--keys-from",
        default=(),
        metavar="COLUMN[,COLUMN]",
        help="link by a column of readings, or by two columns of first and last keys",
    )
    add(
        "--treat",
        action="append",
        default=[],
        metavar="FROM=TO",
        help="link FROM as if it were TO, as in ß=ss (repeatable)",
    )
    add("--fold-marks", action="store_true", help="link words without diacritics or voicing marks")
    add("--keep-case", action="store_true", help="tell capitals from small letters")
    add("--keep-duplicates", action="store_true", help="play a word as often as it is listed")


def add_reading(parser: ArgumentParser) -> None:
    """Add an option for each field of `Reading`, and --show-dropped."""
    add = parser.add_argument_group("reading, where the file does not say").add_argument
    add("--encoding", metavar="NAME", help="the file's encoding, if it is not Unicode")
    add("--format", metavar="NAME", help=f"one of {', '.join(FORMATS)}")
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


def rules_from(args: Namespace) -> Rules:
    return Rules(
        args.rules,
        args.overlap,
        keep_case=args.keep_case,
        keep_duplicates=args.keep_duplicates,
        fold_marks=args.fold_marks,
        settings=pairs(args.setting, "--setting", "NAME=VALUE"),
        keys_from=args.keys_from,
        treat=pairs(args.treat, "--treat", "FROM=TO"),
    )


def words_from(args: Namespace, source: str | None = None) -> Edges:
    """Load SOURCE, or another source under the same options: a word list or a graph."""
    words = load(args.source if source is None else source, rules_from(args), reading_from(args))
    if args.show_dropped:
        show_dropped(words)
    return words


def graphs_from(args: Namespace) -> list[Graph]:
    sources = [source for source in (args.source, args.other) if source is not None]
    return [build_graph(words_from(args, source), question_from(args)) for source in sources]


def show_dropped(words: Edges) -> None:
    """List each dropped entry after its reason and a tab."""
    for why, lost in words.origin.dropped.items():
        notice("\n".join(f"{why}\t{entry}" for entry in lost))
