"""The shape of a word graph."""

import time
from collections.abc import Callable
from dataclasses import dataclass

from kaladont.ladder.diameter import Diameter, islands_of, narrow_diameter
from kaladont.ladder.graph import WordGraph


@dataclass(frozen=True)
class Stats:
    """`diameter` is the most steps that any solvable pair needs, and `hardest` is such a pair.

    If time ran out, that pair is the hardest found, and none needs more than `diameter_bound`.
    Otherwise the two numbers are equal.
    """

    words: int
    edges: int
    density: float
    components: int
    largest_component: int
    isolated: int
    diameter: int
    hardest: tuple[str, str] | None
    diameter_bound: int | None = None


def graph_stats(
    graph: WordGraph,
    time_limit: float | None = None,
    on_progress: Callable[[Diameter], None] | None = None,
) -> Stats:
    """Measure a graph. The diameter is exact, unless `time_limit` seconds run out.

    Args:
        graph: The graph of the words, from `load_index(...).graph`, `letter_graph` or `load_links`.
        time_limit: Seconds for the diameter. By default there is no limit.
        on_progress: Called with what is known of the diameter so far.

    >>> from kaladont.ladder import letter_graph
    >>> stats = graph_stats(letter_graph(["cat", "cot", "dot", "dog", "emu"]))
    >>> stats.components, stats.diameter, stats.diameter_bound, stats.hardest
    (2, 3, 3, ('cat', 'dog'))
    """
    started = time.monotonic()
    islands = islands_of(graph)
    for diameter in narrow_diameter(graph, islands):
        if on_progress:
            on_progress(diameter)
        if time_limit is not None and time.monotonic() - started >= time_limit:
            break
    pair = diameter.pair
    words, edges, sizes = len(graph), graph.edges.shape[1], [len(x.rows) for x in islands]
    return Stats(
        words=words,
        edges=edges,
        density=2 * edges / (words * (words - 1)) if edges else 0.0,
        components=len(sizes),
        largest_component=max(sizes, default=0),
        isolated=sizes.count(1),
        diameter=diameter.steps,
        hardest=(graph.words[min(pair)], graph.words[max(pair)]) if pair else None,
        diameter_bound=diameter.bound,
    )
