"""A user's chain, read as a list is read, but with its order and its repeats."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from kaladont.errors import InputError
from kaladont.words.formats import File, read_file
from kaladont.words.reading import Reading
from kaladont.words.wordlist import WordList

_ARROWS = "-->", "->", "=>", "→", "⇒", "➡", "⟶", ">", " - ", " – ", " — "


def chain_labels(words: WordList, file: File) -> list[str]:
    """Return the spelling of each step, and an empty one for each line that holds none.

    A chain takes no options, because the list can tell how it was meant: of the ways to read the
    file, the first is right that gives only words of the list. If none does, the one that comes
    nearest is taken, so that the checker names the word at fault.
    """
    best: list[str] = []
    best_share, fault = -1.0, None
    for source, reading in _ways(file):
        try:
            labels = words.spell_all(read_file(source, reading).lines.decode().split("\n"))
        except InputError as error:
            fault = error if reading == Reading() else fault
            continue
        steps = list(filter(None, labels))
        known = words.copies_of(steps)
        share = sum(step in known for step in steps) / len(steps) if steps else 0
        if share == 1:
            return labels
        if share > best_share:
            best, best_share = labels, share
    if fault and best_share <= 0:
        raise _without_options(fault)
    return best


def _ways(file: File) -> Iterator[tuple[File, Reading]]:
    yield file, Reading(format="lines", header=False)
    yield file, Reading()
    with suppress(InputError):
        from kaladont.words.formats.decoding import decode

        text = decode(file.data, file.name, None).data
        for arrow in map(str.encode, _ARROWS):
            if arrow in text:
                yield file._replace(data=text.replace(arrow, b"\n")), Reading(header=False)
    every_cell = Reading(column="all", header=False)
    for separator in "comma", "semicolon", "、", "space", "-":
        yield file, replace(every_cell, separator=separator)


def _without_options(fault: InputError) -> InputError:
    """The options that a refusal advises would apply to the list, and not to the chain."""
    cause = fault.args[0]
    if "--" in cause:
        cause = cause[: cause.rfind(". ", 0, cause.index("--")) + 1] or cause
        cause += " Save the chain as UTF-8 text, with one word a line."
    return InputError(cause)
