"""The columns of a study's results, besides its parameters and notes."""

from collections.abc import Mapping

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
JUDGED = ("instance", "variant", "outcome", "timed_out", "refuted", "trace")
COLUMNS = (*MEASURES, *TEXTS, *(name for name in JUDGED if name != "trace"))

NEED_BASELINE = ("change", "change_percent", "effect")
OF_THE_LIST = ("words", "keys", "imbalance")  # known however a run ends
MAY_NEVER_COME = ("time_to_first", "time_to_target", "time_to_proof")
MORE_IS_BETTER = ("length", "value", "share", "balanced", "change", "change_percent")
DETAILS = "details."  # before the name of any figure that a strategy reports
_DETAIL_LABELS = {"plain": "the plain sweep", "surcharged": "the surcharged sweep"}
FAILURES = ("crashed", "overran")

Labels = Mapping[str, str]  # what a study calls its strategies, sources and columns in a report


def label(column: str, labels: Labels | None = None) -> str:
    """Return a column's name in a sentence or on an axis.

    >>> label("peak_mb"), label("details.cut_rounds"), label("words", {"words": "edges"})
    ('peak memory (MB)', 'cut rounds', 'edges')
    """
    if labels and column in labels:
        return labels[column]
    name = column.removeprefix(DETAILS)
    return (MEASURES if name == column else _DETAIL_LABELS).get(name, name.replace("_", " "))
