"""Draw a figure of a word list or a graph, as PNG, SVG or PDF."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace

from kaladont.cli.options import add_output, add_time_limit, positive
from kaladont.cli.output import notice
from kaladont.cli.source_options import add_sources, graphs_from
from kaladont.figures import figure_format, save_figure
from kaladont.plots import KINDS, check_figure, draw


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("kind", choices=KINDS, metavar="KIND", help=", ".join(KINDS))
    add_output(parser, "--output", "a file ending in .png, .svg or .pdf", required=True)
    add("--top", type=positive, metavar="N", help="how many keys to show or name")
    add("--size", type=_inches, metavar="WxH", help="width and height in inches, such as 3.4x2.8")
    add("--no-headline", action="store_true", help="leave out the title, as under a caption")
    add_time_limit(parser, "time for the solves behind usage, endpoints, optima and graph")
    add_sources(parser, "for the difference figure")


def run(args: Namespace) -> int:
    figure_format(args.output)
    check_figure(args.kind, 1 if args.other is None else 2, args.top, args.size)
    graphs = graphs_from(args)
    for graph in graphs:
        notice(graph.edges.describe())
    figure = draw(
        args.kind,
        *graphs,
        top=args.top,
        time_limit=args.time_limit,
        size=args.size,
        headline=not args.no_headline,
    )
    save_figure(figure, args.output)
    return 0


def _inches(text: str) -> tuple[float, float]:
    try:
        width, height = map(float, text.lower().replace("×", "x").replace(",", "x").split("x"))
    except ValueError:
        raise ArgumentTypeError(f"needs inches, such as 3.4x2.8, not {text!r}") from None
    return width, height
