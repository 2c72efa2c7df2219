import pytest
from hypothesis import given
from hypothesis import strategies as st

from kaladont import InputError, Reading, load_words
from kaladont.tables.cells import clean


def test_strings_are_cleaned_but_never_parsed():
    given = ["word,count\n", " Novi\xa0 Sad", "# ja\u200bbuka", "", "1. one"]
    assert list(load_words(iter(given))) == ["# jabuka", "1. one", "novi sad", "word,count"]


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (["abc", 7], "entry 2: expected a string, but found int"),
        ([b"abc"], "entry 1: expected a string, but found bytes"),
        (["abc", "de\nf"], "entry 2: .* line break"),
        (["a\0c"], "entry 1: .* control character"),
        (["abc", "a\udc80c"], "entry 2: .* lone surrogate"),
        (["a" * 1001], "longer than 1,000"),
        (b"abc", "Cannot read words from bytes"),
        (None, "Cannot read words from NoneType"),
        ([], "no words"),
        ("croatain", "Did you mean 'croatian'"),
        ("kalp", "collection.*kalp/Grid8x8"),
        (".", "is a folder"),
        ("x" * 5000, "no file"),
        ("wordfreq:xx", "no language 'xx'"),
        ("wordfreq:hr", "Serbian are one list, sh"),
    ],
    ids=lambda value: ascii(value)[:20],
)
def test_a_bad_source_is_refused_with_its_cause(source, message):
    with pytest.raises(InputError, match=message):
        load_words(source)


@pytest.mark.parametrize(
    "options",
    [
        {"format": "yaml"},
        {"min_length": 0},
        {"commonest": "5"},
        {"column": 0},
        {"pattern": "("},
        {"separator": ""},
        {"separator": '"'},
        {"format": "lines", "column": 1},
    ],
    ids=str,
)
def test_bad_options_are_refused_before_anything_is_read(options):
    with pytest.raises(InputError):
        Reading(**options)


@given(st.text("aé \xa0\u3000\u200b\u200c\u200d\ufeff\xadم्", max_size=12))
def test_a_typed_word_is_cleaned_as_the_entry_was(text):
    typed = f"{text}ab{text}"
    words = load_words([typed])
    assert list(words) == [words.language.spell(clean(typed))]
    assert clean(clean(typed)) == clean(typed)
