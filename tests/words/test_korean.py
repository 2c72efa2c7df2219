"""The one-way initial-sound rule, against a second statement of it and brute force."""

import random
import unicodedata

import pytest

from kaladont import Question, Rules, load_words, solve
from tests.oracle import brute_force, random_question

KKEUTMAL = Rules("kkeutmal")


def at_word_start(syllable):
    """Apply the rule to the Unicode names of a syllable's parts, with no arithmetic."""
    initial, vowel, *final = unicodedata.normalize("NFD", syllable)
    consonant, sound = (unicodedata.name(part).split()[-1] for part in (initial, vowel))
    if consonant == "RIEUL" and sound in ("YA", "YEO", "YO", "YU", "I", "YE"):
        consonant = "IEUNG"
    elif consonant == "RIEUL" and sound in ("A", "AE", "O", "U", "EU", "OE"):
        consonant = "NIEUN"
    elif consonant == "NIEUN" and sound in ("YEO", "YO", "YU", "I"):
        consonant = "IEUNG"
    initial = unicodedata.lookup(f"HANGUL CHOSEONG {consonant}")
    return unicodedata.normalize("NFC", "".join([initial, vowel, *final]))


def follows(first, second):
    return second[0] in (first[-1], at_word_start(first[-1]))


def test_every_syllable_leads_where_the_rule_says_and_no_further():
    language = KKEUTMAL.language()
    for syllable in map(chr, range(ord("가"), ord("힣") + 1)):
        onward = language.also_leads_to(syllable)
        assert set(onward) == {at_word_start(syllable)} - {syllable}
        assert not any(map(language.also_leads_to, onward))


@pytest.mark.parametrize("block", range(2))
def test_exact_agrees_with_brute_force_under_any_question(block):
    for seed in range(block * 100, (block + 1) * 100):
        rng = random.Random(seed)
        ends = "려녀여로노례예가"[: rng.randint(3, 8)]
        words = sorted(
            {
                rng.choice(ends) + rng.choice(["", "다", "다사"]) + rng.choice(ends)
                for _ in range(rng.randint(1, 9))
            }
        )
        question = random_question(seed, words)
        result = solve(load_words(words, KKEUTMAL), "exact", question)
        assert result.value == brute_force(words, question, follows=follows) == result.bound, seed
        assert all(map(follows, result.chain, result.chain[1:])), seed


def test_the_link_is_not_taken_backwards():
    # With 례 and 예 as one key, all three words would chain.
    result = solve(load_words(["노예", "례장", "장미"], KKEUTMAL))
    assert (result.chain, result.status) == (("례장", "장미"), "optimal")


def test_the_start_is_the_first_words_own_syllable():
    words = load_words(["관례", "예절", "절약"], KKEUTMAL)
    assert solve(words, question=Question(start="예")).length == 2
    assert solve(words, question=Question(start="례")).status == "infeasible"
