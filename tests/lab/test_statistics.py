from itertools import product

import matplotlib.figure
import numpy as np
import pytest

from kaladont.lab import load_runs
from kaladont.lab.charts.profiles import draw_profile, draw_solved
from kaladont.lab.charts.sheet import Sheet
from kaladont.lab.results import read_results
from kaladont.lab.statistics import interval, paired
from kaladont.lab.summaries import summarise
from kaladont.lab.views import Figure, Table
from tests.lab.records import NO_FIGURE, markdown, optimal, record


@pytest.mark.parametrize(
    ("statistic", "cell"),
    [("mean", "6"), ("median", "3"), ("shifted-geomean", "3"), ("min", "0"), ("max", "15")],
)
def test_an_instance_counts_once_however_many_seeds_it_has(logged, statistic, cell):
    runs = [record(0, "a", seed=seed) for seed in range(5)] + [record(3, "b"), record(15, "c")]
    table = summarise(
        load_runs(logged(*runs)), Table(["strategy"], ["length"], statistic=statistic)
    )
    assert table.rows == [["main", cell]]


def test_an_interval_is_near_the_textbook_one_for_a_large_normal_sample():
    sample = np.random.RandomState(1).normal(10, 2, 400)
    half = 1.96 * sample.std(ddof=1) / 20
    assert interval(sample) == pytest.approx((sample.mean() - half, sample.mean() + half), abs=0.02)


def test_more_seeds_do_not_narrow_an_interval_over_instances(logged):
    def cell(seeds):
        runs = [record(n * n, str(n), seed=seed) for n in range(6) for seed in range(seeds)]
        table = Table(["strategy"], ["length"], interval=True)
        return summarise(load_runs(logged(*runs)), table).rows[0][1]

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


def curves(folder, draw, kind):
    """Return, for each series, its height at each corner."""
    sheet = Sheet(matplotlib.figure.Figure(), Figure(kind=kind, y="time_to_proof"), {}, "", [])
    draw(sheet, read_results(folder).runs)
    lines = sheet.figure.axes[0].lines
    return {
        name: dict(line.get_xydata()[:-1].tolist())
        for name, line in zip(sheet.legend, lines, strict=True)
    }


def test_a_profile_and_the_solved_count_match_a_case_worked_by_hand(logged):
    seconds = {"p": [1, 4, 2, None], "q": [2, 1, None, None]}
    runs = [
        record(5, str(n), name, more=optimal(5, name == "p", seconds=s) if s else {"seconds": 60})
        for name in seconds
        for n, s in enumerate(seconds[name])
    ]
    folder = logged(*runs)
    assert curves(folder, draw_profile, "profile") == {
        "p": {1: 50, 4: 75},
        "q (claimed)": {1: 25, 2: 50},
    }
    assert curves(folder, draw_solved, "solved")["p"] == {0.8: 0, 1: 1, 2: 2, 4: 3}
