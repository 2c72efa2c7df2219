"""Precompute a list's neighbours into the cache, and write them to a file if asked."""

from argparse import ArgumentParser, Namespace

from kaladont.cli.ladder.options import add_list, graph_of_length, index_from
from kaladont.cli.options import add_json, positive
from kaladont.cli.output import check_outputs, print_json
from kaladont.errors import InputError
from kaladont.files import write_file
from kaladont.ladder.flat import format_flat
from kaladont.wording import counted


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--output", metavar="FILE", help="write the compressed index here too")
    add("--flat", metavar="FILE", help="write the classic flat format instead")
    add("--length", type=positive, metavar="N", help="for --flat (default: all lengths)")
    add_json(parser)
    add_list(parser, other_moves=False)


def run(args: Namespace) -> int:
    check_outputs(args, args.output, args.flat)
    if args.output is not None and (args.flat is not None or args.length or args.common):
        raise InputError(
            "--output writes the whole index. Leave out --flat, --length and --common."
        )
    index = index_from(args)
    words = sum(index.sizes.values())
    if args.flat is not None or args.length or args.common:
        graph = graph_of_length(args, args.length, index)
        words = len(graph)
        if args.flat is not None:
            write_file(args.flat, format_flat(graph))
    elif args.output is not None:
        write_file(args.output, index.data)
    file = args.output or args.flat or index.cached_at
    if args.json:
        print_json({"words": words, "file": file and str(file)})
    else:
        where = f" in {file}" if file else ", but the cache did not keep them; --output would"
        print(f"Indexed {counted(words, 'word')} of {index.name}{where}.")
    return 0
