"""Programs as strategies, and saved chains."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from kaladont.lab import load_runs, run_study

RIVAL = """#!/bin/sh
# ACT EDGES CHAIN. It notes the ids of the processes that it leaves behind.
case $1 in
  play) printf 'kasa\\nsat\\n' > "$3";;
  copy) cp "$2" seen.csv; printf '%s\\n' "$4" "$5" "$6" "$7" > seen.txt; : > "$3";;
  cheat) echo 'did my best' >&2; printf 'sat\\nkasa\\n' > "$3";;
  fail) sleep 100 & echo $! >> left; seq 5000 >&2; echo 'no licence in /home/ana/x' >&2; exit 3;;
  hang) echo 'still thinking' >&2; sleep 100 & echo $! $$ "$3" >> left; wait;;
  mute) ;;
esac
"""
COMMAND = '[commands]\nrival = ["./rival", "{act}", "{edges}", "{chain}"]'


@pytest.fixture
def rival(study, tmp_path):
    (tmp_path / "rival").write_text(RIVAL)
    (tmp_path / "rival").chmod(0o755)

    def write(*acts, more="", command=COMMAND, **source):
        return study(f'strategy = "rival"\nact = {json.dumps(acts)}\n{more}\n{command}', **source)

    return write


def left_behind(folder):
    return [int(word) for word in (folder / "left").read_text().split() if word.isdecimal()]


def test_each_way_to_fail_is_logged_and_leaves_no_process(rival, tmp_path, wait_until, is_gone):
    run_study(rival("cheat", "fail", "mute"), tmp_path / "out", jobs=2)
    cheat, fail, mute = load_runs(tmp_path / "out")["error"]
    assert "wrote an invalid chain: line 2" in cheat
    assert cheat.endswith("did my best")
    assert "exit status 3" in fail
    assert fail.endswith("4999 5000 no licence in <path>")
    assert "wrote no file" in mute

    run_study(rival("hang", more="time_limit = 0\ngrace = 1"), tmp_path / "out")
    (hang,) = load_runs(tmp_path / "out").to_dict("records")
    assert (hang["status"], hang["error"].endswith("still thinking")) == ("overran", True)
    assert len(left_behind(tmp_path)) == 3
    wait_until(lambda: all(map(is_gone, left_behind(tmp_path))))


@pytest.mark.skipif(sys.platform != "linux", reason="only there can a process adopt orphans")
def test_a_daemon_that_a_program_starts_ends_with_the_run(study, tmp_path, wait_until, is_gone):
    command = ["sh", "-c", "setsid sleep 100 & echo $! > left; sleep 0.2"]
    run_study(study(f"strategy = 'p'\ncommands.p = {command}"), tmp_path / "out")
    wait_until(lambda: all(map(is_gone, left_behind(tmp_path))))


def test_arguments_arrive_as_they_are_and_an_edit_is_noticed(rival, tmp_path, word_file):
    odd = word_file(["from,to,km", '"a,1",b,1.5'], "a b; $(touch oops).csv")
    command = COMMAND.removesuffix("]") + ', "{source}", "s={seed}", "{time_limit}", "{{seed}}"]'
    more = 'weight = "km"\nseed = 7\ntime_limit = 2'
    path = rival("copy", more=more, command=command, source=json.dumps(odd.name))
    run_study(path, tmp_path / "out")
    assert (tmp_path / "seen.txt").read_text().splitlines() == [str(odd), "s=7", "2", "{seed}"]
    assert (tmp_path / "seen.csv").read_text() == 'source,target,km\n"a,1",b,1.5\n'
    assert list(load_runs(tmp_path / "out")["status"]) == ["unknown"]

    (tmp_path / "rival").write_text(RIVAL + "# faster\n")
    with pytest.warns(UserWarning, match="The code of rival has changed"):
        run_study(path, tmp_path / "out")


def test_a_word_list_reaches_a_program_as_edges_with_its_columns(rival, tmp_path, word_file):
    word_file(["word,score,cost,stem", "kasa,1.5,2,kas", "sat,3,4,sat"], "scored.csv")
    more = 'weight = "score"\ngroup = "stem"\nat_most = { cost = 5 }'
    run_study(rival("copy", more=more, source='"scored.csv"'), tmp_path / "out")
    assert (tmp_path / "seen.csv").read_text().splitlines() == [
        "source,target,word,score,cost,stem",
        "ka,sa,kasa,1.5,2,kas",
        "sa,at,sat,3.0,4,sat",
    ]


def test_a_program_may_print_a_tour_of_nodes(study, tmp_path, word_file):
    word_file(["p edge 4 4", "e 1 2", "e 2 3", "e 3 1", "e 3 4"], "g.col")
    text = 'simple = true\nclosed = true\nstrategy = "p"\ncommands.p = ["echo", "1 3 2 1"]'
    run_study(study(text, source='"*.col"'), tmp_path / "out")
    assert list(load_runs(tmp_path / "out")["length"]) == [3]


def test_killing_the_runner_loses_only_the_programs_run(rival, tmp_path, wait_until, is_gone):
    command = [sys.executable, "-m", "kaladont", "experiment", "run", rival("play", "hang")]
    out, left = tmp_path / "out", tmp_path / "left"
    with subprocess.Popen([*command, "--output", out]) as runner:
        try:
            wait_until(lambda: left.exists() and left.read_text().endswith("\n"))
        finally:
            runner.kill()
    scratch = Path(left.read_text().split()[2]).parent
    wait_until(lambda: all(map(is_gone, left_behind(tmp_path))) and not scratch.exists())
    assert load_runs(out)[["act", "length"]].to_numpy().tolist() == [["play", 2]]


def test_one_command_verifies_every_chain_and_certificate(cli, study, rival, tmp_path):
    grids = '[[grid]]\n[[grid]]\nstrategy = "exact"\nsample = 5\n'
    command = COMMAND.replace("{act}", "play")
    path = study(f'strategy = "rival"\nchains = true\ncertificates = true\n{command}\n{grids}')
    out = tmp_path / "out"
    run_study(path, out, jobs=2)
    (tmp_path / "rival").unlink()  # a referee need not have it
    verified = cli("experiment", "verify", path, "--output", out)
    assert (verified.status, verified.out) == (0, "Verified 2 chains and 1 certificate.\n")

    played, proved = load_runs(out).to_dict("records")
    (out / played["chain_file"]).write_text("kasa\n")
    (out / proved["chain_file"]).unlink()
    (out / proved["certificate"]).write_text("trust me")
    rejected = cli("experiment", "verify", path, "--output", out)
    assert (rejected.status, rejected.out.count("Rejected: ")) == (1, 3)
    assert "its length is 1, but the log says 2" in rejected.out
    assert "name the study's file" in cli("experiment", "verify", out).err
