"""The checker refuses whatever it does not fully understand, and does so in bounded memory."""

import json
import re
import tracemalloc

import pytest

from kaladont import InputError, Question, Rejected, Rules, files, load, load_words, solve, verify
from kaladont.proof import checker

WORDS = ["ab", "bc", "ca", "cd"]
LIST = "\n".join(WORDS)
COUNTS = "prefix,suffix,count\na,b,2\nb,a,1\n"
ROADS = "source,target,km\na,b,1.5\nb,c,0\n"


@pytest.fixture(scope="module", params=[1, 2], ids=["version 1", "version 2"])
def honest(request):
    result = solve(load_words(WORDS, Rules(overlap=1)))
    certificate = result.certificate.replace("certificate 2", f"certificate {request.param}")
    assert checker.check(LIST, "\n".join(result.chain), certificate)
    return "\n".join(result.chain), certificate


def with_line(certificate, name, value):
    return re.sub(f"(?m)^{name} .*$", lambda _: f"{name} {value}", certificate)


def with_steps(certificate, *steps):
    return "\n".join([*certificate.splitlines()[:5], *steps])


def refused(*texts):
    with pytest.raises((Rejected, *checker.MALFORMED)) as caught:
        checker.check(*texts)
    return str(caught.value)


def solved(text, tmp_path, **options):
    (tmp_path / "list.csv").write_text(text)
    return solve(tmp_path / "list.csv", **options)


@pytest.mark.parametrize(
    "question",
    [
        '{"start": null}',
        '{"start": ""}',
        '{"start": 5}',
        '{"start": "zz"}',
        '{"end": ["a"]}',
        '{"first": "zz"}',
        '{"last": false}',
        '{"closed": "no"}',
        '{"closed": false}',
        '{"require": "ab"}',
        '{"require": ["zz"], "exclude": ["zz"]}',
        '{"exclude": [null]}',
        '{"start": "a", "start": "d"}',
        '{"objective": "Letters"}',
        '{"Closed": true}',
        '{"min_length": 9}',
        '{"weight": "km"}',
        '{"decimals": 2}',
        "[]",
        "null",
    ],
)
def test_a_question_that_is_not_understood_proves_nothing(honest, question):
    chain, certificate = honest
    certificate = with_line(certificate, "question", question)
    assert refused(LIST, chain, certificate)
    assert refused(LIST, "", with_steps(with_line(certificate, "bound", 0), "close 0 0:-1"))


@pytest.mark.parametrize(
    "change",
    [
        {"overlap": True},
        {"overlap": None},
        {"overlap": 0},
        {"keep_case": "no"},
        {"keep_duplicates": 0},
        {"settings": {"skip": "x"}},
        {"settings": []},
        {"undirected": True},
        {"name": "Kaladont"},
    ],
)
def test_rules_that_are_not_understood_are_refused(honest, change):
    chain, certificate = honest
    rules = json.loads(certificate.splitlines()[2].partition(" ")[2])
    assert refused(LIST, chain, with_line(certificate, "rules", json.dumps(rules | change)))


@pytest.mark.parametrize("bound", ["4.0", "true", '"4"', "-1", "NaN", "null"])
def test_a_bound_must_be_a_count(honest, bound):
    chain, certificate = honest
    assert refused(LIST, chain, with_line(certificate, "bound", bound))


def test_version_1_cannot_claim_what_only_version_2_can():
    result = solve(load_words(WORDS, Rules(overlap=1)), question=Question(simple=True))
    older = result.certificate.replace("certificate 2", "certificate 1")
    assert "not understood" in refused(LIST, "\n".join(result.chain), older)


@pytest.mark.parametrize(
    "row",
    ["z,z,-1", "z,z,1\nz,z,-1", "z,z,+0", "z,z,0_0", "z,z,٠", "z,z,", "z,0", "z,z,z,0", ",z,0"],
)
def test_a_count_table_with_a_row_that_is_no_count_is_refused(row, tmp_path):
    result = solved(COUNTS, tmp_path)
    assert checker.check(COUNTS, result.chain_text(), result.certificate)
    assert "is not a prefix" in refused(f"{COUNTS}{row}\n", result.chain_text(), result.certificate)


def test_a_row_of_no_edges_gives_no_chain(tmp_path):
    certificate = solved(COUNTS, tmp_path).certificate
    assert "not in the list" in refused(COUNTS + "z,z,0\n", "z,z\n" * 3, certificate)


def test_a_count_table_has_no_letters_to_count(tmp_path):
    result = solved(COUNTS, tmp_path)
    certificate = with_line(result.certificate, "question", '{"objective": "letters"}')
    assert "no letters" in refused(COUNTS, result.chain_text(), certificate)


@pytest.mark.parametrize(
    "row", ["c,c,-1", "c,c,nan", "c,c,1/2", "c,c", "c,c,1,1", ",c,1", 'c,"c,1']
)
def test_an_edge_list_with_an_unreadable_row_is_refused(row, tmp_path):
    result = solved(ROADS, tmp_path, weight="km")
    assert checker.check(ROADS, result.chain_text(), result.certificate)
    assert refused(f"{ROADS}{row}\n", result.chain_text(), result.certificate)


def test_a_bound_of_0_does_not_rule_out_a_chain_that_weighs_nothing(tmp_path):
    result = solved(ROADS, tmp_path, weight="km", question=Question(start="b"))
    assert (result.length, result.value, result.status) == (1, 0, "optimal")
    assert checker.check(ROADS, result.chain_text(), result.certificate)
    assert refused(ROADS, "", result.certificate)
    assert refused(ROADS, "", with_line(result.certificate, "bound", "null"))

    none = solved(ROADS, tmp_path, weight="km", question=Question(closed=True))
    assert checker.check(ROADS, "", none.certificate).startswith("No chain exists")


def test_a_certificate_does_not_carry_over_to_other_weights():
    pairs = [("a", "b"), ("a", "c")]
    result = solve(pairs, weight={pairs[0]: 2, pairs[1]: 1})
    with pytest.raises(Rejected, match="another edge list"):
        verify(pairs, None, result.certificate, weight={pairs[0]: 2, pairs[1]: 3})


@pytest.mark.parametrize("step", ["branch 2,3,1 0", "around 2", "cut 2,3,1:1 2"])
def test_memory_grows_with_the_changes_and_not_with_depth_times_arcs(step):
    edges = load([(a, b) for a in range(20) for b in range(20)])
    certificate = solve(edges).certificate

    def peak(depth):
        tracemalloc.start()
        with pytest.raises(Rejected, match="leaves a case open"):
            verify(edges, None, with_steps(certificate, *[step] * depth))
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    one_number_for_each_arc = 8 * len(edges)
    assert (peak(400) - peak(100)) / 300 < one_number_for_each_arc


@pytest.mark.parametrize("limit", ["MAX_BYTES", "MAX_LINES"])
def test_a_chain_or_certificate_over_the_limit_is_refused(honest, limit, monkeypatch):
    chain, certificate = honest
    monkeypatch.setattr(checker, limit, 1000)
    padding, words = "\n" * 1001, load_words(WORDS, Rules(overlap=1))
    for texts in (chain + padding, certificate), (chain, certificate + padding):
        assert "over the limit" in refused(LIST, *texts)
        with pytest.raises(Rejected, match="over the limit"):
            verify(words, *texts)


def test_a_number_of_a_thousand_digits_is_refused(honest):
    assert "too long" in refused(LIST, honest[0], with_steps(honest[1], f"close {'9' * 1000}"))


@pytest.mark.parametrize("flag", ["--chain", "--certificate"])
def test_verify_refuses_a_huge_file_unread(flag, cli, word_file, tmp_path):
    with (tmp_path / "huge").open("wb") as sparse:
        sparse.truncate(files.MAX_BYTES + 1)
    run = cli("verify", word_file(WORDS), flag, tmp_path / "huge")
    assert (run.status, "limit" in run.err) == (2, True)
    with pytest.raises(InputError, match="limit"):
        files.read_unicode(tmp_path / "huge")
    with pytest.raises(Rejected, match="limit"):
        checker.read_file(str(tmp_path / "huge"))
