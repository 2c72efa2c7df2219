"""Branch and cut, for when the flow leaves subtours that cannot be spliced in for free."""

import heapq
import math
from collections.abc import Callable
from itertools import count

import numpy as np

from kaladont.arrays import Floats
from kaladont.strategies.exact.branching import Branching
from kaladont.strategies.exact.connectivity import ConnectivitySeparator
from kaladont.strategies.exact.cuts import Cut, group_cuts
from kaladont.strategies.exact.dual import Limits
from kaladont.strategies.exact.highs import EPSILON
from kaladont.strategies.exact.options import Switches
from kaladont.strategies.exact.parity import ParitySeparator
from kaladont.strategies.exact.program import Program, Solution
from kaladont.strategies.exact.refinement import noise, refine
from kaladont.strategies.exact.rounding import round_flow
from kaladont.strategies.exact.tree import SearchNode, Tree
from kaladont.strategies.interface import Budget

_STALLED = 0.01  # a round of cuts that lowers the bound by less than this many edges has stalled
_STALLS_AT_ROOT, _STALLS_BELOW = 10, 2  # stalled rounds, after which it is time to branch
_ROUND_EVERY = 16  # search nodes between two attempts to round a fractional flow into a chain


class Search:
    """Takes the open node with the highest bound, and dives from it until a node closes."""

    def __init__(
        self, tree: Tree, switches: Switches, budget: Budget, report: Callable[[], None]
    ) -> None:
        self._tree, self._budget, self._report = tree, budget, report
        self._incumbent, whole = tree.incumbent, tree.incumbent.whole
        self._program = Program(tree.case, tree.cuts, tree.relaxation, budget)
        self._connectivity = ConnectivitySeparator(whole, tree.case, tree.price)
        self._parity = ParitySeparator(whole) if whole.undirected and switches.parity_cuts else None
        self._groups = group_cuts(whole)
        self._branching = Branching(self._program, strong=switches.strong_branching)
        self._narrowed = (-1, tree.limits)  # with the value of the incumbent that narrowed them
        self._edge_weight = float(np.median(whole.weight[whole.weight > 0]))
        tree.is_narrowed = switches.narrowing
        self.nodes = 0

    def run(self) -> None:
        order = count()
        waiting = [(0.0, next(order), self._tree.root)]
        while waiting and not self._budget.expired:
            node = heapq.heappop(waiting)[2]
            while self._is_open(node) and (solution := self._settle(node)):
                assert solution.flow is not None
                if self.nodes % _ROUND_EVERY == 1:
                    self._round(solution.flow, node)
                    if not self._is_open(node):
                        break
                choice = self._branching.choose(
                    solution.flow,
                    solution.value,
                    self._importance(node),
                    self._limits(node),
                    self._incumbent.value,
                )
                node.branch(choice.arc, choice.most)
                down, up = node.children
                node, other = (up, down) if choice.up_first else (down, up)
                heapq.heappush(waiting, (-solution.value, next(order), other))
            self._report()

    def _is_open(self, node: SearchNode) -> bool:
        return node.bound > self._incumbent.value

    def _limits(self, node: SearchNode) -> Limits:
        tree, cutoff = self._tree, self._incumbent.value
        if node is tree.root:
            return tree.limits
        if self._narrowed[0] != cutoff:
            self._narrowed = cutoff, tree.narrowed(cutoff)
        return node.within(self._narrowed[1])

    def _settle(self, node: SearchNode) -> Solution | None:
        """Lower a node's bound by rounds of cuts. Return the last solution if it must be branched.

        If time runs out or HiGHS fails, the node stays open with the bound proved so far.
        """
        tree, limits = self._tree, self._limits(node)
        self.nodes += 1
        if (limits.lower > limits.upper).any():  # a better incumbent has since ruled this node out
            node.bound, node.dual = self._incumbent.value, tree.root.dual
            return None

        self._program.retire_idle_cuts()
        previous, stalls = math.inf, _STALLS_AT_ROOT if node is tree.root else _STALLS_BELOW
        while solution := self._solve(node, limits):
            if solution.flow is None or not self._is_open(node):
                break
            if node is tree.root:
                self._report()
            if previous - solution.value < _STALLED * self._edge_weight:
                stalls -= 1
            previous, is_whole = solution.value, _is_whole(solution.flow)
            if stalls <= 0 and not is_whole:
                return solution
            cuts = self._violated_cuts(solution.flow)
            if not cuts:
                return None if is_whole else solution
            self._program.add_cuts(cuts)
        return None

    def _solve(self, node: SearchNode, limits: Limits) -> Solution | None:
        """Solve the program as it stands, and take from it a bound and perhaps a chain."""
        program, case = self._program, self._tree.case
        solution = program.solve(limits)
        if solution is None:
            return None
        dual, bound = program.prove(solution, limits)
        if bound is not None and bound <= node.bound:
            node.bound, node.dual = bound, dual
        if solution.flow is None:
            return solution
        self._offer_if_whole(solution.flow, node)

        too_close_to_tell = solution.value - self._incumbent.value < noise(program.unit) - 1
        if too_close_to_tell and self._is_open(node):
            finer = refine(
                case, program.cuts, solution.rows, limits, dual, program.unit, self._budget
            )
            if finer is not None:
                flow, dual = finer
                bound = dual.priced(case, program.cuts).bound(limits)
                if bound is not None and bound <= node.bound:
                    node.bound, node.dual = bound, dual
                self._offer_if_whole(flow, node)
                solution = solution._replace(flow=flow)
        return solution

    def _violated_cuts(self, flow: Floats) -> list[Cut]:
        overfull = np.flatnonzero(self._tree.case.group_uses(flow) > 1 + EPSILON)
        cuts = [self._groups[at] for at in overfull]
        if self._parity:
            cuts += self._parity.violated_cuts(flow, self._budget)
        return cuts + self._connectivity.violated_cuts(flow, self._budget)

    def _offer_if_whole(self, flow: Floats, node: SearchNode) -> None:
        if _is_whole(flow) and self._is_open(node):
            self._incumbent.offer(np.rint(flow).astype(np.int64), self._prices(node))

    def _round(self, flow: Floats, node: SearchNode) -> None:
        whole = round_flow(self._incumbent.whole, flow, self._groups, self._budget)
        if whole is not None:
            self._incumbent.offer(whole, self._prices(node))

    def _prices(self, node: SearchNode) -> Floats:
        """Return the prices that guide splicing: a directed flow's own, or else the latest."""
        if self._tree.flow is not None and not self._groups:
            return self._tree.price
        return node.dual.priced(self._tree.case, self._tree.cuts).per_unit()

    def _importance(self, node: SearchNode) -> Floats:
        """Return how much the cuts lean on each arc: those decide which parts are reached at all."""
        return node.dual.from_cuts(self._tree.case, self._tree.cuts).clip(0) / self._edge_weight


def _is_whole(flow: Floats) -> bool:
    return bool(abs(flow - np.rint(flow)).max() < EPSILON)
