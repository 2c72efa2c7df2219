"""What stands around a word and is no part of it, and entries that are unlike the rest.

Whatever a format failed to understand ends up inside entries, so one check serves them all. A few
odd entries are pointed out. If most hold brackets, quotes or separators, the list is refused.
"""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Set
from dataclasses import replace
from itertools import islice
from string import ascii_letters

from kaladont.tables.cleaning import JOINERS, clean
from kaladont.tables.files import characters, excerpt, refusal
from kaladont.tables.sources import Entries
from kaladont.wording import option
from kaladont.words.reading import Ambiguous, Request

_RANK = r"(?:[#(]?\d+[.)](?!\d)|(?:[-*]|•|–) ) ?(?=.)"
_PAIRED = ("'", "'"), ("“", "”"), ("„", "“"), ("‘", "’"), ("«", "»"), ("「", "」")
_TAGS = "a|b|big|br|div|em|font|i|img|li|ol|p|s|small|span|strong|sub|sup|td|tr|u|ul"
_MARKUP = rf"(?i)</?({_TAGS})(?: [^<>]*)?/?>|\[sound:[^\]]*\]"
_ENTITY = r"&#?\w+;"
_VARIANT = rb"(?m)(?<=[^\n ])\(\d\d?\)$"  # as pronouncing dictionaries number them
_IN_BRACKETS = r"[(\[{<（［【〔〈《][^()\[\]{}<>（）［］【】]*[)\]}>）］】〕〉》]"
_GLOSS = r"(?:[\t,;:/|=，、；：／｜＝—→(\[（]| [-–—] ).*"
_EDGES = ' "“”„«»「」*†.!?。0123456789０１２３４５６７８９⁰¹²³⁴⁵⁶⁷⁸⁹₀₁₂₃₄₅₆₇₈₉①②③④⑤⑥⑦⑧⑨'

_SPELLING = frozenset("-‐‑'’‘ʼ·・׳״־་") | JOINERS  # punctuation that words are written with
_SEPARATORS = "\t,;|/:=，、；｜／：＝،؛—→"
_QUOTES = '"“”„«»‹›'
_SUSPECT = ("brackets or markup", "quotes", "separators")
_UNUSUAL = ("digits", "symbols", "another script", "spaces")
_ONE_SCRIPT = dict.fromkeys(
    ["HIRAGANA", "KATAKANA", "KATAKANA-HIRAGANA", "HALFWIDTH", "IDEOGRAPHIC"], "CJK"
) | dict.fromkeys(["FEMININE", "MASCULINE", "MICRO", "FULLWIDTH"], "LATIN")
_MOST_KINDS = 3  # in one summary


def without_ranks_and_quotes(lines: bytes, reading: Request) -> tuple[bytes, str]:
    """Take off a rank, a bullet or quotes that every cell has. Ranks stay under a given format."""
    less = ""
    if not reading.format and _all_match(_RANK, lines):
        lines = re.sub(f"(?m)^{_RANK}".encode(), b"", lines)
        less = ", less the rank or bullet before each word"
    for left, right in _PAIRED:
        if _all_match(f"{left}.*{right}$", lines):
            return re.sub(f"(?m)^{left} ?(.*?) ?{right}$".encode(), rb"\1", lines), less
    return lines, less


def _all_match(pattern: str, lines: bytes) -> bool:
    return bool(re.search(b".", lines)) and not re.search(f"(?m)^(?!{pattern}).".encode(), lines)


def without_trimmings(entries: Entries, *, notes: bool) -> Entries:
    """Take off HTML, as flash cards have it, the numbers of variants and, if asked, all notes."""
    lines, less = entries.lines, []
    if any(mark in lines for mark in b"<&[") and re.search(rb"<[/a-zA-Z]|&#?\w+;|\[sound:", lines):
        plain = "\n".join(map(_plain_text, lines.decode().split("\n"))).encode()
        if plain != lines:
            lines = plain
            less.append("HTML markup")
    if b"(" in lines:
        lines, variants = re.subn(_VARIANT, b"", lines)
        if variants:
            less.append("numbers such as (2)")
    if notes:
        lines = "\n".join(map(without_notes, lines.decode().split("\n"))).encode()
        less.append("notes")
    if not less:
        return entries
    return replace(entries, lines=lines).noting(f"{' and '.join(less)} taken off the words")


def _plain_text(entry: str) -> str:
    """An entry that is nothing but markup, as in a list of tags, is left as it is."""
    text = re.sub(
        _MARKUP, lambda tag: " " if (tag[1] or "").lower() in ("br", "div") else "", entry
    )
    if text == entry and "&" not in text:
        return entry
    if not re.sub(_ENTITY, "", text).strip():
        return entry
    from html import unescape  # its table of entities is slow to import

    text = clean(re.sub(_ENTITY, lambda entity: unescape(entity[0]), text))
    return text if text.isprintable() else entry


def without_notes(entry: str) -> str:
    """Return the word of a dictionary's entry: no brackets, gloss, quotes or homograph's number.

    >>> [without_notes(x) for x in ("(to) go [v]", "가구01", "bank² - of a river", "猫：cat")]
    ['go', '가구', 'bank', '猫']
    """
    if entry.isalpha():
        return entry
    bare = re.sub(_GLOSS, "", re.sub(_IN_BRACKETS, "", entry)).rstrip(_EDGES)
    return " ".join(bare.lstrip('"“„«「*†').split()) or entry


def with_notices(entries: Entries, present: Set[str], reading: Request, literal: str) -> Entries:
    """Point out odd entries, or refuse them. The format `literal` takes them as they stand."""
    found = _odd_lines(entries.lines, present)
    if reading.phrases:
        found.pop("spaces", None)
    # A separator that has stayed within a cell was put there on purpose.
    grave = [kind for kind in _SUSPECT[: None if literal == "lines" else -1] if kind in found]
    is_guessed = reading.format in (None, "annotated") and not entries.is_verbatim
    if is_guessed and _are_most({line for kind in grave for line in found[kind]}, entries.lines):
        kind = max(grave, key=lambda kind: len(found[kind]))
        line, example = next(iter(found[kind].items()))
        marks = [mark for mark in dict.fromkeys(example) if mark in _SEPARATORS + " "][:3]
        raise Ambiguous(
            refusal(entries.name, line, example, f"holds {kind}, and most entries are like it."),
            {"format": "annotated"},
            *({"separator": "space" if mark == " " else mark, "column": 1} for mark in marks),
            {"format": literal},
        )
    notices, seen = [], set[int]()
    for kind, odd in found.items():
        if example := next((text for line, text in odd.items() if line not in seen), ""):
            mend = _mend(example, kind, reading)
            notices.append(
                f"{len(odd):,} with {kind} kept whole, such as {excerpt(example, 30)}{mend}"
            )
        seen.update(odd)
    return replace(entries, how="; ".join([entries.how, *notices[:_MOST_KINDS]]))


def describe_odd_cells(lines: bytes, heading: str) -> str:
    """Return a notice if a few cells of a column of keys or groups are unlike the rest."""
    for kind, odd in _odd_lines(lines, characters(lines)).items():
        if not _are_most(set(odd), lines):
            line, example = next(iter(odd.items()))
            count = f"{len(odd):,} with {kind} in {excerpt(heading, 30)}"
            return f"; {count}, such as {excerpt(example, 30)} on line {line}"
    return ""


def _are_most(odd: Set[int], lines: bytes) -> bool:
    filled = re.finditer(b".+", lines)
    return bool(odd) and next(islice(filled, 2 * len(odd) - 1, None), None) is None


def _odd_lines(lines: bytes, present: Set[str]) -> dict[str, dict[int, str]]:
    """For each kind of oddity that occurs, return its lines by their numbers."""
    kinds = _odd_characters(present, lines)
    kind_of = {char: kind for kind, chars in kinds.items() for char in chars}
    if not kind_of:
        return {}
    found: dict[str, dict[int, str]] = {kind: {} for kind in kinds}
    text, number, start = lines.decode(), 1, 0
    for rest in re.finditer(f"[{re.escape(''.join(kind_of))}].*", text):
        number += text.count("\n", start, rest.start())
        start = text.rfind("\n", 0, rest.start()) + 1
        for char in kind_of.keys() & rest[0]:
            found[kind_of[char]][number] = text[start : rest.end()]
    return {kind: odd for kind, odd in found.items() if odd}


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
        spread = range(0, len(lines), max(60, len(lines) // 30))
        sample = b"".join(lines[at : at + 60] for at in spread).decode(errors="ignore")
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


def _mend(example: str, kind: str, reading: Request) -> str:
    """Name the option that deals with an entry, and what it makes of it."""
    if (bare := without_notes(example)) != example and not reading.format:
        return f", which {option('format', 'annotated')} reads as {excerpt(bare, 30)}"
    if kind == "another script":
        return "" if reading.pattern else f", which {option('pattern')} can drop"
    letters_only = option("letters_only", True)
    return f", before {letters_only}" if reading.letters_only else f", which {letters_only} drops"
