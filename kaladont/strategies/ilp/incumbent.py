"""The best chain found so far, and the best bound."""

from kaladont.arrays import Ints
from kaladont.budget import Budget
from kaladont.flow.network import Network
from kaladont.strategies.local_search import good_chain


class Incumbent:
    """A chain's `flow`, or None, with its `value` and a `bound`. Each improvement is reported."""

    def __init__(self, network: Network, budget: Budget) -> None:
        self._network, self._budget = network, budget
        self.flow: Ints | None = None
        self.value = 0
        self.bound = int(network.weight @ network.upper)

    def weighed(self, weight: Ints) -> int:
        """Return the chain's value under other weights."""
        return 0 if self.flow is None else int(weight @ self.flow)

    def offer(self, flow: Ints | None) -> None:
        """Keep a chain if it is the first, or better."""
        if flow is None or not flow[~self._network.is_mark].any():  # a mark alone is no ring
            return
        value = int(self._network.weight @ flow)
        if value > self.value or self.flow is None:
            self.flow, self.value = flow, value
            self._budget.report(self.value, self.bound)

    def search(self, effort: float, share: float) -> None:
        """Improve the chain by local search, for at most a share of the time that is left."""
        if self.flow is None or self.value < self.bound:
            budget = self._budget.silent(share * self._budget.remaining)
            self.offer(
                good_chain(self._network, budget, start=self.flow, effort=effort, report=self._tell)
            )

    def _tell(self, value: int) -> None:
        if value > self.value:
            self._budget.report(value, self.bound)

    def tighten(self, bound: int) -> None:
        if bound < self.bound:
            self.bound = bound
            self._budget.report(self.value, self.bound)
