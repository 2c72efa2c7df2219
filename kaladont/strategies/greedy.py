"""The baseline: play as a careful person would, looking one word ahead."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from kaladont.arrays import Floats, Ints, sum_by
from kaladont.budget import Budget
from kaladont.errors import check_number
from kaladont.graph.multigraph import Graph
from kaladont.strategies.interface import Outcome

__all__ = ["Greedy"]

_STRIDE = 1024  # words between two looks at the clock
_SHORTLIST = 2048  # the most arcs of one key that are compared at a step, to keep the work linear


@dataclass(frozen=True)
class Greedy:
    """Play a key's loops, then the word that leaves the most replies. `seed` breaks ties.

    With weights, it plays the edge that weighs the most together with the replies to it.

    >>> from kaladont import solve
    >>> solve(["kalodont", "kasa", "saka", "kaka"], Greedy()).chain
    ('kaka', 'kasa', 'saka', 'kalodont')
    """

    seed: int = 0

    honours: ClassVar = ("weight",)

    def __post_init__(self) -> None:
        check_number("seed", self.seed, 0, 2**32 - 1)

    def __call__(self, graph: Graph, budget: Budget) -> Outcome:
        if not graph.count.any():
            return Outcome([])
        game = _Game(graph, self.seed)
        key, value = game.opening, 0
        trail: list[int] = []
        while (arc := game.play(key)) is not None:
            trail.append(arc)
            key, value = int(graph.suffix[arc]), value + int(graph.weight[arc])
            if len(trail) % _STRIDE == 0:
                budget.report(value)
                if budget.expired:
                    break
        budget.report(value)
        return Outcome(trail)


class _Game:
    """The words `left` on each arc, and the weight of the `replies` that are left to each key."""

    def __init__(self, graph: Graph, seed: int) -> None:
        size, total = len(graph.keys), graph.count * graph.weight
        self._graph, self._left = graph, graph.count.copy()
        self._first_arc = np.searchsorted(graph.prefix, np.arange(size + 1))
        self._shortlists: dict[int, tuple[Ints, list[int]]] = {}

        # A one-way link lets the words of another prefix answer a key.
        self._leads_to: dict[int, list[int]] = {}
        self._answers: dict[int, list[int]] = {}
        for key, prefix in graph.links.tolist():
            self._leads_to.setdefault(key, []).append(prefix)
            self._answers.setdefault(prefix, []).append(key)
        own = sum_by(graph.prefix, total, size)
        self._replies = own + sum_by(graph.links[:, 0], own[graph.links[:, 1]], size)

        luck = np.random.RandomState(seed).random_sample(size + len(total))
        loops_first = (graph.prefix == graph.suffix) * (2 * total.sum() + 1)
        self._appeal = luck[size:] + graph.weight + loops_first
        playable = (self._replies > 0) | (graph.out_degree > 0)
        self.opening = int(np.where(playable, self._replies + luck[:size], -1).argmax())

    def play(self, key: int) -> int | None:
        """Use up a word of the best arc that may follow a key, and return that arc."""
        arcs = self._moves(key)
        if not len(arcs):
            return None
        arc = int(arcs[self._scores(arcs).argmax()])
        if not self._left[arc]:
            return None
        self._left[arc] -= 1
        prefix = int(self._graph.prefix[arc])
        for answered in [prefix, *self._answers.get(prefix, ())]:
            self._replies[answered] -= self._graph.weight[arc]
        return arc

    def _moves(self, key: int) -> Ints:
        """Return the arcs to compare at a key: all that may follow it, or else a shortlist."""
        if key not in self._shortlists:
            first, prefixes = self._first_arc, [key, *self._leads_to.get(key, ())]
            arcs = np.concatenate([np.arange(first[at], first[at + 1]) for at in prefixes])
            if len(arcs) <= _SHORTLIST:
                return arcs
            arcs = arcs[np.argsort(self._scores(arcs), kind="stable")]
            self._shortlists[key] = arcs[-_SHORTLIST:], arcs[:-_SHORTLIST].tolist()

        shortlist, waiting = self._shortlists[key]  # the best of those waiting is the last
        for place in np.flatnonzero(self._left[shortlist] == 0).tolist() if waiting else ():
            while waiting and not self._left[shortlist[place]]:
                shortlist[place] = waiting.pop()
        return shortlist

    def _scores(self, arcs: Ints) -> Floats:
        score = self._appeal[arcs] + self._replies[self._graph.suffix[arcs]]
        return np.where(self._left[arcs], score, -1)
