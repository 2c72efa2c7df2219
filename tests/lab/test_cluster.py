import subprocess
import sys

import pytest

from kaladont.lab import load_runs
from kaladont.lab.runner import run_study
from kaladont.processes import child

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
    path = study('strategy = ["greedy", "stunts:Stunt"]\nsample = 4\nact = "kill"')
    run = cli("experiment", "run", path, "--output", tmp_path / "far", "--scheduler", address)
    assert run.status == 0
    run_study(path, tmp_path / "near", jobs=2)
    columns = ["id", "list", "status", "length", "chain", "error"]
    far, near = (load_runs(tmp_path / name)[columns] for name in ("far", "near"))
    assert far.equals(near)
    assert list(far["status"]) == ["feasible", "crashed"]
    assert "signal 9" in far["error"][1]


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


def test_output_files_and_a_strategys_files_need_no_shared_disk(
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
    (tmp_path / "rival").write_text('#!/bin/sh\ngrep kasa "$1"\n')
    (tmp_path / "rival").chmod(0o755)
    path = study(
        'strategy = ["ilp", "./mine.py:play", "rival"]\nmodel = "chain.lp"\ndiary = "diary.txt"\n'
        'chains = true\ncommands.rival = ["./rival", "{source}"]'
    )

    def take_files_away(done, total, record):
        for name in ("rival", "words.txt"):
            (tmp_path / name).unlink(missing_ok=True)

    assert run_study(path, "out", scheduler=address, progress=take_files_away).failed == 0
    assert (tmp_path / "out" / load_runs("out")["chain_file"][2]).read_text() == "kasa\n"
    assert "Maximize" in (tmp_path / "chain.lp").read_text()
    assert (tmp_path / "diary.txt").read_text() == "played"


def test_a_scheduler_without_workers_and_its_loss_are_one_plain_message_each(stunts, tmp_path):
    serve = (
        "import distributed, sys\n"
        "scheduler = distributed.LocalCluster(host='127.0.0.1', protocol='tcp', n_workers=0,\n"
        "    dashboard_address=None,\n"
        "    scheduler_kwargs={'dashboard': False, 'dashboard_address': '127.0.0.1:0'}).scheduler\n"
        "print(scheduler.address, flush=True)\n"
        "sys.stdin.read()\n"
        "import os; os._exit(1)\n"
    )
    pipe = subprocess.PIPE
    with subprocess.Popen([sys.executable, "-c", serve], stdin=pipe, stdout=pipe, text=True) as own:
        address = own.stdout.readline().strip()
        command = [sys.executable, "-m", "kaladont", "experiment", "run", stunts("a", "b")]
        command += ["--output", tmp_path / "out", "--scheduler", address]
        with child(command, stderr=pipe, text=True) as runner:
            assert f"{address} has no workers" in runner.stderr.readline()
            own.stdin.close()
            (message,) = runner.communicate(timeout=100)[1].splitlines()
    assert runner.returncode == 2
    assert f"Lost the Dask scheduler at {address}" in message
