"""All the optimal chains of a directed question, not just one. docs/optima.md has the method.

The package is not called `optima`, because importing it would then replace `kaladont.optima`.
"""

import math
from collections.abc import Iterator
from itertools import islice
from random import Random
from typing import TYPE_CHECKING, Any

from flint import fmpz

from kaladont.budget import Budget
from kaladont.errors import InputError, check_number
from kaladont.graph.edges import Column, Steps
from kaladont.graph.multigraph import Graph, build_graph
from kaladont.graph.question import Question
from kaladont.graph.weights import Amount, as_json
from kaladont.inputs import load
from kaladont.optimal_chains.census import Census
from kaladont.optimal_chains.verdicts import VERDICTS, Membership, gather, verdicts
from kaladont.result import Result
from kaladont.solving import solve
from kaladont.wording import aligned, counted, exact, feature, option

if TYPE_CHECKING:
    import pandas as pd

__all__ = ["VERDICTS", "Membership", "Optima", "membership", "optima"]

_TABLE_SHARE = 0.75  # of the time; the count has the rest, and all that the table leaves
_SHOWN_DIGITS = 30
_JSON_DIGITS = 4300  # Python's own reader refuses a longer integer, and with it the whole answer
_LOG_DECIMALS = 6
# What the flows here can express. A budget or a negative weight would undo their merging of loops.
_HONOURED = {"objective", "start", "end", "closed", "first", "last", "require", "exclude", "simple"}
_HONOURED |= {"avoid", "weight", "group"}


def optima(
    source: Any,
    question: Question | None = None,
    *,
    weight: Column | None = None,
    group: Column | None = None,
    time_limit: float = 60.0,
) -> "Optima":
    """Describe the optimal chains of anything that `solve` takes, or of a `Result`.

    Args:
        source: Anything that `solve` takes, or a `Result`.
        question: Which chains count. It must be directed, and have no side constraints.
        weight: A column, a mapping or a function that weighs each edge, as for `load`.
        group: A column, a mapping or a function that gives each edge's group, as for `load`.
        time_limit: Seconds for the solve, the table of edges and the count together.

    >>> best = optima(["kava", "kakva", "vaza", "lomi"])
    >>> best.count, best.membership.labels("always"), sorted(best.chains())
    (2, ['vaza'], [('kakva', 'vaza'), ('kava', 'vaza')])
    """
    if isinstance(source, Result):
        if (question, weight, group) != (None, None, None):
            raise InputError("A result has its question, weights and groups. Give it alone.")
        return Optima(source, time_limit)
    edges = load(source, weight=weight, group=group)
    _check_honoured(build_graph(edges, question))
    result = solve(edges, question=question, time_limit=time_limit)
    return Optima(result, max(0.0, time_limit - result.seconds))


class Optima:
    """The optimal chains of a result's question: which edges they play, and how many they are.

    Two chains are different if they differ as sequences of words or edges. So the rotations of a
    closed chain are different chains, and swapping two copies of one edge makes no new one.
    """

    def __init__(self, result: Result, time_limit: float = 60.0) -> None:
        budget = _budget_for(result, time_limit)
        self.result = result
        self._census: Census | None = None
        with budget.stop_on_ctrl_c():
            evidence = gather(result, budget.silent(_TABLE_SHARE * time_limit))
            if evidence and result.status == "optimal":
                self._census = Census(evidence)
                self._census.list_flows(budget.silent(_TABLE_SHARE * budget.remaining))
                self._census.count_chains(budget)
        self.membership = verdicts(result, evidence)
        self.interrupted = budget.interrupted
        self.seconds = result.seconds + budget.elapsed

    @property
    def value(self) -> Amount:
        return self.result.value

    @property
    def at_least(self) -> int:
        """A number of chains that there surely are: `count` itself, if that is known."""
        return int(self._census.total) if self._census else int(bool(self.result.chain))

    @property
    def count(self) -> int | None:
        """The number of optimal chains, or None if only `at_least` is known."""
        is_exact = self._census.exact if self._census else self.result.status == "infeasible"
        return self.at_least if is_exact else None

    @property
    def log10_at_least(self) -> float | None:
        """The logarithm of `at_least`, rounded down, or None if no chain is known."""
        number = self.at_least
        if not number:
            return None
        power = math.log10(number)
        if power.is_integer() and fmpz(10) ** int(power) <= number:
            return power
        unit = 10**_LOG_DECIMALS
        return float(math.floor(power * (1 - 1e-14) * unit) / unit)

    @property
    def uniform(self) -> bool:
        """Whether `sample` gives every optimal chain the same chance."""
        return self._census is not None and self._census.uniform

    @property
    def distribution(self) -> str:
        """Say how `sample` draws."""
        if self.uniform:
            return "independent draws, uniform over all optimal chains"
        return (
            "not uniform over all optimal chains: random costs choose an optimal flow, "
            "and the chain is uniform among that flow's"
        )

    def to_frame(self) -> "pd.DataFrame":
        """Return the table of `membership`: a row for each different word or edge."""
        return self.membership.to_frame()

    def chains(self, time_limit: float = math.inf) -> Iterator[tuple[Any, ...]]:
        """Yield each optimal chain once, lazily, in the form of `Result.chain`.

        If the flows found so far run out, the search for more goes on. It raises `TimeoutError`
        once the time limit has passed, so an iterator that simply ends has given every chain.
        """
        return map(self.result.graph.edges.chain, self.steps(time_limit))

    def sample(self, size: int, seed: int = 0) -> list[tuple[Any, ...]]:
        """Draw optimal chains as `distribution` says. A chain may be drawn more than once."""
        return list(map(self.result.graph.edges.chain, self.sample_steps(size, seed)))

    def steps(self, time_limit: float = math.inf) -> Iterator[Steps]:
        """Return `chains` as positions in the source's edges."""
        return iter(()) if self.count == 0 else self._proved().all_chains(Budget(time_limit))

    def sample_steps(self, size: int, seed: int = 0) -> Iterator[Steps]:
        """Return `sample` lazily, as positions in the source's edges."""
        check_number("size", size, 0)
        check_number("seed", seed, 0)
        if self.count == 0:
            return iter(())
        return islice(self._proved().random_chains(Random(int(seed))), size)

    def to_dict(self) -> dict[str, Any]:
        """Return the figures that `--json` prints."""
        result, edges, count = self.result, self.result.graph.edges, self.count
        too_long = count is not None and count >= 10**_JSON_DIGITS
        return {
            "words": len(edges),
            "read_as": edges.origin.how,
            "status": result.status,
            "value": as_json(result.value),
            "bound": as_json(result.bound),
            "count": str(fmpz(self.at_least)) if too_long else count,
            "log10_at_least": self.log10_at_least,
            "flows_found": len(self._census) if self._census else 0,
            **self.membership.tally(),
            "interrupted": self.interrupted,
            "seconds": round(self.seconds, 4),
        }

    def describe_count(self) -> str:
        """Say how many optimal chains there are, and whether that is only a lower bound."""
        number, power = self.at_least, self.log10_at_least or 0
        if self.count is not None:
            if power < _SHOWN_DIGITS:
                return f"exactly {number:,}"
            digits = str(fmpz(number))
            return f"exactly {digits[:10]}…{digits[-10:]} ({len(digits):,} digits)"
        if not number:
            return "unknown"
        return f"at least {number:,}" if power < 6 else f"at least 10^{math.floor(power):,}"

    def __repr__(self) -> str:
        result, edges = self.result, self.result.graph.edges
        rows = {"list": edges.describe(), "status": result.status}
        if self.interrupted:
            rows["status"] += " (interrupted)"
        if result.chain:
            rows["value"] = exact(result.value)
        rows["chains"] = self.describe_count() + self._remark()
        for verdict, number in self.membership.tally().items():
            rows[verdict] = counted(number, edges.noun)
        if (edges.copies > 1).any():
            rows["copies"] = f"count as one {edges.noun}, which a chain has if it has any of them"
        rows["time"] = f"{self.seconds:.2f} s"
        return aligned(rows)

    def _remark(self) -> str:
        result, census = self.result, self._census
        if result.status == "infeasible":
            return f" ({result.details['reason']})"
        if census is None:
            return " (no chain is proved optimal)"
        remarks = []
        if not census.complete:
            remarks.append("a lower bound: the optimal flows could not all be listed in the time")
        elif not census.exact:
            remarks.append("a lower bound: the chains could not all be counted in the time")
        if result.graph.question.closed:
            remarks.append("rotations count as different chains")
        return f" ({'; '.join(remarks)})" if remarks else ""

    def _proved(self) -> Census:
        if self._census is None:
            raise InputError(
                "No chain is proved optimal, so there are none to list or draw. "
                f"Raise {option('time_limit')}, and solve with the exact strategy."
            )
        return self._census


def membership(result: Result, time_limit: float = 60.0) -> Membership:
    """Say of each edge whether optimal chains play it always, sometimes or never.

    An edge is undecided if the time runs out or Ctrl-C comes first. If the result is not proved
    optimal, only what reduced costs show is decided. The questions are those of `optima`.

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
    budget = _budget_for(result, time_limit)
    with budget.stop_on_ctrl_c():
        return verdicts(result, gather(result, budget))


def _check_honoured(graph: Graph) -> None:
    """Refuse a question whose optimal chains cannot be told from its flows."""
    for name in graph.features():
        if name == "undirected":
            raise InputError(
                "Optimal chains can be counted and compared only where edges have a direction. "
                f"Leave out {option('undirected')}, or give a directed graph."
            )
        if name not in _HONOURED:
            raise InputError(
                f"Optimal chains cannot be counted or compared with {feature(name)}. "
                "`solve` finds one."
            )


def _budget_for(result: Result, time_limit: float) -> Budget:
    """Return the time for work on a result. There is none if Ctrl-C ended its solve."""
    _check_honoured(result.graph)
    budget = Budget(time_limit)
    budget.interrupted = result.interrupted
    return budget
