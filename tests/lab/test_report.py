import re
import shutil
from html import escape
from pathlib import Path

import pandas as pd
from markdown_it import MarkdownIt

from kaladont.lab import load_runs
from kaladont.lab.plan import plan
from kaladont.lab.study import read_study
from tests.lab.records import NO_FIGURE, markdown, record

VERSION_1 = Path(__file__).with_name("version1")


def test_a_version_1_study_still_names_the_runs_of_its_log():
    runs = plan(read_study(VERSION_1 / "study.toml"))
    assert [run.id for run in runs] == list(load_runs(VERSION_1)["id"])


def test_a_version_1_log_is_reported_the_same_each_time(cli, tmp_path):
    folder = shutil.copytree(VERSION_1, tmp_path / "results" / "old")
    assert cli("experiment", "report", folder).status == 0
    first = {file: file.read_bytes() for file in folder.rglob("*.*")}
    assert cli("experiment", "report", folder.parent).status == 0
    assert {file: file.read_bytes() for file in folder.rglob("*.*")} == first
    assert list(pd.read_csv(folder / "runs.csv")["length"]) == list(load_runs(folder)["length"])
    assert "| words.txt | 2 | 3 | 4 | 1 longer |" in (folder / "report.md").read_text()
    page = (folder / "report.html").read_text()
    assert re.findall(r'(?:src|href)="(.{5})', page) == ["data:"]


def test_a_log_alone_gets_a_table_and_figures(logged):
    runs = [record(10 * n + seed, size=n, seed=seed) for n in (1, 2, 3) for seed in (0, 1)]
    text = markdown(logged(*runs, record(None, size=3, seed=2, more={"error": "boom"})))
    assert (
        "![As size goes from 1 to 3, shortfall from the best (%) falls, from 66.1 to 1.61]" in text
    )
    assert "| 3 | 30.5 (1 crashed) | 0.5 (1 crashed) |" in text
    assert "| 3 | 2 | crashed | boom |" in text


def test_a_study_whose_runs_all_failed_is_still_reported(logged):
    text = markdown(logged(record(None, more={"error": "boom"})))
    assert "Figure 1 is left out" in text
    assert "| main | crashed | boom |" in text


def test_runs_are_compared_only_on_the_same_list_and_question(logged):
    runs = [record(9), record(6, strategy="s"), record(4, closed=True), record(2, "b", "s")]
    frame = load_runs(logged(*runs, baseline={"strategy": "s"}))
    assert list(frame["shortfall"]) == [0, 3, 0, 0]
    assert list(frame["closed"]) == [False, False, True, False]
    assert list(frame["change_percent"].fillna(-1)) == [50, 0, -1, 0]
    assert list(frame["effect"].dropna()) == ["longer"]


def test_a_baseline_may_be_another_question_or_a_default_never_logged(logged):
    runs = [record(9), record(4, closed=True), record(5, "b"), record(3, "b", closed=True)]
    frame = load_runs(logged(*runs, baseline={"closed": False, "objective": "words"}))
    assert list(frame["change"]) == [0, -5, 0, -2]


def test_a_report_says_what_it_mixes_lacks_and_leaves_out(logged):
    runs = [record(1), record(2, "b", more={"versions": {"kaladont": "2"}}), record(77, "old")]
    planned = [{"id": run["id"]} for run in runs[:2]] + [{"id": "new"}]
    text = markdown(logged(*runs, runs=planned, figures=NO_FIGURE))
    for warning in ("mixes code versions of kaladont", "1 more to run", "no longer part"):
        assert warning in text
    assert "77" not in text


def test_text_stays_text(logged):
    odd = "=<script>x</script> | $a^$ *b* [c](d) &amp; {{ e }}"
    folder = logged(
        record(1, odd), record(2), title=odd, about=f"# {odd}", figures=[{"x": ["source"]}]
    )
    rendered = MarkdownIt("commonmark").enable("table").render(markdown(folder))
    for page in (rendered, (folder / "report.html").read_text()):
        assert "<script>" not in page
        assert f"<h1>{escape(odd)}</h1>" in page
        assert f"<p># {escape(odd)}</p>" in page
        assert f">{escape(odd)}</td>" in page
    assert pd.read_csv(folder / "runs.csv")["source"][0] == f"'{odd}"


def test_a_folder_without_runs_is_refused(cli, logged, tmp_path):
    assert "Cannot read the log" in cli("experiment", "report", tmp_path).err
    assert "no finished run" in cli("experiment", "report", logged()).err


def title(logged, runs, **figure):
    text = markdown(logged(*runs, figures=[figure]))
    return re.search(r"!\[(.*)\]\(figure-1", text)[1]


def test_a_ranking_compares_like_with_like(logged):
    runs = record(1, "p", "a"), record(2, "p", "b"), record(90, "q", "a")
    found = title(logged, runs, x=["strategy"], series=["source"])
    assert found == "Mean chain length over p is lowest for a (1) and highest for b (2)"


def test_a_trend_names_the_lines_that_go_each_way(logged):
    slopes = {"a": 1, "b": 2, "c": -1}
    runs = [record(5 + n * slopes[name], name, overlap=n) for n in (1, 2) for name in slopes]
    found = title(logged, runs, x=["overlap"], series=["source"])
    assert found.endswith("falls for c; rises for a and b. It ends highest for b (9)")


def test_a_correlation_is_of_ranks(logged):
    runs = [record(10 ** (5 - n), overlap=n) for n in range(5)]
    found = title(logged, runs, x=["overlap"], kind="scatter")
    assert found == "Chain length falls with overlap: rank correlation -1.00 over 5 runs"
