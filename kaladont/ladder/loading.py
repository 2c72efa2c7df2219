"""From a source to its index, by way of the cache.

A cached file's name is a hash of all that went into it, so none is ever stale.
"""

import hashlib
import os
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path

from kaladont import __version__
from kaladont.errors import InputError
from kaladont.files import write_file
from kaladont.ladder.graph import RULES
from kaladont.ladder.index import SIGNATURE, VERSION, Index, build_index, flat_words, is_flat
from kaladont.ladder.rating import frequencies, guess_language
from kaladont.tables.datasets import cache_folder, datasets
from kaladont.tables.english import CORRECTIONS, lexicon
from kaladont.tables.files import File, unpacked
from kaladont.tables.sources import Entries, Source, from_strings, open_file_source, open_source
from kaladont.wording import option
from kaladont.words.layout import entries_of
from kaladont.words.loading import word_list
from kaladont.words.reading import Reading, Request
from kaladont.words.wordlist import WordList

_KEPT = 32  # each edit of a list leaves an index behind


def load_index(
    source: Source | None = None,
    reading: Reading | None = None,
    language: str | None = None,
    *,
    on_read: Callable[[WordList], None] | None = None,
) -> Index:
    """Index the default English list, any source of `load_words`, or a flat or stored index.

    Args:
        source: A source of words or an index file. The default is the English list.
        reading: How a file is read and filtered. By default its content decides.
        language: The wordfreq code that says which words are common. By default it is that of a
            `wordfreq:LANG` source, or English for a list that looks it; else all words count alike.
        on_read: Called with the list as the reader gave it. The cache is then passed by.

    >>> load_index(["cat", "cot", "dot", "cold"], on_read=print).graph(3)
    <WordList the list: 4 words on 3 keys>
    <WordGraph given: 3 words, 2 edges>
    """
    reading = reading or Reading()

    def index(name: str, content: object, read: Callable[[], File | Entries]) -> Index:
        """Find an index by what identifies its `content`, or else `read` the words."""

        def build() -> Index:
            entries = entries_of(read(), Request.of(reading, RULES))
            if entries.counts is not None:
                raise InputError(f"{name} is a count table, and has no words. Give a word list.")
            words = word_list(entries, RULES, reading)
            if on_read:
                on_read(words)
            spellings = list(words)
            return build_index(spellings, name, language or guess_language(spellings))

        excluded = reading.exclude_file and _content(reading.exclude_file)
        recipe = content, reading, excluded, language
        return build() if on_read else _cached(recipe, name, build)

    if source is None:
        return index("English", None, _whole_lexicon)
    if not isinstance(source, str | os.PathLike):
        given = from_strings(source, "the list", "Python strings")
        return index("given", hashlib.sha256(given.lines).hexdigest(), lambda: given)
    name = os.fspath(source)
    if name.startswith("wordfreq:"):
        language = language or name.removeprefix("wordfreq:")
    if name.startswith("wordfreq:") or (name == "english" and not Path(name).is_file()):
        return index(name, name, lambda: open_source(name))

    file = open_file_source(name)
    if not file.data.startswith(SIGNATURE):
        return index(file.name, _digest(file), lambda: _read(file, reading))
    if reading.has_filters or language:
        unused = f"the filters and {option('language')}"
        raise InputError(f"{file.name} is a finished index. Leave out {unused}.")
    return Index(file.data, file.name)


def _whole_lexicon() -> Entries:
    """Return every English word that a player might try, which is more than `english` has."""
    words, shares = sorted(lexicon().words), frequencies("en")
    entries = from_strings(words, "English", "the en_US spelling dictionary")
    return replace(entries, frequency=[shares.get(word, 0) for word in words])


def _read(file: File, reading: Reading) -> File | Entries:
    inner = unpacked(file, reading.encoding, reading.part)
    if reading.format is None and is_flat(inner.head):
        return from_strings(flat_words(inner.text, file.name), file.name, "a flat index")
    return file


def _content(source: str) -> object:
    """Identify a file of exclusions. What a pipe holds is unknown, so it matches no index."""
    can_be_read_again = source != "-" and (Path(source).is_file() or source in datasets())
    return _digest(open_file_source(source)) if can_be_read_again else os.urandom(16)


def _digest(file: File) -> object:
    """Identify all that the reader goes by: the bytes, the suffixes and any Hunspell affix file."""
    stem = file.filename.lower().rfind(".dic")
    affixes = [file.beside(file.filename[:stem] + end) for end in (".aff", ".AFF") if stem > 0]
    digests = [hashlib.sha256(data or b"").hexdigest() for data in (file.data, *affixes)]
    return digests, Path(file.filename).suffixes


def _cached(recipe: object, name: str, build: Callable[[], Index]) -> Index:
    """Return the index that a recipe's repr names, building it if it is absent or damaged."""
    tools = __version__, version("wordfreq"), version("spylls"), CORRECTIONS.read_bytes()
    key = hashlib.sha256(repr((recipe, tools)).encode()).hexdigest()[:32]
    path = cache_folder() / "ladders" / f"{key}.v{VERSION}.index"
    with suppress(OSError, InputError):
        index = Index(path.read_bytes(), name)
        index.cached_at = path
        with suppress(OSError):
            path.touch()
        return index
    index = build()
    with suppress(OSError, InputError):  # a cache that cannot be written costs only time
        path.parent.mkdir(parents=True, exist_ok=True)
        write_file(path, index.data)
        index.cached_at = path
        by_use = sorted(path.parent.glob("*.v*.index"), key=os.path.getmtime)
        for unused in by_use[:-_KEPT]:
            unused.unlink()
    return index
