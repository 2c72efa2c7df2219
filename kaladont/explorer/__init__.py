"""A page on which to explore the imbalance of one source, or to compare two."""

from collections.abc import Sequence

from kaladont.analysis.keys import joint_table, key_limit, largest_difference, tightest_key
from kaladont.analysis.subjects import Subject, as_result, directed, loaded, require_edges
from kaladont.analysis.terms import chain_name, distinct_names, plays, terms_of
from kaladont.budget import Budget
from kaladont.explorer.content import page_data
from kaladont.explorer.page import Page, render
from kaladont.files import StrPath, check_writable
from kaladont.result import Result
from kaladont.wording import counted, sentence

__all__ = ["Page", "explore"]


def explore(
    source: Subject,
    other: Subject | None = None,
    *,
    output: StrPath | None = None,
    time_limit: float = 60.0,
) -> Page:
    """Return the page for a source, a graph or a result, or for two side by side.

    The page needs no server and no network, and a notebook displays it.

    Args:
        source: A word list or a graph in any form that `load` takes, a `Graph`, or a `Result`.
        other: A second one, to show beside the first.
        output: A file to write the page to.
        time_limit: Seconds for solving whatever is not a result yet, all together.

    >>> explore(["kava", "kasa", "vaza"])
    <Page: Only 2 of the 3 words in the list fit in one chain.>
    """
    if output is not None:
        check_writable(output)
    subjects = [loaded(subject) for subject in (source, other) if subject is not None]
    for subject in subjects:
        require_edges(directed(subject, "Exploring imbalance"))
    budget = Budget(time_limit)
    results = [as_result(s, budget, 1 / (len(subjects) - at)) for at, s in enumerate(subjects)]

    data, left_out = page_data(results)
    content = {"data": data, "reason": _reason(results), "results": results}
    page = render("explorer", _finding(results), content, left_out)
    if output is not None:
        page.save(output)
    return page


def _finding(results: Sequence[Result]) -> str:
    """Say how much of each source fits in a chain."""
    names, terms = distinct_names(*(r.graph for r in results)), terms_of(results[0].graph)
    if len(results) == 2:
        shares = [f"{100 * r.length / r.graph.count.sum():.3g}%" for r in results]
        chain, other = map(chain_name, results)
        return (
            f"{sentence(chain if chain == other else 'the chain shown')} {terms.plays} {shares[0]} "
            f"of the {terms.edge}s in {names[0]}, and {shares[1]} of those in {names[1]}."
        )
    (result,), (name,) = results, names
    graph, edges = result.graph, int(result.graph.count.sum())
    if result.status != "optimal" or graph.features() or edges == 1:
        return f"In {name}, {plays(result)}."
    if result.length == edges:
        return f"All {counted(edges, terms.edge)} in {name} fit in one chain."
    only = "Only " if result.length < 0.75 * edges else ""
    fit = "fits" if result.length == 1 else "fit"
    return f"{only}{result.length:,} of the {edges:,} {terms.edge}s in {name} {fit} in one chain."


def _reason(results: Sequence[Result]) -> str:
    """Give the plainest reason why a chain is no longer, or why two differ."""
    graph, terms = results[0].graph, terms_of(results[0].graph)
    if len(results) == 2:
        return f"The two {largest_difference(joint_table(*results))}."
    if (key := tightest_key(graph)) is not None:
        return f"Beginnings and endings do not match up: {key_limit(graph, key)}."
    return f"No {terms.node}'s imbalance by itself rules out any {terms.edge}."
