"""From a question about two words to its answer."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field
from typing import Literal

from kaladont.budget import Budget
from kaladont.errors import InputError
from kaladont.ladder.graph import Ladder, WordGraph
from kaladont.ladder.search import Detours, ShortestLadders
from kaladont.wording import option


@dataclass(frozen=True)
class Route:
    """What is asked of a ladder. Only the searches for `steps` and `via` can run out of time."""

    steps: int | None = None
    via: str | None = None
    avoid: Collection[str] = ()
    time_limit: float = 10

    def __post_init__(self) -> None:
        if self.steps is not None and self.steps < 0:
            raise InputError(f"The number of steps must be 0 or more, not {self.steps}.")
        Budget(self.time_limit)  # refuses a bad limit, even if no search will need it
        if isinstance(self.avoid, str):
            raise InputError(f"Give the words to avoid as a list, such as [{self.avoid!r}].")


@dataclass(frozen=True)
class LadderResult:
    """A ladder or None, and the number of shortest ladders, which is None where it is not known.

    `ladders()` yields lazily every ladder that would answer as well. For a route with `steps` or
    `via` it has the route's time limit afresh, and raises TimeoutError at its end.
    """

    ladder: Ladder | None
    count: int | None
    ladders: Callable[[], Iterator[Ladder]] = field(default=lambda: iter(()), repr=False)

    @property
    def steps(self) -> int | None:
        return len(self.ladder) - 1 if self.ladder else None

    @property
    def status(self) -> Literal["found", "none", "unknown"]:
        return "found" if self.ladder else "none" if self.count == 0 else "unknown"


Answer = LadderResult  # its released name


def find_ladder(graph: WordGraph, start: str, end: str, route: Route | None = None) -> LadderResult:
    """Find a ladder: by default a shortest one, and among those the one of commonest words.

    Args:
        graph: The graph of the words, from `load_index(...).graph`, `letter_graph` or `load_links`.
        start: The first word.
        end: The last word.
        route: What else is asked: a number of steps, a word to pass, or words to avoid.

    >>> from kaladont.ladder import letter_graph
    >>> graph = letter_graph(["cat", "cot", "dot", "dog"])
    >>> find_ladder(graph, "cat", "dog").ladder
    ('cat', 'cot', 'dot', 'dog')
    """
    route = route or Route()
    first, via, last = graph.rows_of(start, start if route.via is None else route.via, end)
    avoid = graph.rows_among(route.avoid)
    if needed := avoid & {first, via, last}:
        word, name = graph.words[min(needed)], option("avoid")
        raise InputError(f"The ladder cannot both use and avoid {word!r}. Leave it out of {name}.")

    shortest = ShortestLadders(graph, first, last, avoid)
    if not shortest.count:
        return LadderResult(None, 0)
    if via in (first, last):
        via = first
        if route.steps in (None, len(shortest.layers) - 1):
            ladder = graph.spelled(next(iter(shortest)))
            return LadderResult(ladder, shortest.count, lambda: map(graph.spelled, shortest))

    detours, budget = Detours(graph, first, via, last, avoid), Budget(route.time_limit)
    best: list[int] = []
    count: int | None = 0
    try:
        if route.steps is None:
            for number, rows in enumerate(detours.shortest(budget), 1):
                best = max(best or rows, rows, key=lambda its: sum(graph.merit[r] for r in its))
                count = number
        elif best := next(detours.of(route.steps, budget), []):
            count = shortest.count if via == first else None
    except TimeoutError:
        count = None
    if not best:
        return LadderResult(None, count)
    return LadderResult(
        graph.spelled(best),
        count,
        lambda: map(graph.spelled, detours.of(len(best) - 1, Budget(route.time_limit))),
    )
