"""The options that several ladder actions share."""

from argparse import ArgumentParser, Namespace

from kaladont.cli.source_options import add_reading, reading_from, show_dropped
from kaladont.errors import InputError
from kaladont.ladder import load_index, load_links
from kaladont.ladder.graph import Grade, WordGraph, letters, spell
from kaladont.ladder.index import Index


def add_list(parser: ArgumentParser, *, other_moves: bool = True) -> None:
    """Add the options that say which words there are, and which steps join them."""
    parser.add_argument("--words", metavar="SOURCE", help="a list or an index (default: English)")
    add = parser.add_argument_group("word list").add_argument
    add("--common", action="store_true", help="use only the list's common words")
    add("--language", metavar="CODE", help="the wordfreq language that says what is common")
    if other_moves:
        add("--add-remove", action="store_true", help="a step may also add or remove a letter")
        add("--links", metavar="FILE", help="step along these pairs or groups, one a line")
    parser.set_defaults(add_remove=False, links=None)
    add_reading(parser)


def index_from(args: Namespace) -> Index:
    on_read = show_dropped if args.show_dropped else None
    return load_index(args.words, reading_from(args), args.language, on_read=on_read)


def _graph(args: Namespace, length: int | None, index: Index | None = None) -> WordGraph:
    """Return the graph that holds the words of a length, or all words."""
    if args.links is None:
        graph = (index or index_from(args)).graph(length, add_remove=args.add_remove)
    elif args.words is not None or args.add_remove:
        raise InputError("--links gives both words and steps. Leave out --words and --add-remove.")
    else:
        graph = load_links(args.links, reading_from(args), args.language)
    return graph.only(Grade.COMMON) if args.common else graph


def graph_around(args: Namespace, typed: str) -> WordGraph:
    return _graph(args, len(letters(spell(typed))))


def graph_of_length(args: Namespace, length: int | None, index: Index | None = None) -> WordGraph:
    """Return the graph of a length that the user chose, which must have words."""
    if args.length and (args.add_remove or args.links is not None):
        raise InputError("--add-remove and --links use words of every length. Leave out --length.")
    graph = _graph(args, length, index)
    if not len(graph):
        kind = "common " * args.common + (f"{length}-letter " if length else "")
        advice = "Leave out --common, or choose" if args.common else "Choose"
        raise InputError(f"There are no {kind}words in {graph.name}. {advice} another --length.")
    return graph
