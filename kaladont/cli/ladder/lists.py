"""The graph of words that the options name, and the actions on all of it: `stats` and `index`."""

from argparse import Namespace
from dataclasses import asdict
from functools import partial

from kaladont.cli.output import Ticker, print_json
from kaladont.cli.source_options import reading_from, show_dropped
from kaladont.errors import InputError
from kaladont.files import write_file
from kaladont.ladder import graph_stats, load_index, load_links
from kaladont.ladder.graph import Grade, WordGraph, letters, spell
from kaladont.ladder.index import Index, format_flat
from kaladont.ladder.stats import Diameter
from kaladont.wording import counted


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


def stats(args: Namespace) -> int:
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


def index(args: Namespace) -> int:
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
