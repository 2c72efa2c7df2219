import pytest

WORDS = ["akcija", "jabuka", "kalodont", "kasa", "saka", "orah"]


@pytest.mark.parametrize(
    ("chain", "options", "fault"),
    [
        (["akcija", "", "kasa"], [], "line 3: 'kasa' does not begin with 'ja'"),
        (["akcija", "jaje"], [], "line 2: 'jaje' is not in the list"),
        (["kasa", "saka", "KASA"], [], "line 3: 'kasa' has already been played"),
        (["kasa", "saka"], ["--exclude", "saka"], "line 2: 'saka' is excluded"),
        ([], [], "no words"),
        (["kasa"], ["--closed"], "not closed"),
        (["kasa"], ["--start", "sa"], "start is 'ka', not 'sa'"),
        (["kasa"], ["--last", "orah"], "last is 'kasa', not 'orah'"),
        (["kasa"], ["--require", "orah"], "'orah' is missing"),
    ],
)
def test_the_first_fault_is_named(chain, options, fault, cli, word_file):
    run = cli("verify", word_file(WORDS), "--chain", word_file(chain, "chain"), *options)
    assert run.status == 1
    assert fault in run.out


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_chain_is_read_as_people_save_it(encoding, cli, word_file, tmp_path):
    (tmp_path / "chain").write_bytes("Akcija \r\n\r\nja\u200bbuka".encode(encoding))
    assert cli("verify", word_file(WORDS), "--chain", tmp_path / "chain", "--json").json == {
        "accepted": True,
        "length": 2,
        "value": 2,
        "bound": None,
    }


@pytest.mark.parametrize(
    ("solved_with", "verified_with", "fault"),
    [
        (["--end", "sa"], [], "--end sa"),
        ([], ["--end", "nt"], "fewer options"),
        (["--overlap", "1", "--last", "orah"], [], "--overlap 1"),
    ],
)
def test_a_certificate_answers_only_its_own_question(
    solved_with, verified_with, fault, cli, word_file, tmp_path
):
    files = word_file(WORDS), "--chain", tmp_path / "chain", "--certificate", tmp_path / "proof"
    cli("solve", *files, *solved_with)
    assert cli("verify", *files, *solved_with).status == 0
    run = cli("verify", *files, *verified_with)
    assert run.status == 1
    assert fault in run.out


def test_a_valid_chain_that_is_not_the_longest_fails_with_a_certificate(cli, word_file, tmp_path):
    files = word_file(WORDS), "--certificate", tmp_path / "proof"
    cli("solve", *files)
    run = cli("verify", *files, "--chain", word_file(["kasa"], "chain"))
    assert run.status == 1
    assert "worth 1, but the bound proved is 5" in run.out


@pytest.mark.parametrize("text", ["", "kaladont-certificate 2", "kaladont-certificate 1\nlist {"])
def test_a_damaged_certificate_is_rejected(text, cli, word_file):
    run = cli("verify", word_file(WORDS), "--certificate", word_file([text], "proof"))
    assert (run.status, run.out[:9]) == (1, "Rejected:")


@pytest.mark.parametrize("options", [[], ["--chain", "no such file"]])
def test_verify_without_a_file_to_check_is_bad_usage(options, cli, word_file):
    assert cli("verify", word_file(WORDS), *options).status == 2


@pytest.mark.parametrize(
    "text",
    [
        "kasa saka kasa",
        "1. kasa\n2. saka\n3. kasa\n",
        "Kasa, saka, kasa.",
        "kasa,saka,\nkasa\n",
        "kasa -> saka ->\nkasa",
        "kasa→saka→kasa",
        "kasa-saka-kasa",
        '["kasa", "saka", "kasa"]',
        "chain = ('kasa', 'saka', 'kasa')",
        '{"trace": [[0, 1]], "chain": ["kasa", "saka", "kasa"]}',
        "step,word,prefix,suffix\n1,kasa,ka,sa\n2,saka,sa,ka\n3,kasa,ka,sa\n",
        "# my best\nkasa\nsaka\nkasa\n",
    ],
)
def test_a_chain_in_any_form_keeps_its_order_and_its_repeats(text, cli, word_file):
    files = word_file([*WORDS, "kasa", "word"]), "--chain", word_file([text], "chain")
    assert cli("verify", *files, "--keep-duplicates", "--json").json["length"] == 3
    assert "'kasa' has already been played" in cli("verify", *files).out


@pytest.mark.parametrize("separator", [" ", ", ", " → "])
def test_a_long_chain_on_one_line_is_rejected_by_its_wrong_word(separator, cli, word_file):
    chain = word_file([separator.join(["kasa", "saka", "kava", *["orah"] * 5000])], "chain")
    run = cli("verify", word_file(WORDS), "--chain", chain)
    assert (run.status, run.out) == (1, "Rejected: line 3: 'kava' is not in the list.\n")


def test_a_chain_of_phrases_keeps_its_spaces(cli, word_file):
    words = word_file(["ice cream", "cream pie", "ice", "cream", "pie"])
    chain = word_file(["1. ice cream", "2. cream pie"], "chain")
    assert cli("verify", words, "--rules", "phrase", "--chain", chain, "--json").json["length"] == 2


@pytest.mark.parametrize("data", [b"\x89PNG\0\0", b"ka\x9aa\n", b'["kava", ', b"x" * 9000])
def test_a_chain_that_cannot_be_read_is_bad_input_and_no_wrong_chain(
    data, cli, word_file, tmp_path
):
    (tmp_path / "chain").write_bytes(data)
    run = cli("verify", word_file(WORDS), "--chain", tmp_path / "chain")
    assert run.status == 2
    assert "--format" not in run.err
    assert len(run.err.replace(str(tmp_path), "")) < 250
