"""Setting puzzles that common words solve at par, judging ladders, and playing one."""

import random
from collections.abc import Sequence
from dataclasses import dataclass

from kaladont.errors import InputError, check_choice
from kaladont.ladder.graph import LANGUAGE, Grade, Ladder, WordGraph, spell
from kaladont.ladder.neighbours import one_letter_less
from kaladont.ladder.solving import ShortestLadders, find_ladder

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
    length = " of this length" if graph.move == "change" else ""
    raise InputError(
        f"No two {words}{length} in {graph.name} are {par} steps apart. "
        f"Choose another {'length, ' if length else ''}difficulty or number of steps."
    )


def _pars(difficulty: str | int) -> range:
    if isinstance(difficulty, int):
        if difficulty < 1:
            raise InputError(f"A puzzle needs at least 1 step, not {difficulty}.")
        return range(difficulty, difficulty + 1)
    check_choice("difficulty", difficulty, DIFFICULTIES)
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


@dataclass(frozen=True)
class Verdict:
    """What is wrong with a ladder, if anything, and the fewest steps between its ends."""

    faults: tuple[str, ...]
    steps: int
    par: int | None

    @property
    def valid(self) -> bool:
        return not self.faults


def check_ladder(graph: WordGraph, ladder: Sequence[str]) -> Verdict:
    """Judge any ladder by the rules, rather than against one solution.

    Args:
        graph: The graph of the words, from `load_index(...).graph`, `letter_graph` or `load_links`.
        ladder: The words, in order.

    >>> from kaladont.ladder import letter_graph
    >>> check_ladder(letter_graph(["cat", "cot", "dot"]), ["cat", "dot"]).faults
    ("'cat' to 'dot' changes 2 letters; a step changes one.",)
    """
    words = list(map(spell, ladder))
    if not words:
        raise InputError("There is no ladder to check. Give its words in order.")
    faults = (_fault(graph, words[:at], word) for at, word in enumerate(words))
    par = None
    if words[0] in graph.rows and words[-1] in graph.rows:
        layers = ShortestLadders(graph, graph.rows[words[0]], graph.rows[words[-1]]).layers
        par = len(layers) - 1 if layers else None
    return Verdict(tuple(filter(None, faults)), len(words) - 1, par)


class Game:
    """A ladder in the making. `solution` is a shortest one, and `hints` counts those given."""

    def __init__(self, graph: WordGraph, start: str, end: str) -> None:
        solution = find_ladder(graph, start, end).ladder
        if solution is None:
            raise InputError(f"No ladder joins {start!r} and {end!r}. Choose other words.")
        self._graph = graph
        self.solution: Ladder = solution
        self.ladder = [solution[0]]
        self.end, self.par, self.hints = solution[-1], len(solution) - 1, 0

    @property
    def steps(self) -> int:
        return len(self.ladder) - 1

    @property
    def won(self) -> bool:
        return self.ladder[-1] == self.end

    def move(self, typed: str) -> str | None:
        """Play a word, or return the reason why it cannot be played."""
        word = spell(typed)
        if not (fault := _fault(self._graph, self.ladder, word)):
            self.ladder.append(word)
        return fault

    def undo(self) -> bool:
        """Take back the last move, and say whether there was one."""
        return self.steps > 0 and bool(self.ladder.pop())

    def hint(self) -> Ladder | None:
        """Return the best way on that repeats no word and offends nobody; None at a dead end."""
        *behind, here, end = (self._graph.rows[word] for word in [*self.ladder, self.end])
        avoid = self._graph.below(Grade.RARE).union(behind) - {here, end}
        rows = next(iter(ShortestLadders(self._graph, here, end, avoid)), None)
        if rows is None:
            return None
        self.hints += 1
        return self._graph.spelled(rows[1:])


def _fault(graph: WordGraph, ladder: Sequence[str], word: str) -> str | None:
    """Say why a word cannot come next in a ladder."""
    if word in ladder:
        return f"{word!r} is already in the ladder."
    if ladder and graph.move != "link" and (fault := _spelling_fault(graph, ladder[-1], word)):
        return fault
    if word not in graph.rows:
        return f"{word!r} is not in the word list."
    last = graph.rows.get(ladder[-1]) if ladder else None
    if last is not None and graph.rows[word] not in graph.neighbours[last]:
        return f"{word!r} is not linked to {ladder[-1]!r}."
    return None


def _spelling_fault(graph: WordGraph, last: str, word: str) -> str | None:
    old, new = LANGUAGE.letters(last), LANGUAGE.letters(word)
    if len(old) == len(new):
        changed = sum(a != b for a, b in zip(old, new, strict=True))
        fault = f"{last!r} to {word!r} changes {changed} letters; a step changes one."
        return fault if changed > 1 else None
    if graph.move == "change":
        return f"{last!r} and {word!r} have different lengths; a step changes one letter."
    if word not in one_letter_less(last) and last not in one_letter_less(word):
        return f"{last!r} to {word!r} does more than add or remove one letter."
    return None
