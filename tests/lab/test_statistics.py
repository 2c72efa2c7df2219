from itertools import product

import numpy as np
import pytest

from kaladont.lab import load_runs
from kaladont.lab.charts import Sheet
from kaladont.lab.over_time import draw_counts
from kaladont.lab.results import read_results
from kaladont.lab.statistics import interval, paired
from kaladont.lab.views import Figure
from tests.lab.records import NO_FIGURE, cells, markdown, optimal, record


@pytest.mark.parametrize(
    ("statistic", "cell"),
    [
        ("mean", "6"),
        ("median", "3"),
        ("shifted-geomean", "3"),
        ("min", "0"),
        ("max", "15"),
        ("std", "7.94"),
    ],
)
def test_an_instance_counts_once_however_many_seeds_it_has(logged, statistic, cell):
    runs = [record(0, "a", seed=seed) for seed in range(5)] + [record(3, "b"), record(15, "c")]
    assert cells(logged(*runs), "strategy", values="length", statistic=statistic) == [
        ["main", cell]
    ]


def test_a_mean_and_a_standard_deviation_stand_side_by_side(logged):
    runs = [record(n, "a", seed=n) for n in (2, 4, 6)] + [record(5, "b")]
    runs += [record(1, "c", seed=n, more={"value": 30487413.82}) for n in range(3)]
    assert cells(logged(*runs), "source", values="value", statistic=["mean", "std"]) == [
        ["a", "4", "2"],
        ["b", "5", "–"],
        ["c", "30,487,413.82", "0"],
    ]


def test_equal_decimals_tie_however_many_seeds_are_averaged(logged):
    rng = np.random.RandomState(0)
    runs = [
        record(1, str(n), name, seed=seed, more={"value": cents / 100})
        for n, cents in enumerate(rng.randint(10**9, 2 * 10**9, 30).tolist())
        for name, seeds in (("greedy", 3), ("exact", 1))
        for seed in range(seeds)
    ]
    tests = [{"strategies": ["greedy"], "value": "value"}]
    folder = logged(*runs, tests=tests, baseline={"strategy": "greedy"}, figures=NO_FIGURE)
    assert "| exact | 30 | 0 | 30 | 0 | 0 " in markdown(folder)
    assert set(load_runs(folder)["effect"].dropna()) == {"equal"}


def test_an_interval_is_near_the_textbook_one_for_a_large_normal_sample():
    sample = np.random.RandomState(1).normal(10, 2, 400)
    half = 1.96 * sample.std(ddof=1) / 20
    assert interval(sample) == pytest.approx((sample.mean() - half, sample.mean() + half), abs=0.02)


def test_more_seeds_do_not_narrow_an_interval_over_instances(logged):
    def cell(seeds):
        runs = [record(n * n, str(n), seed=seed) for n in range(6) for seed in range(seeds)]
        return cells(logged(*runs), "strategy", values="length", interval=True)[0][1]

    assert "[" in cell(1) == cell(8)


def test_the_p_value_is_the_share_of_sign_patterns_that_are_as_extreme():
    ranks = np.array([1, -2, 3, 4, -5, 6, 7, 8])
    sums = [abs(np.dot(signs, abs(ranks))) for signs in product((1, -1), repeat=8)]
    assert paired([*ranks, 0]) == (6, 1, 2, pytest.approx(np.mean(sums >= ranks.sum())))


def test_a_paired_test_counts_instances_and_knows_which_way_is_better(logged):
    runs = [record(10 + n, str(n), "mine", more={"seconds": 2}) for n in range(7)]
    runs += [record(10, str(n), "greedy", seed=seed) for n in range(8) for seed in (0, 1)]
    tests = [{"strategies": ["mine"], "value": value} for value in ("length", "seconds")]
    tests.append({"strategies": ["mien"]})
    text = markdown(logged(*runs, tests=tests, labels={"greedy": "G"}, figures=NO_FIGURE))
    assert "| G | 7 | 6 | 1 | 0 | 3 " in text
    assert "| G | 7 | 0 | 0 | 7 | 1.5 " in text
    assert "Test 3 is left out: it has no runs of 'mien', only of mine, G." in text


def curves(folder, kind):
    """Return, for each series, its height at each corner."""
    sheet = Sheet(Figure(kind=kind, y="time_to_proof"), {}, "", [])
    draw_counts(sheet, read_results(folder).runs)
    lines = sheet.figure.axes[0].lines
    return {
        name.get_text(): dict(line.get_xydata()[:-1].tolist())
        for name, line in zip(sheet.figure.legends[0].texts, lines, strict=True)
    }


def test_a_profile_and_the_solved_count_match_a_case_worked_by_hand(logged):
    seconds = {"p": [1, 4, 2, None], "q": [2, 1, None, None]}
    runs = [
        record(5, str(n), name, more=optimal(5, name == "p", seconds=s) if s else {"seconds": 60})
        for name in seconds
        for n, s in enumerate(seconds[name])
    ]
    folder = logged(*runs)
    assert curves(folder, "profile") == {
        "p": {1: 50, 4: 75},
        "q (claimed)": {1: 25, 2: 50},
    }
    assert curves(folder, "solved")["p"] == {0.8: 0, 1: 1, 2: 2, 4: 3}
