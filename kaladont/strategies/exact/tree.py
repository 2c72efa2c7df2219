"""The state of a search: the best chain so far, and a tree of cases that bounds all others."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from kaladont.arrays import Ints
from kaladont.flow.network import Network
from kaladont.strategies.exact.dual import Dual, Limits, loop_cuts
from kaladont.strategies.exact.relaxation import relax
from kaladont.strategies.exact.repair import repair
from kaladont.strategies.interface import Budget


@dataclass(eq=False)
class Case:
    """The trails within some limits. `dual` proves that none beats both `bound` and the best chain.

    A case that is split has two parts: `arc` taken at most `most` times, and taken more often.
    """

    bound: int
    dual: Dual
    parent: "Case | None" = None
    arc: int = -1
    most: int = 0
    parts: list["Case"] = field(default_factory=list)

    def split(self, arc: int, most: int) -> None:
        self.arc, self.most = arc, most
        self.parts = [Case(self.bound, self.dual, self) for _ in range(2)]

    def within(self, limits: Limits) -> Limits:
        """Return the root's limits, tightened by the splits that lead here."""
        lower, upper = limits.lower.copy(), limits.upper.copy()
        case = self
        while parent := case.parent:
            if case is parent.parts[0]:
                upper[parent.arc] = min(upper[parent.arc], parent.most)
            else:
                lower[parent.arc] = max(lower[parent.arc], parent.most + 1)
            case = parent
        return Limits(lower, upper)


@dataclass
class Best:
    """The best chain so far, as a flow."""

    flow: Ints | None = None
    value: int = 0


class Tree:
    """The cases within one network. Making it solves the flow, and repairs that into a chain."""

    def __init__(self, network: Network, best: Best, budget: Budget) -> None:
        self.network, self.best, self._budget = network, best, budget
        self.limits = Limits(network.lower, network.upper)
        self.cuts = loop_cuts(network)
        self.relaxation = relax(network)
        dual = self.relaxation.split.dual(1, self.relaxation.potential)
        self.price = dual.prices(network, self.cuts)
        self.root = Case(max(0, dual.total(self.price, self.limits)), dual)
        if self.relaxation.feasible and self.root.bound > best.value:
            self.offer(self.relaxation.flow)

    def offer(self, flow: Ints) -> None:
        """Make a chain of a balanced flow, and keep it if it is the best so far."""
        chain = repair(self.network, flow[: len(self.price)], self.price, self._budget)
        value = int(self.network.gain @ chain)
        if value > self.best.value and (chain >= self.network.lower).all():
            self.best.flow, self.best.value = chain, value

    def bound(self) -> int:
        leaves = [case.bound for case in self.cases(self.best.value) if not case.parts]
        return max([self.best.value, *leaves])

    def narrowed(self, beaten: int) -> Limits:
        """Return the limits that the root's dual sets on trails that gain more than `beaten`."""
        return self.root.dual.narrow(self.network, self.cuts, self.limits, beaten)

    def cases(self, beaten: int) -> Iterator[Case]:
        """Yield cases in proof order, without the parts of any that cannot exceed `beaten`."""
        stack = [self.root]
        while stack:
            yield (case := stack.pop())
            if case.bound > beaten:
                stack += reversed(case.parts)
