"""Measure the word graph: its size, its islands and its hardest pair."""

from argparse import ArgumentParser, Namespace
from dataclasses import asdict
from functools import partial

from kaladont.cli.ladder.options import (
    add_list,
    graph_of_length,
    refuse_length_with_other_moves,
)
from kaladont.cli.options import add_json, add_time_limit, positive
from kaladont.cli.output import print_json
from kaladont.cli.ticker import Ticker
from kaladont.ladder import graph_stats
from kaladont.ladder.diameter import Diameter


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--length", type=positive, metavar="N", help="letters a word (default: all lengths)")
    add_time_limit(parser, "settle for bounds on the diameter after this long")
    add_json(parser)
    add_list(parser)


def run(args: Namespace) -> int:
    refuse_length_with_other_moves(args)
    graph = graph_of_length(args, args.length)
    stats = graph_stats(graph, args.time_limit, partial(_show, Ticker()))
    if args.json:
        print_json(asdict(stats))
        return 0
    hardest = f" ({' to '.join(stats.hardest)})" if stats.hardest else ""
    print(f"words       {stats.words:,}")
    print(f"edges       {stats.edges:,}")
    print(f"density     {stats.density:.3g}")
    print(f"components  {stats.components:,} (largest: {stats.largest_component:,})")
    print(f"isolated    {stats.isolated:,}")
    if stats.diameter_bound == stats.diameter:
        print(f"diameter    {stats.diameter:,}{hardest}")
    else:
        bounds = f"at least {stats.diameter:,}{hardest}, at most {stats.diameter_bound:,}"
        print(f"diameter    {bounds}: stopped by --time-limit")
    return 0


def _show(ticker: Ticker, known: Diameter) -> None:
    left = f"; {known.undecided:,} words to search from"
    ticker.show(f"diameter {known.steps:,} to {known.bound:,}", left)
