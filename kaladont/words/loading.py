"""From a source's entries to a word list: spell them, sort them, key them and filter them."""

import csv
import math
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import cache
from itertools import pairwise

import numpy as np

from kaladont.arrays import Ints, Mask, run_starts
from kaladont.errors import InputError
from kaladont.graph.edges import Origin
from kaladont.spreadsheet import quoted
from kaladont.tables.cells import is_all_letters, is_blank
from kaladont.tables.files import File
from kaladont.tables.headings import heads
from kaladont.tables.rows import Sheet
from kaladont.tables.sources import Entries
from kaladont.wording import option
from kaladont.words.annotations import Annotations
from kaladont.words.columns import amounts
from kaladont.words.languages import Language
from kaladont.words.layout import entries_of
from kaladont.words.packed import Packed
from kaladont.words.reading import Reading, Request, option_for
from kaladont.words.rules import Rules
from kaladont.words.wordlist import WordList

_PIECE = 1 << 15  # bytes that are spelt at a time, to stay in the processor's cache
_ASCII = bytes(range(128))


def word_list(
    entries: Entries, rules: Rules, reading: Reading, exclusions: File | Entries | None
) -> WordList:
    """Return the playable words among some entries. `exclusions` is the exclusion file, opened."""
    request = Request.of(reading, rules)
    if request.beside and not entries.sheet and (entries.lines.strip() or entries.counts):
        lack = "is a count table" if entries.counts else "has no columns beside its words"
        asked = option_for(next(iter(request.beside)))
        raise InputError(f"{entries.name} {lack}. Leave out {asked}.")
    annotations = entries.sheet and Annotations(entries, rules.language(), request)
    try:
        if entries.counts is not None:
            words = _count_table(entries, entries.counts, rules)
        elif annotations and request.beside:
            words = _word_list(*annotations.plain_list(), rules)
        else:
            words = _word_list(entries, rules.language(), rules)
    except InputError as error:
        if not annotations or request.keys_from:
            raise
        raise annotations.advise_readings(error) from error.__cause__
    words = replace(words, annotations=annotations, respell=entries.respell)
    if reading.has_filters:
        words = _filtered(words, entries, reading, exclusions)
    if not words:
        reasons = ", ".join(f"{len(v):,} {why}" for why, v in words.origin.dropped.items())
        raise InputError(
            f"No playable words in {entries.name}: dropped {reasons}. Check the rules and filters."
            if reasons
            else f"There are no words in {entries.name}. Give a list with one word a line."
        )
    if not annotations:
        return words
    weights = annotations.weights(words.spellings, words.copies) if reading.weight else None
    groups = annotations.groups(words.spellings) if reading.group else None
    origin = replace(words.origin, how=words.origin.how + annotations.notices)
    return replace(words, weights=weights, groups=groups, origin=origin)


def _word_list(entries: Entries, language: Language, rules: Rules) -> WordList:
    dropped: dict[str, list[str] | Packed] = dict(entries.dropped)
    pieces = [language.spell(piece.decode()).encode() for piece in _pieces(entries.lines)]
    can_slice = letters_are_characters(language, pieces)
    lines = Packed.from_lines(*pieces)
    del pieces

    order, fresh = lines.sort()
    spellings = lines.take(order[fresh])
    if rules.keep_duplicates:
        copies = np.diff(np.flatnonzero(fresh), append=len(fresh))
    else:
        copies = np.ones(len(spellings), dtype=np.int64)
        dropped["repeated"] = lines.take(order[~fresh])
    del lines, order

    keying = _key_by_slicing if can_slice else _key_by_rule
    playable, keys, prefix, suffix = keying(spellings, language)
    if len(unplayable := np.flatnonzero(~playable)):
        dropped[language.why_unplayable] = spellings.take(np.repeat(unplayable, copies[unplayable]))
        spellings, copies = spellings.take(playable), copies[playable]
    origin = Origin(entries.name, entries.how, {why: v for why, v in dropped.items() if v})
    return WordList(spellings, copies, keys, prefix, suffix, rules, language, origin)


def _pieces(text: bytes) -> Iterator[bytes]:
    """Cut text at the ends of lines."""
    start = 0
    while start < len(text):
        end = text.find(b"\n", start + _PIECE) + 1 or len(text)
        yield text[start:end]
        start = end


# For each word, whether it has keys at all; the keys, in code-point order; and for each word that
# has them, the positions of its prefix and of its suffix among the keys.
_Keying = tuple[Mask, tuple[str, ...], Ints, Ints]


def letters_are_characters(language: Language, text: Iterable[bytes]) -> bool:
    """Say whether keys are plain slices of the words, which can be cut without making strings."""
    if type(language) is not Language:
        return False
    beyond_ascii = (piece.translate(None, _ASCII).decode() for piece in text if not piece.isascii())
    unusual = {char for rest in beyond_ascii if not rest.isalpha() for char in rest}
    return all(unicodedata.category(char)[0] != "M" for char in unusual)


def _key_by_rule(words: Packed, language: Language) -> _Keying:
    """Ask the language for each word's keys."""
    try:
        pairs = list(map(language.keys, words))
    except ValueError as error:  # an entry that the rule cannot read
        raise InputError(str(error)) from error.__cause__
    playable = np.array([pair is not None for pair in pairs], dtype=bool)
    ends = [key for pair in pairs if pair is not None for key in pair]
    number = {key: at for at, key in enumerate(sorted(set(ends)))}
    numbers = np.fromiter(map(number.__getitem__, ends), np.int64, len(ends))
    return playable, tuple(number), numbers[::2], numbers[1::2]


def _key_by_slicing(words: Packed, language: Language) -> _Keying:
    """Cut the first and last characters out of sorted words' bytes."""
    overlap = min(language.overlap, int(words.size.max(initial=0)) + 1)
    prefixes = words.prefixes(overlap)
    playable = prefixes.size <= words.size
    if not playable.all():
        words, prefixes = words.take(playable), prefixes.take(playable)

    # Sorted words come in runs of one prefix, so the first of each run can stand for it.
    fresh = run_starts(prefixes.bytes_at(0, 8)) | (prefixes.size >= 8)
    prefixes = prefixes.take(fresh)
    keys, numbers = words.suffixes(overlap).followed_by(prefixes).factorize()
    prefix = numbers[len(words) :][np.cumsum(fresh) - 1]
    return playable, tuple(keys), prefix, numbers[: len(words)]


# Count tables.


class TableLanguage(Language):
    """In a count table, and in its chains, a word is the CSV row `prefix,suffix`."""

    def keys(self, word: str) -> tuple[str, str]:
        prefix, suffix = next(csv.reader([word])) if '"' in word else word.split(",")
        return prefix, suffix


def count_table_cell(key: str) -> str:
    """Quote a key as CSV needs, and also where it could pass for padding or a comment."""
    return quoted(key, always=key != key.strip() or key.startswith("#"))


def _count_table(entries: Entries, counts: Mapping[tuple[str, str], int], rules: Rules) -> WordList:
    language = TableLanguage(keep_case=rules.keep_case)
    rows: Counter[str] = Counter()
    cell = cache(lambda key: language.spell(count_table_cell(key)))
    for (first, last), count in counts.items():
        rows[f"{cell(first)},{cell(last)}"] += count
    spellings = Packed.from_strings(sorted(rows))
    copies = np.array([rows[row] for row in spellings], dtype=np.int64)
    _, keys, prefix, suffix = _key_by_rule(spellings, language)

    overlap_fits = rules.overlap in (None, 2) or all(len(key) == rules.overlap for key in keys)
    if rules.name != "kaladont" or rules.fold_marks or rules.treat or not overlap_fits:
        raise InputError(
            f"{entries.name} is a count table, whose keys are already cut. "
            f"Leave out the rules, such as {option('overlap')}, or use the word list itself."
        )
    rules = Rules(keep_case=rules.keep_case)
    origin = Origin(entries.name, entries.how, {why: v for why, v in entries.dropped.items() if v})
    return WordList(spellings, copies, keys, prefix, suffix, rules, language, origin, is_table=True)


# Filters, which see each word as it is spelt in a chain.


def _filtered(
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
