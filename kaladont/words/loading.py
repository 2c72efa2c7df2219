"""From a source's entries to a word list: spell them, sort them and key them."""

import csv
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import cache
from typing import NamedTuple

import numpy as np

from kaladont.arrays import Ints, Mask, run_starts
from kaladont.errors import InputError
from kaladont.graph.edges import Origin
from kaladont.spreadsheet import quoted
from kaladont.tables.files import File
from kaladont.tables.sources import Entries, open_exclusions
from kaladont.wording import option
from kaladont.words.annotations import Annotations
from kaladont.words.filters import apply_filters
from kaladont.words.languages import Language
from kaladont.words.packed import Packed
from kaladont.words.reading import Reading, Request, option_for
from kaladont.words.rules import Rules
from kaladont.words.wordlist import WordList

_PIECE = 1 << 15  # bytes that are spelt at a time, to stay in the processor's cache
_ASCII = bytes(range(128))


def word_list(
    entries: Entries, rules: Rules, reading: Reading, exclusions: File | Entries | None = None
) -> WordList:
    """Return the playable words among some entries. `exclusions` is the exclusion file, opened."""
    exclusions = exclusions or open_exclusions(reading.exclude_file)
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
        words = apply_filters(words, entries, reading, exclusions)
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


# The prefix and suffix of every word at once.


class _Keying(NamedTuple):
    playable: Mask  # for each word: whether it has keys at all
    keys: tuple[str, ...]  # in code-point order
    prefix: Ints  # for each playable word: a position in `keys`
    suffix: Ints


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
    return _Keying(playable, tuple(number), numbers[::2], numbers[1::2])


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
    return _Keying(playable, tuple(keys), prefix, numbers[: len(words)])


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
