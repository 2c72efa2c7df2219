"""The part of a game that the dead endings leave open, with positions as sets of bits."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate
from operator import add

from kaladont.game.arcs import Arcs

_TIGHTENINGS = 3
MAX_SIZE = 2 * 10**9  # keys times bits: the masks of such a board take up to 500 MB


class TooLarge(Exception):
    """The masks of a board would not fit in memory."""


class Board:
    """Open keys and the arcs between them, numbered afresh. `keys` and `arcs` give the old numbers.

    A set of words is an integer. Arc a owns `width[a]` bits from `first[a]` up, and n words of it
    are the lowest n of those bits.
    """

    def __init__(self, whole: Arcs, keys: Sequence[int], count: Mapping[int, int]) -> None:
        self.keys, self.arcs = keys, list(count)
        self.key_number = {key: at for at, key in enumerate(keys)}
        self.arc_number = {arc: at for at, arc in enumerate(self.arcs)}
        self.suffix = [self.key_number[whole.suffix[arc]] for arc in self.arcs]
        answered = {
            prefix: [self.key_number[k] for k in whole.answered[prefix] if k in self.key_number]
            for prefix in {whole.prefix[arc] for arc in self.arcs}
        }
        self.answered = [answered[whole.prefix[arc]] for arc in self.arcs]  # by arc

        left = list(count.values())
        self._partner: dict[int, int] = {}  # of each arc that has cancelled words
        for one, other in self._cancelling_pairs(whole, answered):
            if pairs := left[one] // 2 if one == other else min(left[one], left[other]):
                left[one] -= pairs
                left[other] -= pairs
                self._partner[one], self._partner[other] = other, one

        # A cancelled word comes back if its partner is played, so its arc has a bit to spare.
        spare = [arc in self._partner for arc in range(len(left))]
        most = self._most_played(list(map(add, left, spare)))
        # More words than any game can use change nothing. One more is for the move that is judged.
        self._left = [min(n, useful + 1) for n, useful in zip(left, most, strict=True)]
        self.width: list[int] = list(map(add, self._left, spare))
        *self.first, self.bits = accumulate(self.width, initial=0)
        if (len(keys) + 100) * self.bits > MAX_SIZE:
            raise TooLarge

        self.arc_at = [arc for arc, width in enumerate(self.width) for _ in range(width)]  # by bit
        digits = [("1" * n).zfill(width) for n, width in zip(self._left, self.width, strict=True)]
        self.start = int("".join(reversed(digits)), 2)  # the unplayed words that do not cancel
        self.answers = [0] * len(keys)  # for each key, all the words that answer it
        self.entering = [0] * len(keys)  # and all that end with it
        for arc, suffix in enumerate(self.suffix):
            self.entering[suffix] |= (mask := self.mask(arc))
            for key in self.answered[arc]:
                self.answers[key] |= mask

    def mask(self, arc: int) -> int:
        """Return all the bits of an arc."""
        return ((1 << self.width[arc]) - 1) << self.first[arc]

    def last_word(self, words: int, arc: int) -> int:
        """Return the bit that playing a word of an arc takes out of a set."""
        return 1 << ((words & self.mask(arc)).bit_length() - 1)

    def arcs_in(self, words: int) -> list[int]:
        """Return the arcs that have a word in a set."""
        arc_at, first, arcs = self.arc_at, self.first, []
        while words:
            arc = arc_at[words.bit_length() - 1]
            arcs.append(arc)
            words &= (1 << first[arc]) - 1
        return arcs

    def after(self, arc: int) -> int:
        """Return the words that count once a word of this arc is played at the start."""
        if self._left[arc]:
            return self.start ^ self.last_word(self.start, arc)
        partner = self._partner[arc]
        return self.start | 1 << (self.first[partner] + self._left[partner])

    def _cancelling_pairs(
        self, whole: Arcs, answered: Mapping[int, Sequence[int]]
    ) -> Iterator[tuple[int, int]]:
        """Yield the pairs of arcs whose words cancel, since the winner answers one with the other.

        That answer must hand back a key with no more options than any key from which the first word
        could be played. Without links this says that u→v cancels v→u, and a loop itself.
        """
        options = [{p for p in whole.options[key] if p in answered} for key in self.keys]
        # The prefixes for which a key is, of all that they answer, one with the fewest options.
        least = [
            [p for p in sorted(own) if all(own <= options[other] for other in answered[p])]
            for own in options
        ]
        ends = [(whole.prefix[old], key) for old, key in zip(self.arcs, self.suffix, strict=True)]
        between = {pair: arc for arc, pair in enumerate(ends)}
        for arc, (prefix, suffix) in enumerate(ends):
            for back in (key for key in answered[prefix] if prefix in least[key]):
                for option in least[suffix]:
                    if between.get((option, back), -1) >= arc:
                        yield arc, between[option, back]

    def _most_played(self, most: list[int]) -> list[int]:
        """Bound how often a game plays each arc: once more than it can arrive, or can go on."""
        for _ in range(_TIGHTENINGS):
            arriving, leaving = [0] * len(self.keys), [0] * len(self.keys)
            for words, suffix, keys in zip(most, self.suffix, self.answered, strict=True):
                arriving[suffix] += words
                for key in keys:
                    leaving[key] += words
            most = [
                min(words, 1 + sum(arriving[key] for key in keys), 1 + leaving[suffix])
                for words, suffix, keys in zip(most, self.suffix, self.answered, strict=True)
            ]
        return most
