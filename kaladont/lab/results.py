"""A study's folder as a DataFrame, with names for its runs and the columns that compare them."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from decimal import Decimal
from math import isnan, nan
from numbers import Real
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from kaladont.files import StrPath
from kaladont.graph.question import Question
from kaladont.lab import columns
from kaladont.lab.columns import DETAILS, FROM_TRACE, JUDGED, MEASURES, SETTLED, Labels, label
from kaladont.lab.log import LOG, Record, read_log, read_outline
from kaladont.lab.schema import PARAMETER_DEFAULTS, SEEDS, defaults_of, plain
from kaladont.wording import rounded
from kaladont.words.reading import Reading
from kaladont.words.rules import Rules

# Runs that agree in these answer the same question on the same list, so their values compare.
_PROBLEM = ["list", "decimals", *defaults_of(Rules), *defaults_of(Question), "_model"]
_NAMING = ["sample", "sample_seed", *defaults_of(Reading), *_PROBLEM[2:]]
_EFFECTS = {1: "longer", 0: "equal", -1: "shorter"}
_ADDED_LATER = (*columns.NEED_BASELINE, *FROM_TRACE)
_ALWAYS = [name for name in ("status", *MEASURES, *columns.TEXTS) if name not in _ADDED_LATER]
# The columns whose values say nothing alone, as "nt" does not.
_TAKE_WORDS = (
    *("start", "end", "first", "last", "require", "exclude", "weight", "pattern"),
    *("via", "avoid", "at_most", "at_least", "one_way"),
)
# Parameters that tell variants apart if they vary on one instance. The last two can do so only
# where a user's strategy has an option of that name.
_OPTIONS_IF_VARIED = ["time_limit", "weight", "group"]


class Results(NamedTuple):
    folder: Path
    outline: Record
    runs: pd.DataFrame
    pending: int  # runs of the study that the log lacks
    outdated: int  # runs in the log that the study no longer has
    varying: Sequence[str]  # the parameters that tell runs apart


def load_runs(path: StrPath) -> pd.DataFrame:
    """Return a study's runs, one a row, from its folder or its runs.jsonl.

    docs/experiments.md lists the columns. A run that was done again appears once, as last done.

    Args:
        path: The study's folder, or its log.

    >>> from tempfile import TemporaryDirectory
    >>> from kaladont.lab import run_study
    >>> study = {"source": {"toy": ["kasa", "saka"]}, "strategy": "greedy"}
    >>> with TemporaryDirectory() as folder:
    ...     runs = load_runs(run_study(study, folder).folder)
    >>> runs[["source", "strategy", "length"]].to_numpy().tolist()
    [['toy', 'greedy', 2]]
    """
    return public(read_results(path).runs)


def read_results(path: StrPath) -> Results:
    """Read a folder or a log. Without an outline beside it, every run of the log counts."""
    log = Path(path) if Path(path).suffix == ".jsonl" else Path(path, LOG)
    records = read_log(log)
    outline = (log.name == LOG and read_outline(log.parent)) or {
        "title": log.resolve().parent.name,
        "about": "",
        "tables": [],
        "figures": [],
        "runs": [{"id": name} for name in records],
    }
    planned = {entry["id"] for entry in outline["runs"]}
    entries = [entry for entry in outline["runs"] if entry["id"] in records]
    used = (key for entry in entries for key in records[entry["id"]]["parameters"])
    parameters = list(dict.fromkeys(["source", "strategy", *used]))
    if "seed" in parameters:
        parameters = list(dict.fromkeys([*parameters, *SEEDS]))

    runs = _table([records[entry["id"]] for entry in entries], entries, parameters)
    _compare_with_best(runs)
    _judge(runs)
    runs = runs.assign(**{name: runs[f"_{name}"] for name in JUDGED if name not in runs})
    if baseline := outline.get("baseline"):
        _compare_with_baseline(runs, baseline, outline.get("compare", "value"))
    pending, outdated = len(planned - records.keys()), len(records.keys() - planned)
    # An option that a strategy always has at one value tells no runs apart.
    fixed = {name for options in runs["_options"] for name in options}
    fixed -= {name for _, own in runs.groupby("strategy") for name in _varied_options(own)}
    varying = [p for p in parameters if p not in fixed and runs[p].nunique(dropna=False) > 1]
    return Results(log.parent, outline, runs, pending, outdated, varying)


def _table(
    records: Sequence[Record], entries: Sequence[Record], parameters: Sequence[str]
) -> pd.DataFrame:
    """Return a row for each record and its notes, with the names of its instance and variant."""
    blank = {key: _default(key) for key in parameters}
    blank |= dict.fromkeys(key for entry in entries for key in entry if key not in blank)
    blank |= dict.fromkeys(_ALWAYS)
    logged = list(map(_flat, records))
    rows = [blank | row | entry for row, entry in zip(logged, entries, strict=True)]
    runs = pd.DataFrame(rows, columns=None if rows else list(blank))

    traces = [tuple(map(tuple, record.get("trace", ()))) for record in records]
    runs["_trace"] = pd.Series(traces, dtype=object)
    runs["_options"] = pd.Series([_options(r["parameters"]) for r in records], dtype=object)
    # Without the notes, since one may have a parameter's name.
    inputs = pd.DataFrame(logged, columns=list(dict.fromkeys(_PROBLEM + _NAMING)))
    inputs["_model"] = ("as changed by " + runs["strategy"]).where(_has_changed_model(runs))
    runs["_instance"] = _instance_names(runs["source"], inputs[_NAMING], _alike(inputs, _PROBLEM))
    runs["_variant"] = variant_names(runs)
    return runs


def public(runs: pd.DataFrame) -> pd.DataFrame:
    """Return the runs without the columns that only reports read."""
    return runs.drop(columns=[*(f"_{name}" for name in JUDGED), "_options", "_best"])


def logged_name(name: str) -> str:
    """Return a strategy's name as the log has it, without its file's folder."""
    return Path(name).name if ".py:" in name else name


def matching(runs: pd.DataFrame, where: Mapping[str, Any]) -> "pd.Series[bool]":
    """Mark the runs that have, in each named column, the value or one of the values given."""
    kept = pd.Series(True, runs.index)
    for name, wanted in where.items():
        values = wanted if isinstance(wanted, list) else [wanted]
        column = with_columns(runs, [name])[name]
        if name == "strategy":
            values = [logged_name(str(value)) for value in values]
        kept &= column.isin(values) | (column.isna() & any(value is False for value in values))
    return kept


def with_columns(runs: pd.DataFrame, names: Iterable[str]) -> pd.DataFrame:
    """Add those of the named columns that no run has filled."""
    return runs.assign(**{name: _default(name) for name in names if name not in runs})


def _default(column: str) -> Any:
    """A log leaves out most parameters that have their default. An absent seed played no part."""
    return None if column == "seed" else _cell(plain(PARAMETER_DEFAULTS.get(column)))


def _flat(record: Record) -> dict[str, Any]:
    row = {k: v for k, v in record.items() if k != "format" and not isinstance(v, dict | list)}
    row |= {key: _cell(value) for key, value in record["parameters"].items()}
    if "seed" in row:  # which is all that some logs have
        row.setdefault("sample_seed" if "sample" in row else "strategy_seed", row["seed"])
    row |= {DETAILS + name: value for name, value in record.get("details", {}).items()}
    return row | {f"versions.{name}": v for name, v in record.get("versions", {}).items()}


def _options(parameters: Mapping[str, Any]) -> dict[str, Any]:
    """Return the parameters that are the strategy's own, but for its seed."""
    return {
        k: _cell(v) for k, v in parameters.items() if k not in PARAMETER_DEFAULTS and k not in SEEDS
    }


def _cell(value: Any) -> Any:
    if isinstance(value, dict):
        value = [f"{name}={item}" for name, item in value.items()]
    return " ".join(map(str, value)) or None if isinstance(value, list) else value


def _has_changed_model(runs: pd.DataFrame) -> "pd.Series[bool]":
    """Mark the runs that added constraints of their own, and so answer a question of their own."""
    return _numbers(runs, f"{DETAILS}changed_model") == 1


def _compare_with_best(runs: pd.DataFrame) -> None:
    for name in MEASURES.keys() & set(runs):
        runs[name] = _numbers(runs, name)
    instance, has_chain, bound = runs["_instance"], runs["length"] > 0, runs["bound"]
    chains = runs["value"].where(has_chain).groupby(instance)
    found = chains.transform("max")
    listed = _numbers(runs, f"{columns.LISTED}value").mask(_has_changed_model(runs))
    listed = listed.groupby(instance).transform("max")
    best = runs["_best"] = found.mask(listed > found, listed).fillna(listed).fillna(runs["value"])
    # Having no chain is logged as a value of 0, which must not rank with or above a chain's.
    is_misleading = ~has_chain & ((chains.transform("min") <= 0) | (listed < 0))
    value = runs["value"] = runs["value"].mask(is_misleading)

    says_none = runs["status"] == "infeasible"
    runs["_refuted"] = (bound < found) | (says_none & found.notna())
    runs["_best_known"] = listed.fillna(found)
    runs["_new_record"] = has_chain & (value > listed)
    runs["_conflict"] = (bound < listed) | (says_none & (listed.abs() > 0))
    runs["share"] = 100 * runs["length"] / runs["words"]
    runs["gap"] = difference(bound.mask(runs["_refuted"]), value)
    runs["shortfall"] = difference(best, value)
    # Below a best of 0, a chain lacks all that there is: its shortfall is 100%.
    whole = best.abs().where(best != 0, runs["shortfall"].replace(0, 1).where(has_chain))
    runs["shortfall_percent"] = 100 * runs["shortfall"] / whole


def _judge(runs: pd.DataFrame) -> None:
    """Add what each run's status is worth beside the others, and the times from its trace."""
    runs["status"] = runs["status"].mask(runs["_refuted"] & runs["status"].isin(SETTLED), "refuted")
    judged = []
    for run in with_columns(runs, ["time_limit"]).to_dict("records"):
        status, limit = run["status"], run["time_limit"]
        stopped = columns.timed_out(run["strategy"], status, run["seconds"], limit)
        outcome = columns.outcome_of(
            status, certified=run["certified"] is True, timed_out=stopped, refuted=run["_refuted"]
        )
        times = {"time_to_proof": run["seconds"] if status in SETTLED else None}
        if run["_trace"]:
            times |= columns.milestones(run["_trace"], run["_best"], limit)
        elif run["length"] > 0:  # logged without a trace, so only its end is known
            times["time_to_target"] = run["seconds"] if run["shortfall"] == 0 else None
        elif status not in columns.FAILURES:
            times["primal_integral"] = limit
        judged.append({"_timed_out": stopped, "_outcome": outcome, **times})
    kinds = {"_timed_out": bool, "_outcome": object} | dict.fromkeys(FROM_TRACE, float)
    for name, column in pd.DataFrame(judged, columns=list(kinds)).astype(kinds).items():
        if name not in runs:
            runs[name] = column


def _compare_with_baseline(
    runs: pd.DataFrame, baseline: str | Mapping[str, Any], compared: str
) -> None:
    value = _numbers(runs, compared)
    if isinstance(baseline, str):
        base, is_base = _numbers(runs, baseline), pd.Series(False, runs.index)
    else:
        # A run's baseline has the same problem, but for what the baseline itself sets.
        shared = PARAMETER_DEFAULTS.keys() - {"strategy", "time_limit", "repeat", "seed", *baseline}
        if not {"sample", "seed", "sample_seed"} & set(baseline):
            shared.add("sample_seed")
        is_base = matching(runs, baseline)
        base = value.where(is_base).groupby(_alike(runs, shared)).transform(exact_mean)
    runs["change"] = difference(value, base)
    runs["change_percent"] = 100 * runs["change"] / base.abs().where(base != 0)
    runs["effect"] = runs["change"].mask(is_base).map(np.sign).map(_EFFECTS.get)


def _alike(runs: pd.DataFrame, names: Iterable[str]) -> "pd.Series[str]":
    """Return a key that is equal for runs that agree in these columns, missing values included."""
    return pd.Series(map(repr, runs.filter(items=names).to_numpy().tolist()), dtype=object)


def _numbers(runs: pd.DataFrame, name: str) -> "pd.Series[float]":
    return pd.to_numeric(with_columns(runs, [name])[name], errors="coerce")


def difference(more: "pd.Series[float]", less: "pd.Series[float]") -> "pd.Series[float]":
    """Subtract as decimals, so that 26.1 less 26 is 0.1 and not 0.10000000000000142."""
    exact = [float(Decimal(str(a)) - Decimal(str(b))) for a, b in zip(more, less, strict=True)]
    return pd.Series(exact, more.index, (more - less).dtype)


def exact_mean(values: Iterable[float]) -> float:
    """Average numbers as the decimals that they print as, so that equal means compare equal.

    >>> exact_mean([0.1, 0.1, 0.1]), sum([0.1, 0.1, 0.1]) / 3
    (0.1, 0.10000000000000002)
    """
    known = [Decimal(str(value)) for value in values if not isnan(value)]
    return float(sum(known) / len(known)) if known else nan


# Values and runs as text, for tables, axes and titles.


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


def frequencies(column: "pd.Series[Any]") -> str:
    """Say how often each value occurs, as in "3 optimal, 1 feasible"."""
    return ", ".join(f"{n:,} {text(value)}" for value, n in column.value_counts().items())


def _instance_names(sources: pd.Series, inputs: pd.DataFrame, problems: pd.Series) -> pd.Series:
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


def variant_names(
    runs: pd.DataFrame, shown: Collection[str] = (), labels: Labels | None = None
) -> pd.Series:
    """Name each run's strategy, with the options in which its runs differ, as "ilp (solver cbc)".

    Seeds make no variant. Nor do the options in `shown`, which a table gives in columns of their
    own. If more than two options vary, a name leaves out those that have their commonest value.
    """
    labels, names = labels or {}, runs["strategy"].astype(object)
    for strategy, own in runs.groupby("strategy"):
        options = {k: v for k, v in _varied_options(own).items() if k not in shown}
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


def _varied_options(runs: pd.DataFrame) -> dict[str, pd.Series]:
    """Return, as text, each option in which the runs of one strategy differ.

    A run that was logged before an option existed has no value for it.
    """
    texts = [{name: exact_text(value) for name, value in own.items()} for own in runs["_options"]]
    options = pd.DataFrame(texts, runs.index, dtype=object)
    for name in runs.columns.intersection(_OPTIONS_IF_VARIED):
        if runs.groupby("_instance")[name].nunique().max() > 1:
            options[name] = runs[name].map(exact_text)
    return {name: values.dropna() for name, values in options.items() if values.nunique() > 1}
