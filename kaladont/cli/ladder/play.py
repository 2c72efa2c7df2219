"""Play a ladder in the terminal, against par."""

from argparse import ArgumentParser, Namespace

from kaladont.cli.ladder.options import add_list, add_puzzle, graph_around, puzzle_from
from kaladont.cli.output import arrows
from kaladont.cli.terminal import Controls, take_keyboard, take_turn
from kaladont.errors import InputError
from kaladont.ladder import Game
from kaladont.wording import counted

_HELP = "Type the next word, or /hint, /undo or /quit (to give up)."


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "start", metavar="FROM", nargs="?", help="the first word (default: a new puzzle)"
    )
    parser.add_argument("end", metavar="TO", nargs="?", help="the last word")
    add_puzzle(parser)
    add_list(parser)


def run(args: Namespace) -> int:
    take_keyboard(args.words, args.links)
    game, origin = _new_game(args)
    controls = Controls(game.move, lambda: _hint(game), lambda: _undo(game), _HELP)
    print(f"Turn {game.ladder[0]} into {game.end}. Par is {game.par}{origin}.\n{_HELP}")
    while not game.won:
        if not take_turn(f"[{game.steps}] {game.ladder[-1]} (to {game.end})> ", controls):
            print(f"You gave up. One solution: {arrows(game.solution)}")
            return 1
    over = game.steps - game.par
    score = f"{over} over par" if over else "par"
    hints = f", with {counted(game.hints, 'hint')}" if game.hints else ""
    print(f"{arrows(game.ladder)}\nSolved in {counted(game.steps, 'step')}: {score}{hints}.")
    if over:
        print(f"At par: {arrows(game.solution)}")
    return 0


def _new_game(args: Namespace) -> tuple[Game, str]:
    if args.start is None:
        graph, puzzle, seed = puzzle_from(args)
        return Game(graph, puzzle.start, puzzle.end), f" (seed {seed})"
    if args.end is None:
        raise InputError("Give both FROM and TO, or neither for a new puzzle.")
    if args.length or args.difficulty or args.steps or args.seed is not None:
        raise InputError("Give either FROM and TO, or the options for a new puzzle.")
    return Game(graph_around(args, args.start), args.start, args.end), ""


def _hint(game: Game) -> str:
    way = game.hint()
    return f"Try {way[0]} ({counted(len(way), 'step')} to go)." if way else "A dead end: /undo."


def _undo(game: Game) -> str:
    return arrows(game.ladder) if game.undo() else "There is nothing to undo."
