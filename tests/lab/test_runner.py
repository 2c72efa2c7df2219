import hashlib
import json
import signal
import socket
import subprocess
import sys
import threading

import pytest

from kaladont import verify
from kaladont.lab import load_runs
from kaladont.lab.runner import run_study


def records(folder):
    return [json.loads(line) for line in (folder / "runs.jsonl").read_text().splitlines()]


def test_a_run_is_logged_in_full(cli, study, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    path, folder = study("certificates = true"), tmp_path / "results" / "study"
    assert "1 run, 0 already logged" in cli("experiment", "run", path).out
    (record,) = records(folder)
    assert (record["length"], record["bound"], record["status"]) == (4, 4, "optimal")
    assert record["chain"] == hashlib.sha256(b"akcija\njabuka\nkasa\nsat\n").hexdigest()
    assert record["versions"].keys() >= {"kaladont", "python", "ortools"}
    assert min(record["seconds"], record["peak_mb"], len(record["cpu"])) > 0
    certificate = folder / record["certificate"]
    assert verify(tmp_path / "words.txt", None, certificate.read_text()).bound == 4
    assert not any("jabuka" in file.read_text() for file in folder.rglob("*.*"))


def test_a_run_is_done_again_only_by_force_or_for_a_missing_file(cli, stunts, tmp_path):
    out = tmp_path / "out"
    command = "experiment", "run", stunts("chatter", more="chains = true"), "--output", out
    cli(*command)
    assert "0 run, 1 already logged" in cli(*command).out
    assert "1 run" in cli(*command, "--force").out
    (chain := out / records(out)[0]["chain_file"]).unlink()
    assert "1 run" in cli(*command).out
    (run,) = load_runs(out).itertuples()
    assert (len(records(out)), chain.exists()) == (3, True)
    assert (run.status, run.balanced, run.stranded) == ("feasible", 3, 2)  # whatever it printed


def test_failures_are_recorded_and_the_study_goes_on(stunts, tmp_path):
    causes = {
        "raise": "FileNotFoundError",
        "segfault": "signal 11",
        "exit": "exit status 1: gave up on <path>",
        "cheat": "gave a wrong answer",
    }
    tally = run_study(stunts(*causes), tmp_path / "out", jobs=2)
    assert (tally.done, tally.failed) == (4, 4)
    runs = load_runs(tally.folder).set_index("act")
    for act, cause in causes.items():
        assert runs["status"][act] == "crashed"
        assert cause in runs["error"][act]
    published = "".join(file.read_text() for file in tally.folder.iterdir())
    for private in (str(tmp_path), "some one", "private", f'"{socket.gethostname()}"'):
        assert private not in published


def test_an_overrun_is_stopped_and_redone_only_on_request(stunts, tmp_path, calls, is_gone):
    path = stunts("hang", more="time_limit = 0\ngrace = 0.5")
    assert run_study(path, tmp_path / "out").failed == 1
    assert [record["status"] for record in records(tmp_path / "out")] == ["overran"]
    assert all(map(is_gone, calls("hang")))
    assert run_study(path, tmp_path / "out").done == 0
    assert run_study(path, tmp_path / "out", rerun="failed").done == 1


def test_peak_memory_is_that_of_the_run_alone(stunts, tmp_path):
    ballast = b"x" * 300_000_000
    run_study(stunts("hog", "nothing"), tmp_path / "out")
    hog, modest = load_runs(tmp_path / "out")["peak_mb"]
    assert 140 < hog - modest < 170
    assert modest < len(ballast) / 2e6


@pytest.mark.parametrize("blow", [signal.SIGKILL, signal.SIGINT])
def test_a_killed_study_resumes_with_nothing_lost_or_repeated(
    stunts, tmp_path, calls, wait_until, is_gone, blow
):
    path, out = stunts("before", "gate", "after"), tmp_path / "out"
    start = "import signal; signal.signal(2, signal.default_int_handler); import kaladont.cli as c"
    command = [sys.executable, "-c", f"{start}; c.run()", "experiment", "run", path]
    with subprocess.Popen([*command, "--output", out], stderr=subprocess.PIPE) as runner:
        try:
            wait_until(lambda: calls("solver") and (out / "runs.jsonl").read_text())
        finally:
            runner.send_signal(blow)
        assert b"Traceback" not in runner.stderr.read()
    wait_until(lambda: all(map(is_gone, calls("gate") + calls("solver"))))
    (finished,) = records(out)
    with (out / "runs.jsonl").open("a") as log:
        log.write('{"format": 1, "id": "to')

    (tmp_path / "calls" / "open").touch()
    assert run_study(path, out).done == 2
    assert records(out)[0] == finished
    assert [record["parameters"]["act"] for record in records(out)] == ["before", "gate", "after"]
    assert [len(calls(act)) for act in ("before", "gate", "after")] == [1, 2, 1]


def test_a_second_runner_waits_and_repeats_nothing(stunts, tmp_path, calls):
    path, out, waiting, tallies = stunts("a"), tmp_path / "out", threading.Event(), []
    second = threading.Thread(
        target=lambda: tallies.append(run_study(path, out, on_wait=waiting.set))
    )

    def start_second(done, total, record):
        if record is None:
            second.start()
            assert waiting.wait(60)

    assert run_study(path, out, progress=start_second).done == 1
    second.join()
    assert (tallies[0].done, len(records(out)), len(calls("a"))) == (0, 1, 1)


def test_bad_options_are_refused(cli, study, tmp_path):
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine" / "study.json").write_text("{}")
    for options in (["--jobs", 0], ["--output", study()], ["--output", tmp_path / "mine"]):
        assert cli("experiment", "run", study(), *options).status == 2
    assert (tmp_path / "mine" / "study.json").read_text() == "{}"
