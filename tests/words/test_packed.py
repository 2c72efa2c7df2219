import hashlib
from collections import Counter
from unittest.mock import patch

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kaladont import InputError, Rules, load_words
from kaladont.words import loading, packed
from kaladont.words.packed import Packed

# Characters of one to four bytes, and a long stem so that ties last for several rounds.
STRINGS = st.lists(
    st.builds(
        str.__add__,
        st.sampled_from(["", "a" * 7, "ž" * 9]),
        st.text("abž語😀", min_size=1, max_size=6),
    ),
    min_size=1,
    max_size=60,
)


@given(STRINGS, st.sampled_from([2, 7, 1 << 14]))
def test_factorizing_agrees_with_sorting_a_set_and_the_sieve_passes_what_is_wanted(strings, block):
    lines, wanted = Packed.from_strings(strings), [*strings[::2], "absent"]
    with patch.object(packed, "_BLOCK", block):
        distinct, position = lines.factorize()
        assert list(distinct) == sorted(set(strings))
        assert set(lines.take(lines.sift(wanted))) >= set(strings[::2])
    assert [distinct[at] for at in position] == strings


@given(STRINGS, st.integers(1, 10), st.booleans())
def test_keys_cut_from_bytes_are_the_slices_of_the_strings(strings, overlap, duplicates):
    strings = [*strings, "b" * 10]
    with patch.object(loading, "_PIECE", 16):
        words = load_words(map(str.upper, strings), Rules("kaladont", overlap, False, duplicates))
    expected = [s for s in (strings if duplicates else set(strings)) if len(s) >= overlap]
    assert list(words) == sorted(expected)
    assert [words.keys[at] for at in words.prefix] == [s[:overlap] for s in words.spellings]
    assert [words.keys[at] for at in words.suffix] == [s[-overlap:] for s in words.spellings]
    assert len(words) + sum(map(len, words.origin.dropped.values())) == len(strings)


def test_a_list_is_named_by_the_hash_of_its_sorted_lines():
    assert load_words(["Kasa", "aka"]).digest == hashlib.sha256(b"aka\nkasa\n").hexdigest()


def test_a_larger_sample_contains_a_smaller_one():
    words = load_words("croatian-counts")
    small, large = words.sample(100, seed=1), words.sample(1000, seed=1)
    assert (len(small), len(large)) == (100, 1000)
    assert Counter(small) <= Counter(large)
    with pytest.raises(InputError, match="Cannot sample"):
        small.sample(101)
