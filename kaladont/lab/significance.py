"""The table of a paired test: one strategy against others, instance by instance."""

from collections.abc import Sequence

import pandas as pd

from kaladont.lab.columns import MORE_IS_BETTER, Labels, label
from kaladont.lab.marks import cut_short, measured
from kaladont.lab.statistics import holm, interval, paired
from kaladont.lab.summaries import Summary
from kaladont.lab.views import PairedTest
from kaladont.lab.wording import text


def paired_table(
    runs: pd.DataFrame, test: PairedTest, first: str, others: Sequence[str], labels: Labels
) -> Summary | None:
    """Test `first` against each of the others, all named as in the column `strategy`.

    There is no table if no instance has values for both sides.
    """
    values = measured(runs, test.value).assign(instance=runs["_instance"], name=runs["strategy"])
    means = values.pivot_table("y", "instance", "name", dropna=False).reindex(
        columns=[first, *others]
    )
    is_more_better = test.value in MORE_IS_BETTER
    rows, p_values = [], []
    for other in others:
        difference = (means[first] - means[other]).dropna()
        if len(difference):
            wins, ties, losses, p = paired(difference if is_more_better else -difference)
            low, high = interval(difference)
            spread = "" if pd.isna(low) else f" [{text(low)}, {text(high)}]"
            counts = map(text, (len(difference), wins, ties, losses))
            rows.append([other, *counts, text(difference.mean()) + spread, _p(p)])
            p_values.append(p)
    if not rows:
        return None

    header = ["against", "instances", "wins", "ties", "losses", "mean difference", "p"]
    better = "more" if is_more_better else "less"
    note = (
        f"A win is an instance on which {first} has {better} than the other, with seeds averaged. "
        "The difference is its number less the other's, with a 95% bootstrap interval. p is from "
        "Wilcoxon's signed-rank test, two-sided and without the ties."
    )
    if len(rows) > 1:
        header.append("p (Holm)")
        rows = [[*row, _p(p)] for row, p in zip(rows, holm(p_values), strict=True)]
        note += f" Holm's method adjusts it for the {len(rows)} tests."
    tested = values[values["name"].isin([first, *others])]
    if cut := tested["cut"].sum():
        note += f" Included are {cut:,} of {len(tested):,} runs that {cut_short(test.value)}."
    if lost := tested["y"].isna().sum():
        note += f" Left out, having failed or lacking a value: {lost:,} of the runs."
    heading = test.heading or f"Paired test of {first}: {label(test.value, labels)}"
    return Summary(heading, header, [False] + [True] * (len(header) - 1), rows, note)


def _p(value: float) -> str:
    return "< 0.0001" if value < 1e-4 else f"{value:.2g}"
