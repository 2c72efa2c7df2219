"""A study's folder as a DataFrame, with the columns that compare one run with another."""

from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from kaladont.files import StrPath
from kaladont.graph.question import Question
from kaladont.lab import columns
from kaladont.lab.columns import DETAILS, FAILURES, FROM_TRACE, JUDGED, MEASURES, SETTLED
from kaladont.lab.log import LOG, Record, read_log, read_outline
from kaladont.lab.naming import instance_names, variant_names, varied_options
from kaladont.lab.schema import PARAMETER_DEFAULTS, SEEDS, defaults_of, plain
from kaladont.words.reading import Reading
from kaladont.words.rules import Rules

# Runs that agree in these answer the same question on the same list, so their values compare.
_PROBLEM = ["list", "decimals", *defaults_of(Rules), *defaults_of(Question), "_model"]
_NAMING = ["sample", "sample_seed", *defaults_of(Reading), *_PROBLEM[2:]]
_EFFECTS = {1: "longer", 0: "equal", -1: "shorter"}
_ADDED_LATER = (*columns.NEED_BASELINE, *FROM_TRACE)
_ALWAYS = [name for name in ("status", *MEASURES, *columns.TEXTS) if name not in _ADDED_LATER]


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
    >>> study = {"source": {"toy": ["kava", "vaza"]}}
    >>> with TemporaryDirectory() as folder:
    ...     runs = load_runs(run_study(study, folder).folder)
    >>> runs[["source", "strategy", "length"]].to_numpy().tolist()
    [['toy', 'exact', 2]]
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
    for name in JUDGED:
        if name not in runs:
            runs[name] = runs[f"_{name}"]
    if baseline := outline.get("baseline"):
        _compare_with_baseline(runs, baseline, outline.get("compare", "value"))
    pending, outdated = len(planned - records.keys()), len(records.keys() - planned)
    # An option that a strategy always has at one value tells no runs apart.
    fixed = {name for options in runs["_options"] for name in options}
    fixed -= {name for _, own in runs.groupby("strategy") for name in varied_options(own)}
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
    runs["_instance"] = instance_names(runs["source"], inputs[_NAMING], _alike(inputs, _PROBLEM))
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
        elif status not in FAILURES:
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
        base = value.where(is_base).groupby(_alike(runs, shared)).transform(columns.exact_mean)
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


# Complete whenever the run ends, or defined up to the time limit.
_NEVER_CUT_SHORT = (*columns.OF_THE_LIST, "primal_integral", "peak_mb")


def is_result(column: str) -> bool:
    """Say whether a column depends on the strategy, and not only on the instance."""
    return column.startswith(DETAILS) or (column in MEASURES and column not in columns.OF_THE_LIST)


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
        if column in columns.MAY_NEVER_COME:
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
    return never if column in columns.MAY_NEVER_COME else "met the time limit"
