import pytest


def test_rules_settings_and_folding_reach_solve_and_verify(cli, word_file, tmp_path):
    source = word_file(["ルビー", "いと", "どあ"])
    files = "--chain", tmp_path / "chain", "--certificate", tmp_path / "certificate"
    rules = "--rules", "shiritori", "--setting", "long-vowel=vowel", "--fold-marks"
    assert cli("solve", source, "--json", *rules[:2]).json["length"] == 1
    assert cli("solve", source, "--json", *rules[:4]).json["length"] == 2
    assert cli("solve", source, "--json", *rules, *files).json["length"] == 3
    assert cli("verify", source, *rules, "--setting", "kanji=refuse", *files).status == 0
    assert cli("verify", source, *rules[:4], *files).status == 1


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--rules japanese", "Choose from kaladont"),
        ("--rules shiritori", "'東京' is not all kana"),
        ("--rules shiritori --setting kanji", "NAME=VALUE"),
        ("--rules shiritori --setting kanji=skip", "refuse or drop"),
        ("--rules shiritori --setting kanji=drop --setting kanji=refuse", "two values"),
        ("--setting kanji=drop", "They have none"),
    ],
)
def test_a_bad_rule_option_exits_with_a_plain_message(cli, word_file, options, message):
    run = cli("solve", word_file(["すし", "東京"]), *options.split())
    assert (run.status, run.out) == (2, "")
    assert message in run.err


def test_treat_and_keys_from_reach_the_rules(cli):
    table = "word,sound\neins,gruß\nzwei,sofá\ndrei,ast\n".encode()
    options = "--rules", "last-letter", "--keys-from", "sound", "--treat", "ß=ss", "--treat", "á=a"
    assert cli("solve", "-", *options, "--json", stdin=table).json["length"] == 3


@pytest.mark.parametrize("pairs", [["a"], ["=a"], ["a=b,c=d"], ["a=b", "a=c"]])
def test_a_bad_treat_is_refused(pairs, cli):
    run = cli("words", "-", *(f"--treat={pair}" for pair in pairs), stdin=b"elm\n")
    assert run.status == 2
    assert "--treat" in run.err
