"""The ways in which published lists hold more than their words."""

import io
import re
import shlex
import zipfile

import pytest

from kaladont import InputError, Rules, solve
from tests.words.formats.forms import as_json, lines, workbook, zipped

DEFINITIONS = "ELM a tall tree [n -S]\nELMS <elm=n> [n]\nFIGS <fig=n> [n]\nYEWS <yew=n> [n]\n"
PRONOUNCED = ";;; a comment\nelm EH1 L M\neither IY1 DH ER0\neither(2) AY1 DH ER0\n"
CARDS = "#html:true\n<i>Baum</i>\ttree\nMond&nbsp;\tmoon\nDach [sound:a.ogg]\troof\nHut<br/>\that\n"
GLOSSED = "画蛇添足：多余\n足智多谋：聪明\n谋事在人：靠人\n"


@pytest.mark.parametrize(
    ("content", "options", "expected"),
    [
        (DEFINITIONS, {"column": 1}, "elm elms figs yews"),
        (PRONOUNCED, {"column": 1, "separator": "space"}, "either elm"),
        (CARDS, {"column": 1}, "baum dach hut mond"),
        (GLOSSED, {"column": 1}, "画蛇添足 谋事在人 足智多谋"),
        ("expression,reading,meaning\n犬,いぬ,dog\n山,やま,hill\n", {"column": 2}, "いぬ やま"),
        ("jp,yomi\n犬,いぬ\n山,やま\n", {"column": 2}, "いぬ やま"),
        ("caf&eacute;\nl&#39;eau\nsel\n", {}, "café l'eau sel"),
        ("<b>\n<br>\n<i>\n", {"format": "lines"}, "<b> <br> <i>"),
        ("trees = ['elm', 'fig', \"o'ak\"]\n", {}, "elm fig o'ak"),
        ('let TREES = [\n  "elm", // tall\n  "fig",\n];\n', {}, "elm fig"),
        ('trees <- c("elm", "fig")', {}, "elm fig"),
        ("elm (n.)\n(to) go [v]\nbank² - of a river\n", {"format": "annotated"}, "bank elm go"),
    ],
    ids=lambda value: ascii(value)[:24],
)
def test_only_the_words_are_taken(content, options, expected, read):
    assert list(read(content, **options)) == expected.split()


@pytest.mark.parametrize(
    "content",
    [
        DEFINITIONS,
        PRONOUNCED,
        CARDS,
        GLOSSED,
        "犬（いぬ）\n子犬（こいぬ）\n山道（やまみち）\n",
        "画蛇添足——多余\n足智多谋——聪明\n",
        "elm:tree\nfig:fruit\nyew:tree\n",
        "ELM a tall, green tree\nFIG a fruit\nYEW a dark, slow, old tree\nOAK a big, big tree\n",
        "kind\nelm 3\nfig 2\nyew 1\n",
        "elm 1\nfig\nyew 3\noak 4\nash\n",
        "tree,fruit\nelm,none\nfig,fig\n",
    ],
    ids=lambda value: ascii(value)[:24],
)
def test_each_option_that_a_refusal_advises_gives_the_words_that_it_shows(content, cli, tmp_path):
    path = tmp_path / "list"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    refusal = cli("words", path)
    advice = re.findall(r"(?:: |; )(--.*?) gives '(.*?)(?:\.\.\.)?'", refusal.err)
    assert refusal.status == 2
    assert advice
    assert len(refusal.err) < 700
    for options, first in advice:
        run = cli("words", path, "--keep-case", "--overlap", 1, *shlex.split(options))
        assert run.status == 0
        assert first in run.out


@pytest.mark.parametrize(
    ("odd", "said"),
    [
        ("bank02", "digits kept whole, such as 'bank02', which --format annotated reads as 'bank'"),
        ("yew (old)", "1 with brackets or markup"),
        ('"yew"', "1 with quotes"),
        ("yew/AB", "1 with separators"),
        ("y*w", "which --letters-only drops"),
        ("yеw", "1 with another script"),
    ],
)
def test_an_entry_unlike_the_rest_is_pointed_out(odd, said, read):
    assert said in read(lines(["čaj", "lađa", odd, "šuma", "kuća", "o'clock", "x-ray"])).describe()


def test_a_list_of_plain_words_gets_no_notice(read):
    for words in ["čaj", "o'clock", "x-ray"], ["ねこ", "ラーメン", "人々"], ["किताब", "में"]:
        assert read(lines(words), rules=Rules(overlap=1)).origin.how == "one word a line"


def test_the_numbers_of_homographs_are_pointed_out_and_can_be_taken_off(read):
    content, rules = "word\tlevel\n나무01\tA\n나무03\tB\n무지개02\tA\n개나\tC\n", Rules("kkeutmal")
    assert "--format annotated reads as '나무'" in read(content, rules=rules).describe()
    assert solve(read(content, rules=rules, format="annotated")).length == 3


@pytest.mark.parametrize("header", ["no,term,frequency,note", "Name;Country", "word\tmeaning"])
def test_a_header_alone_holds_no_words(header, read):
    with pytest.raises(InputError, match="No playable words"):
        read(header + "\n")


def test_the_keys_of_json_records_are_no_dropped_header(read):
    assert read(as_json([{"name": "Bern"}, {"name": "Nice"}])).describe().endswith("dropped none")


def test_a_program_with_several_lists_is_refused(read):
    with pytest.raises(InputError, match="several lists"):
        read("good = ['elm']\nbad = ['fig']\n")


def test_a_row_wider_than_its_header_is_never_passed_over(read):
    content = "word,count\nelm,1,250\nfig,30\nyew,7\n"
    assert "line 2 has more cells than the header" in read(content).describe()
    for options in {"commonest": 1}, {"weight": "count"}:
        with pytest.raises(InputError, match=r"line 2: .* more cells"):
            read(content, **options)


@pytest.mark.parametrize("heading", ["geonameid", "zip", "year", "altitude"])
def test_commonest_asks_before_it_ranks_by_numbers_that_may_be_no_counts(heading, read):
    content = f"name,{heading}\nBern,20\nNice,90\nRome,50\n"
    with pytest.raises(InputError, match=f"Which column counts.*'{heading}'"):
        read(content, commonest=1)
    words = read(content, commonest=1, weight=heading)
    assert list(words) == ["nice"]
    assert f"the commonest by the counts in column 2 ('{heading}')" in words.describe()


def test_commonest_names_the_line_of_a_count_that_it_cannot_read_or_lacks(read):
    content = "word,count\nelm,35\nfig,{}\nyew,41\noak,7\n"
    with pytest.raises(InputError, match="line 3: 'fig, some 900'"):
        read(content.format("some 900"), commonest=1)
    assert "1 that have none, as on line 3" in read(content.format(""), commonest=1).describe()


def test_a_spreadsheets_errors_and_uncomputed_formulas_are_reported(read):
    words = read(workbook({"A": [["elm"], ["#N/A"], ["=UPPER(A1)"], ["#DIV/0!"], ["fig"]]}))
    assert list(words) == ["elm", "fig"]
    assert {why: list(lost) for why, lost in words.origin.dropped.items()} == {
        "spreadsheet error": ["#N/A", "#DIV/0!"],
        "formula without a value": ["cell A3"],
    }


def test_a_formulas_stored_value_is_read(read):
    book = zipfile.ZipFile(io.BytesIO(workbook({"A": [["elm"], ["=B1"], ["=B2"], ["fig"]]})))
    files = {name: book.read(name) for name in book.namelist()}
    sheet = files["xl/worksheets/sheet1.xml"].decode()
    for cell, value in ("A2", "yew"), ("A3", ""):
        stored = f'<c r="{cell}" t="str"><f>B1</f><v>{value}</v></c>'
        sheet = re.sub(f'<c r="{cell}".*?</c>', stored, sheet)
    words = read(zipped(files | {"xl/worksheets/sheet1.xml": sheet}))
    assert (list(words), words.origin.dropped) == (["elm", "fig", "yew"], {})


def test_an_affix_that_changes_nothing_makes_a_word_of_a_stem_that_needs_one(read, tmp_path):
    (tmp_path / "fr.aff").write_text(
        "SET UTF-8\nFLAG long\nNEEDAFFIX ()\nFORBIDDENWORD {}\n"
        "SFX S. Y 2\nSFX S. 0 0/L' [^sxz]\nSFX S. 0 s [^sxz]\n"
        "SFX v1 Y 1\nSFX v1 er er er\nSFX xx Y 1\nSFX xx 0 0/() .\n"
    )
    stems = ["6", "jardin/S.()", "parler/v1()", "parl/v1()", "bois/S.()", "ab/xx()", "non/S.(){}"]
    assert list(read(lines(stems), "fr.dic")) == ["jardin", "parler"]


def test_hunspell_flags_may_be_single_bytes_among_words_in_utf8(read, tmp_path):
    (tmp_path / "sk.aff").write_bytes(b"SET UTF-8\nFORBIDDENWORD \xa0\n")
    stems = "3\nčaj/".encode() + b"\xe9\xc1\nzle/\xa0\n" + "ruža/".encode() + b"\x85\n"
    assert list(read(stems, "sk.dic")) == ["ruža", "čaj"]


@pytest.mark.parametrize(
    ("pattern", "separator"),
    [("{}", ","), ("{}", "; "), ('"{}"', ", "), ("'{}'", ","), ('"{}, x"', ","), ("{}", " ")],
)
def test_a_very_long_row_is_read_as_a_short_one_is(pattern, separator, read):
    words = ["".join("abčdefghij"[int(digit)] for digit in f"{n:05}") for n in range(5000)]
    content = separator.join(map(pattern.format, words)) + "\n"
    found = read(content, separator="space" if separator == " " else None)
    assert list(found) == sorted(word + ", x" * ("x" in pattern) for word in words)
    assert "every cell" in found.describe()


def test_a_header_that_comes_again_takes_no_words_with_it(read):
    content = "oblik,udio\nкошка,28\nканат,17\noblik,udio\nатом,13\nомут,5\nутка,4\n"
    assert list(read(content)) == ["атом", "канат", "кошка", "омут", "утка"]
