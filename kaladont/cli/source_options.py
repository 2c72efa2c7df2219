"""The options that say which words or edges to read, how, and under which rules."""

from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from collections.abc import Sequence
from dataclasses import fields
from functools import partial

from kaladont.cli.options import add_option, add_question, pairs, question_from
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
        help="a file of words or edges; - for standard input; english; a data set such as "
        "croatian; wordfreq:LANG, overlaps:SOURCE or family:NAME:SIZE[:SEED]",
    )
    add = partial(add_option, parser.add_argument_group("rules"))
    games = f"the game: {', '.join(LANGUAGES)} (default: {Rules.name})"
    add("--rules NAME", games, default=Rules.name)
    add("--overlap K", "letters that link two words (default: 2, or as --rules has it)", type=int)
    settings = (f"{', '.join(v.choices)} in {k}" for k, v in LANGUAGES.items() if v.choices)
    add("--setting NAME=VALUE ...", f"a house rule: {'; '.join(settings)}")
    add("--keys-from COLUMN[,COLUMN]", "link by a column of readings, or by first and last keys")
    add("--treat FROM=TO ...", "link FROM as if it were TO, as in ß=ss")
    add("--fold-marks", "link words without diacritics or voicing marks")
    add("--keep-case", "tell capitals from small letters")
    add("--keep-duplicates", "play a word as often as it is listed")

    add = partial(add_option, parser.add_argument_group("weights and groups"))
    add("--weight COLUMN", "weigh each word or edge by this column")
    add("--group COLUMN", "take at most one for each value of COLUMN")
    add_reading(parser)


def add_sources(parser: ArgumentParser, second: str | None = None) -> None:
    """Add SOURCE, a second one if it has a purpose, and the options that apply to both."""
    add_source(parser)
    parser.set_defaults(other=None)
    if second:
        parser.add_argument("other", nargs="?", metavar="SOURCE", help=f"a second source, {second}")
    add_question(parser)


def add_reading(parser: ArgumentParser, formats: Sequence[str] = FORMATS) -> None:
    """Add an option for each field of `Reading`, and --show-dropped."""
    add = partial(add_option, parser.add_argument_group("reading, where the file does not say"))
    add("--encoding NAME", "the file's encoding, if it is not Unicode")
    add("--format NAME", f"one of {', '.join(formats)}")
    add("--separator TEXT", f"what parts words: {', '.join(SEPARATORS)} or any text")
    add("--column NAME", "the column of words: a heading, a number from 1, or all")
    add("--header", "whether the first row is a header", action=BooleanOptionalAction)
    add("--part NAME", "a file in a zip, a sheet, a JSON key, or the Nth graph")
    add("--show-dropped", "list dropped entries on standard error")

    add = partial(add_option, parser.add_argument_group("filters"))
    add("--min-length N", "keep words of at least N letters")
    add("--letters-only", "drop words with digits, spaces or punctuation")
    add("--pattern REGEX", "keep words that match from end to end")
    add("--exclude-file FILE", "drop the words that this list holds")
    add("--commonest N", "keep the N commonest words")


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
        keys_from=() if args.keys_from is None else args.keys_from,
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
