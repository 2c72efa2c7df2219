"""The longest word ladder that repeats no word: a simple path in the ladder graph."""

from collections.abc import Callable
from typing import Any, NamedTuple

from kaladont.graph.question import Question
from kaladont.inputs.derived import ladder_edges
from kaladont.ladder.graph import Ladder, WordGraph
from kaladont.result import Result, Status, status_of
from kaladont.solving import solve


class LongestLadder(NamedTuple):
    """A ladder, or None, and a number of steps that no ladder exceeds.

    `result` is the solve behind it, with its certificate. The plainest cases need none.
    """

    ladder: Ladder | None
    bound: int | None
    result: Result | None = None

    @property
    def steps(self) -> int | None:
        return len(self.ladder) - 1 if self.ladder else None

    @property
    def status(self) -> Status:
        return status_of(self.steps, self.bound)


def longest_ladder(
    graph: WordGraph,
    start: str | None = None,
    end: str | None = None,
    *,
    time_limit: float = 60.0,
    progress: Callable[[Any, Any], None] | None = None,
) -> LongestLadder:
    """Find the longest ladder that repeats no word, from `start` and to `end` if they are given.

    Args:
        graph: The graph of the words, from `load_index(...).graph`, `letter_graph` or `load_links`.
        start: The first word. By default it may be any.
        end: The last word. By default it may be any.
        time_limit: Seconds, after which the best ladder so far is returned.
        progress: As for `solve`.

    >>> from kaladont.ladder import letter_graph
    >>> graph = letter_graph(["cold", "cord", "card", "word", "ward", "warm"])
    >>> found = longest_ladder(graph, "cord", "card")
    >>> found.ladder, found.status
    (('cord', 'word', 'ward', 'card'), 'optimal')
    """
    rows = graph.rows_of(*(word for word in (start, end) if word is not None))
    given = iter(graph.spelled(rows))
    start, end = (None if word is None else next(given) for word in (start, end))

    # One word is a ladder of no steps. It is the longest if no step can be taken.
    cannot_move = not graph.edges.size or any(row not in graph.edges for row in rows)
    if cannot_move or (start is not None and start == end):
        alone = graph.spelled(sorted(set(rows))) or tuple(graph.words[:1])
        return LongestLadder(alone if len(alone) == 1 else None, 0)

    question = Question(start=start, end=end, undirected=True, simple=True)
    result = solve(ladder_edges(graph), "exact", question, time_limit=time_limit, progress=progress)
    ladder = (result.start, *(step[1] for step in result.chain)) if result.chain else None
    return LongestLadder(ladder, None if result.bound is None else int(result.bound), result)
