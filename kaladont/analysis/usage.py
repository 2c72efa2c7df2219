"""Where the words go: which ones a chain plays, and what keeps out the others."""

import numpy as np
import pandas as pd

from kaladont.analysis.keys import find_key, following, key_limit, key_table, leading_to, word_table
from kaladont.arrays import Ints, sum_by
from kaladont.graph.steps import choose_edges
from kaladont.result import Result

FATES = ("used", "blocked_at_prefix", "blocked_at_suffix", "unreachable")
_USED, _AT_PREFIX, _AT_SUFFIX, _UNREACHABLE = range(len(FATES))


def key_usage(result: Result) -> pd.DataFrame:
    """Return `key_table`, with the chain's words that begin and that end with each key."""
    used_out, used_in = _used_at_keys(result)
    return key_table(result.graph).assign(used_out=used_out, used_in=used_in)


def fates(result: Result) -> pd.DataFrame:
    """Return how many words meet each fate. The numbers add up to the whole list.

    An unused word is unreachable if the chain comes to neither of its keys. Otherwise it is blocked
    at the more oversubscribed of the two: the one where more words are left over.

    >>> from kaladont import solve
    >>> fates(solve(["kava", "kakva", "kasa", "vaza", "kg"])).words.to_dict()
    {'used': 2, 'blocked_at_prefix': 2, 'blocked_at_suffix': 0, 'unreachable': 1}
    """
    graph = result.graph
    unused = graph.count - np.bincount(result.trail, minlength=len(graph.count))
    words = sum_by(_fate_if_unused(result, graph.prefix, graph.suffix), unused, len(FATES))
    words[_USED] = result.length
    columns = {"words": words, "share": words / max(1, words.sum())}
    return pd.DataFrame(columns, index=pd.Index(FATES, name="fate"))


def word_fates(result: Result, key: str | None = None) -> pd.DataFrame:
    """Return each distinct word, or those that begin or end with a key, and what became of it.

    `used` counts the copies played. The fate is "used" if they all are, and else that of the rest.
    """
    graph, words = result.graph, result.graph.words
    which = np.ones(len(words.copies), dtype=bool)
    if key is not None:
        node = graph.node(find_key(graph, key))
        which = (words.prefix == node) | (words.suffix == node)
    table = word_table(graph, which)
    at = table.index.to_numpy()
    chosen = choose_edges(graph, result.trail)
    used = np.bincount(chosen, minlength=len(which))[at]
    fate = _fate_if_unused(result, words.prefix[at], words.suffix[at])
    fate[used == table.copies.to_numpy()] = _USED
    table = table.assign(used=used, fate=pd.Categorical.from_codes(fate, FATES))
    return table.reset_index(drop=True)


def key_story(result: Result, key: str) -> str:
    """Tell what limits the words at one key.

    >>> from kaladont import solve
    >>> print(key_story(solve(["kava", "kasa", "kapa", "ruka"]), "ka"))
    "ka" begins 3 words and ends 1, so at most 2 of the 3 can be played.
    The chain plays 1 beginning with "ka" and 1 ending with it.
    """
    key = find_key(result.graph, key)
    row = key_usage(result).loc[key]
    plays = f'{row.used_out:,} beginning with "{key}" and {row.used_in:,} ending with it'
    return f"{key_limit(result.graph, key)}.\nThe chain plays {plays}."


def _used_at_keys(result: Result) -> tuple[Ints, Ints]:
    graph, size = result.graph, len(result.graph.keys)
    return (
        np.bincount(graph.prefix[result.trail], minlength=size),
        np.bincount(graph.suffix[result.trail], minlength=size),
    )


def _fate_if_unused(result: Result, prefix: Ints, suffix: Ints) -> Ints:
    graph = result.graph
    used_out, used_in = _used_at_keys(result)
    comes_to_prefix = used_out + leading_to(graph, used_in) > 0
    comes_to_suffix = used_in + following(graph, used_out) > 0
    at_prefix = (graph.out_degree - used_out)[prefix] >= (graph.in_degree - used_in)[suffix]
    blocked = np.where(at_prefix, _AT_PREFIX, _AT_SUFFIX)
    return np.where(comes_to_prefix[prefix] | comes_to_suffix[suffix], blocked, _UNREACHABLE)
