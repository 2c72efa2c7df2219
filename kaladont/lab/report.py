"""A study's report: a CSV, pages in Markdown and HTML, and tables and figures for LaTeX."""

import re
from base64 import b64encode
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd
from jinja2 import Environment, PackageLoader, StrictUndefined

from kaladont.errors import InputError
from kaladont.files import StrPath, write_files
from kaladont.lab.charts import Chart, draw
from kaladont.lab.columns import DETAILS, FAILURES, LISTED, label
from kaladont.lab.default_views import default_figures, default_tables, default_tests
from kaladont.lab.latex import escaped, latex_table
from kaladont.lab.naming import (
    exact_text,
    frequencies,
    instance_labels,
    variant_names,
    varied_options,
)
from kaladont.lab.results import Results, logged_name, matching, public, read_results, with_columns
from kaladont.lab.schema import SEEDS, spell
from kaladont.lab.tables import Summary, paired_table, summarise
from kaladont.lab.views import Figure, PairedTest, Table, columns_of
from kaladont.spreadsheet import to_csv
from kaladont.wording import counted

_OURS = "% Written by kaladont."  # how paper/report.tex begins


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
    warnings = list(cautions(results))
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
        varying = [p for p in results.parameters if self._runs[p].nunique(dropna=False) > 1]
        # An option that a strategy always has at one value tells no runs apart.
        fixed = {name for options in self._runs["_options"] for name in options}
        for _, own in self._runs.groupby("strategy"):
            fixed -= varied_options(own).keys()
        varying = [name for name in varying if name not in fixed]
        self._copies = [name for name in varying if name in (*SEEDS, "repeat")]
        self._factors = [name for name in varying if name not in self._copies] or ["strategy"]

    def charts(self) -> Iterator[Chart]:
        baseline = self._outline.get("baseline") or ""
        if isinstance(baseline, str):
            against = label(baseline, self._labels)
        else:
            against = spell(baseline).replace('"', "")
        strategies = list(variant_names(self._runs, labels=self._labels).unique())
        asked = [Figure(**view) for view in self._outline["figures"]]
        for number, figure in enumerate(asked or default_figures(self._runs, self._factors), 1):
            try:
                chart = draw(self._chosen(figure), figure, against, self._labels, strategies)
                why = "No run has values."
            except InputError as error:  # a missing font should not cost the tables
                chart, why = None, str(error)
            if chart:
                yield chart
            else:
                self._warnings.append(f"Figure {number} is left out. {why}")

    def tables(self) -> list[Summary]:
        summaries = []
        for number, table in enumerate([Table(**view) for view in self._outline["tables"]], 1):
            if (chosen := self._chosen(table)).empty:
                self._warnings.append(f"Table {number} is left out: no run matches it.")
            else:
                summaries.append(summarise(chosen, table, self._labels))
        default = [] if summaries else default_tables(self._runs, self._factors)
        return summaries + [summarise(self._chosen(t), t, self._labels) for t in default]

    def tests(self) -> Iterator[Summary]:
        asked = [PairedTest(**view) for view in self._outline.get("tests", [])]
        default = [] if self._outline["tables"] else default_tests(self._runs)
        for number, test in enumerate(asked or default, 1):
            runs = self._chosen(test)
            sides = [self._variants(runs, name) for name in test.strategies]
            if missing := [name for name, s in zip(test.strategies, sides, strict=True) if not s]:
                known = ", ".join(runs["strategy"].unique()) or "none"
                why = f"it has no runs of {missing[0]!r}, only of {known}"
                self._warnings.append(f"Test {number} is left out: {why}.")
                continue
            rivals = list(chain(*sides[1:]) if sides[1:] else runs["strategy"].unique())
            for first in sides[0]:
                others = [name for name in dict.fromkeys(rivals) if name != first]
                if table := paired_table(runs, test, first, others, self._labels):
                    yield table
                else:
                    self._warnings.append(f"Test {number} is left out: {first} meets no other.")

    def failures(self) -> Iterator[Summary]:
        seed = self._runs.get("seed")
        copies = [c for c in self._copies if c == "seed" or not self._runs[c].equals(seed)]
        where = {"status": list(FAILURES)}
        table = Table([*self._factors, *copies], ["status", "error"], (), where, "Failed runs")
        if not (failed := self._chosen(table)).empty:
            yield summarise(failed, table, self._labels)

    def _chosen(self, view: Table | Figure | PairedTest) -> pd.DataFrame:
        """Return a view's runs, labelled, with each variant of a strategy by its own name."""
        runs = with_columns(self._runs[matching(self._runs, view.where)], columns_of(view))
        parting = [getattr(view, key, ()) for key in ("rows", "columns", "x", "series")]
        named = {"strategy": variant_names(runs, list(chain(*parting)), self._labels)}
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


_MOST_NAMED = 5
_RECORD = "New record: on {instance}, {variant} found {value}, where the best known was {listed}."
_CONFLICT = (
    "Conflict: on {instance}, {variant} {verb} {limit}, but the best known value is {listed}. "
    "Check that the table is for the same instance and question."
)


def cautions(results: Results) -> Iterator[str]:
    runs = results.runs.drop_duplicates("id")
    yield from _first_few(_refutations(runs), "refuted")
    yield from _first_few(_against_table(runs[runs["_conflict"]], _CONFLICT), "conflict")
    yield from _first_few(_against_table(runs[runs["_new_record"]], _RECORD), "new_record")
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


def _first_few(messages: Iterable[str], column: str) -> list[str]:
    first, rest = (every := list(messages))[:_MOST_NAMED], len(every) - _MOST_NAMED
    return [*first, f"And {rest:,} more: see `{column}` in runs.csv."] if rest > 0 else first


def _refutations(runs: pd.DataFrame) -> Iterator[str]:
    false = runs[runs["_refuted"]].drop_duplicates(["_variant", "_instance"])
    for run in false.to_dict("records"):
        rivals = runs[(runs["_instance"] == run["_instance"]) & (runs["length"] > 0)]
        best = rivals.loc[rivals["value"].idxmax()]
        yield (
            f"False bound: on {run['_instance']}, {run['_variant']} gave {_limit(run)}, "
            f"but {best['_variant']} found a chain worth {exact_text(float(best['value']))}."
        )


def _against_table(runs: pd.DataFrame, message: str) -> Iterator[str]:
    """Fill in a message for each instance, from its best run, or a certified one among equals."""
    ranked = runs.sort_values(["value", "certified"], ascending=False, kind="stable")
    for run in ranked.drop_duplicates("_instance").sort_index().to_dict("records"):
        yield message.format(
            instance=run["_instance"],
            variant=run["_variant"],
            verb="certified" if run["certified"] is True else "claimed",
            limit=_limit(run),
            value=exact_text(float(run["value"])),
            listed=exact_text(float(run["_best_known"])),
        )


def _limit(run: Mapping[Any, Any]) -> str:
    return (
        "a verdict of no chain"
        if pd.isna(run["bound"])
        else f"a bound of {exact_text(run['bound'])}"
    )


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
