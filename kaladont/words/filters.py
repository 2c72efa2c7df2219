"""Keeping only some of a list's words. Filters see each word as it is spelt in a chain."""

import math
import re
import unicodedata
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise

import numpy as np

from kaladont.errors import InputError
from kaladont.words.cleaning import is_all_letters
from kaladont.words.reading import Entries, Reading
from kaladont.words.sources import read_source
from kaladont.words.wordlist import WordList


def apply_filters(words: WordList, entries: Entries, reading: Reading) -> WordList:
    """Drop words by each filter in turn, and record them under that filter's reason."""
    if words.is_table:
        raise InputError(f"{entries.name} is a count table, and has no words to filter.")
    for why, keeps in _tests(words, reading):
        words = _keep(words, keeps, why)
    if reading.commonest and len(words.spellings) > reading.commonest:
        common = set(_by_frequency(words, entries)[: reading.commonest])
        words = _keep(words, common.__contains__, f"not among the {reading.commonest:,} commonest")
        if entries.frequency is None:
            how = f"{words.origin.how}; the first words taken as the commonest"
            words = replace(words, origin=replace(words.origin, how=how))
    return words


def _tests(words: WordList, reading: Reading) -> Iterator[tuple[str, Callable[[str], object]]]:
    language = words.language
    if least := reading.min_length:
        yield f"under {least:,} letters", lambda word: language.length(word) >= least
    if reading.letters_only:
        yield "not all letters", is_all_letters
    if reading.pattern:
        pattern = unicodedata.normalize("NFC", reading.pattern)
        flags = re.NOFLAG if words.rules.keep_case else re.IGNORECASE
        yield "not matching the pattern", re.compile(pattern, flags).fullmatch
    if reading.exclude_file:
        lines = _read_exclusions(reading.exclude_file, reading).lines
        excluded = set(words.spell_all(lines.decode().split("\n")))
        yield "in the exclusion file", lambda word: word not in excluded


def _keep(words: WordList, keeps: Callable[[str], object], why: str) -> WordList:
    kept = np.fromiter(map(bool, map(keeps, words.spellings)), bool, len(words.spellings))
    if kept.all():
        return words
    lost = words.spellings.take(np.repeat(np.flatnonzero(~kept), words.copies[~kept]))
    origin = replace(words.origin, dropped={**words.origin.dropped, why: lost})
    return replace(words.with_copies(words.copies * kept), origin=origin)


def _read_exclusions(path: str, reading: Reading) -> Entries:
    """Read the exclusion file with no options, or else with the list's encoding and `lines`."""
    if path == "-":
        raise InputError("The exclusion file cannot be standard input. Name a file.")
    with suppress(InputError):
        return read_source(path, Reading())
    try:
        return read_source(
            path, Reading(reading.encoding, "lines" if reading.format == "lines" else None)
        )
    except InputError as error:
        mend = " Give the option to `kaladont words`, and use its output." * ("--" in str(error))
        raise InputError(f"Cannot use the exclusion file. {error}{mend}") from None


def _by_frequency(words: WordList, entries: Entries) -> list[str]:
    """Order the words by the source's counts, or by its own order where it has none."""
    lines = words.language.spell(entries.lines.decode()).split("\n")
    playable = set(words.spellings)
    if entries.frequency is None:
        order = [word for word in dict.fromkeys(lines) if word in playable]
        rising = sum(a < b for a, b in pairwise(order))
        if len(order) > 10 and rising > 0.85 * len(order):
            raise InputError(
                f"{entries.name} is in alphabetical order and has no counts, so --commonest cannot "
                "tell which words are common. Use a list with counts, or wordfreq:LANG."
            )
        return order
    total: dict[str, float] = {}
    for word, frequency in zip(lines, entries.frequency, strict=False):
        if frequency > -math.inf:
            total[word] = total.get(word, 0) + frequency
    # The sort is stable, so ties stay in code-point order, whatever the order of the lines.
    return sorted(words.spellings, key=lambda word: -total.get(word, -math.inf))
