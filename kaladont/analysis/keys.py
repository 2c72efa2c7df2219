"""What each key begins and ends, what that alone rules out, and how two lists differ in it."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from kaladont.analysis.subjects import Subject, as_graph, directed
from kaladont.analysis.terms import distinct_names, percent, terms_of
from kaladont.arrays import Floats, Ints, Mask, sum_by
from kaladont.graph.multigraph import Graph, allowed_copies
from kaladont.wording import counted
from kaladont.words.languages import Language
from kaladont.words.wordlist import WordList

DEGREES = ["out_degree", "in_degree", "imbalance"]


def key_table(graph: Subject) -> pd.DataFrame:
    """Return each key's degrees, and the most words that a chain can play at it.

    Every word but the first needs one before it, so of the words that begin with a key, at most
    one more than those that can precede them are playable. The same holds for those that end there.
    An undirected graph has one `degree`, in which a loop counts twice, and whether it is `odd`.

    Args:
        graph: A word list or a graph in any form that `load` takes, a `Graph`, or a `Result`.

    >>> table = key_table(["kava", "kasa", "kapa", "ruka"])
    >>> table.loc["ka", ["out_degree", "in_degree", "playable_out"]].tolist()
    [3, 1, 2]
    """
    graph = as_graph(graph)
    out_degree, in_degree = graph.out_degree, graph.in_degree
    loops = sum_by(graph.prefix, graph.count * (graph.prefix == graph.suffix), len(graph.keys))
    if graph.question.undirected:
        degree = out_degree + in_degree
        columns = {"degree": degree, "odd": degree % 2 == 1, "loops": loops}
        return pd.DataFrame(columns, index=key_index(graph))

    if graph.question.simple:
        most_out = most_in = np.ones_like(out_degree)
    else:
        most_out, most_in = leading_to(graph, in_degree) + 1, following(graph, out_degree) + 1
    columns = {
        "out_degree": out_degree,
        "in_degree": in_degree,
        "imbalance": out_degree - in_degree,
        "loops": loops,
        "playable_out": np.minimum(out_degree, most_out),
        "playable_in": np.minimum(in_degree, most_in),
    }
    return pd.DataFrame(columns, index=key_index(graph))


def key_index(graph: Graph) -> pd.Index:
    """Return the index of a table with a row for each key."""
    return pd.Index(graph.keys, name=terms_of(graph).node)


def find_key(graph: Graph, typed: Any) -> str:
    """Return a key as a table shows it, or else as the rules read it: ん is not the prefix ん-."""
    return typed if typed in graph.keys else graph.edges.key(typed)


def key_limit(graph: Graph, key: str) -> str:
    """Say how a key's degrees limit the words played on its busier side."""
    row, node, terms = key_table(graph).loc[key], graph.node(key), terms_of(graph)
    if graph.question.undirected:
        limit = f'"{key}" has degree {row.degree:,}'
        if graph.question.simple:
            return f"{limit}, and a simple chain {terms.plays} at most two {terms.edge}s there"
        if row.odd:
            return f"{limit}, so a chain that does not start or end there leaves out at least one"
        return f"{limit}, which by itself rules out none of its {terms.edge}s"

    if row.imbalance >= 0:
        many, few, playable = row.out_degree, row.in_degree, row.playable_out
        linked = leading_to(graph, graph.in_degree)[node] - few
        verb, other_verb, link = "begins", "ends", "lead to"
    else:
        many, few, playable = row.in_degree, row.out_degree, row.playable_in
        linked = following(graph, graph.out_degree)[node] - few
        verb, other_verb, link = "ends", "begins", "follow"

    limit = f'"{key}" {verb} {counted(many, terms.edge)} and {other_verb} {few:,}'
    if linked:
        limit += f", and {linked:,} more may {link} it by a sound change"
    if playable == many:
        return f"{limit}, which by itself rules out none of them"
    why = "and in a simple chain" if graph.question.simple else "so"
    return f"{limit}, {why} at most {playable:,} of the {many:,} can be {terms.played}"


def tightest_key(graph: Graph, among: Mask | bool = True) -> str | None:
    """Return the key whose degrees rule out the most words: a source, if any rules out one."""
    table = key_table(graph)
    if graph.question.undirected:
        excesses = [(table.degree - 2).clip(lower=0) if graph.question.simple else table.odd]
    else:
        excesses = [
            (table.out_degree - table.playable_out) * (table.imbalance >= 0),
            (table.in_degree - table.playable_in) * (table.imbalance < 0),
        ]
    for excess in excesses:
        if (excess * among).any():
            return str((excess * among).idxmax())
    return None


def dead_endings(graph: Subject) -> pd.DataFrame:
    """Return the suffixes that no word may follow, with their numbers of words, most first.

    Args:
        graph: A word list or a graph in any form that `load` takes, a `Graph`, or a `Result`.

    >>> dead_endings(["kava", "kalodont", "vaka"]).words.to_dict()
    {'nt': 1}
    """
    graph = as_graph(graph)
    dead = is_dead(graph)
    words = key_table(graph).in_degree[dead].sort_values(ascending=False, kind="stable")
    return terms_of(graph).headed(words.to_frame("words"))


def game_ending_words(graph: Subject) -> pd.DataFrame:
    """Return the words that have a dead ending.

    Args:
        graph: A word list or a graph in any form that `load` takes, a `Graph`, or a `Result`.

    >>> game_ending_words(["kava", "kalodont", "vaka"]).word.tolist()
    ['kalodont']
    """
    graph = as_graph(graph)
    table = word_table(graph, is_dead(graph)[graph.edges.suffix])
    return terms_of(graph).headed(table.sort_values("suffix", kind="stable", ignore_index=True))


def letter_table(graph: Subject) -> pd.DataFrame:
    """Return the degrees of the keys, added up by their first and second letters.

    Args:
        graph: A word list or a graph in any form that `load` takes, a `Graph`, or a `Result`.

    >>> letter_table(["kava", "kasa"]).imbalance["k", "a"].item()
    2
    """
    graph = directed(graph, "Imbalance by letter")
    return key_table(graph).join(key_letters(graph)).groupby(["first", "second"])[DEGREES].sum()


def letter_grids(graphs: Sequence[Graph], top: int) -> list[pd.DataFrame]:
    """Return each graph's imbalance, by the `top` busiest first and second letters of them all."""
    tables = list(map(letter_table, graphs))
    share = pd.concat((t.out_degree + t.in_degree) / max(1, t.out_degree.sum()) for t in tables)
    sides = [share.groupby(level=level).sum().nlargest(top).sort_index().index for level in (0, 1)]
    return [
        table.imbalance.reindex(pd.MultiIndex.from_product(sides)).unstack() for table in tables
    ]


def key_letters(graph: Graph) -> pd.DataFrame:
    """Return each key's `first` and `second` letter, or "", and whether it has `more` of them."""
    language = graph.edges.language if isinstance(graph.edges, WordList) else Language()
    padded = ((*language.letters(key), "", "", "") for key in graph.keys)
    rows = [(first, second, third != "") for first, second, third, *_ in padded]
    return pd.DataFrame(rows, key_index(graph), ["first", "second", "more"])


def extremes(graph: Graph, top: int) -> tuple[pd.Series, pd.Series]:
    """Return the imbalance of the largest sources and of the largest sinks, largest first."""
    imbalance = key_table(directed(graph, "Finding sources and sinks")).imbalance
    sources = imbalance[imbalance > 0].sort_values(ascending=False, kind="stable")
    return sources.head(top), imbalance[imbalance < 0].sort_values(kind="stable").head(top)


def word_table(graph: Graph, which: Mask) -> pd.DataFrame:
    """Return some of the distinct words and their keys, indexed by position in the word list."""
    edges, keys = graph.edges, np.array(graph.keys, dtype=object)
    copies = allowed_copies(edges, graph.question)
    at = np.flatnonzero(which & (copies > 0))
    columns = {
        "word": edges.labels(at),
        "prefix": keys[edges.prefix[at]],
        "suffix": keys[edges.suffix[at]],
        "copies": copies[at],
    }
    if edges.weights:
        columns["weight"] = in_units(graph, edges.weights.scaled[at])
    return pd.DataFrame(columns, index=at)


def in_units(graph: Graph, scaled: Ints) -> Ints | Floats:
    """Return weights in their own units, as a column of a table."""
    return scaled / 10.0**graph.decimals if graph.decimals else scaled


def leading_to(graph: Graph, by_suffix: Ints) -> Ints:
    """Add up, for each prefix, a number of the suffixes that it may follow."""
    suffix, prefix = graph.links.T
    return by_suffix + sum_by(prefix, by_suffix[suffix], len(graph.keys))


def following(graph: Graph, by_prefix: Ints) -> Ints:
    """Add up, for each suffix, a number of the prefixes that may follow it."""
    suffix, prefix = graph.links.T
    return by_prefix + sum_by(suffix, by_prefix[prefix], len(graph.keys))


def is_dead(graph: Graph) -> Mask:
    """Mark the dead endings."""
    directed(graph, "Finding dead endings")
    dead: Mask = (graph.in_degree > 0) & (following(graph, graph.out_degree) == 0)
    return dead


def joint_table(first: Subject, second: Subject) -> pd.DataFrame:
    """Return the keys of two lists, with those at which they differ most at the top.

    Each list has the columns `out_degree`, `in_degree` and `imbalance`, which are 0 for a key that
    it lacks, and `percent`: the imbalance for each 100 of its words, so that lists of any size can
    be compared. Their names end in `_1` and `_2`. `difference` is `percent_1` less `percent_2`.

    Args:
        first: A word list or a graph in any form that `load` takes, a `Graph`, or a `Result`.
        second: Another, in any of the same forms.

    >>> joint_table(["kava", "kasa"], ["kava", "ruka"]).difference.to_dict()
    {'ka': 100.0, 'ru': -50.0, 'sa': -50.0, 'va': 0.0}
    """
    graphs = [directed(subject, "Comparing imbalance") for subject in (first, second)]
    keys = pd.Index(sorted({*graphs[0].keys, *graphs[1].keys}), name=terms_of(graphs[0]).node)
    sides = []
    for number, graph in enumerate(graphs, 1):
        side = key_table(graph)[DEGREES].reindex(keys, fill_value=0)
        side["percent"] = 100 * side.imbalance / max(1, graph.count.sum())
        sides.append(side.add_suffix(f"_{number}"))
    table = pd.concat(sides, axis=1)
    table["difference"] = table.percent_1 - table.percent_2
    table = table.sort_values("difference", key=abs, ascending=False, kind="stable")
    table.attrs["names"] = distinct_names(*graphs)
    return table


def largest_difference(table: pd.DataFrame) -> str:
    """Say where the two lists of a `joint_table` differ most, in words that follow "the two"."""
    first, second = table.attrs["names"]
    row = table.iloc[0]
    if not row.difference:
        return f"have the same imbalance at every {table.index.name}"
    return (
        f'differ most at "{row.name}", whose imbalance is {percent(row.percent_1)} of {first} '
        f"and {percent(row.percent_2)} of {second}"
    )
