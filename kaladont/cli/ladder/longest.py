"""Find the longest ladder that repeats no word, and a bound on it."""

from argparse import ArgumentParser, Namespace

from kaladont.cli.ladder.options import (
    add_list,
    graph_around,
    graph_of_length,
    refuse_length_with_other_moves,
)
from kaladont.cli.options import add_json, add_time_limit, positive
from kaladont.cli.output import arrows, print_json
from kaladont.cli.ticker import ticking
from kaladont.errors import InputError
from kaladont.ladder.graph import WordGraph
from kaladont.wording import counted


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("start", nargs="?", metavar="FROM", help="the first word (default: any)")
    add("end", nargs="?", metavar="TO", help="the last word (default: any)")
    add("--length", type=positive, metavar="N", help="letters a word, if no word is given")
    add_time_limit(parser, "stop searching after this long, with the best ladder so far")
    add_json(parser)
    add_list(parser)


def run(args: Namespace) -> int:
    from kaladont.longest import longest_ladder  # the other actions need no solver

    graph = _graph(args)
    with ticking() as progress:
        found = longest_ladder(
            graph, args.start, args.end, time_limit=args.time_limit, progress=progress
        )
    if args.json:
        print_json({name: getattr(found, name) for name in ("ladder", "steps", "bound", "status")})
    elif found.ladder:
        print(arrows(found.ladder))
        size = f"{counted(found.steps or 0, 'step')}, {counted(len(found.ladder), 'word')}"
        if found.status == "optimal":
            print(f"{size}. No ladder is longer.")
        else:
            print(f"{size}. No ladder has over {found.bound:,} steps. Raise --time-limit for more.")
    elif found.status == "infeasible":
        print(f"No ladder exists from {args.start!r} to {args.end!r}.")
    else:
        print("No ladder was found in time. Raise --time-limit to search further.")
    return 0 if found.ladder else 1


def _graph(args: Namespace) -> WordGraph:
    refuse_length_with_other_moves(args)
    if args.length is None and args.start is not None:
        return graph_around(args, args.start)
    if args.length is None and not args.add_remove and args.links is None:
        raise InputError("Say how long the words are with --length, or give a first word.")
    return graph_of_length(args, args.length)
