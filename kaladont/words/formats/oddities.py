"""Entries that are unlike a word, or unlike the rest of their list.

Whatever a format failed to understand ends up inside entries, so one check serves them all. A few
odd entries are pointed out. If most hold brackets, quotes or separators, the list is refused.
"""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Set
from itertools import chain

import numpy as np

from kaladont.arrays import Mask
from kaladont.words.cleaning import JOINERS, characters
from kaladont.words.formats.advice import Ambiguous, Options
from kaladont.words.formats.garbling import is_garbled
from kaladont.words.formats.trimmings import without_notes
from kaladont.words.packed import Packed
from kaladont.words.reading import Entries, Request, excerpt, line_at

_SPELLING = frozenset("-‐‑'’‘ʼ·・׳״־་") | JOINERS  # punctuation that words are written with
_SEPARATORS = "\t,;|/:=，、；｜／：＝،؛—→"
_QUOTES = '"“”„«»‹›'
_SUSPECT = ("brackets or markup", "quotes", "separators")
_UNUSUAL = ("digits", "symbols", "another script", "spaces")
_ONE_SCRIPT = dict.fromkeys(
    ["HIRAGANA", "KATAKANA", "KATAKANA-HIRAGANA", "HALFWIDTH", "IDEOGRAPHIC"], "CJK"
) | dict.fromkeys(["FEMININE", "MASCULINE", "MICRO", "FULLWIDTH"], "LATIN")
_NOT_ASCII_LETTERS = bytes(byte for byte in range(256) if not bytes([byte]).isalpha())
_MOST_KINDS = 3  # in one summary


def describe_oddities(entries: Entries, reading: Request) -> str:
    """Return notices for the summary, or raise `Ambiguous` if most entries are no bare words."""
    lines = entries.lines
    found = _odd_lines(lines, characters(lines) if entries.present is None else entries.present)
    if reading.phrases:
        found.pop("spaces", None)
    if reading.format in (None, "annotated") and not entries.is_verbatim:
        _check_few_are_suspect(entries, found)

    notices, seen = [], np.zeros(1, dtype=bool)
    for kind, odd in found.items():
        fresh, seen = odd & ~seen, odd | seen
        if fresh.any():
            example = line_at(lines, int(fresh.argmax()))[1]
            count = f"{np.count_nonzero(odd):,} with {kind} kept whole"
            notices.append(
                f"; {count}, such as {excerpt(example, 30)}{_mend(example, kind, reading)}"
            )
    return "".join(notices[:_MOST_KINDS])


def describe_odd_cells(lines: bytes, heading: str) -> str:
    """Return a notice if a few cells of a column of keys or groups are unlike the rest."""
    for kind, odd in _odd_lines(lines, characters(lines)).items():
        if not _are_most(odd, lines):
            line, example = line_at(lines, int(odd.argmax()))
            count = f"{np.count_nonzero(odd):,} with {kind} in {excerpt(heading, 30)}"
            return f"; {count}, such as {excerpt(example, 30)} on line {line}"
    return ""


def _check_few_are_suspect(entries: Entries, found: dict[str, Mask]) -> None:
    # A separator that has stayed within a cell was put there on purpose.
    grave = _SUSPECT if entries.literal_format == "lines" else _SUSPECT[:-1]
    kinds = [kind for kind in grave if kind in found]
    if not kinds or not _are_most(np.logical_or.reduce([found[k] for k in kinds]), entries.lines):
        return
    kind = max(kinds, key=lambda kind: int(np.count_nonzero(found[kind])))
    line, example = line_at(entries.lines, int(found[kind].argmax()))
    marks = [mark for mark in dict.fromkeys(example) if mark in _SEPARATORS][:2]
    options: list[Options] = [{"format": "annotated"}, *({"separator": mark} for mark in marks)]
    if " " in example:
        options.append({"separator": "space"})
    options.append({"format": entries.literal_format})
    cause = f"holds {kind}, and most entries are like it."
    raise Ambiguous(entries.name, line, example, cause, *options)


def _are_most(odd: Mask, lines: bytes) -> bool:
    return 2 * int(np.count_nonzero(odd)) > len(Packed.from_lines(lines))


def _odd_lines(lines: bytes, present: Set[str]) -> dict[str, Mask]:
    """For each kind of oddity that occurs, mark the bytes at which its lines end."""
    found = {}
    for kind, chars in _odd_characters(present, lines).items():
        matches = (re.finditer(pattern + b".*", lines) for pattern in _patterns(chars))
        ends = np.fromiter(map(re.Match.end, chain.from_iterable(matches)), np.int64)
        if len(ends):
            found[kind] = np.zeros(len(lines) + 1, dtype=bool)
            found[kind][ends] = True
    return found


def _odd_characters(present: Set[str], lines: bytes) -> dict[str, list[str]]:
    """Sort the characters that are no letters of the list's own script, the oddest kind first."""
    kinds: dict[str, list[str]] = {kind: [] for kind in (*_SUSPECT, *_UNUSUAL)}
    scripts = defaultdict(list)
    for char in present - _SPELLING:
        category = unicodedata.category(char)
        if category[0] == "L" and category != "Lm":
            scripts[_script(char)].append(char)
        elif category[0] not in "LM":
            kinds[_kind(char, category)].append(char)
    if scripts.keys() - {"LATIN"}:
        scripts["LATIN"] += map(chr, set(lines.translate(None, _NOT_ASCII_LETTERS)))
        sample = b"".join(_spread(lines)).decode(errors="ignore")
        for usual, _ in Counter(map(_script, filter(str.isalpha, sample))).most_common(1):
            scripts.pop(usual, None)
            kinds["another script"] = [char for chars in scripts.values() for char in chars]
    return kinds


def _kind(char: str, category: str) -> str:
    if category in ("Ps", "Pe") or char in "<>":
        return "quotes" if char in _QUOTES else "brackets or markup"
    if char in _QUOTES:
        return "quotes"
    if char in _SEPARATORS:
        return "separators"
    return {"N": "digits", "Z": "spaces"}.get(category[0], "symbols")


def _script(letter: str) -> str:
    if "가" <= letter <= "힣":  # a list has thousands, and their names are slow to make
        return "HANGUL"
    script = unicodedata.name(letter, "CJK").partition(" ")[0]
    return _ONE_SCRIPT.get(script, script)


def _spread(lines: bytes) -> Iterable[bytes]:
    return (lines[at : at + 60] for at in range(0, len(lines), max(60, len(lines) // 30)))


def _patterns(chars: list[str]) -> list[bytes]:
    """Return patterns for characters in UTF-8. A lone one is found much faster than a set."""
    if len(chars) <= 12:
        return [re.escape(char.encode()) for char in chars]
    last_bytes = defaultdict(list)
    for char in map(str.encode, chars):
        last_bytes[char[:-1]].append(char[-1])
    return [head + b"[%s]" % re.escape(bytes(last)) for head, last in last_bytes.items()]


def _mend(example: str, kind: str, reading: Request) -> str:
    """Name the option that deals with an entry, and what it makes of it."""
    if is_garbled([example]):
        return ", which was garbled by an earlier change of encoding"
    if (bare := without_notes(example)) != example and not reading.format:
        return f", which --format annotated reads as {excerpt(bare, 30)}"
    if kind == "another script":
        return "" if reading.pattern else ", which --pattern or --exclude-file can drop"
    return ", before --letters-only" if reading.letters_only else ", which --letters-only drops"
