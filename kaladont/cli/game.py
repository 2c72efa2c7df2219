"""The two-player game: each word answers the last, and whoever cannot answer loses."""

import os
from argparse import ArgumentParser, Namespace
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from kaladont.cli.options import (
    actions_of,
    add_json,
    add_option,
    add_output,
    add_seed,
    add_time_limit,
    positive,
)
from kaladont.cli.output import Ticker, arrows, notice, print_file, print_json
from kaladont.cli.source_options import add_source, words_from
from kaladont.cli.terminal import take_keyboard, take_turn
from kaladont.errors import InputError
from kaladont.files import write_file
from kaladont.game import Match, Solution, bar_killers, solve_game
from kaladont.game.analysis import Progress
from kaladont.game.match import FULL_STRENGTH, Review
from kaladont.graph.edges import Edges
from kaladont.spreadsheet import to_csv
from kaladont.tables.files import open_file
from kaladont.wording import counted

_TABLES = {"keys": Solution.key_table, "words": Solution.word_table}
_SHORT_GAME = 4  # words
_INSTRUCTIONS = (
    "Each word must begin as the last one ends. Whoever cannot answer loses.\n"
    "Type a word, or /hint, /undo or /quit (to give up)."
)
_HINTS = {
    "win": "Try {}: it wins.",
    "lose": "Try {}, though every word loses against perfect play.",
    "unknown": "Try {}. No win was found in time, and no refutation of this.",
}


def configure(parser: ArgumentParser) -> None:
    add_action = actions_of(parser)
    solve = add_action("solve", "Say who wins from every key, and with which word.", _solve)
    add = partial(add_option, solve)
    about = "the words played so far: judge that game"
    add("--after WORD", about, action="extend", nargs="+", default=[])
    add("--top N", "examples of each kind (default: 10)", type=positive, default=10)
    add("--table NAME", "print only a table, as CSV: keys, words", choices=_TABLES)
    add_output(solve, "--csv", "write the table (keys; with --after, words)")
    jobs = min(2, os.cpu_count() or 1)
    add("--jobs N", f"processes (default: {jobs})", type=positive, default=jobs)
    add_time_limit(solve, "time for the search")
    add_json(solve)

    play = add_action("play", "Play against the computer in the terminal.", _play)
    about = "play the best word N times in 10 (default: 10)"
    add_option(play, "--strength N", about, choices=range(FULL_STRENGTH + 1), default=FULL_STRENGTH)
    add_option(play, "--computer-first", "let the computer say the first word")
    add_seed(play)
    add_time_limit(play, "time for one move or hint", 5)
    play.epilog = "--commonest limits the computer's words only. You may play any word of SOURCE."

    for action in solve, play:
        add = partial(add_option, action.add_mutually_exclusive_group())
        add("--bar-killers", "drop the words that no other word answers")
        add("--bar-all-killers", "drop them, and so on until every word has an answer")
        add_source(action)


class _Words:
    """The list as it was read, and as it is played: without killers, if those are barred."""

    def __init__(self, read: Edges, args: Namespace) -> None:
        self.read = self.allowed = read
        if args.bar_killers or args.bar_all_killers:
            self.allowed = bar_killers(read, repeat=args.bar_all_killers)
        self.barred = len(read) - len(self.allowed)

    def describe(self) -> str:
        if self.allowed is self.read:
            return self.read.describe()
        barred = counted(self.barred, f"killer {self.read.noun}")
        return f"{self.read.describe()}\nBarred {barred}, which leaves {len(self.allowed):,}."

    def check_allowed(self, typed: str) -> None:
        """Refuse a word that is barred, or not in the list."""
        (word,) = self.read.labels(np.array([self.read.position(typed)]))
        if self.allowed.find(word) is None:
            raise InputError(f"{word!r} is barred as a killer: nothing in play answers it.")


def _solve(args: Namespace) -> int:
    if args.table and args.json:
        raise InputError("--table gives CSV, not JSON. Leave out one of the two.")
    words = _Words(words_from(args), args)
    for typed in args.after:
        words.check_allowed(typed)
    show = partial(_show, Ticker())
    solution = solve_game(
        words.allowed, args.after, time_limit=args.time_limit, jobs=args.jobs, progress=show
    )

    table = _TABLES[args.table or ("words" if args.after else "keys")]
    if args.table or args.csv:
        print_file(to_csv(table(solution)).encode(), args.csv)
    if args.json:
        print_json({"words": len(words.allowed), "barred": words.barred, **solution.to_dict()})
    elif not args.table:
        print(words.describe(), solution.summary(args.top), sep="\n")
    if solution.words_that("unknown", 1) or (solution.unknown and not args.after):
        notice(_why_unknown(solution))
    return 0


def _why_unknown(solution: Solution) -> str:
    if solution.state.analysis.search is None:
        return "What the dead endings leave open is too large to search, and stays unknown."
    if solution.interrupted:
        return "Interrupted: what was not settled is unknown."
    return "Time ran out: what was not settled is unknown. Raise --time-limit for more."


def _show(ticker: Ticker, progress: Progress) -> None:
    state = f"{counted(progress.open_keys, 'key')} and {counted(progress.open_moves, 'move')} open"
    ticker.show(state, f", {progress.nodes:,} positions searched")


def _play(args: Namespace) -> int:
    take_keyboard(args.source, args.exclude_file)
    read, vocabulary = _list_and_commonest(args)
    words = _Words(read, args)
    match = Match(words.allowed, time_limit=args.time_limit, seed=args.seed, vocabulary=vocabulary)
    noun = words.read.noun
    print(words.describe())
    if vocabulary:
        print(f"The computer keeps to the {len(vocabulary):,} commonest. You may use them all.")
    print(_INSTRUCTIONS)

    computers_turn = 0 if args.computer_first else 1
    while not match.over:
        turn = len(match.words)
        if turn % 2 != computers_turn:
            prompt = f"[{turn + 1}] {_wanted(match) or 'any ' + noun}> "
            done = take_turn(prompt, partial(_move, match, words), _INSTRUCTIONS)
            if done == "hint":
                advice = match.hint()
                print(_HINTS[advice.outcome].format(advice.word))
            elif done == "undo" and match.undo(2):  # the computer's word, and the player's
                print(arrows(match.words) or "Back at the start.")
            elif done == "undo":
                print("There is nothing to undo.")
            elif done == "quit":
                break
        elif match.computer_can_move or not turn:
            # Where killers are barred, a word that only rare words answer is as good as one.
            answerable = not turn or bool(vocabulary and words.barred)
            print(f"Computer: {match.computer_move(args.strength, answerable=answerable)}")
        else:
            break

    won = len(match.words) % 2 == computers_turn
    if match.over:
        ending = "You win" if won else "The computer wins"
        print(f"No {noun} is left that begins with {_wanted(match)}. {ending}.")
    elif won:
        print(f"The computer knows no {noun} that begins with {_wanted(match)}. You win.")
    else:
        print("You gave up.")
    if match.words:
        print(f"{counted(len(match.words), noun)}: {arrows(match.words)}")
        print(_lesson(match.review(), "The computer" if won else "You"))
    if match.over and len(match.words) <= _SHORT_GAME and not args.bar_all_killers:
        print(f"For a longer game, bar the {noun}s that have no answer: add --bar-all-killers.")
    return 0 if won else 1


def _list_and_commonest(args: Namespace) -> tuple[Edges, list[str] | None]:
    """Read the player's words, and the computer's. A pipe is saved first, to be read twice."""
    if args.commonest is None:
        return words_from(args), None
    options = vars(args).copy()
    with TemporaryDirectory() as folder:
        for name in ("source", "exclude_file"):
            if (pipe := Path(options[name] or "")).is_fifo():
                options[name] = str(Path(folder, f"{name}-{pipe.name}"))
                write_file(options[name], open_file(pipe).data)
        commonest = words_from(Namespace(**options)).labels(slice(None))
        read: Any = words_from(Namespace(**options | {"commonest": None}))
    if options["source"] != args.source:
        read = replace(read, origin=replace(read.origin, name=args.source))
    return read, commonest


def _wanted(match: Match) -> str:
    return " or ".join(match.prefixes)


def _move(match: Match, words: _Words, typed: str) -> str | None:
    try:
        words.check_allowed(typed)
        match.play(typed)
    except InputError as refusal:
        return str(refusal)
    return None


def _lesson(review: Review, loser: str) -> str:
    mistake = review.mistake
    if mistake is None and review.complete:
        return f"{loser} never had a win: the other side made no mistake."
    if mistake is None:
        return "Where the game was lost is unknown. Raise --time-limit to look further."
    if mistake.played is None:
        return f"{loser} could still have won, with {mistake.better}."
    if review.complete:
        return (
            f"{loser} lost the game at turn {mistake.turn}, with {mistake.played}: "
            f"{mistake.better} would have won."
        )
    return (
        f"{loser} last had a proved win at turn {mistake.turn}, with {mistake.better}. "
        "Time ran out on the later turns."
    )
