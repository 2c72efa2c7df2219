import pytest

from kaladont import Reading, load
from kaladont.ladder import find_ladder, load_index
from kaladont.ladder.graph import Grade


@pytest.fixture
def grades():
    graph = load_index().graph()
    return dict(zip(graph.words, graph.grade.tolist(), strict=True))


def test_the_common_five_letter_words_are_nearly_all_in_knuths_list(dataset):
    knuth = set(dataset("sgb-words").read_text().split())
    common = set(load_index().graph(5).only(Grade.COMMON).words)
    assert len(common) >= 3000
    assert len(common & knuth) >= 0.95 * len(common)


def test_everyday_words_and_their_inflections_are_accepted(grades):
    words = "a i mix did cats flies baked unties redoing deeds dozens grey colour axe gym nth"
    assert set(words.split()) <= grades.keys()


def test_names_abbreviations_and_slips_are_never_common(grades):
    words = "texas paris john jimmy govt dept mph viii etc dont teh thats"
    assert [word for word in words.split() if grades.get(word, Grade.RARE) > Grade.RARE] == []


def test_what_the_dictionary_marks_is_offensive_in_all_its_forms(grades):
    assert {grades[word] for word in ("shit", "shits", "shittier")} == {Grade.OFFENSIVE}


def test_a_list_in_another_language_is_not_rated_as_english():
    words = ["kuća", "kuka", "muka", "ruka", "riječ", "mačka", "žlica", "čaša", "šuma", "đak"]
    words += [word + "ma" for word in words]
    assert not load_index(words).graph().frequency.any()
    graph = load_index(words, language="sh").graph(4)
    assert graph.frequency[graph.row("kuća")] > graph.frequency[graph.row("kuka")] > 0


def test_the_source_english_has_real_words_only():
    words = set(load("english"))
    assert {"apple", "robin", "colour", "baked"} <= words
    assert words.isdisjoint(["john", "texas", "govt", "etc", "viii", "dont", "shit", "bitches"])
    assert list(load("english", reading=Reading(commonest=3))) == ["and", "the", "to"]
    index = load_index("english", Reading(pattern="...."))
    assert find_ladder(index.graph(4), "cold", "warm").steps == 4
