"""Refusals that advise only what works: each option is first tried on the file."""

import shlex
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

from kaladont.errors import InputError
from kaladont.words.reading import Entries, Request, excerpt, refusal

Options = Mapping[str, Any]  # values for some fields of `Reading`

_MOST_ADVICE = 6
_FIRST_WORDS = 3


class Ambiguous(InputError):
    """A line that can be read in several ways, and the options that might say which."""

    def __init__(self, name: str, line: int, text: str, cause: str, *options: Options) -> None:
        self.fault: str = refusal(name, line, text, cause).args[0]
        super().__init__(f"{self.fault} Mend it.")  # for a reader that has no options to try
        self.options = list(options)


def advised(doubt: Ambiguous, read: Callable[[Request], Entries], reading: Request) -> InputError:
    """Return the refusal, with each option that reads the file and the words that it gives."""
    outcomes: dict[bytes, str] = {}
    for options, lines in _trials(doubt, read, replace(reading, trial=True), {}):
        words = [excerpt(word.decode(), 24) for word in lines.split(b"\n") if word][:_FIRST_WORDS]
        if words and len(outcomes) < _MOST_ADVICE:
            outcomes.setdefault(lines, f"{_as_typed(options)} gives {', '.join(words)}")
    if not outcomes:
        return InputError(f"{doubt.fault} Mend it, or save the list with one word a line.")
    return InputError(f"{doubt.fault} Say how to read it: {'; '.join(outcomes.values())}.")


def _trials(
    doubt: Ambiguous, read: Callable[[Request], Entries], reading: Request, given: Options
) -> Iterator[tuple[Options, bytes]]:
    """Yield the options that work, and their entries. One may need a second to go with it."""
    for options in doubt.options:
        if any(getattr(reading, name) == value for name, value in options.items()):
            continue
        with suppress(InputError):
            trial = replace(reading, **options)
            try:
                entries = read(trial)
                if entries.columns or not trial.beside:
                    yield {**given, **options}, entries.lines
            except Ambiguous as further:
                if not given:
                    others = [x for x in further.options if x.keys().isdisjoint(options)]
                    further.options = others[:2]
                    yield from _trials(further, read, trial, options)


def _as_typed(options: Options) -> str:
    """Write options as flags. In Python, `InputError` turns them into arguments."""
    flags = []
    for name, value in options.items():
        if isinstance(value, bool):
            flags.append(f"--{name}" if value else f"--no-{name}")
        elif name in ("column", "separator") and not str(value).isdecimal():
            is_name = value in ("all", "space", "tab", "comma", "semicolon")
            flags.append(f"--{name} {value}" if is_name else f"--{name} '{value}'")
        else:
            flags.append(f"--{name} {shlex.quote(str(value))}")
    return " ".join(flags)
