"""Show how a word list or a graph is read, and write it out clean or as a count table."""

from argparse import ArgumentParser, Namespace

from kaladont.cli.output import check_outputs, notice, print_file
from kaladont.cli.source_options import add_source, words_from
from kaladont.errors import InputError
from kaladont.files import write_file
from kaladont.graph.edges import Edges
from kaladont.graph.question import Question
from kaladont.inputs.edge_list import EdgeList
from kaladont.words.wordlist import WordList
from kaladont.words.writing import format_list, format_table


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("--counts", action="store_true", help="write prefix,suffix,count rows")
    parser.add_argument("--output", metavar="FILE", help="write here, not to standard output")
    add = parser.add_argument_group(
        "for the stand-alone checker, as `solve` was asked"
    ).add_argument
    add(
        "--numbers",
        action="append",
        default=[],
        metavar="COLUMN",
        help="write a column that --at-most or --at-least limits",
    )
    add("--undirected", action="store_true", help="take each edge or word either way, but once")
    add("--one-way", metavar="COLUMN", help="the column that marks the one-way edges")
    add("--largest-component", action="store_true", help="leave out the other components")
    add_source(parser)


def run(args: Namespace) -> int:
    check_outputs(args, args.output)
    question = Question(
        undirected=args.undirected, one_way=args.one_way, largest_component=args.largest_component
    )
    words, _ = words_from(args).with_numbers(args.numbers).arranged_for(question)
    text = _formatted(words, args)
    notice(words.describe())
    if args.output is None:
        print_file(text)
    else:
        write_file(args.output, text)
    return 0


def _formatted(words: Edges, args: Namespace) -> bytes:
    if isinstance(words, EdgeList):
        if args.counts:
            raise InputError("A count table would lose what tells edges apart. Leave out --counts.")
        return words.format_list().encode()
    assert isinstance(words, WordList)
    if args.counts or words.is_table:
        return format_table(words).encode()
    return format_list(words, args.output or "")
