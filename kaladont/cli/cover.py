"""Find the cheapest walk that takes every edge, or split the edges into the fewest chains."""

from argparse import ArgumentParser, Namespace

from kaladont.cli.options import add_figure, add_json, add_output, add_question, add_time_limit
from kaladont.cli.output import check_walk_files, print_json, ticking, walk_files
from kaladont.cli.source_options import add_source, words_from
from kaladont.covering import cover
from kaladont.errors import InputError
from kaladont.files import write_files

_QUESTION = ("undirected", "start", "end", "first", "one_way", "largest_component", "start_near")
_OWN = ("open", "reset", "required", "chains", "time_limit")


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add_output(parser, "--route", "write the steps: as .gpx, .geojson, or else CSV")
    add_figure(parser, "the repeated edges")
    add("--required", metavar="COLUMN", help="marks the edges that must be taken")
    add_time_limit(parser, "stop after this long, with the best route so far")
    add_json(parser)
    add("--open", action="store_true", help="end anywhere, and not where the route began")
    add("--reset", metavar="COST", help="allow jumps back to the start, at this cost each")
    add("--chains", action="store_true", help="repeat nothing, and make the fewest chains")
    add_question(parser, *_QUESTION)
    add_source(parser)


def run(args: Namespace) -> int:
    if args.chains and args.figure is not None:
        raise InputError("Chains repeat no edge for a figure to show. Leave out --figure.")
    edges = words_from(args)
    check_walk_files(edges, args.route, args.figure)
    asked = {name: getattr(args, name) for name in _QUESTION + _OWN}
    with ticking() as progress:
        found = cover(edges, progress=progress, **asked)
    write_files(walk_files(found, found.route_text, args.route, args.figure))

    if args.json:
        print_json(found.to_dict())
    else:
        print(found)
        if args.reset is not None and args.route is None:
            for number, case in enumerate(found.cases, 1):
                steps = (label if label.isprintable() else repr(label) for label in case)
                print(f"\ncase {number}", *steps, sep="\n  ")
    return 0 if found.length else 1
