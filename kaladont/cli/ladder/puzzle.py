"""Set a solvable puzzle from common words."""

from argparse import ArgumentParser, Namespace
from dataclasses import asdict

from kaladont.cli.ladder.options import add_list, add_puzzle, puzzle_from
from kaladont.cli.options import add_json
from kaladont.cli.output import arrows, print_json
from kaladont.wording import counted


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("--solution", action="store_true", help="show a solution too")
    add_json(parser)
    add_puzzle(parser)
    add_list(parser)


def run(args: Namespace) -> int:
    _, puzzle, seed = puzzle_from(args)
    if args.json:
        print_json(asdict(puzzle) | {"seed": seed})
        return 0
    print(f"Turn {puzzle.start} into {puzzle.end} in {counted(puzzle.par, 'step')} (seed {seed}).")
    if args.solution:
        print(arrows(puzzle.solution))
    return 0
