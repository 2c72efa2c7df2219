"""What stands around a word and is no part of it. Every function keeps the number of lines."""

import re
from dataclasses import replace

from kaladont.words.cleaning import clean
from kaladont.words.reading import Entries, Request

_RANK = r"(?:[#(]?\d+[.)](?!\d)|(?:[-*]|•|–) ) ?(?=.)"
_QUOTES = ("'", "'"), ("“", "”"), ("„", "“"), ("‘", "’"), ("«", "»"), ("「", "」")
_TAGS = "a|b|big|br|div|em|font|i|img|li|ol|p|s|small|span|strong|sub|sup|td|tr|u|ul"
_MARKUP = rf"(?i)</?({_TAGS})(?: [^<>]*)?/?>|\[sound:[^\]]*\]"
_ENTITY = r"&#?\w+;"
_VARIANT = rb"(?m)(?<=[^\n ])\(\d\d?\)$"  # as pronouncing dictionaries number them
_IN_BRACKETS = r"[(\[{<（［【〔〈《][^()\[\]{}<>（）［］【】]*[)\]}>）］】〕〉》]"
_GLOSS = r"(?:[\t,;:/|=，、；：／｜＝—→(\[（]| [-–—] ).*"
_EDGES = ' "“”„«»「」*†.!?。0123456789０１２３４５６７８９⁰¹²³⁴⁵⁶⁷⁸⁹₀₁₂₃₄₅₆₇₈₉①②③④⑤⑥⑦⑧⑨'


def without_ranks_and_quotes(lines: bytes, reading: Request) -> tuple[bytes, str]:
    """Take off a rank, a bullet or quotes that every cell has. Ranks stay under a given format."""
    less = ""
    if not reading.format and _all_match(_RANK, lines):
        lines = re.sub(f"(?m)^{_RANK}".encode(), b"", lines)
        less = ", less the rank or bullet before each word"
    for left, right in _QUOTES:
        if _all_match(f"{left}.*{right}$", lines):
            return re.sub(f"(?m)^{left} ?(.*?) ?{right}$".encode(), rb"\1", lines), less
    return lines, less


def _all_match(pattern: str, lines: bytes) -> bool:
    return bool(re.search(b".", lines)) and not re.search(f"(?m)^(?!{pattern}).".encode(), lines)


def without_trimmings(entries: Entries, reading: Request) -> Entries:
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
    if reading.format == "annotated":
        lines = "\n".join(map(without_notes, lines.decode().split("\n"))).encode()
        less.append("notes")
    if not less:
        return entries
    how = f"{entries.how}; {' and '.join(less)} taken off the words"
    return replace(entries, how=how, lines=lines, present=None)


def _plain_text(entry: str) -> str:
    """An entry that is nothing but markup, as in a list of tags, is left as it is."""
    from html import unescape

    text = re.sub(
        _MARKUP, lambda tag: " " if (tag[1] or "").lower() in ("br", "div") else "", entry
    )
    if text == entry and "&" not in text:
        return entry
    if not re.sub(_ENTITY, "", text).strip():
        return entry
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
