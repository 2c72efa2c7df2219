"""The options that the commands of analysis share: one source or two, and the question."""

from argparse import ArgumentParser, Namespace

from kaladont.cli.options import add_question, question_from
from kaladont.cli.output import check_outputs
from kaladont.cli.source_options import add_source, words_from
from kaladont.graph.multigraph import Graph, build_graph


def add_sources(parser: ArgumentParser, second: str | None = None) -> None:
    """Add SOURCE, a second one if it has a purpose, and the options that apply to both."""
    add_source(parser)
    parser.set_defaults(other=None)
    if second:
        parser.add_argument("other", nargs="?", metavar="SOURCE", help=f"a second source, {second}")
    add_question(parser)


def graphs_from(args: Namespace, *outputs: str | None) -> list[Graph]:
    """Read each source, having first refused outputs that would destroy either."""
    sources = [source for source in (args.source, args.other) if source is not None]
    each = [Namespace(**vars(args) | {"source": source}) for source in sources]
    for one in each:
        check_outputs(one, *outputs)
    return [build_graph(words_from(one), question_from(args)) for one in each]
