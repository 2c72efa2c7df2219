"""Weights, groups and keys from the columns beside the words, and the tables that carry them."""

import random
from decimal import Decimal

import pytest

from kaladont import InputError, Reading, Rules, load_words, solve
from kaladont.proof import checker
from kaladont.words import languages
from kaladont.words.writing import format_list, format_table
from tests.words.formats.forms import as_json, table, workbook

ROWS = [
    ("Kasa", 1200.5, "Kasa"),
    ("sako", 3, "sako"),
    ("kose", 0.25, "kosa"),
    ("kose", 0.25, "KOS"),
]
HEADER = ("word", "score", "lemma")
JAPANESE = "lemma,reading\n犬,イヌ\n沼,ぬま\nマスク,\n熊,クマ\n市場,いちば\n市場,しじょう\n謎,\n"


@pytest.mark.parametrize(
    "content",
    [
        table([HEADER, *ROWS]),
        table([["My list"], [], HEADER, *ROWS], delimiter=";")
        .replace(b"1200.", b"1.200,")
        .replace(b"0.25", b"0,25"),
        table([HEADER, *ROWS], delimiter="\t").replace(b"1200", b"1 200").decode().encode("utf-16"),
        as_json([dict(zip(HEADER, row, strict=True)) for row in ROWS]),
        workbook({"A": [HEADER, *ROWS]}),
    ],
    ids=["csv", "european", "tsv", "json", "xlsx"],
)
@pytest.mark.parametrize("columns", [("SCORE", "lemma"), (2, "3")])
def test_weights_and_groups_are_read_from_any_table(content, columns, read):
    words = read(content, column=1, weight=columns[0], group=columns[1])
    assert list(words) == ["kasa", "kose", "sako"]
    assert (words.weights.scaled.tolist(), words.weights.decimals) == ([120050, 25, 300], 2)
    assert words.groups.of_edge == (("kasa",), ("kos", "kosa"), ("sako",))
    assert "repeated" not in words.origin.dropped


@pytest.mark.parametrize(
    ("content", "weight"),
    [("word n\nnovi sad 7\nrab 2", "n"), ("7 novi sad\n2 rab", 1), ('{"novi sad":7,"rab":2}', 2)],
)
def test_a_number_beside_each_word_is_a_column(content, weight, read):
    assert read(content, weight=weight).weights.scaled.tolist() == [7, 2]
    assert list(read(content).attributes(0).values()) == [7]


@pytest.mark.parametrize(
    ("cell", "fault"),
    [("", "missing"), ("2 kg", "not a number"), ("1.250", "1250 or 1.25")],
)
def test_a_bad_weight_is_refused_with_its_line(cell, fault, read):
    with pytest.raises(InputError, match=f"line 4: .*{fault}"):
        read(f"word;w\nelm;1\n\nfig;{cell}\nyew;3\n", weight="w")


def test_a_word_has_one_weight(read):
    assert len(read("word,w\nelm,1\nElm,1.0\n", weight="w")) == 1
    with pytest.raises(InputError, match="line 3: 'elm' has 2, but 1 on line 2"):
        read("word,w\nelm,1\nElm,2\n", weight="w")


@pytest.mark.parametrize(
    ("content", "meant"),
    [("word;w\nelm;1.250\nfig;0,5", "1250"), ("word,w\nelm,1.250\nfig,2", "1.25")],
)
def test_a_doubtful_number_is_read_only_with_evidence_and_a_notice(content, meant, read):
    words = read(content, weight="w")
    assert words.weights.scaled[0] == Decimal(meant) * 10**words.weights.decimals
    assert f"'1.250' read as {meant}" in words.describe()


def test_numbers_that_go_unused_get_a_notice(read):
    assert "column 2 ('w') are not used" in read("word,w\nelm,1\nfig,2\n").describe()
    assert "not used" not in read("word,w\nelm,1\nfig,2\n", weight=2).describe()
    assert "only with --weight" in read("elm 5\nfig 2\n").describe()


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("elm\nfig\n", {"weight": 2}, "no columns beside"),
        ("word,w\nelm,1\n", {"group": "lemma"}, "no column 'lemma'. Give --group"),
        ("elm,1\nfig,2\n", {"weight": 2, "column": "all"}, "no column is left"),
        ("prefix,suffix,count\nab,cd,1\n", {"weight": "count"}, "count table.*--weight"),
        ("prefix,suffix,weight\nab,cd,1\n", {}, "edge list"),
        ("elm\nfig\n", {"format": "edges"}, "edge list"),
    ],
)
def test_columns_that_are_not_there_are_refused(content, options, message, read):
    with pytest.raises(InputError, match=message):
        read(content, **options)


def test_words_link_by_their_readings_and_stay_as_they_are(read):
    with pytest.raises(InputError, match="With --keys-from reading the words link by 'イヌ'"):
        read(JAPANESE, rules=Rules("shiritori"))
    words = read(JAPANESE, rules=Rules("shiritori", keys_from="reading"))
    assert solve(words).chain == ("犬", "沼", "マスク", "熊")
    assert (words.keys_of("市場"), words.key("イ")) == (("い", "ば"), "い")
    assert words.lengths().tolist() == list(map(len, words))
    assert {why: list(lost) for why, lost in words.origin.dropped.items()} == {
        "header": ["lemma, reading"],
        "with other keys than on an earlier row": ["市場"],
        "without keys": ["謎"],
    }


def test_two_columns_are_whole_keys_which_the_hash_covers(read):
    content = "idiom,a,z\n画蛇添足,hua,zú\n足智多谋,Zu,mou\n谋事在人,mou,ren\n"
    plain = read(content, rules=Rules(keys_from="a,z"))
    folded = read(content, rules=Rules(keys_from=[2, 3], fold_marks=True))
    assert (solve(plain).length, solve(folded).length) == (2, 3)
    assert plain.digest != folded.digest
    assert "prefixes from column 2 ('a'); suffixes from column 3 ('z')" in plain.describe()


def test_a_stray_key_is_pointed_out(read):
    content = "word,a,z\nelm,x,y\nfig,y.,z\nyew,z,x\n"
    assert "'y.' on line 3" in read(content, rules=Rules(keys_from="a,z")).describe()


def test_the_forms_of_czech_lemmas_are_grouped(dataset):
    words = load_words(dataset("czech-lemmas"), reading=Reading(column=2, group=1))
    assert "abeceda" in words.groups.of_edge[words.find("abecedu")]
    assert max(map(len, words.groups.of_edge)) > 1


def assert_table_reads_back(words, reading, path):
    path.write_bytes(format_list(words))
    assert load_words(path, words.rules, reading).digest == words.digest
    result = solve(words)
    texts = path.read_text("utf-8"), "\n".join(result.chain), result.certificate
    assert "none is better" in checker.check(*texts, languages.__file__)


@pytest.mark.parametrize("seed", range(40))
def test_a_word_table_reads_back_under_the_same_options_and_in_the_checker(seed, tmp_path):
    rng = random.Random(seed)

    def text():
        return "".join(rng.choices("aAb=-'#\" ,", k=rng.randint(0, 3))) + rng.choice(["ab", "ba"])

    weights = "1.125", "2", "0", "0.30000000000000004", "7.5"
    rows = [
        (text(), word, rng.choice(weights), text(), text()) for word in {text() for _ in "123456"}
    ]
    rows = list({" ".join(row[1].lower().split()): row for row in rows}.values())
    rows += [(text(), *rows[0][1:]), rows[-1]]
    header = rng.choice(["lemma", "word", "=x"]), "form", rng.choice(["n", "suffix"]), "a", "z"
    (tmp_path / "source").write_bytes(as_json([dict(zip(header, r, strict=True)) for r in rows]))
    names = rng.choice([header, range(1, 6)])
    keys_from = rng.choice([(), names[3:4], names[3:]])
    rules = Rules(keys_from=list(keys_from), keep_duplicates=rng.random() < 0.5)
    weight, group = rng.choice([(names[2], None), (None, names[0]), (names[2], names[0])])
    reading = Reading(format="json", column=names[1], weight=weight, group=group)
    words = load_words(tmp_path / "source", rules, reading)
    assert_table_reads_back(words, reading, tmp_path / "table")


@pytest.mark.parametrize("options", [{"min_length": 4}, {"commonest": 12}])
def test_filters_leave_no_trace_in_a_word_table(options, read, tmp_path):
    content = "form;w\nab;0,5\n" + "".join(f"ab{c}ab;{ord(c)}\n" for c in "cdefghijklmn")
    words = read(content, weight="w", **options)
    assert (len(words), words.weights.decimals) == (12, 0)
    assert_table_reads_back(words, Reading(weight="w", **options), tmp_path / "table")


def test_a_count_table_guards_keys_from_spreadsheets_and_old_tables_keep_their_meaning(read):
    words = load_words(["=cab", "ab'-", "'-=c"])
    text = format_table(words)
    assert text == 'prefix,suffix,count\n"\'\'-","\'=c",1\n"\'=c",ab,1\nab,"\'\'-",1\n'
    old = read("prefix,suffix,count\n'-,=c,1\n=c,ab,1\nab,'-,1\n")
    assert (read(text).digest, read(text).keys) == (old.digest, words.keys)
    assert "=c,ab" in old


def test_a_count_table_is_not_written_where_it_would_lose_weights():
    with pytest.raises(InputError, match="weights or groups"):
        format_table(load_words(["elm"]).with_weights(len))
