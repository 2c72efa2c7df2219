"""Show how a word list or a graph is read, and write it out clean or as a count table."""

from argparse import ArgumentParser, Namespace

from kaladont.cli.output import check_outputs, notice, print_file
from kaladont.cli.source_options import add_source, words_from
from kaladont.errors import InputError
from kaladont.files import write_file
from kaladont.graph.edges import Edges
from kaladont.words.tables import format_table
from kaladont.words.wordlist import WordList
from kaladont.words.writing import format_list


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("--counts", action="store_true", help="write prefix,suffix,count rows")
    parser.add_argument("--output", metavar="FILE", help="write here, not to standard output")
    add_source(parser)


def run(args: Namespace) -> int:
    check_outputs(args, args.output)
    words = words_from(args)
    notice(words.describe())
    text = _formatted(words, args)
    if args.output is None:
        print_file(text)
    else:
        write_file(args.output, text)
    return 0


def _formatted(words: Edges, args: Namespace) -> bytes:
    if not isinstance(words, WordList):
        from kaladont.inputs.edge_list import EdgeList

        assert isinstance(words, EdgeList)
        if args.counts:
            raise InputError("A count table would lose what tells edges apart. Leave out --counts.")
        return words.format_list().encode()
    if args.counts or words.is_table:
        return format_table(words).encode()
    return format_list(words, args.output or "")
