"""docs/tutorial-study.md, followed as printed."""

import re
import shlex
from pathlib import Path

import pytest

from kaladont.cli import main
from kaladont.lab import load_runs

PAGE = (Path(__file__).parents[2] / "docs" / "tutorial-study.md").read_text(encoding="utf-8")


def blocks(language):
    return re.findall(f"```{language}\n(.*?)```", PAGE, re.DOTALL)


@pytest.fixture(scope="module")
def desk(tmp_path_factory):
    """A folder in which the page's files were saved and its commands were run."""
    folder = tmp_path_factory.mktemp("desk")
    (folder / "walks.py").write_text(blocks("python")[0])
    (folder / "rival.py").write_text(blocks("python")[2])
    (folder / "best.csv").write_text(blocks("text")[0])
    (folder / "walks.toml").write_text(blocks("toml")[0])
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        for program, *arguments in map(shlex.split, "".join(blocks("sh")).splitlines()):
            if program == "mkdir":
                Path(*arguments).mkdir()
            else:
                assert main(arguments) == 0, arguments
    return folder


def test_the_study_ends_in_a_latex_table_of_its_log(desk):
    runs = load_runs(desk / "results" / "walks")
    assert (len(runs), set(runs["status"])) == (9, {"feasible"})
    assert not runs["new_record"].any()
    table = (desk / "results" / "walks" / "paper" / "table-1.tex").read_text()
    assert "instance & best known & Random walks & Rival" in table
    for run in runs.query("strategy == 'rival'").itertuples():
        row = re.search(rf"^{run.source} & (\d+) & .* & \D*(\d+)", table, re.M)
        assert tuple(map(int, row.groups())) == (run.best_known, run.length)


def test_the_paper_compiles(desk, pdflatex):
    (desk / "paper.tex").write_text(blocks("latex")[0])
    assert "The best in each row is in bold" in pdflatex(desk / "paper.tex")


def test_the_python_examples_run_as_in_a_notebook(desk, monkeypatch):
    monkeypatch.chdir(desk)
    monkeypatch.syspath_prepend(desk)
    exec("\n".join([blocks("python")[1], *blocks("python")[3:]]), {"__name__": "__main__"})
    runs = load_runs(desk / "results" / "mine")
    assert list(runs["strategy"]) == ["one_arc", "exact"]
    assert list(runs["outcome"]) == ["feasible", "certified optimal"]
