"""The flow with cuts, as a linear program in HiGHS that is solved again after each change.

HiGHS only suggests: its duals are rounded, and believed as far as `Dual` can prove in integers.
"""

import math
from typing import Any, NamedTuple

import highspy
import numpy as np
from scipy.sparse import coo_array

from kaladont.arrays import Floats, Ints
from kaladont.flow.network import SINK, SOURCE, Network
from kaladont.strategies.exact.basis import flow_basis
from kaladont.strategies.exact.dual import Cut, Dual, Limits, cut_rows
from kaladont.strategies.exact.relaxation import Relaxation
from kaladont.strategies.interface import Budget

EPSILON = 1e-6  # differences below this are floating-point noise
# Every denominator up to 16 divides the first, so most duals round without loss and print short.
_SCALES = (720_720, 720_720 << 10)
_IDLE = 40  # solutions without a weight, after which a cut is retired
_Status = highspy.HighsModelStatus


class Solution(NamedTuple):
    flow: Floats | None  # None if no flow is within the limits
    value: float
    dual: Dual
    bound: int | None  # what the dual proves


class Program:
    """Columns are the split network's arcs. Rows are its nodes' balances, then the cuts in force.

    Arcs are charged their prices under the first flow's potentials, which differ from their gains
    by a constant in all, and make the program's own first duals zero.
    """

    def __init__(
        self, network: Network, cuts: list[Cut], start: Relaxation, budget: Budget
    ) -> None:
        self._network, self.cuts, self._start, self._budget = network, cuts, start, budget
        self._limits = Limits(network.lower, network.upper)
        self._rows = np.zeros(0, dtype=np.int64)  # positions in `cuts`
        self._idle = np.zeros(0, dtype=np.int64)  # solutions since each last had a weight
        highs: Any = highspy.Highs()  # type: ignore[no-untyped-call]
        self._highs = highs
        highs.setOptionValue("output_flag", False)
        highs.setOptionValue("presolve", "off")
        highs.setOptionValue("simplex_dual_edge_weight_strategy", 1)  # Devex needs no setting up
        highs.cbSimplexInterrupt.subscribe(lambda event: event.interrupt(budget.expired))

        split, potential = start.split, start.potential
        arcs = np.arange(len(split.gain))
        price = split.gain - potential[split.tail] + potential[split.head]
        highs.addVars(len(arcs), split.lower, split.upper)
        highs.changeObjectiveOffset(potential[SINK] - potential[SOURCE])

        # A ring's start counts as a visit: it passes from its key's entry to the exit.
        visits = np.flatnonzero((network.tail == SOURCE) & network.ring)
        key = network.head[visits]
        cost = -price
        cost[visits] -= potential[key] - potential[split.exit_of[key]]
        highs.changeColsCost(len(arcs), arcs, cost)
        supply = np.zeros(split.size)
        supply[[SOURCE, SINK]] = 1, -1
        self._add_rows(
            supply,
            supply,
            np.concatenate([split.tail, split.head, split.exit_of[key], key]),
            np.concatenate([arcs, arcs, visits, visits]),
            np.repeat([1, -1, 1, -1], [len(arcs), len(arcs), len(visits), len(visits)]),
        )
        highs.setBasis(flow_basis(split, start.flow, price))

    def add_cuts(self, cuts: list[Cut]) -> None:
        self._add_rows(np.zeros(len(cuts)), np.full(len(cuts), np.inf), *cut_rows(cuts))
        self._rows = np.append(self._rows, len(self.cuts) + np.arange(len(cuts)))
        self._idle = np.pad(self._idle, (0, len(cuts)))
        self.cuts += cuts

    def retire_idle_cuts(self) -> None:
        """Drop the rows that have long been slack. Separation finds them again if need be."""
        idle, nodes = self._idle > _IDLE, self._start.split.size
        if idle.sum() > _IDLE:
            status = self._highs.getBasis().row_status[nodes:]
            idle &= [row == highspy.HighsBasisStatus.kBasic for row in status]
            self._highs.deleteRows(int(idle.sum()), np.flatnonzero(idle) + nodes)
            self._rows, self._idle = self._rows[~idle], self._idle[~idle]

    def estimate(self, limits: Limits) -> float:
        """Return the best value within the limits, on HiGHS's word."""
        solved = self._run(limits) == _Status.kOptimal
        return -float(self._highs.getObjectiveValue()) if solved else -math.inf

    def solve(self, limits: Limits) -> Solution | None:
        """Return the best flow within the limits, or None if time ran out or HiGHS failed."""
        highs, status = self._highs, self._run(limits)
        if status == _Status.kOptimal:
            solution, value = highs.getSolution(), -highs.getObjectiveValue()
            flow = np.array(solution.col_value)[: len(self._network.gain)]
            by_row, hope = np.array(solution.row_dual), max(0, math.floor(value + EPSILON))
            self._idle = np.where(by_row[self._start.split.size :] > 0, 0, self._idle + 1)
        elif status == _Status.kInfeasible:
            ray = np.array(highs.getDualRay()[2])
            flow, value, by_row, hope = None, -math.inf, ray / max(abs(ray).max(), 1e-9), 0
        else:
            return None
        for scale in _SCALES:
            dual = self._dual(0 if flow is None else scale, by_row * scale)
            if (bound := dual.bound(self._network, self.cuts, limits)) == hope:
                break
        return Solution(flow, value, dual, bound)

    def _add_rows(self, lower: Floats, upper: Floats, row: Ints, arc: Ints, factor: Ints) -> None:
        rows = coo_array((factor, (row, arc)), shape=(len(lower), len(self._start.flow))).tocsr()
        rows.eliminate_zeros()
        self._highs.addRows(
            len(lower), lower, upper, rows.nnz, rows.indptr, rows.indices, rows.data
        )

    def _run(self, limits: Limits) -> Any:
        if self._budget.expired:
            return _Status.kInterrupt
        lower, upper = limits
        arcs = np.flatnonzero((lower != self._limits.lower) | (upper != self._limits.upper))
        self._highs.changeColsBounds(len(arcs), arcs, lower[arcs], upper[arcs])
        self._limits = limits
        self._highs.run()
        return self._highs.getModelStatus()

    def _dual(self, scale: int, by_row: Floats) -> Dual:
        split = self._start.split
        rounded = np.rint(by_row).astype(np.int64)
        potential = scale * self._start.potential - rounded[: split.size]
        weight = np.maximum(rounded[split.size :], 0)
        common = max(1, int(np.gcd.reduce(np.concatenate([[scale], potential, weight]))))
        dual = split.dual(scale // common, potential // common)
        for at in np.flatnonzero(weight):
            dual.weight[int(self._rows[at])] = int(weight[at]) // common
        return dual
