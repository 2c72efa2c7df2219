"""The actions on a whole list: `stats` and `index`."""

from argparse import ArgumentParser, Namespace
from dataclasses import asdict
from functools import partial

from kaladont.cli.ladder.options import add_list, graph_of_length, index_from
from kaladont.cli.options import add_json, add_output, add_time_limit, positive
from kaladont.cli.output import Ticker, print_json
from kaladont.errors import InputError
from kaladont.files import write_file
from kaladont.ladder import graph_stats
from kaladont.ladder.index import format_flat
from kaladont.ladder.stats import Diameter
from kaladont.wording import counted


def configure_stats(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--length", type=positive, metavar="N", help="letters a word (default: all lengths)")
    add_time_limit(parser, "time for the diameter")
    add_json(parser)
    add_list(parser)


def stats(args: Namespace) -> int:
    """Measure the word graph: its size, its islands and its hardest pair."""
    graph = graph_of_length(args, args.length)
    found = graph_stats(graph, args.time_limit, partial(_show, Ticker()))
    if args.json:
        print_json(asdict(found))
        return 0
    hardest = f" ({' to '.join(found.hardest)})" if found.hardest else ""
    print(f"words       {found.words:,}")
    print(f"edges       {found.edges:,}")
    print(f"density     {found.density:.3g}")
    print(f"components  {found.components:,} (largest: {found.largest_component:,})")
    print(f"isolated    {found.isolated:,}")
    if found.diameter_bound == found.diameter:
        print(f"diameter    {found.diameter:,}{hardest}")
    else:
        bounds = f"at least {found.diameter:,}{hardest}, at most {found.diameter_bound:,}"
        print(f"diameter    {bounds}: stopped by --time-limit")
    return 0


def _show(ticker: Ticker, known: Diameter) -> None:
    left = f"; {known.undecided:,} words to search from"
    ticker.show(f"diameter {known.steps:,} to {known.bound:,}", left)


def configure_index(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add_output(parser, "--output", "write the index, compressed")
    add_output(parser, "--flat", "write the index in the classic flat format")
    add("--length", type=positive, metavar="N", help="for --flat (default: all lengths)")
    add_json(parser)
    add_list(parser, other_moves=False)


def index(args: Namespace) -> int:
    """Precompute a list's neighbours into the cache, and write them to a file if asked."""
    if args.output is not None and (args.flat is not None or args.length or args.common):
        raise InputError(
            "--output writes the whole index. Leave out --flat, --length and --common."
        )
    built = index_from(args)
    words = sum(built.sizes.values())
    if args.flat is not None or args.length or args.common:
        graph = graph_of_length(args, args.length, built)
        words = len(graph)
        if args.flat is not None:
            write_file(args.flat, format_flat(graph))
    elif args.output is not None:
        write_file(args.output, built.data)
    file = args.output or args.flat or built.cached_at
    if args.json:
        print_json({"words": words, "file": file and str(file)})
    else:
        where = f" in {file}" if file else ", but the cache did not keep them; --output would"
        print(f"Indexed {counted(words, 'word')} of {built.name}{where}.")
    return 0
