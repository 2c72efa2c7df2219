"""What a proof rests on, so that it serves every position in which it holds.

A proof uses few of the words: the winner's moves must be unplayed, and the loser must have no moves
but those that it refutes. A table of such lemmas answers far more than a transposition table of
whole positions.

The first lemmas come from `deduce`, which repeats retrograde analysis after each move.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from kaladont.game.board import Board

_PER_BRANCH = 64  # lemmas kept that need the same words played


class Lemma(NamedTuple):
    """The verdict on a key whenever `words & mask == needed`: won by `move`, or with None lost."""

    mask: int
    needed: int
    move: int | None


def winning(board: Board, arc: int, reply: Lemma) -> Lemma:
    """Return the lemma for a key that wins by an arc, from that for the key it leads to."""
    needed, absent = _before(board, arc, reply)
    needed |= 1 << board.first[arc]
    return Lemma(needed | absent, needed, arc)


def losing(board: Board, key: int, replies: Iterable[tuple[int, Lemma]]) -> Lemma:
    """Return the lemma for a key that loses, from those for the ends of all its moves."""
    needed = absent = refuted = 0
    for arc, reply in replies:
        its_needed, its_absent = _before(board, arc, reply)
        needed |= its_needed
        absent |= its_absent
        refuted |= board.mask(arc)
    return Lemma(needed | absent | (board.answers[key] ^ refuted), needed, None)


def _before(board: Board, arc: int, lemma: Lemma) -> tuple[int, int]:
    """Return the bits that must be set, and clear, for a lemma to hold once an arc is played."""
    needed, absent = lemma.needed, lemma.mask ^ lemma.needed
    own = board.mask(arc)
    if held := needed & own:  # at least n words afterwards is at least n + 1 before
        needed |= held << 1
    if barred := absent & own:  # and likewise at most n: free the lowest bit
        absent ^= barred & -barred
    return needed, absent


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
    To the rule of `retrograde_analysis` this adds one: a key wins if its only word left is a loop.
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


@dataclass(slots=True)
class _TrieNode:
    lemmas: list[Lemma] = field(default_factory=list)  # the last one used comes first
    below: "dict[int, _TrieNode]" = field(default_factory=dict)


class LemmaTable:
    """Lemmas by key, in a trie on the words of `start` that they need to have been played.

    `added[key]` counts a key's lemmas, so that nobody looks again before there are new ones.
    """

    def __init__(self, keys: int, start: int, capacity: int) -> None:
        self.added = [0] * keys
        self._start, self._capacity, self._size = start, capacity, 0
        self._roots = [_TrieNode() for _ in range(keys)]

    def __iter__(self) -> Iterator[tuple[int, Lemma]]:
        """Yield keys with their lemmas, first those that need the fewest words played."""
        queue = list(enumerate(self._roots))
        for key, branch in queue:
            yield from ((key, lemma) for lemma in reversed(branch.lemmas))
            queue += ((key, below) for below in branch.below.values())

    def find(self, key: int, words: int) -> Lemma | None:
        """Return a lemma that holds in a position."""
        queue, played = [self._roots[key]], set(_bits(self._start & ~words))
        for branch in queue:
            for lemma in (lemmas := branch.lemmas):
                if words & lemma.mask == lemma.needed:
                    if lemma is not lemmas[0]:
                        lemmas.remove(lemma)
                        lemmas.insert(0, lemma)
                    return lemma
            if below := branch.below:
                for bit in below.keys() & played:
                    queue.append(below[bit])
        return None

    def add(self, key: int, lemma: Lemma) -> None:
        if self._size > self._capacity:
            self._keep_the_most_general()
        self._file(key, lemma)
        self.added[key] += 1

    def _file(self, key: int, lemma: Lemma) -> None:
        branch = self._roots[key]
        for bit in _bits(self._start & (lemma.mask ^ lemma.needed)):
            if bit not in branch.below:
                branch.below[bit] = _TrieNode()
                self._size += 1
            branch = branch.below[bit]
        branch.lemmas.insert(0, lemma)
        if len(branch.lemmas) > _PER_BRANCH:
            branch.lemmas.pop()
        else:
            self._size += 1

    def _keep_the_most_general(self) -> None:
        lemmas = list(self)
        self._roots, self._size = [_TrieNode() for _ in self._roots], 0
        for key, lemma in lemmas:
            if 2 * self._size >= self._capacity:
                break
            self._file(key, lemma)


def _bits(words: int) -> list[int]:
    bits = []
    while words:
        bits.append(bit := words.bit_length() - 1)
        words ^= 1 << bit
    return bits
