"""What a reader must know before trusting a report."""

from collections.abc import Iterator

import pandas as pd

from kaladont.lab.results import Results
from kaladont.lab.wording import exact_text
from kaladont.wording import counted

_MOST_NAMED = 5


def cautions(results: Results) -> Iterator[str]:
    runs = results.runs.drop_duplicates("id")
    yield from _refutations(runs)
    if results.pending:
        yield f"The study is unfinished: {results.pending:,} more to run."
    if results.outdated:
        yield f"Left out, as no longer part of the study: {results.outdated:,} of the log's runs."
    yield from _versions(runs, results.outline.get("code", {}))
    if runs["cpu"].nunique() > 1:
        yield "The runs were on different processors, so their times do not compare."
    if "time_limit" in runs:
        limits = runs.groupby(["_instance", "strategy"])["time_limit"].agg(frozenset)
        if limits.groupby("_instance").nunique().max() > 1:
            yield "On some instances the strategies had different time limits."


def _refutations(runs: pd.DataFrame) -> Iterator[str]:
    false = runs[runs["_refuted"]].drop_duplicates(["_variant", "_instance"])
    for run in false.head(_MOST_NAMED).to_dict("records"):
        rivals = runs[runs["_instance"] == run["_instance"]]
        best = rivals.loc[rivals["value"].idxmax()]
        yield (
            f"False bound: on {run['_instance']}, {run['_variant']} gave a bound of "
            f"{exact_text(run['bound'])}, but {best['_variant']} found a chain worth "
            f"{exact_text(float(best['value']))}."
        )
    if len(false) > _MOST_NAMED:
        yield f"{counted(len(false) - _MOST_NAMED, 'more false bound')}: see `refuted` in runs.csv."


def _versions(runs: pd.DataFrame, code: dict[str, dict[str, str]]) -> Iterator[str]:
    """Tell of users' strategies that were edited after their runs, and of any other mixture."""
    logged = runs.filter(regex=r"^versions\.").rename(columns=lambda name: name.partition(".")[2])
    for strategy, versions in code.items():
        then = logged[runs["strategy"] == strategy].filter(items=versions)
        if stale := (then.notna() & (then != pd.Series(versions)[then.columns])).any(axis=1).sum():
            yield (
                f"{strategy} has been edited since {stale:,} of its runs. "
                "Run the study with --changed to redo them."
            )
    users = {name for versions in code.values() for name in versions}
    if mixed := [name for name in logged if logged[name].nunique() > 1 and name not in users]:
        yield (
            f"This report mixes code versions of {', '.join(mixed)}. "
            "Run the study with --force to make them one."
        )
