"""A user's chain, read as a list is read, but with its order and its repeats."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise

from kaladont.errors import InputError
from kaladont.words.formats import File, read_file
from kaladont.words.formats.decoding import decode
from kaladont.words.reading import Reading
from kaladont.words.wordlist import WordList

_ARROWS = "-->", "->", "=>", "→", "⇒", "➡", "⟶", ">", " - ", " – ", " — "
_LONG = 1000  # steps, of which a plain chain is judged by its two ends
_FIRST_STEPS = 20  # whose links are looked at; the rest is the checker's work


def chain_labels(words: WordList, file: File) -> list[str]:
    """Return the spelling of each step, and an empty one for each line that holds none.

    A chain takes no options, because the list can tell how it was meant: of the ways to read the
    file, the first is right that gives linked words of the list. If none does, the one that comes
    nearest is taken, so that the checker names the step at fault.
    """
    best: list[str] = []
    best_fit, fault = (-1.0, 0.0), None
    for source, reading in _ways(file):
        try:
            labels = words.spell_all(read_file(source, reading).lines.decode().split("\n"))
        except InputError as error:
            fault = error if reading == Reading() else fault
            continue
        if (fit := _fit(words, list(filter(None, labels)))) > best_fit:
            best, best_fit = labels, fit
        if fit == (1, 1):
            break
    if fault and best_fit[0] <= 0:
        raise _without_options(fault)
    return best


def _ways(file: File) -> Iterator[tuple[File, Reading]]:
    yield file, Reading(format="lines", header=False)
    yield file, Reading()
    with suppress(InputError):
        text = decode(file.data, file.name, None).data
        for arrow in map(str.encode, _ARROWS):
            if arrow in text:
                yield file._replace(data=text.replace(arrow, b"\n")), Reading()
    for separator in "comma", "semicolon", "、", "space", "-":
        yield file, Reading(separator=separator, column="all", header=False)
    yield file, Reading(format="numbered")
    yield file, Reading(part="chain")  # what `solve --json` prints


def _fit(words: WordList, steps: list[str]) -> tuple[float, float]:
    """Return the share of steps that are words of the list, and of first steps that link."""
    if not steps:
        return 0, 0
    if len(steps) > _LONG and "".join(steps).isalpha():  # so only a title could be in the way
        steps = steps[:_FIRST_STEPS] + steps[-_FIRST_STEPS:]
        known = {step: 1 for step in steps if step in words}
    else:
        known = words.copies_of(steps)
    keys = [words.keys_of(step) if step in known else () for step in steps[:_FIRST_STEPS]]
    links = [
        bool(one) and not {*one, *words.also_leads_to(one[1])}.isdisjoint(other)
        for one, other in pairwise(keys)
    ]
    return sum(map(known.__contains__, steps)) / len(steps), sum(links) / len(links) if links else 1


def _without_options(fault: InputError) -> InputError:
    """The options that a refusal advises would apply to the list, and not to the chain."""
    cause = fault.args[0]
    if advice := re.search(r"\. [A-Z][^.']* --[a-z]", cause):
        cause = f"{cause[: advice.start()]}. Save the chain as UTF-8 text, with one word a line."
    return InputError(cause)
