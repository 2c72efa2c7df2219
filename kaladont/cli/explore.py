"""Write a page on which to explore a source's imbalance, or to compare two. It works offline."""

from argparse import ArgumentParser, Namespace

from kaladont.cli.options import add_output, add_time_limit
from kaladont.cli.output import notice
from kaladont.cli.source_options import add_sources, graphs_from
from kaladont.explorer import explore


def configure(parser: ArgumentParser) -> None:
    add_output(parser, "--output", "the page, as HTML", required=True)
    add_time_limit(parser, "time for finding the chains")
    add_sources(parser, "to compare with the first")


def run(args: Namespace) -> int:
    graphs = graphs_from(args)
    for graph in graphs:
        notice(graph.edges.describe())
    page = explore(*graphs, output=args.output, time_limit=args.time_limit)
    for omission in page.left_out:
        notice(omission)
    notice(f"{page.finding} Open {args.output} in a browser.")
    return 0
