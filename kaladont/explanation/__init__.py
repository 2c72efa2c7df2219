"""Why a chain is so much shorter than its list, step by step, and what each method adds."""

from textwrap import fill

from kaladont.analysis.keys import extremes
from kaladont.analysis.subjects import Subject, as_graph, require_edges
from kaladont.analysis.terms import terms_of
from kaladont.budget import Budget
from kaladont.errors import check_number
from kaladont.explanation.facts import METHODS, Facts, Watcher
from kaladont.explanation.null_models import NULL_MODELS
from kaladont.explanation.story import Story
from kaladont.explorer.page import Page, render
from kaladont.files import StrPath, check_writable
from kaladont.wording import exact

__all__ = ["Explanation", "explain"]

_ON_SCREEN, _ON_PAGE = 115, 2000  # characters for a list of words
_EXTREMES = 10  # sources on the page, and sinks


class Explanation(Facts):
    """What `explain` found. It prints as one screen, and `to_dict()` has every figure.

    `best` is the `Result` of the best chain. `outside`, `stranded`, `won` and `lost` each have the
    `number`, the `weight` and the `labels` of some words.
    """

    def text(self, width: int = 100) -> str:
        """Return what `kaladont explain` prints, in lines of up to `width` characters."""
        story = Story(self, _ON_SCREEN)
        rows = [row for table in story.tables.values() for row in table]
        figures = [exact(story.total), *(row.change for row in rows)]
        name, number = max(len(row.name) for row in rows), max(map(len, figures)) + 1
        lines = [fill(story.finding, width)]
        for heading, table in story.tables.items():
            if table:
                lines += ["", heading if story.counts_edges else f"{heading} ({story.unit})"]
            for row in table:
                value = "-" if row.value is None else exact(row.value)
                cells = f"  {row.name:<{name}}{row.change:>{number}}{value:>{number}}  "
                indent = " " * len(cells)
                note = fill(row.note, width, initial_indent=cells, subsequent_indent=indent)
                lines.append(note or cells.rstrip())
        return "\n".join([*lines, fill(story.verdict, width)]).strip()

    def page(self) -> Page:
        """Return the page that `explain --output` writes, which a notebook displays."""
        story, graph = Story(self, _ON_PAGE), self.best.graph
        sides = () if graph.question.undirected else extremes(graph, _EXTREMES)
        content = {"story": story, "sides": sides, "terms": terms_of(graph), "graph": graph}
        return render("explanation", story.finding, content | {"results": [self.best]})

    def __repr__(self) -> str:
        return self.text()


def explain(
    source: Subject,
    *,
    output: StrPath | None = None,
    seed: int = 0,
    null_models: bool = True,
    time_limit: float = 60.0,
    watch: Watcher | None = None,
) -> Explanation:
    """Follow the article's method on any list or graph, and name the words that it loses.

    Args:
        source: A word list or a graph in any form that `load` takes, a `Graph`, or a `Result`.
        output: A file to write the page to.
        seed: The seed of the two null models.
        null_models: Whether to solve those too.
        time_limit: Seconds for all the solves together.
        watch: Called with the name of a solve, its best value so far, and a bound or None.

    >>> toy = explain(["ruka", "kava", "vaza", "zamka", "kapa", "papa", "kasa", "kalodont"])
    >>> toy.stranded.labels, toy.won.labels, toy.to_dict()["optimum"]
    (['papa'], ['kapa', 'papa', 'ruka'], 6)
    """
    check_number("seed", seed, 0, 2**32 - 1)
    if output is not None:
        check_writable(output)
    graph = as_graph(source)
    require_edges(graph)
    names = [*METHODS, *NULL_MODELS] if null_models else METHODS
    explanation = Explanation(graph, names, seed, Budget(time_limit), watch)
    if output is not None:
        explanation.page().save(output)
    return explanation
