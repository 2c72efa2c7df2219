"""How common words are, by wordfreq, and so how fit for puzzles."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from kaladont.ladder.graph import Grade, WordGraph
from kaladont.tables.english import lexicon
from kaladont.tables.sources import check_language

# Zipf frequencies in hundredths: 250 is once in three million words, and 350 ten times that.
COMMON, EVERYDAY = 250, 350


def guess_language(words: Sequence[str]) -> str | None:
    """Return "en" for a list that looks English. Even huge ones are a fifth known to wordfreq."""
    known = sum(map(frequencies("en").__contains__, words))
    return "en" if 5 * known >= len(words) else None


def rated(graph: WordGraph, language: str | None) -> WordGraph:
    """Give a graph's words their frequencies and grades in a language, if there is one."""
    if language is None:
        return graph
    shares = frequencies(language)
    share = np.array([shares.get(word.casefold(), 1e-9) for word in graph.words])
    frequency = np.rint(100 * (np.log10(share) + 9)).astype(np.int64)
    grade = Grade.RARE + np.digitize(frequency, [COMMON, EVERYDAY])
    if language == "en":
        grade = np.minimum(grade, list(map(_highest_english_grade, graph.words)))
    return replace(graph, frequency=frequency, grade=grade)


def _highest_english_grade(word: str) -> Grade:
    known = lexicon()
    if word in known.offensive:
        return Grade.OFFENSIVE
    is_name = word in known.names or word in known.also_names
    return Grade.EVERYDAY if word in known.words and not is_name else Grade.RARE


def frequencies(language: str) -> Mapping[str, float]:
    """Return each word's share of a language's text."""
    import wordfreq

    check_language(language)
    shares: Mapping[str, float] = wordfreq.get_frequency_dict(language)
    return shares
