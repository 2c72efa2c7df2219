"""Values, instances and variants of a strategy as text, for tables, axes and titles."""

from collections.abc import Collection, Sequence
from numbers import Real
from typing import Any

import pandas as pd

from kaladont.lab.columns import Labels, label
from kaladont.wording import rounded

# The columns whose values say nothing alone, as "nt" does not.
_TAKE_WORDS = (
    *("start", "end", "first", "last", "require", "exclude", "weight", "pattern"),
    *("via", "avoid", "at_most", "at_least", "one_way"),
)


def is_numeric(column: "pd.Series[Any]") -> bool:
    return bool(pd.api.types.is_numeric_dtype(column) and column.dtype != bool)


def text(value: Any) -> str:
    """Write whole numbers in full, and others to three figures or to one decimal.

    >>> [text(v) for v in (26552.0, 26547.25, 0.012345, 1.5, None, True)]
    ['26,552', '26,547.2', '0.0123', '1.5', '–', 'yes']
    """
    if pd.isna(value):
        return "–"
    if pd.api.types.is_bool(value):
        return "yes" if value else "no"
    return rounded(float(value)) if isinstance(value, Real) else str(value)


def exact_text(value: Any) -> str:
    """Write a parameter unrounded, so that two of its values never look alike."""
    return f"{value:,.15g}" if isinstance(value, float) and not pd.isna(value) else text(value)


def group_names(
    runs: pd.DataFrame, columns: Sequence[str], labels: Labels | None = None, usual: str = "default"
) -> pd.Series:
    """Name each run by its values in some columns, as in "ilp, cbc" or "overlap 3"."""

    def part(column: str, value: Any) -> str:
        if pd.isna(value):
            return "whole list" if column == "sample" else ""
        if pd.api.types.is_bool(value):
            return label(column, labels) if value else ""
        is_clear = isinstance(value, str) and column not in _TAKE_WORDS
        return exact_text(value) if is_clear else f"{label(column, labels)} {exact_text(value)}"

    rows = runs[list(columns)].astype(object).to_numpy()
    names = [", ".join(filter(None, map(part, columns, row))) for row in rows]
    return pd.Series([name or (usual if columns else "") for name in names], runs.index, object)


def capital(phrase: str) -> str:
    return phrase[:1].upper() + phrase[1:]


def frequencies(column: "pd.Series[Any]") -> str:
    """Say how often each value occurs, as in "3 optimal, 1 feasible"."""
    return ", ".join(f"{n:,} {text(value)}" for value, n in column.value_counts().items())


# Parameters that tell variants apart if they vary on one instance. The last two can do so only
# where a user's strategy has an option of that name.
_OPTIONS_IF_VARIED = ["time_limit", "weight", "group"]


def instance_names(sources: pd.Series, inputs: pd.DataFrame, problems: pd.Series) -> pd.Series:
    """Name each problem by its source, and the inputs that tell it from that source's others.

    `problems` is equal for runs that answer the same question on the same list.
    """
    names = sources.astype(object)
    for _, own in inputs.groupby(sources):
        varying = [name for name in own if own[name].nunique(dropna=False) > 1]
        details = group_names(own, varying, usual="")
        names[own.index] = (sources[own.index] + ", " + details).str.removesuffix(", ")
    first = names.groupby(problems, sort=False).first()
    namesake = first.groupby(first).cumcount() + 1  # a file that was edited between runs
    return problems.map(first.where(namesake == 1, first + " (" + namesake.astype(str) + ")"))


def instance_labels(runs: pd.DataFrame, labels: Labels) -> pd.Series:
    """Return each instance's label, or else its name with its source's label."""

    def shown(name: str, source: str) -> str:
        if name in labels or not name.startswith(source):
            return labels.get(name, name)
        return labels.get(source, source) + name.removeprefix(source)

    return pd.Series(map(shown, runs["_instance"], runs["source"]), runs.index, object)


def variant_names(
    runs: pd.DataFrame, shown: Collection[str] = (), labels: Labels | None = None
) -> pd.Series:
    """Name each run's strategy, with the options in which its runs differ, as "ilp (solver cbc)".

    Seeds make no variant. Nor do the options in `shown`, which a table gives in columns of their
    own. If more than two options vary, a name leaves out those that have their commonest value.
    """
    labels, names = labels or {}, runs["strategy"].astype(object)
    for strategy, own in runs.groupby("strategy"):
        options = {k: v for k, v in varied_options(own).items() if k not in shown}
        usual = {k: v.value_counts().idxmax() for k, v in options.items() if len(options) > 2}
        for at in own.index:
            details = ", ".join(
                f"{label(name, labels)} {values[at]}"
                for name, values in options.items()
                if at in values and values[at] != usual.get(name)
            )
            suffix = f" ({details})" if details else ""
            names[at] = labels.get(strategy + suffix, labels.get(strategy, strategy) + suffix)
    return names


def varied_options(runs: pd.DataFrame) -> dict[str, pd.Series]:
    """Return, as text, each option in which the runs of one strategy differ.

    A run that was logged before an option existed has no value for it.
    """
    texts = [{name: exact_text(value) for name, value in own.items()} for own in runs["_options"]]
    options = pd.DataFrame(texts, runs.index, dtype=object)
    for name in runs.columns.intersection(_OPTIONS_IF_VARIED):
        if runs.groupby("_instance")[name].nunique().max() > 1:
            options[name] = runs[name].map(exact_text)
    return {name: values.dropna() for name, values in options.items() if values.nunique() > 1}
