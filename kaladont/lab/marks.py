"""The runs whose numbers must not be read as they stand."""

import pandas as pd

from kaladont.lab.columns import DETAILS, FAILURES, JUDGED, MAY_NEVER_COME, MEASURES, OF_THE_LIST

# Complete whenever the run ends, or defined up to the time limit.
_NEVER_CUT_SHORT = (*OF_THE_LIST, "primal_integral", "peak_mb")


def is_result(column: str) -> bool:
    """Say whether a column depends on the strategy, and not only on the instance."""
    return column.startswith(DETAILS) or (column in MEASURES and column not in OF_THE_LIST)


def measured(runs: pd.DataFrame, column: str) -> pd.DataFrame:
    """Return a column as `y`, beside `cut`, which marks the runs that the time limit cut short.

    A failed run has no result. One that never had a chain, the best known chain or a proof counts
    as taking its whole time limit to get there: leaving it out would reward giving up.
    """
    y = pd.to_numeric(runs[column], errors="coerce").astype(float)
    cut = pd.Series(False, runs.index)
    if is_result(column):
        failed = runs["status"].isin(FAILURES)
        y = y.mask(failed)
        if column in MAY_NEVER_COME:
            cut = y.isna() & ~failed
            if column == "time_to_first":
                cut &= runs["length"] == 0  # or else it was logged without a trace
            y = y.mask(cut, runs.get("time_limit"))
        elif column not in _NEVER_CUT_SHORT:
            cut = runs["_timed_out"] & y.notna()
    return pd.DataFrame({"y": y, "cut": cut})


def cut_short(column: str) -> str:
    """Say what the marked runs did, to follow the words "runs that" in a note."""
    if column in MAY_NEVER_COME:
        return "never got there, counted at the time limit"
    return "met the time limit"


def with_private(runs: pd.DataFrame) -> pd.DataFrame:
    """Let a table from `load_runs` serve in place of one from `read_results`."""
    return runs.assign(**{f"_{name}": runs[name] for name in JUDGED if f"_{name}" not in runs})
