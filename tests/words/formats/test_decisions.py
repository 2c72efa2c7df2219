"""What the reader decides, what it says about it, and what it refuses to decide."""

import gzip
from pathlib import Path

import pytest

from kaladont import InputError, Rules, load_words
from tests.words.formats.forms import as_json, lines, workbook, zipped

THREE = ["lađa", "čaj", "šuma"]
PLAIN = [f"w{at}x".translate(str.maketrans("0123456789", "abcdefghij")) for at in range(9000)]


def dropped(words):
    return {why: list(lost) for why, lost in words.origin.dropped.items()}


AMBIGUOUS = {
    "cp1250": (lines(THREE, "\r\n", "cp1250"), "line 1.*--encoding", {"encoding": "cp1250"}),
    "paragraph": ("šuma lađa\nčaj šuma\n", "line 1: 'šuma lađa'.*--separator", {"separator": " "}),
    "prose": ("Šuma, lađa (čaj).\nčaj, šuma!", "--separator space", {"separator": "space"}),
    "languages": ("hr,en\nlađa,boat\nčaj,tea\nšuma,wood", "line 2.*--column", {"column": "1"}),
    "headings": ("x1,x2\nboat,lađa\ntea,čaj\nwood,šuma", "--column", {"column": "X2"}),
    "any header": ("aa,bb\nlađa,x\nčaj,y\nšuma,z", "--column", {"column": 1, "header": True}),
    "spaced columns": ("lađa boat\nčaj tea\nšuma wood", "space --column 1 gives", {"column": 1}),
    "glossary": ("lađa - a boat\nčaj - tea\nšuma - wood", "--column", {"column": 1}),
    "rows of words": ("lađa,čaj\nšuma,čaj", "--column all", {"column": "all"}),
    "one stray cell": ("lađa\nčaj\ttea\nšuma", "line 2.*--column", {"column": 1}),
    "some numbers": ("lađa 1\nčaj\nšuma 3\nčaj 4\nčaj", "line 1.*numbered", {"format": "numbered"}),
    "one number or two": (
        "lađa 1 234\nčaj 7\nšuma 3",
        "line 1.*one number",
        {"format": "numbered"},
    ),
    "header": ("oblik\nlađa 3\nčaj 2\nšuma 1", "line 1: 'oblik'.*--header", {"header": True}),
    "no header": ("lađa,\nčaj,2\nšuma,1\nčaj,1", "line 1.*--no-header", {"header": False}),
    "zip": (zipped({"a": "xx", "b": lines(THREE)}), "--part: 'a', 'b'", {"part": "b"}),
    "sheets": (workbook({"a": [["xx"]], "b": list(zip(THREE))}), "--part", {"part": "b"}),
    "json lists": (as_json({"a": ["xx"], "b": THREE}), "--part", {"part": "b"}),
    "json glossary": (as_json(dict.fromkeys(THREE, "a thing")), "--column", {"column": 1}),
}


@pytest.mark.parametrize("case", AMBIGUOUS)
def test_an_ambiguous_file_is_refused_with_the_option_that_settles_it(case, read):
    content, message, options = AMBIGUOUS[case]
    with pytest.raises(InputError, match=message):
        read(content)
    assert list(read(content, **options)) == THREE


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "no words"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "binary"),
        (b"abc\nde\0f\nghi\n", "binary"),
        ("abc\n\x1b[1mdef\n", "line 2.*control character"),
        ("abc\n".encode("utf-16")[:-1], "not UTF-16"),
        (gzip.compress(b"abc\n" * 9, mtime=0)[:-9], "Cannot unpack"),
        (zipped({"xl/workbook.xml": "<"}), "damaged workbook"),
        (zipped({"mimetype": "x", "content.xml": "x"}), "office document"),
        (b"%PDF-1.7\n", "office document"),
        ("<!DOCTYPE html>\n<p>abc</p>", "web page"),
        ('["abc",\n"def" "ghi"]', "line 2.*not JSON"),
        ('["abc", ["def"]]', "mixes"),
        ('["abc", "\\ud800x"]', "entry 2.*surrogate"),
        ('abc,1\n"def,2\nghi,3', "line 2.*stray quote"),
        ('abc,1\n"de\nf",2\nghi,3', "line 2.*line break"),
        ("word,count\n,12\n,13", "no column of words"),
        ("word,count\n", "dropped 1 header"),
    ],
    ids=lambda value: value if isinstance(value, str) and value.isascii() else "bytes",
)
def test_what_is_no_word_list_is_refused_with_its_cause(content, message, read):
    with pytest.raises(InputError, match=message):
        read(content)


@pytest.mark.parametrize(
    "entries",
    [
        ["[", "[[", "ash", "base64", "mkfs.ext4"],
        ["10th", "1st", "2nd", "a&e", "it's", "c#", "f#", "3d", "4x4", "u.k"],
        ["dr. no", "alien", "apollo 13", "jaws", "12 angry men", "up", "heat", "fargo"],
        ["Novi Sad", "Banja Luka", "Slavonski Brod", "Rio de Janeiro"],
        ["Washington, D.C.", "Paris", "Rome", "Oslo", "Bern"],
        ["word", "prefix", "suffix", "count", "total"],
        ["null", "true", "nan", "none"],
        ["12", "23", "34"],
        ["می\u200cروم", "അവന്\u200d", "क्\u200dष"],
    ],
    ids=lambda entries: ascii(entries[0]),
)
def test_odd_entries_of_real_lists_stay_whole(entries, read):
    words = read(lines(entries), rules=Rules(overlap=1, keep_case=True))
    assert list(words) == sorted(entries)


def test_words_that_mean_no_value_are_still_words_in_their_column(read):
    assert list(read("null,5\ntrue,n/a\nkuća,3\ntotal,1")) == ["kuća", "null", "total", "true"]


@pytest.mark.parametrize(
    ("odd", "added", "said"),
    [
        ("zebra ", "zebra", "none"),
        ("ze\u200bbra", "zebra", "none"),
        ("zebra\t12", "zebra", "tab-separated"),
        ("zebra # striped", "zebra", "1 commented out"),
        ("# zebra", PLAIN[0], "1 commented out"),
        ("zebra 12", "zebra 12", "1 with digits kept whole, such as 'zebra 12'"),
        ("zebra,12", "zebra,12", "such as 'zebra,12'"),
    ],
)
def test_one_odd_line_deep_in_a_plain_list_is_not_missed(odd, added, said, read):
    words = read(lines([*PLAIN[:7001], odd, *PLAIN[7001:]]))
    assert set(words) == {*PLAIN, added}
    assert said in words.describe()


def test_names_above_one_stray_count_are_not_taken_for_titles(read):
    assert len(read("Novi Sad\nBanja Luka\nSplit\nPula\nRab\nVis\t5\nKrk\nHvar")) == 8


def test_a_heading_is_a_word_in_a_text_file_and_a_header_in_a_sheet(read):
    content = lines(["word", *THREE])
    assert "the first, 'word', is a word unless you give --header" in read(content).describe()
    assert dropped(read(content, header=True)) == {"header": ["word"]}
    assert dropped(read(content, "list.csv")) == {"header": ["word"]}
    assert "word" in read(content, "list.csv", header=False)


def test_the_summary_names_each_step_and_keeps_what_was_dropped(read):
    text = "My list;\n# old\nword;n\nlađa;3\n;4\nLAĐA;2\nword;n\nu;1\n"
    words = read(gzip.compress(text.encode("utf-16")))
    assert words.origin.how == (
        "gzip, utf-16, semicolon-separated, column 1 ('word'); "
        "the numbers in column 2 ('n') are not used, as no --weight names them"
    )
    assert dropped(words) == {
        "commented out": ["# old"],
        "title": ["My list"],
        "header": ["word, n", "word, n"],
        "without a word": ["4"],
        "repeated": ["lađa"],
        "too short": ["u"],
    }


def test_the_lines_format_takes_each_line_as_it_is(read):
    entries = ["# one", "1. two", "2. a, b", "prefix,suffix,count"]
    assert list(read(lines(entries), format="lines")) == entries


def test_a_byte_order_mark_outranks_a_named_encoding(read):
    assert list(read(lines(THREE, encoding="utf-8-sig"), encoding="cp1250")) == THREE


@pytest.mark.parametrize("encoding", ["klingon", "hex", "a\0b"])
def test_an_unknown_encoding_is_refused(encoding, read):
    with pytest.raises(InputError, match="no encoding named"):
        read("abc", encoding=encoding)


def test_hunspell_takes_its_encoding_and_flags_from_the_affix_file(read, tmp_path):
    affixes = b"SET ISO8859-2\r\nFLAG long\r\nAF 2\r\nAF AaBb\r\nAF XxAa\r\nNEEDAFFIX Xx\r\n"
    stems = lines(["4", "lađa/1", "čaj st:čaj", "šum/2", r"i\/ili/1"], encoding="iso-8859-2")
    with pytest.raises(InputError, match="--encoding"):
        read(stems, "hr.dic")
    (tmp_path / "hr.aff").write_bytes(affixes)
    for words in read(stems, "hr.dic"), read(zipped({"d/x.dic": stems, "d/x.aff": affixes})):
        assert list(words) == ["i/ili", "lađa", "čaj"]
        assert dropped(words) == {"not a word by itself": ["šum"]}
        assert "stems only" in words.describe()


def test_debians_croatian_hunspell_dictionary_loses_its_flags():
    path = Path("/usr/share/hunspell/hr_HR.dic")
    if not path.exists():
        pytest.skip("needs hunspell-hr")
    words = load_words(path)
    assert len(words) > 50_000
    assert "kuća" in words
    assert not any("/" in word or word.isdecimal() for word in words)


@pytest.mark.parametrize(
    ("content", "said"),
    [
        ("čaj 12\nlađa 1 234 567\nšuma 1 234", "1 234 567 as one number"),
        ("12 čaj\n2\u00a0000 lađa\n999 šuma", "2 000 as one number"),
        ("1 234 čaj\n2 500 lađa\n3 45 šuma", "number or bullet before it)"),
        ("1. čaj\t7\n2. lađa\t9\n3. šuma\t3", "less the rank"),
        ("1) lađa, 2) čaj, 3) šuma", "less the rank"),
        ("- lađa,\n- čaj,\n- šuma", "less the rank or bullet"),
    ],
)
def test_grouped_digits_and_ranks_in_cells_are_taken_off_and_said_to_be(content, said, read):
    words = read(content)
    assert list(words) == THREE
    assert said in words.describe()
    assert list(read(content, commonest=1)) == ["lađa"]


def test_ranks_stay_in_cells_if_some_word_has_none_or_the_format_is_given(read):
    assert list(read("1. maj;9\nšuma;7\n2. rat;3")) == ["1. maj", "2. rat", "šuma"]
    assert list(read("1. maj;9\n2. rat;3", format="csv")) == ["1. maj", "2. rat"]
