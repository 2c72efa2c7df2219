import random

import pytest

from kaladont import Rules, load_words, solve, verify
from kaladont.proof import checker
from kaladont.words.writing import format_list, format_table

AWKWARD = [
    ["# one", "#two", "onto"],
    ["prefix,suffix,count", "to,be,1"],
    ["1. one", "2. two", "3. three"],
    ["a b c d", "d e f a"],
    ['"ab"', '"b, a"', ",a ,", "a # b", "# a", 'a "', '["a"]'],
    ["aa:", "bb", "cc"],
    ["می\u200cر", "\u0631\u200cم", "abc"],
]


def assert_reads_back(words, path):
    again = load_words(path, words.rules)
    result = solve(again)
    chain = "\n".join(result.chain)
    assert "none is better" in checker.check(path.read_text("utf-8"), chain, result.certificate)
    assert verify(again, chain.split("\n")).length == len(result.chain)
    return again


@pytest.mark.parametrize("entries", AWKWARD, ids=lambda entries: ascii(entries[0]))
@pytest.mark.parametrize("overlap", [1, 2, 3])
def test_what_is_written_reads_back_the_same_here_and_in_the_checker(entries, overlap, tmp_path):
    words, path = load_words(entries, Rules(overlap=overlap)), tmp_path / "list"
    path.write_bytes(format_list(words))
    assert assert_reads_back(words, path).digest == words.digest
    path.write_text(format_table(words), "utf-8")
    table = assert_reads_back(words, path)
    assert (table.keys, format_table(table)) == (words.keys, format_table(words))


def test_any_list_and_its_table_read_back_the_same(tmp_path):
    rng, path = random.Random(0), tmp_path / "list"
    for _ in range(150):
        entries = ["".join(rng.choices("ab1 ,;\"'#[/:", k=rng.randrange(7))) for _ in range(4)]
        words = load_words([*entries, "bab"], Rules(overlap=rng.randint(1, 3)))
        path.write_bytes(format_list(words))
        assert load_words(path, words.rules).digest == words.digest
        path.write_text(format_table(words), "utf-8")
        assert format_table(load_words(path)) == format_table(words)


def test_words_prints_the_clean_list_and_says_how_it_was_read(cli):
    run = cli("words", "-", stdin="2. Šuma\n3. čaj\n4. u\n".encode())
    assert (run.status, run.out) == (0, "čaj\nšuma\n")
    assert run.err.startswith("2 words from standard input (one word a line, less the number")


def test_words_writes_a_count_table(cli, tmp_path):
    cli("words", "-", "--counts", "--output", tmp_path / "out", stdin=b"mama\nmajama\nmast\n")
    assert (tmp_path / "out").read_text() == "prefix,suffix,count\nma,ma,2\nma,st,1\n"


def test_a_count_table_is_refused_where_it_would_lose_one_way_links(cli):
    run = cli("words", "-", "--counts", "--rules", "kkeutmal", stdin="관례\n예절\n".encode())
    assert run.status == 2
    assert "one-way links" in run.err


def test_words_replaces_neither_the_list_nor_the_exclusion_file(cli, word_file):
    source, other = word_file(["abc", "abc"]), word_file(["xyz"], "other")
    for output in source, other:
        assert cli("words", source, "--exclude-file", other, "--output", output).status == 2
    assert (source.read_text(), other.read_text()) == ("abc\nabc\n", "xyz\n")


@pytest.mark.parametrize("command", ["words", "solve", "stats"])
def test_every_command_can_list_the_dropped_entries(command, cli):
    run = cli(command, "-", "--show-dropped", "--letters-only", stdin=b"# hi\nmama\nu\nb2b\n")
    assert run.status == 0
    assert "commented out\t# hi\ntoo short\tu\nnot all letters\tb2b\n" in run.err


def test_words_writes_a_word_table_for_weights_and_groups(cli):
    source = b"kosa\tkose\t2,5\nkos\tkose\t2,5\n-\t=x\t1\n"
    run = cli("words", "-", "--column", 2, "--group", 1, "--weight", 3, stdin=source)
    assert run.out == 'word,column 3,column 1\n"\'=x",1.0,"\'-"\nkose,2.5,kos\nkose,2.5,kosa\n'


def test_words_writes_an_edge_list_that_reads_back(cli):
    written = cli("words", "-", stdin=b"From;To;km\nRab;Krk;2\n").out
    assert written.startswith("source,target,km\nRab,Krk")
    assert cli("words", "-", stdin=written.encode()).out == written
    assert cli("words", "-", "--counts", stdin=written.encode()).status == 2


def test_words_that_a_spreadsheet_would_run_are_guarded_in_a_csv_file(cli, word_file, tmp_path):
    source, output = word_file(["kava", "=1+ka", "@ka", "ka-b"]), tmp_path / "words.csv"
    cli("words", source, "--output", output)
    assert output.read_text() == 'word\n"\'=1+ka"\n"\'@ka"\nka-b\nkava\n'
    assert load_words(output).digest == load_words(source).digest
