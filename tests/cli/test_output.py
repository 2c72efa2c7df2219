import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from kaladont.cli import output
from kaladont.cli.output import print_table


def test_a_narrow_terminal_breaks_no_number_and_no_name(capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "30")
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    print_table(
        ["strategy", "length", "balanced", "seconds", "status"],
        [["bridge-aware", 26549, 26571, 1.5, "stopped by the time limit"]],
    )
    out = capsys.readouterr().out
    assert {"bridge-aware", "26,549", "26,571", "1.50", "stopped", "limit"} <= set(out.split())
    assert out.count("bridge-aware") > 1


def kaladont(*argv, stdout=subprocess.PIPE, **env):
    command = [sys.executable, "-m", "kaladont", *argv]
    return subprocess.run(command, stdout=stdout, stderr=subprocess.PIPE, env=os.environ | env)


def test_csv_is_utf8_whatever_the_terminal_takes(word_file):
    run = kaladont("words", word_file(["čaša"]), "--counts", PYTHONIOENCODING="ascii")
    assert run.stdout.decode() == "prefix,suffix,count\nča,ša,1\n"


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
def test_a_full_disk_is_a_message(word_file):
    with Path("/dev/full").open("wb") as full:
        run = kaladont("words", word_file(["kava"]), stdout=full)
    assert run.returncode == 2
    assert b"No space left" in run.stderr
    assert b"Traceback" not in run.stderr


def test_redirected_output_is_utf8_under_any_code_page(word_file):
    run = kaladont("solve", word_file(["čaša", "šalica"]), PYTHONIOENCODING="cp1252")
    assert "čaša → šalica" in run.stdout.decode()


def in_shell(redirection, *argv):
    script = f'exec "$0" -m kaladont "$@" {redirection}'
    return subprocess.run(["sh", "-c", script, sys.executable, *argv], capture_output=True)


@pytest.mark.skipif(sys.platform != "linux", reason="needs sh and /dev/full")
@pytest.mark.parametrize("redirection", ["2>&-", "2>/dev/full"])
def test_a_broken_standard_error_neither_spoils_nor_stops_the_answer(redirection, word_file):
    words, chain = word_file(["kava", "vaza", "u"]), word_file([], "chain")
    run = in_shell(redirection, "solve", words, "--json", "--show-dropped", "--chain", chain)
    assert (run.returncode, json.loads(run.stdout)["length"]) == (0, 2)
    assert chain.read_text() == "kava\nvaza\n"


@pytest.mark.skipif(sys.platform != "linux", reason="needs sh")
def test_a_closed_standard_output_is_a_message_and_files_are_still_written(word_file):
    words, chain = word_file(["kava", "vaza"]), word_file([], "chain")
    run = in_shell(">&-", "solve", words, "--chain", chain)
    assert (run.returncode, chain.read_text()) == (2, "kava\nvaza\n")
    assert run.stderr.startswith(b"kaladont: Input or output failed")
    assert in_shell(">&-", "words", words, "--output", chain).returncode == 0


def test_progress_is_shown_only_once_the_work_is_slow(capsys, monkeypatch):
    monkeypatch.setattr(output, "monotonic", iter([0, 0.5, 2, 3, 4, 9]).__next__)
    show = output.Ticker().show
    show("early")
    show("due")
    show("due", ", too soon")
    show("news")
    show("news", ", still")
    assert capsys.readouterr() == ("", "  2.0 s  due\n  4.0 s  news\n  9.0 s  news, still\n")


@pytest.mark.parametrize("source", ["overlaps:words.txt", "ladders:4:words.txt", "unixdict"])
def test_the_file_behind_a_source_is_not_overwritten(source, cli, word_file, monkeypatch):
    path = word_file(["cold", "cord"], "unixdict.txt" if source == "unixdict" else "words.txt")
    monkeypatch.chdir(path.parent)
    monkeypatch.setenv("KALADONT_DATA", str(path.parent))
    run = cli("solve", source, "--chain", path)
    assert (run.status, path.read_text()) == (2, "cold\ncord\n")
    assert "would replace the input" in run.err
