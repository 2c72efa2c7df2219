"""The incumbent: the best chain so far, which a search tries to beat."""

import numpy as np

from kaladont.arrays import Ints
from kaladont.budget import Budget
from kaladont.flow.network import Network


class Incumbent:
    """A chain's `flow` and `value`, and a `bound`. Each improvement is reported to the budget.

    Until there is a chain, the flow is None and the value is the network's `floor`.
    """

    def __init__(self, network: Network, budget: Budget) -> None:
        self.network, self.budget = network, budget
        self.flow: Ints | None = None
        self.value = network.floor
        self.bound = int(np.dot(network.weight.clip(0), network.upper))

    def offer(self, chain: Ints | None) -> None:
        """Keep a flow without subtours, if it keeps all other constraints and is the best."""
        if chain is None:
            return
        value = int(np.dot(self.network.weight, chain))
        if value > self.value and self.network.admits(chain):
            self.flow, self.value = chain, value
            self.budget.report(self.value, self.bound)

    def tighten(self, bound: int) -> None:
        """Keep a true bound, if it is the lowest."""
        if bound < self.bound:
            self.bound = bound
            self.budget.report(self.value, self.bound)
