"""What the games in the terminal share: reading a line, and telling a command from a word."""

import sys
from collections.abc import Callable
from contextlib import suppress

from kaladont.errors import InputError


def take_keyboard(*sources: str | None) -> None:
    """Prepare to read moves from standard input, which no source may then use."""
    if "-" in sources:
        raise InputError("The game reads your moves from standard input. Give the list as a file.")
    if sys.stdin.isatty():
        with suppress(ImportError):
            import readline  # noqa: F401  (gives input() line editing)


def take_turn(prompt: str, move: Callable[[str], str | None], instructions: str) -> str:
    """Ask until the player has "moved", or wants a "hint", to "undo" or to "quit".

    `move` plays a word, or returns the reason why it cannot.
    """
    while True:
        if not (typed := _ask(prompt)):
            continue
        # "hint" and "quit" are also words: without the slash, a legal move comes first.
        refusal = instructions if typed.startswith("/") else move(typed)
        if refusal is None:
            return "moved"
        command = typed.lower().removeprefix("/")
        if command in ("hint", "?"):
            return "hint"
        if command == "undo":
            return "undo"
        if command in ("quit", "exit", "give up", "giveup"):
            return "quit"
        print(instructions if command == "help" else refusal)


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
