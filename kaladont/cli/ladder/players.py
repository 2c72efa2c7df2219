"""The actions for players: `puzzle`, `check` and `play`."""

import random
from argparse import Namespace
from dataclasses import asdict

from kaladont.cli.ladder.lists import graph_around, graph_of_length, index_from
from kaladont.cli.output import arrows, print_json
from kaladont.cli.terminal import Controls, take_keyboard, take_turn
from kaladont.errors import InputError
from kaladont.ladder import Game, check_ladder
from kaladont.ladder.game import Puzzle, make_puzzle
from kaladont.ladder.graph import WordGraph
from kaladont.wording import counted

_HELP = "Type the next word, or /hint, /undo or /quit (to give up)."


def puzzle(args: Namespace) -> int:
    _, made, seed = _new_puzzle(args)
    if args.json:
        print_json(asdict(made) | {"seed": seed})
        return 0
    print(f"Turn {made.start} into {made.end} in {counted(made.par, 'step')} (seed {seed}).")
    if args.solution:
        print(arrows(made.solution))
    return 0


def check(args: Namespace) -> int:
    words = args.ladder if len(args.ladder) > 1 else _split(args.ladder[0])
    if len(words) < 2:
        raise InputError("A ladder to check needs two words or more, as in: cat cot dot dog.")
    verdict = check_ladder(graph_around(args, words[0]), words)
    if args.json:
        print_json({"valid": verdict.valid} | asdict(verdict))
    elif verdict.valid:
        par = "none is shorter" if verdict.steps == verdict.par else f"par is {verdict.par}"
        print(f"A valid ladder of {counted(verdict.steps, 'step')}; {par}.")
    else:
        print("Not a valid ladder:", *verdict.faults, sep="\n  ")
    return 0 if verdict.valid else 1


def _split(ladder: str) -> list[str]:
    """Split a ladder given as one argument, as `solve` prints it or with commas or spaces."""
    return ladder.split(next((mark for mark in ("->", ",") if mark in ladder), None))


def play(args: Namespace) -> int:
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
        graph, made, seed = _new_puzzle(args)
        return Game(graph, made.start, made.end), f" (seed {seed})"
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


def _new_puzzle(args: Namespace) -> tuple[WordGraph, Puzzle, int]:
    """Return the graph, a puzzle on it, and the seed that repeats the puzzle."""
    index = index_from(args) if args.links is None else None
    usual = max(index.sizes, key=index.sizes.__getitem__) if index and 4 not in index.sizes else 4
    graph = graph_of_length(args, args.length or usual, index)
    seed = random.randrange(10**6) if args.seed is None else args.seed
    difficulty = args.steps or args.difficulty or "medium"
    own_list = args.words is not None or args.links is not None
    return graph, make_puzzle(graph, difficulty, seed, allow_rare=own_list), seed
