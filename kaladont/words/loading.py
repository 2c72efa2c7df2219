"""From a source's entries to a word list: spell them, sort them and key them."""

import csv
from collections import Counter
from dataclasses import replace
from functools import cache

import numpy as np

from kaladont.errors import InputError
from kaladont.graph.edges import Origin
from kaladont.spreadsheet import quoted
from kaladont.tables.sources import Entries
from kaladont.wording import option
from kaladont.words.annotations import Annotations
from kaladont.words.filters import apply_filters
from kaladont.words.keying import key_by_rule, key_by_slicing, letters_are_characters
from kaladont.words.languages import Language
from kaladont.words.packed import Packed, line_pieces
from kaladont.words.reading import Reading, Request, option_for
from kaladont.words.rules import Rules
from kaladont.words.wordlist import WordList

_PIECE = 1 << 15


def word_list(entries: Entries, rules: Rules, reading: Reading) -> WordList:
    """Return the playable words among some entries."""
    request = Request.of(reading, rules)
    annotations = entries.sheet and Annotations(entries, rules, request)
    if request.beside and not annotations and (entries.lines.strip() or entries.counts):
        lack = "is a count table" if entries.counts else "has no columns beside its words"
        asked = option_for(next(iter(request.beside)))
        raise InputError(f"{entries.name} {lack}. Leave out {asked}.")
    try:
        if entries.counts is not None:
            words = _count_table(entries, rules)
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
        words = apply_filters(words, entries, reading)
    if not words:
        reasons = ", ".join(f"{len(v):,} {why}" for why, v in words.origin.dropped.items())
        raise InputError(
            f"No playable words in {entries.name}: dropped {reasons}. Check the rules and filters."
            if reasons
            else f"There are no words in {entries.name}. Give a list with one word a line."
        )
    if not annotations:
        return words
    weights = annotations.weights(words.spellings, words.copies)
    groups = annotations.groups(words.spellings)
    origin = replace(words.origin, how=words.origin.how + annotations.notices)
    return replace(words, weights=weights, groups=groups, origin=origin)


def _word_list(entries: Entries, language: Language, rules: Rules) -> WordList:
    dropped = {why: Packed.from_strings(lost) for why, lost in entries.dropped.items()}
    pieces = [
        language.spell(piece.decode()).encode() for piece in line_pieces(entries.lines, _PIECE)
    ]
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

    if can_slice:
        playable, keys, prefix, suffix = key_by_slicing(spellings, language.overlap)
    else:
        playable, keys, prefix, suffix = key_by_rule(spellings, language)
    if len(unplayable := np.flatnonzero(~playable)):
        dropped[language.why_unplayable] = spellings.take(np.repeat(unplayable, copies[unplayable]))
        spellings, copies = spellings.take(playable), copies[playable]
    origin = Origin(entries.name, entries.how, {why: v for why, v in dropped.items() if v})
    return WordList(spellings, copies, keys, prefix, suffix, rules, language, origin)


class TableLanguage(Language):
    """In a count table, and in its chains, a word is the CSV row `prefix,suffix`."""

    def keys(self, word: str) -> tuple[str, str]:
        prefix, suffix = next(csv.reader([word])) if '"' in word else word.split(",")
        return prefix, suffix


def count_table_cell(key: str) -> str:
    """Quote a key as CSV needs, and also where it could pass for padding or a comment."""
    return quoted(key, always=key != key.strip() or key.startswith("#"))


def _count_table(entries: Entries, rules: Rules) -> WordList:
    assert entries.counts is not None
    language = TableLanguage(keep_case=rules.keep_case)
    counts: Counter[str] = Counter()
    cell = cache(lambda key: language.spell(count_table_cell(key)))
    for (first, last), count in entries.counts.items():
        counts[f"{cell(first)},{cell(last)}"] += count
    spellings = Packed.from_strings(sorted(counts))
    copies = np.array([counts[row] for row in spellings], dtype=np.int64)
    _, keys, prefix, suffix = key_by_rule(spellings, language)

    overlap_fits = rules.overlap in (None, 2) or all(len(key) == rules.overlap for key in keys)
    if rules.name != "kaladont" or rules.fold_marks or rules.treat or not overlap_fits:
        raise InputError(
            f"{entries.name} is a count table, whose keys are already cut. "
            f"Leave out the rules, such as {option('overlap')}, or use the word list itself."
        )
    rules = Rules(keep_case=rules.keep_case)
    dropped = {why: Packed.from_strings(lost) for why, lost in entries.dropped.items() if lost}
    origin = Origin(entries.name, entries.how, dropped)
    return WordList(spellings, copies, keys, prefix, suffix, rules, language, origin, is_table=True)
