"""The sentences on which the page opens."""

from collections.abc import Sequence

from kaladont.analysis.keys import (
    distinct_names,
    joint_table,
    key_limit,
    key_table,
    largest_difference,
)
from kaladont.analysis.subjects import WORDS, chain_name, name_of, plays, sentence, terms_of
from kaladont.result import Result
from kaladont.wording import counted


def finding(results: Sequence[Result]) -> str:
    """Say how much of each source fits in a chain."""
    if len(results) == 2:
        return _compared(*results)
    (result,) = results
    graph, terms = result.graph, terms_of(result.graph)
    name, edges = name_of(graph), int(graph.count.sum())
    if result.status != "optimal" or graph.features() or edges == 1:
        return f"In {name}, {plays(result)}."
    if result.length == edges:
        return f"All {counted(edges, terms.edge)} in {name} fit in one chain."
    only = "Only " if result.length < 0.75 * edges else ""
    fit = "fits" if result.length == 1 else "fit"
    return f"{only}{result.length:,} of the {edges:,} {terms.edge}s in {name} {fit} in one chain."


def explanation(results: Sequence[Result]) -> str:
    """Say what a chain is, and give the plainest reason why it is no longer."""
    graph, terms = results[0].graph, terms_of(results[0].graph)
    if terms is WORDS:
        rule = "In a chain, each word begins as the one before it ends, and no word repeats."
    else:
        rule = "In a chain, each edge leaves the node that the one before it entered; none repeats."
    if len(results) == 2:
        return f"{rule} The two {largest_difference(joint_table(*results))}."
    table = key_table(graph)
    for side, is_its_kind in (("out", table.imbalance > 0), ("in", table.imbalance < 0)):
        ruled_out = (table[f"{side}_degree"] - table[f"playable_{side}"]) * is_its_kind
        if ruled_out.any():
            limit = key_limit(graph, ruled_out.idxmax())
            return f"{rule} Beginnings and endings do not match up: {limit}."
    return f"{rule} No {terms.node}'s imbalance by itself rules out any {terms.edge}."


def caveats(results: Sequence[Result]) -> list[str]:
    """Say what a reader might otherwise take for granted, such as that a chain is optimal."""
    names = distinct_names(*(result.graph for result in results))
    notes = []
    for name, result in zip(names, results, strict=True):
        if len(result.graph.links):
            notes.append(
                f"The degrees of {name} count words as they are spelled. Sound changes let a chain "
                "play some of a key's surplus too."
            )
        if result.status in ("feasible", "unknown"):
            bound = "" if result.bound is None else f" No chain is worth over {result.bound:,}."
            notes.append(f"The chain of {name} is not proved optimal.{bound}")
    return notes


def _compared(first: Result, second: Result) -> str:
    names, terms = distinct_names(first.graph, second.graph), terms_of(first.graph)
    shares = [f"{100 * r.length / max(1, r.graph.count.sum()):.3g}%" for r in (first, second)]
    chain = chain_name(first) if chain_name(first) == chain_name(second) else "the chain shown"
    return (
        f"{sentence(chain)} {terms.plays} {shares[0]} of the {terms.edge}s in {names[0]}, "
        f"and {shares[1]} of those in {names[1]}."
    )
