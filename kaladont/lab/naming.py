"""Names for the two things that a study sets against each other: instances and variants."""

from collections.abc import Collection

import pandas as pd

from kaladont.lab.columns import Labels, label
from kaladont.lab.wording import exact_text, group_names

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
