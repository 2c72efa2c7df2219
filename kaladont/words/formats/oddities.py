"""Entries that are unlike a word, or unlike the rest of their list.

Whatever a format failed to understand ends up inside entries, so one check serves them all. A few
odd entries are pointed out. If most hold brackets, quotes or separators, the list is refused.
"""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Set

from kaladont.words.cleaning import JOINERS, characters
from kaladont.words.formats.advice import Ambiguous, Options
from kaladont.words.formats.garbling import is_garbled
from kaladont.words.formats.trimmings import without_notes
from kaladont.words.packed import Packed
from kaladont.words.reading import Entries, Request, excerpt, line_at

_SPELLING = frozenset("-‐‑'’‘ʼ·・׳״־་") | JOINERS  # punctuation that words are written with
_SEPARATORS = "\t,;|/:=，、；｜／：＝،؛"
_QUOTES = '"“”„«»‹›'
_SUSPECT = ("brackets or markup", "quotes", "separators")
_UNUSUAL = ("digits", "symbols", "another script", "spaces")
_ONE_SCRIPT = dict.fromkeys(
    ["HIRAGANA", "KATAKANA", "KATAKANA-HIRAGANA", "HALFWIDTH", "IDEOGRAPHIC"], "CJK"
) | dict.fromkeys(["FEMININE", "MASCULINE", "MICRO", "FULLWIDTH"], "LATIN")
_ASCII_LETTERS = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
_MOST_KINDS = 3  # in one summary


def describe_oddities(entries: Entries, reading: Request) -> str:
    """Return notices for the summary, or raise `Ambiguous` if most entries are no bare words."""
    lines = entries.lines
    kinds = _odd_characters(
        characters(lines) if entries.present is None else entries.present, lines
    )
    if reading.phrases:
        kinds.pop("spaces", None)
    found = {kind: ends for kind, chars in kinds.items() if (ends := _ends_of_lines(lines, chars))}
    # A separator that has stayed within a cell was put there on purpose.
    grave = _SUSPECT if entries.literal_format == "lines" else _SUSPECT[:-1]
    suspect = set[int]().union(*(found.get(kind, ()) for kind in grave))
    is_guessed = reading.format in (None, "annotated") and not entries.is_verbatim
    if suspect and is_guessed and 2 * len(suspect) > len(Packed.from_lines(lines)):
        raise _refusal(entries, max(grave, key=lambda kind: len(found.get(kind, ()))), found)

    notices, seen = list[str](), set[int]()
    for kind, ends in found.items():
        if ends - seen and len(notices) < _MOST_KINDS:
            example = line_at(lines, min(ends - seen))[1]
            notices.append(
                f"; {len(ends):,} with {kind} kept whole, such as {excerpt(example, 30)}"
                + _mend(example, kind, reading)
            )
            seen |= ends
    return "".join(notices)


def describe_odd_cells(lines: bytes, heading: str) -> str:
    """Return a notice if a few cells of a column of keys or groups are unlike the rest."""
    cells = len(Packed.from_lines(lines))
    for kind, chars in _odd_characters(characters(lines), lines).items():
        if (ends := _ends_of_lines(lines, chars)) and 2 * len(ends) < cells:
            line, example = line_at(lines, min(ends))
            where = f"such as {excerpt(example, 30)} on line {line}"
            return f"; {len(ends):,} with {kind} in {excerpt(heading, 30)}, {where}"
    return ""


def _odd_characters(present: Set[str], lines: bytes) -> dict[str, list[str]]:
    """Sort the characters that are no letters of the list's own script, the oddest kind first."""
    kinds: dict[str, list[str]] = {kind: [] for kind in (*_SUSPECT, *_UNUSUAL)}
    scripts = defaultdict(list, LATIN=list(_ASCII_LETTERS))
    for char in present - _SPELLING:
        category = unicodedata.category(char)
        if category[0] == "L" and category != "Lm":
            scripts[_script(char)].append(char)
        elif category[0] not in "LM":
            kinds[_kind(char, category)].append(char)
    if len(scripts) > 1:
        sample = b"".join(_spread(lines)).decode(errors="ignore")
        usual = Counter(map(_script, filter(str.isalpha, sample))).most_common(1)
        if usual:
            scripts.pop(usual[0][0], None)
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
    script = unicodedata.name(letter, "CJK").partition(" ")[0]
    return _ONE_SCRIPT.get(script, script)


def _spread(lines: bytes) -> Iterable[bytes]:
    return (lines[at : at + 60] for at in range(0, len(lines), max(60, len(lines) // 30)))


def _ends_of_lines(lines: bytes, chars: list[str]) -> set[int]:
    """Return where each line ends that holds one of some characters."""
    # One character is searched for much faster than a set of them, and ASCII than the rest.
    ascii_ = "".join(filter(str.isascii, chars)).encode()
    others = sorted(char.encode() for char in chars if not char.isascii())
    if len(chars) <= 12:
        patterns = [re.escape(char.encode()) for char in chars]
    else:
        tails = defaultdict(list)
        for char in others:
            tails[char[:-1]].append(char[-1])
        patterns = [b"[%s]" % re.escape(ascii_)] if ascii_ else []
        patterns += [head + b"[%s]" % bytes(tail) for head, tail in tails.items()]
    return {found.end() for pattern in patterns for found in re.finditer(pattern + b".*", lines)}


def _mend(example: str, kind: str, reading: Request) -> str:
    """Name the option that deals with an entry, and what it makes of it."""
    if is_garbled([example]):
        return ", which was garbled by an earlier change of encoding"
    if (bare := without_notes(example)) != example and not reading.format:
        return f", which --format annotated reads as {excerpt(bare, 30)}"
    if kind == "another script":
        return "" if reading.pattern else ", which --pattern or --exclude-file can drop"
    return ", before --letters-only" if reading.letters_only else ", which --letters-only drops"


def _refusal(entries: Entries, kind: str, found: dict[str, set[int]]) -> Ambiguous:
    line, example = line_at(entries.lines, min(found[kind]))
    options: list[Options] = [{"format": "annotated"}]
    options += [{"separator": mark} for mark in dict.fromkeys(example) if mark in _SEPARATORS][:2]
    options += [{"separator": "space"}] if " " in example else []
    options.append({"format": entries.literal_format})
    cause = f"holds {kind}, and most entries are like it."
    return Ambiguous(entries.name, line, example, cause, *options)
