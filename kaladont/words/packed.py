"""Millions of strings in one buffer, sorted and sliced without a Python object for each."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from kaladont.arrays import Ints, Mask, ranges, run_starts

# The size of a UTF-8 character, by its first byte.
_CHARACTER_SIZE = np.repeat([1, 2, 3, 4], [0xC0, 0x20, 0x10, 0x10]).astype(np.uint8)
_BLOCK = 1 << 14  # strings at a time, so that the temporary arrays stay in the cache
_MIXER = np.uint64(0x9E3779B97F4A7C15)  # 2**64 over the golden ratio
_FIRST_BYTES = np.array([(1 << 64) - (1 << 64 - 8 * n) for n in range(9)], dtype=np.uint64)


@dataclass(frozen=True, eq=False)
class Packed:
    """Strings as spans `data[start : start + size]` of UTF-8 text that holds no NUL."""

    data: NDArray[np.uint8]  # padded, so that eight bytes can be read at any span's end
    start: Ints
    size: Ints

    @classmethod
    def from_lines(cls, *pieces: bytes) -> "Packed":
        """Take each line of the joined pieces that is not empty."""
        # Unlike bytes, an array of numpy's own gets huge pages, which speed up reading at random.
        data = np.concatenate([np.frombuffer(p, np.uint8) for p in (*pieces, b"\n", bytes(8))])
        end = np.flatnonzero(data == ord("\n"))
        size = np.diff(end, prepend=-1)
        size -= 1
        lines = cls(data, end - size, size)
        last = len(size) - (size[-1] == 0)
        return lines.take(slice(last) if size[:last].all() else size > 0)

    @classmethod
    def from_strings(cls, strings: Iterable[str]) -> "Packed":
        return cls.from_lines("\n".join(strings).encode())

    def __len__(self) -> int:
        return len(self.start)

    def __getitem__(self, index: int) -> str:
        start = self.start[index]
        return self.data[start : start + self.size[index]].tobytes().decode()

    def __iter__(self) -> Iterator[str]:
        return chain.from_iterable(block.decode().split("\n")[:-1] for block in self.blocks())

    def __contains__(self, string: object) -> bool:
        return any(string == other for other in self)

    def take(self, which: Ints | Mask | slice) -> "Packed":
        """Select strings, without copying their text."""
        return Packed(self.data, self.start[which], self.size[which])

    def followed_by(self, more: "Packed") -> "Packed":
        """Add other strings of the same text."""
        start, size = np.append(self.start, more.start), np.append(self.size, more.size)
        return Packed(self.data, start, size)

    def prefixes(self, length: int) -> "Packed":
        """Return the first characters of each. Those of a string too short run past its end."""
        cut = self.start.copy()
        for _ in range(length):
            cut += _CHARACTER_SIZE.take(self.data.take(cut, mode="clip"))
        cut -= self.start
        return Packed(self.data, self.start, cut)

    def suffixes(self, length: int) -> "Packed":
        """Return the last characters of each, which must have that many."""
        end = self.start + self.size
        cut = end.copy()
        for _ in range(length):
            cut -= 1
            inside = np.flatnonzero(self.data.take(cut) & 0xC0 == 0x80)  # of a character
            while len(inside):
                cut[inside] -= 1
                inside = inside[self.data[cut[inside]] & 0xC0 == 0x80]
        return Packed(self.data, cut, end - cut)

    def blocks(self) -> Iterator[bytes]:
        """Yield the strings as UTF-8 text, one a line, some thousands at a time."""
        for block in self._split():
            size = block.size + 1
            text = self.data.take(ranges(block.start, size))
            text[np.cumsum(size) - 1] = ord("\n")
            yield text.tobytes()

    def find(self, string: str) -> int | None:
        """Return the position of a string among sorted strings."""
        at = bisect_left(self, string)
        return at if at < len(self) and self[at] == string else None

    def sift(self, wanted: Sequence[str]) -> Mask:
        """Mark each string that is wanted, and a few in a hundred others, by their fingerprints."""
        bits = len(wanted).bit_length() + 5
        sieve = np.zeros(1 << bits, dtype=bool)
        sought = Packed.from_lines("\n".join(wanted).encode(errors="replace"))
        sieve[sought._fingerprint(bits)] = True
        return np.concatenate([sieve[block._fingerprint(bits)] for block in self._split()])

    def sort(self) -> tuple[Ints, Mask]:
        """Return the code-point order, and a mark in it on the first of each run of equals.

        This is a most-significant-digit sort. After one round over all strings, the ties that
        remain are settled a block at a time.
        """
        order = np.arange(len(self))
        fresh = order == 0
        if not len(self):
            return order, fresh
        tied, first_depth = self._break_ties(order, fresh, order.copy(), 0)
        ties = np.flatnonzero(fresh[tied])
        cuts = ties[run_starts(ties // _BLOCK)]
        for block in np.split(tied, cuts[1:]):
            depth = first_depth
            while len(block):
                block, depth = self._break_ties(order, fresh, block, depth)
        return order, fresh

    def _break_ties(self, order: Ints, fresh: Mask, tied: Ints, depth: int) -> tuple[Ints, int]:
        """Sort the places `tied` of `order` by some more bytes. Return those that are still tied.

        Each string becomes one integer: the number of its tie, as many of its next bytes as fit,
        and its place. Sorting integers is several times faster than an argsort.
        """
        strings = order[tied]
        digit = np.cumsum(fresh[tied], dtype=np.uint64)
        place_bits = len(tied).bit_length()
        width = (64 - int(digit[-1]).bit_length() - place_bits) // 8
        digit <<= np.uint64(8 * width)
        blocks = [slice(at, at + _BLOCK) for at in range(0, len(tied), _BLOCK)]
        for block in blocks:
            digit[block] |= self.take(strings[block]).bytes_at(depth, width)
        digit <<= np.uint64(place_bits)
        digit |= np.arange(len(tied), dtype=np.uint64)
        digit.sort()
        for block in blocks:
            order[tied[block]] = strings[digit[block].view(np.int64) & (1 << place_bits) - 1]
        del strings
        digit >>= np.uint64(place_bits)
        fresh[tied] = first = run_starts(digit)
        alone = first & np.append(first[1:], True)
        return tied[~alone & (digit.astype(np.uint8) != 0)], depth + width

    def factorize(self) -> tuple["Packed", Ints]:
        """Return the distinct strings in order, and each string's position among them."""
        order, fresh = self.sort()
        position = np.empty_like(order)
        position[order] = np.cumsum(fresh)
        position -= 1
        return self.take(order[fresh]), position

    def bytes_at(self, depth: int | Ints, width: int) -> NDArray[np.uint64]:
        """Read `width` bytes of each string as a big-endian number, with zeros past its end."""
        windows = np.ndarray(len(self.data) - 7, "<u8", self.data, strides=(1,))
        number: NDArray[np.uint64] = windows[self.start + depth].byteswap(inplace=True)
        number &= _FIRST_BYTES[np.minimum(self.size - depth, width)]
        number >>= np.uint64(64 - 8 * width)
        return number

    def _fingerprint(self, bits: int) -> NDArray[np.uint64]:
        mixed = self.bytes_at(0, 8) * _MIXER + self.bytes_at(np.maximum(self.size - 8, 0), 8)
        return mixed * _MIXER >> np.uint64(64 - bits)

    def _split(self) -> Iterator["Packed"]:
        return (self.take(slice(at, at + _BLOCK)) for at in range(0, len(self), _BLOCK))
