import pickle
import shutil
import sys
from dataclasses import make_dataclass

import pytest

from kaladont import Rules, load_words
from kaladont.lab.plan import plan
from kaladont.lab.study import read_study


def ids(path):
    return [run.id for run in plan(read_study(path))]


def test_an_id_ignores_defaults_spelling_and_notes(study):
    plain = ids(study('require = ["kasa", "sat"]'))
    spelled = 'overlap = 2\ntime_limit = 60.0\nclosed = false\nstrategy = "exact"\nsample = false\n'
    assert ids(study(spelled + 'require = ["SAT", "kasa"]\nnotes = { by = "x" }')) == plain


def test_every_input_changes_the_id(study):
    texts = ["", "overlap = 1", "keep_case = true", "closed = true", "time_limit = 5", "repeat = 2"]
    texts += ["sample = 3", "sample = 4", "sample = 3\nseed = 1", 'rules = "croatian"']
    texts += [f'strategy = "stunts:Stunt"\nact = "{act}"' for act in ("nothing", "hog")]
    assert len({ids(study(text))[0] for text in texts}) == len(texts)


def test_an_id_follows_the_words_and_not_their_file(study, tmp_path, word_file):
    before = ids(study())
    (tmp_path / "elsewhere").mkdir()
    moved = shutil.copy(tmp_path / "words.txt", tmp_path / "elsewhere" / "other.txt")
    assert ids(study(source=f"'{moved}'")) == before
    word_file(["kasa", "sat"])
    assert ids(study()) != before


def test_a_file_of_exclusions_counts_by_its_effect(study, word_file):
    word_file(["sat"], "a.txt")
    (first,) = plan(read_study(study('exclude_file = "a.txt"')))
    assert (first.facts["words"], first.parameters["exclude_file"]) == (5, "a.txt")
    assert ids(study(f"exclude_file = '{word_file(['sat'], 'b.txt')}'")) == [first.id]


def test_a_new_option_with_a_default_leaves_ids_alone(study, monkeypatch):
    path = study('strategy = "stunts:Stunt"\nact = "hog"')
    before = ids(path)
    stunts = sys.modules["stunts"]
    later = make_dataclass("Stunt", [("depth", int, 3)], bases=(stunts.Stunt,), frozen=True)
    monkeypatch.setattr(stunts, "Stunt", later)
    (run,) = plan(read_study(path))
    assert ([run.id], run.parameters["depth"]) == (before, 3)


def test_an_id_follows_the_column_that_a_budget_sums(study, word_file):
    path, seen = study("at_most = { cost = 3 }", source='"costs.csv"'), set()
    for cost in (1, 5):
        word_file(["word,cost", f"kasa,{cost}", "sat,2"], "costs.csv")
        seen.update(ids(path))
    assert len(seen) == 2


def test_an_option_that_changes_the_graph_changes_the_id(study, word_file):
    word_file(["source,target,oneway", "a,b,yes", "b,a,no", "b,c,yes"], "streets.csv")
    text = 'one_way = [false, "oneway"]\nlargest_component = [false, true]'
    assert len(set(ids(study(text, source='"streets.csv"')))) == 4


def test_a_seed_that_nothing_uses_does_not_repeat_a_run(study):
    assert len(set(ids(study("sample = [3, false]\nseed = [0, 1, 2]")))) == 4


def test_files_of_one_name_are_told_apart(study, tmp_path, word_file):
    (tmp_path / "b").mkdir()
    word_file(["kasa"], "b/words.txt")
    runs = plan(read_study(study(source='["words.txt", "b/words.txt"]')))
    assert [run.parameters["source"] for run in runs] == ["words.txt (1)", "words.txt (2)"]


def test_imbalance_is_the_sources_surplus_as_a_share_of_the_words(study):
    (run,) = plan(read_study(study()))
    assert (run.facts["words"], run.facts["keys"], run.facts["imbalance"]) == (6, 8, 33.333)


@pytest.mark.parametrize(
    ("rules", "word"), [("croatian", "ljuljanje"), ("shiritori", "ルビー"), ("kaladont", "kasa")]
)
def test_a_list_can_be_sent_to_a_worker(rules, word):
    words = load_words([word], Rules(rules))
    assert pickle.loads(pickle.dumps(words)).language.keys(word) == words.language.keys(word)


@pytest.mark.parametrize("source", ["overlaps:titles.txt", "ladders:3:short.txt"])
def test_a_graph_is_made_from_a_file_beside_the_study(study, word_file, source):
    word_file(["sling blade", "blade runner"], "titles.txt")
    word_file(["cat", "cot"], "short.txt")
    (run,) = plan(read_study(study(source=f'"{source}"')))
    assert (run.facts["words"], run.facts["keys"]) == (1, 2)
