"""Solve, cut off the stray cycles, and solve again, keeping the best chain and the best bound."""

import math

import numpy as np

from kaladont.arrays import Floats, Ints, sum_by
from kaladont.flow.network import SINK, SOURCE, Network
from kaladont.flow.paths import weak_components
from kaladont.strategies.ilp.model import Model
from kaladont.strategies.ilp.separation import violated_sets
from kaladont.strategies.ilp.solvers.interface import Solver
from kaladont.strategies.interface import Budget

_MOST_LINEAR_ROUNDS = 40


class Rounds:
    """A round on all the arcs solves a relaxation of the problem, so its bound is a true one."""

    def __init__(self, model: Model, solver: Solver, budget: Budget, value: int) -> None:
        self._model, self._solver, self._budget = model, solver, budget
        self._value = value  # of the best chain known
        self.flow: Ints | None = None  # that chain, if a round found it
        self.count = 0
        has_ends = (model.network.tail == SOURCE).any()
        self.bound = int(model.network.weight @ model.upper) if has_ends else 0

    def run(self, *, separate: bool) -> None:
        """Run linear rounds, which are cheap and find most of the cuts, then integer rounds."""
        if self._solver.solves_linear:
            net = self._model.network
            unused = ~net.is_loop
            for _ in range(_MOST_LINEAR_ROUNDS):
                if (x := self._round(linear=True)) is None:
                    break
                unused &= x < 1e-6
                if not separate or not self._cut(x):
                    break
            if not self._over and x is not None:
                # The few arcs that those rounds used hold a good chain, and often the best.
                with self._model.without(unused):
                    self._integer_rounds(restricted=True)
        self._integer_rounds(restricted=False)

    def _integer_rounds(self, *, restricted: bool) -> None:
        # With the commodity, only a solver's tolerances could leave a stray to cut.
        while (x := self._round(restricted=restricted)) is not None and self._cut(np.rint(x)):
            pass

    @property
    def _over(self) -> bool:
        return self._value >= self.bound or self._budget.expired

    def _round(self, *, linear: bool = False, restricted: bool = False) -> Floats | None:
        """Solve the model as it stands, and return the solution if there is more to do."""
        if self._over:
            return None
        self.count += 1
        answer = self._solver.solve(self._model.problem, linear, self._budget)
        if answer.bound < self.bound and not restricted:
            # Gains are whole, so a bound rounds down, once the solver's tolerance is allowed for.
            bound = max(0, answer.bound)
            self.bound = min(self.bound, math.floor(bound + min(0.5, 1e-4 + 1e-6 * bound)))
        x = self._model.values()
        if answer.has_solution:
            self._keep_chain(np.rint(x).astype(np.int64))
        self._budget.report(self._value, self.bound)
        return x if answer.has_solution and not self._over else None

    def _cut(self, x: Floats) -> bool:
        before = self._model.cuts
        for nodes in violated_sets(self._model.network, self._model.upper, x):
            if self._budget.expired:
                break
            self._model.add_cut(nodes)
        return self._model.cuts > before

    def _keep_chain(self, flow: Ints) -> None:
        """Keep the part of a flow that is joined to the source, if it is a better chain."""
        net = self._model.network
        if net.ring:
            flow = _marked_at_best_cycle(net, flow)
        label = weak_components(net.size, net.tail[flow > 0], net.head[flow > 0])
        flow = np.where(label[net.tail] == SOURCE, flow, 0)
        tail, head = net.tail, net.balance_head
        excess = sum_by(tail, flow, net.size) - sum_by(head, flow, net.size)
        excess[[SOURCE, SINK]] -= [1, -1]
        fits = not excess.any() and ((net.lower <= flow) & (flow <= net.upper)).all()
        if fits and (value := int(net.weight @ flow)) > self._value:
            self._value, self.flow = value, flow


def _marked_at_best_cycle(net: Network, flow: Ints) -> Ints:
    """Move a ring's mark, the arc out of the source, to the most gainful part of the flow."""
    marks = np.flatnonzero(net.tail == SOURCE)
    flow = np.where(net.tail == SOURCE, 0, flow)
    label = weak_components(net.size, net.tail[flow > 0], net.head[flow > 0])
    gain = sum_by(label[net.tail], net.weight * flow, net.size)
    flow[marks[gain[label[net.head[marks]]].argmax()]] = 1
    return flow
