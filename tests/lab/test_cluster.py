import subprocess
import sys

import pytest

from kaladont.lab import load_runs
from kaladont.lab.runner import run_study

distributed = pytest.importorskip("distributed")


@pytest.fixture(scope="module")
def address():
    with distributed.LocalCluster(
        host="127.0.0.1",
        protocol="tcp",
        n_workers=1,
        threads_per_worker=2,
        # Even with the dashboard off, Dask serves its health checks, by default on all interfaces.
        dashboard_address=None,
        worker_dashboard_address="127.0.0.1:0",
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
    ) as cluster:
        yield cluster.scheduler_address


def test_a_cluster_gives_the_log_that_local_processes_do(cli, study, tmp_path, address):
    path = study('[[grid]]\nsample = 4\n[[grid]]\nstrategy = "stunts:Stunt"\nact = "kill"')
    run = cli("experiment", "run", path, "--output", tmp_path / "far", "--scheduler", address)
    assert run.status == 0
    run_study(path, tmp_path / "near", jobs=2)
    columns = ["id", "list", "status", "length", "chain"]
    far, near = (load_runs(tmp_path / name)[columns] for name in ("far", "near"))
    assert far.equals(near)
    assert list(far["status"]) == ["optimal", "crashed"]


def test_killing_the_runner_stops_its_runs(stunts, tmp_path, address, calls, wait_until, is_gone):
    command = [sys.executable, "-m", "kaladont", "experiment", "run", stunts("gate")]
    with subprocess.Popen([*command, "--output", tmp_path, "--scheduler", address]) as runner:
        try:
            wait_until(lambda: calls("solver"))
        finally:
            runner.kill()
    wait_until(lambda: all(map(is_gone, calls("gate") + calls("solver"))))
    assert load_runs(tmp_path).empty


def test_a_malformed_address_is_one_plain_message(cli, study, tmp_path):
    address = "tcp://127.0.0.1:port"
    run = cli("experiment", "run", study(), "--output", tmp_path, "--scheduler", address)
    assert run.status == 2
    assert f"Cannot reach a Dask scheduler at {address}" in run.err


def test_output_files_and_a_strategy_file_need_no_shared_disk(
    study, tmp_path, address, monkeypatch
):
    """The workers began in another folder, where a relative path leads elsewhere."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.py").write_text(
        "from kaladont import Outcome\n"
        "def play(graph, budget, diary=''):\n"
        "    with open(diary, 'w') as file: file.write('played')\n"
        "    return Outcome([0])\n"
        "play.outputs = ['diary']\n"
    )
    text = 'strategy = ["ilp", "./mine.py:play"]\nmodel = "chain.lp"\ndiary = "diary.txt"'
    assert run_study(study(text), "out", scheduler=address).failed == 0
    assert "Maximize" in (tmp_path / "chain.lp").read_text()
    assert (tmp_path / "diary.txt").read_text() == "played"


def test_a_lost_scheduler_is_one_plain_message(stunts, tmp_path):
    serve = (
        "import distributed, sys\n"
        "scheduler = distributed.LocalCluster(host='127.0.0.1', protocol='tcp', n_workers=0,\n"
        "    dashboard_address=None,\n"
        "    scheduler_kwargs={'dashboard': False, 'dashboard_address': '127.0.0.1:0'}).scheduler\n"
        "print(scheduler.address, flush=True)\n"
        "import time\n"
        "while not scheduler.tasks: time.sleep(0.05)\n"
        "import os; os._exit(1)\n"
    )
    with subprocess.Popen([sys.executable, "-c", serve], stdout=subprocess.PIPE, text=True) as own:
        try:
            address = own.stdout.readline().strip()
            command = [sys.executable, "-m", "kaladont", "experiment", "run", stunts("a", "b")]
            command += ["--output", tmp_path / "out", "--scheduler", address]
            runner = subprocess.run(command, capture_output=True, text=True, timeout=100)
        finally:
            own.kill()
    assert runner.returncode == 2
    (message,) = runner.stderr.splitlines()
    assert f"Lost the Dask scheduler at {address}" in message
