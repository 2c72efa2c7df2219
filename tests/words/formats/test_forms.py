import random
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kaladont import InputError
from kaladont.tables.files import File
from kaladont.words.layout import entries_of
from kaladont.words.reading import Request
from tests.words.formats.forms import FORMS, WORDS

OPTIONS = [
    {},
    {"commonest": 2},
    {"column": 2},
    {"column": "all"},
    {"column": "word"},
    {"header": True},
    {"header": False},
    {"separator": "space"},
    {"separator": "::"},
    {"encoding": "cp1250"},
    {"encoding": "utf-16"},
    *({"format": name} for name in ("lines", "numbered", "csv", "json", "hunspell")),
]
PIECES = [
    *'\n\n\n\r\t  ,,;|:""\'#/\\[]{}-.=\0\xa0\u200d\u0301\ufeff',
    *["ab", "Čaj", "word", "count", "12", "1.", "3,5", "²", "٣", "null", "total", "\\ud800"],
    "prefix,suffix,count\n",
]


def read_or_refuse(data, name, options):
    """Whatever is read is clean, and whatever is refused is refused in one line."""
    try:
        entries = entries_of(File(name, data, name), Request(**options))
    except InputError as error:
        assert "\n" not in str(error)  # noqa: PT017
        return False
    for entry in entries.lines.decode().split("\n"):
        assert entry == " ".join(entry.split())
    for text in [entries.how, *(entry for lost in entries.dropped.values() for entry in lost)]:
        assert not {0, 10, 27}.intersection(text.encode())
    return True


@pytest.mark.parametrize("name", FORMS)
def test_every_form_gives_the_words_of_the_clean_list(name, read):
    assert list(read(FORMS[name](WORDS), name)) == sorted(word.lower() for word in WORDS)


def random_word(rng):
    """No heading is spelt with these letters."""
    middle = "".join(rng.choices("bčđkuжш'-", k=rng.randint(1, 7)))
    return rng.choice("bčđkuжш") + middle + rng.choice("bužш") + rng.choice(["", "", "", "7"])


@pytest.mark.parametrize("name", FORMS)
def test_any_list_in_any_form_reads_back_the_same(name, read):
    rng = random.Random(name)
    for size in 4, 5, 6, 15, 40:
        words = list(dict.fromkeys(random_word(rng) for _ in range(size)))
        assert list(read(FORMS[name](words), name)) == sorted(words)


@pytest.mark.parametrize("name", ["frequencies.txt", "ranked.tsv", "numbered.txt", "typed.txt"])
def test_a_list_too_long_to_be_judged_whole_reads_back_the_same(name, read):
    words = [f"w{at}x" for at in range(700)] + [f"a long name{at}x" for at in range(100)]
    words = [word + "z" * 20 for word in words]
    assert list(read(FORMS[name](words), name)) == sorted(words)


@settings(max_examples=200)
@given(st.binary(max_size=60), st.sampled_from(OPTIONS))
def test_arbitrary_bytes_are_read_or_refused(data, options):
    read_or_refuse(data, "list", options)


def test_jumbled_syntax_is_read_or_refused(read):
    rng, outcomes = random.Random(1), set()
    for turn in range(1500):
        text = "".join(rng.choices(PIECES, k=rng.randrange(16)))
        name, options = rng.choice(["a", "a.csv", "a.dic"]), rng.choice(OPTIONS)
        outcomes.add(read_or_refuse(text.encode(), name, options))
        if turn % 10 == 0:
            with suppress(InputError):
                read(text, name, **options)
    assert outcomes == {True, False}


@pytest.mark.parametrize("name", FORMS)
def test_a_damaged_file_is_read_or_refused(name):
    rng, sound = random.Random(name), FORMS[name](WORDS)
    for _ in range(25):
        at = rng.randrange(len(sound))
        patch = rng.choice([rng.randbytes(1), rng.choice(PIECES).encode()])
        data = rng.choice([sound[:at], sound[:at] + patch + sound[at + len(patch) :]])
        read_or_refuse(data, name, rng.choice([{}, *OPTIONS]))
