"""Show how a word list or a graph is read, and write it out clean or as a count table."""

from argparse import ArgumentParser, Namespace

from kaladont.cli.options import add_option, add_output, add_question, question_from
from kaladont.cli.output import notice, print_file
from kaladont.cli.source_options import add_source, words_from
from kaladont.errors import InputError
from kaladont.graph.edges import Edges
from kaladont.inputs.edge_list import EdgeList
from kaladont.words.wordlist import WordList
from kaladont.words.writing import format_list, format_table


def configure(parser: ArgumentParser) -> None:
    add_option(parser, "--counts", "write prefix,suffix,count rows")
    add_output(parser, "--output", "write here, not to standard output")
    add_option(parser, "--numbers COLUMN ...", "also write a column that --at-most may limit")
    add_question(parser, "undirected", "one_way", "largest_component")
    add_source(parser)


def run(args: Namespace) -> int:
    words, _ = words_from(args).with_numbers(args.numbers).arranged_for(question_from(args))
    text = _formatted(words, args)
    notice(words.describe())
    print_file(text, args.output)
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
