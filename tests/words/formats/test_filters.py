import pytest

from kaladont import InputError, Reading, Rules, load_words
from tests.words.formats.forms import lines

WORDS = ["kuća", "on", "e-mail", "Novi Sad", "b2b", "किताब", "konj"]


@pytest.mark.parametrize(
    ("options", "why", "lost"),
    [
        ({"min_length": 4}, "under 4 letters", ["b2b", "on", "किताब"]),
        ({"letters_only": True}, "not all letters", ["b2b", "e-mail", "novi sad"]),
        ({"pattern": "K.*|[^a-z]+|.*[ 2-].*|o"}, "not matching the pattern", ["on"]),
        ({"commonest": 5}, "not among the 5 commonest", ["konj", "किताब"]),
    ],
)
def test_a_filter_drops_words_under_its_own_reason(options, why, lost):
    words = load_words(WORDS, reading=Reading(**options))
    assert list(words.origin.dropped[why]) == lost
    rest = load_words(word for word in WORDS if word.lower() not in lost)
    assert (words.digest, words.keys) == (rest.digest, rest.keys)


def test_length_is_counted_in_the_letters_of_the_game():
    assert list(load_words(["konj", "kuća"], Rules("croatian"), Reading(min_length=4))) == ["kuća"]


@pytest.mark.parametrize("encoding", ["utf-16", "cp1250"])
def test_the_exclusion_file_is_read_and_spelt_as_a_list_is(encoding, read, tmp_path):
    (tmp_path / "not").write_bytes(lines(["# rude", "KUĆA ", "absent"], "\r\n", encoding))
    content = lines(["kuća", "konj"], encoding="cp1250")
    assert list(read(content, encoding="cp1250", exclude_file=str(tmp_path / "not"))) == ["konj"]


def test_the_exclusion_file_is_never_standard_input():
    with pytest.raises(InputError, match="cannot be standard input"):
        load_words(WORDS, reading=Reading(exclude_file="-"))


def test_an_ambiguous_exclusion_file_is_refused(read, word_file):
    with pytest.raises(InputError, match=r"exclusion file.*several columns"):
        read("kuća\nkonj", exclude_file=str(word_file(["kuća,house", "konj,horse"])))


@pytest.mark.parametrize(
    "content",
    [
        "aa 5\nbb 1,200\ncc 7\nu 9,999\ndd 900",
        "1. aa 5\n2. bb 70\n3. cc 7\n4. dd 60",
        "aa;0,5\nbb;1,25\ncc;0,125\ndd;3",
        "aa\t10\nbb\t6\nBB\t6\ndd\t11\ncc\t",
        "word,rank\naa,3\nbb,1\ncc,4\ndd,2",
        "id,word,length,count\n1,aa,9,1\n2,bb,2,8\n3,cc,9,1\n4,dd,2,9",
        '{"aa": -7.5, "bb": -2.5, "cc": -9.0, "dd": -3.1}',
        "ee 4\ndd 4\nbb 4",
        "dd\nDD\nu\nbb\naa",
    ],
)
def test_the_commonest_words_go_by_count_then_rank_then_order(content, read):
    assert list(read(content, commonest=2)) == ["bb", "dd"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (lines(f"a{c}" for c in "abcdefghijklmn"), "alphabetical"),
        ("aa,5,9\nbb,7,3", "Which column"),
    ],
)
def test_the_commonest_words_are_not_guessed(content, message, read):
    with pytest.raises(InputError, match=message):
        read(content, commonest=1)


def test_filtering_out_everything_says_why():
    with pytest.raises(InputError, match="dropped 7 under 99 letters"):
        load_words(WORDS, reading=Reading(min_length=99, commonest=3))
