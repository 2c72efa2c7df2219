"""Show how a list is read, and write it out clean: as words, a word table or a count table."""

from argparse import ArgumentParser, Namespace

from kaladont.cli.output import check_outputs, notice, print_file
from kaladont.cli.source_options import add_source, words_from
from kaladont.files import write_file
from kaladont.words.tables import format_table
from kaladont.words.writing import format_list


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("--counts", action="store_true", help="write prefix,suffix,count rows")
    parser.add_argument("--output", metavar="FILE", help="write here, not to standard output")
    add_source(parser)


def run(args: Namespace) -> int:
    check_outputs(args, args.output)
    words = words_from(args)
    notice(words.describe())
    if args.counts or words.is_table:
        text = format_table(words).encode()
    else:
        text = format_list(words, args.output or "")
    if args.output is None:
        print_file(text)
    else:
        write_file(args.output, text)
    return 0
