"""Word ladders: change one letter at a time, through real words (fool, pool, poll, pole...)."""

from argparse import ArgumentParser

from kaladont.cli.ladder import lists, players, routes
from kaladont.cli.options import (
    actions_of,
    add_figure,
    add_json,
    add_output,
    add_seed,
    add_time_limit,
    positive,
)
from kaladont.cli.source_options import add_reading
from kaladont.ladder import Route
from kaladont.ladder.game import DIFFICULTIES


def configure(parser: ArgumentParser) -> None:
    add_action = actions_of(parser)

    solve = add_action("solve", "Find and count the shortest ladders.", routes.solve)
    add = solve.add_argument
    add("start", metavar="FROM", help="the first word")
    add("end", metavar="TO", help="the last word")
    add("--all", action="store_true", help="list all such ladders, up to --limit")
    add("--limit", type=positive, metavar="N", help=f"list at most N (default: {routes.LIMIT})")
    add("--steps", type=int, metavar="N", help="take exactly N steps, repeating no word")
    add("--via", metavar="WORD", action="append", default=[], help="pass through WORD")
    add("--avoid", metavar="WORD", action="append", default=[], help="keep off WORD (repeatable)")
    add_time_limit(solve, "time for --steps and --via", Route.time_limit)
    add_figure(solve, "the search's levels")

    longest = add_action("longest", "Find the longest ladder, and prove it.", routes.longest)
    _add_ends(longest, "any")
    _add_length(longest, "that of FROM")
    add_time_limit(longest, "time for the search")

    stats = add_action("stats", "Measure the graph: its size, islands and diameter.", lists.stats)
    _add_length(stats, "all")
    add_time_limit(stats, "time for the diameter")

    index = add_action("index", "Store a list's neighbours in the cache, or a file.", lists.index)
    add_output(index, "--output", "write the index, compressed")
    add_output(index, "--flat", "write the index in the classic flat format")
    _add_length(index, "all")

    puzzle = add_action("puzzle", "Set a solvable puzzle from common words.", players.puzzle)
    puzzle.add_argument("--solution", action="store_true", help="show a solution too")
    _add_puzzle(puzzle)

    check = add_action("check", "Judge a ladder, and compare it with the shortest.", players.check)
    check.add_argument("ladder", metavar="WORD", nargs="+", help="the ladder's words, in order")

    play = add_action("play", "Play a ladder in the terminal, against par.", players.play)
    _add_ends(play, "a new puzzle's")
    _add_puzzle(play)

    for action in solve, longest, stats, index, puzzle, check, play:
        if action is not play:
            add_json(action)
        _add_list(action, other_moves=action is not index)


def _add_ends(parser: ArgumentParser, default: str) -> None:
    add = parser.add_argument
    add("start", nargs="?", metavar="FROM", help=f"the first word (default: {default})")
    add("end", nargs="?", metavar="TO", help=f"the last word (default: {default})")


def _add_length(parser: ArgumentParser, default: str) -> None:
    about = f"letters a word (default: {default})"
    parser.add_argument("--length", type=positive, metavar="N", help=about)


def _add_puzzle(parser: ArgumentParser) -> None:
    _add_length(parser, "4")
    level = parser.add_mutually_exclusive_group()
    pars = ", ".join(f"{name} {par[0]}-{par[-1]}" for name, par in DIFFICULTIES.items())
    level.add_argument("--difficulty", choices=DIFFICULTIES, help=f"par: {pars} (default: medium)")
    level.add_argument("--steps", type=positive, metavar="N", help="an exact par instead")
    add_seed(parser)


def _add_list(parser: ArgumentParser, *, other_moves: bool) -> None:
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
