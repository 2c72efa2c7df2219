"""The one door to the workbench: any source in, `Edges` out."""

from dataclasses import replace
from typing import Any

from kaladont.graph.edges import Column, Edges
from kaladont.inputs.sources import read_any
from kaladont.words.reading import Reading
from kaladont.words.rules import Rules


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
        source: Whatever `load_words` takes; an edge list, GraphML or DOT file; `overlaps:SOURCE`,
            `ladders:LENGTH:SOURCE` or `family:NAME:SIZE[:SEED]`; a networkx graph; a DataFrame; or
            a list of pairs or triples.
        rules: How words link. The default is Kaladont's rule: by two letters.
        reading: How a file is read and filtered. By default its content decides.
        weight: A column, a mapping, or a function of a word or of an edge's `(source, target,
            attributes)`, that gives each a weight from 0 to 10^12.
        group: The same, for groups. A chain takes at most one edge of each group.

    >>> load(["jabuka", "kalodont"])
    <WordList the list: 2 words on 3 keys>
    >>> load([("Split", "Zadar", 158), ("Zadar", "Split", 158)], weight="weight")
    <EdgeList the list: 2 edges on 2 nodes>
    """
    if isinstance(source, Edges):
        return _with_columns(source, weight, group)
    reading = reading or Reading()
    if isinstance(weight, str | int):
        reading, weight = replace(reading, weight=weight), None
    if isinstance(group, str | int):
        reading, group = replace(reading, group=group), None
    found = read_any(source, rules or Rules(), reading)
    if isinstance(found, Edges):
        return _with_columns(found, weight, group)

    from kaladont.inputs.edge_list import edge_list

    weight = reading.weight if weight is None else weight
    return edge_list(found, weight, reading.group if group is None else group)


def _with_columns(edges: Edges, weight: Column | None, group: Column | None) -> Edges:
    if weight is not None:
        edges = edges.with_weights(weight)
    if group is not None:
        edges = edges.with_groups(group)
    return edges
