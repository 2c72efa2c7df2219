"""The columns of a study's results, and those that follow from one run's status and trace."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from math import inf
from typing import Any

# Each numeric column, and its name in a sentence or on an axis.
_PLAIN_MEASURES = {
    "words": "list size",
    "keys": "number of keys",
    "imbalance": "imbalance (%)",
    "length": "chain length",
    "value": "value",
    "bound": "bound",
    "balanced": "words balanced",
    "stranded": "words stranded",
    "seconds": "time (s)",
    "cpu_seconds": "CPU time (s)",
    "peak_mb": "peak memory (MB)",
    "share": "share in the chain (%)",
    "gap": "gap to the bound",
    "shortfall": "shortfall from the best",
    "shortfall_percent": "shortfall from the best (%)",
    "change": "change",
    "change_percent": "change (%)",
}
FROM_TRACE = {
    "time_to_first": "time to first chain (s)",
    "time_to_best": "time to own best (s)",
    "time_to_target": "time to best known (s)",
    "time_to_proof": "time to proof (s)",
    "primal_integral": "primal integral (s)",
}
MEASURES = _PLAIN_MEASURES | FROM_TRACE
TEXTS = ("id", "list", "status", "certified", "certificate", "chain", "error", "effect", "cpu")
RESERVED = (*_PLAIN_MEASURES, *TEXTS)  # no note may have such a name

# A user's note or option may have one of these names, so reports read each as "_name".
JUDGED = (
    *("instance", "variant", "outcome", "timed_out", "refuted", "trace"),
    *("best_known", "new_record", "conflict"),
)
COLUMNS = (*MEASURES, *TEXTS, *(name for name in JUDGED if name != "trace"))

NEED_BASELINE = ("change", "change_percent", "effect")
OF_THE_LIST = ("words", "keys", "imbalance")  # known however a run ends
MAY_NEVER_COME = ("time_to_first", "time_to_target", "time_to_proof")
MORE_IS_BETTER = ("length", "value", "share", "balanced", "change", "change_percent")
DETAILS = "details."  # before the name of any figure that a strategy reports
LISTED = "best_known."  # before the name of each column of the table of best known values
FAILURES = ("crashed", "overran")

Labels = Mapping[str, str]  # what a study calls its strategies, sources and columns in a report


def label(column: str, labels: Labels | None = None) -> str:
    """Return a column's name in a sentence or on an axis.

    >>> label("peak_mb"), label("details.cut_rounds"), label("words", {"words": "edges"})
    ('peak memory (MB)', 'cut rounds', 'edges')
    """
    name = column.removeprefix(DETAILS).removeprefix(LISTED).replace("_", " ")
    return (labels or {}).get(column, MEASURES.get(column, name))


Trace = Sequence[Sequence[Any]]  # seconds, value or None, and bound or None

SETTLED = ("optimal", "infeasible")
TIMED_OUT = {"feasible": "timed out", "unknown": "timed out with no chain"}  # by status
_NEARLY = 0.95  # a strategy may stop a little before its limit
_EXHAUSTIVE = ("exact", "ilp")  # these give up only for want of time, but may foresee it early


def timed_out(strategy: str, status: str, seconds: float, time_limit: float) -> bool:
    """Say whether a run ended for want of time, without settling its question."""
    if status in TIMED_OUT:
        return strategy.partition(" ")[0] in _EXHAUSTIVE or seconds >= _NEARLY * time_limit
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
    return TIMED_OUT.get(status, status) if timed_out else status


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
