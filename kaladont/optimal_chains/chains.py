"""The chains that share one flow: counted, listed and drawn at random.

Such a chain is a choice of four things: where it starts, an Euler trail of the inner arcs, the
edges that stand for each of those arcs, and at each node the loops and the visits that they follow.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from random import Random

import numpy as np
from flint import fmpq, fmpz

from kaladont.arrays import Ints, sum_by
from kaladont.flow.network import FIRST_KEY, SINK
from kaladont.optimal_chains.arrangements import (
    Arrangements,
    Item,
    digits,
    draw_in_proportion,
    interleaved,
    product,
)
from kaladont.optimal_chains.euler_trails import Arcs, all_trails, count_trails, random_trail
from kaladont.optimal_chains.flows import Flows

_MOVE = -1  # in a node's sequence of loops: the chain moves on, until its next visit


class Choices:
    """The arrangements of each plain arc's edges, and of each node's merged loops."""

    def __init__(self, flows: Flows) -> None:
        self.flows, graph = flows, flows.graph
        self._first_member = np.append(graph.first_member, len(graph.members))
        self._loops_at: dict[int, list[int]] = defaultdict(list)
        for arc in np.flatnonzero(flows.is_merged_loop).tolist():
            self._loops_at[FIRST_KEY + int(graph.prefix[arc])].append(arc)
        sizes = np.diff(self._first_member)[flows.chains.plain]
        self.has_choice = np.pad(sizes > 1, (0, len(flows.network.tail) - len(sizes)))
        self.of_arc, self.of_loops = cache(self._of_arc), cache(self._of_loops)
        self.loop_counts = cache(self._loop_counts)

    def _of_arc(self, arc: int) -> Arrangements:
        return Arrangements(self._items(self.flows.chains.plain[arc]))

    def _of_loops(self, node: int) -> Arrangements:
        """An optimal chain that visits a node takes all its loops, but for weightless ones."""
        items = []
        for arc in self._loops_at[node]:
            optional = self.flows.graph.weight[arc] == 0
            items += [i if optional else i._replace(least=i.most) for i in self._items(arc)]
        return Arrangements(items)

    def _loop_counts(self, node: int, visits: int) -> dict[int, fmpz]:
        """For each number of loops, the ways to choose, order and spread them over the visits."""
        loops = self.of_loops(node)
        return {n: loops.count(n) * fmpz.bin_uiui(n + visits - 1, n) for n in loops.lengths}

    def _items(self, arc: int) -> list[Item]:
        flows = self.flows
        edges = flows.graph.members[self._first_member[arc] : self._first_member[arc + 1]]
        edges = edges[flows.most[edges] > 0]
        return list(
            map(Item, edges.tolist(), flows.least[edges].tolist(), flows.most[edges].tolist())
        )


class FlowChains:
    """The chains of one flow, each given as its edges. `inner` and `root` are for counting."""

    def __init__(self, choices: Choices, flow: Ints) -> None:
        self._choices, self._flows = choices, choices.flows
        flows, network = self._flows, self._flows.network
        self._used = used = np.flatnonzero(flow * flows.is_inner)
        self.inner = Arcs(network.tail[used], network.head[used], flow[used])
        self._starts, self._ends = (nodes.tolist() for nodes in flows.ends(flow))
        self.root: int = self._ends[0]
        self._exits = sum_by(self.inner.tail, self.inner.times, network.size)
        self._looped: list[int] = network.tail[flows.is_merged & (flow > 0)].tolist()
        chosen = used[choices.has_choice[used]]
        self._chosen: dict[int, int] = dict(
            zip(chosen.tolist(), flow[chosen].tolist(), strict=True)
        )

        # Where loops are all there is, the arrangement with none of them is no chain.
        may_be_empty = flows.is_only_loops(flow) and choices.of_loops(self.root).lengths[0] == 0
        self._least_rank = int(may_be_empty)

    def count(self, arborescences: fmpz) -> fmpz:
        """Return the number of chains, given that of the arborescences of `inner` to `root`."""
        at_root = count_trails(self.inner, self.root, arborescences)
        at_root *= product(self._fillings(self.root)) - self._least_rank
        shares = self._shares()
        return (at_root * sum(shares, fmpq(0)) / shares[0]).numer()

    def __iter__(self) -> Iterator[Ints]:
        for start, end in zip(self._starts, self._ends, strict=True):
            fillings = self._fillings(end)
            total = int(product(fillings))
            for trail in all_trails(self.inner, start):
                for rank in range(self._least_rank, total):
                    yield self._filled(trail, start, end, digits(rank, fillings))

    def draw(self, random: Random) -> Ints:
        """Return a chain drawn uniformly from all."""
        shares = self._shares()
        unit = fmpz(1)
        for share in shares:
            unit = unit.lcm(share.denom())
        at = draw_in_proportion([(share * unit).numer() for share in shares], random)
        start, end = self._starts[at], self._ends[at]
        ranks = [fmpz(random.randrange(self._least_rank, int(n))) for n in self._fillings(end)]
        return self._filled(random_trail(self.inner, start, end, random), start, end, ranks)

    def _shares(self) -> list[fmpq]:
        """Return numbers in proportion to the chains from each start.

        A closed trail can be cut open at each of a node's exits, and then visits it once more.
        """
        if len(self._starts) == 1:
            return [fmpq(1)]
        looped, shares = set(self._looped), []
        for node in self._starts:
            exits = int(self._exits[node])
            share = fmpq(exits)
            if node in looped:
                share *= fmpq(self._loop_ways(node, exits + 1), self._loop_ways(node, exits))
            shares.append(share)
        return shares

    def _visits(self, node: int, end: int) -> int:
        return int(self._exits[node]) + (node == end)

    def _loop_ways(self, node: int, visits: int) -> fmpz:
        return sum(self._choices.loop_counts(node, visits).values(), fmpz(0))

    def _fillings(self, end: int) -> list[fmpz]:
        """Return the ways to put edges to a trail: for each arc with a choice, then for loops."""
        arcs = [self._choices.of_arc(arc).count(times) for arc, times in self._chosen.items()]
        return arcs + [self._loop_ways(node, self._visits(node, end)) for node in self._looped]

    def _filled(self, trail: Ints, start: int, end: int, ranks: Sequence[fmpz]) -> Ints:
        """Return the chain of a trail, with a rank for each of its `_fillings`."""
        flows, rank = self._flows, iter(ranks)
        edges_of = {
            arc: iter(self._choices.of_arc(arc).sequence(times, next(rank)))
            for arc, times in self._chosen.items()
        }
        loops_at = {node: iter(self._loops(node, end, next(rank))) for node in self._looped}
        only_edge = flows.graph.members[flows.graph.first_member[flows.chains.plain]].tolist()

        def visit(node: int) -> Iterator[int]:
            for edge in loops_at.get(node, ()):
                if edge == _MOVE:
                    return
                yield edge

        chain = [*flows.first, *visit(start)]
        for arc, node in zip(
            self._used[trail].tolist(), self.inner.head[trail].tolist(), strict=True
        ):
            if arc in edges_of:
                chain.append(next(edges_of[arc]))
            elif arc < len(only_edge):  # the others are links
                chain.append(only_edge[arc])
            chain.extend(visit(node))
        if start != SINK:  # or else the first edge is the last as well
            chain += flows.last
        return np.array(chain, dtype=np.int64)

    def _loops(self, node: int, end: int, rank: fmpz) -> list[int]:
        loops, visits = self._choices.of_loops(node), self._visits(node, end)
        counts = self._choices.loop_counts(node, visits)
        length = loops.lengths[0]
        while rank >= counts[length]:
            rank, length = rank - counts[length], length + 1
        spread, order = divmod(rank, loops.count(length))
        return interleaved(loops.sequence(length, order), [_MOVE] * (visits - 1), spread)
