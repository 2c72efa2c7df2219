"""A study's report: a CSV, pages in Markdown and HTML, and tables and figures for LaTeX."""

import re
from base64 import b64encode
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd
from jinja2 import Environment, PackageLoader, StrictUndefined

from kaladont.errors import InputError
from kaladont.files import StrPath, write_files
from kaladont.lab import views
from kaladont.lab.charts.over_time import draw_counts, draw_traces
from kaladont.lab.charts.sheet import Chart, Sheet
from kaladont.lab.charts.spreads import draw_spread
from kaladont.lab.columns import DETAILS, FAILURES, LISTED, label
from kaladont.lab.latex import escaped, latex_table
from kaladont.lab.naming import exact_text, frequencies, instance_labels, variant_names
from kaladont.lab.results import Results, logged_name, matching, public, read_results, with_columns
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
    >>> study = {"source": {"toy": ["kava", "vaza"]}}
    >>> with TemporaryDirectory() as folder:
    ...     report = write_report(run_study(study, folder).folder)
    >>> "report.html" in [file.name for file in report.files]
    True
    """
    results = read_results(path)
    folder, outline, runs = results.folder, results.outline, results.runs
    if runs.empty:
        raise InputError(f"{folder} has no finished run yet. Run the study first.")
    warnings = list(_cautions(results))
    contents = _Contents(results, warnings)
    charts = list(contents.charts())
    tables = [*contents.tables(), *contents.tests(), *contents.failures(), _provenance(runs)]
    page = {
        "title": outline["title"],
        "paragraphs": [p.strip() for p in outline["about"].split("\n\n") if p.strip()],
        "tally": _tally(runs),
        "warnings": warnings,
        "charts": charts,
        "summaries": tables,
    }

    table = public(runs.drop(columns="trace") if runs["trace"].equals(runs["_trace"]) else runs)
    markdown = _render("report.md", page)
    files: dict[str, str | bytes] = {
        "runs.csv": to_csv(table.round(6).convert_dtypes()),
        "report.md": markdown,
        "report.html": _render("report.html", page),
        **{f"figure-{n}.svg": chart.svg for n, chart in enumerate(charts, 1)},
    }
    written = _replace(folder, files, r"figure-\d+\.svg")

    name = re.sub(r"[^A-Za-z0-9]+", "-", folder.resolve().name)
    letters = sorted(letter for letter in set(markdown) if not escaped(letter).isascii())
    files = {
        "report.tex": f"{_OURS}\n" + _render("report.tex", page | {"letters": letters}),
        **{f"figure-{n}.pdf": chart.pdf for n, chart in enumerate(charts, 1)},
        **{f"table-{n}.tex": latex_table(t, f"tab:{name}-{n}") for n, t in enumerate(tables, 1)},
    }
    if _is_ours(folder / "paper"):
        written += _replace(folder / "paper", files, r"figure-\d+\.pdf|table-\d+\.tex")
    else:
        warnings.append(f"No LaTeX is written, as {folder / 'paper'} is not kaladont's. Move it.")
    return Report(written, warnings)


class _Contents:
    """Makes the views that a study asks for, or the default ones, and warns of any left out."""

    def __init__(self, results: Results, warnings: list[str]) -> None:
        self._runs, self._outline, self._warnings = results.runs, results.outline, warnings
        labels = self._outline.get("labels", {})
        self._labels = {logged_name(name): shown for name, shown in labels.items()}
        varying = results.varying
        self._copies = [name for name in varying if name in (*SEEDS, "repeat")]
        self._factors = [name for name in varying if name not in self._copies] or ["strategy"]

    def charts(self) -> Iterator[Chart]:
        baseline = self._outline.get("baseline") or ""
        against = label(baseline, self._labels) if isinstance(baseline, str) else spell(baseline)
        strategies = list(variant_names(self._runs, labels=self._labels).unique())
        default = views.default_figures(self._runs, self._factors)
        for name, figure in self._asked("figure", default):
            paint = _PAINTERS.get(figure.kind or "", draw_spread)
            sheet = Sheet(figure, self._labels, against.replace('"', ""), strategies)
            try:
                if chart := sheet.draw(paint, self._chosen(figure)):
                    yield chart
                else:
                    self._warnings.append(f"{name} is left out. No run has values.")
            except InputError as error:  # a missing font should not cost the tables
                self._warnings.append(f"{name} is left out. {error}")

    def tables(self) -> Iterator[Summary]:
        for name, table in self._asked("table", views.default_tables(self._runs, self._factors)):
            if (chosen := self._chosen(table)).empty:
                self._warnings.append(f"{name} is left out: no run matches it.")
            else:
                yield summarise(chosen, table, self._labels)

    def tests(self) -> Iterator[Summary]:
        default = [] if self._outline["tables"] else views.default_tests(self._runs)
        for name, test in self._asked("test", default):
            runs = self._chosen(test)
            known = list(runs["strategy"].unique())
            sides = [self._variants(runs, strategy) for strategy in test.strategies]
            if [] in sides:
                missing, others = test.strategies[sides.index([])], ", ".join(known) or "none"
                why = f"it has no runs of {missing!r}, only of {others}"
                self._warnings.append(f"{name} is left out: {why}.")
                continue
            for first in sides[0]:
                rivals = [s for s in dict.fromkeys(chain(*sides[1:] or [known])) if s != first]
                if table := paired_table(runs, test, first, rivals, self._labels):
                    yield table
                else:
                    self._warnings.append(f"{name} is left out: {first} meets no other.")

    def failures(self) -> Iterator[Summary]:
        seed = self._runs.get("seed")
        copies = [c for c in self._copies if c == "seed" or not self._runs[c].equals(seed)]
        where = {"status": list(FAILURES)}
        table = views.Table(self._factors + copies, ["status", "error"], (), where, "Failed runs")
        if not (failed := self._chosen(table)).empty:
            yield summarise(failed, table, self._labels)

    def _asked(self, kind: str, default: Sequence[views.View]) -> list[tuple[str, Any]]:
        """Return the study's views of one kind, or else the default ones, each with its name."""
        asked = [views.VIEWS[kind](**view) for view in self._outline.get(f"{kind}s", [])]
        return [(f"{kind.title()} {n}", view) for n, view in enumerate(asked or default, 1)]

    def _chosen(self, view: views.View) -> pd.DataFrame:
        """Return a view's runs, labelled, with each variant of a strategy by its own name."""
        runs = with_columns(self._runs[matching(self._runs, view.where)], views.columns_of(view))
        parting = views.columns_of(view, parting=True)
        named = {"strategy": variant_names(runs, parting, self._labels)}
        named["source"] = runs["source"].map(lambda name: self._labels.get(name, name))
        named["_instance"] = instance_labels(runs, self._labels)
        named["_variant"] = variant_names(runs, labels=self._labels)
        named["status"] = runs["_outcome"]
        for name in ("instance", "variant"):
            if runs[name].equals(runs[f"_{name}"]):  # and so is not a column of the user's
                named[name] = named[f"_{name}"]
        return runs.assign(**named)

    def _variants(self, runs: pd.DataFrame, name: str) -> list[str]:
        """Return the variants that a strategy's name, a variant's name or a label stands for."""
        logged, name = self._runs.loc[runs.index], logged_name(name)
        is_meant = (logged["_variant"] == name) | (runs["strategy"] == name)
        if not is_meant.any():
            is_meant = logged["strategy"].map(lambda own: name in (own, self._labels.get(own)))
        return list(runs["strategy"][is_meant.astype(bool)].unique())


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


def _render(name: str, page: dict[str, object]) -> str:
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
    return environment.get_template(f"{name}.jinja").render(page)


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
