"""A study's report: a CSV, a Markdown page with its figures, and one self-contained HTML page."""

import re
from base64 import b64encode
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import pandas as pd
from jinja2 import Environment, PackageLoader, StrictUndefined

from kaladont.errors import InputError
from kaladont.files import StrPath, write_files
from kaladont.lab.charts import Chart, draw
from kaladont.lab.columns import DETAILS, FAILURES, label
from kaladont.lab.parameters import SEEDS
from kaladont.lab.results import Results, matching, public, read_results, with_columns
from kaladont.lab.schema import spell
from kaladont.lab.summaries import Summary, summarise
from kaladont.lab.views import Figure, Table, columns_of
from kaladont.lab.wording import counted, is_numeric
from kaladont.spreadsheet import to_csv


class Report(NamedTuple):
    files: Sequence[Path]
    warnings: Sequence[str]


def write_report(path: StrPath) -> Report:
    """Write runs.csv, report.md, report.html and figure-N.svg beside a study's log."""
    results = read_results(path)
    folder, outline, runs = results.folder, results.outline, results.runs
    if runs.empty:
        raise InputError(f"{folder} has no finished run yet. Run the study first.")
    varying = [name for name in results.parameters if runs[name].nunique(dropna=False) > 1]
    factors = [name for name in varying if name not in (*SEEDS, "repeat")] or ["strategy"]
    warnings = _warnings(results)

    figures = [Figure(**view) for view in outline["figures"]] or _usual_figures(runs, factors)
    charts = _charts(results, figures, warnings)
    summaries = []
    for number, table in enumerate([Table(**view) for view in outline["tables"]], 1):
        if (chosen := _chosen(runs, table)).empty:
            warnings.append(f"Table {number} is left out: no run matches it.")
        else:
            summaries.append(summarise(chosen, table))
    summaries = summaries or [summarise(runs, Table(factors))]
    if not (failed := runs[runs["status"].isin(FAILURES)]).empty:
        failures = Table(
            [n for n in varying if n not in SEEDS[1:]] or factors,
            ["status", "error"],
            heading="Failed runs",
        )
        summaries.append(summarise(failed, failures))

    status = runs.drop_duplicates("id")["status"]  # a run has a row for each set of notes
    page = {
        "title": outline["title"],
        "paragraphs": [p.strip() for p in outline["about"].split("\n\n") if p.strip()],
        "tally": f"{len(status):,} run{'s' * (len(status) != 1)}: {counted(status)}.",
        "warnings": warnings,
        "charts": charts,
        "summaries": [*summaries, _provenance(runs)],
    }
    files: dict[StrPath, str | bytes] = {
        folder / "runs.csv": to_csv(public(runs).drop(columns="trace").round(6).convert_dtypes()),
        folder / "report.md": _render("report.md", page),
        folder / "report.html": _render("report.html", page),
    }
    files |= {folder / f"figure-{n}.svg": chart.svg for n, chart in enumerate(charts, 1)}
    write_files(files)
    for old in folder.glob("figure-*.svg"):
        if old not in files and old.stem.removeprefix("figure-").isdecimal():
            old.unlink()
    return Report(list(map(Path, files)), warnings)


def _chosen(runs: pd.DataFrame, view: Table | Figure) -> pd.DataFrame:
    return with_columns(runs[matching(runs, view.where)], columns_of(view))


def _usual_figures(runs: pd.DataFrame, factors: Sequence[str]) -> list[Figure]:
    """Put a swept number on the x axis if there is one, and otherwise compare strategies."""
    swept = [name for name in factors if is_numeric(runs[name]) and runs[name].nunique() > 2]
    x = swept[:1] or [name for name in factors if name not in ("source", "sample", "overlap")]
    series = [name for name in factors if name not in x]
    x, series = (x, series) if x else (series, x)
    if swept[:1] == ["sample"]:
        x = ["words"]  # which the whole list has too
    return [Figure(x, "length", series), Figure(x, "seconds", series, log=["y"])]


def _charts(results: Results, figures: Sequence[Figure], warnings: list[str]) -> list[Chart]:
    baseline = results.outline.get("baseline") or ""
    against = label(baseline) if isinstance(baseline, str) else spell(baseline).replace('"', "")
    charts = []
    for number, figure in enumerate(figures, 1):
        try:
            chart, why = draw(_chosen(results.runs, figure), figure, against), "No run has values."
        except InputError as error:  # a missing font should not cost the tables
            chart, why = None, str(error)
        if chart:
            charts.append(chart)
        else:
            warnings.append(f"Figure {number} is left out. {why}")
    return charts


def _warnings(results: Results) -> list[str]:
    runs, warnings = results.runs, []
    if results.pending:
        warnings.append(f"The study is unfinished: {results.pending:,} more to run.")
    if results.outdated:
        warnings.append(
            f"Left out, as no longer part of the study: {results.outdated:,} of the log's runs."
        )
    versions = runs.filter(regex=r"^versions\.")
    if mixed := [name.partition(".")[2] for name in versions if versions[name].nunique() > 1]:
        warnings.append(
            f"This report mixes code versions of {', '.join(mixed)}. "
            "Run the study with --force to make them one."
        )
    if runs["cpu"].nunique() > 1:
        warnings.append("The runs were on different processors, so their times do not compare.")
    return warnings


def _provenance(runs: pd.DataFrame) -> Summary:
    used = {name.partition(".")[2]: runs[name] for name in runs.filter(regex=r"^versions\.")}
    if {solver := f"{DETAILS}solver", version := f"{DETAILS}solver_version"} <= set(runs):
        used |= {f"solver {name}": group for name, group in runs.groupby(solver)[version]}
    rows = [
        [name, "; ".join(map(str, values.dropna().unique()))]
        for name, values in (used | {"processor": runs["cpu"]}).items()
    ]
    return Summary("Code and machine", ["part", "version"], [False, False], rows)


def _render(name: str, page: dict[str, object]) -> str:
    is_html = name.endswith(".html")
    environment = Environment(
        loader=PackageLoader("kaladont.lab"),
        autoescape=is_html,
        finalize=None if is_html else _markdown_text,
        undefined=StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters["base64"] = lambda data: b64encode(data).decode()
    return environment.get_template(f"{name}.jinja").render(page)


def _markdown_text(value: object) -> str:
    r"""Escape whatever Markdown or GitHub would act on.

    >>> print(_markdown_text("- a|b\n<i> $x$, -3"))
    \- a\|b \<i\> \$x\$, -3
    """
    escaped = re.sub(r"[\\`*_\[\]<>|$&~#]", r"\\\g<0>", " ".join(str(value).split()))
    return re.sub(r"^(\d*)((?<=\d)[.)](?= )|(?<!\d)[-+](?!\d))", r"\1\\\2", escaped)
