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
from kaladont.tables.cells import is_blank
from kaladont.tables.cleaning import is_all_letters
from kaladont.tables.headings import heads
from kaladont.tables.rows import Sheet
from kaladont.tables.sources import Entries, open_source
from kaladont.wording import option
from kaladont.words.columns import amounts
from kaladont.words.layout import entries_of
from kaladont.words.reading import Reading, Request
from kaladont.words.wordlist import WordList


def apply_filters(words: WordList, entries: Entries, reading: Reading) -> WordList:
    """Drop words by each filter in turn, and record them under that filter's reason."""
    if words.is_table:
        raise InputError(f"{entries.name} is a count table, and has no words to filter.")
    for why, keeps in _tests(words, reading):
        words = _keep(words, keeps, why)
    if reading.commonest and len(words.spellings) > reading.commonest:
        if words.annotations:
            weights = words.annotations.in_use.get("weight")
            entries = _with_frequencies(entries, words.annotations.sheet, weights)
        if entries.frequency is None:
            entries = entries.noting("the first words taken as the commonest")
        common = set(_by_frequency(words, entries)[: reading.commonest])
        words = _keep(words, common.__contains__, f"not among the {reading.commonest:,} commonest")
        words = replace(words, origin=replace(words.origin, how=entries.how))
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
    source = open_source(path)
    with suppress(InputError):
        return entries_of(source, Request())
    request = Request(reading.encoding, "lines" if reading.format == "lines" else None)
    try:
        return entries_of(source, request)
    except InputError as error:
        mend = "Options do not apply to it, so clean it first with `kaladont words`."
        raise InputError(f"Cannot use the exclusion file. {error} {mend}") from None


def _by_frequency(words: WordList, entries: Entries) -> list[str]:
    """Order the words by the source's counts, or by its own order where it has none."""
    lines = words.language.spell(entries.lines.decode()).split("\n")
    playable = set(words.spellings)
    if entries.frequency is None:
        order = [word for word in dict.fromkeys(lines) if word in playable]
        rising = sum(a < b for a, b in pairwise(order))
        if len(order) > 10 and rising > 0.85 * len(order):
            raise InputError(
                f"{entries.name} is in alphabetical order and has no counts, so it does not "
                "tell which words are common. Use a list with counts, or wordfreq:LANG."
            )
        return order
    total: dict[str, float] = {}
    for word, frequency in zip(lines, entries.frequency, strict=False):
        if frequency > -math.inf:
            total[word] = total.get(word, 0) + frequency
    # The sort is stable, so ties stay in code-point order, whatever the order of the lines.
    return sorted(words.spellings, key=lambda word: -total.get(word, -math.inf))


def _with_frequencies(entries: Entries, sheet: Sheet, weights: int | None) -> Entries:
    """Go by a column of counts, else by the weights, else by ranks, else by the order of rows."""
    column, is_rank = _frequency_column(sheet, entries.column, weights)
    if column is None:
        return entries
    values, cells, what = amounts(sheet, column), sheet.cells(column), sheet.describe(column)
    how = f"the commonest by the {'ranks' if is_rank else 'counts'} in {what}"
    words = sheet.cells(entries.column)
    lacking = [at for at, value in enumerate(values) if words[at] and value == -math.inf]
    for at in lacking:
        if not is_blank(cells[at]):
            raise sheet.refusal(at, f"has no plain number in {what}. Mend or empty it.")
    if lacking:
        how += f", with {len(lacking):,} that have none, as on line {lacking[0] + 1}, last"
    if is_rank:
        values = [1 / (1 + value) if value >= 0 else 0 for value in values]
    return replace(entries.noting(how), frequency=values)


def _frequency_column(sheet: Sheet, words: int, weights: int | None) -> tuple[int | None, bool]:
    """Return the column that says how common a word is, if any, and whether it holds ranks."""
    heading = sheet.headings
    headed = {at for at in range(len(heading)) if heads(heading[at], "counts")}
    columns = sorted((sheet.figures | headed) - {words})
    given = {at: list(filter(math.isfinite, amounts(sheet, at))) for at in columns}
    counts = [at for at in given if at in headed and given[at]]
    if counts or weights is not None:
        return weights if weights in counts or not counts else counts[0], False
    ranks, others = [], []
    for at, numbers in given.items():
        is_id = heads(heading[at], "ids")
        serials = [[*range(first, first + len(numbers))] for first in (0, 1)]
        numbers_the_rows = numbers == sorted(numbers) if is_id else numbers in serials
        if numbers and heads(heading[at], "ranks"):
            ranks.append(at)
        elif not numbers_the_rows:
            others.append(at)
            only_fall = numbers == sorted(numbers, reverse=True)
            if not heading[at] or (not is_id and (only_fall or heads(heading[at], "amounts"))):
                counts.append(at)
    if len(counts) == 1:
        return counts[0], False
    if others and not ranks:
        raise InputError(
            f"Which column counts for {option('commonest')}? {sheet.name} has numbers in "
            f"{' and '.join(map(sheet.describe, others[:4]))}, but no heading says that they are "
            f"counts. Head the right one `count` or `rank`, or name it with {option('weight')}."
        )
    return next(iter(ranks), None), True
