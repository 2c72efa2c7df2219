"""From a source to a word list: read it, spell it, sort it and key it."""

from collections import Counter
from contextlib import suppress
from dataclasses import replace

import numpy as np

from kaladont.errors import InputError
from kaladont.graph.edges import Origin
from kaladont.words.keying import key_by_rule, key_by_slicing, letters_are_characters
from kaladont.words.languages import Language
from kaladont.words.packed import Packed, line_pieces
from kaladont.words.reading import OPTION_OF, Entries, Reading, Request, excerpt
from kaladont.words.rules import Rules
from kaladont.words.sources import Source, read_source
from kaladont.words.wordlist import WordList

_PIECE = 1 << 15


def load_words(
    source: Source, rules: Rules | None = None, reading: Reading | None = None
) -> WordList:
    """Read a file, `-`, `wordfreq:LANG`, a named data set, or any iterable of strings.

    Args:
        source: A path, `-`, `wordfreq:LANG`, a data set's name, or the words themselves.
        rules: How words link. The default is Kaladont's rule: by two letters.
        reading: How a file is read and filtered. By default its content decides.

    >>> words = load_words(["Kalodont", "jabuka", "JABUKA", "u"])
    >>> list(words), words.keys
    (['jabuka', 'kalodont'], ('ja', 'ka', 'nt'))
    """
    reading = reading or Reading()
    if reading.format == "edges":
        raise InputError("An edge list has no words. Leave out --format edges, or use `load`.")
    rules = rules or Rules()
    request = Request.of(reading, rules)
    entries = read_source(source, request)
    annotations = None
    if entries.table is not None:
        words = _count_table(entries, rules, request)
    elif request.beside:
        from kaladont.words.annotations import Annotations

        _check_has_columns(entries, request)
        annotations = Annotations(entries, rules)
        words = _word_list(*annotations.plain_list(), rules)
    else:
        words = _word_list(entries, rules.language(), rules)
    if reading.has_filters:
        from kaladont.words.filters import apply_filters

        words = apply_filters(words, entries, reading)
    if not words:
        reasons = ", ".join(f"{len(v):,} {why}" for why, v in words.origin.dropped.items())
        raise InputError(
            f"No playable words in {entries.name}: dropped {reasons}. Check the rules and filters."
            if reasons
            else f"There are no words in {entries.name}. Give a list with one word a line."
        )
    return annotations.added_to(words) if annotations else words


def _check_has_columns(entries: Entries, request: Request) -> None:
    if not entries.columns and entries.lines.strip():
        option = OPTION_OF[next(iter(request.beside))]
        raise InputError(
            f"{entries.name} has no columns beside its words. Give a table, or leave out {option}."
        )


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
        try:
            playable, keys, prefix, suffix = key_by_rule(spellings, language)
        except InputError as error:
            raise _with_readings_tried(error, entries, language) from error.__cause__
    if len(unplayable := np.flatnonzero(~playable)):
        dropped[language.why_unplayable] = spellings.take(np.repeat(unplayable, copies[unplayable]))
        spellings, copies = spellings.take(playable), copies[playable]
    origin = Origin(entries.name, entries.how, {why: v for why, v in dropped.items() if v})
    words = WordList(spellings, copies, keys, prefix, suffix, rules, language, origin)
    return replace(words, respell=entries.respell)


def _with_readings_tried(error: InputError, entries: Entries, language: Language) -> InputError:
    """If the rules cannot read the words but can read another column, advise that instead."""
    for column in entries.spare:
        readings = [language.spell(cell.strip()) for cell in column.cells if cell.strip()]
        keyed = []
        for reading in readings:
            with suppress(ValueError):
                keyed += [reading] if language.keys(reading) else []
        if 2 * len(keyed) > len(readings):
            cause = error.args[0].partition(". ")[0]
            first = ", ".join(excerpt(reading, 24) for reading in keyed[:3])
            return InputError(
                f"{cause}. With --keys-from {column.name} the words link by {first}, "
                "and stay as they are in the chain."
            )
    return error


def _count_table(entries: Entries, rules: Rules, request: Request) -> WordList:
    from kaladont.words.tables import TableLanguage, table_word

    if request.beside:
        raise InputError(
            f"{entries.name} is a count table, whose rows stand for many words each. Leave out "
            f"{OPTION_OF[next(iter(request.beside))]}, or list the edges under `source,target`."
        )
    assert entries.table is not None
    language = TableLanguage(keep_case=rules.keep_case)
    counts: Counter[str] = Counter()
    rows = (language.spell(table_word(*pair)) for pair in entries.table)
    for row, count in zip(rows, entries.table.values(), strict=True):
        counts[row] += count
    spellings = Packed.from_strings(sorted(counts))
    copies = np.array([counts[row] for row in spellings], dtype=np.int64)
    _, keys, prefix, suffix = key_by_rule(spellings, language)

    overlap_fits = rules.overlap in (None, 2) or all(len(key) == rules.overlap for key in keys)
    if rules.name != "kaladont" or rules.fold_marks or rules.treat or not overlap_fits:
        raise InputError(
            f"{entries.name} is a count table, whose keys are already cut. "
            "Leave out --overlap, --rules, --treat and --fold-marks, or use the word list itself."
        )
    rules = Rules(keep_case=rules.keep_case)
    dropped = {why: Packed.from_strings(lost) for why, lost in entries.dropped.items() if lost}
    origin = Origin(entries.name, entries.how, dropped)
    return WordList(spellings, copies, keys, prefix, suffix, rules, language, origin, is_table=True)
