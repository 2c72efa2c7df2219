"""A page on which to explore the imbalance of one source, or to compare two."""

from collections.abc import Sequence

from kaladont.analysis.keys import (
    distinct_names,
    joint_table,
    key_limit,
    largest_difference,
    tightest_key,
)
from kaladont.analysis.subjects import (
    WORDS,
    Subject,
    as_graph,
    as_result,
    chain_name,
    how_read,
    loaded,
    name_of,
    plays,
    require_directed,
    require_edges,
    sentence,
    terms_of,
)
from kaladont.budget import Budget
from kaladont.explorer.content import page_data
from kaladont.explorer.page import Page, render
from kaladont.files import StrPath, check_writable
from kaladont.result import Result
from kaladont.wording import counted, exact, option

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
    graphs = list(map(as_graph, subjects))
    for graph in graphs:
        require_directed(graph, "Exploring imbalance")
        require_edges(graph)
    budget = Budget(time_limit)
    results = [as_result(s, budget, 1 / (len(subjects) - at)) for at, s in enumerate(subjects)]

    data, left_out = page_data(results)
    content = {
        "data": data,
        "reason": _reason(results),
        "caveats": _caveats(results),
        "chains": [sentence(chain_name(result)) for result in results],
        "read": list(map(how_read, graphs)),
    }
    page = render("explorer", _finding(results), content, left_out)
    if output is not None:
        page.save(output)
    return page


def _finding(results: Sequence[Result]) -> str:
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


def _reason(results: Sequence[Result]) -> str:
    """Say what a chain is, and give the plainest reason why it is no longer."""
    graph, terms = results[0].graph, terms_of(results[0].graph)
    if terms is WORDS:
        rule = "In a chain, each word begins as the one before it ends, and no word repeats."
    else:
        rule = "In a chain, each edge leaves the node that the one before it entered; none repeats."
    if len(results) == 2:
        return f"{rule} The two {largest_difference(joint_table(*results))}."
    if (key := tightest_key(graph)) is not None:
        return f"{rule} Beginnings and endings do not match up: {key_limit(graph, key)}."
    return f"{rule} No {terms.node}'s imbalance by itself rules out any {terms.edge}."


def _caveats(results: Sequence[Result]) -> list[str]:
    """Say what a reader might otherwise take for granted, such as that a chain is optimal."""
    names = distinct_names(*(result.graph for result in results))
    notes = []
    for name, result in zip(names, results, strict=True):
        if len(result.graph.links):
            notes.append(
                f"The degrees of {name} count words as they are spelled. Sound changes let a chain "
                "play some of a key's surplus too."
            )
        if asked := result.graph.question.options():
            question = ", ".join(option(*item) for item in asked.items())
            notes.append(f"The chain of {name} answers a question that limits it too: {question}.")
        if result.status in ("feasible", "unknown"):
            bound = (
                "" if result.bound is None else f" No chain is worth over {exact(result.bound)}."
            )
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
