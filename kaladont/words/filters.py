"""Keeping only some of a list's words. Filters see each word as it is spelt in a chain."""

import math
import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise

import numpy as np

from kaladont.errors import InputError
from kaladont.tables.cells import is_blank
from kaladont.tables.cleaning import is_all_letters
from kaladont.tables.files import File
from kaladont.tables.headings import heads
from kaladont.tables.rows import Sheet
from kaladont.tables.sources import Entries
from kaladont.wording import option
from kaladont.words.columns import amounts
from kaladont.words.layout import entries_of
from kaladont.words.reading import Reading, Request
from kaladont.words.wordlist import WordList


def apply_filters(
    words: WordList, entries: Entries, reading: Reading, exclusions: File | Entries | None
) -> WordList:
    """Drop words by each filter in turn, and record them under that filter's reason."""
    if words.is_table:
        raise InputError(f"{entries.name} is a count table, and has no words to filter.")
    if least := reading.min_length:
        length = words.language.length
        words = _keep(words, lambda word: length(word) >= least, f"under {least:,} letters")
    if reading.letters_only:
        words = _keep(words, is_all_letters, "not all letters")
    if reading.pattern:
        flags = re.NOFLAG if words.rules.keep_case else re.IGNORECASE
        pattern = re.compile(unicodedata.normalize("NFC", reading.pattern), flags)
        words = _keep(words, pattern.fullmatch, "not matching the pattern")
    if exclusions:
        excluded = set(words.spell_all(_excluded(exclusions, reading).lines.decode().split("\n")))
        words = _keep(words, lambda word: word not in excluded, "in the exclusion file")
    if reading.commonest and len(words.spellings) > reading.commonest:
        if words.annotations:
            entries = _with_frequencies(entries, words.annotations.sheet)
        if entries.frequency is None:
            entries = entries.noting("the first words taken as the commonest")
        common = set(_by_frequency(words, entries)[: reading.commonest])
        words = _keep(words, common.__contains__, f"not among the {reading.commonest:,} commonest")
    return replace(words, origin=replace(words.origin, how=entries.how))


def _keep(words: WordList, keeps: Callable[[str], object], why: str) -> WordList:
    kept = np.fromiter(map(bool, map(keeps, words.spellings)), bool, len(words.spellings))
    if kept.all():
        return words
    lost = words.spellings.take(np.repeat(np.flatnonzero(~kept), words.copies[~kept]))
    origin = replace(words.origin, dropped={**words.origin.dropped, why: lost})
    return replace(words.with_copies(words.copies * kept), origin=origin)


def _excluded(source: File | Entries, reading: Reading) -> Entries:
    """Read the exclusion file with no options, or else with the list's encoding and `lines`."""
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
    if entries.frequency is None:
        order = list(filter(set(words.spellings).__contains__, dict.fromkeys(lines)))
        if len(order) > 10 and sum(a < b for a, b in pairwise(order)) > 0.85 * len(order):
            raise InputError(
                f"{entries.name} is in alphabetical order and has no counts, so it does not "
                "tell which words are common. Use a list with counts, or wordfreq:LANG."
            )
        return order
    total: dict[str, float] = defaultdict(float)
    for word, frequency in zip(lines, entries.frequency, strict=False):
        if frequency > -math.inf:
            total[word] += frequency
    # The sort is stable, so ties stay in code-point order, whatever the order of the lines.
    return sorted(words.spellings, key=lambda word: -total.get(word, -math.inf))


def _with_frequencies(entries: Entries, sheet: Sheet) -> Entries:
    """Go by a column of counts, else by the weights, else by ranks, else by the order of rows."""
    column, kind = _frequency_column(sheet, entries.column, entries.beside.get("weight"))
    if column is None:
        return entries
    values, cells, what = amounts(sheet, column), sheet.cells(column), sheet.describe(column)
    how, words = f"the commonest by the {kind} in {what}", sheet.cells(entries.column)
    lacking = [at for at, value in enumerate(values) if words[at] and value == -math.inf]
    for at in lacking:
        if not is_blank(cells[at]):
            raise sheet.refusal(at, f"has no plain number in {what}. Mend or empty it.")
    if lacking:
        how += f", with {len(lacking):,} that have none, as on line {lacking[0] + 1}, last"
    if kind == "ranks":
        values = [1 / (1 + value) if value >= 0 else 0 for value in values]
    return replace(entries.noting(how), frequency=values)


def _frequency_column(sheet: Sheet, words: int, weights: int | None) -> tuple[int | None, str]:
    """Return the column that says how common a word is, if any, and whether by counts or ranks."""
    columns = defaultdict(list)
    for column, heading in enumerate(sheet.headings):
        if column != words and (column in sheet.figures or heads(heading, "counts")):
            numbers = list(filter(math.isfinite, amounts(sheet, column)))
            columns[_meaning(heading, numbers)].append(column)
    if weights is not None and (weights in columns["counts"] or not columns["counts"]):
        return weights, "counts"
    if columns["counts"] or len(columns["amounts"]) == 1:
        return (columns["counts"] or columns["amounts"])[0], "counts"
    if (unknown := sorted(columns["amounts"] + columns["other"])) and not columns["ranks"]:
        raise InputError(
            f"Which column counts for {option('commonest')}? {sheet.name} has numbers in "
            f"{' and '.join(map(sheet.describe, unknown[:4]))}, but no heading says that they are "
            f"counts. Head the right one `count` or `rank`, or name it with {option('weight')}."
        )
    return next(iter(columns["ranks"]), None), "ranks"


def _meaning(heading: str, numbers: list[float]) -> str:
    """Say what a column of numbers is. Amounts may be counts, and serials only number the rows."""
    for kind in ("counts", "ranks"):
        if numbers and heads(heading, kind):
            return kind
    if heads(heading, "ids"):
        return "serials" if numbers == sorted(numbers) else "other"
    if numbers in [list(range(first, first + len(numbers))) for first in (0, 1)]:
        return "serials"
    only_fall = numbers == sorted(numbers, reverse=True)
    return "amounts" if only_fall or not heading or heads(heading, "amounts") else "other"
