"""The one door to the workbench: any source in, `Edges` out.

What only graphs need is imported when there is a graph, so that a word list does not wait for it.
"""

import os
import re
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from kaladont.errors import InputError
from kaladont.graph.edges import Column, Edges
from kaladont.inputs.formats import read_file
from kaladont.tables.datasets import datasets, find
from kaladont.tables.files import File
from kaladont.tables.sources import Entries, Source, open_exclusions, open_source
from kaladont.wording import option
from kaladont.words.loading import word_list
from kaladont.words.reading import GRAPH_FORMATS, Reading, Request
from kaladont.words.rules import Rules
from kaladont.words.wordlist import WordList

if TYPE_CHECKING:
    from kaladont.inputs.table import Table


def load(
    source: Any,
    rules: Rules | None = None,
    reading: Reading | None = None,
    *,
    weight: Column | None = None,
    group: Column | None = None,
) -> Edges:
    """Read a word list or a graph. What has been loaded already is taken as it is.

    docs/graphs.md and docs/input.md have the details.

    Args:
        source: Whatever `load_words` takes; a graph's file; `overlaps:SOURCE`,
            `ladders:LENGTH:SOURCE` or `family:NAME:SIZE[:SEED]`; a networkx graph; a DataFrame; or
            a list of pairs or triples.
        rules: How words link. The default is Kaladont's rule: by two letters.
        reading: How a file is read and filtered. By default its content decides.
        weight: A column, a mapping, or a function of a word or of an edge's `(source, target,
            attributes)`, that gives each a weight of up to 10^12.
        group: The same, for groups. A chain takes at most one edge of each group.

    >>> load(["jabuka", "kalodont"])
    <WordList the list: 2 words on 3 keys>
    >>> load([("Split", "Zadar", 158), ("Zadar", "Split", 158)], weight="weight")
    <EdgeList the list: 2 edges on 2 nodes>
    """
    if not isinstance(source, Edges):
        rules, reading = rules or Rules(), reading or Reading()
        if isinstance(weight, str | int):
            reading, weight = replace(reading, weight=weight), None
        if isinstance(group, str | int):
            reading, group = replace(reading, group=group), None
        found = _read(source, Request.of(reading, rules))
        if not isinstance(found, Entries):
            if rules != Rules():
                raise InputError(
                    f"{found.name} is a graph, whose nodes are taken as they are. "
                    f"Leave out the rules for words, such as {option('overlap')}."
                )
            from kaladont.inputs.edge_list import EdgeList

            weight = reading.weight if weight is None else weight
            return EdgeList.of(found, weight, reading.group if group is None else group)
        source = word_list(found, rules, reading, open_exclusions(reading.exclude_file))
    edges: Edges = source if weight is None else source.with_weights(weight)
    return edges if group is None else edges.with_groups(group)


def load_words(
    source: Source, rules: Rules | None = None, reading: Reading | None = None
) -> WordList:
    """Read a file, `-`, `english`, `wordfreq:LANG`, a named data set, or any iterable of strings.

    Args:
        source: A path, `-`, a built-in list, a data set's name, or the words themselves.
        rules: How words link. The default is Kaladont's rule: by two letters.
        reading: How a file is read and filtered. By default its content decides.

    >>> words = load_words(["Kalodont", "jabuka", "JABUKA", "u"])
    >>> list(words), words.keys
    (['jabuka', 'kalodont'], ('ja', 'ka', 'nt'))
    """
    rules = rules or Rules()
    request = Request.of(reading or Reading(), rules)
    if request.format in GRAPH_FORMATS:
        raise InputError(f"An edge list has no words. Leave out {option('format')}, or use `load`.")
    found = _read(source, request, expect_words=True)
    if not isinstance(found, Entries):
        raise InputError(f"{found.name} ({found.how}) is no list of words. Use `load`.")
    return word_list(found, rules, request, open_exclusions(request.exclude_file))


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


def _read(source: Any, reading: Request, *, expect_words: bool = False) -> "Table | Entries":
    """Read a source, once."""
    name = os.fspath(source) if isinstance(source, str | os.PathLike) else None
    is_table = hasattr(source, "columns") or hasattr(source, "edges")  # pandas or networkx
    found: File | Table | Entries
    if name is None and (is_table or not expect_words):
        from kaladont.inputs.objects import read_object

        found = read_object(source, reading)
    elif name and re.match("(?:overlaps|ladders|family):", name) and not os.path.lexists(name):
        from kaladont.inputs import derived

        if not name.startswith("family:"):  # the filters apply to the list that it is made of
            derive = derived.overlap_table if name.startswith("overlaps:") else derived.ladder_table
            return derive(name, replace(reading, weight=None, group=None))
        found = derived.family_table(name)
    else:
        found = open_source(source)
    if isinstance(found, File):
        found = read_file(found, reading, expect_words=expect_words)
    if not isinstance(found, Entries) and reading.has_filters:
        raise InputError(
            f"{found.name} is a graph, and has no words to filter. Leave out the filters, such as "
            f"{option('pattern')}; {option('exclude')} leaves out an edge."
        )
    return found
