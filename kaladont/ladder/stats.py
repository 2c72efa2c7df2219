"""The shape of a word graph, and its diameter: the most steps that any solvable pair needs.

A word's eccentricity is the distance to the word farthest from it. If a search from v finds
eccentricity e, a word d steps from v has one between max(d, e - d) and e + d. Searching in turn
from the most and the least promising word soon leaves none that could beat the record, which is
the method known as bounding diameters. It fails where all words are alike, as in a list of all
strings. There the remaining words are searched from 64 at a time, with one bit for each.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from math import inf
from typing import NamedTuple

import numpy as np

from kaladont.arrays import Ints, distinct, members
from kaladont.budget import Budget
from kaladont.graph.reach import weak_components
from kaladont.ladder.graph import WordGraph

_SINGLE_SEARCHES = 12  # on one component, before searching from many words at once
_DEEPEST_BATCH = 500  # steps; a batch visits every edge at every step
_BITS = np.uint64(1) << np.arange(64, dtype=np.uint64)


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


class Diameter(NamedTuple):
    """What is known: `pair` is `steps` apart, and no pair is more than `bound` apart."""

    steps: int
    bound: int
    pair: tuple[int, int] | None  # of rows
    undecided: int  # words that might still be one of a wider pair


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
    budget = Budget(inf if time_limit is None else time_limit)
    label = weak_components(len(graph), *graph.edges)
    components = sorted(members(label, distinct(label)), key=len, reverse=True)
    for diameter in _bound_diameter(graph, components):
        if on_progress:
            on_progress(diameter)
        if budget.expired:
            break
    pair = diameter.pair
    words, edges, sizes = len(graph), graph.edges.shape[1], list(map(len, components))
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


def _bound_diameter(graph: WordGraph, components: list[Ints]) -> Iterator[Diameter]:
    """Yield ever closer bounds, from the largest component down. In the last they meet."""
    record, pair = 0, None
    for rows, smaller in pairwise([*components, np.arange(0)]):
        lower, upper = np.zeros_like(rows), np.full_like(rows, len(rows) - 1)
        searches, batches = 0, None
        while upper.max() > record:
            central = np.where(lower < upper, lower, len(rows)).argmin()
            at = central if searches % 2 else upper.argmax()
            singly = searches < _SINGLE_SEARCHES or record > _DEEPEST_BATCH
            if not singly:
                batches = batches or _Batches(graph, rows)
                at = batches.tighten(upper, np.flatnonzero(upper > record)[: len(_BITS)])
            if singly or upper[at] > record:
                distances = graph.distances(int(rows[at]))
                distance = np.array([distances[row] for row in rows.tolist()])
                steps, searches = int(distance.max()), searches + 1
                lower = np.maximum(lower, np.maximum(distance, steps - distance))
                upper = np.minimum(upper, steps + distance)
                if steps > record:
                    record, pair = steps, (int(rows[at]), int(rows[distance.argmax()]))
            bound = max(record, int(upper.max()), len(smaller) - 1)
            yield Diameter(record, bound, pair, int((upper > record).sum()))
        if len(smaller) - 1 <= record:
            break
    yield Diameter(record, record, pair, 0)


class _Batches:
    """Breadth-first searches from many words of a component at once.

    Each word has a bit for each source, set once that source has reached it, and a step ORs in the
    bits of its neighbours. Words are known by their positions in `rows`.
    """

    def __init__(self, graph: WordGraph, rows: Ints) -> None:
        self._near = [rows.searchsorted([row, *graph.neighbours[row]]) for row in rows.tolist()]
        self._heads = np.concatenate(self._near)
        self._first = np.cumsum([0, *map(len, self._near[:-1])])

    def tighten(self, upper: Ints, sources: Ints) -> np.intp:
        """Lower the bounds of some words to their eccentricities, and return the widest word."""
        bits, reached = _BITS[: len(sources)], np.zeros(len(upper), dtype=np.uint64)
        reached[sources], upper[sources] = bits, 0
        while (spreading := (np.bitwise_and.reduce(reached) & bits) == 0).any():
            upper[sources] += spreading
            reached = np.bitwise_or.reduceat(reached.take(self._heads, mode="wrap"), self._first)
        for source in sources:
            np.minimum.at(upper, self._near[source], upper[source] + 1)
        return np.intp(sources[upper[sources].argmax()])
