"""The one door to the workbench: any source in, `Edges` out."""

from typing import Any

from kaladont.graph.edges import Column, Edges
from kaladont.words.loading import load_words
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
    """Read a word list or a graph. What has been loaded already is taken as it is."""
    edges = source if isinstance(source, Edges) else load_words(source, rules, reading)
    if weight is not None:
        edges = edges.with_weights(weight)
    if group is not None:
        edges = edges.with_groups(group)
    return edges
