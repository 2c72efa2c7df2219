"""Phrases, the user's own equivalences, and lists that spell otherwise than their users do."""

import pickle

import pytest

from kaladont import InputError, Question, Reading, Rules, load_words, solve, verify
from kaladont.proof import checker
from kaladont.words import languages


@pytest.mark.parametrize(
    ("rules", "chain", "other"),
    [
        (Rules("phrase"), ["bàn ghế", "ghế đá", "đá bóng"], "bóc lột"),
        (Rules("phrase", 2), ["a new hope", "new hope: the end"], "end of days"),
        (Rules("last-letter", treat={"á": "a"}), ["mamá", "atún"], "ñandú"),
        (Rules("last-letter", treat={"ß": "ss"}), ["gruß", "sand"], "obst"),
        (Rules(treat={"ß": "ss"}), ["maß", "ssh"], "aßo"),
        (Rules(treat={"Q": "k", "k": "c"}), ["iraq", "acre", "reck", "qqa"], "zz"),
        (Rules(treat={"-": ""}), ["plan-b", "nba"], "-bx"),
        (Rules("shiritori", treat={"ヂ": "ジ"}), ["ちぢ", "ジム"], "しか"),
        (
            Rules("shiritori", settings={"small-kana": "join"}, treat={"ぢゃ": "じゃ"}),
            ["チヂャ", "じゃり"],
            "しか",
        ),
        (Rules("serbian", treat={"č": "c"}), ["колач", "aceton"], "асови"),
        (Rules("last-letter"), ["denizli", "izmit", "tokat"], "van"),
    ],
)
def test_a_chain_under_house_rules_is_found_and_certified(rules, chain, other):
    entries = [word.replace("izmit", "İzmit") for word in [other, *chain]]
    words = load_words(entries, pickle.loads(pickle.dumps(rules)))
    result = solve(words)
    assert list(result.chain) == chain
    texts = "\n".join(entries), "\n".join(chain), result.certificate
    assert "none is better" in checker.check(*texts, languages.__file__)


def test_phrases_are_read_as_entries_without_being_asked_about(read):
    words = read("bàn ghế\nghế đá\nđá bóng\n", rules=Rules("phrase"))
    assert (len(words), words.origin.how) == (3, "one word a line")


def test_a_typed_key_is_treated_too():
    words = load_words(["mamá", "atún"], Rules("last-letter", treat={"á": "a"}))
    assert solve(words, question=Question(start="Á")).chain == ("atún",)


def test_the_new_rules_are_recorded_only_when_set():
    rules = Rules(keys_from=2, treat={"b": "c", "a": "c"})
    assert rules.to_dict() == Rules().to_dict() | {"keys_from": ["2"], "treat": rules.treat}
    assert Rules().to_dict().keys().isdisjoint({"keys_from", "treat"})
    assert Rules(**rules.to_dict()).to_dict() == rules.to_dict()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"treat": {"a": "b", "b": "c", "c": "a"}}, "in a circle"),
        ({"treat": {"s": "ss"}}, "in a circle"),
        ({"treat": {"": "a"}}, "must map"),
        ({"treat": "a=b"}, "must map"),
        ({"keys_from": "a,b,c"}, "one column of readings or two"),
        ({"keys_from": "a,b", "overlap": 2}, "Leave out --overlap"),
    ],
)
def test_bad_house_rules_are_refused(options, message):
    with pytest.raises(InputError, match=message):
        Rules(**options)


@pytest.mark.parametrize(
    ("code", "word"), [("hi", "किताब"), ("bn", "থেকে"), ("ta", "மற்றும்"), ("fa", "می\u200cشود")]
)
def test_wordfreq_keeps_words_with_vowel_signs_and_joiners(code, word):
    import wordfreq

    words = load_words(f"wordfreq:{code}", Rules(overlap=1))
    assert word in words
    assert len(words) > 0.95 * len(wordfreq.get_frequency_dict(code))


def test_wordfreqs_greek_ends_its_words_as_greek_does():
    words = load_words("wordfreq:el", reading=Reading(commonest=5000))
    assert not any(word.endswith("σ") for word in words)
    assert words.spellings[words.position("ΛΌΓΟΣ")] == "λόγος"


def test_a_typed_word_is_casefolded_as_wordfreq_has_done():
    words = load_words("wordfreq:de", reading=Reading(pattern="s.*"))
    assert solve(words, question=Question(last="Straße")).chain[-1] == "strasse"
    assert verify(words, ["straße", "sehen"]).length == 2
