"""Two lists side by side."""

import pandas as pd

from kaladont.analysis.keys import key_table
from kaladont.analysis.subjects import Subject, as_graph, require_directed
from kaladont.analysis.terms import name_of, terms_of
from kaladont.graph.multigraph import Graph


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
    graphs = as_graph(first), as_graph(second)
    keys = pd.Index(sorted({*graphs[0].keys, *graphs[1].keys}), name=terms_of(graphs[0]).node)
    sides = []
    for number, graph in enumerate(graphs, 1):
        require_directed(graph, "Comparing imbalance")
        side = key_table(graph)[["out_degree", "in_degree", "imbalance"]]
        side = side.reindex(keys, fill_value=0)
        side["percent"] = 100 * side.imbalance / max(1, graph.count.sum())
        sides.append(side.add_suffix(f"_{number}"))
    table = pd.concat(sides, axis=1)
    table["difference"] = table.percent_1 - table.percent_2
    table = table.sort_values("difference", key=abs, ascending=False, kind="stable")
    table.attrs["names"] = distinct_names(*graphs)
    return table


def distinct_names(*graphs: Graph) -> list[str]:
    """Return the name of each source, numbered if two are the same."""
    names = list(map(name_of, graphs))
    if len(set(names)) == len(names):
        return names
    return [f"{name} ({number})" for number, name in enumerate(names, 1)]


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


def percent(share: float) -> str:
    """Return a signed percentage.

    >>> percent(8.398), percent(-0.0123), percent(100), percent(0)
    ('+8.4%', '−0.012%', '+100%', '0%')
    """
    rounded = round(share, 1) if abs(share) >= 1 else float(f"{share:.2g}")
    return f"{rounded:+g}%".replace("-", "−") if share else "0%"
