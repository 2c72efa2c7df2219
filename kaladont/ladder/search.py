"""Searching for ladders: all the shortest ones at once, and longer ones one by one.

A ladder of an exact number of steps is NP-hard to find, as that includes the Hamiltonian path. It
is found depth first, and so is one through a given word.
"""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from kaladont.budget import Budget
from kaladont.ladder.graph import WordGraph


class ShortestLadders:
    """The shortest ladders, held as the acyclic graph of their steps.

    There can be exponentially many. One pass over that graph counts them and finds the one of
    greatest merit, which iteration yields first.
    """

    def __init__(self, graph: WordGraph, start: int, end: int, avoid: Collection[int] = ()) -> None:
        self.layers = _layers(graph.neighbours, start, end, avoid)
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


def _layers(
    neighbours: Sequence[list[int]], start: int, end: int, avoid: Collection[int]
) -> list[set[int]]:
    """Return the rows that stand at each place of some shortest ladder, or nothing.

    Breadth-first searches from both ends take turns, the narrower first, until they meet. Each
    then walks back from the meeting through its own levels.
    """

    def around(level: set[int]) -> set[int]:
        return set().union(*map(neighbours.__getitem__, level))

    sides = [{start}], [{end}]
    seen = {start, *avoid}, {end, *avoid}
    while not (meeting := sides[0][-1] & sides[1][-1]):
        turn = len(sides[1][-1]) < len(sides[0][-1])
        level = around(sides[turn][-1]) - seen[turn]
        if not level:
            return []
        sides[turn].append(level)
        seen[turn].update(level)
    for levels in sides:
        levels[-1] = meeting
        for at in reversed(range(len(levels) - 1)):
            levels[at] &= around(levels[at + 1])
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
        self._unusable = {n for row in self._usable for n in graph.neighbours[row]} - self._usable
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
