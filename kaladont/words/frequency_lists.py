"""wordfreq's lists, which hold numbers and emoji too, and are casefolded."""

import re
from collections.abc import Callable
from functools import partial

import wordfreq
from wordfreq.preprocess import preprocess_text

from kaladont.words.cleaning import is_all_letters
from kaladont.words.languages import Language

# These are spelt with vowel signs, joiners or accents that `str.isalpha` takes for no letters. In
# other lists, entries with such marks are strays from other languages, or faces.
_WITH_MARKS = frozenset(["bn", "el", "fa", "hi", "ta"])


def bands_of_words(code: str) -> list[list[str]]:
    """Return the words of a language in bands of equal frequency, the commonest first."""
    is_word = _is_word_with_marks if code in _WITH_MARKS else str.isalpha
    bands = [list(filter(is_word, band)) for band in wordfreq.get_frequency_list(code)]
    return [list(map(_with_final_sigma, band)) for band in bands] if code == "el" else bands


def respelling(code: str) -> Callable[[str], str]:
    """Return a function that spells a word as the language's list does.

    >>> respelling("de")("straße"), respelling("el")("ΛΌΓΟΣ"), respelling("sh")("кућа")
    ('strasse', 'λόγος', 'kuća')
    """
    return partial(_respelt, code)


def _respelt(code: str, word: str) -> str:
    # wordfreq puts Cyrillic into Latin under the name of Serbian only.
    word = Language().spell(preprocess_text(word, "sr" if code == "sh" else code))
    return _with_final_sigma(word) if code == "el" else word


def _is_word_with_marks(entry: str) -> bool:
    return entry[0].isalpha() and is_all_letters(entry)


def _with_final_sigma(word: str) -> str:
    """Undo the one effect of casefolding that can be undone: ss may have been ß, or ss."""
    return re.sub("(?<=.)σ$", "ς", word)
