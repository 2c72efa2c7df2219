"""Searching for ladders: all the shortest ones at once, and longer ones one by one.

A ladder of an exact number of steps is NP-hard to find, as that includes the Hamiltonian path. It
is found depth first, and so is one through a given word.
"""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field
from typing import Literal

from kaladont.budget import Budget
from kaladont.errors import InputError
from kaladont.ladder.graph import Ladder, WordGraph
from kaladont.wording import option


@dataclass(frozen=True)
class Route:
    """What is asked of a ladder. Only the searches for `steps` and `via` can run out of time."""

    steps: int | None = None
    via: str | None = None
    avoid: Collection[str] = ()
    time_limit: float = 10

    def __post_init__(self) -> None:
        if self.steps is not None and self.steps < 0:
            raise InputError(f"The number of steps must be 0 or more, not {self.steps}.")
        Budget(self.time_limit)  # refuses a bad limit, even if no search will need it
        if isinstance(self.avoid, str):
            raise InputError(f"Give the words to avoid as a list, such as [{self.avoid!r}].")


@dataclass(frozen=True)
class LadderResult:
    """A ladder or None, and the number of shortest ladders, which is None where it is not known.

    `ladders()` yields lazily every ladder that would answer as well. For a route with `steps` or
    `via` it has the route's time limit afresh, and raises TimeoutError at its end.
    """

    ladder: Ladder | None
    count: int | None
    ladders: Callable[[], Iterator[Ladder]] = field(default=lambda: iter(()), repr=False)

    @property
    def steps(self) -> int | None:
        return len(self.ladder) - 1 if self.ladder else None

    @property
    def status(self) -> Literal["found", "none", "unknown"]:
        return "found" if self.ladder else "none" if self.count == 0 else "unknown"


Answer = LadderResult  # its released name


def find_ladder(graph: WordGraph, start: str, end: str, route: Route | None = None) -> LadderResult:
    """Find a ladder: by default a shortest one, and among those the one of commonest words.

    Args:
        graph: The graph of the words, from `load_index(...).graph`, `letter_graph` or `load_links`.
        start: The first word.
        end: The last word.
        route: What else is asked: a number of steps, a word to pass, or words to avoid.

    >>> from kaladont.ladder import letter_graph
    >>> graph = letter_graph(["cat", "cot", "dot", "dog"])
    >>> find_ladder(graph, "cat", "dog").ladder
    ('cat', 'cot', 'dot', 'dog')
    """
    route = route or Route()
    first, via, last = graph.rows_of(start, start if route.via is None else route.via, end)
    avoid = graph.rows_among(route.avoid)
    if needed := avoid & {first, via, last}:
        word, name = graph.words[min(needed)], option("avoid")
        raise InputError(f"The ladder cannot both use and avoid {word!r}. Leave it out of {name}.")

    shortest = ShortestLadders(graph, first, last, avoid)
    if not shortest.count:
        return LadderResult(None, 0)
    if via in (first, last):
        via = first
        if route.steps in (None, len(shortest.layers) - 1):
            ladder = graph.spelled(next(iter(shortest)))
            return LadderResult(ladder, shortest.count, lambda: map(graph.spelled, shortest))

    detours, budget = Detours(graph, first, via, last, avoid), Budget(route.time_limit)
    best: list[int] = []
    count: int | None = 0
    try:
        if route.steps is None:
            for number, rows in enumerate(detours.shortest(budget), 1):
                best = max(best or rows, rows, key=lambda its: sum(graph.merit[r] for r in its))
                count = number
        elif best := next(detours.of(route.steps, budget), []):
            count = shortest.count if via == first else None
    except TimeoutError:
        count = None
    if not best:
        return LadderResult(None, count)
    return LadderResult(
        graph.spelled(best),
        count,
        lambda: map(graph.spelled, detours.of(len(best) - 1, Budget(route.time_limit))),
    )


class ShortestLadders:
    """The shortest ladders, held as the acyclic graph of their steps.

    There can be exponentially many. One pass over that graph counts them and finds the one of
    greatest merit, which iteration yields first.
    """

    def __init__(self, graph: WordGraph, start: int, end: int, avoid: Collection[int] = ()) -> None:
        self.layers = _layers(graph, start, end, avoid)
        self._start, self._onward = start, dict[int, list[int]]()
        ways, merit = {end: 1}, {end: 0}
        for at in reversed(range(len(self.layers) - 1)):
            for row in self.layers[at]:
                onward = sorted(self.layers[at + 1].intersection(graph.neighbours[row]))
                onward.sort(key=merit.__getitem__, reverse=True)
                self._onward[row] = onward
                ways[row] = sum(map(ways.__getitem__, onward))
                merit[row] = graph.merit[row] + merit[onward[0]]
        self.count = ways[start] if self.layers else 0

    def __iter__(self) -> Iterator[list[int]]:
        stack = [[self._start]] if self.count else []
        while stack:
            ladder = stack.pop()
            if len(ladder) == len(self.layers):
                yield ladder
            else:
                stack += ([*ladder, row] for row in reversed(self._onward[ladder[-1]]))


def _layers(graph: WordGraph, start: int, end: int, avoid: Collection[int]) -> list[set[int]]:
    """Return the rows that stand at each place of some shortest ladder, or nothing.

    Breadth-first searches from both ends take turns, the narrower first, until they meet. Each
    then walks back from the meeting through its own levels.
    """
    searches = graph.levels(start, avoid), graph.levels(end, avoid)
    sides = [[next(search)] for search in searches]
    while not (meeting := sides[0][-1] & sides[1][-1]):
        narrower = 1 if len(sides[1][-1]) < len(sides[0][-1]) else 0
        if not (level := next(searches[narrower], None)):
            return []
        sides[narrower].append(level)
    for levels in sides:
        levels[-1] = meeting
        for at in reversed(range(len(levels) - 1)):
            levels[at] &= graph.around(levels[at + 1])
    return sides[0] + sides[1][-2::-1]


@dataclass
class _Branch:
    """The words that may come next, and distances that keep off some of the words before them."""

    untried: Iterator[int]
    to_end: dict[int, int]
    to_via: dict[int, int]
    since: int  # the work done when the branch began, or last measured its distances


class Detours:
    """The ladders from start to end that pass `via`, which is the start if any will do."""

    def __init__(
        self, graph: WordGraph, start: int, via: int, end: int, avoid: Collection[int]
    ) -> None:
        self._graph, self._start, self._via, self._end = graph, start, via, end
        self._usable = _usable(graph, start, end, avoid)
        self._unusable = graph.around(self._usable) - self._usable
        self._fewest = len(self._usable)  # steps; as many as there are words is too many
        if via in self._usable:
            from_via = graph.distances(via, self._unusable)
            self._fewest = from_via[start] + from_via[end]

    def shortest(self, budget: Budget) -> Iterator[list[int]]:
        """Yield each ladder of the fewest steps; or raise TimeoutError."""
        for steps in range(self._fewest, len(self._usable)):
            ladder = None
            for ladder in self.of(steps, budget):
                yield ladder
            if ladder:
                return

    def of(self, steps: int, budget: Budget) -> Iterator[list[int]]:
        """Yield each ladder of so many steps, trying common words first; or raise TimeoutError."""
        path: dict[int, None] = {}  # in order, and quick to search
        is_possible = self._fewest <= steps < len(self._usable)
        branches = [self._measured(iter([self._start]), path, 0)] if is_possible else []
        work = 0
        while branches:
            if budget.expired:
                raise TimeoutError
            work += 1
            branch, left = branches[-1], steps - len(path)
            row = next((r for r in branch.untried if self._fits(r, left, path, branch)), None)
            if row is None:
                branches.pop()
                if path:
                    path.popitem()
                    # A ladder can wall itself in. Fresh distances show that, and taking them only
                    # after as much work as they cost keeps the overhead to a constant factor.
                    if work - branches[-1].since > len(self._usable):
                        branches[-1] = self._measured(branches[-1].untried, path, work)
            elif row == self._end:
                yield [*path, row]
            else:
                path[row] = None
                onward = sorted(self._graph.neighbours[row], key=lambda r: -self._graph.merit[r])
                branches.append(_Branch(iter(onward), branch.to_end, branch.to_via, work))

    def _fits(self, row: int, left: int, path: Collection[int], branch: _Branch) -> bool:
        """Say whether the end might be exactly `left` steps beyond this next word."""
        to_end, to_via = branch.to_end, branch.to_via
        if row in path or row not in to_end or left >= len(to_end):
            return False
        if row == self._end:
            return left == 0 and (self._via in path or self._via == row)
        if self._via in path:
            return to_end[row] <= left
        return row in to_via and self._via in to_end and to_via[row] + to_end[self._via] <= left

    def _measured(self, untried: Iterator[int], path: Collection[int], work: int) -> _Branch:
        blocked, distances = self._unusable.union(path), self._graph.distances
        to_via = {} if self._via in path else distances(self._via, {*blocked, self._end})
        return _Branch(untried, distances(self._end, blocked), to_via, work)


def _usable(graph: WordGraph, start: int, end: int, avoid: Collection[int]) -> set[int]:
    """Return the words on some ladder: the biconnected component of an added edge start-end."""
    import networkx as nx

    island = graph.distances(start, avoid)
    if start == end or end not in island:
        return {start} & {end}
    network = nx.Graph([(start, end)])
    network.add_edges_from((a, b) for a in island for b in graph.neighbours[a] if a < b in island)
    return next(set(block) for block in nx.biconnected_components(network) if {start, end} <= block)
