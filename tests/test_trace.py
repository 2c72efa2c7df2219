from itertools import pairwise

from kaladont import Outcome, solve
from kaladont.trace import MOST_POINTS, Trace
from tests.islands import islands


def test_a_trace_only_improves_and_ends_in_the_result():
    result = solve(islands(2, 40))
    assert len(result.trace) > 2
    for a, b in pairwise(result.trace):
        assert a.seconds <= b.seconds
        assert a.value <= b.value <= b.bound <= a.bound
    assert result.trace[-1][1:] == (result.value, result.bound)


def test_a_long_trace_is_thinned_but_keeps_the_first_and_the_best_chain():
    trace = Trace()
    for step in range(3000):
        trace.note(min(step, 1234) if step > 7 else None, 9000 - step)
    points = trace.finish(1234, 6001)
    assert len(points) <= MOST_POINTS
    assert {(None, 9000), (8, 8992), (1234, 7766), (1234, 6001)} <= {point[1:] for point in points}


def test_a_report_that_the_result_does_not_bear_out_is_dropped():
    def boaster(graph, budget):
        budget.report(99)
        return Outcome([0])

    assert [point[1:] for point in solve(["kava"], boaster).trace] == [(1, None)]
