"""Real English words, offline: the source `english`, and the default list of the ladders.

Frequency lists are full of names and typing slips. A spelling dictionary has neither among its
lower-case entries, but does not say which words people know. So the words come from the en_US
Hunspell dictionary that spylls ships, and their frequencies from wordfreq.
"""

import re
from collections.abc import Iterator, Set
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any, NamedTuple

CORRECTIONS = Path(__file__).with_name("data") / "english.toml"
# No vowel, or a Roman numeral.
_NO_WORD = re.compile(r"[^aeiouy]+|(?!mix$)m*(c[md]|d?c{0,3})(x[cl]|l?x{0,3})(i[xv]|v?i{0,3})")


class Lexicon(NamedTuple):
    """All the dictionary's lower-case words, and those among them that games treat with care."""

    words: Set[str]
    offensive: Set[str]
    names: Set[str]  # known chiefly as names
    also_names: Set[str]  # ordinary words, whose frequency is mostly that of a name


def english_words() -> dict[str, float]:
    """Return the source `english`: each word with its frequency, the commonest first.

    Names and offensive words are left out, and so are inflections that wordfreq has never met.
    """
    import wordfreq

    known, shares = lexicon(), wordfreq.get_frequency_dict("en")
    words = (known.words & shares.keys()) - known.offensive - known.names
    frequency = {word: 0.0 if word in known.also_names else shares[word] for word in sorted(words)}
    return dict(sorted(frequency.items(), key=lambda item: -item[1]))


@cache
def lexicon() -> Lexicon:
    """Expand the dictionary's stems into words, and apply the corrections."""
    import tomllib  # a ladder on another list needs neither of these

    from spylls.hunspell import Dictionary

    dictionary = Dictionary.from_files(str(files("spylls.hunspell.data") / "en" / "en_US"))
    corrections = tomllib.loads(CORRECTIONS.read_text(encoding="utf-8"))
    listed = {name: set(words.split()) for name, words in corrections.items()}
    words, offensive = set[str](), set(listed["offensive"])
    for entry in dictionary.dic.words:
        if entry.stem.islower():
            forms = set(filter(str.isalpha, _forms(entry.stem, entry.flags, dictionary.aff)))
            words |= forms
            if dictionary.aff.NOSUGGEST in entry.flags or entry.stem in listed["offensive"]:
                offensive |= forms
    words = {word for word in words - listed["not_words"] if not _NO_WORD.fullmatch(word)}
    words |= listed["missing"] | offensive
    return Lexicon(words, offensive, listed["names"], listed["also_names"])


def _forms(stem: str, flags: set[str], affixes: Any) -> Iterator[str]:
    """Yield a stem with each suffix and prefix that its flags allow."""
    combinable = [stem]
    yield stem
    for suffix in (rule for flag in flags for rule in affixes.SFX.get(flag, ())):
        if suffix.cond_regexp.search(stem):
            yield (form := stem.removesuffix(suffix.strip) + suffix.add)
            if suffix.crossproduct:
                combinable.append(form)
    for prefix in (rule for flag in flags for rule in affixes.PFX.get(flag, ())):
        yield from (prefix.add + form for form in combinable)  # en_US prefixes have no conditions
