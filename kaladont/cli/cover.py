"""Find the cheapest walk that takes every edge, or split the edges into the fewest chains."""

from argparse import ArgumentParser, Namespace

from kaladont.cli.options import add_json
from kaladont.cli.output import check_outputs, print_json
from kaladont.cli.source_options import add_source, words_from
from kaladont.covering import Cover, cover
from kaladont.errors import InputError
from kaladont.files import StrPath, write_files
from kaladont.proof.checker import Rejected

_QUESTION = ("undirected", "start", "open", "reset", "required", "chains")


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--route", metavar="FILE", help="write the steps: CSV for a graph, or one word a line")
    add("--figure", metavar="FILE", help="draw the repeated edges, as .png, .svg or .pdf")
    add_json(parser)
    add = parser.add_argument_group("question").add_argument
    add("--undirected", action="store_true", help="take each edge either way")
    add("--start", metavar="KEY", help="begin at this node (default: a DOT file's start, or any)")
    add("--open", action="store_true", help="end anywhere")
    add("--reset", metavar="COST", help="allow a jump back to the start, and list the test cases")
    add("--required", metavar="COLUMN", help="the column that says which edges must be taken")
    add("--chains", action="store_true", help="repeat nothing, and make the fewest chains")
    add_source(parser)


def run(args: Namespace) -> int:
    check_outputs(args, args.route, args.figure)
    kind = _figure_kind(args)
    try:
        found = cover(words_from(args), **{name: getattr(args, name) for name in _QUESTION})
    except Rejected as fault:
        raise InputError(f"No result, because {fault}.") from None

    files: dict[StrPath, str | bytes] = {}
    if found.length and args.route is not None:
        files[args.route] = found.route_text()
    if found.length and kind:
        files[args.figure] = _drawn(found, kind)
    write_files(files)

    if args.json:
        print_json(found.to_dict())
    else:
        print(found)
        if args.reset is not None and args.route is None:
            _print_cases(found)
    return 0 if found.length else 1


def _figure_kind(args: Namespace) -> str | None:
    if args.figure is None:
        return None
    if args.chains:
        raise InputError("Chains repeat no edge for a figure to show. Leave out --figure.")
    from kaladont.figures import figure_format

    return figure_format(args.figure)


def _drawn(found: Cover, kind: str) -> bytes:
    from matplotlib.figure import Figure

    from kaladont.figures import render_figure

    figure = found.plot().figure
    assert isinstance(figure, Figure)
    return render_figure(figure, kind)


def _print_cases(found: Cover) -> None:
    for number, case in enumerate(found.cases, 1):
        print(f"\ncase {number}")
        print("\n".join(f"  {label if label.isprintable() else repr(label)}" for label in case))
