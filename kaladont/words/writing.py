"""A word list as clean text, which the reader and the stand-alone checker both read back."""

from collections import Counter

import numpy as np

from kaladont.errors import InputError
from kaladont.graph.weights import Weights, amount
from kaladont.spreadsheet import format_rows, guarded, is_formula
from kaladont.tables.files import File
from kaladont.wording import option
from kaladont.words.layout import VERBATIM, entries_of
from kaladont.words.loading import count_table_cell
from kaladont.words.reading import Request
from kaladont.words.wordlist import WordList


def format_list(words: WordList, filename: str = "") -> bytes:
    r"""Return the words, one a line, or a word table if they have other columns.

    A plain list is marked as verbatim only if its lines would be taken for more than words. In a
    file that a spreadsheet would open, it is a word table too if that has a formula to guard.

    >>> from kaladont import load_words
    >>> format_list(load_words(["kava", "=sum"]).with_weights(len))
    b'word,weight\n"\'=sum",4\nkava,4\n'
    """
    needs_guard = filename.lower().endswith((".csv", ".tsv")) and any(
        map(is_formula, words.spellings)
    )
    if words.weights or words.groups or words.rules.key_columns or words.carried or needs_guard:
        return _format_word_table(words).encode()
    every = np.repeat(np.arange(len(words.copies)), words.copies)
    text = b"".join(words.spellings.take(every).blocks())
    request = Request(phrases=words.rules.name == "phrase")
    try:
        is_plain = entries_of(File(filename, text, filename), request).lines == text
    except InputError:
        is_plain = False
    return text if is_plain else VERBATIM + text


def _format_word_table(words: WordList) -> str:
    """Write a row for each word and group, as often as the list has the word."""
    columns = {"word": list(words.spellings)}
    if words.rules.key_columns:
        columns["prefix"] = [words.keys[at] for at in words.prefix.tolist()]
        columns["suffix"] = [words.keys[at] for at in words.suffix.tolist()]
    if words.weights:
        columns[words.weights.name] = _decimals(words.weights)
    last = {name: _decimals(words.numbers(name)) for name in words.carried if name not in columns}
    rows = [[*columns, *([words.groups.name] if words.groups else []), *last]]
    for at, copies in enumerate(words.copies.tolist()):
        before, after = ([cells[at] for cells in side.values()] for side in (columns, last))
        groups = [[group] for group in words.groups.of_edge[at] or [""]] if words.groups else [[]]
        rows += [[*before, *group, *after] for group in groups for _ in range(copies)]
    return format_rows(rows)


def _decimals(numbers: Weights) -> list[str]:
    """Three decimals could pass for a group of thousands, so they get a fourth."""
    if not numbers.decimals:
        return list(map(str, numbers.scaled.tolist()))
    places = 4 if numbers.decimals == 3 else numbers.decimals
    return [f"{amount(x, numbers.decimals):.{places}f}" for x in numbers.scaled.tolist()]


def format_table(words: WordList) -> str:
    """Return a list's count table."""
    keys, mend = words.keys, f"Leave out {option('counts')}."
    if words.weights or words.groups or words.carried:
        raise InputError(f"A count table cannot hold weights or groups. {mend}")
    if any(set(words.language.also_leads_to(key)).intersection(keys) for key in keys):
        raise InputError(f"A count table cannot hold the one-way links of these rules. {mend}")
    counts: Counter[tuple[int, int]] = Counter()
    for prefix, suffix, copies in zip(
        words.prefix.tolist(), words.suffix.tolist(), words.copies.tolist(), strict=True
    ):
        counts[prefix, suffix] += copies
    cells = [guarded(key) if is_formula(key) else count_table_cell(key) for key in keys]
    rows = (f"{cells[p]},{cells[s]},{n}" for (p, s), n in sorted(counts.items()))
    return "\n".join(["prefix,suffix,count", *rows, ""])
