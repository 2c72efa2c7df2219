import json
import os
import shutil
import subprocess
import time
from pathlib import Path

import psutil
import pytest


@pytest.fixture(scope="module", autouse=True)
def _environment_of_runs():
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(Path(__file__).parent)
        patch.setenv("PYTHONPATH", str(Path(__file__).parent), prepend=os.pathsep)
        # Without cached bytecode, each run's process would spend half its time compiling.
        patch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)
        yield


@pytest.fixture
def study(tmp_path, word_file, monkeypatch):
    """Write a study beside words.txt, whose longest chain has 4 of its 6 words."""
    monkeypatch.setenv("KALADONT_CACHE", str(tmp_path / "cache"))
    word_file(["akcija", "jabuka", "kasa", "sat", "lomi", "mir"])

    def write(text="", source='"words.txt"'):
        path = tmp_path / "study.toml"
        path.write_text(f"source = {source}\n{text}", encoding="utf-8")
        return path

    return write


@pytest.fixture
def stunts(study, tmp_path):
    """Write a study with one run for each act."""

    def write(*acts, more=""):
        (tmp_path / "calls").mkdir(exist_ok=True)
        folder = json.dumps(str(tmp_path / "calls"))
        acts = json.dumps(acts)
        return study(f'strategy = "stunts:Stunt"\nact = {acts}\nfolder = {folder}\n{more}')

    return write


@pytest.fixture
def calls(tmp_path):
    """Return the process ids that performed an act."""
    return lambda act: [int(file.suffix[1:]) for file in tmp_path.glob(f"calls/{act}.*")]


@pytest.fixture
def wait_until():
    def wait(condition):
        deadline = time.monotonic() + 60
        while not condition():
            assert time.monotonic() < deadline
            time.sleep(0.05)

    return wait


@pytest.fixture
def is_gone():
    def check(pid):
        try:
            return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    return check


@pytest.fixture
def pdflatex():
    """Compile a LaTeX file in its folder, and return the text of the pages."""
    if not (shutil.which("pdflatex") and shutil.which("pdftotext")):
        pytest.skip("needs pdflatex and pdftotext")

    def compile_(path):
        command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "-no-shell-escape"]
        latex = subprocess.run([*command, path.name], cwd=path.parent, capture_output=True)
        assert latex.returncode == 0, latex.stdout.decode(errors="replace")[-1500:]
        pages = subprocess.check_output(["pdftotext", "-raw", path.with_suffix(".pdf"), "-"])
        return " ".join(pages.decode().split())

    return compile_


@pytest.fixture
def logged(tmp_path):
    """Write records as a log, with an outline if any of its keys are given."""

    def write(*records, **outline):
        (tmp_path / "runs.jsonl").write_text("".join(json.dumps(r) + "\n" for r in records))
        if outline:
            usual = {"format": 1, "title": "T", "about": "", "tables": [], "figures": []}
            usual["runs"] = [{"id": record["id"]} for record in records]
            (tmp_path / "study.json").write_text(json.dumps(usual | outline))
        return tmp_path

    return write
