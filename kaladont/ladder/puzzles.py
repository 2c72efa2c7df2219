"""Setting puzzles that can be solved at par with words that people know."""

import random
from dataclasses import dataclass

from kaladont.errors import InputError
from kaladont.ladder.graph import Grade, Ladder, WordGraph
from kaladont.ladder.search import ShortestLadders

DIFFICULTIES = {"easy": range(3, 5), "medium": range(5, 7), "hard": range(7, 11)}  # par
# The least grades of a puzzle's two ends and of the words between them, in the order tried.
_STANDARDS = (
    (Grade.EVERYDAY, Grade.EVERYDAY),
    (Grade.EVERYDAY, Grade.COMMON),
    (Grade.COMMON, Grade.COMMON),
)


@dataclass(frozen=True)
class Puzzle:
    """Two words to join. `par` is the fewest steps in the whole list, which `solution` takes."""

    start: str
    end: str
    par: int
    solution: Ladder


def make_puzzle(
    graph: WordGraph, difficulty: str | int = "medium", seed: int = 0, *, allow_rare: bool = False
) -> Puzzle:
    """Set a puzzle of a named difficulty or an exact par. The seed and the list decide which.

    Args:
        graph: The graph of the words, from `load_index(...).graph`, `letter_graph` or `load_links`.
        difficulty: "easy", "medium" or "hard", or the exact number of steps.
        seed: Fixes the choice among the puzzles.
        allow_rare: Whether to use rare words if the common ones give no such puzzle.

    >>> from kaladont.ladder import letter_graph
    >>> graph = letter_graph(["cat", "cot", "dot", "dog"])
    >>> puzzle = make_puzzle(graph, 3)
    >>> sorted([puzzle.start, puzzle.end]), puzzle.par
    (['cat', 'dog'], 3)
    """
    pars = _pars(difficulty)
    for ends, between in [*_STANDARDS, *[(Grade.RARE, Grade.RARE)] * allow_rare]:
        if solution := _draw(graph, pars, ends, between, random.Random(seed)):
            return Puzzle(solution[0], solution[-1], len(solution) - 1, solution)
    par = f"{pars[0]} to {pars[-1]}" if len(pars) > 1 else pars[0]
    words = "words" if allow_rare else "common words"
    length = " of this length" * (graph.move == "change")
    raise InputError(
        f"No two {words}{length} in {graph.name} are {par} steps apart. "
        f"Choose another {'--length, ' if length else ''}--difficulty or --steps."
    )


def _pars(difficulty: str | int) -> range:
    if isinstance(difficulty, int):
        if difficulty < 1:
            raise InputError(f"A puzzle needs at least 1 step, not {difficulty}.")
        return range(difficulty, difficulty + 1)
    if difficulty not in DIFFICULTIES:
        raise InputError(f"The difficulties are {', '.join(DIFFICULTIES)}, not {difficulty!r}.")
    return DIFFICULTIES[difficulty]


def _draw(
    graph: WordGraph, pars: range, ends: Grade, between: Grade, chance: random.Random
) -> Ladder | None:
    """Try every start in random order, for an end that rarer words would bring no nearer."""
    unfit, avoid = graph.below(ends), graph.below(between)
    starts = [row for row, near in enumerate(graph.neighbours) if near and row not in unfit]
    chance.shuffle(starts)
    hopeless: set[int] = set()
    for start in starts:
        if start in hopeless:
            continue
        known = graph.distances(start, avoid)
        # No word reaches farther than this one does, plus the way to it.
        shortfall = pars[0] - max(known.values())
        hopeless.update(row for row, steps in known.items() if steps < shortfall)
        if shortfall <= 0:
            par = graph.distances(start)
            goals = [row for row in known.keys() - unfit if known[row] == par[row] in pars]
            if goals:
                ladders = ShortestLadders(graph, start, chance.choice(sorted(goals)), avoid)
                return graph.spelled(next(iter(ladders)))
    return None
