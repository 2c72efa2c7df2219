import unicodedata

import hypothesis
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kaladont import InputError, Question, Rejected, Rules, load_words, solve, verify
from kaladont.words.languages import LANGUAGES, Language

FOLD = {"fold_marks": True}


def setting(name, value):
    return {"settings": {name: value}}


def links(name, first, second, **options):
    """Ask the checker whether the second word may follow the first."""
    try:
        verify(load_words([first, second], Rules(name, **options)), [first, second])
    except Rejected as fault:
        if "does not begin with" not in str(fault):
            raise
        return False
    return True


@pytest.mark.parametrize(
    ("name", "first", "second"),
    [
        ("kaladont", "konj", "njiva"),
        ("kaladont", "ruka\u0304", "ka\u0304p"),
        ("croatian", "kralj", "aljkav"),
        ("croatian", "ulje", "ljepota"),
        ("croatian", "kraǉ", "aljkav"),
        ("croatian", "ulje", "ǈepota"),
        ("croatian", "pidža", "ǆamija"),
        ("croatian", "pidz\u030ca", "DŽAMIJA"),
        ("croatian", "mlin", "injekcija"),
        ("serbian", "омладина", "naranča"),
        ("serbian", "kralj", "аљкав"),
        ("serbian", "уље", "ljepota"),
        ("serbian", "mlin", "инјекција"),
        ("serbian", "село\u0300", "lòvac"),
        ("fazan", "talpă", "păsuială"),
        ("fazan", "cămaşa", "șarpe"),
        ("fazan", "gheața", "Ţara"),
        ("last-letter", "Washington, D.C.", "Cairo"),
        ("last-letter", "Paris", "'s-Hertogenbosch"),
        ("last-letter", "porygon2", "nidoran"),
        ("last-letter", "nidoran♀\ufe0f", "natu"),
        ("last-letter", "Βόλος", "Σπάρτη"),
        ("goroda", "Казань", "Новгород"),
        ("goroda", "Чебоксары", "Рязань"),
        ("goroda", "Кольё", "Елец"),
        ("goroda", "Туапсе", "Ёлкино"),
        ("goroda", "Грозный", "Йошкар-Ола"),
        ("goroda", "Москва\u0301", "Анапа"),
        ("turkish", "kapı", "IŞIK"),
        ("turkish", "kedi", "İZMİR"),
        ("turkish", "KEDI\u0307", "inek"),
        ("shiritori", "りんご", "ゴリラ"),
        ("shiritori", "きしゃ", "やま"),
        ("shiritori", "ルビー", "びわ"),
        ("shiritori", "ﾙﾋﾞｰ", "びわ"),
        ("shiritori", "そは゛", "ばら"),
        ("shiritori", "いすゞ", "ずかん"),
        ("shiritori", "ぶぶゝ", "ふね"),
        ("shiritori", "ニドラン♀・メス!", "すいか"),
        ("shiritori", "うみ", "みかん"),
        ("kkeutmal", "관례", "예절"),
        ("kkeutmal", "관례", "례장"),
        ("kkeutmal", "근로", "노동"),
        ("kkeutmal", "소녀", "여자"),
        ("kkeutmal", "능력", "역사"),
        ("kkeutmal", unicodedata.normalize("NFD", "관례"), "예절"),
    ],
)
def test_these_words_link(name, first, second):
    assert links(name, first, second)


@pytest.mark.parametrize(
    ("name", "first", "second"),
    [
        ("kaladont", "kralj", "aljkav"),
        ("kaladont", "vaq\u0304", "aqua"),
        ("croatian", "konj", "njiva"),
        ("croatian", "mlin", "inje"),
        ("serbian", "коњ", "njiva"),
        ("serbian", "млин", "иње"),
        ("fazan", "masa", "șarpe"),
        ("goroda", "Грозный", "Иваново"),
        ("goroda", "Чебоксары", "Ыгыатта"),
        ("turkish", "kedi", "IŞIK"),
        ("shiritori", "みかん", "ンジャメナ"),
        ("shiritori", "うーんー", "ンジャメナ"),
        ("shiritori", "そば", "はな"),
        ("kkeutmal", "노예", "례장"),
        ("kkeutmal", "능력", "여자"),
        ("kkeutmal", "관례", "녜절"),
        ("kkeutmal", "하나", "아기"),
    ],
)
def test_these_words_do_not_link(name, first, second):
    assert not links(name, first, second)


@pytest.mark.parametrize(
    ("name", "options", "first", "second"),
    [
        ("kaladont", FOLD, "kuća", "čaša"),
        ("kaladont", FOLD, "voda", "đak"),
        ("kaladont", FOLD, "koło", "lody"),
        ("croatian", FOLD, "kralj", "àljkav"),
        ("serbian", FOLD, "лађа", "dan"),
        ("fazan", FOLD, "masa", "şarpe"),
        ("goroda", FOLD, "Грозный", "Иваново"),
        ("turkish", FOLD, "kedi", "IŞIK"),
        ("shiritori", FOLD, "そば", "はな"),
        ("shiritori", FOLD, "そば", "パン"),
        ("croatian", {"overlap": 1}, "konj", "njiva"),
        ("goroda", {"overlap": 2}, "Казань", "Анапа"),
        ("shiritori", {"overlap": 2}, "コーヒー", "こひつじ"),
        ("kkeutmal", {"overlap": 2}, "물리학", "이학자"),
        ("croatian", setting("exceptions", "ignore"), "svinj", "injekcija"),
        ("goroda", setting("skip", "ьъ"), "Чебоксары", "Ыгыатта"),
        ("goroda", setting("skip", "ьъый"), "Грозный", "Новгород"),
        ("shiritori", setting("small-kana", "join"), "きしゃ", "シャツ"),
        ("shiritori", setting("long-vowel", "vowel"), "ルビー", "いか"),
        (
            "shiritori",
            {"settings": {"long-vowel": "vowel", "small-kana": "join"}},
            "ショー",
            "おに",
        ),
    ],
)
def test_an_option_makes_a_link(name, options, first, second):
    assert links(name, first, second, **options)
    assert not links(name, first, second)


@pytest.mark.parametrize(
    ("name", "options", "first", "second"),
    [
        ("croatian", {"keep_case": True}, "ulje", "Ljepota"),
        ("goroda", setting("yo", "keep"), "Туапсе", "Ёлкино"),
        ("shiritori", setting("small-kana", "join"), "きしゃ", "やま"),
        ("kkeutmal", setting("initial-sound", "none"), "관례", "예절"),
    ],
)
def test_an_option_breaks_a_link(name, options, first, second):
    assert links(name, first, second)
    assert not links(name, first, second, **options)


def test_folding_keeps_vowel_signs_and_one_way_links():
    assert not links("last-letter", "लड़की", "कमल", **FOLD)
    assert links("kkeutmal", "관례", "예절", **FOLD)
    assert not links("kkeutmal", "노예", "례장", **FOLD)


def test_nothing_follows_n_at_any_overlap():
    assert not links("shiritori", "みかん", "かんじ", overlap=2)


def test_cyrillic_is_split_into_letters_before_it_is_put_into_latin():
    serbian = Rules("serbian").language()
    assert serbian.keys("анјин") == ("an", "in")
    assert serbian.keys("ањин") == ("anj", "in")
    assert Rules("serbian", keep_case=True).language().keys("Љубав") == ("Lju", "av")


@pytest.mark.parametrize(
    ("name", "word", "letters"),
    [
        ("kaladont", "novi sad", 8),
        ("kaladont", "aq\u0304", 2),
        ("croatian", "ljuljanje", 6),
        ("croatian", "nadživjeti", 10),
        ("croatian", "odžak", 4),
        ("croatian", "anjon", 5),
        ("croatian", "kanjon", 5),
        ("croatian", "iǌekcija", 8),
        ("serbian", "надживети", 9),
        ("last-letter", "st. john's", 7),
        ("goroda", "казань", 6),
        ("shiritori", "ルビー", 3),
        ("kkeutmal", "끝말잇기", 4),
    ],
)
def test_the_letters_objective_counts_the_games_own_letters(name, word, letters):
    result = solve(load_words([word], Rules(name)), question=Question(objective="letters"))
    assert result.value == letters


@pytest.mark.parametrize(
    ("name", "options", "entries", "words"),
    [
        ("turkish", {}, ["IŞIK", "ışık", "İZ", "i\u0307z"], ["iz", "ışık"]),
        ("turkish", FOLD, ["IŞIK"], ["ışık"]),
        ("turkish", {"keep_case": True}, ["IŞIK"], ["IŞIK"]),
        ("kaladont", FOLD, ["kuća", "kuca"], ["kuca", "kuća"]),
        ("serbian", {}, ["Уље", "ulje"], ["ulje", "уље"]),
        ("fazan", {}, ["şarpe"], ["şarpe"]),
        ("shiritori", {}, ["ルビー", "ー", "・"], ["ルビー"]),
        ("croatian", {}, ["nj", "on"], ["on"]),
        ("goroda", {}, ["ь", "1945", "Ёж"], ["ёж"]),
    ],
)
def test_a_playable_word_keeps_its_own_spelling(name, options, entries, words):
    assert list(load_words(entries, Rules(name, **options))) == words


@pytest.mark.parametrize("entry", ["東京", "お好みやき", "ポリゴン2", "sushi"])
def test_an_entry_that_is_not_kana_is_refused_by_name_or_dropped_on_request(entry):
    with pytest.raises(InputError, match=f"'{entry}'.*reading.*setting kanji=drop"):
        load_words(["すし", entry], Rules("shiritori"))
    words = load_words(["すし", entry], Rules("shiritori", **setting("kanji", "drop")))
    assert list(words) == ["すし"]
    assert [list(lost) for lost in words.origin.dropped.values()] == [[entry]]


@pytest.mark.parametrize(
    ("name", "options", "word", "start", "end"),
    [
        ("kaladont", FOLD, "čaša", "ČA", "ša"),
        ("kaladont", FOLD, "čaša", "ca", "sa"),
        ("croatian", {}, "ljubitelj", "LJU", "eǉ"),
        ("croatian", FOLD, "džamija", "dža", "ja"),
        ("serbian", {}, "ljubitelj", "Љу", "ељ"),
        ("serbian", {}, "љубитељ", "lju", "elj"),
        ("fazan", {}, "șanț", "şa", "nţ"),
        ("last-letter", {}, "βόλος", "Β", "ς"),
        ("goroda", {}, "ёлкины", "Ё", "Н"),
        ("turkish", {}, "ılgi", "I", "İ"),
        ("shiritori", {}, "きしゃ", "キ", "ャ"),
        ("shiritori", {}, "んじゃめん", "ン", "ん"),
        ("shiritori", {}, "んじゃめん", "ん", "ン"),
        ("shiritori", FOLD, "ばら", "パ", "ラ"),
        ("kkeutmal", {}, "관례", unicodedata.normalize("NFD", "관"), "례"),
    ],
)
def test_typed_keys_and_words_are_read_as_the_list_is(name, options, word, start, end):
    typed = unicodedata.normalize("NFD", f" {word} ")
    question = Question(start=start, end=end, first=typed)
    assert solve(load_words([word], Rules(name, **options)), question=question).chain == (word,)


def test_a_typed_key_that_the_rule_cannot_read_is_bad_input():
    with pytest.raises(InputError, match="begins or ends with '山'"):
        solve(load_words(["やま"], Rules("shiritori")), question=Question(start="山"))


def test_only_the_plain_rule_may_be_keyed_by_slicing():
    every = [Rules(name, fold_marks=fold) for name in LANGUAGES for fold in (False, True)]
    assert [rules for rules in every if type(rules.language()) is Language] == [Rules()]


AWKWARD = "aIİıijJlnNdžŽǅǌΣςşЁьыйњんンーゝゞゃヷｶﾞ゛례례山 -\n\u0301\u0307\u030c\u3099"


@pytest.mark.parametrize("name", LANGUAGES)
@hypothesis.settings(max_examples=50)
@given(text=st.text(AWKWARD) | st.text(), data=st.data())
def test_any_text_is_spelled_once_and_for_all_and_has_keys_or_none(name, text, data):
    settings = {k: data.draw(st.sampled_from(v)) for k, v in LANGUAGES[name].choices.items()}
    if "kanji" in settings:
        settings["kanji"] = "drop"
    keep_case, fold, overlap = data.draw(st.tuples(st.booleans(), st.booleans(), st.integers(1, 3)))
    language = Rules(name, overlap, keep_case, fold_marks=fold, settings=settings).language()

    spelled = language.spell(text)
    assert language.spell(spelled) == spelled
    assert spelled.split("\n") == [language.spell(line) for line in text.split("\n")]
    for word in spelled.split("\n"):
        keys = language.keys(word)
        assert keys is None or (all(keys) and language.length(word) >= overlap)


def test_a_key_typed_as_the_list_has_it_is_not_read_again():
    words = load_words(["あやゝ", "やゝこ", "ややこ"], Rules("shiritori", overlap=2))
    assert [words.key(words.keys[at]) for at in words.prefix] == [
        words.keys[at] for at in words.prefix
    ]
