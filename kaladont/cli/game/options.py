"""The options that say which game is meant."""

from argparse import ArgumentParser, Namespace

from kaladont.cli.source_options import add_source, words_from
from kaladont.errors import InputError
from kaladont.game import bar_killers
from kaladont.graph.edges import Edges
from kaladont.wording import counted


def add_game(parser: ArgumentParser) -> None:
    add = parser.add_mutually_exclusive_group().add_argument
    add("--bar-killers", action="store_true", help="drop the words that no other word answers")
    add("--bar-all-killers", action="store_true", help="do so again and again, until none is left")
    add_source(parser)


def game_from(args: Namespace) -> tuple[Edges, Edges]:
    """Return the list as it was read, and as it is played."""
    read = words_from(args)
    if args.bar_killers or args.bar_all_killers:
        return read, bar_killers(read, repeat=args.bar_all_killers)
    return read, read


def describe(read: Edges, played: Edges) -> str:
    if played is read:
        return read.describe()
    barred = counted(len(read) - len(played), f"killer {read.noun}")
    return f"{read.describe()}\nBarred {barred}, which leaves {len(played):,}."


def why_barred(read: Edges, played: Edges, typed: str) -> str | None:
    """Say so if what was typed is in the list, but barred."""
    try:
        edge = read.position(typed)
    except InputError:
        return None
    word = read.labels(slice(edge, edge + 1))[0]
    if played.find(word) is not None:
        return None
    return f"{word!r} is barred as a killer: no {read.noun} in play answers it."
