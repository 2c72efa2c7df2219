"""What stands around a word and is no part of it, and entries that are unlike the rest.

Whatever a format failed to understand ends up inside entries, so one check serves them all. A few
odd entries are pointed out. If most hold brackets, quotes or separators, the list is refused.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Set
from dataclasses import replace
from functools import cache
from itertools import islice

from kaladont.tables.cells import JOINERS, clean
from kaladont.tables.files import ASCII_LETTERS, characters, excerpt, refusal
from kaladont.tables.sources import Entries
from kaladont.wording import option
from kaladont.words.reading import Ambiguous, Request

_TAGS = "a|b|big|br|div|em|font|i|img|li|ol|p|s|small|span|strong|sub|sup|td|tr|u|ul"
_MARKUP = rf"(?i)</?({_TAGS})(?: [^<>]*)?/?>|\[sound:[^\]]*\]"
_ENTITY = r"&#?\w+;"
_VARIANT = rb"(?m)\((?<=[^\n ]\()\d\d?\)$"  # as pronouncing dictionaries number them
_IN_BRACKETS = r"[(\[{<（［【〔〈《][^()\[\]{}<>（）［］【】]*[)\]}>）］】〕〉》]"
_GLOSS = r"(?:[\t,;:/|=，、；：／｜＝—→(\[（]| [-–—] ).*"
_EDGES = ' "“”„«»「」*†.!?。0123456789０１２３４５６７８９⁰¹²³⁴⁵⁶⁷⁸⁹₀₁₂₃₄₅₆₇₈₉①②③④⑤⑥⑦⑧⑨'

_SPELLING = frozenset("-‐‑'’‘ʼ·・׳״־་") | JOINERS  # punctuation that words are written with
_SEPARATORS = "\t,;|/:=，、；｜／：＝،؛—→"
_QUOTES = '"“”„«»‹›'
_GRAVE = ("brackets or markup", "quotes", "separators")
_KINDS = (*_GRAVE, "digits", "symbols", "another script", "spaces")  # the oddest first
_ONE_SCRIPT = dict.fromkeys(
    ["HIRAGANA", "KATAKANA", "KATAKANA-HIRAGANA", "HALFWIDTH", "IDEOGRAPHIC"], "CJK"
) | dict.fromkeys(["FEMININE", "MASCULINE", "MICRO", "FULLWIDTH"], "LATIN")
_MOST_KINDS = 3  # in one summary


def without_trimmings(entries: Entries, *, notes: bool) -> Entries:
    """Take off HTML, as flash cards have it, the numbers of variants and, if asked, all notes."""
    lines, less = entries.lines, []
    if any(mark in lines for mark in b"<&[") and re.search(rb"<[/a-zA-Z]|&#?\w+;|\[sound:", lines):
        lines = "\n".join(map(_without_markup, lines.decode().split("\n"))).encode()
        less += ["HTML markup"] if lines != entries.lines else []
    if b"(" in lines and re.search(_VARIANT, lines):
        lines = re.sub(_VARIANT, b"", lines)
        less.append("numbers such as (2)")
    if notes:
        lines = "\n".join(map(_without_notes, lines.decode().split("\n"))).encode()
        less.append("notes")
    if not less:
        return entries
    return replace(entries, lines=lines).noting(f"{' and '.join(less)} taken off the words")


def _without_markup(entry: str) -> str:
    """An entry that is nothing but markup, as in a list of tags, is left as it is."""
    text = re.sub(_MARKUP, lambda tag: " " if str(tag[1]).lower() in ("br", "div") else "", entry)
    if (text == entry and "&" not in text) or not re.sub(_ENTITY, "", text).strip():
        return entry
    from html import unescape  # its table of entities is slow to import

    text = clean(re.sub(_ENTITY, lambda entity: unescape(entity[0]), text))
    return text if text.isprintable() else entry


def _without_notes(entry: str) -> str:
    """Return the word of a dictionary's entry: no brackets, gloss, quotes or homograph's number.

    >>> [_without_notes(x) for x in ("(to) go [v]", "가구01", "bank² - of a river", "猫：cat")]
    ['go', '가구', 'bank', '猫']
    """
    if entry.isalpha():
        return entry
    bare = re.sub(_GLOSS, "", re.sub(_IN_BRACKETS, "", entry)).rstrip(_EDGES)
    return " ".join(bare.lstrip('"“„«「*†').split()) or entry


def with_notices(entries: Entries, present: Set[str], reading: Request) -> Entries:
    """Point out odd entries, or refuse them. `present` has the `characters` of their lines."""
    found = _odd_lines(entries.lines, present)
    if reading.phrases:
        found.pop("spaces", None)
    if reading.format in (None, "annotated") and not entries.is_verbatim:
        _check_not_mostly_odd(entries, found)
    notices, seen = [], set[int]()
    for kind, odd in found.items():
        if example := next((text for line, text in odd.items() if line not in seen), ""):
            such_as = f"such as {excerpt(example, 30)}{_mend(example, kind, reading)}"
            notices.append(f"{len(odd):,} with {kind} kept whole, {such_as}")
        seen.update(odd)
    return replace(entries, how="; ".join([entries.how, *notices[:_MOST_KINDS]]))


def _check_not_mostly_odd(entries: Entries, found: dict[str, dict[int, str]]) -> None:
    grave = [kind for kind in found if kind in _GRAVE]
    if entries.format != "lines":  # a separator that has stayed within a cell is there on purpose
        grave = [kind for kind in grave if kind != "separators"]
    if _are_most({line for kind in grave for line in found[kind]}, entries.lines):
        kind = max(grave, key=lambda kind: len(found[kind]))
        line, example = next(iter(found[kind].items()))
        marks = [mark for mark in dict.fromkeys(example) if mark in _SEPARATORS + " "][:3]
        raise Ambiguous(
            refusal(entries.name, line, example, f"holds {kind}, and most entries are like it."),
            {"format": "annotated"},
            *({"separator": "space" if mark == " " else mark, "column": 1} for mark in marks),
            {"format": entries.format},
        )


def _mend(example: str, kind: str, reading: Request) -> str:
    """Name the option that deals with an entry, and what it makes of it."""
    if (bare := _without_notes(example)) != example and not reading.format:
        return f", which {option('format', 'annotated')} reads as {excerpt(bare, 30)}"
    if kind == "another script":
        return "" if reading.pattern else f", which {option('pattern')} can drop"
    letters_only = option("letters_only", True)
    return f", before {letters_only}" if reading.letters_only else f", which {letters_only} drops"


def describe_odd_cells(lines: bytes, heading: str) -> str:
    """Return a notice if a few cells of a column of keys or groups are unlike the rest."""
    for kind, odd in _odd_lines(lines, characters(lines)).items():
        if not _are_most(odd, lines):
            line, example = next(iter(odd.items()))
            count = f"{len(odd):,} with {kind} in {excerpt(heading, 30)}"
            return f"; {count}, such as {excerpt(example, 30)} on line {line}"
    return ""


def _are_most(odd: Collection[int], lines: bytes) -> bool:
    """Say whether the odd lines are over half of all, without counting further than needed."""
    twice = 2 * len(odd)
    return bool(odd) and sum(1 for _ in islice(re.finditer(b".+", lines), twice)) < twice


def _odd_lines(lines: bytes, present: Set[str]) -> dict[str, dict[int, str]]:
    """For each kind of oddity that occurs, the oddest first, return its lines by their numbers."""
    script = _usual_script(lines)
    kind_of = {char: kind for char in present | ASCII_LETTERS if (kind := _kind(char, script))}
    if not kind_of:
        return {}
    found: dict[str, dict[int, str]] = {kind: {} for kind in _KINDS}
    text, number, start = lines.decode(), 1, 0
    for rest in re.finditer(f"[{re.escape(''.join(kind_of))}].*", text):
        number += text.count("\n", start, rest.start())
        start = text.rfind("\n", 0, rest.start()) + 1
        for char in kind_of.keys() & rest[0]:
            found[kind_of[char]][number] = text[start : rest.end()]
    return {kind: odd for kind, odd in found.items() if odd}


def _kind(char: str, script: str) -> str | None:
    """Return the kind of oddity that a character is, if any, in a list in this script."""
    category = unicodedata.category(char)
    if char in _SPELLING or category in ("Lm", "Mn", "Mc", "Me"):
        return None
    if char.isalpha():
        return None if _script(char) == script else "another script"
    if char in _QUOTES:
        return "quotes"
    if category in ("Ps", "Pe") or char in "<>":
        return "brackets or markup"
    if char in _SEPARATORS:
        return "separators"
    return {"N": "digits", "Z": "spaces"}.get(category[0], "symbols")


def _usual_script(lines: bytes) -> str:
    spread = range(0, len(lines), max(60, len(lines) // 30))
    sample = b"".join(lines[at : at + 60] for at in spread).decode(errors="ignore")
    scripts = Counter(map(_script, filter(str.isalpha, sample)))
    return max(scripts, key=scripts.__getitem__, default="LATIN")


@cache
def _script(letter: str) -> str:
    script = unicodedata.name(letter, "CJK").partition(" ")[0]
    return _ONE_SCRIPT.get(script, script)
