"""What a SOURCE names: words, which are loaded at once, or a graph, which comes as a table."""

import os
import re
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from kaladont.errors import InputError
from kaladont.inputs.sniffing import head_of, read_graph
from kaladont.inputs.suspicion import may_be_edges
from kaladont.words.datasets import datasets, find
from kaladont.words.formats import File, read_file, unpacked
from kaladont.words.loading import load_words
from kaladont.words.reading import Entries, Reading, Request
from kaladont.words.rules import Rules
from kaladont.words.sources import open_source
from kaladont.words.wordlist import WordList

if TYPE_CHECKING:
    from kaladont.families import Instance
    from kaladont.inputs.table import Table


def read_any(source: Any, rules: Rules, reading: Reading) -> "WordList | Table":
    """Read a source, once."""
    name = os.fspath(source) if isinstance(source, str | os.PathLike) else None
    if isinstance(source, Entries) or (name and re.match("wordfreq:|english$", name)):
        return load_words(source, rules, reading)
    found: Table | Entries | Iterable[str]
    if name is None:
        from kaladont.inputs.objects import read_object

        found = read_object(source, reading)
    elif name.startswith("overlaps:") and not Path(name).is_file():
        _check_no_word_options(name, rules, Reading())
        return _from_overlaps(name, reading)
    elif name.startswith("ladders:") and not Path(name).is_file():
        from kaladont.inputs.ladders import ladder_table

        _check_no_word_options(name, rules, Reading())
        return ladder_table(name, replace(reading, weight=None, group=None))
    elif name.startswith("family:") and not Path(name).is_file():
        from kaladont.inputs.objects import from_instance

        found = from_instance(_from_family(name), name)
    else:
        found = _from_file(open_source(name), rules, reading)
    if isinstance(found, Entries | Iterable):
        return load_words(found, rules, reading)
    _check_no_word_options(found.name, rules, reading)
    return found


def file_behind(source: str) -> Path:
    """Return the file that a source reads, which may not exist.

    >>> file_behind("overlaps:films.txt").name, file_behind("ladders:4:words.txt").name
    ('films.txt', 'words.txt')
    """
    if not Path(source).is_file():
        source = re.sub(r"^(?:overlaps|ladders:[0-9]+):", "", source)
    if not Path(source).is_file() and source in datasets():
        return find(source) or Path(source)
    return Path(source)


def _from_file(file: File, rules: Rules, reading: Reading) -> "Entries | Table":
    file, reading, layers = unpacked(file, reading)
    table = read_graph(file, reading)
    found = _read_words(file, rules, reading) if table is None else table
    return replace(found, how=", ".join([*layers, found.how])) if layers else found


def _read_words(file: File, rules: Rules, reading: Reading) -> Entries:
    """Read words, and offer --format edges if they look like an edge list without its header."""
    head = head_of(file.data, reading.encoding)
    is_doubtful = rules.name != "phrase" and may_be_edges(head, file.name, reading)
    try:
        entries = read_file(file, Request.of(reading, rules))
    except InputError as error:
        if is_doubtful:
            raise InputError(f"{error.args[0]} For an edge list, give --format edges.") from None
        raise
    if not is_doubtful or entries.table is not None:
        return entries
    notice = "; the lines may be edges, which --format edges reads"
    return replace(entries, how=entries.how + notice)


def _from_overlaps(name: str, reading: Reading) -> "Table":
    from kaladont.inputs.overlaps import overlap_table

    file, reading, _ = unpacked(open_source(name.removeprefix("overlaps:")), reading)
    told = reading.format or reading.separator or reading.column
    reading = replace(reading, weight=None, group=None)
    if not told and not file.is_named(".csv", ".tsv", ".json", ".jsonl", ".xlsx"):
        reading = replace(reading, format="lines")  # phrases have spaces and commas of their own
    whole = Rules(keep_case=True, keys=lambda phrase: (phrase, phrase))
    phrases = load_words(
        read_file(file, replace(Request.of(reading), phrases=True)), whole, reading
    )
    return replace(overlap_table(list(phrases), name), dropped=phrases.origin.dropped)


def _from_family(name: str) -> "Instance":
    from kaladont.families import generate

    found = re.fullmatch(r"family:([^:]+):([0-9]{1,18})(?::([0-9]{1,18}))?", name)
    if not found:
        raise InputError(f"{name!r} is not family:NAME:SIZE[:SEED]. Try family:streets:20:1.")
    return generate(found[1], *(int(number) for number in found.groups()[1:] if number))


def _check_no_word_options(name: str, rules: Rules, reading: Reading) -> None:
    if rules != Rules():
        raise InputError(
            f"{name} is a graph, whose nodes are taken as they are. "
            "Leave out the rules for words, such as --rules, --overlap and --keep-case."
        )
    if reading.has_filters:
        raise InputError(
            f"{name} is a graph, and has no words to filter. "
            "Leave out the filters, such as --pattern; --exclude leaves out an edge."
        )
