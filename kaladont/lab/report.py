"""A study's report: a CSV, pages in Markdown and HTML, and tables and figures for LaTeX."""

import re
from base64 import b64encode
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd
from jinja2 import Environment, PackageLoader, StrictUndefined, Template

from kaladont.errors import InputError
from kaladont.files import StrPath, write_files
from kaladont.lab import views
from kaladont.lab.charts import Chart, Sheet, draw_spread
from kaladont.lab.columns import DETAILS, FAILURES, LISTED, Labels, label
from kaladont.lab.latex import escaped, latex_table
from kaladont.lab.over_time import draw_counts, draw_traces
from kaladont.lab.results import (
    Results,
    exact_text,
    frequencies,
    logged_name,
    matching,
    public,
    read_results,
    variant_names,
    with_columns,
)
from kaladont.lab.schema import SEEDS, spell
from kaladont.lab.tables import Summary, paired_table, summarise
from kaladont.spreadsheet import to_csv
from kaladont.wording import counted

_OURS = "% Written by kaladont."  # how paper/report.tex begins
_PAINTERS = {"trace": draw_traces, "profile": draw_counts, "solved": draw_counts}
_MOST_NAMED = 5  # instances, in the notes of one kind


class Report(NamedTuple):
    files: Sequence[Path]
    warnings: Sequence[str]


def write_report(path: StrPath) -> Report:
    """Write beside a study's log: runs.csv, report.md, report.html, figure-N.svg, and paper/.

    paper/ holds table-N.tex, figure-N.pdf, and report.tex, a document that shows them all.

    Args:
        path: The study's folder, or its log.

    >>> from tempfile import TemporaryDirectory
    >>> from kaladont.lab import run_study
    >>> study = {"source": {"toy": ["kava", "vaza"]}, "strategy": "greedy"}
    >>> with TemporaryDirectory() as folder:
    ...     report = write_report(run_study(study, folder).folder)
    >>> "report.html" in [file.name for file in report.files]
    True
    """
    results = read_results(path)
    folder, outline, runs = results.folder, results.outline, results.runs
    if runs.empty:
        raise InputError(f"{folder} has no finished run yet. Run the study first.")
    charts, tables, left_out = _contents(results)
    warnings = [*_cautions(results), *left_out]
    page = {
        "title": outline["title"],
        "paragraphs": [p.strip() for p in outline["about"].split("\n\n") if p.strip()],
        "tally": _tally(runs),
        "warnings": warnings,
        "charts": charts,
        "summaries": tables,
    }

    table = public(runs.drop(columns="trace") if runs["trace"].equals(runs["_trace"]) else runs)
    markdown = _template("report.md").render(page)
    files: dict[str, str | bytes] = {
        "runs.csv": to_csv(table.round(6).convert_dtypes()),
        "report.md": markdown,
        "report.html": _template("report.html").render(page),
        **{f"figure-{n}.svg": chart.svg for n, chart in enumerate(charts, 1)},
    }
    written = _replace(folder, files, r"figure-\d+\.svg")

    name = re.sub(r"[^A-Za-z0-9]+", "-", folder.resolve().name)
    letters = sorted(letter for letter in set(markdown) if not escaped(letter).isascii())
    files = {
        "report.tex": f"{_OURS}\n" + _template("report.tex").render(page, letters=letters),
        **{f"figure-{n}.pdf": chart.pdf for n, chart in enumerate(charts, 1)},
        **{f"table-{n}.tex": latex_table(t, f"tab:{name}-{n}") for n, t in enumerate(tables, 1)},
    }
    if _is_ours(folder / "paper"):
        written += _replace(folder / "paper", files, r"figure-\d+\.pdf|table-\d+\.tex")
    else:
        warnings.append(f"No LaTeX is written, as {folder / 'paper'} is not kaladont's. Move it.")
    return Report(written, warnings)


def _contents(results: Results) -> tuple[list[Chart], list[Summary], list[str]]:
    """Make the views that a study asks for, or else the default ones. Warn of any left out."""
    runs, outline = results.runs, results.outline
    labels = {logged_name(name): shown for name, shown in outline.get("labels", {}).items()}
    baseline = outline.get("baseline") or ""
    against = label(baseline, labels) if isinstance(baseline, str) else spell(baseline)
    strategies = list(variant_names(runs, labels=labels).unique())
    copies = [name for name in results.varying if name in (*SEEDS, "repeat")]
    factors = [name for name in results.varying if name not in copies] or ["strategy"]
    defaults: dict[str, Sequence[views.View]] = {
        "figure": views.default_figures(runs, factors),
        "table": views.default_tables(runs, factors),
        "test": [] if outline["tables"] else views.default_tests(runs),
    }

    charts, tables, left_out = [], [], []
    for kind, default in defaults.items():
        asked = [views.VIEWS[kind](**view) for view in outline.get(f"{kind}s", [])]
        for number, view in enumerate(asked or default, 1):
            try:
                if (chosen := _chosen(runs, view, labels)).empty:
                    raise InputError("no run matches it.")
                if isinstance(view, views.Figure):
                    sheet = Sheet(view, labels, against.replace('"', ""), strategies)
                    charts.append(sheet.draw(_PAINTERS.get(view.kind or "", draw_spread), chosen))
                elif isinstance(view, views.Table):
                    tables.append(summarise(chosen, view, labels))
                else:
                    tables += _tests(chosen, view, runs.loc[chosen.index], labels)
            except InputError as error:  # a missing font, say, should not cost the rest
                left_out.append(f"{kind.title()} {number} is left out: {error}")

    copies = [name for name in copies if name == "seed" or not runs[name].equals(runs.get("seed"))]
    where = {"status": list(FAILURES)}
    failures = views.Table(factors + copies, ["status", "error"], (), where, "Failed runs")
    if not (failed := _chosen(runs, failures, labels)).empty:
        tables.append(summarise(failed, failures, labels))
    return charts, [*tables, _provenance(runs)], left_out


def _chosen(runs: pd.DataFrame, view: views.View, labels: Labels) -> pd.DataFrame:
    """Return a view's runs, labelled, with each variant of a strategy by its own name."""

    def instance(name: str, source: str) -> str:
        if name in labels or not name.startswith(source):
            return labels.get(name, name)
        return labels.get(source, source) + name.removeprefix(source)

    runs = with_columns(runs[matching(runs, view.where)], views.columns_of(view))
    named = {
        "strategy": variant_names(runs, views.columns_of(view, views.PARTING), labels),
        "source": [labels.get(name, name) for name in runs["source"]],
        "status": runs["_outcome"],
        "_instance": list(map(instance, runs["_instance"], runs["source"])),
        "_variant": variant_names(runs, labels=labels),
    }
    for name in ("instance", "variant"):
        if runs[name].equals(runs[f"_{name}"]):  # and so is not a column of the user's
            named[name] = named[f"_{name}"]
    return runs.assign(**named)


def _tests(
    runs: pd.DataFrame, test: views.PairedTest, unlabelled: pd.DataFrame, labels: Labels
) -> Iterator[Summary]:
    """Yield a table for each variant that the test's first name stands for."""
    known, sides = list(runs["strategy"].unique()), []
    for name in map(logged_name, test.strategies):
        is_meant = (unlabelled["_variant"] == name) | (runs["strategy"] == name)
        if not is_meant.any():
            is_meant = [name in (own, labels.get(own)) for own in unlabelled["strategy"]]
        if not any(is_meant):
            raise InputError(f"it has no runs of {name!r}, only of {', '.join(known)}.")
        sides.append(runs["strategy"][is_meant].unique())
    rivals = dict.fromkeys(chain(*sides[1:]) if sides[1:] else known)
    for first in sides[0]:
        yield paired_table(runs, test, first, [name for name in rivals if name != first], labels)


def _tally(runs: pd.DataFrame) -> str:
    outcomes = runs.drop_duplicates("id")["_outcome"]  # a run has a row for each set of notes
    instances = runs["_instance"].nunique()
    on = f" on {instances:,} instances" if 1 < instances < len(outcomes) else ""
    tally = f"{counted(len(outcomes), 'run')}{on}: {frequencies(outcomes)}."
    if outcomes.str.startswith("claimed").any():
        tally += " A claim is the strategy's own word; a certified result has a checked proof."
    return tally


def _is_ours(paper: Path) -> bool:
    """Say whether a folder is new or empty, or was filled by an earlier report."""
    try:
        paper.mkdir(exist_ok=True)
        if not any(paper.iterdir()):
            return True
        return (paper / "report.tex").read_bytes().startswith(_OURS.encode())
    except OSError:
        return False


def _replace(folder: Path, files: Mapping[str, str | bytes], numbered: str) -> list[Path]:
    """Write files into a folder, and remove the numbered ones that an earlier report left."""
    write_files({folder / name: content for name, content in files.items()})
    for old in folder.iterdir():
        if old.name not in files and re.fullmatch(numbered, old.name):
            old.unlink()
    return [folder / name for name in files]


def _provenance(runs: pd.DataFrame) -> Summary:
    used = {name.partition(".")[2]: runs[name] for name in runs.filter(regex=r"^versions\.")}
    if {solver := f"{DETAILS}solver", version := f"{DETAILS}solver_version"} <= set(runs):
        used |= {f"solver {name}": group for name, group in runs.groupby(solver)[version]}
    rows = [
        [name, "; ".join(map(str, values.dropna().unique()))]
        for name, values in (used | {"processor": runs["cpu"]}).items()
    ]
    return Summary("Code and machine", ["part", "version"], [False, False], rows)


@cache
def _template(name: str) -> Template:
    environment = Environment(
        loader=PackageLoader("kaladont.lab"),
        autoescape=name.endswith(".html"),
        finalize={".md": _markdown_text, ".tex": escaped}.get(Path(name).suffix),
        undefined=StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters["base64"] = lambda data: b64encode(data).decode()
    environment.filters["code_point"] = lambda letter: f"{ord(letter):04X}"
    return environment.get_template(f"{name}.jinja")


def _markdown_text(value: object) -> str:
    r"""Escape whatever Markdown or GitHub would act on.

    >>> print(_markdown_text("- a|b\n<i> $x$, -3"))
    \- a\|b \<i\> \$x\$, -3
    """
    escaped = re.sub(r"[\\`*_\[\]<>|$&~#]", r"\\\g<0>", " ".join(str(value).split()))
    return re.sub(r"^(\d*)((?<=\d)[.)](?= )|(?<!\d)[-+](?!\d))", r"\1\\\2", escaped)


def _cautions(results: Results) -> Iterator[str]:
    """Tell of whatever would mislead a reader of the tables."""
    runs = results.runs.drop_duplicates("id")
    for mark in ("refuted", "conflict", "new_record"):
        # Each instance is told of by its best run, or by a certified one among equals.
        marked = runs[runs[f"_{mark}"]].sort_values(["value", "certified"], ascending=False)
        named = marked.drop_duplicates("_instance")
        for run in named.sort_index().head(_MOST_NAMED).to_dict("records"):
            yield _surprise(mark, run, runs)
        if len(named) > _MOST_NAMED:
            yield f"And {len(named) - _MOST_NAMED:,} more: see `{mark}` in runs.csv."
    if (listed := runs.get(f"{LISTED}value")) is not None and listed.isna().any():
        lacking = counted(runs["_instance"][listed.isna()].nunique(), "instance")
        yield f"The table of best known values lacks {lacking}. There the study's best counts."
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


def _surprise(mark: str, run: Mapping[Any, Any], runs: pd.DataFrame) -> str:
    """Say how a run disagrees with another, or with the table of best known values."""
    who, bound = f"on {run['_instance']}, {run['_variant']}", run["bound"]
    limit = "a verdict of no chain" if pd.isna(bound) else f"a bound of {exact_text(bound)}"
    value, known = exact_text(float(run["value"])), exact_text(float(run["_best_known"]))
    if mark == "new_record":
        return f"New record: {who} found {value}, where the best known was {known}."
    if mark == "conflict":
        return (
            f"Conflict: {who} {'certified' if run['certified'] is True else 'claimed'} {limit}, "
            f"but the best known value is {known}. "
            "Check that the table is for the same instance and question."
        )
    rivals = runs[(runs["_instance"] == run["_instance"]) & (runs["length"] > 0)]
    best = rivals.loc[rivals["value"].idxmax()]
    found = f"{best['_variant']} found a chain worth {exact_text(float(best['value']))}"
    return f"False bound: {who} gave {limit}, but {found}."


def _versions(runs: pd.DataFrame, code: dict[str, dict[str, str]]) -> Iterator[str]:
    """Tell of users' strategies that were edited after their runs, and of any other mixture."""
    logged = runs.filter(regex=r"^versions\.").rename(columns=lambda name: name.partition(".")[2])
    for strategy, versions in code.items():
        then = logged[runs["strategy"] == strategy].filter(items=versions)
        if stale := (then.notna() & (then != pd.Series(versions)[then.columns])).any(axis=1).sum():
            yield (
                f"{strategy} has been edited since {stale:,} of its runs. "
                "`kaladont experiment run --changed` redoes them."
            )
    users = {name for versions in code.values() for name in versions}
    if mixed := [name for name in logged if logged[name].nunique() > 1 and name not in users]:
        yield (
            f"This report mixes code versions of {', '.join(mixed)}. "
            "`kaladont experiment run --force` redoes every run."
        )
