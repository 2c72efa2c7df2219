"""Retrograde analysis of a whole list: what follows from its dead endings, with no search."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from kaladont.game.arcs import Arcs

Outcome = Literal["win", "lose", "unknown"]


class Verdict(NamedTuple):
    """How a position ends for the player to move, or a move for the player who makes it.

    `arc` is a winning answer to a key. `within` is set where the dead endings alone decide: the
    winner can end the game within that many more words.
    """

    outcome: Outcome
    arc: int | None = None
    within: int | None = None

    def for_move(self) -> "Verdict":
        """Return the verdict on a move that leaves the other player in this position."""
        if self.outcome == "unknown":
            return UNKNOWN
        within = None if self.within is None else self.within + 1
        return Verdict("lose" if self.outcome == "win" else "win", within=within)


UNKNOWN = Verdict("unknown")


def work_backwards(arcs: Arcs, count: Sequence[int]) -> list[Verdict]:
    """Judge each key: it wins if a word leads to a losing key, and loses if all lead to winning.

    The winner only ever moves to a key that was decided earlier, so no word is needed twice. For
    the same reason a key's verdict holds whichever word was used to reach it.
    """
    untried = arcs.answers(count)
    verdicts = [UNKNOWN if words else Verdict("lose", within=0) for words in untried]
    queue = [(key, 0) for key, words in enumerate(untried) if not words]
    for decided, within in queue:
        loses = verdicts[decided].outcome == "lose"
        for arc in filter(count.__getitem__, arcs.entering[decided]):
            for key in arcs.answered[arcs.prefix[arc]]:
                untried[key] -= count[arc]
                if verdicts[key] is not UNKNOWN:
                    continue
                if loses:
                    verdicts[key] = Verdict("win", arc, within + 1)
                    queue.append((key, within + 1))
                elif not untried[key]:
                    verdicts[key] = Verdict("lose", within=within + 1)
                    queue.append((key, within + 1))
    return verdicts
