"""What is known so far about how often optimal chains take each arc, and what follows for edges."""

from dataclasses import replace

import numpy as np

from kaladont.arrays import Ints, Mask
from kaladont.optimal_chains.flows import Flows
from kaladont.optimal_chains.narrowing import Narrowed, narrow


class Evidence:
    """Two ranges for each of the graph's arcs, not counting a pinned first or last edge.

    Optimal chains have been seen to take it `seen_low` and `seen_high` times, and none takes it
    fewer than `low` or more than `high` times. The edges of an arc are interchangeable. So an edge
    can be played if its arc has room beyond the required edges, and left out if the arc's other
    edges are enough.
    """

    def __init__(self, flows: Flows) -> None:
        self.flows = flows
        self.low, self.high = flows.arc_least.copy(), flows.arc_most.copy()
        self.seen_low, self.seen_high = self.high + 1, np.full_like(self.low, -1)

        self._arc = flows.graph.arc_of_edge
        self._named = flows.least > 0
        self._named[flows.first + flows.last] = True
        self._optional = ~self._named & (flows.most > 0)
        self.required = flows.arc_least[self._arc]  # for each edge, of its arc's edges
        self.others = flows.arc_most[self._arc] - flows.most  # copies of its arc's other edges
        self.stationary = flows.stationary_extremes()
        self.narrowed: Narrowed | None = None  # holds all other optimal flows, if there are any
        self.narrow()

    def see(self, flow: Ints) -> bool:
        """Take in the flow of some optimal chains, and say whether it showed anything new."""
        flows = self.flows
        fewest, most = flows.fewest_times(flow), flows.most_times(flow)
        if flows.is_only_loops(flow) and np.count_nonzero(flows.most * most[self._arc]) == 1:
            fewest = np.maximum(fewest, most > 0)  # a chain cannot leave out its only edge
        news = (fewest < self.seen_low).any() or (most > self.seen_high).any()
        self.seen_low = np.minimum(self.seen_low, fewest)
        self.seen_high = np.maximum(self.seen_high, most)
        return bool(news)

    def see_connected_ties(self, ties: Narrowed) -> None:
        """Take in limits within which every flow is an optimal chain.

        An arc that is free and at a limit lies on a residual cycle, so it can move by one.
        """
        plain = self.flows.chains.plain
        arcs = slice(len(plain))
        flow, lower, upper = ties.flow[arcs], ties.network.lower[arcs], ties.network.upper[arcs]
        free = lower < upper
        self.seen_low[plain] = np.minimum(self.seen_low[plain], flow - (free & (flow == upper)))
        self.seen_high[plain] = np.maximum(self.seen_high[plain], flow + (free & (flow == lower)))

    def see_limit(self, carrier: int, least: int) -> None:
        """Take in that no flow within `narrowed` takes an arc of the network fewer times."""
        lower = np.zeros_like(self.flows.network.lower)
        lower[carrier] = least
        fewest = self.flows.fewest_times(np.min([lower, *self.stationary], axis=0))
        self.low = np.maximum(self.low, fewest)

    def see_no_more(self) -> None:
        """Conclude that every optimal flow has been seen."""
        self.low, self.high = self.seen_low, self.seen_high

    def narrow(self) -> None:
        """Draw the consequences of `low` and `high`, and bring `narrowed` up to date."""
        flows, network = self.flows, self.flows.network
        plain = flows.chains.plain
        lower, upper = network.lower.copy(), network.upper.copy()
        lower[: len(plain)] = np.maximum(lower[: len(plain)], self.low[plain])
        upper[: len(plain)] = np.minimum(upper[: len(plain)], self.high[plain])
        loops = flows.is_merged_loop & (flows.arc_most > 0)
        lower[flows.carrier[loops & (self.low > 0)]] = 1
        upper[flows.carrier[loops & (self.high == 0)]] = 0

        narrowed = None
        if (lower <= upper).all():
            narrowed = narrow(flows, replace(network, lower=lower, upper=upper))
        lows, highs = list(self.stationary), list(self.stationary)
        if narrowed:
            lows.append(narrowed.network.lower)
            highs.append(narrowed.network.upper)
        self.low = np.maximum(self.low, flows.fewest_times(np.min(lows, axis=0)))
        self.high = np.minimum(self.high, flows.most_times(np.max(highs, axis=0)))
        self.narrowed = narrowed

    @property
    def always(self) -> Mask:
        return self._named | (self._optional & (self.low[self._arc] > self.others))

    @property
    def never(self) -> Mask:
        return ~self._named & (~self._optional | (self.high[self._arc] <= self.required))

    @property
    def may_play(self) -> Mask:
        """The edges that no chain has been seen to play, though one might."""
        return self._optional & ~self.never & (self.seen_high[self._arc] <= self.required)

    @property
    def may_omit(self) -> Mask:
        """The edges that no chain has been seen to leave out, though one might."""
        return self._optional & ~self.always & (self.seen_low[self._arc] > self.others)

    @property
    def undecided(self) -> Mask:
        return (self.may_play | self.may_omit) & ~self.always & ~self.never

    def wanted_direction(self) -> Ints:
        """Return 1 for each arc that should be seen taken more, -1 for less, and otherwise 0."""
        direction = np.zeros_like(self.low)
        direction[self._arc[self.may_omit]] = -1
        direction[self._arc[self.may_play]] = 1
        return direction
