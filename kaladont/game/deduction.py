"""Retrograde analysis inside the search: what one more played word decides.

To the rule of `retrograde_analysis` it adds one: a key wins if its only word left is a loop.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field

from kaladont.game.board import Board
from kaladont.game.lemmas import Lemma, losing, winning


@dataclass(slots=True)
class Deductions:
    """The keys that were decided when `words` were left, on top of those decided `earlier`.

    The search never enters a decided key, so it plays no word on which these verdicts rest.
    """

    words: int
    decided: int = 0  # a bit for each key, the earlier ones included
    moves: dict[int, int | None] = field(default_factory=dict)  # a winning arc, or None for a loss
    earlier: "Deductions | None" = None
    lemmas: dict[int, Lemma] = field(default_factory=dict)

    def decides(self, key: int) -> bool:
        return bool(self.decided >> key & 1)

    def wins(self, key: int) -> bool:
        return self._owner(key).moves[key] is not None

    def lemma(self, board: Board, key: int) -> Lemma:
        """Return the lemma for a decided key. Few are ever asked for, so they are made late."""
        unproved, layer = [], self._owner(key)
        while layer.earlier and not layer.lemmas:
            unproved.append(layer)
            layer = layer.earlier
        for layer in reversed(unproved):
            for decided in layer.moves:  # each rests on keys that were decided before it
                layer.lemmas[decided] = layer._prove(board, decided)
        return self._owner(key).lemmas[key]

    def _owner(self, key: int) -> "Deductions":
        owner = self
        while key not in owner.moves:
            assert owner.earlier is not None
            owner = owner.earlier
        return owner

    def _prove(self, board: Board, key: int) -> Lemma:
        move = self.moves[key]
        if move is None:
            return self._loss(board, key, self.words)
        end = board.suffix[move]
        if self.wins(end):  # a loop: its end loses once it is played
            reply = self._loss(board, end, self.words ^ board.last_word(self.words, move))
        else:
            reply = self._owner(end).lemmas[end]
        return winning(board, move, reply)

    def _loss(self, board: Board, key: int, words: int) -> Lemma:
        ends = [(arc, board.suffix[arc]) for arc in board.arcs_in(words & board.answers[key])]
        return losing(board, key, [(arc, self._owner(end).lemmas[end]) for arc, end in ends])


def deduce(
    board: Board, words: int, live: int, known: Deductions, changed: Iterable[int], goal: int = -1
) -> tuple[int, Deductions]:
    """Work backwards from the keys whose answers have `changed`, stopping if `goal` is decided.

    `live` are the words that lead to no key known to win. Return them and the deductions, updated.
    """
    answers, entering, answered = board.answers, board.entering, board.answered
    decided, queue = known.decided, list(changed)
    moves: dict[int, int | None] = {}
    for key in queue:
        left = live & answers[key]
        if left.bit_count() > 1 or decided >> key & 1:
            continue
        if not left:
            moves[key] = None
            decided |= 1 << key
            wins = board.arcs_in(live & entering[key])
        else:
            wins = board.arcs_in(left)
            if live & answers[board.suffix[wins[0]]] != left:
                continue
        for arc in wins:
            for winner in answered[arc]:
                if not decided >> winner & 1:
                    moves[winner] = arc
                    decided |= 1 << winner
                    forgotten = live & entering[winner]
                    live ^= forgotten
                    for other in board.arcs_in(forgotten):
                        queue += answered[other]
        if goal in moves:
            break
    return live, Deductions(words, decided, moves, known) if moves else known
