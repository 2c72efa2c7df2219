"""From a fractional flow to a whole one nearby, which splicing can then make a chain."""

from collections.abc import Sequence
from dataclasses import replace

import highspy
import numpy as np

from kaladont.arrays import Floats, Ints
from kaladont.budget import Budget
from kaladont.flow.network import Network
from kaladont.flow.relaxation import Limits, heaviest_flow, split_loops
from kaladont.strategies.exact.cuts import Cut
from kaladont.strategies.exact.incumbent import ExactIncumbent
from kaladont.strategies.exact.program import EPSILON, add_cut_rows, add_rows, cost_unit, new_highs

_MOST_NODES = 10  # of the integer program's own search
_NEARNESS = 0.3  # the bonus for keeping the whole incumbent, well under a unit of weight
_MOST_EXTRA_ARCS = 2500  # that the integer program gets, besides those in use


def round_by_flow(network: Network, flow: Floats) -> Ints | None:
    """Return the heaviest flow that rounds each arc up or down. Groups are ignored."""
    lower = np.floor(flow + EPSILON).astype(np.int64)
    upper = np.ceil(flow - EPSILON).astype(np.int64)
    found = heaviest_flow(split_loops(replace(network, lower=lower, upper=upper)).network)
    return None if found is None else found[: len(flow)]


def round_by_program(
    incumbent: ExactIncumbent,
    flow: Floats,
    price: Floats,
    cuts: Sequence[Cut],
    rng: np.random.Generator,
    budget: Budget,
) -> Ints | None:
    """Return a whole flow that keeps the `cuts` and outweighs the incumbent, if one is nearby.

    A small integer program chooses among the arcs of the flow, those of the incumbent, and some
    more whose price shows that they are as good. Among equal flows it prefers the one nearest to
    the incumbent, which has few subtours.
    """
    network = incumbent.network
    bonus = np.zeros(len(flow))
    if incumbent.flow is not None:
        bonus = (incumbent.flow > 0) * _NEARNESS / incumbent.flow.sum()
    unit = cost_unit(int(abs(network.weight).max()))
    lower, upper = _neighbourhood(incumbent, flow, price, rng)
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
    return np.asarray(np.rint(highs.getSolution().col_value), dtype=np.int64)


def _neighbourhood(
    incumbent: ExactIncumbent, flow: Floats, price: Floats, rng: np.random.Generator
) -> Limits:
    """Return limits near a flow. HiGHS can overrun any time limit on many wide ones."""
    network = incumbent.network
    below = np.floor(flow + EPSILON).astype(np.int64)
    above = np.ceil(flow - EPSILON).astype(np.int64)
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
