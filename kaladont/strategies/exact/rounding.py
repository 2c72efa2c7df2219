"""From a fractional flow to an integral one nearby, which splicing can then make a chain."""

import math
from dataclasses import replace

import highspy
import numpy as np
from numpy.random import Generator, default_rng

from kaladont.arrays import Floats, Ints
from kaladont.flow.network import Network
from kaladont.flow.relaxation import Limits, heaviest_flow, split_loops
from kaladont.strategies.exact.connectivity import ConnectivitySeparator
from kaladont.strategies.exact.cuts import Cut
from kaladont.strategies.exact.incumbent import ExactIncumbent
from kaladont.strategies.exact.program import EPSILON, add_cut_rows, add_rows, cost_unit, new_highs
from kaladont.strategies.exact.tree import SearchNode, Tree

_BACK_OFF = 6  # by how much the interval between two attempts grows
_FEW_REQUIRED, _LATE = 10, 100  # arcs, and linear programs
_MOST_NODES = 10  # of the integer program's own search
_NEARNESS = 0.3  # the bonus for keeping the whole incumbent, well under a unit of weight
_MOST_EXTRA_ARCS = 2500  # that the integer program gets, besides those in use


class Rounding:
    """Makes chains of one tree's flows. `rows` are its groups and side constraints.

    That is dear, and in vain once the incumbent is optimal. So after each failure, the search goes
    on for several times as long before the next attempt.
    """

    def __init__(self, tree: Tree, rows: list[Cut], connectivity: ConnectivitySeparator) -> None:
        self._tree, self._rows, self._connectivity = tree, rows, connectivity
        self._subtour_cuts: list[Cut] = []
        self._rng = default_rng(0)
        self._next_attempt, self._interval = 0.0, 1
        # Under side constraints, rounding never joins many required arcs, and in an undirected
        # network a dive mostly finds a chain sooner.
        network = tree.incumbent.network
        if network.side and np.count_nonzero(network.lower) > _FEW_REQUIRED:
            self._next_attempt = math.inf
        elif network.side and network.undirected:
            self._next_attempt = _LATE

    def attempt(self, flow: Floats, node: SearchNode, programs: int) -> None:
        """Offer a chain near a node's flow, if that is due after so many linear programs."""
        incumbent, before = self._tree.incumbent, self._tree.incumbent.value
        if programs < self._next_attempt:
            if is_integral(flow):
                incumbent.offer_flow(as_integral(flow), splice=False)
            return
        price = self._prices(node)
        if is_integral(flow):
            incumbent.offer_flow(as_integral(flow), price)
        elif incumbent.network.undirected or self._rows:
            self._round_by_programs(flow, price, node)
        elif (rounded := round_by_flow(incumbent.network, flow)) is not None:
            incumbent.offer_flow(rounded, price)
        self._interval = 1 if incumbent.value > before else _BACK_OFF * self._interval
        self._next_attempt = programs + self._interval

    def _round_by_programs(self, flow: Floats, price: Floats, node: SearchNode) -> None:
        """Round again and again while that succeeds, cutting off each subtour that comes."""
        incumbent = self._tree.incumbent
        budget, before = incumbent.budget, incumbent.value - 1
        tight = self._rows + [self._tree.cuts[at] for at in node.dual.multipliers]
        while before < incumbent.value < node.bound and not budget.expired:
            before, cuts = incumbent.value, tight + self._subtour_cuts
            rounded = round_by_program(incumbent, flow, price, cuts, self._rng)
            if rounded is not None and incumbent.network.weight @ rounded > before:
                incumbent.offer_flow(rounded, price)
                self._subtour_cuts += self._connectivity.violated_cuts(
                    rounded.astype(float), budget
                )

    def _prices(self, node: SearchNode) -> Floats:
        """Return the prices that guide splicing: a directed flow's own, or else the latest."""
        tree = self._tree
        if tree.flow is not None and not self._rows:
            return tree.price
        return node.dual.priced(tree.subproblem, tree.cuts).per_unit()


def is_integral(flow: Floats) -> bool:
    return bool(abs(flow - np.rint(flow)).max() < EPSILON)


def as_integral(flow: Floats) -> Ints:
    return np.asarray(np.rint(flow), dtype=np.int64)


def _down_and_up(flow: Floats) -> Limits:
    return Limits(as_integral(np.floor(flow + EPSILON)), as_integral(np.ceil(flow - EPSILON)))


def round_by_flow(network: Network, flow: Floats) -> Ints | None:
    """Return the heaviest flow that rounds each arc up or down. Groups are ignored."""
    lower, upper = _down_and_up(flow)
    found = heaviest_flow(split_loops(replace(network, lower=lower, upper=upper)).network)
    return None if found is None else found[: len(flow)]


def round_by_program(
    incumbent: ExactIncumbent, flow: Floats, price: Floats, cuts: list[Cut], rng: Generator
) -> Ints | None:
    """Return an integral flow that keeps the `cuts` and outweighs the incumbent, if one is nearby.

    A small integer program chooses among the arcs of the flow, those of the incumbent, and some
    more whose price shows that they are as good. Among equal flows it prefers the one nearest to
    the incumbent, which has few subtours.
    """
    network, budget = incumbent.network, incumbent.budget
    bonus = np.zeros(len(flow))
    if incumbent.flow is not None:
        bonus = (incumbent.flow > 0) * _NEARNESS / incumbent.flow.sum()
    unit = cost_unit(int(abs(network.weight).max()))
    lower, upper = _limits_near(incumbent, flow, price, rng)
    highs = new_highs(lower, upper, -(network.weight / unit + bonus), budget)
    add_rows(highs, network.balance(), network.supply, network.supply)
    add_cut_rows(highs, cuts)
    whole = np.full(len(flow), highspy.HighsVarType.kInteger)
    highs.changeColsIntegrality(len(flow), np.arange(len(flow)), whole)
    highs.setOptionValue("objective_bound", -(incumbent.value + 0.5) / unit)
    highs.setOptionValue("mip_abs_gap", _NEARNESS)
    highs.setOptionValue("mip_max_nodes", _MOST_NODES)
    highs.setOptionValue("time_limit", budget.remaining)
    highs.cbMipInterrupt.subscribe(lambda event: event.interrupt(budget.expired))
    highs.run()
    if highs.getInfo().primal_solution_status != highspy.kSolutionStatusFeasible:
        return None
    return as_integral(highs.getSolution().col_value)


def _limits_near(incumbent: ExactIncumbent, flow: Floats, price: Floats, rng: Generator) -> Limits:
    """Return limits near a flow. HiGHS can overrun any time limit on many wide ones."""
    network = incumbent.network
    below, above = _down_and_up(flow)
    as_good = np.flatnonzero((below == above) & (abs(price) < EPSILON) & ~network.is_visit)
    if network.simple:  # all that is in use stays open to change anyway
        as_good = as_good[above[as_good] == 0]
    loose = np.zeros(len(flow), dtype=bool)
    loose[rng.permutation(as_good)[:_MOST_EXTRA_ARCS]] = True
    if network.simple or np.count_nonzero(above) <= _MOST_EXTRA_ARCS:
        loose |= above > 0
        if incumbent.flow is not None:
            loose |= incumbent.flow > 0

    lower = np.where(network.is_visit, 0, np.maximum(network.lower, below - loose))
    upper = np.where(network.is_visit, network.upper, np.minimum(network.upper, above + loose))
    return Limits(lower, upper)
