"""Play against the computer in the terminal."""

from argparse import ArgumentParser, Namespace

from kaladont.cli.game.options import add_game, describe, game_from, why_barred
from kaladont.cli.options import add_time_limit
from kaladont.cli.output import arrows
from kaladont.cli.terminal import Controls, take_keyboard, take_turn
from kaladont.errors import InputError
from kaladont.game import Match
from kaladont.game.match import FULL_STRENGTH, Review
from kaladont.graph.edges import Edges
from kaladont.wording import counted

_HELP = "Type a word, or /hint, /undo or /quit (to give up). Whoever cannot answer loses."
_HINTS = {
    "win": "Try {}: it wins.",
    "lose": "Try {}, though every word loses against perfect play.",
    "unknown": "Try {}. No win was found in time, and no refutation of this.",
}


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "--strength",
        type=int,
        choices=range(FULL_STRENGTH + 1),
        default=FULL_STRENGTH,
        metavar="N",
        help="the computer plays its best word N times in 10, and else at random (default: 10)",
    )
    add("--computer-first", action="store_true", help="let the computer say the first word")
    add("--seed", type=int, metavar="N", help="fix the computer's random choices")
    add_time_limit(parser, "time for one move of the computer, or one hint", 5)
    add_game(parser)


def run(args: Namespace) -> int:
    take_keyboard(args.source, args.exclude_file)
    read, played = game_from(args)
    match = Match(played, time_limit=args.time_limit, seed=args.seed)
    controls = Controls(
        lambda typed: _move(match, read, typed), lambda: _hint(match), lambda: _undo(match), _HELP
    )
    print(describe(read, played), _HELP, sep="\n")

    def computer_to_move() -> bool:
        return len(match.words) % 2 == (0 if args.computer_first else 1)

    while not match.over:
        if computer_to_move():
            print(f"Computer: {match.computer_move(args.strength)}")
        elif not take_turn(
            f"[{len(match.words) + 1}] {_wanted(match) or 'any ' + played.noun}> ", controls
        ):
            break

    won = computer_to_move()
    if match.over:
        ending = "You win" if won else "The computer wins"
        print(f"No {played.noun} is left that begins with {_wanted(match)}. {ending}.")
    else:
        print("You gave up.")
    if match.words:
        print(f"{counted(len(match.words), played.noun)}: {arrows(match.words)}")
        print(_lesson(match.review(), "The computer" if won else "You"))
    return 0 if won else 1


def _wanted(match: Match) -> str:
    return " or ".join(match.prefixes)


def _move(match: Match, read: Edges, typed: str) -> str | None:
    try:
        match.play(typed)
    except InputError as refusal:
        return why_barred(read, match.graph.edges, typed) or str(refusal)
    return None


def _hint(match: Match) -> str:
    advice = match.hint()
    return _HINTS[advice.outcome].format(advice.word)


def _undo(match: Match) -> str:
    """Take back the computer's word and the player's before it."""
    if not match.undo(2):
        return "There is nothing to undo."
    return arrows(match.words) or "Back at the start."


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
