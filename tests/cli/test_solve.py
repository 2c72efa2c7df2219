import gzip
import os

import pytest

from kaladont.words.datasets import locate

WORDS = ["akcija", "jabuka", "kalodont", "orah", "Jabuka", "u"]


def test_the_summary_says_what_was_read_and_what_was_proved(cli, word_file):
    run = cli("solve", word_file(WORDS))
    assert (run.status, run.err) == (0, "")
    for part in ("4 words", "1 repeated", "1 too short", "optimal", "akcija → jabuka → kalodont"):
        assert part in run.out


def test_json_has_the_fields_of_the_contract(cli):
    answer = cli("solve", "-", "--json", stdin="\n".join(WORDS).encode()).json
    expected = {"words": 4, "length": 3, "value": 3, "bound": 3, "status": "optimal"}
    assert expected.items() <= answer.items()
    assert answer["seconds"] >= 0


def test_the_shipped_count_table_proves_the_headline_offline(cli, tmp_path):
    files = "--chain", tmp_path / "chain", "--certificate", tmp_path / "proof"
    answer = cli("solve", "croatian-counts", "--json", *files).json
    assert (answer["words"], answer["length"], answer["status"]) == (159_836, 26_552, "optimal")
    assert cli("verify", "croatian-counts", *files).status == 0


def test_the_shipped_count_table_is_that_of_the_dictionary(cli, dataset):
    dataset("croatian")
    assert cli("words", "croatian", "--counts").out == locate("croatian-counts").read_text()


def test_an_impossible_question_exits_1_with_a_certificate_and_no_chain(cli, word_file, tmp_path):
    source, chain, proof = word_file(WORDS), word_file(["old"], "chain"), tmp_path / "proof"
    run = cli("solve", source, "--closed", "--json", "--chain", chain, "--certificate", proof)
    assert (run.status, run.json["status"], chain.read_text()) == (1, "infeasible", "old\n")
    assert cli("verify", source, "--closed", "--certificate", proof).status == 0


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        (None, [], "no file or data set"),
        (b"", [], "no words"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\xff\xfe", [], "binary"),
        (gzip.compress(b"kasa\n", mtime=0)[:-6], [], "gzip"),
        (b"a\nb\n", [], "too short"),
        (b"kasa\n", ["--overlap", "0"], "overlap"),
        (b"kasa\n", ["--overlap", "two"], "--overlap"),
        (b"kasa\n", ["--overlap", "9" * 30], "too short"),
        (b"kasa\n", ["--time-limit", "nan"], "time limit"),
        (b"kasa\n", ["--strategy", "exakt"], "'exact'"),
        (b"kasa\n", ["--candidates", "3"], "no option"),
        (b"kasa\n", ["--frobnicate"], "--frobnicate"),
        (b"kasa\n", ["--last", "kasu"], "'kasa'"),
        (b"kasa\n", ["--certificate", "nowhere/proof"], "folder does not exist"),
        (b"kasa\n", ["--certificate", "list"], "would replace the input"),
        (b"kasa\n", ["--certificate", "chain"], "would replace another output"),
        (b"kasa\n", ["--certificate", "proof", "--strategy", "greedy"], "proves no bound"),
        (b"kasa\n", ["--certificate", "proof", "--strategy", "ilp"], "solver's word"),
    ],
)
def test_bad_input_gets_one_message_and_leaves_old_files_intact(
    content, options, message, cli, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "chain").write_text("old")
    if content is not None:
        (tmp_path / "list").write_bytes(content)
    before = sorted(tmp_path.iterdir())
    run = cli("solve", "list", "--chain", "chain", *options)
    assert (run.status, run.out, run.err.count("\n")) == (2, "", 1)
    assert message in run.err
    assert ((tmp_path / "chain").read_text(), sorted(tmp_path.iterdir())) == ("old", before)


def test_a_disk_that_fills_up_replaces_neither_file(cli, word_file, tmp_path, monkeypatch):
    source, chain, proof = word_file(WORDS), word_file(["old"], "c"), word_file(["old"], "p")
    write = type(source).write_bytes

    def fail_on_the_chain(path, data):
        if data.startswith(b"akcija"):
            raise OSError(28, os.strerror(28))
        return write(path, data)

    monkeypatch.setattr(type(source), "write_bytes", fail_on_the_chain)
    assert cli("solve", source, "--chain", chain, "--certificate", proof).status == 2
    assert chain.read_text() == proof.read_text() == "old\n"
    assert len(list(tmp_path.iterdir())) == 3


ROUND = "source,target,km\na,b,2.5\nb,c,-1\nc,a,4\nc,d,3\nd,e,1.5\n"


@pytest.mark.parametrize(
    ("question", "length"),
    [
        ("--at-most edges=2", 2),
        ("--at-most km=1.5", 2),
        ("--at-most km=-0.5", 1),
        ("--at-least km=8.5 --at-most edges=4", 4),
        ("--at-least km=10.5", 0),
        ("--avoid a --avoid e", 2),
        ("--via a --via e", 5),
        ("--group source --per-group 2", 5),
    ],
)
def test_side_constraints_are_solved_and_verified(question, length, cli, tmp_path):
    (source := tmp_path / "round.csv").write_text(ROUND)
    asked = source, *question.split(), "--certificate", tmp_path / "proof"
    assert cli("solve", *asked, "--json").json["length"] == length
    assert cli("verify", *asked).status == 0


@pytest.mark.parametrize(
    ("question", "message"),
    [
        ("--at-most 10", "as NAME=N"),
        ("--at-most km=ten", "'ten'"),
        ("--at-least km=1 --at-least km=2", "two values"),
        ("--per-group 0", "from 1 up"),
        ("--start-near -33.9,18.4", "coordinates"),
    ],
)
def test_a_bad_side_constraint_is_refused(question, message, cli, tmp_path):
    (source := tmp_path / "round.csv").write_text(ROUND)
    run = cli("solve", source, *question.split())
    assert run.status == 2
    assert message in run.err
