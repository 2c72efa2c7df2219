"""Entries that are unlike a word, or unlike the rest of their list.

Whatever a format failed to understand ends up inside entries, so one check serves them all. A few
odd entries are pointed out. If most hold brackets, quotes or separators, the list is refused.
"""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Set
from itertools import chain
from string import ascii_letters

import numpy as np

from kaladont.arrays import distinct
from kaladont.words.cleaning import JOINERS, characters
from kaladont.words.formats.advice import Ambiguous, Options
from kaladont.words.formats.garbling import is_garbled
from kaladont.words.formats.trimmings import without_notes
from kaladont.words.packed import CHARACTER_SIZE, Packed, line_pieces
from kaladont.words.reading import Entries, Request, excerpt, line_at

_SPELLING = frozenset("-‐‑'’‘ʼ·・׳״־་") | JOINERS  # punctuation that words are written with
_SEPARATORS = "\t,;|/:=，、；｜／：＝،؛—→"
_QUOTES = '"“”„«»‹›'
_SUSPECT = ("brackets or markup", "quotes", "separators")
_UNUSUAL = ("digits", "symbols", "another script", "spaces")
_ONE_SCRIPT = dict.fromkeys(
    ["HIRAGANA", "KATAKANA", "KATAKANA-HIRAGANA", "HALFWIDTH", "IDEOGRAPHIC"], "CJK"
) | dict.fromkeys(["FEMININE", "MASCULINE", "MICRO", "FULLWIDTH"], "LATIN")
_PIECE = 1 << 18  # bytes at a time
_MOST_KINDS = 3  # in one summary


def describe_oddities(entries: Entries, reading: Request) -> str:
    """Return notices for the summary, or raise `Ambiguous` if most entries are no bare words."""
    lines = entries.lines
    found = _odd_lines(lines, characters(lines) if entries.present is None else entries.present)
    if reading.phrases:
        found.pop("spaces", None)
    if reading.format in (None, "annotated") and not entries.is_verbatim:
        _check_few_are_suspect(entries, found)

    notices, seen = [], set[int]()
    for kind, odd in found.items():
        fresh, seen = odd - seen, odd | seen
        if fresh:
            example = line_at(lines, min(fresh))[1]
            count = f"{len(odd):,} with {kind} kept whole"
            notices.append(
                f"; {count}, such as {excerpt(example, 30)}{_mend(example, kind, reading)}"
            )
    return "".join(notices[:_MOST_KINDS])


def describe_odd_cells(lines: bytes, heading: str) -> str:
    """Return a notice if a few cells of a column of keys or groups are unlike the rest."""
    for kind, odd in _odd_lines(lines, characters(lines)).items():
        if not _are_most(odd, lines):
            line, example = line_at(lines, min(odd))
            count = f"{len(odd):,} with {kind} in {excerpt(heading, 30)}"
            return f"; {count}, such as {excerpt(example, 30)} on line {line}"
    return ""


def _check_few_are_suspect(entries: Entries, found: dict[str, set[int]]) -> None:
    # A separator that has stayed within a cell was put there on purpose.
    grave = _SUSPECT if entries.literal_format == "lines" else _SUSPECT[:-1]
    kinds = [kind for kind in grave if kind in found]
    if not kinds or not _are_most(set().union(*(found[k] for k in kinds)), entries.lines):
        return
    kind = max(kinds, key=lambda kind: len(found[kind]))
    line, example = line_at(entries.lines, min(found[kind]))
    marks = [mark for mark in dict.fromkeys(example) if mark in _SEPARATORS][:2]
    options: list[Options] = [{"format": "annotated"}, *({"separator": mark} for mark in marks)]
    if " " in example:
        options.append({"separator": "space"})
    options.append({"format": entries.literal_format})
    cause = f"holds {kind}, and most entries are like it."
    raise Ambiguous(entries.name, line, example, cause, *options)


def _are_most(odd: set[int], lines: bytes) -> bool:
    return 2 * len(odd) > len(Packed.from_lines(lines))


def _odd_lines(lines: bytes, present: Set[str]) -> dict[str, set[int]]:
    """For each kind of oddity that occurs, return the offsets at which its lines end."""
    kinds = {kind: chars for kind, chars in _odd_characters(present, lines).items() if chars}
    if not kinds:
        return {}
    is_lead = bytearray(256)
    for char in chain.from_iterable(kinds.values()):
        is_lead[char.encode()[0]] = 1
    wanted = {kind: np.sort(list(map(_code, chars))) for kind, chars in kinds.items()}

    found: dict[str, set[int]] = {kind: set() for kind in kinds}
    offset = 0
    for piece in line_pieces(lines, _PIECE):
        # Only where a byte could begin an odd character is the character read, as one number.
        at = np.flatnonzero(np.frombuffer(piece.translate(is_lead), dtype=bool))
        if len(at):
            data = np.frombuffer(piece + b"\n" + bytes(8), dtype=np.uint8)
            size = CHARACTER_SIZE[data[at]].astype(np.int64)
            codes = Packed(data, at, size).bytes_at(0, 4).astype(np.int64)
            ends = np.flatnonzero(data == ord("\n"))
            ends = offset + ends[np.searchsorted(ends, at)]
            for kind, its in wanted.items():
                is_odd = its.take(np.searchsorted(its, codes), mode="clip") == codes
                found[kind].update(distinct(ends[is_odd]).tolist())
        offset += len(piece)
    return {kind: odd for kind, odd in found.items() if odd}


def _code(char: str) -> int:
    return int.from_bytes(char.encode().ljust(4, b"\0"))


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
        scripts["LATIN"] += ascii_letters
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


def _mend(example: str, kind: str, reading: Request) -> str:
    """Name the option that deals with an entry, and what it makes of it."""
    if is_garbled([example]):
        return ", which was garbled by an earlier change of encoding"
    if (bare := without_notes(example)) != example and not reading.format:
        return f", which --format annotated reads as {excerpt(bare, 30)}"
    if kind == "another script":
        return "" if reading.pattern else ", which --pattern or --exclude-file can drop"
    return ", before --letters-only" if reading.letters_only else ", which --letters-only drops"
