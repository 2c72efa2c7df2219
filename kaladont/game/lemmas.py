"""What a proof rests on, so that it serves every position in which it holds.

A proof uses few of the words: the winner's moves must be unplayed, and the loser must have no moves
but those that it refutes. A table of such lemmas answers far more than a table of whole positions.
"""

from collections import deque
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from kaladont.game.board import Board

_BUCKET = 32  # lemmas kept under one word of one key; the least recently used goes first
_GENERAL_BUCKET = 256  # and of those that need no word to have been played
_RECENT = 64
_NO_WORD = -1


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


class LemmaTable:
    """Lemmas by key. Each is filed under one word of `start` that it needs to have been played.

    `added[key]` counts a key's lemmas, so that a second look can skip those already seen.
    """

    def __init__(self, keys: int, start: int, capacity: int) -> None:
        self.added = [0] * keys
        self._start, self._capacity, self._size = start, capacity, 0
        self._buckets: list[dict[int, list[Lemma]]] = [{} for _ in range(keys)]
        self._recent: list[deque[Lemma]] = [deque(maxlen=_RECENT) for _ in range(keys)]

    def __iter__(self) -> Iterator[tuple[int, Lemma]]:
        for key, buckets in enumerate(self._buckets):
            for bucket in buckets.values():
                yield from ((key, lemma) for lemma in reversed(bucket))

    def find(self, key: int, words: int, seen: int = 0) -> Lemma | None:
        """Return a lemma that holds, given that none of the first `seen` did."""
        if (unseen := self.added[key] - seen) <= _RECENT:
            for lemma in islice(self._recent[key], unseen):
                if words & lemma.mask == lemma.needed:
                    return lemma
            return None
        buckets, played = self._buckets[key], self._start & ~words
        while True:
            bit = played.bit_length() - 1
            for lemma in (bucket := buckets.get(bit, [])):
                if words & lemma.mask == lemma.needed:
                    if lemma is not bucket[0]:
                        bucket.remove(lemma)
                        bucket.insert(0, lemma)
                    return lemma
            if bit == _NO_WORD:
                return None
            played ^= 1 << bit

    def add(self, key: int, lemma: Lemma) -> None:
        buckets, played = self._buckets[key], self._start & (lemma.mask ^ lemma.needed)
        bits = []
        while played:
            bits.append(played.bit_length() - 1)
            played ^= 1 << bits[-1]
        bit = min(bits, key=lambda bit: len(buckets.get(bit, ())), default=_NO_WORD)
        bucket = buckets.setdefault(bit, [])
        bucket.insert(0, lemma)
        if len(bucket) > (_BUCKET if bits else _GENERAL_BUCKET):
            bucket.pop()
        else:
            self._size += 1
        self._recent[key].appendleft(lemma)
        self.added[key] += 1
        if self._size > self._capacity:
            self._forget_half()

    def _forget_half(self) -> None:
        for bucket in (bucket for buckets in self._buckets for bucket in buckets.values()):
            self._size -= len(bucket) - len(bucket) // 2
            del bucket[len(bucket) // 2 :]
