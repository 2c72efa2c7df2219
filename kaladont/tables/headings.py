"""What the headings of a table say: which columns hold words, counts, or the ends of edges."""

import re
import unicodedata
from collections.abc import Sequence

_HEADINGS = {
    "words": "words?|wordlist|word.list|entry|entries|terms?|lemmas?|tokens?|headwords?|names?"
    "|text|rije[čc]i?|re[čc]i?|besed[ae]|pojam|naziv|ime|slov[oa]|słow[oa]|wort|wörter|mots?"
    "|palabras?|parol[ae]|palavras?|woord|cuvânt|cuvinte|kelime|szó|sana|слов[оа]|реч"
    "|単語|言葉|단어",
    "counts": ".*(?:count|freq|occurr|učestal|frekven|anzahl|häufig|частот).*",
    # These may stand above counts, although they do not say so outright.
    "amounts": ".*(?:(?<![a-z])(?:[nf]|cnt|num|number|total|sum|amount|score|weight|value|hits|uses"
    "|usage|times|votes|tokens|pop|population|popularity|zipf|share|percent|prob|probability"
    "|[ipw]pm|million|tf|udio|broj|počet|liczba|anteil|nombre)(?![a-z])"
    "|%|frecuen|fréquen|количеств|頻度|频|빈도).*",
    "ranks": r"(?:.*[ _])?(?:rank|ranking|rang|ранг|順位|순위)"
    r"|position|place|#|(?:pos|no|nr|rb)\.?",
    "ids": "index|idx|key|.*(?:id|code|zip|year|date|length)",
    "total": "totals?|grand total|sum|ukupno|summe|gesamt",
    "languages": "ar|bg|bs|cs|da|de|el|eng?|es|fi|fr|hrv?|hu|it|ja|ko|mk|nl|pl|pt|ro|ru|sk|sl|sr|sv"
    "|tr|uk|zh",
    "glosses": "english|croatian|serbian|german|french|spanish|italian|russian|hrvatski|engleski"
    "|deutsch|source|target|translation|meaning|definition|prijevod|značenje|front|back",
    "others": "id|rank|expression|reading|kana|kanji|furigana|romaji|pinyin|hanzi|hanja|ipa"
    "|pronunciation|spelling|forms?|wordform|stem|root|first|last|prefix|suffix|group|category"
    "|class|type|tags?|level|notes?|comment|example|gloss|description|label|title|language|gender"
    "|city|country|capital|phrase|idiom|step|vokabel|bedeutung|übersetzung|traduction|traducción"
    "|significado|読み|よみ|意味|漢字|拼音|成语|词语|释义|뜻|품사|перевод|значение",
}
_ENDS = (
    "source/target src/dst src/dest src/tgt src/trg source/destination source/dest source/sink "
    "origin/destination origin/dest from/to tail/head parent/child prefix/suffix state/nextstate "
    "1/2 a/b u/v start/end von/nach quelle/ziel izvor/cilj izvor/odredište init/term"
)
# What may stand beside the names of the ends, as in `from_node` and `node1`.
_NOUN = r"(?:node|vertex|state|station|stop|city|airport|point|junction|end)?(?:id|name|key)?"
_NEED_A_NOUN = ("1", "a")


def plain(heading: str) -> str:
    """Return a heading as it is compared."""
    return unicodedata.normalize("NFC", heading).strip(" \t\n:*").lower()


def heads(cell: str, *kinds: str) -> bool:
    """Say whether a cell is a usual heading for one of these kinds of column.

    >>> heads("Riječ", "words"), heads("Frequency", "ranks", "counts"), heads("oak", "words")
    (True, True, False)
    """
    return any(re.fullmatch(_HEADINGS[kind], plain(cell)) for kind in kinds)


def are_headings(row: Sequence[str]) -> bool:
    """Say whether most of a row's several cells are the usual names of columns."""
    cells = list(filter(None, row))
    if not 2 <= len(cells) <= 100:
        return False
    known = sum(heads(cell, "words", "counts", "glosses", "others") for cell in cells)
    return 3 * known >= 2 * len(cells) or all(heads(c, "languages", "glosses") for c in cells)


def column_number(header: Sequence[str], wanted: object) -> int | None:
    """Return the position of the column that has a heading, in any case, or a number from 1."""
    text, headings = str(wanted).strip(), list(map(plain, header))
    if isinstance(wanted, str) and text in header:
        return header.index(text)
    if isinstance(wanted, str) and plain(text) in headings:
        return headings.index(plain(text))
    if text.isdecimal() and len(text) < 10 and 1 <= int(text) <= len(header):
        return int(text) - 1
    return None


def count_columns(header: Sequence[str]) -> list[int] | None:
    """Return the positions of a count table's prefix, suffix and count, if all three are there."""
    names = list(map(plain, header))
    if "prefix" not in names or "suffix" not in names:
        return None
    counts = [name for name in names if heads(name, "counts") or name in ("n", "words")]
    if not counts:
        return None
    return list(map(names.index, ("prefix", "suffix", "count" if "count" in names else counts[0])))


def end_columns(headings: Sequence[str]) -> tuple[int, int] | None:
    """Return the positions of the source and the target among some headings, if both are there.

    >>> end_columns(["id", "From node", "To node"]), end_columns(["name", "start", "end"])
    ((1, 2), None)
    """
    names = [re.sub(r"[\W_]", "", heading).lower() for heading in headings]
    found = []
    for rank, pair in enumerate(_ENDS.split()):
        first, second = pair.split("/")
        for at, name in enumerate(names):
            parts = first in name and re.fullmatch(f"({_NOUN}){first}({_NOUN})", name)
            if not parts or (first in _NEED_A_NOUN and not parts[1]):
                continue
            if (other := parts[1] + second + parts[2]) not in names:
                continue
            ends = at, names.index(other)
            may_be_times = name in ("start", "init") and max(ends) > 1
            may_be_words = name == "from" and abs(ends[0] - ends[1]) > 1 and min(ends) > 1
            if not (may_be_times or may_be_words):
                found.append((ends != (0, 1), rank, len(name), ends))
    return min(found)[-1] if found else None
