"""The chains that share one flow: counted, listed and drawn at random.

Such a chain is a start, a selection of edges for each arc and each node's merged loops, and an
Euler trail of those edges.
"""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from math import lcm
from random import Random

import numpy as np
from flint import fmpq, fmpz

from kaladont.arrays import Ints, sum_by
from kaladont.flow.network import FIRST_KEY, SINK
from kaladont.optimal_chains.euler_trails import Arcs, all_trails, count_trails, random_trail
from kaladont.optimal_chains.flows import Flows
from kaladont.optimal_chains.selections import (
    Choose,
    Item,
    Selections,
    at_random,
    every_outcome,
    product,
)

_LINK = -1  # in place of an edge


class Choices:
    """The selections of each inner arc's edges, and of each node's merged loops."""

    def __init__(self, flows: Flows) -> None:
        self.flows, graph = flows, flows.graph
        self._first_member = np.append(graph.first_member, len(graph.members))
        self._loops_at: dict[int, list[int]] = defaultdict(list)
        for arc in np.flatnonzero(flows.is_merged_loop).tolist():
            self._loops_at[FIRST_KEY + int(graph.prefix[arc])].append(arc)
        sizes = np.diff(self._first_member)[flows.chains.plain]
        self.has_choice = np.pad(sizes > 1, (0, len(flows.network.tail) - len(sizes)))
        self.of_arc, self.of_loops = cache(self._of_arc), cache(self._of_loops)

    def _of_arc(self, arc: int) -> Selections:
        plain, most = self.flows.chains.plain, int(self.flows.network.upper[arc])
        return Selections(self._items(plain[arc]) if arc < len(plain) else [Item(_LINK, 0, most)])

    def _of_loops(self, node: int, visits: int) -> tuple[Selections, dict[int, fmpz]]:
        """Also return, for each number of loops, the ways to spread so many over the visits.

        An optimal chain that visits a node takes all its loops, but for weightless ones.
        """
        items = []
        for arc in self._loops_at[node]:
            optional = self.flows.graph.weight[arc] == 0
            items += [i if optional else i._replace(least=i.most) for i in self._items(arc)]
        loops = Selections(items)
        return loops, {n: loops.count(n) * fmpz.bin_uiui(n + visits - 1, n) for n in loops.lengths}

    def _items(self, arc: int) -> list[Item]:
        flows = self.flows
        edges = flows.graph.members[self._first_member[arc] : self._first_member[arc + 1]]
        rows = zip(
            *(c.tolist() for c in (edges, flows.least[edges], flows.most[edges])), strict=True
        )
        return [Item(edge, least, most) for edge, least, most in rows if most]


class FlowChains:
    """The chains of one flow, each given as its edges. `inner` and `root` are for counting."""

    def __init__(self, choices: Choices, flow: Ints) -> None:
        self._choices, self._flow = choices, flow
        flows, network = choices.flows, choices.flows.network
        self._used = used = np.flatnonzero(flow * flows.is_inner)
        self.inner = Arcs(network.tail[used], network.head[used], flow[used])
        self._starts, self._ends = (nodes.tolist() for nodes in flows.ends(flow))
        self.root: int = self._ends[0]
        self._exits = sum_by(self.inner.tail, self.inner.times, network.size).tolist()
        self._looped: list[int] = network.tail[flows.is_merged & (flow > 0)].tolist()
        self._fewest_loops = int(flows.is_only_loops(flow))  # a chain is never empty

    def count(self, arborescences: fmpz) -> fmpz:
        """Return the number of chains, given that of the arborescences of `inner` to `root`."""
        choices, shares = self._choices, self._shares()
        arcs = self._used[choices.has_choice[self._used]].tolist()
        ways = [choices.of_arc(arc).count(int(self._flow[arc])) for arc in arcs]
        ways += [self._loop_ways(node, is_end=node == self.root) for node in self._looped]
        at_root = count_trails(self.inner, self.root, arborescences) * product(ways)
        return at_root * sum(shares) // shares[0]

    def __iter__(self) -> Iterator[Ints]:
        for edges, arcs, start, _ in every_outcome(self._select):
            for trail in all_trails(arcs, start):
                yield self._chain(edges[trail], start)

    def draw(self, random: Random) -> Ints:
        """Return a chain drawn uniformly from all."""
        edges, arcs, start, end = self._select(at_random(random))
        return self._chain(edges[random_trail(arcs, start, end, random)], start)

    def _select(self, choose: Choose) -> tuple[Ints, Arcs, int, int]:
        """Return the edges of a chain, the arcs that they form, and its start and end."""
        at = choose(self._shares())
        start, end, rows = self._starts[at], self._ends[at], []
        for arc, (tail, head, times) in zip(self._used.tolist(), self.inner.rows(), strict=True):
            selected = self._choices.of_arc(arc).select(times, choose)
            rows += [(edge, tail, head, n) for edge, n in selected.items() if n]
        for node in self._looped:
            loops, ways = self._loops(node, is_end=node == end)
            selected = loops.select(list(ways)[choose(list(ways.values()))], choose)
            rows += [(edge, node, node, n) for edge, n in selected.items() if n]
        edges, *arcs = np.array(rows, dtype=np.int64).reshape(-1, 4).T
        return edges, Arcs(*arcs), start, end

    def _chain(self, edges: Ints, start: int) -> Ints:
        flows = self._choices.flows
        last = [] if start == SINK else flows.last  # the first edge may be the last as well
        return np.concatenate([flows.first, edges[edges != _LINK], last]).astype(np.int64)

    def _shares(self) -> list[fmpz]:
        """Return numbers in proportion to the chains from each start.

        A closed trail can be cut open at each of a node's exits, and then visits it once more.
        """
        if len(self._starts) == 1:
            return [fmpz(1)]
        shares = {node: fmpq(self._exits[node]) for node in self._starts}
        for node in shares.keys() & self._looped:
            shares[node] *= fmpq(self._loop_ways(node, is_end=True), self._loop_ways(node))
        unit = lcm(*(int(share.denom()) for share in shares.values()))
        return [(share * unit).numer() for share in shares.values()]

    def _loops(self, node: int, *, is_end: bool) -> tuple[Selections, dict[int, fmpz]]:
        loops, ways = self._choices.of_loops(node, self._exits[node] + is_end)
        return loops, {n: ways[n] for n in ways if n >= self._fewest_loops}

    def _loop_ways(self, node: int, *, is_end: bool = False) -> fmpz:
        return sum(self._loops(node, is_end=is_end)[1].values(), fmpz(0))
