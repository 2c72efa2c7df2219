"""Which runs count, and their averages, confidence intervals and paired tests.

The unit is the instance. Seeds on one instance are not independent evidence about other instances,
so they are averaged first, and a strategy with many seeds weighs no more than one with none.
"""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from scipy import stats

from kaladont.lab.columns import DETAILS, FAILURES, MAY_NEVER_COME, MEASURES, OF_THE_LIST
from kaladont.lab.results import exact_mean
from kaladont.lab.views import Statistic

RESAMPLES = 9999
FEWEST_FOR_INTERVAL = 3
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
    never = "never got there, counted at the time limit"
    return never if column in MAY_NEVER_COME else "met the time limit"


def units(values: Any, instances: Any) -> Any:
    """Return the mean on each instance, or the runs themselves if all are on one.

    >>> units([1, 3, 10], ["a", "a", "b"]).tolist()
    [2.0, 10.0]
    """
    means = pd.Series(values, dtype=float).groupby(np.asarray(instances)).agg(exact_mean)
    return means.to_numpy() if len(means) > 1 else values


def centre(values: Any, statistic: Statistic = "mean", shift: float = 1) -> float:
    """Return a statistic of some numbers.

    The shifted geometric mean adds `shift` to each and takes it off again, so that neither the
    smallest nor the largest decide it.

    >>> centre([0, 3, 15], "shifted-geomean", shift=1)
    3.0
    """
    if statistic == "mean":
        return exact_mean(values)
    return float(_along(np.asarray(values, dtype=float), statistic, shift))


def _along(values: Any, statistic: Statistic, shift: float, axis: int = -1) -> Any:
    if statistic == "shifted-geomean":
        shifted = np.where(values + shift > 0, values + shift, np.nan)
        return np.round(stats.gmean(shifted, axis) - shift, 12)  # so the shift leaves no trace
    if statistic == "std":  # of a sample; taking off one of its values leaves equal ones at 0
        return np.std(values - values.take([0], axis), axis, ddof=1)
    return getattr(np, statistic)(values, axis=axis)


def interval(
    values: Any, level: float = 0.95, statistic: Statistic = "mean", shift: float = 1
) -> tuple[float, float]:
    """Return a percentile bootstrap interval, the same each time, or NaN for too few values.

    >>> interval([1, 2, 3, 4, 5, 6, 7, 8, 9, 10], 0.9)
    (4.0, 7.0)
    """
    if len(values) < FEWEST_FOR_INTERVAL:
        return np.nan, np.nan
    low, high = stats.bootstrap(
        [np.sort(values)],
        partial(_along, statistic=statistic, shift=shift),
        n_resamples=RESAMPLES,
        batch=1000,
        vectorized=True,
        confidence_level=level,
        method="percentile",
        random_state=np.random.RandomState(0),
    ).confidence_interval
    return round(float(low), 12), round(float(high), 12)


def paired(advantages: Any) -> tuple[int, int, int, float]:
    """Test whether one side's advantages, one for each instance, centre on zero.

    Return its wins, ties and losses, and the p of Wilcoxon's two-sided test without the ties.

    >>> paired([3, 1, 4, 0, 5, 9, 2])
    (6, 1, 0, 0.03125)
    """
    advantages = np.round(np.asarray(advantages, dtype=float), 12)  # a percentage may be inexact
    decided = advantages[advantages != 0]
    p = float(stats.wilcoxon(decided).pvalue) if len(decided) else 1.0
    wins = int((decided > 0).sum())
    return wins, len(advantages) - len(decided), len(decided) - wins, p


def holm(p_values: Any) -> list[float]:
    """Adjust p-values by Holm's method, for having made several tests.

    >>> holm([0.04, 0.01, 0.5])
    [0.08, 0.03, 0.5]
    """
    order = np.argsort(p_values)
    scaled = np.asarray(p_values)[order] * np.arange(len(order), 0, -1)
    return list(np.minimum(np.maximum.accumulate(scaled), 1)[np.argsort(order)].tolist())
