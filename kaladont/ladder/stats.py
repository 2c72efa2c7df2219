"""The shape of a word graph, and its diameter: the most steps that any solvable pair needs.

A word's eccentricity is the distance to the word farthest from it. If a search from v finds
eccentricity e, a word d steps from v has one between max(d, e - d) and e + d. Searching in turn
from the most and the least promising word soon leaves none that could beat the record, which is
the method known as bounding diameters. It fails where all words are alike, as in a list of all
strings. There the remaining words are searched from hundreds at a time, with one bit for each.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from math import inf
from typing import NamedTuple

import numpy as np

from kaladont.arrays import Ints, distinct, members, stable_order
from kaladont.budget import Budget
from kaladont.graph.reach import weak_components
from kaladont.ladder.graph import WordGraph

_SINGLE_SEARCHES = 12  # on one component, before searching from many words at once
_DEEPEST_BATCH = 500  # steps; a batch visits every edge at every step
_BATCH = 512  # words
_SLOTS = 64  # neighbours of a word that are gathered one column at a time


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
    known = Diameter(0, 0, None, 0)
    for rows, smaller in pairwise([*components, np.arange(0)]):
        if len(rows) - 1 <= known.steps:
            break
        bounds = _bound_component(graph, rows.tolist(), known)
        for known in bounds:
            yield known._replace(bound=max(known.bound, len(smaller) - 1))
    yield known


def _bound_component(graph: WordGraph, rows: list[int], known: Diameter) -> Iterator[Diameter]:
    record, pair = known.steps, known.pair
    lower = np.zeros(len(rows), dtype=np.int64)
    upper = lower + len(rows) - 1
    searches, batches = 0, None
    while upper.max() > record:
        if searches < _SINGLE_SEARCHES or record > _DEEPEST_BATCH or len(rows) < 100:
            if searches % 2:
                at = int(np.where(lower < upper, lower, len(rows)).argmin())
            else:
                at = int(upper.argmax())
            distances = graph.distances(rows[at])
            distance = np.array([distances[row] for row in rows])
            steps, other = int(distance.max()), int(distance.argmax())
            lower = np.maximum(lower, np.maximum(distance, steps - distance))
            upper = np.minimum(upper, steps + distance)
            searches += 1
        else:
            batches = batches or _Batches(graph, rows)
            sources = np.flatnonzero(upper > record)[:_BATCH]
            steps, at, other = batches.widest_pair(sources)
            upper[sources] = np.minimum(upper[sources], steps)
        if steps > record:
            record, pair = steps, (rows[at], rows[other])
        yield Diameter(record, max(record, int(upper.max())), pair, int((upper > record).sum()))


class _Batches:
    """Breadth-first searches from many words of a component at once.

    Each word has a bit for each source, set once that source has reached it, and a step ORs in the
    bits of its neighbours. Words are renumbered by falling degree, so that those with a j-th
    neighbour come first, and one `take` gathers all j-th neighbours.
    """

    def __init__(self, graph: WordGraph, rows: list[int]) -> None:
        degree = np.bincount(graph.edges.ravel(), minlength=len(graph))[rows]
        self._order = np.argsort(-degree, kind="stable")
        self._number = np.argsort(self._order)
        number = np.full(len(graph), -1)
        number[rows] = self._number
        edges = number[graph.edges[:, number[graph.edges[0]] >= 0]]
        heads = edges[::-1].ravel()[stable_order(edges.ravel())]
        degree = degree[self._order]
        first = np.cumsum(degree) - degree
        slots = range(min(_SLOTS, degree[0]))
        self._columns = [heads[first[degree > slot] + slot] for slot in slots]
        hubs = zip(first[degree > _SLOTS], degree[degree > _SLOTS], strict=True)
        self._of_hubs = [heads[start + _SLOTS : start + size] for start, size in hubs]

    def widest_pair(self, sources: Ints) -> tuple[int, int, int]:
        """Return the greatest eccentricity of some words, one that has it, and its far end."""
        marks = np.packbits(np.eye(len(sources), _BATCH, dtype=bool), axis=1).view(np.uint64)
        everything = np.bitwise_or.reduce(marks)
        reached = np.zeros((len(self._order), marks.shape[1]), dtype=np.uint64)
        reached[self._number[sources]] = marks
        before, steps = reached, 0
        while (reached != everything).any():
            before, reached, steps = reached, self._step(reached), steps + 1
        last = int((before != everything).any(axis=1).argmax())
        source = np.unpackbits((everything & ~before[last]).view(np.uint8)).argmax()
        return steps, int(sources[source]), int(self._order[last])

    def _step(self, reached: np.ndarray) -> np.ndarray:
        after = reached.copy()
        for column in self._columns:
            after[: len(column)] |= reached.take(column, axis=0)
        for hub, neighbours in enumerate(self._of_hubs):
            after[hub] |= np.bitwise_or.reduce(reached.take(neighbours, axis=0))
        return after
