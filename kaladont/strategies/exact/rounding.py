"""From a fractional flow to a whole one nearby, which splicing can then make a chain."""

from collections.abc import Sequence
from dataclasses import replace

import highspy
import numpy as np

from kaladont.arrays import Floats, Ints
from kaladont.flow.network import Network
from kaladont.flow.relaxation import heaviest_flow, split_loops
from kaladont.strategies.exact.cuts import Cut, cut_rows
from kaladont.strategies.exact.highs import EPSILON, add_rows, cost_unit, new_highs
from kaladont.strategies.interface import Budget

_MOST_NODES = 20  # of the integer program's own search


def round_flow(network: Network, flow: Floats, cuts: Sequence[Cut], budget: Budget) -> Ints | None:
    """Return a heavy whole flow that takes no arc more often than `flow` does, rounded up.

    In a directed network without groups, that is a min-cost flow which rounds each arc up or down.
    Any other needs a small integer program, which also keeps the `cuts`.
    """
    upper = np.ceil(flow - EPSILON).astype(np.int64)
    if not network.undirected and not len(network.groups.arc):
        lower = np.floor(flow + EPSILON).astype(np.int64)
        found = heaviest_flow(split_loops(replace(network, lower=lower, upper=upper)).network)
        return None if found is None else found[: len(flow)]

    upper = np.where(network.is_visit, network.upper, upper)
    cost = -network.weight / cost_unit(int(network.weight.max()))
    highs = new_highs(network.lower, upper, cost, budget)
    add_rows(highs, network.balance(), network.supply, network.supply)
    add_rows(highs, cut_rows(cuts), np.array([-cut.constant for cut in cuts]))
    whole = np.full(len(cost), highspy.HighsVarType.kInteger)
    highs.changeColsIntegrality(len(cost), np.arange(len(cost)), whole)
    highs.setOptionValue("mip_max_nodes", _MOST_NODES)
    highs.setOptionValue("time_limit", budget.remaining)
    highs.cbMipInterrupt.subscribe(lambda event: event.interrupt(budget.expired))
    highs.run()
    if highs.getInfo().primal_solution_status != highspy.kSolutionStatusFeasible:
        return None
    return np.asarray(np.rint(highs.getSolution().col_value), dtype=np.int64)
