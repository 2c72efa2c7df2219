"""Say who wins from every key, and with which word."""

import os
from argparse import ArgumentParser, Namespace
from functools import partial

from kaladont.cli.game.options import add_game, describe, game_from, why_barred
from kaladont.cli.options import add_json, add_time_limit, positive
from kaladont.cli.output import check_outputs, notice, print_file, print_json
from kaladont.cli.ticker import Ticker
from kaladont.errors import InputError
from kaladont.files import write_file
from kaladont.game import Solution, solve_game
from kaladont.game.schedule import Progress
from kaladont.spreadsheet import to_csv
from kaladont.wording import counted

_TABLES = {"keys": Solution.key_table, "words": Solution.word_table}
_JOBS = 2


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "--after",
        action="extend",
        nargs="+",
        default=[],
        metavar="WORD",
        help="the words played so far, in order: judge that game and rank the answers",
    )
    add("--top", type=positive, default=10, metavar="N", help="examples of each kind (default: 10)")
    add_json(parser)
    add(
        "--table", choices=_TABLES, metavar="NAME", help="give only this table, as CSV: keys, words"
    )
    add("--csv", metavar="FILE", help="write the table (default: keys; with --after, words)")
    add_time_limit(parser, "time for the search; what is left is unknown")
    add(
        "--jobs",
        type=positive,
        default=min(_JOBS, os.cpu_count() or 1),
        metavar="N",
        help=f"processes for a long search (default: {_JOBS}, or 1 on one core)",
    )
    add_game(parser)


def run(args: Namespace) -> int:
    if args.table and args.json:
        raise InputError("--table gives CSV, not JSON. Leave out one of the two.")
    check_outputs(args, args.csv)
    read, played = game_from(args)
    for typed in args.after:
        if refusal := why_barred(read, played, typed):
            raise InputError(refusal)
    show = partial(_show, Ticker())
    solution = solve_game(
        played, args.after, time_limit=args.time_limit, jobs=args.jobs, progress=show
    )

    table = _TABLES[args.table or ("words" if args.after else "keys")]
    if args.csv is not None:
        write_file(args.csv, to_csv(table(solution)))
    if args.json:
        print_json({"words": len(played), "barred": len(read) - len(played), **solution.to_dict()})
    elif not args.table:
        print(describe(read, played), solution.summary(args.top), sep="\n")
    elif args.csv is None:
        print_file(to_csv(table(solution)).encode())
    if solution.words_that("unknown", 1) or (solution.unknown and not args.after):
        notice(_why_unknown(solution))
    return 0


def _why_unknown(solution: Solution) -> str:
    if solution.state.analysis.too_large:
        return "What the dead endings leave open is too large to search, and stays unknown."
    if solution.interrupted:
        return "Interrupted: what was not settled is unknown."
    return "Time ran out: what was not settled is unknown. Raise --time-limit for more."


def _show(ticker: Ticker, progress: Progress) -> None:
    state = f"{counted(progress.open_keys, 'key')} and {counted(progress.open_moves, 'move')} open"
    ticker.show(state, f", {progress.nodes:,} positions searched")
