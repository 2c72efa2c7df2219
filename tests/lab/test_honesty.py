"""A report marks whatever would mislead."""

import pytest

from kaladont.lab import load_runs
from tests.lab.records import NO_FIGURE, cells, markdown, optimal, record


def test_a_bound_that_another_run_refutes_is_no_optimum(logged):
    liar = record(2740, strategy="liar", depth=1, more=optimal(2740, certified=False))
    folder = logged(liar, record(4638, more=optimal(4638)), figures=NO_FIGURE)
    text = markdown(folder)
    assert "2 runs: 1 bound refuted, 1 certified optimal." in text
    assert "on a, liar gave a bound of 2,740, but main found a chain worth 4,638" in text
    assert "| liar | 2,740 | 1,898 | 2,740¶ | bound refuted |" in text
    runs = load_runs(folder)
    assert list(runs["status"]) == ["refuted", "optimal"]
    assert list(runs["time_to_proof"].isna()) == list(runs["gap"].isna()) == [True, False]


def test_a_false_claim_of_no_chain_and_a_loose_false_bound_are_refuted_too(logged):
    none = record(0, strategy="none", more={"status": "infeasible", "bound": 0})
    runs = [none, record(3, strategy="low", more={"bound": 4}), record(5), record(9, "b")]
    assert list(load_runs(logged(*runs))["refuted"]) == [True, True, False, False]


def test_a_chain_refutes_nothing_about_another_question_or_unit(logged):
    closed = record(3, closed=True, more=optimal(3))
    tenths = record(0.5, strategy="s", more=optimal(0.5, decimals=1))
    assert not load_runs(logged(closed, tenths, record(5)))["refuted"].any()


def test_an_optimum_without_a_proof_is_a_claim(logged):
    runs = record(5, strategy="ilp", more=optimal(5, False)), record(5, more=optimal(5))
    assert cells(logged(*runs), "strategy", values="status") == [
        ["ilp", "claimed optimal"],
        ["main", "certified optimal"],
    ]
    assert cells(logged(*runs), "strategy", values="time_to_proof") == [
        ["ilp", "0.5*"],
        ["main", "0.5"],
    ]


def test_variants_are_parted_or_else_marked(logged):
    runs = [
        record(10 * n + seed, strategy="s", depth=n, seed=seed) for n in (1, 2) for seed in (0, 2)
    ]
    tables = [{"rows": [name], "values": ["length"]} for name in ("strategy", "source")]
    tables.append({"rows": ["strategy", "depth"], "values": ["length"]})
    text = markdown(logged(*runs, tables=tables, figures=[{"x": ["source"]}]))
    assert "| s (depth 1) | 11 |\n| s (depth 2) | 21 |" in text
    assert "| a | 16‡ |" in text
    assert "| s | 1 | 11 |" in text
    assert all(
        name in (logged(*runs) / "figure-1.svg").read_text() for name in ("depth 1", "depth 2")
    )


def test_a_variant_among_many_switches_is_named_by_what_sets_it_apart(logged):
    on = dict.fromkeys("abc", True)
    runs = [record(1, **on), *(record(1, **on | {name: False}) for name in on)]
    runs.append(record(1, "logged before the switches existed"))
    names = ["main", "main (a no)", "main (b no)", "main (c no)", "main"]
    assert list(load_runs(logged(*runs))["variant"]) == names


def test_two_time_limits_are_two_variants(logged):
    runs = [record(limit, time_limit=limit) for limit in (1, 5)]
    names = ["main (time limit 1)", "main (time limit 5)"]
    assert list(load_runs(logged(*runs))["variant"]) == names


def test_time_outs_are_marked_in_tables_and_figures(logged):
    stopped = {"seconds": 10.2, "bound": 9}
    runs = [record(5, source, time_limit=10, more=stopped) for source in "ab"]
    runs.append(record(5, "c", time_limit=10, more=optimal(5, seconds=0.6)))
    folder = logged(*runs, figures=[{"x": ["strategy"], "y": "seconds"}])
    assert cells(folder, "strategy", values="seconds") == [["main", "7 (2†)"]]
    assert cells(folder, "source", values="seconds")[0] == ["a", "10.2†"]
    assert cells(folder, "strategy", values="time_to_proof") == [["main", "6.87 (2§)"]]
    assert cells(folder, "source", values="time_to_proof")[0] == ["a", "never"]
    text = markdown(folder)
    assert "2 timed out, 1 certified optimal" in text
    assert "2 of 3 runs met the time limit" in text


def test_unequal_time_limits_are_pointed_out(logged):
    runs = record(5, time_limit=1), record(5, strategy="mine", time_limit=9)
    assert "different time limits" in markdown(logged(*runs, figures=NO_FIGURE))


def test_times_come_from_the_trace(logged):
    slow = record(10, time_limit=8, more=optimal(10, seconds=6, trace=[[2, None, 12], [4, 10, 12]]))
    quick = record(8, strategy="q", time_limit=8, more={"trace": [[1, 5, None], [3, 8, None]]})
    columns = ["time_to_first", "time_to_best", "time_to_target", "time_to_proof"]
    runs = load_runs(logged(slow, quick))
    assert runs[columns].fillna(-1).to_numpy().tolist() == [[4, 4, 4, 6], [1, 3, -1, -1]]
    assert list(runs["primal_integral"]) == pytest.approx([4, 1 + 2 * 0.5 + 5 * 0.2])


def test_decimal_values_keep_their_digits(logged):
    folder = logged(
        record(3, more={"value": 1226.15}), record(2, strategy="s", more={"value": 1226.05})
    )
    assert list(load_runs(folder)["shortfall"]) == [0, 0.1]
    assert cells(folder, "strategy", values="value")[0] == ["main", "1,226.15"]


def test_a_note_or_an_option_keeps_a_name_that_reports_use_too(logged):
    runs = record(4, strategy="s", variant="x"), record(6, strategy="s", variant="y")
    entries = [{"id": run["id"], "instance": "mine"} for run in runs]
    table = {"rows": ["instance", "variant"], "values": ["shortfall"]}
    text = markdown(logged(*runs, runs=entries, tables=[table], figures=NO_FIGURE))
    assert "| mine | x | 2 |\n| mine | y | 0 |" in text


def test_an_exact_strategy_that_gives_up_early_has_timed_out(logged):
    runs = [record(5, strategy=name, time_limit=1, more={"bound": 9}) for name in ("ilp", "mine")]
    assert list(load_runs(logged(*runs))["outcome"]) == ["timed out", "feasible"]
