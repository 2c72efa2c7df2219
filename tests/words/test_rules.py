import doctest
import inspect
import json
import pickle
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from kaladont import InputError, Rejected, Rules, load_words, solve, verify
from kaladont.proof import checker
from kaladont.words import languages

# Each list is one chain under its rules.
CHAINS = [
    (Rules(fold_marks=True), ["kuća", "čaša", "sat"]),
    (Rules("croatian"), ["kralj", "aljkavije", "jelje", "ljepota"]),
    (Rules("serbian"), ["омладина", "naranča", "чај"]),
    (Rules("fazan"), ["talpă", "păpuşi", "șir"]),
    (Rules("last-letter"), ["D.C.", "Cairo", "Oslo 2"]),
    (Rules("goroda", settings={"skip": "ьъый"}), ["Грозный", "Нея", "Ярославль", "Луга"]),
    (Rules("turkish"), ["KAPI", "ılık", "kedi", "İZ"]),
    (Rules("shiritori", fold_marks=True), ["ルビー", "ひしゃ", "やかん"]),
    (Rules("kkeutmal"), ["관례", "예능력", "역사"]),
    (Rules("phrase"), ["con mèo", "mèo mướp"]),
]


def vowels(word):
    found = [letter for letter in word if letter in "aeiou"]
    return (found[0], found[-1]) if found else None


def check_alone(folder, entries, result, rules_file):
    """Run copies of the checker and the languages where the package cannot be imported."""
    for module in checker, languages:
        shutil.copy(module.__file__, folder)
    texts = {"list": "\n".join(entries), "chain": "\n".join(result.chain)}
    texts["certificate"] = result.certificate
    for name, text in texts.items():
        (folder / name).write_text(text, encoding="utf-8")
    command = [sys.executable, "-I", "-S", "checker.py", *texts, rules_file]
    run = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    return run.stdout + run.stderr


def test_every_game_has_a_chain_to_check():
    assert [rules.name for rules, _ in CHAINS] == list(languages.LANGUAGES)


@pytest.mark.parametrize(("rules", "entries"), CHAINS, ids=languages.LANGUAGES)
def test_the_checker_accepts_a_certificate_under_each_game(rules, entries):
    result = solve(load_words(entries, rules))
    texts = "\n".join(entries), "\n".join(result.chain), result.certificate
    said = checker.check(*texts, languages.__file__)
    assert said.startswith(f"The chain is worth {len(entries)}, and none is better.")


def test_the_checker_and_the_languages_need_nothing_of_the_package(tmp_path):
    entries = ["ルビー", "ひしゃ", "やかん"]
    result = solve(load_words(entries, Rules("shiritori", fold_marks=True, treat={"ぢ": "じ"})))
    said = check_alone(tmp_path, entries, result, "languages.py")
    assert said.startswith("The chain is worth 3, and none is better.")


def test_a_certificate_holds_only_under_the_settings_it_was_made_with():
    result = solve(
        load_words(["관례", "예절"], Rules("kkeutmal", settings={"initial-sound": "none"}))
    )
    with pytest.raises(Rejected, match="initial-sound"):
        verify(load_words(["관례", "예절"], Rules("kkeutmal")), None, result.certificate)


def test_rules_are_recorded_without_their_default_settings():
    rules = Rules("goroda", settings={"yo": "keep", "skip": "ьъы"})
    assert json.dumps(rules.to_dict(), sort_keys=True) == (
        '{"fold_marks": false, "keep_case": false, "keep_duplicates": false, '
        '"name": "goroda", "overlap": 1, "settings": {"yo": "keep"}}'
    )
    assert Rules(**rules.to_dict()).to_dict() == rules.to_dict()
    assert len({rules, Rules("goroda", settings={"yo": "keep"}), Rules("goroda")}) == 2


@pytest.mark.parametrize(("rules", "entries"), [*CHAINS, (Rules(keys=str.split), ["a b", "b c"])])
def test_rules_and_their_word_lists_can_be_sent_to_another_process(rules, entries):
    words = pickle.loads(pickle.dumps(load_words(entries, rules)))
    assert words.rules == rules
    assert solve(words).length == len(entries)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"name": "klingon"}, "no rules named 'klingon'. Choose from kaladont, croatian"),
        ({"name": vowels}, "keys="),
        ({"name": "custom"}, "need their function"),
        ({"overlap": 0}, "whole number from 1 up"),
        ({"fold_marks": "no"}, "true or false"),
        ({"settings": ["yo=keep"]}, "map names to values"),
        ({"settings": {"yo": "keep"}}, "kaladont rules have no setting 'yo'"),
        ({"name": "goroda", "settings": {"jo": "keep"}}, "Choose from skip, yo"),
        ({"name": "goroda", "settings": {"yo": True}}, "merge or keep, not True"),
        ({"keys": "vowels"}, "must be a function"),
        ({"keys": vowels, "overlap": 3}, "Leave out"),
        ({"keys": vowels, "name": "turkish"}, "Leave out"),
    ],
)
def test_bad_rules_are_refused_with_the_mend(options, message):
    with pytest.raises(InputError, match=message):
        Rules(**options)


def test_a_users_rule_is_solved_and_verified(tmp_path):
    entries = ["Piano", "romeo", "hotel", "psst", "zebra"]
    words = load_words(entries, Rules(keys=vowels))
    result = solve(words)
    assert (result.chain, result.status) == (("piano", "romeo", "hotel", "zebra"), "optimal")
    assert verify(words, result.chain, result.certificate).bound == 4

    (tmp_path / "mine.py").write_text(
        "import runpy\n"
        + inspect.getsource(vowels)
        + "def language(rules):\n"
        + "    return runpy.run_path('languages.py')['language'](rules, vowels)\n"
    )
    assert "worth 4, and none is better" in check_alone(tmp_path, entries, result, "mine.py")
    assert "need their function" in check_alone(tmp_path, entries, result, "languages.py")


def test_a_certificate_does_not_carry_over_to_a_function_that_allows_more():
    entries = ["ab", "cd"]
    result = solve(load_words(entries, Rules(keys=tuple)))
    with pytest.raises(Rejected):
        verify(load_words(entries, Rules(keys=lambda _: ("a", "a"))), None, result.certificate)


@pytest.mark.parametrize("answer", ["ab", ("a",), ("a", "b", "c"), ("a", 1), ("", "b"), False])
def test_a_users_rule_must_return_two_keys_or_none(answer):
    with pytest.raises(InputError, match=r"Your rule returned .* for 'word'"):
        load_words(["word"], Rules(keys=lambda _: answer))


def test_a_failure_in_a_users_rule_names_the_word_and_keeps_its_cause():
    with pytest.raises(InputError, match=r"IndexError.* on 'ab'") as caught:
        load_words(["ab"], Rules(keys=lambda word: (word[0], word[2])))
    assert isinstance(caught.value.__cause__, IndexError)


def test_the_manual_names_every_game_and_setting_and_its_example_runs():
    page = Path(__file__).parents[2] / "docs" / "rules.md"
    text = page.read_text(encoding="utf-8")
    for name, game in languages.LANGUAGES.items():
        values = [value for values in game.choices.values() for value in values]
        assert [word for word in (name, *game.choices, *values) if f"`{word}`" not in text] == []
    failed, attempted = doctest.testfile(str(page), module_relative=False, encoding="utf-8")
    assert (failed, attempted > 0) == (0, True)
