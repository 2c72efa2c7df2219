"""Say step by step why the longest chain is shorter than the list, and what each method adds."""

from argparse import ArgumentParser, Namespace
from shutil import get_terminal_size

from kaladont.cli.options import add_json, add_output, add_seed, add_time_limit
from kaladont.cli.output import Ticker, notice, print_json
from kaladont.cli.source_options import add_sources, graphs_from
from kaladont.explanation import explain

_PATIENCE = 10  # seconds: an ordinary list takes several, and its screen should stand alone


def configure(parser: ArgumentParser) -> None:
    add_output(parser, "--output", "also write it as a page, in HTML")
    add_seed(parser, 0)
    add_json(parser)
    add_time_limit(parser, "time for all the solves together")
    add_sources(parser)


def run(args: Namespace) -> int:
    ticker = Ticker(_PATIENCE)
    (graph,) = graphs_from(args)
    explanation = explain(
        graph,
        output=args.output,
        seed=args.seed,
        time_limit=args.time_limit,
        watch=lambda name, *_: ticker.show(name.replace("_", " ")),
    )
    if args.json:
        print_json(explanation.to_dict())
    else:
        width = min(max(get_terminal_size((100, 24)).columns, 72), 120)
        print(graph.edges.describe(), explanation.text(width), sep="\n")
    if args.output:
        notice(f"Open {args.output} in a browser.")
    return 0
