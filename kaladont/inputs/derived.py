"""Graphs that are made from a name: families, phrases that overlap, and the steps of ladders."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from kaladont.errors import InputError
from kaladont.families import generate
from kaladont.inputs.edge_list import EdgeList
from kaladont.inputs.objects import from_instance
from kaladont.inputs.table import Table, from_edges, text_table
from kaladont.ladder.graph import WordGraph
from kaladont.ladder.index import load_index
from kaladont.tables.files import File, check_count, unpacked
from kaladont.tables.sources import Entries, open_exclusions, open_source
from kaladont.words.layout import entries_of
from kaladont.words.loading import word_list
from kaladont.words.reading import Reading, Request
from kaladont.words.rules import Rules


def family_table(name: str) -> Table | Entries:
    """Read the source `family:NAME:SIZE[:SEED]`."""
    found = re.fullmatch(r"family:([^:]+):([0-9]{1,18})(?::([0-9]{1,18}))?", name)
    if not found:
        raise InputError(f"{name!r} is not family:NAME:SIZE[:SEED]. Try family:streets:20:1.")
    return from_instance(generate(found[1], *map(int, filter(None, found.groups()[1:]))), name)


def overlap_table(name: str, reading: Request) -> Table:
    """Read the source `overlaps:SOURCE`, as in the puzzle Sling Blade Runner."""
    source = open_source(name.removeprefix("overlaps:"))
    if isinstance(source, File):
        inner = unpacked(source, part=reading.part)
        is_told = reading.format or reading.separator or reading.column
        if not is_told and not inner.is_named(".csv", ".tsv", ".json", ".jsonl", ".xlsx"):
            reading = replace(reading, format="lines")  # a phrase has its own spaces and commas
        source = entries_of(source, replace(reading, phrases=True))
    whole = Rules(keep_case=True, keys=lambda phrase: (phrase, phrase))
    phrases = word_list(source, whole, reading, open_exclusions(reading.exclude_file))
    return replace(_overlaps(list(phrases), name), dropped=phrases.origin.dropped)


def _overlaps(phrases: Sequence[str], name: str) -> Table:
    """Join two phrases wherever the last words of one are the first words of the other.

    The shared words may be a whole phrase, and their case does not matter. Two phrases have one
    edge at most in each direction, whose `overlap` is the longest run that they share.

    >>> table = _overlaps(["Sling Blade", "Blade Runner", "Blade"], "films")
    >>> [table.edge(row) for row in range(len(table))]  # doctest: +NORMALIZE_WHITESPACE
    [('Sling Blade', 'Blade Runner', 'Blade'), ('Sling Blade', 'Blade', 'Blade'),
     ('Blade', 'Blade Runner', 'Blade')]
    """
    words = {phrase: tuple(phrase.casefold().split()) for phrase in phrases}
    beginning_with = defaultdict(list)
    for phrase, its in words.items():
        for length in range(1, len(its) + 1):
            beginning_with[its[:length]].append(phrase)
    endings = [(phrase, cut) for phrase, its in words.items() for cut in range(len(its))]
    check_count(sum(len(beginning_with[words[p][cut:]]) for p, cut in endings), name)

    shared: dict[tuple[str, str], str] = {}
    for phrase, cut in endings:  # each phrase's longest ending comes first
        for follower in beginning_with[words[phrase][cut:]]:
            if follower != phrase:
                shared.setdefault((phrase, follower), " ".join(phrase.split()[cut:]))
    edges = [(phrase, follower, {"overlap": run}) for (phrase, follower), run in shared.items()]
    how = f"overlaps of {len(words):,} phrases"
    return from_edges(name, how, edges, undirected=False, nodes={phrase: {} for phrase in words})


def ladder_edges(graph: WordGraph) -> EdgeList:
    """Return a ladder graph's steps as undirected edges.

    >>> from kaladont.ladder import letter_graph
    >>> ladder_edges(letter_graph(["cold", "cord", "card", "quiz"])).labels(slice(None))
    ['card,cord', 'cold,cord']
    """
    return EdgeList.of(_steps(graph, graph.name))


def ladder_table(name: str, reading: Reading) -> Table:
    """Read the source `ladders:LENGTH:SOURCE`: the steps between a list's words of one length."""
    found = re.fullmatch(r"ladders:([1-9][0-9]{0,3}):(.+)", name)
    if not found:
        raise InputError(f"{name!r} is not ladders:LENGTH:SOURCE. Try ladders:4:wordfreq:en.")
    return _steps(load_index(found[2], reading).graph(int(found[1])), name)


def _steps(graph: WordGraph, name: str) -> Table:
    pairs = [sorted(graph.spelled(rows)) for rows in graph.edges.T.tolist()]
    table = text_table(name, f"ladder steps between {len(graph):,} words", pairs, undirected=True)
    return replace(table, nodes={word: {} for word in graph.words})
