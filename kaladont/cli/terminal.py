"""What the games in the terminal share: reading a line, and telling a command from a word."""

import sys
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from kaladont.errors import InputError

_COMMANDS = {
    "hint": "hint",
    "?": "hint",
    "undo": "undo",
    "help": "help",
    "quit": "quit",
    "give up": "quit",
    "giveup": "quit",
    "exit": "quit",
}


class Controls(NamedTuple):
    """What a game does with a word, /hint, /undo and /help.

    `move` plays a word, or returns the reason why it cannot. The next two return what to print.
    """

    move: Callable[[str], str | None]
    hint: Callable[[], str]
    undo: Callable[[], str]
    help: str


def take_keyboard(*sources: str | None) -> None:
    """Prepare to read moves from standard input, which no source may then use."""
    if "-" in sources:
        raise InputError("The game reads your moves from standard input. Give the list as a file.")
    if sys.stdin.isatty():
        with suppress(ImportError):
            import readline  # noqa: F401  (gives input() line editing)


def take_turn(prompt: str, controls: Controls) -> bool:
    """Read a line and act on it. Say whether the player goes on."""
    typed = _ask(prompt)
    if not typed:
        return True
    # "hint" and "quit" are also words: without the slash, a legal move comes first.
    refusal = controls.help if typed.startswith("/") else controls.move(typed)
    if refusal is None:
        return True
    command = _COMMANDS.get(typed.lower().removeprefix("/"))
    if command == "hint":
        print(controls.hint())
    elif command == "undo":
        print(controls.undo())
    elif command != "quit":
        print(controls.help if command == "help" else refusal)
    return command != "quit"


def _ask(prompt: str) -> str:
    try:
        return input(prompt).strip()
    except EOFError:
        print()
        return "/quit"
    except UnicodeError:
        print("That is not text in this terminal's encoding.")
        return ""
    except KeyboardInterrupt:
        print()
        raise
