"""What can be said of one run from its status and its trace."""

from collections.abc import Sequence
from itertools import pairwise
from math import inf
from typing import Any

Trace = Sequence[Sequence[Any]]  # seconds, value or None, and bound or None

SETTLED = ("optimal", "infeasible")
_NEARLY = 0.95  # a strategy may stop a little before its limit
_EXHAUSTIVE = ("exact", "ilp")  # these give up only for want of time, but may foresee it early


def timed_out(strategy: str, status: str, seconds: float, time_limit: float) -> bool:
    """Say whether a run ended for want of time, without settling its question."""
    if status in ("feasible", "unknown"):
        return strategy in _EXHAUSTIVE or seconds >= _NEARLY * time_limit
    return status == "overran"


def outcome_of(status: str, *, certified: bool, timed_out: bool, refuted: bool = False) -> str:
    """Return a status as reports give it. Only a checked certificate makes an optimum certified.

    >>> outcome_of("optimal", certified=False, timed_out=False)
    'claimed optimal'
    """
    if refuted:
        return "bound refuted"
    if status in SETTLED:
        return f"{'certified' if certified else 'claimed'} {status}"
    if timed_out and status == "feasible":
        return "timed out"
    if timed_out and status == "unknown":
        return "timed out with no chain"
    return status


def primal_gap(value: float, best: float) -> float:
    """Return the share of the best value that a chain lacks, from 0 to 1 whatever their signs.

    >>> primal_gap(8, 10), primal_gap(-10, -8), primal_gap(-1, 5), primal_gap(0, 0)
    (0.2, 0.2, 1, 0)
    """
    return 0 if value == best else min(1, (best - value) / max(abs(best), abs(value)))


def milestones(trace: Trace, best_known: float, horizon: float) -> dict[str, float | None]:
    """Return when a run had a first chain, its own best and the best known, and its integral.

    The primal integral sums, from 0 to `horizon` seconds, the run's primal gap: 1 before its first
    chain, and its last gap after it has stopped.

    >>> list(milestones([(1, 5, None), (3, 8, None)], best_known=10, horizon=8).values())
    [1, 3, None, 3.0]
    """
    found = [(seconds, value) for seconds, value, _ in trace if value is not None]

    def reaching(target: float) -> float | None:
        return next((seconds for seconds, value in found if value >= target), None)

    lacking = [(at, primal_gap(value, best_known)) for at, value in found]
    steps = [(min(at, horizon), share) for at, share in [(0, 1), *lacking, (horizon, 0)]]
    return {
        "time_to_first": reaching(-inf),
        "time_to_best": reaching(found[-1][1]) if found else None,
        "time_to_target": reaching(best_known),
        "primal_integral": sum(share * (end - at) for (at, share), (end, _) in pairwise(steps)),
    }
