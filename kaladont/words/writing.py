"""A word list as clean text, which the reader and the stand-alone checker both read back."""

import numpy as np

from kaladont.errors import InputError
from kaladont.graph.weights import amount
from kaladont.words.formats import File, read_file
from kaladont.words.formats.lines import VERBATIM
from kaladont.words.formats.quoting import guarded
from kaladont.words.reading import Reading, Request
from kaladont.words.wordlist import WordList


def format_list(words: WordList, filename: str = "") -> bytes:
    r"""Return the words, one a line, or a word table if they have keys, weights or groups.

    A plain list is marked as verbatim only if its lines would be taken for more than words.

    >>> from kaladont import load_words
    >>> format_list(load_words(["kava", "=sum"]).with_weights(len))
    b'word,weight\n"\'=sum",4\nkava,4\n'
    """
    if words.weights or words.groups or words.rules.key_columns:
        return _format_word_table(words).encode()
    every = np.repeat(np.arange(len(words.copies)), words.copies)
    text = b"".join(words.spellings.take(every).blocks())
    try:
        request = Request.of(Reading(), words.rules)
        is_plain = read_file(File(filename, text, filename), request).lines == text
    except InputError:
        is_plain = False
    return text if is_plain else VERBATIM + text


def _format_word_table(words: WordList) -> str:
    """Write a row for each word and group, as often as the list has the word."""
    columns = {"word": list(words.spellings)}
    if words.rules.key_columns:
        columns["prefix"] = [words.keys[at] for at in words.prefix.tolist()]
        columns["suffix"] = [words.keys[at] for at in words.suffix.tolist()]
    if weights := words.weights:
        columns[weights.name] = [_decimal(x, weights.decimals) for x in weights.scaled.tolist()]
    header = [*columns, words.groups.name] if words.groups else columns
    lines = [",".join(map(guarded, header)) + "\n"]
    for at, row in enumerate(zip(*columns.values(), strict=True)):
        line, copies = ",".join(map(guarded, row)), int(words.copies[at])
        if words.groups:
            for group in words.groups.of_edge[at] or [""]:
                lines.append(f"{line},{guarded(group)}\n" * copies)
        else:
            lines.append(f"{line}\n" * copies)
    return "".join(lines)


def _decimal(scaled: int, decimals: int) -> str:
    """Three decimals could pass for a group of thousands, so they get a fourth."""
    if not decimals:
        return str(scaled)
    return f"{amount(scaled, decimals):.{4 if decimals == 3 else decimals}f}"
