"""Judge a ladder, and compare it with the shortest."""

from argparse import ArgumentParser, Namespace
from dataclasses import asdict

from kaladont.cli.ladder.options import add_list, graph_around
from kaladont.cli.options import add_json
from kaladont.cli.output import print_json
from kaladont.errors import InputError
from kaladont.ladder import check_ladder
from kaladont.wording import counted


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("ladder", metavar="WORD", nargs="+", help="the ladder's words, in order")
    add_json(parser)
    add_list(parser)


def run(args: Namespace) -> int:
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
