"""The graph of a word ladder as an edge list: words are its nodes, and steps its edges."""

import re

from kaladont.errors import InputError
from kaladont.inputs.edge_list import EdgeList, edge_list
from kaladont.inputs.table import Table
from kaladont.ladder.graph import WordGraph
from kaladont.ladder.loading import load_index
from kaladont.words.reading import Reading


def ladder_edges(graph: WordGraph) -> EdgeList:
    """Return a ladder graph's steps as undirected edges.

    >>> from kaladont.ladder import letter_graph
    >>> ladder_edges(letter_graph(["cold", "cord", "card", "quiz"])).labels(slice(None))
    ['card,cord', 'cold,cord']
    """
    return edge_list(_table(graph, graph.name), None, None)


def ladder_table(name: str, reading: Reading) -> Table:
    """Read the source `ladders:LENGTH:SOURCE`: the steps between a list's words of one length."""
    found = re.fullmatch(r"ladders:([1-9][0-9]{0,3}):(.+)", name)
    if not found:
        raise InputError(f"{name!r} is not ladders:LENGTH:SOURCE. Try ladders:4:wordfreq:en.")
    return _table(load_index(found[2], reading).graph(int(found[1])), name)


def _table(graph: WordGraph, name: str) -> Table:
    pairs = [sorted(graph.spelled(rows)) for rows in graph.edges.T.tolist()]
    return Table(
        name,
        f"ladder steps between {len(graph):,} words",
        [one for one, _ in pairs],
        [other for _, other in pairs],
        undirected=True,
        nodes={word: {} for word in graph.words},
    )
