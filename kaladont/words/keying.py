"""Finding the prefix and suffix of every word at once."""

import unicodedata
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from kaladont.arrays import Ints, Mask, run_starts
from kaladont.errors import InputError
from kaladont.words.languages import Language
from kaladont.words.packed import CHARACTER_SIZE, Packed

_ASCII = bytes(range(128))


class Keying(NamedTuple):
    playable: Mask  # for each word: whether it has keys at all
    keys: tuple[str, ...]  # in code-point order
    prefix: Ints  # for each playable word: a position in `keys`
    suffix: Ints


def letters_are_characters(language: Language, text: Iterable[bytes]) -> bool:
    """Say whether keys are plain slices of the words, which can be cut without making strings."""
    if type(language) is not Language:
        return False
    beyond_ascii = (piece.translate(None, _ASCII).decode() for piece in text if not piece.isascii())
    unusual = {char for rest in beyond_ascii if not rest.isalpha() for char in rest}
    return all(unicodedata.category(char)[0] != "M" for char in unusual)


def key_by_rule(words: Packed, language: Language) -> Keying:
    """Ask the language for each word's keys."""
    try:
        pairs = list(map(language.keys, words))
    except ValueError as error:  # an entry that the rule cannot read
        raise InputError(str(error)) from error.__cause__
    playable = np.array([pair is not None for pair in pairs], dtype=bool)
    ends = [key for pair in pairs if pair is not None for key in pair]
    number = {key: at for at, key in enumerate(sorted(set(ends)))}
    numbers = np.fromiter(map(number.__getitem__, ends), np.int64, len(ends))
    return Keying(playable, tuple(number), numbers[::2], numbers[1::2])


def key_by_slicing(words: Packed, overlap: int) -> Keying:
    """Cut the first and last `overlap` characters out of sorted words' bytes."""
    overlap = min(overlap, int(words.size.max(initial=0)) + 1)
    prefixes = _prefixes(words, overlap)
    playable = prefixes.size <= words.size
    if not playable.all():
        words, prefixes = words.take(playable), prefixes.take(playable)

    # Sorted words come in runs of one prefix, so the first of each run can stand for it.
    fresh = run_starts(prefixes.bytes_at(0, 8)) | (prefixes.size >= 8)
    prefixes = prefixes.take(fresh)
    keys, numbers = _joined(_suffixes(words, overlap), prefixes).factorize()
    prefix = numbers[len(words) :][np.cumsum(fresh) - 1]
    return Keying(playable, tuple(keys), prefix, numbers[: len(words)])


def _prefixes(words: Packed, overlap: int) -> Packed:
    """The prefix of a word that is too short runs past its end."""
    cut = words.start.copy()
    for _ in range(overlap):
        cut += CHARACTER_SIZE.take(words.data.take(cut, mode="clip"))
    cut -= words.start
    return Packed(words.data, words.start, cut)


def _suffixes(words: Packed, overlap: int) -> Packed:
    end = words.start + words.size
    cut = end.copy()
    for _ in range(overlap):
        cut -= 1
        inside = np.flatnonzero(words.data.take(cut) & 0xC0 == 0x80)
        while len(inside):
            cut[inside] -= 1
            inside = inside[words.data[cut[inside]] & 0xC0 == 0x80]
    return Packed(words.data, cut, end - cut)


def _joined(one: Packed, other: Packed) -> Packed:
    return Packed(one.data, np.append(one.start, other.start), np.append(one.size, other.size))
