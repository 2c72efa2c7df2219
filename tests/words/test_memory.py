import random
import tracemalloc

import pytest

from kaladont import load

WORDS = 100_000
MOST_BYTES = 2.9e9 / 20e6  # for each word: twenty million fit in 2.9 GB


@pytest.mark.parametrize("separator", ["\n", ",", ", "])
def test_a_long_list_needs_no_object_for_each_word(separator, tmp_path):
    letters = "".join(random.Random(0).choices("abcdefghijklmnop", k=WORDS + 9))
    text = separator.join(letters[at : at + 9] for at in range(WORDS))
    (tmp_path / "list").write_text(text)
    (tmp_path / "short").write_text(text[:30_000])
    load(tmp_path / "short")  # so that imports are not counted
    tracemalloc.start()
    try:
        load(tmp_path / "list")
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < MOST_BYTES * WORDS
