"""Figure titles, computed from the points that the figure shows.

Each function takes a frame with the columns x, y and series, and the names of the axes.
"""

import pandas as pd

from kaladont.lab.wording import capital, listed, text


def trend(points: pd.DataFrame, x: str, y: str) -> str:
    """Compare the two ends of each line."""
    lines = points.groupby(["series", "x"])["y"].mean().groupby("series")
    first, last = lines.first(), lines.last()
    span = f"As {x} goes from {text(points['x'].min())} to {text(points['x'].max())}, {y}"
    moves = (last - first).map(lambda d: "rises" if d > 0 else "falls" if d < 0 else "ends level")
    if len(moves) == 1:
        if first.iloc[0] == last.iloc[0]:
            return f"{span} begins and ends at {text(last.iloc[0])}"
        return f"{span} {moves.iloc[0]} from {text(first.iloc[0])} to {text(last.iloc[0])}"
    how = "; ".join(
        f"{move} for {listed(list(names)) if len(names) < len(moves) else 'every series'}"
        for move, names in moves.groupby(moves).groups.items()
    )
    if last.nunique() == 1:
        return f"{span} {how}, ending at {text(last.iloc[0])}"
    return f"{span} {how}. It ends highest for {_extreme(last, last.max())}"


def ranking(points: pd.DataFrame, x: str, y: str, statistic: str = "mean") -> str:
    """Name the lowest and the highest of the groups."""
    table = points.pivot_table("y", "x", "series", sort=False)
    # Averaging over series that some groups lack would not compare like with like.
    shared = table.dropna(axis="columns")
    alike = points if shared.empty else points[points["series"].isin(shared.columns)]
    means = alike.groupby("x", sort=False)["y"].agg(statistic)
    subject = capital(f"{statistic} {y}" if len(points) > len(table) else y)
    if 0 < shared.shape[1] < table.shape[1]:
        subject += f" over {listed(list(shared))}"
    if means.nunique() == 1:
        return f"{subject} is {text(means.iloc[0])} for {listed(list(means.index))}"
    lowest, highest = _extreme(means, means.min()), _extreme(means, means.max())
    return f"{subject} is lowest for {lowest} and highest for {highest}"


def correlation(points: pd.DataFrame, x: str, y: str) -> str:
    """Give Spearman's coefficient, which does not suppose a straight line."""
    if len(points) < 3 or min(points["x"].nunique(), points["y"].nunique()) < 2:
        return f"Too few distinct points to relate {y} to {x}"
    rho = points["x"].rank().corr(points["y"].rank())
    verb = "hardly follows" if abs(rho) < 0.3 else "rises with" if rho > 0 else "falls with"
    return f"{capital(y)} {verb} {x}: rank correlation {rho:.2f} over {len(points):,} runs"


def effects(points: pd.DataFrame, baseline: str) -> str:
    """Count the runs that beat the baseline, and those that lose to it."""
    count = points["effect"].value_counts()
    longer, equal, shorter = (count.get(name, 0) for name in ("longer", "equal", "shorter"))
    return (
        f"Against {baseline}, the chain is longer in {longer:,} of {count.sum():,} cases, "
        f"equal in {equal:,} and shorter in {shorter:,}"
    )


def _extreme(values: "pd.Series[float]", value: float) -> str:
    return f"{listed(list(values.index[values == value]))} ({text(value)})"
