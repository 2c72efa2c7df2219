"""Words that head a column or a list, and are seldom meant to be played."""

import re
import unicodedata
from collections.abc import Sequence

from kaladont.words.formats.advice import Ambiguous

_WORDS = (
    "words? wordlist word.list entry entries terms? lemmas? tokens? headwords? names? text "
    "rije[čc]i? re[čc]i? besed[ae] pojam naziv ime slov[oa] słow[oa] wort wörter mots? palabras? "
    "parol[ae] palavras? woord cuvânt cuvinte kelime szó sana слов[оа] реч 単語 言葉 단어"
)
_COUNTS = r"count|freq|occurr|učestal|frekven|anzahl|häufig|частот"
_AMOUNTS = (
    r"(?<![a-z])(?:[nf]|cnt|num|number|total|sum|amount|score|weight|value|hits|uses|usage|times"
    r"|votes|tokens|pop|population|popularity|zipf|share|percent|prob|probability|[ipw]pm|million"
    r"|tf|udio|broj|počet|liczba|anteil|nombre)(?![a-z])|%|frecuen|fréquen|количеств|頻度|频|빈도"
)
_RANKS = (
    r"(?:.*[ _])?(?:rank|ranking|rang|ранг|順位|순위)|position|pos\.?|place|#|no\.?|nr\.?|rb\.?"
)
_IDS = r"index|idx|key|.*(?:id|code|zip|year|date|length)"
_LANGUAGES = (
    "ar bg bs cs da de el en eng es fi fr hr hrv hu it ja ko mk nl pl pt ro ru sk sl sr sv tr uk "
    "zh english croatian serbian german french spanish italian russian hrvatski engleski deutsch "
    "source target translation meaning definition prijevod značenje front back"
)
_OTHERS = (
    "expression reading kana kanji furigana romaji pinyin hanzi hanja pronunciation ipa spelling "
    "form forms wordform stem root first last prefix suffix group category class type tag tags "
    "level note notes comment example gloss description label title language gender city country "
    "capital phrase idiom step vokabel bedeutung übersetzung traduction traducción significado "
    "読み よみ 意味 漢字 拼音 成语 词语 释义 뜻 품사 перевод значение"
)
# The codes of languages are left out, as they are words in too many of them.
_NAMES = {*_OTHERS.split(), *(name for name in _LANGUAGES.split() if len(name) > 3), "id", "rank"}


def heads_words(cell: str) -> bool:
    return bool(re.fullmatch(_WORDS.replace(" ", "|"), plain(cell)))


def heads_counts(cell: str) -> bool:
    return bool(re.search(_COUNTS, plain(cell)))


def heads_copies(cell: str) -> bool:
    """Say whether a heading beside a prefix and a suffix stands above their number of words."""
    return heads_counts(cell) or plain(cell) in ("n", "words")


def heads_amounts(cell: str) -> bool:
    """Say whether a heading may stand above counts, although it does not say so outright."""
    return bool(re.search(_AMOUNTS, plain(cell))) and not heads_ids(cell)


def heads_ids(cell: str) -> bool:
    return bool(re.fullmatch(_IDS, plain(cell)))


def heads_ranks(cell: str) -> bool:
    return bool(re.fullmatch(_RANKS, plain(cell)))


def heads_total(cell: str) -> bool:
    return plain(cell) in ("total", "totals", "grand total", "sum", "ukupno", "summe", "gesamt")


def are_headings(row: Sequence[str]) -> bool:
    """Say whether most of a row's several cells are the usual names of columns."""
    cells = [plain(cell) for cell in row if cell]
    if len(cells) < 2 or len(cells) > 100:
        return False
    if all(cell in _LANGUAGES.split() for cell in cells):
        return True
    known = [cell for cell in cells if cell in _NAMES or heads_words(cell) or heads_counts(cell)]
    if any(map(heads_words, cells)) and any(map(heads_counts, cells)) and len(cells) <= 3:
        return True
    return 3 * len(known) >= 2 * len(cells)


def looks_like_title(line: str) -> bool:
    """Judge a line that stands above numbered ones, and has no number itself."""
    return bool(re.search(r"[ :]|^[-=_\d]+$", line)) or heads_words(line)


def title_or_word(name: str, number: int, line: str) -> Ambiguous:
    cause = "lacks the number that the other lines have, and may be a heading or a word."
    return Ambiguous(name, number, line, cause, {"header": True}, {"header": False})


def plain(cell: str) -> str:
    """Return a heading as it is compared."""
    return unicodedata.normalize("NFC", cell).strip(" \t\n:*").lower()
