"""Judging moves and whole ladders, and the state of a game."""

from collections.abc import Sequence
from dataclasses import dataclass

from kaladont.errors import InputError
from kaladont.ladder.graph import Grade, Ladder, WordGraph
from kaladont.ladder.letters import letters, spell
from kaladont.ladder.search import ShortestLadders
from kaladont.ladder.solving import find_ladder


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
    old, new = letters(last), letters(word)
    if len(old) == len(new):
        changed = sum(a != b for a, b in zip(old, new, strict=True))
        fault = f"{last!r} to {word!r} changes {changed} letters; a step changes one."
        return fault if changed > 1 else None
    if graph.move == "change":
        return f"{last!r} and {word!r} have different lengths; a step changes one letter."
    short, long = sorted([list(old), list(new)], key=len)
    if all(long[:at] + long[at + 1 :] != short for at in range(len(long))):
        return f"{last!r} to {word!r} does more than add or remove one letter."
    return None
