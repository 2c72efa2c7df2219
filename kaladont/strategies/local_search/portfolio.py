"""Which run to make next. No one way suits every graph, so the work goes where it has paid."""

import math

import numpy as np

from kaladont.arrays import Ints, Mask
from kaladont.budget import Budget
from kaladont.strategies.local_search.annealer import Annealer, Style
from kaladont.strategies.local_search.crossover import crossover
from kaladont.strategies.local_search.first_chains import first_chain
from kaladont.strategies.local_search.inner.methods import ANNEAL, KICK, LOOSEN
from kaladont.strategies.local_search.landscape import Landscape, Rank

_LOOSE_STYLES = (
    Style(LOOSEN, 0.4, 0.12, longer_percent=60, deep_percent=90),
    Style(LOOSEN, 0.3, 0.15, 90, longer_percent=20, small_subtour=16, shuns_pockets=True),
    Style(LOOSEN, 0.25, 0.12, 50, longer_percent=40, small_subtour=24, shuns_pockets=True),
    Style(LOOSEN, 0.7, 0.15, ends_percent=30, small_subtour=128),
)
_WHOLE_STYLES = (
    Style(ANNEAL, 0.3, 0.1),
    Style(ANNEAL, 1.5, 0.3),
    Style(ANNEAL, 0.7, 0.15, ends_percent=30),
    Style(ANNEAL, 3, 0.3, longer_percent=60),
)
_KICK_STYLES = (
    Style(KICK, 3, 0.3, deep_percent=80),
    Style(KICK, 20, 0.5, longer_percent=40, deep_percent=100),
    Style(KICK, 7, 1.5, longer_percent=40, deep_percent=100),
    Style(KICK, 10, 1, ends_percent=20, deep_percent=100),
)

_GROWTH = 4  # a run is as long as this part of all the earlier runs of its kind
_FAVOUR = 10  # the work of the kind that gains fastest counts for so many times less
_HEATS = 4  # runs, each twice as long as the last, that a fresh start can earn
_PROMISING = 0.95  # of the best value after the same run, earns the next


class _Player:
    """A kind of run, with the gain for each unit of work in the last run of each of its styles."""

    def __init__(self, styles: tuple[Style, ...], length: int = 1) -> None:
        self.rates = dict.fromkeys(styles, math.inf)  # the one that has waited longest is first
        self.length = length  # of its runs, against those of the others
        self.work = 0
        self.rate = 0.0  # in its last run
        self.debt = 0.0  # its work, less what it has been let off; the lowest has the next turn


class Portfolio:
    """Takes turns among the kinds of run, each of which gets longer as the search goes on."""

    def __init__(
        self, landscape: Landscape, budget: Budget, rng: np.random.Generator, first_work: int
    ) -> None:
        self._landscape, self._budget, self._rng = landscape, budget, rng
        self._annealer, self._first_work = Annealer(landscape, budget, rng), first_work
        self._players = [
            _Player(_LOOSE_STYLES, length=3),
            _Player(_WHOLE_STYLES),
            _Player(_KICK_STYLES),
            _Player(()),  # fresh starts
        ]
        self._fresh_starts = 0
        self._records: list[Rank] = []  # the best of the fresh starts after each run

    @property
    def work(self) -> int:
        return self._annealer.work

    def improve(self, chain: Ints) -> Ints:
        """Give the next turn, and return the best chain after it."""
        player, before = min(self._players, key=lambda player: player.debt), self.work
        style = max(player.rates, key=player.rates.__getitem__, default=None)
        if style is None:
            found = self._start_afresh(chain)
        else:
            work = player.length * max(self._first_work, player.work // _GROWTH)
            found = self._annealer.improve(chain, style, work)

        work = max(1, self.work - before)
        old, new = self._landscape.rank(chain), self._landscape.rank(found)
        player.work += work
        player.rate = max(1, new.value - old.value) / work if new > old else 0
        fastest = max(other.rate for other in self._players) or 1
        player.debt += work / (1 + (_FAVOUR - 1) * player.rate / fastest)
        if style is not None:
            del player.rates[style]
            player.rates[style] = player.rate
        return found

    def _start_afresh(self, chain: Ints) -> Ints:
        """Race a new chain against earlier ones, and return it or its crossover with `chain`."""
        landscape, network = self._landscape, self._landscape.network
        self._annealer.work += 100 + 4 * len(network.tail)
        fresh = first_chain(landscape, self._rng, self._barred_starts(chain))
        if fresh is None:
            return chain
        style = _LOOSE_STYLES[0] if network.undirected else _KICK_STYLES[0]
        for heat in range(_HEATS):
            fresh = self._annealer.improve(fresh, style, self._first_work // 2 << heat)
            rank = landscape.rank(fresh)
            if heat == len(self._records):
                self._records.append(rank)
                break
            record = self._records[heat]
            self._records[heat] = max(record, rank)
            if rank < record._replace(value=int(_PROMISING * record.value)):
                break
        worse, better = sorted([fresh, chain], key=landscape.rank)
        return crossover(network, better, worse)

    def _barred_starts(self, chain: Ints) -> Mask:
        """Bar by turns the chain's own nodes, no nodes, and all but a random share of them."""
        network = self._landscape.network
        barred = np.zeros(network.size, dtype=bool)
        self._fresh_starts += 1
        if self._fresh_starts % 3 == 1:
            barred[network.head[chain > 0]] = True
        elif self._fresh_starts % 3 == 0:
            barred = self._rng.random(network.size) > (network.size / 2) ** -self._rng.random()
        return barred
