from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest

from kaladont import InputError, Question, solve
from kaladont.graph.weights import exact_weights


def weights(*values):
    return exact_weights(values, "km", lambda at: f"line {at + 2}")


@pytest.mark.parametrize(
    ("values", "scaled", "decimals"),
    [
        ([0, 10**12], [0, 10**12], 0),
        (["1e3", 2.0, np.int32(3), np.float32(0.5)], [10000, 20, 30, 5], 1),
        ([Fraction(1, 4), Decimal("1.50")], [25, 150], 2),
        ([10**12, "0.001"], [10**15, 1], 3),
        ([1e-15, 3e-15], [1, 3], 15),
    ],
)
def test_typed_weights_are_exact(values, scaled, decimals):
    found = weights(*values)
    assert (found.scaled.tolist(), found.decimals, found.rounded) == (scaled, decimals, False)


def test_long_floats_are_rounded_and_everything_says_so():
    result = solve([("a", "b", 1000 / 3), ("b", "c", 2 / 3)], weight="weight")
    assert result.value == Decimal("334.000000")
    assert "rounded to 6 decimals" in repr(result)
    assert '"decimals": 6' in result.certificate
    assert result.to_dict()["rounded"]


@pytest.mark.parametrize(
    ("value", "fault"),
    [
        (-(10**12) - 1, "too large"),
        (10**12 + 1, "too large"),
        (None, "missing"),
        (float("nan"), "missing"),
        (float("inf"), "not a number"),
        ("far", "not a number"),
        (True, "not a number"),
    ],
)
def test_a_bad_weight_names_its_line(value, fault):
    with pytest.raises(InputError, match=f"line 3: .*{fault}"):
        weights(1, value)


def test_weights_that_add_up_to_too_much_are_refused():
    with pytest.raises(InputError, match="larger unit"):
        exact_weights([10**12], "km", str, copies=np.array([2_000_000]))


def test_words_take_a_function_or_a_mapping():
    words = ["kava", "vaza", "kalodont"]
    assert solve(words, weight=lambda word: word.count("o")).chain == ("kalodont",)
    assert solve(words, weight={"KAVA": 2, "vaza": 2, "kalodont": 3}).value == 4
    with pytest.raises(InputError, match="'vaza': the weight is missing"):
        solve(words, weight={"kava": 2, "kalodont": 3})
    with pytest.raises(InputError, match="Leave out objective or weight"):
        solve(words, question=Question("letters"), weight=len)
