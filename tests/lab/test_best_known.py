"""Tables of best known values, and values of any sign."""

import pytest

from kaladont import InputError
from kaladont.lab import load_runs
from kaladont.lab.plan import plan
from kaladont.lab.study import read_study
from tests.lab.records import NO_FIGURE, markdown, optimal, record


@pytest.fixture
def noted(study, word_file):
    """Return what a table of best known values notes on each run of a study."""

    def notes(rows, text=""):
        word_file(rows, "best.csv")
        return [run.notes for run in plan(read_study(study(f'best_known = "best.csv"\n{text}')))]

    return notes


def listing(logged, runs, values, **outline):
    entries = [{"id": run["id"], "best_known.value": values.get(run["list"])} for run in runs]
    return logged(*runs, runs=entries, **{"figures": NO_FIGURE} | outline)


@pytest.mark.parametrize("name", ["words.txt", "words"])
def test_a_row_names_its_file_and_may_say_more(noted, name):
    notes = noted(["\ufeffSource, Value,strategy", f"{name}, 4,tabu", "", "other.txt,9,"])
    assert notes == [{"best_known.value": 4, "best_known.strategy": "tabu"}]


def test_a_table_is_read_as_a_spreadsheet_saves_it(noted):
    assert noted(["source;value;by", "words.txt;1.226,5;-"]) == [{"best_known.value": 1226.5}]


def test_a_row_is_for_one_instance(noted):
    rows = ["source,closed,value", "words.txt,,4", "words.txt,true,2"]
    assert [n["best_known.value"] for n in noted(rows, "closed = [false, true]")] == [4, 2]
    assert list(map(len, noted(["source,value", "words,4"], "sample = [3, false]"))) == [0, 1]


@pytest.mark.parametrize(
    ("rows", "text", "message"),
    [
        (["words.txt,4"], "closed = [false, true]", "Add a column 'closed'"),
        (["words.txt,4", "words.txt,5"], "", "several rows for words.txt"),
        (["words.txt,many"], "", "'many'"),
        (["other.txt,4"], "", "No row of .* such as words.txt"),
    ],
)
def test_a_table_that_would_mislead_is_refused(noted, rows, text, message):
    with pytest.raises(InputError, match=message):
        noted(["source,value", *rows], text)


def test_everything_counts_from_the_table_if_that_is_better(logged):
    runs = [
        record(length, source, time_limit=10, more={"trace": [[2, length, None]]})
        for source, length in {"a": 80, "b": 50, "c": 7}.items()
    ]
    folder = listing(logged, runs, {"a": 100, "b": 40}, figures=[{"kind": "profile", "y": "value"}])
    table = load_runs(folder)
    assert list(table["best_known"]) == [100, 40, 7]
    assert list(table["shortfall_percent"]) == [20, 0, 0]
    assert list(table["time_to_target"].isna()) == [True, False, False]
    assert list(table["primal_integral"]) == pytest.approx([2 + 8 * 0.2, 2, 2])
    assert list(table["new_record"]) == [False, True, False]
    text = markdown(folder)
    assert "on 2 of 3 instances" in text
    assert "New record: on b, main found 50, where the best known was 40." in text
    assert "| b | 40 | 50 (new record) |" in text
    assert "lacks 1 instance." in text


def test_a_bound_below_the_table_is_a_conflict(logged):
    folder = listing(logged, [record(5, more=optimal(5))], {"a": 6})
    assert load_runs(folder)[["conflict", "refuted"]].to_numpy().tolist() == [[True, False]]
    text = markdown(folder)
    assert "Conflict: on a, main certified a bound of 5, but the best known value is 6." in text
    assert "| a | 6 (conflict) | 5 |" in text


def test_the_default_table_is_the_one_that_papers_print(logged):
    lengths = {"a": (9, 7), "b": (4, 4), "c": (None, 1)}
    runs = [record(lengths[s][n], s, name) for s in lengths for n, name in enumerate("pq")]
    folder = listing(logged, runs, {"a": 10, "b": 4, "c": 1})
    assert (
        "| instance | best known | p | q |\n|---|--:|--:|--:|\n"
        "| a | 10 | **9** | 7 |\n| b | 4 | **4** | **4** |\n| c | 1 | crashed | **1** |"
    ) in markdown(folder)
    assert r"a & 10 & \textbf{9} & 7 \\" in (folder / "paper" / "table-1.tex").read_text()
    assert "<strong>9</strong>" in (folder / "report.html").read_text()


def test_no_chain_does_not_beat_a_chain_of_negative_value(logged):
    def run(name, value, **more):
        trace = [[1, value, None]]
        return record(1, "a", name, time_limit=11, more={"value": value, "trace": trace, **more})

    none = record(0, "a", "none", time_limit=11, more={"status": "unknown"})
    runs = run("p", -8, status="optimal", bound=-8), run("q", -10), none
    figures = [{"kind": "profile", "y": "value"}, {"kind": "trace"}]
    folder = logged(*runs, figures=figures)
    table = load_runs(folder)
    assert list(table["shortfall_percent"].fillna(-1)) == [0, 25, -1]
    assert list(table["primal_integral"]) == pytest.approx([1, 3, 11])
    assert not table["refuted"].any()
    text = markdown(folder)
    assert "| a | -8 | **-8** | -10 | no chain |" in text
    assert "equal best in value: p, on 1 of 1" in text


def test_a_loss_to_a_best_of_zero_is_not_hidden(logged):
    runs = record(1, more={"value": 0}), record(1, strategy="q", more={"value": -2})
    assert list(load_runs(logged(*runs))["shortfall_percent"]) == [0, 100]


def test_a_changed_model_is_not_compared_with_the_plain_question(logged):
    changed = optimal(3, certified=False, details={"changed_model": True})
    runs = record(9), record(3, strategy="ilp (short)", more=changed)
    table = load_runs(listing(logged, runs, {"a": 9}))
    assert list(table["instance"]) == ["a", "a, as changed by ilp (short)"]
    assert not table[["shortfall", "refuted", "conflict"]].any(axis=None)
