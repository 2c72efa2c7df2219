"""Which edges are in every optimal chain, in some, or in none."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from kaladont.arrays import Ints, Mask
from kaladont.budget import Budget
from kaladont.errors import InputError, check_choice
from kaladont.graph.multigraph import allowed_copies
from kaladont.optimal_chains.evidence import Evidence
from kaladont.optimal_chains.flows import Flows
from kaladont.optimal_chains.settling import settle
from kaladont.result import Result

if TYPE_CHECKING:
    import pandas as pd

VERDICTS = ("always", "sometimes", "never", "undecided")
ALWAYS, SOMETIMES, NEVER, UNDECIDED = range(len(VERDICTS))


@dataclass(frozen=True, eq=False, repr=False)
class Membership:
    """For each of `result.graph.edges`, the position in `VERDICTS` of its `verdict`.

    An edge with copies is in a chain if at least one of them is.
    """

    result: Result
    verdict: Ints

    def __repr__(self) -> str:
        return f"<Membership: {', '.join(f'{n:,} {name}' for name, n in self.tally().items())}>"

    def tally(self) -> dict[str, int]:
        """Return the number of different edges with each verdict."""
        numbers = np.bincount(self.verdict, minlength=len(VERDICTS)).tolist()
        return dict(zip(VERDICTS, numbers, strict=True))

    def mask(self, verdict: str) -> Mask:
        """Mark the edges that have one of the `VERDICTS`."""
        check_choice("verdict", verdict, VERDICTS)
        return np.equal(self.verdict, VERDICTS.index(verdict))

    def labels(self, verdict: str) -> list[str]:
        """Return the words that have a verdict, or the rows of CSV that stand for such edges."""
        return self.result.graph.edges.labels(self.mask(verdict))

    def to_frame(self) -> "pd.DataFrame":
        """Return a row for each different edge: its label, its two ends, `copies` and `verdict`."""
        import pandas as pd

        edges = self.result.graph.edges
        keys = np.array(edges.keys, dtype=object)
        tail, head = ("prefix", "suffix") if edges.noun == "word" else ("source", "target")
        columns: dict[str, Any] = {
            edges.noun: edges.labels(slice(None)),
            tail: keys[edges.prefix],
            head: keys[edges.suffix],
            "copies": edges.copies,
            "verdict": pd.Categorical.from_codes(self.verdict, VERDICTS),
        }
        return pd.DataFrame(columns)


def membership(result: Result, time_limit: float = 60.0) -> Membership:
    """Say of each edge whether optimal chains play it always, sometimes or never.

    An edge is undecided if the time runs out or Ctrl-C comes first. If the result is not proved
    optimal, only what reduced costs show is decided. Undirected questions raise an `InputError`.

    Args:
        result: A `Result` of `solve`.
        time_limit: Seconds for deciding the edges.

    >>> from kaladont import solve
    >>> table = membership(solve(["kava", "kakva", "vaza", "lomi"]))
    >>> table
    <Membership: 1 always, 2 sometimes, 1 never, 0 undecided>
    >>> table.labels("always")
    ['vaza']
    """
    budget = budget_for(result, time_limit)
    return verdicts(result, gather(result, budget))


def check_directed(undirected: bool) -> None:
    if undirected:
        raise InputError(
            "Optimal chains can be counted and compared only where edges have a direction. "
            "Leave out --undirected, or give a directed graph."
        )


def budget_for(result: Result, time_limit: float) -> Budget:
    """Return the time for work on a result. There is none if Ctrl-C ended its solve."""
    check_directed(result.graph.question.undirected)
    if not time_limit >= 0:
        raise InputError(f"The time limit must be a number of seconds, not {time_limit}.")
    budget = Budget(time_limit)
    budget.interrupted = result.interrupted
    return budget


@contextmanager
def until_interrupted(budget: Budget) -> Iterator[None]:
    """Let Ctrl-C end a budget and the work in hand, keeping what is known."""
    try:
        yield
    except KeyboardInterrupt:
        budget.interrupted = True


def gather(result: Result, budget: Budget) -> Evidence | None:
    """Return what can be learnt in the time about the optimal chains, if any chain is known."""
    if not result.chain:
        return None
    flows = Flows(result.graph, int(result.graph.weight[result.trail].sum()))
    evidence = Evidence(flows)
    if result.status == "optimal":
        known = flows.of_trail(result.trail)
        for flow in (known, *evidence.stationary):
            evidence.see(flow)
        with until_interrupted(budget):
            settle(evidence, known, budget)
    return evidence


def verdicts(result: Result, evidence: Evidence | None) -> Membership:
    graph = result.graph
    if evidence is None:
        never = (allowed_copies(graph.edges, graph.question) == 0) | (result.status == "infeasible")
        return Membership(result, np.where(never, NEVER, UNDECIDED))
    cases = [evidence.always, evidence.never, evidence.undecided]
    return Membership(result, np.select(cases, [ALWAYS, NEVER, UNDECIDED], SOMETIMES))
