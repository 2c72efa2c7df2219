import re
import tomllib
from pathlib import Path

import pytest

from experiments import findings
from kaladont import verify
from kaladont.lab import load_runs
from kaladont.lab.columns import FAILURES
from kaladont.lab.plan import plan
from kaladont.lab.results import read_results
from kaladont.lab.study import read_study
from kaladont.tables.datasets import datasets

ROOT = Path(__file__).parents[2]
RESULTS, EXPERIMENTS = ROOT / "results", ROOT / "experiments"
STUDIES = sorted(path.stem for path in EXPERIMENTS.glob("*.toml"))
RECORDS = tomllib.loads((EXPERIMENTS / "records.toml").read_text(encoding="utf-8"))


def test_the_findings_are_those_that_the_logs_give():
    page = (RESULTS / "README.md").read_text(encoding="utf-8")
    assert page == findings.readme(), "run: python -m experiments.findings"
    assert [study for study in STUDIES if f"({study}/report.md)" not in page] == []


@pytest.mark.parametrize("study", STUDIES)
def test_a_committed_study_was_run_in_full_by_one_version_of_the_code(study):
    results = read_results(RESULTS / study)
    assert (results.pending, results.outdated) == (0, 0)
    assert not results.runs.status.isin(FAILURES).any()
    assert not results.runs.refuted.any()
    assert results.runs["versions.kaladont"].nunique() == 1


def test_the_strategies_study_is_large_enough_to_report_on():
    runs = load_runs(RESULTS / "strategies")
    assert runs.instance.nunique() >= 30
    assert set(runs.origin) == {"real", "generated"}
    assert runs.strategy_seed.nunique() >= 3


@pytest.mark.parametrize("grid", RECORDS["grid"], ids=lambda grid: grid["notes"]["record"])
def test_a_committed_certificate_proves_its_record_on_the_real_list(grid, dataset):
    if (name := grid["source"].rpartition(":")[2]) in datasets():
        dataset(name)
    shared = {key: RECORDS[key] for key in RECORDS.keys() - {"grid", "table", "figure", "baseline"}}
    logged = load_runs(RESULTS / "records").drop_duplicates("id").set_index("id")
    for run in plan(read_study(shared | {"grid": [grid]})):
        record = logged.loc[run.id]
        certificate = (RESULTS / "records" / record.certificate).read_text(encoding="utf-8")
        assert (
            float(verify(run.job.edges, None, certificate, run.job.question).bound) == record.bound
        )


def test_the_results_are_small_and_name_no_local_path():
    files = [path for path in RESULTS.rglob("*") if path.is_file()]
    assert sum(path.stat().st_size for path in files) < 8e6
    local = re.compile(rb"(?<![\w.+/])/(?:home|Users|root|tmp|usr|var|work)/")
    assert [path.name for path in files if local.search(path.read_bytes())] == []
