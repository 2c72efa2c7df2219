"""A page on which to explore the imbalance of one source, or to compare two."""

from kaladont.analysis.subjects import Subject, as_graph, as_result, require_directed
from kaladont.budget import Budget
from kaladont.errors import InputError
from kaladont.explorer.content import page_content
from kaladont.explorer.document import Page, render
from kaladont.files import StrPath, check_writable
from kaladont.result import Result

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
    if not time_limit >= 0:
        raise InputError(f"The time limit must be a number of seconds, not {time_limit}.")
    if output is not None:
        check_writable(output)
    given = [source] if other is None else [source, other]
    subjects = [subject if isinstance(subject, Result) else as_graph(subject) for subject in given]
    for subject in subjects:
        graph = as_graph(subject)
        require_directed(graph, "Exploring imbalance")
        if not graph.count.any():
            raise InputError(f"Every {graph.edges.noun} is excluded, so there is nothing to show.")

    budget, results = Budget(time_limit), list[Result]()
    for subject in subjects:
        results.append(as_result(subject, budget, 1 / (len(subjects) - len(results))))
    page = render(page_content(results))
    if output is not None:
        page.save(output)
    return page
