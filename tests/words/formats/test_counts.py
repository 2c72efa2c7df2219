import gzip

import pytest

from kaladont import InputError
from kaladont.words.writing import format_table
from tests.words.formats.forms import as_json, workbook

CLEAN = "prefix,suffix,count\nab,šk,1200\nšk,ab,3\n"
ROWS = [["prefix", "suffix", "count"], ["ab", "šk", 1200], ["šk", "ab", 3.0]]


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.replace("\n", "\r\n").encode("utf-16"),
        gzip.compress(CLEAN.encode("utf-8-sig"), mtime=0),
        "My table;;\n;;\nPrefix;Suffix;Count\nAB;ŠK;1\xa0200\nšk;ab;3,0\n;;\nTotal;;1203\n",
        "count\tsuffix\tprefix\tnote\n1.2e+03\tšk\tab\tmany\n3\tab\tšk\n",
        '"prefix","suffix","count"\n"ab","šk","1,200"\n"šk","ab","3"\n',
        "prefix, suffix, n\n ab, šk, 1000\n# more\n#ab,ab,9\nšk, ab, 3\nab, šk, 200\nab, ab, 0",
        "prefix  suffix  count\nab      šk      1200\nšk      ab      3\n",
        as_json([dict(zip(ROWS[0], row, strict=True)) for row in ROWS[1:]]),
        workbook({"Sheet": [["A title"], *ROWS]}),
    ],
    ids=range(9),
)
def test_a_count_table_is_read_as_people_save_it(content, read):
    assert format_table(read(content)) == CLEAN


@pytest.mark.parametrize("count", ["-1", "2.5", "1.200", "1,200", "many", "", "1e-3"])
def test_a_bad_count_is_reported_with_its_line(count, read):
    with pytest.raises(InputError, match=r"line 4: .*(has the count|may be)"):
        read(f"prefix;suffix;count\nab;cd;1\n\ncd;ab;{count}\n")


@pytest.mark.parametrize("row", ["ab,cd,1,200", ",cd,1", "ab", " ,cd,1"])
def test_a_row_of_the_wrong_shape_is_reported_with_its_line(row, read):
    with pytest.raises(InputError, match=r"line 2: .* is not a prefix, a suffix and a count"):
        read(f"prefix,suffix,count\n{row}\n")


def test_a_space_is_part_of_a_key_when_it_is_quoted_or_fills_the_key_out(read):
    assert read("prefix,suffix,count\na ,bc,1\nbc, d,1\n").keys == (" d", "a ", "bc")
    assert read('prefix,suffix,count\n" ", b ,1\n').keys == (" ", "b")


def test_a_table_too_large_for_its_chain_to_be_held_is_refused(read):
    with pytest.raises(InputError, match="over 30,000,000 entries"):
        read("prefix,suffix,count\nab,ab,20000000\nab,cd,20000000\n")


def test_a_table_cannot_be_filtered(read):
    with pytest.raises(InputError, match="no words to filter"):
        read(CLEAN, min_length=3)
