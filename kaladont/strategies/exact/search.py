"""Branch and cut, for when the flow leaves subtours that cannot be spliced in for free."""

import heapq
import math
from collections.abc import Callable
from itertools import count
from typing import NamedTuple

import numpy as np

from kaladont.arrays import Floats
from kaladont.flow.relaxation import Limits
from kaladont.strategies.exact.connectivity import BypassSeparator, ConnectivitySeparator
from kaladont.strategies.exact.cuts import Cut, group_cuts, side_cuts
from kaladont.strategies.exact.dual import Dual
from kaladont.strategies.exact.parity import (
    ParitySeparator,
    colour_cuts,
    needs_parity_cuts,
    two_colouring,
)
from kaladont.strategies.exact.program import EPSILON, Program, Solution, noise, refine
from kaladont.strategies.exact.rounding import Rounding, as_integral, is_integral
from kaladont.strategies.exact.tree import SearchNode, Tree

_STALLED = 0.01  # a round of cuts that lowers the bound by less than this many edges has stalled
_STALLS_AT_ROOT, _STALLS_BELOW = 10, 2  # stalled rounds, after which it is time to branch
_PROBES = 6  # untried arcs to try for each branching
_LEAST_LOSS = 0.01  # keeps a child that loses nothing from hiding what the other loses


class Search:
    """The branch and cut of one tree. `pause` is called after each linear program."""

    def __init__(self, tree: Tree, pause: Callable[[], None]) -> None:
        switches, budget = tree.incumbent.switches, tree.incumbent.budget
        self._tree, self._budget, self._pause = tree, budget, pause
        self._incumbent, network = tree.incumbent, tree.incumbent.network
        self._program = Program(tree.subproblem, tree.cuts, tree.relaxation, budget)
        self._connectivity = ConnectivitySeparator(network, tree.subproblem, tree.price)
        self._parity = None
        if switches.parity_cuts and needs_parity_cuts(network):
            self._parity = ParitySeparator(network)
        is_path = network.undirected and network.simple
        self._bypass = BypassSeparator(network) if is_path and switches.structure else None
        has_parity = switches.parity_cuts and self._program.unit == 1
        self._colour = two_colouring(network) if has_parity else None
        self._groups = group_cuts(network)
        self._side = side_cuts(network)
        self._side_at: dict[int, int] = {}  # the place among the cuts of each that is in force
        self._branching = Branching(self._program, strong=switches.strong_branching)
        self._narrowed = (-1, tree.limits)  # with the value of the incumbent that narrowed them
        self._edge_weight = network.typical_weight
        tree.is_narrowed = switches.narrowing
        self._rounding = Rounding(tree, self._groups + self._side, self._connectivity)
        self._waiting = [(0.0, 0, tree.root)]  # a heap, by the parent's value
        self.nodes = 0
        self._programs = 0  # solved so far: the clock by which chains are sought
        self._dives = 0
        self._program.add_cuts(tree.first_cuts)

    @property
    def has_work(self) -> bool:
        return bool(self._waiting)

    def dive(self) -> None:
        """Branch on down from the highest waiting node, while the value stays near the top."""
        node = heapq.heappop(self._waiting)[2]
        self._dives += 1
        # Where rounding is of little use, some dives go on to the end to find a chain.
        to_the_end = bool(self._side) and self._dives.bit_count() == 1
        while self._is_open(node):
            solution = self._settle(node)
            if solution is None:
                if self._side and self._is_open(node) and not self._budget.expired:
                    self._enumerate(node)
                break
            assert solution.flow is not None
            self._seek_chain(solution.flow, node)
            if not self._is_open(node):
                break
            importance, cutoff = self._importance(node), self._incumbent.value
            choice = self._branching.choose(
                solution.flow, solution.value, importance, self._limits(node), cutoff
            )
            node.branch(choice.arc, choice.most)
            down, up = node.children
            node, other = (up, down) if choice.up_first else (down, up)
            heapq.heappush(self._waiting, (-solution.value, 2 * self.nodes, other))
            if -self._waiting[0][0] > solution.value + self._edge_weight and not to_the_end:
                heapq.heappush(self._waiting, (-solution.value, 2 * self.nodes + 1, node))
                break

    def _is_open(self, node: SearchNode) -> bool:
        return node.bound > self._incumbent.value and self._tree.is_open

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

        is_root, previous, stalls = node is tree.root, math.inf, 0
        while solution := self._solve(node, limits):
            self._pause()
            if solution.flow is None or not self._is_open(node):
                break
            integral = is_integral(solution.flow)
            if previous - solution.value < _STALLED * self._edge_weight:
                stalls += 1
                # For a simple chain, the SAT search at the root's last bound is far cheaper.
                if is_root and not integral and (self._side or not tree.subproblem.simple):
                    self._seek_chain(solution.flow, node)
            previous = solution.value
            if not self._is_open(node):
                break
            if stalls >= (_STALLS_AT_ROOT if is_root else _STALLS_BELOW) and not integral:
                return solution
            if self._enforce_side_constraints(solution.flow):
                continue
            cuts = self._violated_cuts(solution.flow)
            if not cuts:
                return None if integral else solution
            if not integral:  # an integral flow is cut off for good, so that the loop must end
                self._program.retire_idle_cuts()
            self._program.add_cuts(cuts)
        return None

    def _solve(self, node: SearchNode, limits: Limits) -> Solution | None:
        """Solve the program as it stands, and take from it a bound and perhaps a chain."""
        program, tree = self._program, self._tree
        solution = program.solve(limits)
        self._programs += 1
        if solution is None:
            return None
        for dual in program.duals(solution):
            bound = tree.tighten(node, dual, limits)
            if bound is not None and bound <= max(tree.subproblem.floor, solution.value + EPSILON):
                break
        if solution.flow is None:
            return solution
        if is_integral(solution.flow):
            self._seek_chain(solution.flow, node)

        too_close_to_tell = solution.value - self._incumbent.value < noise(program.unit) - 1
        if too_close_to_tell and self._is_open(node):
            rows, unit = solution.rows, program.unit
            if finer := refine(tree.subproblem, tree.cuts, rows, limits, dual, unit, self._budget):
                flow, dual = finer
                tree.tighten(node, dual, limits)
                if is_integral(flow):
                    self._seek_chain(flow, node)
                return solution._replace(flow=flow)
        return solution

    def _enforce_side_constraints(self, flow: Floats) -> bool:
        """Add those that the flow breaks to the program, and say whether there were any."""
        side = self._tree.subproblem.side
        slack = side.slack(as_integral(flow) if is_integral(flow) else flow)
        new = [at for at in np.flatnonzero(slack < -EPSILON).tolist() if at not in self._side_at]
        if new:
            self._side_at.update(zip(new, count(len(self._tree.cuts)), strict=False))
            self._program.add_cuts([self._side[at] for at in new])
        return bool(new)

    def _enumerate(self, node: SearchNode) -> None:
        """Bound a node by its limits alone, and if that leaves it open, halve those of an arc.

        HiGHS overlooks a side constraint that is broken only in its last digits, so such a node is
        branched without a fractional arc, until its limits settle it.
        """
        limits, nothing = self._limits(node), np.zeros(self._tree.subproblem.size, dtype=np.int64)
        broken = (Dual(0, nothing, {at: 1}) for at in self._side_at.values())
        for dual in Dual(1, nothing), *broken:
            self._tree.tighten(node, dual, limits)
        self._incumbent.offer_flow(limits.lower, splice=False)
        arc = int(np.argmax(limits.lower < limits.upper))
        if self._is_open(node) and limits.lower[arc] < limits.upper[arc]:
            node.branch(arc, int(limits.lower[arc] + limits.upper[arc]) // 2)
            for at, child in enumerate(node.children):
                heapq.heappush(self._waiting, (-node.bound, 2 * self.nodes + at, child))

    def _violated_cuts(self, flow: Floats) -> list[Cut]:
        overfull = np.flatnonzero(self._tree.subproblem.group_uses(flow) > 1 + EPSILON)
        cuts = [self._groups[at] for at in overfull]
        if self._parity:
            cuts += self._parity.violated_cuts(flow, self._budget)
        if self._bypass:
            cuts += self._bypass.violated_cuts(flow)
        cuts += self._connectivity.violated_cuts(flow, self._budget)
        if self._colour is not None:
            wanted = colour_cuts(self._incumbent.network, self._colour, self._incumbent.value + 1)
            cuts += [cut for cut in wanted if cut.slack(flow) < -EPSILON]
        return cuts

    def _seek_chain(self, flow: Floats, node: SearchNode) -> None:
        if self._is_open(node):
            self._rounding.attempt(flow, node, self._programs)

    def _importance(self, node: SearchNode) -> Floats:
        """Return how much the cuts lean on each arc: those decide which parts are reached."""
        from_cuts = node.dual.from_cuts(self._tree.subproblem, self._tree.cuts)
        return np.asarray(from_cuts.clip(0) / self._edge_weight)


class Choice(NamedTuple):
    arc: int
    most: int  # one child takes the arc at most so often, the other more often
    up_first: bool  # whether the second loses less


class Branching:
    """Chooses the arc to branch on, by reliability branching.

    An arc's *pseudo-costs* are what rounding it down and up has cost the bound, for each unit of
    change. The arc whose two losses have the largest product is chosen. Arcs that have no
    pseudo-costs yet get them by *strong branching*: both children are tried.

    An undirected simple path is branched on its nodes and ends first. There are mostly many equally
    good ways through the same nodes, so to forbid one edge seldom lowers the bound.
    """

    def __init__(self, program: Program, *, strong: bool) -> None:
        self._program, self._probes = program, _PROBES if strong else 0
        self._down = np.full(len(program.network.weight), np.nan)
        self._up = self._down.copy()
        network = program.network
        is_path = network.undirected and network.simple
        self._goes_first = is_path & (network.is_visit | network.is_end)

    def choose(
        self, flow: Floats, value: float, importance: Floats, limits: Limits, cutoff: int
    ) -> Choice:
        """Choose an arc of fractional flow. Untried ones are probed in order of `importance`."""
        arcs = np.flatnonzero(abs(flow - np.rint(flow)) >= EPSILON)
        if self._goes_first[arcs].any():
            arcs = arcs[self._goes_first[arcs]]
        fraction = flow[arcs] % 1
        order = np.argsort(
            -np.minimum(fraction, 1 - fraction) * (1 + importance[arcs]), kind="stable"
        )
        arcs, fraction = arcs[order], fraction[order]

        for at in np.flatnonzero(np.isnan(self._down[arcs]))[: self._probes]:
            arc, most = arcs[at], math.floor(flow[arcs[at]])
            upper, lower = limits.upper.copy(), limits.lower.copy()
            upper[arc], lower[arc] = most, most + 1
            down = self._program.estimate(Limits(limits.lower, upper))
            up = self._program.estimate(Limits(lower, limits.upper))
            self._down[arc] = (value - max(down, cutoff)) / fraction[at]
            self._up[arc] = (value - max(up, cutoff)) / (1 - fraction[at])

        loss_down = np.nan_to_num(self._down[arcs]) * fraction
        loss_up = np.nan_to_num(self._up[arcs]) * (1 - fraction)
        at = (loss_down.clip(_LEAST_LOSS) * loss_up.clip(_LEAST_LOSS)).argmax()
        return Choice(int(arcs[at]), math.floor(flow[arcs[at]]), bool(loss_up[at] <= loss_down[at]))
