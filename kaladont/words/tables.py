"""Count tables: any directed multigraph as CSV rows of prefix, suffix and count."""

import csv
from collections import Counter

from kaladont.errors import InputError
from kaladont.words.formats.quoting import guarded, quoted
from kaladont.words.languages import Language
from kaladont.words.wordlist import WordList

HEADER = ["prefix", "suffix", "count"]


class TableLanguage(Language):
    """In a count table, and in its chains, a word is the CSV row `prefix,suffix`."""

    def keys(self, word: str) -> tuple[str, str]:
        prefix, suffix = next(csv.reader([word])) if '"' in word else word.split(",")
        return prefix, suffix


def table_word(prefix: str, suffix: str) -> str:
    """Return the word that stands for a pair of keys.

    >>> print(table_word("mr", " m"))
    mr," m"
    """
    return f"{quoted(prefix)},{quoted(suffix)}"


def format_table(words: WordList) -> str:
    """Return a list's count table."""
    keys = words.keys
    if words.weights or words.groups:
        raise InputError("A count table cannot hold weights or groups. Leave out --counts.")
    if any(set(words.language.also_leads_to(key)).intersection(keys) for key in keys):
        raise InputError(
            "A count table cannot hold the one-way links of these rules. Leave out --counts."
        )
    counts: Counter[tuple[int, int]] = Counter()
    for prefix, suffix, copies in zip(
        words.prefix.tolist(), words.suffix.tolist(), words.copies.tolist(), strict=True
    ):
        counts[prefix, suffix] += copies
    cells = list(map(guarded, keys))
    rows = (f"{cells[p]},{cells[s]},{n}" for (p, s), n in sorted(counts.items()))
    return "\n".join([",".join(HEADER), *rows, ""])
