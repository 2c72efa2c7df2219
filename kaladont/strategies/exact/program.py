"""The flow with cuts, as a linear program in HiGHS that is solved again after each change.

HiGHS only suggests: its duals are rounded, and believed as far as `Dual` can prove in integers.
"""

import math
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import highspy
import numpy as np
from scipy.sparse import coo_array, csgraph

from kaladont.arrays import Floats, Ints, Terms, sum_by
from kaladont.budget import Budget
from kaladont.flow.min_cost import min_cost_flow
from kaladont.flow.network import Network
from kaladont.flow.relaxation import Limits, Relaxation, Split
from kaladont.strategies.exact.cuts import Cut, cut_rows
from kaladont.strategies.exact.dual import Dual, rounded, unsplit

EPSILON = 1e-6  # differences below this are floating-point noise
LARGEST_COST = 1 << 15  # from about a million, HiGHS fails on these programs
Status = highspy.HighsModelStatus

# Every denominator up to 16 divides the first, so most duals round without loss and print short.
_SCALES = (720_720, 720_720 << 10)
_IDLE = 10  # solutions without a multiplier, after which a slack cut is retired
_RETIRED_AT_ONCE = 50  # at least, since deleting rows makes HiGHS factorise afresh
_DEVEX = 1  # a pricing rule that, unlike the default, needs no setting up for a given basis
_PROBE_ITERATIONS = 200  # of the simplex method, for an estimate
_GAIN = 1 << 18  # by how much refining shrinks the unit: HiGHS errs by well under 1 / 8 of one
_LOWER, _BASIC, _UPPER = range(3)  # as HiGHS numbers them
_RANDOM_COSTS = 1 << 16  # enough different ones that a tie between two cycles is unlikely


def new_highs(lower: Ints, upper: Ints, cost: Floats, budget: Budget) -> Any:
    """Return a silent solver that minimises over these columns, and stops with the budget."""
    highs: Any = highspy.Highs()  # type: ignore[no-untyped-call]
    highs.setOptionValue("output_flag", False)
    highs.cbSimplexInterrupt.subscribe(lambda event: event.interrupt(budget.expired))
    highs.addVars(len(cost), lower, upper)
    highs.changeColsCost(len(cost), np.arange(len(cost)), cost)
    return highs


def add_rows(highs: Any, terms: Terms, lower: Ints | Floats, upper: Ints | None = None) -> None:
    """Add rows between two limits. Without `upper`, they have none."""
    shape = len(lower), highs.getNumCol()
    rows = coo_array((terms.factor, (terms.row, terms.arc)), shape=shape).tocsr()
    rows.eliminate_zeros()
    most = np.full(len(lower), np.inf) if upper is None else upper
    status = highs.addRows(len(lower), lower, most, rows.nnz, rows.indptr, rows.indices, rows.data)
    assert status != highspy.HighsStatus.kError


def add_cut_rows(highs: Any, cuts: Sequence[Cut]) -> None:
    """Add cuts, each divided by its `row_unit`."""
    row, arc, factor = cut_rows(cuts)
    units = np.array([row_unit(cut) for cut in cuts])
    constants = np.array([cut.constant for cut in cuts], dtype=float)
    add_rows(highs, Terms(row, arc, factor / units[row]), -constants / units)


def row_unit(cut: Cut) -> int:
    """Return what a cut is divided by: a side constraint's amounts may be as large as weights."""
    return cost_unit(int(abs(cut.factors).max(initial=0))) if cut.kind == "side" else 1


def cost_unit(largest: int) -> int:
    """Return the power of two by which costs must be divided to suit HiGHS.

    >>> cost_unit(99), cost_unit(10**6)
    (1, 32)
    """
    return 1 << (largest // LARGEST_COST).bit_length()


class Solution(NamedTuple):
    """What HiGHS found: the best flow and its duals, or a ray that shows that there is none."""

    flow: Floats | None
    value: float
    row_duals: Floats
    rows: Ints  # the cuts that were in force


class Program:
    """Columns are the arcs. Rows are the nodes' balances, and then the cuts in force.

    A directed network comes with its min-cost flow. Its program is on the split network and starts
    from that flow's basis. Arcs are then charged their prices under the flow's potentials, which
    differ from their weights by a constant in all, and make the program's own first duals zero.
    """

    def __init__(
        self, network: Network, cuts: list[Cut], start: Relaxation | None, budget: Budget
    ) -> None:
        self.network, self.cuts, self._budget = network, cuts, budget
        self._limits = Limits(network.lower, network.upper)
        self.rows = np.zeros(0, dtype=np.int64)  # positions in `cuts`
        self._idle = np.zeros(0, dtype=np.int64)  # solutions since each last had a multiplier

        # The error in a side constraint's multiplier is multiplied by its amounts.
        amounts = abs(network.side.amounts.factor)
        finest = [_SCALES[-1] << int(amounts.max()).bit_length()] if len(amounts) else []
        self._scales = [*_SCALES, *finest]

        self._split = start.split if start else Split(network, np.arange(network.size))
        columns, balance = self._split.network, self._balance()
        self._base = start.potential if start else np.zeros(network.size, dtype=np.int64)
        price = columns.weight.copy()
        np.subtract.at(price, balance.arc, balance.factor * self._base[balance.row])
        self._offset = int(columns.supply @ self._base)
        self.unit = cost_unit(int(abs(price).max()))

        self._highs = new_highs(columns.lower, columns.upper, -price / self.unit, budget)
        self._highs.setOptionValue("presolve", "off")
        add_rows(self._highs, balance, columns.supply, columns.supply)
        if start and start.flow is not None:
            price = columns.weight - self._base[columns.tail] + self._base[columns.head]
            self._highs.setOptionValue("simplex_dual_edge_weight_strategy", _DEVEX)
            self._highs.setBasis(flow_basis(columns, start.flow, price))

    def _balance(self) -> Terms:
        """Return the balances. A ring's mark is a visit: it passes from an entry to its exit."""
        row, arc, factor = self._split.network.balance()
        marks = np.flatnonzero(self.network.is_mark)
        entry = self.network.head[marks]
        return Terms(
            np.concatenate([row, self._split.exit_of[entry], entry]),
            np.concatenate([arc, marks, marks]),
            np.concatenate([factor, np.ones_like(marks), -np.ones_like(marks)]),
        )

    def add_cuts(self, cuts: list[Cut]) -> None:
        add_cut_rows(self._highs, cuts)
        self.rows = np.append(self.rows, len(self.cuts) + np.arange(len(cuts)))
        self._idle = np.pad(self._idle, (0, len(cuts)))
        self.cuts += cuts

    def retire_idle_cuts(self) -> None:
        """Drop the rows that have long been slack. Separation finds them again if need be."""
        idle, nodes = self._idle > _IDLE, len(self._base)
        if idle.sum() >= _RETIRED_AT_ONCE:
            status = self._highs.getBasis().row_status[nodes:]
            idle &= [row == highspy.HighsBasisStatus.kBasic for row in status]
            idle &= [self.cuts[at].kind != "side" for at in self.rows]  # they are added only once
            self._highs.deleteRows(int(idle.sum()), np.flatnonzero(idle) + nodes)
            self.rows, self._idle = self.rows[~idle], self._idle[~idle]

    def estimate(self, limits: Limits) -> float:
        """Return roughly the best value within the limits, after a few simplex steps."""
        self._highs.setOptionValue("simplex_iteration_limit", _PROBE_ITERATIONS)
        status = self._run(limits)
        self._highs.setOptionValue("simplex_iteration_limit", highspy.kHighsIInf)
        return self._value() if status in (Status.kOptimal, Status.kIterationLimit) else -math.inf

    def solve(self, limits: Limits) -> Solution | None:
        """Return the best flow within the limits, or None if time ran out or HiGHS failed."""
        highs, status = self._highs, self._run(limits)
        if status not in (Status.kOptimal, Status.kInfeasible) and not self._budget.expired:
            highs.clearSolver()  # a fresh start mends most numerical trouble
            status = self._run(limits)
        if status == Status.kInfeasible:
            ray = np.array(highs.getDualRay()[2])
            return Solution(None, -math.inf, ray / max(abs(ray).max(), EPSILON), self.rows)
        if status != Status.kOptimal:
            return None
        solution = highs.getSolution()
        flow = np.array(solution.col_value)[: len(self.network.weight)]
        duals = np.array(solution.row_dual)
        self._idle = np.where(duals[len(self._base) :] > 0, 0, self._idle + 1)
        return Solution(flow, self._value(), duals * self.unit, self.rows)

    def duals(self, solution: Solution) -> Iterator[Dual]:
        """Yield a solution's duals, rounded to whole numbers ever more finely."""
        return (self._dual(solution, scale) for scale in self._scales)

    def _value(self) -> float:
        return self._offset - self.unit * float(self._highs.getObjectiveValue())

    def _run(self, limits: Limits) -> Any:
        if self._budget.expired:
            return Status.kInterrupt
        lower, upper = limits
        arcs = np.flatnonzero((lower != self._limits.lower) | (upper != self._limits.upper))
        self._highs.changeColsBounds(len(arcs), arcs, lower[arcs], upper[arcs])
        self._limits = limits
        self._highs.run()
        return self._highs.getModelStatus()

    def _dual(self, solution: Solution, scale: int) -> Dual:
        nodes = len(self._base)
        scaled = solution.row_duals * float(scale)
        if self.network.side:
            scaled[nodes:] /= [row_unit(self.cuts[at]) for at in solution.rows]
        duals = rounded(scaled)
        if solution.flow is None:
            scale = 0
        is_short = max(1, abs(self._base).max()) * float(scale) < 2.0**60
        base = self._base if is_short else self._base.astype(object)
        potential = scale * base - duals[:nodes]
        multiplier = np.maximum(duals[nodes:], 0)
        common = max(1, math.gcd(scale, int(np.gcd.reduce(np.append(potential, multiplier)))))
        if common >= 2**63:
            potential, multiplier = potential.astype(object), multiplier.astype(object)
        dual = unsplit(self._split, scale // common, potential // common)
        used = np.flatnonzero(multiplier)
        of_cuts = zip(
            solution.rows[used].tolist(), (multiplier[used] // common).tolist(), strict=True
        )
        return Dual(dual.scale, dual.potential, {**dual.multipliers, **dict(of_cuts)})


def flow_basis(network: Network, flow: Ints, price: Ints) -> highspy.HighsBasis:
    """Return a spanning forest of arcs priced at zero, with every other arc at a limit."""
    flow, size = _vertex(network, flow), network.size
    between = (network.lower < flow) & (flow < network.upper)
    tight = np.flatnonzero((price == 0) & ~network.is_loop & (network.lower < network.upper))
    tight = tight[np.argsort(~between[tight], kind="stable")]  # arcs off their limits go first
    ends = np.sort([network.tail[tight], network.head[tight]], axis=0)
    rank = np.unique(ends[0] * size + ends[1], return_index=True)[1]
    graph = coo_array((rank + 1.0, ends[:, rank].astype(np.int32)), shape=(size, size))
    forest = csgraph.minimum_spanning_tree(graph)

    arcs = np.where(flow > network.lower, _UPPER, _LOWER)
    arcs[tight[forest.data.astype(np.int64) - 1]] = _BASIC
    nodes = np.full(size, _LOWER)
    tree = csgraph.connected_components(forest, directed=False)[1]
    nodes[np.unique(tree, return_index=True)[1]] = _BASIC  # a root for each tree

    status = np.array([highspy.HighsBasisStatus(code) for code in range(3)], dtype=object)
    basis = highspy.HighsBasis()
    basis.col_status, basis.row_status = status[arcs].tolist(), status[nodes].tolist()
    return basis


def _vertex(network: Network, flow: Ints) -> Ints:
    """Return an equally good flow in which the arcs that are off their limits form no cycle.

    Those arcs are all priced at zero, so they may be rearranged at will, and under random costs
    the best arrangement is almost surely a vertex.
    """
    loose = np.flatnonzero((network.lower < flow) & (flow < network.upper))
    tail, head, lower = network.tail[loose], network.head[loose], network.lower[loose]
    above = flow[loose] - lower
    supply = sum_by(tail, above, network.size) - sum_by(head, above, network.size)
    cost = np.random.RandomState(0).randint(1, _RANDOM_COSTS, len(loose))
    moved = min_cost_flow(tail, head, network.upper[loose] - lower, cost, supply)
    assert moved is not None
    flow = flow.copy()
    flow[loose] = lower + moved
    return flow


def noise(unit: int) -> int:
    """Return how far a bound may be off, when HiGHS counts weights in this unit."""
    return unit // 8


def refine(
    network: Network,
    cuts: Sequence[Cut],
    rows: Ints,
    limits: Limits,
    dual: Dual,
    unit: int,
    budget: Budget,
) -> tuple[Floats, Dual] | None:
    """Return the optimal flow and its dual to the last digit, from a dual that is good to `unit`.

    HiGHS sees about eleven digits of the weights. But under its duals, priced exactly, most arcs
    have a price so large that they stay at a limit in every optimum. The others are a smaller
    program whose costs are what the first one got wrong, and its duals add further digits. This is
    the iterative refinement of Gleixner, Steffy and Wolter.

    `rows` are the cuts in force. None is returned if HiGHS fails or time runs out.
    """
    numbers = sorted({*rows.tolist(), *dual.multipliers})
    if any(row_unit(cuts[at]) > 1 for at in numbers):  # its own digits are too many for HiGHS
        return None
    arcs, slacks = len(network.weight), np.arange(len(numbers))
    row, arc, factor = cut_rows([cuts[at] for at in numbers])
    # With a column for its slack a cut is an equation, and its multiplier is that column's cost.
    equations = Terms(
        np.append(row, slacks),
        np.append(arc, arcs + slacks),
        np.append(factor, -np.ones_like(slacks)),
    )
    constants = np.array([-cuts[at].constant for at in numbers], dtype=np.int64)
    lower = np.pad(limits.lower.astype(float), (0, len(numbers)))
    upper = np.pad(limits.upper.astype(float), (0, len(numbers)), constant_values=np.inf)

    finer = _SCALES[-1]
    scale, potential = dual.scale * finer, dual.potential.astype(object) * finer
    multiplier = np.array([dual.multipliers.get(at, 0) * finer for at in numbers], dtype=object)
    while True:
        unit = max(1, unit // _GAIN)
        price = dual.priced(network, cuts).price / float(dual.scale * unit)
        price = np.append(price, -multiplier / (scale * unit)).astype(float)
        free = abs(price) <= LARGEST_COST
        at_limit = np.where(price > 0, upper, lower)
        highs = new_highs(
            np.where(free, lower, at_limit), np.where(free, upper, at_limit), -price * free, budget
        )
        add_rows(highs, network.balance(), network.supply, network.supply)
        add_rows(highs, equations, constants, constants)
        highs.run()
        if highs.getModelStatus() != Status.kOptimal:
            return None

        solution = highs.getSolution()
        correction = rounded(np.array(solution.row_dual) * float(scale * unit)).astype(object)
        potential = potential - correction[: network.size]
        multiplier = np.maximum(multiplier + correction[network.size :], 0)
        dual = Dual(
            scale, potential, {at: m for at, m in zip(numbers, multiplier, strict=True) if m}
        )
        if unit == 1:
            return np.array(solution.col_value)[:arcs], dual
